"""The usable rows of a sheet, with angles still in the file's own unit and coding."""

import math
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from cogscope.errors import InputError, Option
from cogscope.figures.wording import significant
from cogscope.memory.reading.columns import Columns
from cogscope.memory.reading.options import NO_COLUMN, NO_NON_TARGETS
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, Progress
from cogscope.tables.omissions import Sieve
from cogscope.tables.sheet import Sheet

MAX_SET_SIZE = 100
_CODES = (-1, -9, -99, 9, 99)  # larger ones are off the wheel in any unit


class Part(NamedTuple):
    """One sheet on its way to trials. Arrays cover all its rows, kept or not."""

    sieve: Sieve
    columns: Columns
    set_sizes: Array | None
    used: list[Array]  # for each non-target column, the rows whose display it belongs to

    @property
    def sheet(self) -> Sheet:
        return self.sieve.sheet

    def values(self, column: str) -> Array:
        """The column's numbers in the rows where they count."""
        rows = self.sieve.kept
        if column in self.columns.non_targets:
            rows = rows & self.used[self.columns.non_targets.index(column)]
        return self.sheet.numbers(column)[rows]

    def items(self, columns: tuple[str, ...], rows: Array, width: int) -> Array:
        """Non-target columns side by side, moved left over any gaps and padded with NaN."""
        matrix = np.full((len(rows), width), np.nan)
        filled = np.zeros(len(rows), int)
        for column, used in zip(columns, self.used, strict=False):
            here = np.flatnonzero(used[rows])
            matrix[here, filled[here]] = self.sheet.numbers(column)[rows[here]]
            filled[here] += 1
        return matrix


def sift(sieve: Sieve, columns: Columns, needs: Collection[str]) -> Job[Part]:
    """Leave out the rows that lack something that the models will need."""
    sheet = sieve.sheet
    counted = columns.non_targets if "offsets" in needs or not columns.set_size else ()
    columns = columns._replace(
        non_targets=counted, distances=columns.distances if "distances" in needs else ()
    )
    numbers = [*columns.angles, *columns.distances, *filter(None, [columns.set_size])]
    yield from sheet.converting(numbers)
    if columns.set_size and sheet.bad(columns.set_size).mean() > 0.5:
        raise InputError(
            f"{sheet.name}: column {columns.set_size} holds labels, not numbers of items. "
            "To split the trials by it, use ",
            Option("set_size", NO_COLUMN),
            " and ",
            Option("condition", columns.set_size),
            ".",
        )
    for role in ("target", "response", "error", "set_size"):
        if column := getattr(columns, role):
            sieve.drop_unusable(column, role.replace("_", " "), True)
            yield Progress(1, f"Reading {sheet.name}")
    for column in filter(None, (columns.response, columns.target, columns.error)):
        _drop_codes(sieve, column)
        yield Progress(1, f"Reading {sheet.name}")
    set_sizes = _set_sizes(sieve, columns)
    yield Progress(1, f"Reading {sheet.name}")
    if "offsets" not in needs or set_sizes is None or not columns.non_targets:
        return Part(sieve, columns._replace(non_targets=(), distances=()), set_sizes, [])
    used = yield from _displayed(sieve, columns, set_sizes)
    for column, rows in zip(columns.distances, used, strict=False):
        sieve.drop_unusable(column, "distance of a non-target", rows)
        sieve.drop(rows & (sheet.numbers(column) < 0), "a distance is negative", column)
        yield Progress(1, f"Reading {sheet.name}")
    return Part(sieve, columns, set_sizes, used)


def _drop_codes(sieve: Sieve, column: str) -> None:
    """A number that stands for "no response" is known by lying outside the column's range."""
    values = sieve.sheet.numbers(column)
    coded = {code: rows for code in _CODES if (rows := values == code).any()}
    if not coded:
        return
    others = values[sieve.kept & ~np.any(list(coded.values()), axis=0)]
    if len(others) < 30:
        return
    radians = np.abs(others).max() < 6.3 and np.any(others != np.round(others))
    for code, rows in coded.items():
        if code < 0 <= others.min() or (radians and code != -1):
            sieve.drop(rows, f"{code} seems to be a code for a missing value", column)


