"""One run as a file holds it, and the checks that every layout needs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cogscope.errors import InputError
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, Progress
from cogscope.plinko.distributions import MAX_HEIGHT
from cogscope.plinko.fields import MAX_TRIALS
from cogscope.plinko.protocol import Protocol
from cogscope.plinko.run import Run
from cogscope.tables.cells import is_missing
from cogscope.tables.limits import TooLarge
from cogscope.tables.sheet import Sheet

MAX_RUNS = 5_000
UNKNOWN = Protocol("", ())
SHARES = "The file has only each bar’s share, so each drawing was scaled to a peak of 100."


class Record(NamedTuple):
    """A run whose protocol may still be `UNKNOWN`, or the fault that spoils it."""

    file: str
    run: Run
    experiment: str = ""
    blocks: tuple[int, ...] = ()  # the trials in each, as far as the file shows
    notes: tuple[str, ...] = ()
    fault: str = ""
    doubtful: bool = False  # a note tells of a cell that was passed over


def spoiled(sheet: Sheet, participant: str, error: InputError) -> Record:
    return Record(
        sheet.name, Run(participant, UNKNOWN, np.empty((0, 0)), np.empty(0)), fault=str(error)
    )


def from_shares(bars: Array) -> Array:
    """Shapes are compared on a board 100 high, where shares of 1 would all lie flat."""
    return bars / bars.max(axis=1, keepdims=True) * MAX_HEIGHT


def required(sheet: Sheet, *names: str) -> list[str]:
    columns = [sheet.find(name) or "" for name in names]
    if missing := [name for name, column in zip(names, columns, strict=True) if not column]:
        raise InputError(f"{sheet.name} has no column called {' or '.join(missing)}.")
    return columns


def check_count(name: str, runs: int) -> None:
    if runs > MAX_RUNS:
        raise TooLarge(
            f"{name} takes the class past the limit of {MAX_RUNS:,} runs. Analyse a part at a time."
        )


def people(sheet: Sheet, columns: Sequence[str | None]) -> Job[list[Array]]:
    """The rows that agree in these columns, whatever the letter case, in the file's order."""
    keys = np.zeros(len(sheet), np.int64)
    for column in filter(None, columns):
        levels, codes = yield from sheet.labelling(column)
        check_count(sheet.name, len(levels))
        places: dict[str, int] = {}
        merged = [places.setdefault(level.casefold(), len(places)) for level in levels]
        if len(places) > 1:
            keys = keys * len(places) + np.array(merged)[codes]
            yield Progress(0)
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order])) + 1
    check_count(sheet.name, len(starts) + 1)
    return np.split(order, starts)


def read_runs(
    sheet: Sheet,
    participant: str,
    groups: Sequence[Array],
    split: Callable[[Array], list[Array]],
    read: Callable[[str, Array], Record],
) -> Job[list[Record]]:
    """Each person's rows, split into runs and read. A fault spoils only the rows that it is in."""
    records = []
    for done, rows in enumerate(groups):
        name = participant_of(sheet, participant, rows)
        try:
            pieces = split(rows)
        except InputError as error:
            pieces = []
            records.append(spoiled(sheet, name, error))
        for piece in pieces:
            try:
                records.append(read(name, piece))
            except InputError as error:
                records.append(spoiled(sheet, name, error))
            check_count(sheet.name, len(records))
            yield Progress(done / len(groups))
    return records


def only_text(sheet: Sheet, column: str | None, rows: Array, verbatim: bool = False) -> str:
    """What a column says about a whole run. It may say it on one row or on all.

    Unless `verbatim`, a mark such as NA says nothing. "None" may well be a condition's name.
    """
    if not column:
        return ""
    levels, codes = sheet.labels(column)
    texts = [levels[code] for code in dict.fromkeys(codes[rows].tolist())]
    texts = [t for t in texts if t and (verbatim or not is_missing(t) or t.casefold() == "none")]
    if len({text.casefold() for text in texts}) > 1:
        raise InputError(
            f"{sheet.where(rows[0])}: this run has more than one {column}, "
            f"“{texts[0][:40]}” and “{texts[-1][:40]}”."
        )
    return texts[0] if texts else ""


def participant_of(sheet: Sheet, column: str, rows: Array) -> str:
    levels, codes = sheet.labels(column)
    return levels[codes[rows[0]]]


def refuse(sheet: Sheet, row: int, column: str, rule: str) -> InputError:
    cell = sheet.cell(row, column)
    found = f"“{cell[:40]}”" if cell else "an empty cell"
    return InputError(f"{sheet.where(row, column)}: {rule}, not {found}.")


def whole_numbers(sheet: Sheet, column: str, rows: Array, most: int, what: str) -> Array:
    values = sheet.numbers(column)[rows]
    legal = (values >= 1) & (values <= most) & (values == np.floor(values))
    if not legal.all():
        rule = f"{what} must be a whole number from 1 to {most:,}"
        raise refuse(sheet, rows[legal.argmin()], column, rule)
    return values.astype(int)


def trial_numbers(sheet: Sheet, column: str, rows: Array) -> Array:
    return whole_numbers(sheet, column, rows, MAX_TRIALS, "a trial")


def check_no_gap(sheet: Sheet, trials: Array, rows: Array) -> None:
    """`trials` are sorted and distinct, and `rows` says where each stands."""
    if len(trials) and trials[-1] != len(trials):
        place = int((trials != np.arange(1, len(trials) + 1)).argmax())
        near = [s for s in sheet.skipped if abs(s.row - sheet.rows[rows[place]]) <= 40]
        cause = f" Row {near[0].row} was not read: {near[0].reason}." if near else ""
        raise InputError(f"{sheet.where(rows[place])}: trial {place + 1} is missing.{cause}")


def check_heights(sheet: Sheet, bars: Array, cell: Callable[[int, int], tuple[int, str]]) -> None:
    """`cell` gives the row and column from which a drawing's slot was read."""
    legal = (bars >= 0) & (bars <= MAX_HEIGHT)
    if not legal.all():
        row, column = cell(*divmod(int(legal.argmin()), bars.shape[1]))
        raise refuse(sheet, row, column, f"a bar must be a number from 0 to {MAX_HEIGHT}")
    if not (drawn := bars.any(axis=1)).all():
        row, _ = cell(int(drawn.argmin()), 0)
        raise InputError(f"{sheet.where(row)}: every bar is 0, and a drawing needs at least one.")


def block_sizes(sheet: Sheet, columns: Sequence[str | None], rows: Array) -> tuple[int, ...]:
    """The trials in each block. A new block starts wherever one of these columns changes."""
    starts = np.zeros(max(len(rows) - 1, 0), bool)
    for column in filter(None, columns):
        starts |= np.diff(sheet.labels(column).codes[rows]) != 0
    return tuple(np.diff([0, *(np.flatnonzero(starts) + 1), len(rows)]).tolist())
