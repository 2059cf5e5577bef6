"""Time Statecraft beside the floor and the peers on the reference workloads, in one run.

Rounds are interleaved and the median is reported. The last line of each table gives Statecraft's
ratios. Colyseus needs npm, and is installed in the user's cache folder.
"""
import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "statecraft-bench"
PORT = 7400
MAPS = {"rooms": "arena.tmj", "crowd": "crowd.tmj"}
CROWD_PLAYERS = 512
COLYSEUS_MOST = 512  # beyond this its bots, not its server, fill their core
LEAST_SNAPSHOTS = 29.0
CPU, DOWN = "cpu_us_per_player_second", "down_bytes_per_player_second"
PACKETS = "down_packets_per_player_second"


def run(*command: object, cwd: Path | None = None) -> None:
    subprocess.run([str(word) for word in command], cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def install_colyseus() -> None:
    folder = CACHE / "colyseus"
    folder.mkdir(exist_ok=True)
    for source in filter(Path.is_file, (HERE / "peers/colyseus").iterdir()):
        shutil.copyfile(source, folder / source.name)
    lock = (folder / "package-lock.json").read_bytes()
    # Written last, so that an install that fails is tried again.
    installed = folder / "node_modules/.installed-lock.json"
    if not installed.exists() or installed.read_bytes() != lock:
        run("npm", "ci", cwd=folder)
        installed.write_bytes(lock)


def commands(system: str, workload: str, players: int) -> tuple[str, str]:
    """The shell commands of a system's server and of its load."""
    level = shlex.quote(str(CACHE / "maps" / MAPS[workload]))
    bun = f"cd {shlex.quote(str(CACHE))}/colyseus && exec node_modules/.bin/bun"
    built = "exec build/bin"
    server = (f"{built}/statecraft-server tests/bench/games/{workload} --map {level} "
              f"--bind 127.0.0.1 --port {PORT} --threads 1 --max-players {players}")
    load = f"127.0.0.1:{PORT} --players {players} --seconds 120"
    return {
        "floor": (f"{built}/floor server {PORT}", f"{built}/floor load {PORT} {players}"),
        "enet": (f"{built}/enet-peer {workload} {PORT} {players} {level}",
                 f"{built}/enet-peer bots {PORT} {players}"),
        "colyseus": (f"{bun} server.mjs --port {PORT} --map {level} --workload {workload}",
                     f"{bun} bots.mjs --port {PORT} --players {players}"),
        "statecraft": (server, f"{built}/statecraft-load {load}"),
        "websocket": (f"{server} --web", f"{built}/statecraft-load ws://{load}"),
    }[system]


def measure(system: str, workload: str, players: int) -> dict[str, float]:
    players = min(players, COLYSEUS_MOST) if system == "colyseus" else players
    server, load = commands(system, workload, players)
    warmup = {"floor": "1", "colyseus": "10"}.get(system, "5")
    done = subprocess.run(
        [sys.executable, str(HERE / "measure.py"), "--players", str(players), "--port", str(PORT),
         "--warmup", warmup, "--seconds", "6", "--server", server, "--load", load],
        capture_output=True, text=True, cwd=HERE.parent.parent)
    if done.returncode != 0:
        sys.exit(f"{done.stderr}\n{system} on {workload} did not run")
    figures: dict[str, float] = json.loads(done.stdout)
    if figures[PACKETS] < LEAST_SNAPSHOTS:
        sys.exit(f"{done.stderr}\n{system} on {workload} sent only {figures[PACKETS]} packets "
                 "a player-second")
    return figures


def report(workload: str, results: dict[str, dict[str, float]]) -> None:
    print(f"\n{workload:<11}{'players':>8}{'CPU µs/player/s':>17}{'down B/player/s':>17}"
          f"{'up':>7}{'RSS MiB':>9}")
    for system, r in results.items():
        print(f"{system:<11}{r['players']:>8.0f}{r[CPU]:>17.0f}{r[DOWN]:>17.0f}"
              f"{r['up_bytes_per_player_second']:>7.0f}{r['server_rss_mib']:>9.1f}")
    if ours := results.get("statecraft"):
        print("; ".join(f"{ours[CPU] / r[CPU]:.2f}x the floor's CPU" if system == "floor" else
                        f"{r[CPU] / ours[CPU]:.2f}x {system}'s players a core, "
                        f"{ours[DOWN] / r[DOWN]:.2f}x its bytes"
                        for system, r in results.items() if system != "statecraft"))
    if (web := results.get("websocket")) and (peer := results.get("colyseus")):
        print(f"over WebSocket, {peer[CPU] / web[CPU]:.2f}x colyseus's players a core")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--systems", default="floor,enet,statecraft",
                        help="of floor, enet, colyseus, statecraft, and websocket for "
                             "Statecraft over that")
    parser.add_argument("--workloads", default="rooms,crowd")
    parser.add_argument("--players", type=int, default=1024, help="on rooms; the crowd has 512")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1, help="of the maps")
    parser.add_argument("--json", type=Path, help="also write the medians here")
    args = parser.parse_args()
    systems = args.systems.split(",")
    run(sys.executable, HERE / "make_maps.py", CACHE / "maps", args.seed)
    shutil.copyfile(HERE / "games/rooms/block.png", CACHE / "maps/block.png")
    if "colyseus" in systems:
        install_colyseus()
    medians = {}
    for workload in args.workloads.split(","):
        players = CROWD_PLAYERS if workload == "crowd" else args.players
        rounds = [{system: measure(system, workload, players) for system in systems}
                  for _ in range(args.rounds)]
        medians[workload] = {system: {name: statistics.median(r[system][name] for r in rounds)
                                      for name in rounds[0][system]} for system in systems}
        report(workload, medians[workload])
    if args.json:
        args.json.write_text(json.dumps(medians, indent=1))


if __name__ == "__main__":
    main()
