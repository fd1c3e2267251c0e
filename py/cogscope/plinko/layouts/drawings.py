"""Files with one row a drawing: Cogscope's own, and those with only the necessary columns."""

import re
from functools import lru_cache

import numpy as np

from cogscope.errors import InputError
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, stage
from cogscope.plinko.fields import MAX_SLOTS
from cogscope.plinko.layouts import record
from cogscope.plinko.layouts.record import Record, only_text, refuse
from cogscope.plinko.links import protocol_from_text
from cogscope.plinko.protocol import Protocol
from cogscope.plinko.result_table import FORMAT_VERSION
from cogscope.plinko.run import Run
from cogscope.tables.cells import is_missing, simplify
from cogscope.tables.sheet import Sheet

_FIRST_PRIOR, _REAL_BOARD, _NOTHING, _STRANGE = -1, -2, -3, -4  # in place of a trial's number
_KINDS = {"trial": 0, "firstprior": _FIRST_PRIOR, "realboard": _REAL_BOARD, "": _NOTHING}
_OPTIONAL = ("drawing", "condition", "confidence", "block", "runid", "formatversion", "protocol")
_protocol = lru_cache(maxsize=16)(protocol_from_text)


@lru_cache(maxsize=8)
def _named(columns: tuple[str, ...]) -> dict[str, str]:
    """A class's files share one header, so it is worked out once."""
    return {simplify(column): column for column in reversed(columns)}


def _numbered(sheet: Sheet, prefix: str) -> list[str]:
    named, columns = _named(tuple(sheet.columns)), list[str]()
    while column := named.get(f"{prefix}{len(columns) + 1}"):
        columns.append(column)
    return columns


def has_drawings(sheet: Sheet) -> bool:
    return not _named(tuple(sheet.columns)).keys().isdisjoint(("b1", "b2"))


def read_drawings(sheet: Sheet) -> Job[list[Record]]:
    reader = _Reader(sheet)
    yield from stage(reader.converting(), 0, 0.8)
    find = reader.column.get
    groups = yield from record.people(sheet, [reader.participant, reader.experiment, find("runid")])
    reading = record.read_runs(
        sheet, reader.participant, groups, reader.runs, lambda _, rows: reader.read(rows)
    )
    return (yield from stage(reading, 0.8, 1))


