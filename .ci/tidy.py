"""Run clang-tidy on each source of a configured build: tidy.py BUILD_FOLDER.

A file that passed is skipped until its text, a header that it includes, its command, the
configuration or this script changes.
"""
import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-22"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "statecraft-tidy"
# Parsing these for each file would take half of the time.
STANDARD_HEADERS = """algorithm array atomic chrono cmath condition_variable deque expected
    filesystem format functional map memory mutex optional ranges set span string thread
    unordered_map variant vector""".split()
TEST_HEADERS = ["gmock/gmock.h", "gtest/gtest.h"]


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


@functools.cache
def precompile(build: Path, compiler: tuple[str, ...], for_tests: bool) -> Path:
    header = build / f"{hashlib.sha256(repr((compiler, for_tests)).encode()).hexdigest()}.h"
    names = STANDARD_HEADERS + (TEST_HEADERS if for_tests else [])
    header.write_text("".join(f"#include <{name}>\n" for name in names))
    output = header.with_suffix(".pch")
    subprocess.run([*compiler, "-fpch-instantiate-templates", "-x", "c++-header", str(header),
                    "-o", str(output)], check=True)
    return output


def precompiled_for(build: Path, source: Path, command: str) -> Path:
    """Precompiled headers that go with the language options of this command."""
    compiler, *words = shlex.split(command)
    relevant = ("-f", "-std", "-pthread", "--gcc", "-DGTEST")
    options = (word for word in words if word.startswith(relevant))
    return precompile(build, (compiler, *options), source.name.endswith("_test.cpp"))


def check(build: Path, source: Path, precompiled: Path, passed: Path) -> bool:
    command = [TIDY, "--quiet", "-p", str(build), str(source),
               "--extra-arg=-include-pch", f"--extra-arg={precompiled}"]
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
    due: list[tuple[Path, Path, Path]] = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if source.is_relative_to(build):
            continue
        key = hashlib.sha256(setup + entry["command"].replace(str(ROOT), "").encode())
        configs = (folder / ".clang-tidy" for folder in source.parents)
        for path in [*inputs[source], *filter(Path.exists, configs)]:
            key.update(digest_of(path))
        if not (CACHE / key.hexdigest()).exists():
            precompiled = precompiled_for(build, source, entry["command"])
            due.append((source, precompiled, CACHE / key.hexdigest()))
    print(f"clang-tidy: checking {len(due)} files", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda job: check(build, *job), due))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
