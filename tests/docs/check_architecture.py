"""Check the code against docs/architecture.md and the modules that the CMake files declare."""
import functools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PARTS = ("shared", "server", "client")
MOST_FILES = 30
# A browser runs these, so they may not reach the system or Box2D.
PORTABLE = "base data motion transport protocol collision machine expression_compiler " \
    "machine_compiler character replica core display".split()
SYSTEM_HEADER = re.compile(r"#include <(asio|box2d|fmt|fstream|thread|unistd|fcntl|netdb|sys/)")
# What serves connections knows nothing of what they are for.
KEPT_APART = dict.fromkeys(("connections", "udp", "web"),
                           {"physics", "collision", "game", "world", "replication", "host"})


@functools.cache
def declared() -> dict[str, list[str]]:
    """Each module, with those that it links, in the order of the CMake files."""
    text = "".join((ROOT / part / "CMakeLists.txt").read_text() for part in PARTS)
    calls = re.findall(r"statecraft_module\((\w+)([^)]*)\)", text)
    return {"proto": [], **{name: [word for word in rest.split() if re.fullmatch("[a-z_]+", word)]
                            for name, rest in calls}}


def reach(module: str) -> set[str]:
    return {module}.union(*map(reach, declared()[module]))


def order_faults() -> Iterator[str]:
    page = (ROOT / "docs/architecture.md").read_text()
    earlier: set[str] = set()
    for module, links in declared().items():
        yield from (f"{module} links {it}, which is above it" for it in set(links) - earlier)
        if not re.search(rf"[/`]{module}`", page):
            yield f"docs/architecture.md does not say what {module} is for"
        earlier.add(module)


def folder_faults(folder: Path) -> Iterator[str]:
    module = folder.name
    files = [*folder.glob("*.h"), *folder.glob("*.cpp")]
    if len(files) > MOST_FILES:
        yield f"{folder} has {len(files)} source files"
    if module not in declared() or folder == ROOT / "client/app":
        return
    if module in PORTABLE and "platform" in reach(module):
        yield f"{module} links platform"
    yield from (f"{module} links {it}" for it in reach(module) & KEPT_APART.get(module, set()))
    for file in files:
        text = file.read_text()
        for path in re.findall(r'#include "(.*)"', text):
            if Path(path).parent.name not in reach(module):
                yield f"{file} includes {path}, which {module} does not link"
        if module in PORTABLE and (found := SYSTEM_HEADER.search(text)):
            yield f"{file} includes {found[1]}"


def forward_declaration_faults(sources: list[Path]) -> Iterator[str]:
    """A type may be declared ahead only in the file that defines it, so that no loop can hide."""
    texts = {file: re.sub(r"namespace (wire|httplib|CLI|google)\b[^}]*}", "", file.read_text())
             for file in sources}
    for file, text in texts.items():
        for name in re.findall(r"^(?:class|struct) ([A-Z][a-z]\w*);", text, re.M):
            if not re.search(rf"^(class|struct) {name}\b[^;]*{{", text, re.M):
                yield f"{file} declares {name} ahead of another file"


def main() -> int:
    folders = [folder for part in PARTS for folder in (ROOT / part).iterdir() if folder.is_dir()]
    faults = list(order_faults()) or [
        *(fault for folder in folders for fault in folder_faults(folder)),
        *forward_declaration_faults([file for it in folders for file in it.glob("*.h")])]
    print("\n".join(faults))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
