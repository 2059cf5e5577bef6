"""Run clang-tidy on each unit of a configured build: tidy.py BUILD_FOLDER.

Most of a file's time goes on headers that its neighbours include too, so a module is checked in one
go. A unit that passed is skipped, in any checkout, until a file that it reads, its command, the
configuration or this script changes.
"""
import bisect
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-22"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "statecraft-tidy"
# Parsing these for each unit would take a quarter of the time.
STANDARD_HEADERS = """algorithm array atomic chrono cmath condition_variable deque expected
    filesystem format functional map memory mutex optional ranges set span string thread
    unordered_map variant vector""".split()
TEST_HEADERS = ["gmock/gmock.h", "gtest/gtest.h"]


@dataclass
class Unit:
    sources: list[Path]
    compiler: str
    options: list[str]

    def configs(self) -> list[Path]:
        """The nearest first."""
        paths = (folder / ".clang-tidy" for folder in self.sources[0].parents)
        return [path for path in paths if path.is_relative_to(ROOT) and path.exists()]


@functools.cache
def digest_of(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def read_inputs(build: Path) -> dict[Path, set[Path]]:
    """Each compiled file, with all the files that compiling it reads."""
    listing = json.loads(subprocess.check_output([
        "clang-scan-deps-22", "-format=experimental-full",
        f"-compilation-database={build / 'compile_commands.json'}"]))
    resolve = functools.cache(lambda name: Path(os.path.normpath(build / name)))
    commands = (command for unit in listing["translation-units"] for command in unit["commands"])
    return {resolve(it["input-file"]): set(map(resolve, it["file-deps"])) for it in commands}


def read_unit(build: Path, file: Path, command: str) -> Unit:
    """Without the sources that are generated."""
    compiler, *words = shlex.split(command)
    sources = [file]
    if file.parent.name == "Unity":
        sources = [ROOT / name for name in re.findall(r'#include "(.+)"', file.read_text())]
    written = [it for it in sources if it.exists() and not it.is_relative_to(build)]
    return Unit(written, compiler, words[:words.index("-o")])


def key_of(unit: Unit, inputs: set[Path], setup: bytes) -> str:
    options = " ".join(unit.options).replace(str(ROOT), "")
    # By content, as the order of the paths depends on where the checkout is.
    digests = sorted(map(digest_of, [*inputs, *unit.configs()]))
    return hashlib.sha256(b"".join([setup, options.encode(), *digests])).hexdigest()


@functools.cache
def precompile(build: Path, compiler: tuple[str, ...], for_tests: bool) -> Path:
    header = build / f"{hashlib.sha256(repr((compiler, for_tests)).encode()).hexdigest()}.h"
    names = STANDARD_HEADERS + (TEST_HEADERS if for_tests else [])
    header.write_text("".join(f"#include <{name}>\n" for name in names))
    output = header.with_suffix(".pch")
    subprocess.run([*compiler, "-fpch-instantiate-templates", "-x", "c++-header", str(header),
                    "-o", str(output)], check=True)
    return output


def precompiled_for(build: Path, unit: Unit) -> Path:
    """Precompiled headers that go with the unit's language options."""
    relevant = ("-f", "-std", "-pthread", "--gcc", "-DGTEST")
    options = (word for word in unit.options if word.startswith(relevant))
    return precompile(build, (unit.compiler, *options), unit.sources[0].name.endswith("_test.cpp"))


def check(build: Path, unit: Unit, precompiled: Path, key: str) -> bool:
    # One text, since the analyser and several checks pass over whatever is included.
    texts = [source.read_text() for source in unit.sources]
    joined = build / f"{key}.cpp"
    joined.write_text("".join(texts))
    starts = [sum(text.count("\n") for text in texts[:index]) for index in range(len(texts))]

    def place(match: re.Match[str]) -> str:
        index = bisect.bisect_left(starts, int(match[1])) - 1
        return f"{unit.sources[index]}:{int(match[1]) - starts[index]}"

    result = subprocess.run(
        [TIDY, "--quiet", f"--config-file={unit.configs()[0]}", str(joined), "--", *unit.options,
         f"-iquote{unit.sources[0].parent}", "-include-pch", str(precompiled)],
        capture_output=True, text=True)
    joined.unlink()
    if result.returncode == 0:
        (CACHE / key).touch()
    else:
        report = result.stdout or result.stderr
        print(re.sub(rf"{re.escape(str(joined))}:(\d+)", place, report), flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    inputs = read_inputs(build)
    setup = subprocess.check_output([TIDY, "--version"]).splitlines()[0]
    setup += digest_of(Path(__file__))
    CACHE.mkdir(parents=True, exist_ok=True)
    due: list[tuple[Unit, Path, str]] = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        unit = read_unit(build, file, entry["command"])
        if not unit.sources:
            continue
        key = key_of(unit, inputs[file], setup)
        if not (CACHE / key).exists():
            due.append((unit, precompiled_for(build, unit), key))
    print(f"clang-tidy: checking {len(due)} units", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda job: check(build, *job), due))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
