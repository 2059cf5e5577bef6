"""Run clang-tidy on each source of a configured build: tidy.py BUILD_FOLDER.

A file that passed is skipped until its text, a header that it includes, its command, the
configuration or this script changes.
"""
import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-22"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "statecraft-tidy"


@functools.cache
def digest_of(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def read_inputs(build: Path) -> dict[Path, list[Path]]:
    """Each source, with all the files that compiling it reads."""
    listing = json.loads(subprocess.check_output([
        "clang-scan-deps-22", "-format=experimental-full",
        f"-compilation-database={build / 'compile_commands.json'}"]))
    resolve = functools.cache(lambda name: Path(os.path.normpath(build / name)))
    commands = (command for unit in listing["translation-units"] for command in unit["commands"])
    return {resolve(it["input-file"]): sorted(map(resolve, it["file-deps"])) for it in commands}


def check(build: Path, source: Path, passed: Path) -> bool:
    command = [TIDY, "--quiet", "-p", str(build), str(source)]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 0:
        passed.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    inputs = read_inputs(build)
    setup = subprocess.check_output([TIDY, "--version"]).splitlines()[0]
    setup += digest_of(Path(__file__))
    CACHE.mkdir(parents=True, exist_ok=True)
    due: list[tuple[Path, Path]] = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if source.is_relative_to(build):
            continue
        key = hashlib.sha256(setup + entry["command"].replace(str(ROOT), "").encode())
        configs = (folder / ".clang-tidy" for folder in source.parents)
        for path in [*inputs[source], *filter(Path.exists, configs)]:
            key.update(digest_of(path))
        if not (CACHE / key.hexdigest()).exists():
            due.append((source, CACHE / key.hexdigest()))
    print(f"clang-tidy: checking {len(due)} files", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda job: check(build, *job), due))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
