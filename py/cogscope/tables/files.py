"""Read whatever a user brings: files, folders, zips or pasted cells."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cogscope.errors import InputError
from cogscope.numerics.jobs import Job, Progress, stage
from cogscope.tables.delimited import read_delimited
from cogscope.tables.limits import MAX_ROWS, Allowance, TooLarge
from cogscope.tables.matlab import read_matlab
from cogscope.tables.ownership import own_output
from cogscope.tables.sheet import Sheet
from cogscope.tables.workbook import read_workbook

_TABLES = ("", ".csv", ".tsv", ".txt", ".tab", ".dat", ".xlsx", ".xlsm", ".mat", ".zip")
_FROM_R = "In R, {}, then run write.csv(trials, 'trials.csv', row.names = FALSE) on the data frame."
_EXPORTS = {
    ".rds": _FROM_R.format("read it with trials <- readRDS(file.choose())"),
    ".rda": _FROM_R.format("open it with load(file.choose())"),
    ".rdata": _FROM_R.format("open it with load(file.choose())"),
}
_FOREIGN = (
    ".xls",
    ".ods",
    ".numbers",
    ".sav",
    ".dta",
    ".json",
    ".pdf",
    ".doc",
    ".docx",
    ".pptx",
    ".html",
    ".png",
    ".jpg",
    ".jpeg",
    ".gz",
    ".7z",
)
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")
_MATLAB = (b"MATLAB 5.0 MAT-file", b"MATLAB 7.3 MAT-file")
_MAX_DEPTH = 3


class Text(NamedTuple):
    """Cells that were never a file, and so have no encoding to find out."""

    name: str
    text: str


Source = str | os.PathLike[str] | tuple[str, bytes] | Text


class Problem(NamedTuple):
    """A file that was left out. The message starts with its name."""

    name: str
    message: str


class Files(NamedTuple):
    sheets: list[Sheet]
    problems: list[Problem]


class _Entry(NamedTuple):
    name: str
    load: Callable[[], bytes | str]
    chosen: bool  # named by the user, and not just found in a folder or zip


def pasted(text: str, name: str = "Pasted cells") -> Source:
    """Cells copied from a spreadsheet, as a source for `read_files`."""
    return Text(name, text)


def read_files(sources: Iterable[Source], max_rows: int = MAX_ROWS) -> Job[Files]:
    """Read paths or (name, bytes) pairs. A file that fails is a `Problem`, and the rest go on.

    Only data past a limit (see `limits`) raise an error.
    """
    allowance, files = Allowance(max_rows), Files([], [])
    entries = list(_entries(list(sources), allowance))
    yield from _read_all(entries, allowance, files, 0)
    return files


def _read_all(entries: list[_Entry], allowance: Allowance, files: Files, depth: int) -> Job[None]:
    for done, entry in enumerate(entries):
        start, stop = done / len(entries), (done + 1) / len(entries)
        yield Progress(start, f"Reading {entry.name}")
        try:
            yield from stage(_read(entry, allowance, files, depth), start, stop)
        except TooLarge:
            raise
        except InputError as error:
            files.problems.append(Problem(entry.name, str(error)))


def _read(entry: _Entry, allowance: Allowance, files: Files, depth: int) -> Job[None]:
    name = entry.name
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in _EXPORTS:
        raise InputError(f"{name} is in R's own format. {_EXPORTS[suffix]}")
    foreign = InputError(f"{name} is not a CSV, TSV or xlsx file. Save its data as one of those.")
    if suffix in _FOREIGN or not (entry.chosen or suffix in _TABLES):
        raise foreign
    data = entry.load()
    if isinstance(data, bytes) and data.startswith(
        b"\xd0\xcf\x11\xe0"
    ):  # old or password-protected Office files
        raise foreign
    if isinstance(data, bytes) and (suffix == ".mat" or data.startswith(_MATLAB)):
        files.sheets.extend((yield from read_matlab(name, data, allowance)))
        return
    if isinstance(data, str) or not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        files.sheets.append((yield from read_delimited(name, data, allowance)))
        return
    members = _members(name, data, allowance)
    if any(member.name == f"{name}/[Content_Types].xml" for member in members):
        files.sheets.extend((yield from read_workbook(name, data, allowance)))
    elif depth == _MAX_DEPTH:
        raise InputError(f"{name} lies inside too many zips. Unpack it first.")
    elif not members:
        raise InputError(f"{name} holds no files.")
    else:
        allowance.spend(name, "files", len(members) - 1)  # they take the place of the zip
        yield from _read_all(members, allowance, files, depth + 1)


def input_files(sources: Iterable[Source]) -> list[Path]:
    """The files on disk that `read_files` takes these sources from."""
    return [file for source in sources for file, _ in _on_disk(source, Allowance(MAX_ROWS))]


def _on_disk(source: Source, allowance: Allowance) -> list[tuple[Path, int]]:
    """Each file's whole path, and how many of its last parts the name needs at least."""
    if isinstance(source, tuple):  # an open file comes under its path
        return [(Path(source[0]), 1)] if os.path.isabs(source[0]) else []
    path = Path(source).absolute()
    folder = path.is_dir()
    found = []
    for file in path.rglob("*") if folder else [path]:
        if not folder or (file.is_file() and not _is_clutter(file.relative_to(path).as_posix())):
            allowance.spend(file.name, "files", 1)
            found.append(file)
    # Results that lie among the data are not data.
    files = sorted(set(found) - own_output(found) or found) if folder else found
    for file in files:
        allowance.spend(file.name, "bytes", file.stat().st_size if file.is_file() else 0)
    return [(file, max(len(file.parts) - len(path.parts), 1)) for file in files or [path]]