class _Reader:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, named = sheet, _named(tuple(sheet.columns))
        self.participant, self.trial, self.ball = record.required(
            sheet, "participant", "trial", "ball"
        )
        self.experiment = sheet.find("experiment")
        self.column = {name: named[name] for name in _OPTIONAL if name in named}
        self.heights, self.answers = _numbered(sheet, "b"), _numbered(sheet, "answer")
        if len(self.heights) < max(2, sum(bool(re.fullmatch(r"b\d+", name)) for name in named)):
            raise InputError(
                f"{sheet.name} needs its bars in columns b1, b2 and so on, with none left out. "
                + ("It has b0." if "b0" in named else f"It has no b{len(self.heights) + 1}.")
            )
        if len(self.heights) > MAX_SLOTS:
            raise InputError(f"{sheet.name} has more than the limit of {MAX_SLOTS} slots.")

    def converting(self) -> Job[None]:
        sheet, column = self.sheet, self.column
        if (
            "formatversion" in column
            and (sheet.numbers(column["formatversion"]) > FORMAT_VERSION).any()
        ):
            raise InputError(
                f"{sheet.name} comes from a newer Cogscope. Open it with that version."
            )
        self.bars = yield from stage(sheet.matrix(self.heights), 0, 0.8)
        numbers = [self.trial, self.ball, *filter(None, [column.get("confidence")])]
        labels = [c for name, c in column.items() if name not in ("confidence", "formatversion")]
        yield from stage(sheet.converting(numbers, labels), 0.8, 1)
        self.kinds = np.zeros(len(sheet), int)
        if "drawing" in column:
            levels, codes = sheet.labels(column["drawing"])
            words = ("" if is_missing(level) else simplify(level) for level in levels)
            self.kinds = np.array([_KINDS.get(word, _STRANGE) for word in words])[codes]
            self.kinds[(self.kinds == _NOTHING) & ~np.isnan(sheet.numbers(self.trial))] = 0

    def runs(self, rows: Array) -> list[Array]:
        """One code's rows, parted wherever a drawing comes round again."""
        sheet, kinds = self.sheet, self.kinds[rows]
        if (kinds == _STRANGE).any():
            rule = "a drawing must be trial, first_prior or real_board"
            raise refuse(sheet, rows[(kinds == _STRANGE).argmax()], self.column["drawing"], rule)
        keys = kinds.copy()
        keys[kinds == 0] = record.trial_numbers(sheet, self.trial, rows[kinds == 0])
        if len(set(keys.tolist())) == len(keys):
            return [rows]
        pieces: list[dict[int, int]] = [{}]
        for key, row in zip(keys.tolist(), rows.tolist(), strict=True):
            if (earlier := pieces[-1].get(key)) is not None:
                if key == _NOTHING or (
                    (key != 1 or len(pieces[-1]) == 1) and self._repeats(row, earlier)
                ):
                    continue
                if key not in (1, _FIRST_PRIOR):
                    what = f"trial {key}" if key > 0 else "the real-board drawing"
                    raise InputError(
                        f"{sheet.where(row)}: {what} is also on row {sheet.rows[earlier]}. "
                        "Give each run its own participant code."
                    )
                pieces.append({})
            pieces[-1][key] = row
        return [np.array(list(piece.values())) for piece in pieces]

    def _repeats(self, row: int, earlier: int) -> bool:
        balls = self.sheet.numbers(self.ball)
        same = (self.bars[row] == self.bars[earlier]).all() and not balls[row] - balls[earlier]
        return bool(same)

    def read(self, rows: Array) -> Record:
        sheet, find, kinds = self.sheet, self.column.get, self.kinds[rows]
        name = record.participant_of(sheet, self.participant, rows)
        experiment = only_text(sheet, self.experiment, rows, verbatim=True)
        for column, text in ((self.participant, name), (self.experiment, experiment)):
            if column and not text:
                raise InputError(f"{sheet.where(rows[0], column)}: the cell is empty.")
        protocol = self._protocol(rows)
        played = rows[kinds == 0]
        numbers = sheet.numbers(self.trial)[played]
        played = played[np.argsort(numbers)]
        record.check_no_gap(sheet, np.sort(numbers), played)
        drawn = np.concatenate([played, rows[(kinds == _FIRST_PRIOR) | (kinds == _REAL_BOARD)]])
        bars = self.bars[drawn]
        # In a file that joins several protocols, a smaller board leaves the last columns empty.
        slots = protocol.slots if protocol.blocks else len(self.heights)
        while not protocol.blocks and slots > 2 and self._empty(drawn, slots - 1):
            slots -= 1
        if slots > len(self.heights):
            raise InputError(f"{sheet.name} has no column called b{len(self.heights) + 1}.")
        bars = bars[:, :slots]
        record.check_heights(sheet, bars, lambda place, slot: (drawn[place], self.heights[slot]))
        shares = not protocol.blocks and len(bars) > 0 and np.abs(bars.sum(axis=1) - 1).max() < 0.03
        if shares:
            bars = record.from_shares(bars)
        extras = {self.kinds[drawn[place]]: bars[place] for place in range(len(played), len(drawn))}
        confidence, doubt = self._confidence(rows, played[:1])
        run = Run(
            name,
            protocol,
            bars[: len(played)],
            record.whole_numbers(sheet, self.ball, played, slots, "a ball’s slot"),
            only_text(sheet, find("condition"), rows, verbatim=bool(protocol.blocks)),
            confidence,
            extras.get(_FIRST_PRIOR),
            extras.get(_REAL_BOARD),
            only_text(sheet, find("runid"), rows),
            tuple(only_text(sheet, answer, rows, verbatim=True) for answer in self.answers),
        )
        blocks = record.block_sizes(sheet, [find("block")], played)
        notes = tuple(filter(None, (doubt, record.SHARES if shares else "")))
        return Record(sheet.name, run, experiment, blocks, notes, doubtful=bool(doubt))

    def _empty(self, rows: Array, slot: int) -> bool:
        if not len(rows) or not np.isnan(self.bars[rows, slot]).all():
            return False
        return not self.sheet.bad(self.heights[slot])[rows].any()

    def _protocol(self, rows: Array) -> Protocol:
        text = only_text(self.sheet, self.column.get("protocol"), rows)
        try:
            return _protocol(text) if text else record.UNKNOWN
        except InputError as error:
            where = self.sheet.where(rows[0], self.column["protocol"])
            raise InputError(f"{where}: the protocol is damaged. {error}") from None

    def _confidence(self, rows: Array, first_trial: Array) -> tuple[float | None, str]:
        """The rating of the prior on trial 1, or else the first there is; and what is wrong."""
        if not (column := self.column.get("confidence")):
            return None, ""
        values, bad = self.sheet.numbers(column), self.sheet.bad(column)
        rows = np.concatenate([first_trial, rows])
        filled = rows[bad[rows] | ~np.isnan(values[rows])]
        if not len(filled):
            return None, ""
        if 0 <= values[filled[0]] <= 1:
            return float(values[filled[0]]), ""
        fault = refuse(self.sheet, filled[0], column, "confidence must be from 0 to 1")
        return None, f"{fault} The run is kept without a rating."
