"""Columns of distances that hold the items' places on the display instead."""

import math
import re
from typing import NamedTuple

import numpy as np

from cogscope.errors import InputError, Message, Option
from cogscope.figures.wording import significant
from cogscope.memory.reading.evidence import levels, sizes, thinned
from cogscope.memory.reading.options import NO_COLUMN, ReadOptions, length
from cogscope.memory.reading.rows import Part
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN
from cogscope.tables.cells import simplify
from cogscope.tables.questions import Answer, Question
from cogscope.tables.roles import require

_PLACE = "(?:location|loc|position|pos|place|slot)"
_TARGET = "(?:target|targ|probed?|cued?|test(?:ed)?)"
_TARGET_PLACE = f"{_TARGET}{_PLACE}(?:deg|rad|idx|index)?|{_PLACE}{_TARGET}"


class Ring(NamedTuple):
    length: float  # once round, in the file's numbers
    target: str  # the column of the target's place

    def distances(self, places: Array, target: Array) -> Array:
        """In radians, the short way round."""
        return sizes(places - target[:, None], self.length) * (TURN / self.length)


def settle_places(part: Part, options: ReadOptions) -> tuple[Ring | None, Question | None]:
    """The ring that the user stated, or a question if the distances look like places."""
    sheet, columns = part.sheet, part.columns.distances
    if not columns:
        return None, None
    target = _target_place(part, options.target_place)
    if options.ring not in (None, NO_COLUMN):
        if not target:
            raise InputError(
                f"{sheet.name}: places on a ring need the target's place. Name it with ",
                Option("target_place"),
                ".",
            )
        part.sieve.drop(
            np.isnan(sheet.numbers(target)) & np.any(part.used, axis=0),
            "the target's place is missing",
            target,
        )
        return Ring(length("ring", options.ring), target), None
    if options.ring is None and (question := _question(part, target)):
        return None, question
    for column, rows in zip(columns, part.used, strict=True):
        part.sieve.drop(rows & (sheet.numbers(column) < 0), "a distance is negative", column)
    return None, None


def _target_place(part: Part, given: str | None) -> str | None:
    if given:
        return require(part.sheet, given)
    taken = {*part.columns.angles, *part.columns.distances}
    free = (column for column in part.sheet.columns if column not in taken)
    return next((c for c in free if re.fullmatch(_TARGET_PLACE, simplify(c))), None)


def _question(part: Part, target: str | None) -> Question | None:
    columns = part.columns.distances
    rows = thinned(np.flatnonzero(part.sieve.kept), 2_000)
    values = part.items(columns, rows, len(columns))
    found = values[~np.isnan(values)]
    if not found.size:
        return None
    own = part.sheet.numbers(target)[rows] if target else np.full(len(rows), np.nan)
    name = simplify(columns[0])
    by_name = re.search(_PLACE, name) and not re.search("dist(?!ract)", name)
    if not (by_name or _exclude_each_other(values, own)):
        return None
    places = levels(np.concatenate([found, own[~np.isnan(own)]]))
    cause = (
        f"Column {columns[0]} runs from {significant(found.min())} to {significant(found.max())}, "
        "and seems to hold an item's place on the display, not its distance from the target."
    )
    if not target:
        cause = Message(
            cause, " Name the column of the target's place with ", Option("target_place"), "."
        )
    ring = _ring_length(places)
    answers = [
        Answer(f"places on a ring of {significant(ring)}", (Option("ring", f"{ring:.10g}"),)),
        Answer("distances from the target", (Option("ring", NO_COLUMN),), doubted=True),
    ]
    return Question("What are the distances in this file?", cause, answers)


def _exclude_each_other(values: Array, target: Array) -> bool:
    """Two items never share a place, whereas a distance often equals another number by chance."""
    table = np.column_stack([values, target])

    def coincidences(table: Array) -> int:
        return int(np.sum(np.diff(np.sort(table, axis=1), axis=1) == 0))

    # Beside the targets of other trials, places do coincide.
    shuffled = np.column_stack([values, np.roll(target, len(target) // 3)])
    return coincidences(table) == 0 and coincidences(shuffled) > 20


def _ring_length(places: Array) -> float:
    span = float(places[-1] - places[0])
    even = span + float(np.diff(places).min()) if len(places) > 1 else 1.0
    if np.all(places == np.round(places)) and len(places) < 100:
        return even
    return TURN if span < 2 * math.pi + 0.01 else 360
