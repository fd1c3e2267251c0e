"""What the planner's answers share: a style for each cell, and numbers with their intervals."""

import math
from collections.abc import Callable
from typing import NamedTuple

from cogscope.figures import Area, Line, Mark, Points
from cogscope.figures.html import Child, h
from cogscope.figures.palette import SERIES, SHAPES
from cogscope.figures.tabular import number
from cogscope.numerics.arrays import ArrayLike
from cogscope.numerics.inference import Interval
from cogscope.planning.scenario import Scenario

_HUGE = 100_000  # beyond this an estimate has run off to its limit, and digits mean nothing
BRACKETS = h(
    "p.note", "Brackets and bands are 95% intervals, which more simulations make narrower."
)


class Series(NamedTuple):
    cell: int
    name: str
    colour: str
    shape: str


def series(scenario: Scenario, *parameters: int) -> list[Series]:
    """One for each of a person's fits that estimates all these parameters."""
    applies, found = scenario.applies(), []
    for cell, planned in enumerate(scenario.cells):
        if applies[cell, list(parameters)].all():
            style = SERIES[cell % len(SERIES)], SHAPES[cell % len(SHAPES)]
            found.append(Series(cell, planned.label, *style))
    return found


def banded(x: ArrayLike, curve: Interval, style: Series) -> list[Mark]:
    return [
        Area(x, curve.low, curve.high, style.colour, style.name, 0.18),
        Line(x, curve.mean, style.colour),
        Points(x, curve.mean, style.colour, style.name, style.shape),
    ]


def rough(value: float) -> str:
    """Two significant digits, or a whole number."""
    if abs(value) > _HUGE:
        return f"{'>' if value > 0 else '<'} {number(math.copysign(_HUGE, value), 0)}"
    if not value or math.isnan(value):
        return number(value, 0)
    return number(value, min(max(1 - math.floor(math.log10(abs(value))), 0), 4))


def bracketed(interval: Interval, show: Callable[[float], str] = rough) -> Child:
    if math.isnan(interval.mean):
        return "–"
    value, low, high = map(show, interval)
    return [value, " ", h("span.bracket", f"[{low}, {high}]")]
