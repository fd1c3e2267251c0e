"""Profile-likelihood intervals: how far a value can move while the others make up for it."""

import math
from typing import NamedTuple

import numpy as np

from cogscope.memory.fitting.chart import Chart
from cogscope.memory.fitting.peaks import DROP, Peaks
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, stage
from cogscope.numerics.newton import restricted, solve

# On the scale of sqrt(2 * fall in log-likelihood) a profile is nearly a straight line.
_GOAL = math.sqrt(2 * DROP)
_CLOSE = 0.005
_MOST_STEPS = 30
_INSIDE = 0.01


class Ends(NamedTuple):
    values: Array  # (2, peaks, parameters)
    converged: Array  # for each peak, whether both ends were found


def profiling(chart: Chart, axis: int, peaks: Peaks) -> Job[Ends]:
    """The values at both ends of each peak's profile along an axis.

    Peaks come by cell, the highest first. Their falls are all measured from that one.
    """
    count = len(peaks.cells)
    tops = np.tile(peaks.heights[np.searchsorted(peaks.cells, peaks.cells)], 2)
    low, high = chart.box(peaks.lows, peaks.highs)
    origin = np.clip(chart.points(peaks.values), low, high)
    terrain = yield from chart.surveying(peaks.cells, origin, low, high)
    unit = np.eye(origin.shape[1])[axis]
    free = ((origin > low) & (origin < high)) | (unit == 1)
    variance = solve(restricted(terrain.information, free), unit * free)[0][:, axis]

    cells, origin, low, high = (np.concatenate([a, a]) for a in (peaks.cells, origin, low, high))
    side = np.repeat([-1.0, 1.0], count)
    room = np.abs(np.where(side < 0, low[:, axis], high[:, axis]) - origin[:, axis])
    away = np.minimum(np.tile(np.clip(_GOAL * np.sqrt(variance), 1e-4, 1), 2), room)
    last_away, last_fall = np.zeros(2 * count), _fall(tops, np.tile(peaks.heights, 2))
    inner, outer, anchor = np.zeros(2 * count), np.full(2 * count, np.inf), origin.copy()
    rows, converged = np.flatnonzero(room > 0), np.ones(2 * count, bool)
    for _ in range(_MOST_STEPS):
        if not rows.size:
            break
        tried, done = away[rows], 1 - rows.size / (2 * count)
        box = low[rows], high[rows]
        for wall in box:
            wall[:, axis] = origin[rows, axis] + side[rows] * tried
        # Beside a wall one trial may be all but impossible, and climbing from there is slow.
        margin = np.minimum(_INSIDE, (box[1] - box[0]) / 4)
        starts = np.clip(anchor[rows], box[0] + margin, box[1] - margin)
        climb = yield from stage(chart.climbing(cells[rows], starts, box, 1e-3), done, done)
        converged[rows] = climb.converged
        fall = _fall(tops[rows], climb.terrain.height + climb.hopes)
        inside, close = fall < _GOAL, np.abs(fall - _GOAL) < _CLOSE
        inner[rows[inside]], outer[rows[~inside]] = tried[inside], tried[~inside]
        near = fall < _GOAL + 0.3
        anchor[rows[near]] = climb.aims[near]

        rise = (fall - last_fall[rows]) / (tried - last_away[rows])
        secant = tried + (_GOAL - fall) / np.maximum(rise, 1e-9)
        lower, upper = inner[rows], outer[rows]
        between = np.where((secant > lower) & (secant < upper), secant, (lower + upper) / 2)
        away[rows] = np.minimum(
            np.where(upper < np.inf, between, np.minimum(secant, 4 * tried)), room[rows]
        )
        away[rows[close]] = np.where(np.abs(secant - tried) < 0.05 * tried, away[rows], tried)[
            close
        ]
        last_away[rows], last_fall[rows] = tried, fall
        rows = rows[~close & (np.abs(away[rows] - tried) > 1e-10)]
    converged[rows] = False
    anchor[:, axis] = np.clip(origin[:, axis] + side * away, low[:, axis], high[:, axis])
    return Ends(chart.table(anchor).reshape(2, count, -1), converged[:count] & converged[count:])


def _fall(tops: Array, heights: Array) -> Array:
    return np.sqrt(2 * np.maximum(tops - heights, 0))
