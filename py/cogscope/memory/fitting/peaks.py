"""The peaks of each cell's likelihood, climbed from several starts that race each other."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cogscope.memory.fitting.chart import Chart
from cogscope.memory.fitting.likelihood import Likelihood
from cogscope.memory.models.search import Search, Start
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job
from cogscope.numerics.newton import Climb

# Half the 95% point of chi-square with one degree of freedom.
DROP = 1.920729410347062
_TOLERANCE = 1e-8
_SAME_PATH = 0.05


class Peaks(NamedTuple):
    """One row a peak. Tables have a column for each parameter."""

    cells: Array
    heights: Array
    values: Array
    lows: Array  # the box that it was sought in
    highs: Array
    information: Array  # in the search coordinates
    converged: Array

    def select(self, rows: Array) -> "Peaks":
        return Peaks(*(part[rows] for part in self))


def start_tables(search: Search, starts: Sequence[Start]) -> Array:
    """Of shape (starts, 3, parameters): the values, their lowest and their highest."""
    rows = [[(start.values[n], *start.bounds[n]) for n in search.names] for start in starts]
    return np.array(rows, float).transpose(0, 2, 1)


def cell_starts(likelihood: Likelihood, search: Search, cells: Array) -> tuple[Array, Array]:
    """The cell of each start, and `start_tables`."""
    sizes = np.array([strips.set_size for strips in likelihood.strips])
    present = np.array([strips.counts[cells] > 0 for strips in likelihood.strips]).T
    designs = [tuple(sizes[row].tolist()) for row in present]
    known = {design: start_tables(search, search.starts(design)) for design in set(designs)}
    tables = [known[design] for design in designs]
    return np.repeat(cells, [len(table) for table in tables]), np.concatenate(tables)


def finding(chart: Chart, cells: Array, tables: Array, margin: float = DROP + 1) -> Job[Peaks]:
    """A start drops out if it cannot come within `margin` of its cell's best, or joins another."""
    lows, highs = tables[:, 1], tables[:, 2]
    box = chart.box(lows, highs)
    starts = chart.points(np.clip(tables[:, 0], lows, highs))
    referee = _referee(cells, lows, margin)
    climb = yield from chart.climbing(cells, starts, box, _TOLERANCE, referee)
    values = np.maximum(chart.table(climb.points), lows)
    # Exactly the limit, not what is left of it after a logarithm and back.
    for limits in (lows, highs):
        values = np.where(np.abs(values - limits) <= 1e-12 * limits + 1e-15, limits, values)
    heights, information = climb.terrain.height, climb.terrain.information
    peaks = Peaks(cells, heights, values, lows, highs, information, climb.converged)
    return peaks.select(~climb.given_up)


def _referee(cells: Array, lows: Array, margin: float) -> Callable[[Climb], Array]:
    new_cell = np.diff(cells, prepend=-1) != 0
    heads, place = np.flatnonzero(new_cell), np.cumsum(new_cell) - 1
    boxes = np.cumsum(new_cell | np.diff(lows, axis=0, prepend=lows[:1]).any(axis=1))
    pairs = [np.zeros((2, 0), int)]
    for apart in range(1, np.bincount(boxes).max()):
        earlier = np.flatnonzero(boxes[apart:] == boxes[:-apart])
        pairs.append(np.array([earlier, earlier + apart]))
    one, other = np.concatenate(pairs, axis=1)

    def give_up(climb: Climb) -> Array:
        heights = climb.terrain.height
        best = np.maximum.reduceat(heights, heads)[place]
        out = (heights + 5 * climb.hopes + margin < best) & ~climb.held_back
        met = np.abs(climb.aims[one] - climb.aims[other]).max(axis=1, initial=0) < _SAME_PATH
        met &= ~(climb.given_up[one] | climb.given_up[other])
        out[np.where(heights[one] < heights[other], one, other)[met]] = True
        return out

    return give_up
