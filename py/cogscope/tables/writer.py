"""The one way that results reach a user's folder."""

import os
import shutil
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cogscope.errors import InputError, Option
from cogscope.tables.ownership import RECORD, Digests, read_record, record_bytes, sha256, unedited

Change = tuple[Path, bytes | None]  # a file, and its new content or None to delete it
_MOST_NAMED = 5


class Writer(NamedTuple):
    """Replaces a command's earlier output in a folder, all of it or none.

    An input is never touched. An edited or foreign file is replaced only with `overwrite`, and
    never deleted.
    """

    folder: Path
    command: str
    inputs: Collection[Path] = ()
    overwrite: bool = False
    unrecorded: Digests | None = None  # earlier output, recognised by other means

    def check(self, names: Iterable[str]) -> None:
        """Refuse now what `write` would refuse after the long work."""
        self._check(list(names), self._own())

    def write(self, files: Mapping[str, bytes]) -> None:
        """Files are put in place in the order given."""
        folder, own = self.folder, self._own()
        new = {name: [sha256(content)] for name, content in files.items()}
        same = unedited(folder, new)
        self._check(list(files), own.keys() | same)
        # An old figure that nothing replaces would pass for one of the new results.
        stale = own.keys() - files.keys() - set(self._inputs_among(own))
        others = {
            command: {name: known for name, known in digests.items() if name not in files}
            for command, digests in read_record(folder).items()
        }
        # If the power fails half way, the next run knows both old and new files as its own.
        both = {name: own.get(name, []) + new.get(name, []) for name in own.keys() | new.keys()}
        changes: list[Change] = [
            (folder / RECORD, record_bytes(others | {self.command: both})),
            *((folder / name, content) for name, content in files.items() if name not in same),
            *((folder / name, None) for name in sorted(stale)),
            (folder / RECORD, record_bytes(others | {self.command: new})),
        ]
        _apply(changes, folder)

    def _own(self) -> dict[str, list[str]]:
        digests = {**(self.unrecorded or {}), **read_record(self.folder).get(self.command, {})}
        return {name: digests[name] for name in unedited(self.folder, digests)}

    def _inputs_among(self, names: Iterable[str]) -> list[str]:
        inputs = set(map(_identity, self.inputs)) - {None}
        return [name for name in names if _identity(self.folder / name) in inputs]

    def _check(self, names: list[str], replaceable: Collection[str]) -> None:
        folder = self.folder
        for file in (folder / name for name in [RECORD, *names]):
            if blocking := [path for path in file.parents if path.is_file()]:
                raise InputError(f"{blocking[0]} is a file, not a folder.")
            if file.is_dir():
                raise InputError(f"{file} is a folder, where a file has to go. Move it.")
        if read := self._inputs_among(names):
            raise InputError(
                f"{folder / read[0]} is one of the inputs, and the results would replace it. "
                "Choose another folder."
            )
        names = names if read_record(folder) else [*names, RECORD]
        taken = [n for n in names if n not in replaceable and os.path.lexists(folder / n)]
        if taken and not self.overwrite:
            more = f" and {len(taken) - _MOST_NAMED:,} more" if taken[_MOST_NAMED:] else ""
            raise InputError(
                f"In {folder}, {', '.join(taken[:_MOST_NAMED])}{more} would be overwritten. "
                f"{'They were' if taken[1:] else 'It was'} edited, or not recorded as written by "
                f"cogscope {self.command}. Choose another folder, or use ",
                Option("overwrite", True),
                ".",
            )


def _identity(file: Path) -> tuple[int, int] | None:
    """The same for every name of one file: through links, and in any letter case."""
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _apply(changes: Sequence[Change], folder: Path) -> None:
    """All that needs room on the disk comes first. Only renaming follows, and it can be undone."""
    drafts = folder / f".cogscope-draft-{os.urandom(4).hex()}"
    absent = {parent for file, _ in changes for parent in file.parents if not parent.exists()}
    begun: dict[Path, Path] = {}  # each file that may have changed, and its copy from before
    try:
        drafts.mkdir(parents=True)
        for number, (file, content) in enumerate(changes):
            _prepare(file, content, drafts / f"{number}.old", drafts / f"{number}.new")
        for number, (file, content) in enumerate(changes):
            begun.setdefault(file, drafts / f"{number}.old")
            if content is None:
                file.unlink()
            else:
                os.replace(drafts / f"{number}.new", file)
    except BaseException as error:
        if lost := [file for file, old in reversed(begun.items()) if not _restore(file, old)]:
            raise OSError(
                f"Writing stopped, and {lost[0]} could not be put back. Copies are in {drafts}."
            ) from error
        shutil.rmtree(drafts, ignore_errors=True)
        for made in sorted(absent, reverse=True):
            with suppress(OSError):
                made.rmdir()
        if isinstance(error, OSError):
            reason = error.strerror or error
            raise OSError(f"Could not write to {folder}, which is as it was: {reason}.") from error
        raise
    shutil.rmtree(drafts, ignore_errors=True)


def _prepare(file: Path, content: bytes | None, old: Path, new: Path) -> None:
    if os.path.lexists(file):
        shutil.copy2(file, old, follow_symlinks=False)
    if content is None:
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    with new.open("wb") as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())
    if file.is_file():
        shutil.copymode(file, new)  # results that were made private stay so


def _restore(file: Path, old: Path) -> bool:
    if os.path.lexists(old.with_suffix(".new")):
        return True  # it was never replaced, perhaps because a spreadsheet holds it open
    try:
        if os.path.lexists(old):
            os.replace(old, file)
        else:
            file.unlink(missing_ok=True)
    except OSError:
        return False
    return True
