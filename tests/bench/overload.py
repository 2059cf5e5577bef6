"""Measure how a server with one thread treats its players when it has too much to do.

First 32 bots play in ordinary rooms beside each sort of heavy room. Then more players are offered
than the thread, or the memory, can carry. All of it stays on loopback.
"""
import argparse
import json
import re
import shutil
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MOST_ENTITIES = 100_000
UNDER_A_GIB = ("prlimit", f"--as={1 << 30}")
SORTS = ("crates", "chasers", "entities")

# Each command makes its room as heavy as the limits allow.
ROOM = """
[states.calm]
transitions = [
  { to = "crates", when = "command(crates)" },
  { to = "chasers", when = "command(chasers)" },
  { to = "entities", when = "command(entities)" },
]
[states.crates]
step = [{ do = "spawn", kind = "crate", to = "heap", count = 256 }]
[states.chasers]
step = [{ do = "spawn", kind = "chaser", to = "heap", count = 256 }]
[states.entities]
enter = [{ do = "travel", map = "horde" }]
"""
CHASER = """
size = [0.8, 0.8]
hp = 50
solid = true
circles.chase = 200
states.chase.step = [{ do = "chase", speed = 3.5 }]
"""
PACING = "0 hold right\n0.5 press jump\n1 release right\n1 hold left\n2 release left\n"


def heavy_game(folder: Path) -> Path:
    """The rooms workload, with those commands and a map that has all the monsters that one can."""
    game = folder / "game"
    shutil.copytree(ROOT / "tests/bench/games/rooms", game)
    with open(game / "game.toml", "a") as settings:
        settings.write(f'maps = ["horde.tmj"]\nspawn_limit = {MOST_ENTITIES}\n')
        settings.writelines(f"commands.{sort} = {{}}\n" for sort in SORTS)
    (game / "kinds/room.toml").write_text(ROOM)
    (game / "kinds/chaser.toml").write_text(CHASER)
    (game / "kinds/crate.toml").write_text('body = "crate"\nstates.idle = {}\n')
    level = json.loads((game / "arena.tmj").read_text())
    objects = level["layers"][1]["objects"]
    objects.append(objects[0] | {"id": 0, "name": "heap", "type": ""})
    (game / "arena.tmj").write_text(json.dumps(level))
    monsters = [it for it in objects if it["type"] == "monster"]
    objects += [monsters[i % len(monsters)] for i in range(MOST_ENTITIES - len(objects))]
    (game / "horde.tmj").write_text(json.dumps(level))
    return game


class Rig:
    """A server, and the programs that play on it."""

    def __init__(self, programs: Path, folder: Path, stack: ExitStack) -> None:
        self.programs, self.folder, self.stack = programs, folder, stack
        self.address = self.admin = ""

    def start(self, command: list[object], log: str) -> subprocess.Popen[bytes]:
        output = self.stack.enter_context(open(self.folder / log, "w"))
        process = self.stack.enter_context(
            subprocess.Popen([str(word) for word in command], stdout=output, stderr=output))
        self.stack.callback(process.kill)
        return process

    def serve(self, game: Path, prefix: tuple[str, ...] = ()) -> None:
        self.server = self.start(
            [*prefix, self.programs / "statecraft-server", game, "--threads", 1, "--port", 0,
             "--bind", "127.0.0.1", "--state-dir", self.folder, "--max-rooms", 4096], "server.log")
        while not (port := re.search(r"on UDP port (\d+)", self.log())):
            if self.server.poll() is not None:
                raise SystemExit(self.log())
            time.sleep(0.1)
        self.address = f"127.0.0.1:{port[1]}"
        self.admin = re.findall(r"http://\S+", self.log())[0]

    def log(self) -> str:
        return (self.folder / "server.log").read_text()

    def get(self, path: str) -> str:
        try:
            with urllib.request.urlopen(self.admin + path, timeout=10) as reply:
                return f"{reply.status} {reply.read().decode().strip()}"
        except urllib.error.HTTPError as error:
            return f"{error.code} {error.read().decode().strip()}"

    def metric(self, name: str) -> float:
        values = re.findall(rf"^statecraft_{name}\S* (\S+)$", self.get("/metrics"), re.M)
        return sum(map(float, values))

    def load(self, name: str, players: int, seconds: float, script: str = "",
             room: str = "") -> Callable[[], str]:
        """Starts some bots. The result waits for them, and says how they fared."""
        report = self.folder / f"{name}.json"
        (self.folder / name).write_text(script)
        process = self.start(
            [self.programs / "statecraft-load", self.address, "--players", players, "--threads", 1,
             "--seconds", seconds, "--json", report, *(["--room", room] if room else []),
             *(["--script", self.folder / name] if script else [])], f"{name}.log")

        def outcome() -> str:
            process.wait()
            it = json.loads(report.read_text())
            return (f"{it['connected']} played, at {it['snapshots_per_second']:.1f} snapshots a "
                    f"second; longest gap {it['snapshot_gap_ms']['max']:.0f} ms; p99 latency "
                    f"{it['latency_ms']['p99']:.0f} ms; slowest join {it['join_ms']['max']:.0f} ms"
                    + "".join(f"\n    {n} failed: {why}" for why, n in it["failures"].items())
                    + "".join(f"\n    not valid: {why}" for why in it["invalid_because"]))
        return outcome

    def report(self) -> None:
        print("  /readyz:", self.get("/readyz"))
        peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{self.server.pid}/status").read_text())
        print(f"  {self.metric('dropped_packets_total{reason=.receive'):.0f} datagrams unread; "
              f"load {self.metric('worker_load'):.2f}; at most {int(peak[0]) >> 10} MiB")
        for line in re.findall(r"(?:warning|error): (.*)", self.log())[:3]:
            print("  log:", line)


