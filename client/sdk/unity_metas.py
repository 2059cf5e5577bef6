"""Give each file and folder of a Unity package its .meta file: unity_metas.py FOLDER [--check].

Unity ignores an asset that has none in a package from a tarball or git. A GUID follows from the
asset's path, and one that exists is kept, so that a renamed script keeps its users.
"""
import hashlib
import sys
from pathlib import Path

IMPORTERS = {".cs": "MonoImporter", ".asmdef": "AssemblyDefinitionImporter",
             ".json": "PackageManifestImporter", ".md": "TextScriptImporter"}
# By a plug-in's folder: the editor's system, the build target and the processor.
PLATFORMS = {"windows-x64": ("Windows", "Win64", "x86_64"),
             "linux-x64": ("Linux", "Linux64", "x86_64"),
             "macos-arm64": ("OSX", "OSXUniversal", "ARM64")}
PLUG_IN = """PluginImporter:
  externalObjects: {{}}
  serializedVersion: 2
  isPreloaded: 0
  isOverridable: 1
  isExplicitlyReferenced: 0
  validateReferences: 1
  platformData:
  - first:
      Any:{blank}
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: {2}
        DefaultValueInitialized: true
        OS: {0}
  - first:
      Standalone: {1}
    second:
      enabled: 1
      settings:
        CPU: {2}
"""


def meta_of(asset: Path, package: Path) -> str:
    name = f"org.statecraft.client/{asset.relative_to(package).as_posix()}"
    head = f"fileFormatVersion: 2\nguid: {hashlib.sha256(name.encode()).hexdigest()[:32]}\n"
    if asset.parent.name in PLATFORMS:
        return head + PLUG_IN.format(*PLATFORMS[asset.parent.name], blank=" ")
    folder = "folderAsset: yes\n" if asset.is_dir() else ""
    importer = IMPORTERS.get(asset.suffix, "DefaultImporter")
    return f"{head}{folder}{importer}:\n  externalObjects: {{}}\n"


def main() -> None:
    package = Path(sys.argv[1])
    entries = set(package.rglob("*"))
    # Unity does not see a folder whose name ends in a tilde. A sample's own folder is made anew.
    wanted = {it.with_name(it.name + ".meta"): it for it in entries if it.suffix != ".meta"
              and not it.name.endswith("~") and not it.parent.name.endswith("~")}
    stray = {it for it in entries if it.suffix == ".meta"} - wanted.keys()
    missing = wanted.keys() - entries
    if "--check" in sys.argv and (stray or missing):
        sys.exit(f"run {sys.argv[0]} {package}, for: " + " ".join(map(str, stray | missing)))
    for meta in stray:
        meta.unlink()
    for meta in missing:
        meta.write_text(meta_of(wanted[meta], package))


if __name__ == "__main__":
    main()
