"""MATLAB files in MemToolbox's layout: a vector `errors`, and other fields with a value a trial."""

import io
import struct
import zlib
from collections.abc import Iterator
from itertools import chain, repeat
from typing import Any

from cogscope.errors import InputError
from cogscope.numerics.jobs import Job, Progress, stage
from cogscope.tables.cells import cell_text
from cogscope.tables.grid import fill_sheet
from cogscope.tables.limits import MAX_COLUMNS, Allowance
from cogscope.tables.lists import MAX_ITEMS
from cogscope.tables.sheet import Sheet

_EXPORT = (
    "In MATLAB, put the trials in a table T, one row a trial, and run writetable(T, 'trials.csv')."
)
_HEADER_BYTES = 128
_COMPRESSED = 15  # the type of a variable that is packed with zlib
_Fields = dict[str, Any]


def read_matlab(name: str, data: bytes, allowance: Allowance) -> Job[list[Sheet]]:
    """A sheet for each struct with `errors`. The file's own variables count as a struct."""
    from mat4py import loadmat

    if data.startswith(b"MATLAB 7.3"):
        raise InputError(
            f"{name} is a MATLAB 7.3 file, which cannot be read. If it holds MemToolbox's data, "
            f"save them again with save('trials.mat', 'data', '-v7'). Otherwise export them. "
            f"{_EXPORT}"
        )
    unreadable = InputError(
        f"{name} is damaged, or holds more than plain vectors, matrices and structs. {_EXPORT}"
    )
    try:
        for size in _unpacked_sizes(data):
            allowance.spend(name, "bytes", size)
            yield Progress(0, f"Reading {name}")
    except zlib.error:
        raise unreadable from None
    try:
        variables = loadmat(io.BytesIO(data))
    except Exception:  # mat4py lets through whatever its parsing raises
        raise unreadable from None
    found = list(_structs("", variables))
    if not found:
        raise InputError(
            f"{name} is not in MemToolbox's layout: it has no vector called errors. {_EXPORT}"
        )
    sheets = []
    for done, (path, fields) in enumerate(found):
        tab = path or "errors"
        job = _sheet(f"{name} [{tab}]" if len(found) > 1 else name, fields, allowance)
        sheets.append((yield from stage(job, done / len(found), (done + 1) / len(found))))
        sheets[-1].tab, sheets[-1].tab_number = tab, done + 1
        sheets[-1].tab, sheets[-1].tab_number = path or "errors", done + 1
    return sheets


def _unpacked_sizes(data: bytes) -> Iterator[int]:
    """Counted piece by piece, since the library unpacks without a limit."""
    place, order = _HEADER_BYTES, "<" if data[126:128] == b"IM" else ">"
    while place + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, place)
        start, place = place + 8, place + 8 + size
        if kind == _COMPRESSED:
            unpacker, packed = zlib.decompressobj(), memoryview(data)[start:place]
            for piece in range(0, len(packed), 2**15):
                yield len(unpacker.decompress(packed[piece : piece + 2**15]))
        elif not size:
            return


def _structs(path: str, value: Any) -> Iterator[tuple[str, _Fields]]:
    if isinstance(value, dict):
        if _is_vector(value.get("errors")):
            yield path, value
        for field, inner in value.items():
            yield from _structs(f"{path}.{field}" if path else field, inner)
    elif isinstance(value, list) and not _is_vector(value):
        for number, inner in enumerate(_flat(value), 1):
            yield from _structs(f"{path}{{{number}}}", inner)


def _flat(values: list[Any]) -> list[Any]:
    """A column vector comes as rows of one value, and a struct array's gaps as empty rows."""
    return [(v[0] if v else "") if isinstance(v, list) and len(v) < 2 else v for v in values]


def _is_vector(value: Any) -> bool:
    if not isinstance(value, list) or not value:
        return False
    return not any(isinstance(item, list | dict) for item in _flat(value))


def _sheet(name: str, fields: _Fields, allowance: Allowance) -> Job[Sheet]:
    trials = len(fields["errors"])
    allowance.check(name, "rows", trials)
    columns: dict[str, Any] = {}
    for field, value in fields.items():
        if own := _columns(field, value, trials):
            columns |= own
        elif field in ("n", "distractors") and isinstance(value, list) and value:
            raise InputError(
                f"{name}: {field} does not have a value for each of the {trials:,} errors."
            )
    if len(columns) > MAX_COLUMNS:
        raise InputError(f"{name} has {len(columns):,} columns. The limit is {MAX_COLUMNS:,}.")
    rows = (list(map(cell_text, row)) for row in zip(*columns.values(), strict=True))
    sheet = Sheet(name, list(columns))
    return (yield from fill_sheet(sheet, rows, sheet.columns, 1, allowance, trials))


def _columns(field: str, value: Any, trials: int) -> dict[str, Any]:
    """A field's columns. It has none if it says nothing about single trials."""
    if isinstance(value, dict) or (field == "n" and value == trials):  # a count of the trials
        return {}
    if not isinstance(value, list):
        return {field: repeat(value, trials)}
    if _is_vector(value):
        return {field: _flat(value)} if len(value) == trials else {}
    rows = [row if isinstance(row, list) else [row] for row in value]
    if not rows or any(isinstance(item, list | dict) for item in chain(*map(_flat, rows))):
        return {}
    rows = list(map(_flat, rows))
    # MemToolbox has a row for each distractor, and a column for each trial.
    if any(len(row) != trials for row in rows):
        width = max(map(len, rows))
        if len(rows) != trials or width > MAX_ITEMS:
            return {}
        rows = [[row[item] if item < len(row) else "" for row in rows] for item in range(width)]
    if len(rows) > MAX_ITEMS:
        return {}
    return {f"{field}_{number}": row for number, row in enumerate(rows, 1)}
