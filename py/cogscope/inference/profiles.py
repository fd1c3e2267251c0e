"""Profile-likelihood intervals: how far a value can move while the others make up for it."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cogscope.inference.objective import Objective
from cogscope.inference.peaks import DROP, Peaks
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, stage
from cogscope.numerics.newton import restricted, solve

# On the scale of sqrt(2 * fall in log-likelihood) a profile is nearly a straight line.
GOAL = math.sqrt(2 * DROP)
NEAR = GOAL + 0.3  # a point with less fall than this is a good place to start the next from
_CLOSE = 0.005
_MOST_STEPS = 30
_MOST_FAILURES = 2  # searches that ran out of steps, before an end is given up as not converged
_INSIDE = 0.01


class Ends(NamedTuple):
    values: Array  # (2, peaks, parameters)
    converged: Array  # for each peak, whether both ends were found


class Held(NamedTuple):
    """A profile at some distances from the estimate."""

    fall: Array
    converged: Array
    endless: Array | bool = False  # it has levelled off, so the search can stop


def fall(tops: Array, heights: Array) -> Array:
    return np.sqrt(2 * np.maximum(tops - heights, 0))


def crossing(
    hold: Callable[[Array, Array], Job[Held]], variance: Array, room: Array, first_fall: Array
) -> Job[tuple[Array, Array]]:
    """How far away each profile has fallen by `GOAL`, up to `room`, and whether that was found.

    `hold` takes row numbers and their distances.
    """
    count = len(room)
    away = np.minimum(np.clip(GOAL * np.sqrt(variance), 1e-4, 1), room)
    last_away, last_fall = np.zeros(count), first_fall.copy()
    inner, outer = np.zeros(count), np.full(count, np.inf)
    rows, converged = np.flatnonzero(room > 0), np.ones(count, bool)
    failures = np.zeros(count, int)
    for _ in range(_MOST_STEPS):
        if not rows.size:
            break
        tried, done = away[rows], 1 - rows.size / count
        fallen, converged[rows], endless = yield from stage(hold(rows, tried), done, done)
        inside, close = fallen < GOAL, np.abs(fallen - GOAL) < _CLOSE
        inner[rows[inside]], outer[rows[~inside]] = tried[inside], tried[~inside]

        rise = (fallen - last_fall[rows]) / (tried - last_away[rows])
        secant = tried + (GOAL - fallen) / np.maximum(rise, 1e-9)
        lower, upper = inner[rows], outer[rows]
        between = np.where((secant > lower) & (secant < upper), secant, (lower + upper) / 2)
        further = np.where(upper < np.inf, between, np.minimum(secant, 4 * tried))
        settled = close & (np.abs(secant - tried) >= 0.05 * tried)
        away[rows] = np.where(settled, tried, np.minimum(further, room[rows]))
        last_away[rows], last_fall[rows] = tried, fallen
        failures[rows] += ~converged[rows]
        going = ~(close | endless) & (np.abs(away[rows] - tried) > 1e-10)
        rows = rows[going & (failures[rows] < _MOST_FAILURES)]
    converged[rows] = False
    return away, converged


def profiling(objective: Objective, axis: int, peaks: Peaks) -> Job[Ends]:
    """The values at both ends of each peak's profile along an axis.

    Peaks come by cell, the highest first. Their falls are all measured from that one.
    """
    count, tops = len(peaks.cells), np.tile(peaks.tops, 2)
    low, high = objective.box(peaks.lows, peaks.highs)
    origin = np.clip(objective.points(peaks.values), low, high)
    derivatives = yield from objective.differentiating(peaks.cells, origin, low, high)
    unit = np.eye(origin.shape[1])[axis]
    free = ((origin > low) & (origin < high)) | (unit == 1)
    covariance = solve(restricted(derivatives.information, free), unit * free)[0]
    variance = covariance[:, axis]
    # How the others move with it. Where it is all but undetermined, that says nothing.
    sound = (variance > 0) & (np.abs(covariance).max(axis=1) < 1)
    moves = np.tile(covariance * (sound / np.where(sound, variance, 1))[:, None], (2, 1))

    cells, origin, low, high = (np.concatenate([a, a]) for a in (peaks.cells, origin, low, high))
    side, anchor = np.repeat([-1.0, 1.0], count), origin.copy()

    def hold(rows: Array, away: Array) -> Job[Held]:
        box = low[rows], high[rows]
        for wall in box:
            wall[:, axis] = origin[rows, axis] + side[rows] * away
        # Beside a wall one trial may be all but impossible, and the search from there is slow.
        margin = np.minimum(_INSIDE, (box[1] - box[0]) / 4)
        ahead = (box[0][:, axis] - anchor[rows, axis])[:, None] * moves[rows]
        starts = np.clip(
            anchor[rows] + ahead * objective.search.smooth, box[0] + margin, box[1] - margin
        )
        found = yield from objective.maximising(cells[rows], starts, box, 1e-3)
        fallen = fall(tops[rows], found.derivatives.value + found.predicted_gains)
        anchor[rows[fallen < NEAR]] = found.proposals[fallen < NEAR]
        return Held(fallen, found.converged)

    edges = objective.box(*np.clip([peaks.lows, peaks.highs], *objective.search.endless))
    room = np.maximum((np.concatenate(edges)[:, axis] - origin[:, axis]) * side, 0)
    first_fall = fall(tops, np.tile(peaks.heights, 2))
    away, converged = yield from crossing(hold, np.tile(variance, 2), room, first_fall)
    anchor[:, axis] = np.clip(origin[:, axis] + side * away, low[:, axis], high[:, axis])
    values = objective.table(anchor).reshape(2, count, -1)
    return Ends(values, converged[:count] & converged[count:])
