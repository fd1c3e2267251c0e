"""Which files in a folder Cogscope wrote, by the record that docs/formats.md describes."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

RECORD = ".cogscope-files.json"
VERSION = 1

Digests = Mapping[str, list[str]]  # for each path in the folder, the contents that count as ours


def sha256(content: bytes) -> str:
    import hashlib

    return hashlib.sha256(content).hexdigest()


def read_record(folder: Path) -> dict[str, Digests]:
    """What each command wrote there. A record that cannot be read vouches for nothing."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        commands = record["commands"] if record["version"] == VERSION else {}
        return {
            command: {name: list(map(str, digests)) for name, digests in files.items()}
            for command, files in commands.items()
        }
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return {}


def record_bytes(commands: Mapping[str, Digests]) -> bytes:
    return json.dumps({"version": VERSION, "commands": commands}, indent=1, sort_keys=True).encode()


def unedited(folder: Path, digests: Digests) -> set[str]:
    """The listed files that are still as they were written. Cogscope writes no links."""
    return {
        name
        for name, known in digests.items()
        if (file := folder / name).is_file()
        and not file.is_symlink()
        and file.resolve().is_relative_to(folder.resolve())
        and sha256(file.read_bytes()) in known
    }


def own_output(files: Iterable[Path]) -> set[Path]:
    """Those of the files that Cogscope wrote and nobody has changed since."""
    listed = set(files)
    found = set()
    for folder in {parent for file in listed for parent in file.parents}:
        for digests in read_record(folder).values():
            wanted = {name: known for name, known in digests.items() if folder / name in listed}
            found |= {folder / name for name in unedited(folder, wanted)}
    return found