def _filled(sheet: Sheet, column: str) -> Array:
    return ~np.isnan(sheet.numbers(column)) | sheet.bad(column)


def _refuse_padding(sieve: Sieve, column: str) -> None:
    """Without set sizes, a number that fills the unused cells would be counted as an item."""
    values = sieve.sheet.numbers(column)[sieve.kept]
    tally = Counter(values[:: 1 + len(values) // 5000].tolist())
    counts = [pair for pair in tally.most_common() if not math.isnan(pair[0])]
    # A design with a few fixed offsets repeats each of them, but about equally often.
    if len(counts) > 3 and counts[0][1] > 5 * counts[1][1] + 5:
        raise InputError(
            f"{sieve.sheet.name}: column {column} is {significant(counts[0][0])} in many rows, "
            "which seems to stand for no item. Empty those cells, "
            "name a column of set sizes with ",
            Option("set_size"),
            ", or use ",
            NO_NON_TARGETS,
            ".",
        )


def _set_sizes(sieve: Sieve, columns: Columns) -> Array | None:
    sheet = sieve.sheet
    if not columns.set_size:
        if columns.non_targets:
            _refuse_padding(sieve, columns.non_targets[-1])
        counts = [_filled(sheet, column) for column in columns.non_targets]
        return 1 + np.sum(counts, axis=0) if counts else None
    sizes = sheet.numbers(columns.set_size)
    legal = (sizes >= 1) & (sizes <= MAX_SET_SIZE) & (sizes == np.round(sizes))
    reason = f"the set size is not a whole number from 1 to {MAX_SET_SIZE}"
    sieve.drop(~legal, reason, columns.set_size)
    return np.where(legal, sizes, 1).astype(int)


def _refuse_spare_items(sheet: Sheet, columns: Columns, rows: Array, wanted: int) -> None:
    """Padding is the same on every row. Values that vary are items, so the set size is wrong."""
    some = np.flatnonzero(rows)[:200]
    cells = [sheet.numbers(column)[some] for column in columns.non_targets]
    varied = [len(set(own[~np.isnan(own)].tolist())) > 5 for own in cells]
    counts = np.sum([~np.isnan(own) & items for own, items in zip(cells, varied, strict=True)], 0)
    if 2 * np.sum(counts > wanted) > len(some):
        raise InputError(
            f"{sheet.name}: rows of set size {wanted + 1} hold {counts.max()} non-targets, but the "
            "set size includes the target. Use ",
            Option("set_size", NO_COLUMN),
            " to have the items counted, or name only the true ones with ",
            Option("non_targets"),
            ".",
        )


def _displayed(sieve: Sieve, columns: Columns, set_sizes: Array) -> Job[list[Array]]:
    """Which non-target cells count. Cells beyond the set size are padding, whatever they hold."""
    sheet, wanted = sieve.sheet, set_sizes - 1
    largest = int(wanted[sieve.kept].max(initial=0))
    if (sieve.kept & (wanted > len(columns.non_targets))).sum() > max(1, sieve.kept.sum() / 50):
        raise InputError(
            f"{sheet.name}: set size {largest + 1} needs {largest} non-target columns, but only "
            f"{', '.join(columns.non_targets)} were found. Name them all with ",
            Option("non_targets"),
            ", or use ",
            NO_NON_TARGETS,
            ".",
        )
    filled = [_filled(sheet, column) for column in columns.non_targets]
    _refuse_spare_items(sheet, columns, sieve.kept & (wanted == largest), largest)
    # Where the count is right, the non-targets may stand in any of the columns.
    exact = np.sum(filled, axis=0) == wanted
    used = [np.where(exact, cells, place < wanted) for place, cells in enumerate(filled)]
    for column, rows in zip(columns.non_targets, used, strict=True):
        sieve.drop_unusable(column, "value of a non-target", rows)
        yield Progress(1, f"Reading {sheet.name}")
    reason = "the set size is larger than the non-target columns allow"
    sieve.drop(wanted > len(used), reason, columns.set_size)
    return used
