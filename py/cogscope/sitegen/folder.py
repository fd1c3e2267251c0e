"""Write the site to a folder."""

import json
import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path

from cogscope.sitegen.offline import ARCHIVE, WORKER, archive, unpack, version_of, worker_contents
from cogscope.tables.ownership import Digests, read_record, sha256
from cogscope.tables.writer import Writer

_COMMAND = "build"
_ABOUT, _LISTING = "about.html", "assets/files.json"


def write_site(
    files: Mapping[str, bytes], folder: Path, inputs: Collection[Path] = (), overwrite: bool = False
) -> None:
    unrecorded = {} if _COMMAND in read_record(folder) else _earlier_site(folder)
    # Pages go last, so none ever names a file that is not there yet.
    order = sorted(files, key=lambda path: not path.startswith("assets/"))
    Writer(folder, _COMMAND, inputs, overwrite, unrecorded).write({p: files[p] for p in order})


def _earlier_site(folder: Path) -> Digests:
    """What a build wrote in a folder that has no record, as told by the site's zip of itself."""
    try:
        zipped = (folder / ARCHIVE).read_bytes()
        files = unpack(zipped)
        if archive(files) != zipped:
            return {}
        # Two files differ from their copies in the zip. The worker's version vouches for both.
        inner, outer = (
            worker_contents(files[WORKER]),
            worker_contents((folder / WORKER).read_bytes()),
        )
        hosted = files | {_ABOUT: (folder / _ABOUT).read_bytes()}
        if version_of(inner["build"], [hosted[p] for p in inner["pages"]]) == outer["version"]:
            worker = files[WORKER].replace(inner["version"].encode(), outer["version"].encode())
            files = hosted | {WORKER: worker}
    except (OSError, ValueError, KeyError, zipfile.BadZipFile):
        return {}
    files[ARCHIVE] = zipped
    files[_LISTING] = json.dumps(sorted(files)).encode()  # version 0.1.0 kept this list
    return {path: [sha256(content)] for path, content in files.items()}
