"""The rows that were left out, and why."""

from collections.abc import Iterable
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from cogscope.errors import InputError
from cogscope.numerics.arrays import Array
from cogscope.tables.cells import is_missing
from cogscope.tables.roles import Columns
from cogscope.tables.sheet import Sheet

C = TypeVar("C", bound=Columns, covariant=True)
_EXAMPLES = 5


class Omission:
    """All the rows left out for one reason, with the places of the first few."""

    def __init__(self, reason: str, planned: bool) -> None:
        self.reason = reason
        self.planned = planned  # a filter or a mark in the file, and no fault
        self.count = 0
        self.places: list[str] = []

    def __str__(self) -> str:
        text = f"{self.count:,} {'row' if self.count == 1 else 'rows'} left out: {self.reason}"
        more = "; …" if self.count > len(self.places) else ""
        return f"{text} ({'; '.join(self.places)}{more})." if self.places else f"{text}."


class Omissions(dict[str, Omission]):
    def add(self, reason: str, count: int, places: Iterable[str], planned: bool = False) -> None:
        if count:
            omission = self.setdefault(reason, Omission(reason, planned))
            omission.count += count
            if not planned:
                omission.places += islice(places, _EXAMPLES - len(omission.places))


class Sieve:
    """The rows of one sheet that are still in. A row is counted under its first reason only."""

    def __init__(self, sheet: Sheet, omissions: Omissions) -> None:
        self.sheet, self.omissions = sheet, omissions
        self.kept = np.ones(len(sheet), bool)
        for row, reason in sheet.skipped:
            omissions.add(reason, 1, [f"{sheet.name}, row {row}"])

    def drop(self, rows: Array, reason: str, column: str | None = None) -> None:
        """Rows with a fault have the column where it lies; planned omissions have none."""
        indices = np.flatnonzero(rows & self.kept)
        self.kept[indices] = False
        places = (self._place(index, column or "") for index in indices[:_EXAMPLES].tolist())
        self.omissions.add(reason, len(indices), places, planned=column is None)

    def drop_unusable(self, column: str, what: str, rows: Array | bool = True) -> None:
        bad = np.flatnonzero(rows & self.kept & self.sheet.bad(column))
        # Leaving out, say, every negative number would be worse than stopping.
        if len(bad) > max(5, self.kept.sum() / 10):
            for index in bad[:: len(bad) // 5].tolist():
                if any(map(str.isdigit, cell := self.sheet.cell(index, column))):
                    raise InputError(
                        f"{self.sheet.where(index, column)}: {cell[:30]!r} is not a plain number, "
                        f"nor are {len(bad) - 1:,} more cells there. "
                        "Save them as numbers such as -12.5."
                    )
        self.drop(rows & self.sheet.bad(column), f"the {what} is not a number", column)
        self.drop(rows & np.isnan(self.sheet.numbers(column)), f"the {what} is missing", column)

    def drop_nameless(self, column: str) -> None:
        """Among numbered participants NA is a gap; among named ones it may be initials."""
        levels, codes = self.sheet.labels(column)
        numbered = any(map(str.isdigit, levels))
        if levels != [""]:
            nameless = [is_missing(level) if numbered else not level for level in levels]
            self.drop(np.array(nameless)[codes], "the participant is missing", column)

    def _place(self, index: int, column: str) -> str:
        cell = self.sheet.cell(index, column)
        return self.sheet.where(index, column) + (f": {cell[:30]!r}" if cell else "")


class Sifted(NamedTuple, Generic[C]):
    """A sheet's kept rows, and its columns by role."""

    sieve: Sieve
    columns: C

    @property
    def sheet(self) -> Sheet:
        return self.sieve.sheet