def beside(sort: str, rig: Rig, seconds: float) -> None:
    rig.serve(heavy_game(rig.folder))
    ordinary = rig.load("ordinary", 32, seconds + 3, PACING)
    time.sleep(1)
    rig.load("heavy", 16, seconds + 60, f"1 command {sort}\n1000 press jump\n", "heavy")
    time.sleep(seconds - 4)
    print("  a newcomer:", rig.load("newcomer", 1, 2, PACING)())
    rig.report()
    rooms = json.loads(rig.get("/api/rooms")[4:])
    print(*[f"  it needs {it['load']:.1f} cores" for it in rooms if it["name"] == "heavy"])
    print("  the others:", ordinary())


def rush(prefix: tuple[str, ...], rig: Rig, seconds: float, players: int) -> None:
    """Each bot has a room of its own."""
    game = shutil.copytree(ROOT / "shared/games/dungeon", rig.folder / "game")
    settings = game / "game.toml"
    settings.write_text(re.sub(r"room_size = \d+", "room_size = 1", settings.read_text()))
    rig.serve(game, prefix)
    outcome = rig.load("rush", players, seconds)
    time.sleep(seconds - 2)
    rig.report()
    print(" ", outcome())


def hordes(rig: Rig, seconds: float) -> None:
    """64 rooms at once go to the largest map."""
    rig.serve(heavy_game(rig.folder), UNDER_A_GIB)
    ordinary = rig.load("ordinary", 32, seconds + 3, PACING)
    time.sleep(1)
    for room in range(64):
        rig.load(str(room), 1, seconds + 60, "4 command entities\n1000 press jump\n", str(room))
    time.sleep(seconds)
    rig.report()
    print(f"  {rig.metric('room_errors_total'):.0f} rooms closed; the others:", ordinary())


@contextmanager
def fresh_rig(programs: Path) -> Iterator[Rig]:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        yield Rig(programs, Path(folder), stack)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench --overload", description=__doc__)
    parser.add_argument("trials", nargs="*", help="default: all")
    parser.add_argument("--seconds", type=float, default=30, help="of each")
    parser.add_argument("--players", type=int, default=4000, help="to offer")
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    args = parser.parse_args()
    trials: dict[str, Callable[[Rig, float], None]] = {
        **{sort: partial(beside, sort) for sort in SORTS},
        "rush": partial(rush, (), players=args.players),
        "rush-1gib": partial(rush, UNDER_A_GIB, players=args.players),
        "hordes-1gib": hordes}
    for name in args.trials or trials:
        print(name, flush=True)
        with fresh_rig(args.programs) as rig:
            trials[name](rig, args.seconds)


if __name__ == "__main__":
    main()