def _short_names(files: Sequence[tuple[Path, int]]) -> dict[Path, str]:
    """Names go into results that people publish, so they have only the folders that they need."""
    parts = {file: Path(os.path.normpath(file)).parts[1:] for file, _ in files}
    extra = 0
    while True:
        names = {file: "/".join(parts[file][-least - extra :]) for file, least in files}
        apart = len(set(names.values())) >= len(set(parts.values()))
        if apart or extra > max(map(len, parts.values())):
            return names
        extra += 1


def _entries(sources: Sequence[Source], allowance: Allowance) -> Iterator[_Entry]:
    found = [_on_disk(source, allowance) for source in sources]
    names = _short_names([file for files in found for file in files])
    for source, files in zip(sources, found, strict=True):
        if isinstance(source, tuple):
            yield _held(names[files[0][0]] if files else source[0], source[1], allowance)
            continue
        for file, _ in files:
            name = names[file]
            yield _Entry(name, partial(_load, file, name), file == Path(source).absolute())


def _held(name: str, data: bytes | str, allowance: Allowance) -> _Entry:
    allowance.spend(name, "files", 1)
    allowance.spend(name, "bytes", len(data))
    return _Entry(name, lambda: data if isinstance(data, str) else bytes(data), True)


def _load(path: Path, name: str) -> bytes:
    if path.is_dir():
        raise InputError(f"{name} holds no files.")
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{name} cannot be opened: {error.strerror}.") from None


def _members(name: str, data: bytes, allowance: Allowance) -> list[_Entry]:
    import zipfile

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InputError(f"{name} is damaged or cut short. Download or save it again.") from None

    def unpack(member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & 1:
            raise InputError(f"{name}/{member.filename} needs a password. Unpack it first.")
        try:
            with archive.open(member) as file:
                return file.read(member.file_size + 1)  # never more than the size that was allowed
        except Exception:  # each method of compression has its own errors
            raise InputError(f"{name}/{member.filename} is damaged in the zip.") from None

    members = [m for m in archive.infolist() if not m.is_dir() and not _is_clutter(m.filename)]
    allowance.spend(name, "bytes", sum(member.file_size for member in members) - len(data))
    members.sort(key=lambda member: member.filename)
    return [_Entry(f"{name}/{m.filename}", partial(unpack, m), False) for m in members]


def _is_clutter(path: str) -> bool:
    """Files that operating systems and office programs leave behind."""
    parts = PurePosixPath(path.replace("\\", "/").lower()).parts
    return any(
        part in _CLUTTER or (part.startswith((".", "~$")) and part != "..") for part in parts
    )
