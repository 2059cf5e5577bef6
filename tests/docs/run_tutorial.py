"""Follow docs/tutorial.md in an empty folder: run_tutorial.py FOLDER_OF_PROGRAMS.

An `sh` block is run, and any other is the file that its first line names. The server takes a free
port on loopback, and a client opens no window and leaves after a second.
"""
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

PAGE = Path(__file__).resolve().parents[2] / "docs/tutorial.md"


class Reader:
    def __init__(self) -> None:
        self.servers: list[subprocess.Popen[bytes]] = []
        self.port = ""
        self.seen = ""

    def await_log(self, pattern: str) -> re.Match[str]:
        deadline = time.monotonic() + 60
        while not (found := re.search(pattern, log := Path("server.log").read_text())):
            if time.monotonic() > deadline or self.servers[0].poll() is not None:
                sys.exit(f"the server did not log {pattern!r}:\n{log}")
            time.sleep(0.05)
        return found

    def run(self, line: str) -> None:
        print("$", line, flush=True)
        if line.endswith(" &"):
            with open("server.log", "wb") as log:
                self.servers.append(subprocess.Popen(line.split()[:-1], stderr=log))
            self.port = self.await_log(r"on UDP port (\d+)")[1]
            link = self.await_log(r"play in a browser: (\S+)")[1]
            with build_opener(ProxyHandler({})).open(link + "about.json") as reply:
                assert b"my-game" in reply.read()
            return
        if line.startswith("statecraft-client"):
            line += " --headless --seconds 1 --trace"
        command = ["bash", "-o", "pipefail", "-c", line.replace(":7350", f":{self.port}")]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
        self.seen += result.stdout
        # Whether the bots keep time is up to the machine, and to the sanitizers.
        if result.returncode != 0 and "could not keep its schedule" not in result.stderr:
            sys.exit(result.stderr or f"it exited with {result.returncode}")
        if "game.toml" in line:
            self.await_log("reloaded; version")

    def follow(self, page: str) -> None:
        for language, text in re.findall(r"^```(\w+)\n(.*?)^```$", page, re.M | re.S):
            if language == "sh":
                for line in text.splitlines():
                    self.run(line)
            else:
                Path(text.split()[1]).write_text(text)


def main() -> None:
    reader = Reader()
    with tempfile.TemporaryDirectory() as home:
        os.chdir(home)
        os.environ.update(PATH=f"{sys.argv[1]}:{os.environ['PATH']}", XDG_STATE_HOME=home,
                          XDG_CACHE_HOME=home, STATECRAFT_BIND="127.0.0.1", STATECRAFT_PORT="0")
        try:
            reader.follow(PAGE.read_text())
        finally:
            for server in reader.servers:
                server.send_signal(signal.SIGINT)
                server.wait()
        assert '"kind":"frog"' in reader.seen.split('"state":"hop"')[-1], "the friend saw no frog"
        assert "<svg" in Path("report.html").read_text()


if __name__ == "__main__":
    main()
