"""Times a key press to the first changed pixel, in the window and in Chromium, on a virtual screen.

Needs a build with the web player. Both clients reach the server through a relay that delays each
direction by half the added round trip.
"""
import argparse
import asyncio
import contextlib
import ctypes
import mmap
import os
import pathlib
import random
import re
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

BIN = pathlib.Path(__file__).resolve().parents[2] / "build/bin"
WIDTH, HEIGHT = 640, 400
MAP = """<map width="20" height="6" tilewidth="16" tileheight="16"><objectgroup>
<object type="solid" x="0" y="80" width="320" height="16"/><object type="player" x="160" y="80"/>
</objectgroup></map>"""
PLAYER = """states.a.step = [{ do = "jump", speed = 8, when = "pressed(jump)" }]"""


class Relay:
    """One port, for UDP and TCP, that leads to the server's."""

    def __init__(self, server_port: int, port: int) -> None:
        self.delay = 0.0
        self.server = ("127.0.0.1", server_port)
        self.loop = asyncio.new_event_loop()
        self.loop.run_until_complete(self.listen(port))
        threading.Thread(target=self.loop.run_forever, daemon=True).start()

    async def listen(self, port: int) -> None:
        relay = self

        class Datagrams(asyncio.DatagramProtocol):
            client: Any = None

            def datagram_received(self, data: bytes, sender: Any) -> None:
                if sender != relay.server:
                    self.client = sender
                to = self.client if sender == relay.server else relay.server
                relay.loop.call_later(relay.delay, udp.sendto, data, to)

        udp, _ = await self.loop.create_datagram_endpoint(Datagrams, ("127.0.0.1", port))
        self.tcp = await asyncio.start_server(self.join, "127.0.0.1", port)

    async def join(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection(*self.server)
        await asyncio.gather(self.pump(reader, far_writer), self.pump(far_reader, writer))

    async def pump(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(ConnectionError):
            while data := await reader.read(1 << 16):
                self.loop.call_later(self.delay, writer.write, data)
        self.loop.call_later(self.delay, writer.close)


@contextlib.contextmanager
def running(*command: object, **keys: Any) -> Iterator["subprocess.Popen[str]"]:
    keys = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **keys}
    with subprocess.Popen([str(part) for part in command], text=True, **keys) as process:
        try:
            yield process
        finally:
            process.terminate()


def space_bar(display: str) -> Callable[[bool], None]:
    x11, test = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    screen = ctypes.c_void_p(x11.XOpenDisplay(display.encode()))
    code = x11.XKeysymToKeycode(screen, ord(" ")) & 0xFF

    def press(down: bool) -> None:
        test.XTestFakeKeyEvent(screen, code, down, 0)
        x11.XFlush(screen)
    return press


def median_ms(pixels: mmap.mmap, press: Callable[[bool], None], presses: int) -> float:
    def column() -> bytes:
        first = len(pixels) - (WIDTH * HEIGHT - WIDTH // 2) * 4
        return pixels[first + 1::WIDTH * 4]

    times = []
    for _ in range(presses):
        time.sleep(1.3 + random.random() / 10)
        still, start = column(), time.perf_counter()
        press(True)
        while column() == still:
            if time.perf_counter() > start + 2:
                raise SystemExit("the key changed nothing on the screen")
            time.sleep(0.0005)
        times.append(time.perf_counter() - start)
        press(False)
    return statistics.median(times) * 1000


def measure(home: pathlib.Path, display: str, port: int, options: argparse.Namespace) -> None:
    relay = Relay(port, options.port)
    press = space_bar(display)
    with open(home / "Xvfb_screen0", "rb") as screen:
        pixels = mmap.mmap(screen.fileno(), 0, prot=mmap.PROT_READ)
    clients: dict[str, list[object]] = {
        "window": [BIN / "statecraft-client", f"127.0.0.1:{options.port}", "--state-dir", home],
        "browser": ["chromium", "--no-sandbox", "--no-first-run", "--no-proxy-server",
                    "--test-type", "--disable-background-networking", "--disable-component-update",
                    "--disable-3d-apis", "--disable-gpu", "--disable-dev-shm-usage",
                    "--window-position=0,0", f"--window-size={WIDTH},{HEIGHT}",
                    f"--user-data-dir={home / 'chromium'}",
                    f"--app=http://127.0.0.1:{options.port}/?name=Ada&room=web"]}
    for name, command in clients.items():
        with running(*command):
            time.sleep(6)
            subprocess.run(["xdotool", "search", "--onlyvisible", "--name", ".",
                            "windowmove", "0", "0", "windowsize", str(WIDTH), str(HEIGHT),
                            "windowfocus"], check=True)
            for round_trip in (0, 80, 150):
                relay.delay = round_trip / 2000
                time.sleep(5)
                took = median_ms(pixels, press, options.presses)
                print(f"{name}, {round_trip} ms added: {took:.0f} ms", flush=True)
            relay.delay = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presses", type=int, default=21)
    parser.add_argument("--port", type=int, default=7399, help="the relay's")
    parser.add_argument("--no-predict", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = pathlib.Path(folder)
        (home / "kinds").mkdir()
        (home / "kinds/player.toml").write_text(PLAYER)
        (home / "map.tmx").write_text(MAP)
        (home / "game.toml").write_text(
            f'map = "map.tmx"\nbuttons = ["jump"]\npredict = {str(not options.no_predict).lower()}')
        with (running("Xvfb", "-displayfd", 1, "-fbdir", home, "-screen", 0, f"{WIDTH}x{HEIGHT}x24",
                      stdout=subprocess.PIPE) as xvfb,
              running(BIN / "statecraft-server", home, "--web", "--bind", "127.0.0.1", "--port", 0,
                      "--admin-port", 0, "--state-dir", home / "state",
                      stderr=subprocess.PIPE) as server):
            assert xvfb.stdout and server.stderr
            os.environ["DISPLAY"] = display = ":" + xvfb.stdout.readline().strip()
            found = (re.search(r"port (\d+)", line) for line in server.stderr)
            measure(home, display, int(next(filter(None, found))[1]), options)


if __name__ == "__main__":
    main()
