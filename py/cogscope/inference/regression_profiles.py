"""Profile-likelihood intervals for coefficients, and for any value that follows from them.

Such a value is no coordinate, so no wall can hold it. A stiff quadratic penalty does, and what the
penalty gives way is corrected for.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cogscope.inference.peaks import Peaks
from cogscope.inference.profiles import GOAL, NEAR, Held, crossing, fall
from cogscope.inference.regression import Regression
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, Progress, stage
from cogscope.numerics.newton import Derivatives, maximising

_STIFFNESS = 100.0  # of the penalty, against the likelihood's own curvature
_AT_ONCE = 150_000  # elements of the rows' matrices


class Targets(NamedTuple):
    """Quantities that each belong to one person's peak."""

    peaks: Array  # each one's place among the peaks
    # For some of the targets and a point for each: their values and gradients.
    measure: Callable[[Array, Array], tuple[Array, Array]]
    limits: Array  # (2, targets): an interval that reaches one of these is open
    linear: Array  # whether it is a weighted sum of coordinates


def variances(targets: Targets, best: Peaks, rows: Array) -> tuple[Array, Array, Array]:
    """Each target's value, its variance, and how the coordinates move with it at the least cost."""
    peaks = best.select(targets.peaks[rows])
    values, gradient = targets.measure(rows, peaks.values)
    needed = np.zeros(len(best.cells), bool)
    needed[targets.peaks[rows]] = True
    covariance = np.linalg.inv(best.information[needed])[np.cumsum(needed)[targets.peaks[rows]] - 1]
    moves = (covariance * gradient[:, None]).sum(axis=2)
    variance = np.maximum((moves * gradient).sum(axis=1), 1e-20)
    return values, variance, moves / variance[:, None]


def profiling_targets(
    regression: Regression, best: Peaks, targets: Targets
) -> Job[tuple[Array, Array]]:
    """Both ends for each target, infinite where they are open, and whether both were found."""
    yield from stage(regression.expanding(best.cells, best.values), 0, 0)
    count = len(targets.peaks)
    ends, converged = np.empty((2, count)), np.empty(count, bool)
    stride = 1 + _AT_ONCE // (2 * best.information[0].size)
    for first in range(0, count, stride):
        rows = np.arange(first, min(first + stride, count))
        job = _profiling(regression, best, targets, rows)
        ends[:, rows], converged[rows] = yield from stage(
            job, first / count, (rows[-1] + 1) / count
        )
        yield Progress((rows[-1] + 1) / count)
    return ends, converged


def _profiling(
    regression: Regression, best: Peaks, targets: Targets, chosen: Array
) -> Job[tuple[Array, Array]]:
    side, chosen = np.repeat([-1.0, 1.0], len(chosen)), np.tile(chosen, 2)
    peaks = best.select(targets.peaks[chosen])
    origin, variance, moves = variances(targets, best, chosen)
    low, high = regression.layout.box(peaks.cells)
    # A cap that keeps a spike away stays. The wall at a kink does not.
    capped = [name in regression.layout.model.sharpening for name in regression.layout.names]
    high = np.where(np.array(capped)[regression.layout.which], peaks.highs, high)
    edges = np.clip([low, high], *regression.layout.edges[:, regression.layout.which])
    stiffness = _STIFFNESS / np.minimum(variance, 1)
    anchor, reached = peaks.values.copy(), origin.copy()

    def at_an_edge(rows: Array, points: Array) -> Array:
        """Whether the target pushes some coordinate that is at the end of its scale."""
        push = targets.measure(chosen[rows], points)[1] * side[rows, None]
        beyond = (push < 0) & (points <= edges[0][rows]) | (push > 0) & (points >= edges[1][rows])
        return beyond.any(axis=1) & targets.linear[chosen[rows]]

    def hold(rows: Array, away: Array) -> Job[Held]:
        wanted = origin[rows] + side[rows] * away

        def differentiate(some: Array, points: Array) -> Job[Derivatives]:
            own = yield from regression.differentiating(peaks.cells[rows[some]], points)
            values, slope = targets.measure(chosen[rows[some]], points)
            miss, weight = values - wanted[some], stiffness[rows[some]]
            bend = weight[:, None, None] * slope[:, :, None] * slope[:, None]
            return Derivatives(
                own.value - weight * miss**2 / 2,
                own.gradient - (weight * miss)[:, None] * slope,
                own.curvature + bend,
                own.information + bend,
            )

        shift = np.clip(
            (wanted - reached[rows])[:, None] * moves[rows], -away[:, None] - 1, away[:, None] + 1
        )
        found = yield from maximising(
            differentiate, anchor[rows] + shift, low[rows], high[rows], 1e-3
        )
        values = targets.measure(chosen[rows], found.proposals)[0]
        penalty = stiffness[rows] * (values - wanted) ** 2 / 2
        height = found.derivatives.value + found.predicted_gains + penalty
        # The profile's slope is the penalty's, which carries the height on to where it is wanted.
        fallen, there = (
            fall(peaks.heights[rows], height - 2 * penalty),
            fall(peaks.heights[rows], height),
        )
        near = rows[there < NEAR]
        anchor[near], reached[near] = found.proposals[there < NEAR], values[there < NEAR]
        endless[rows] = at_an_edge(rows, found.proposals) & (there < GOAL + 0.01)
        return Held(fallen, found.converged, endless[rows])

    endless = at_an_edge(np.arange(len(side)), anchor)
    limit = np.where(side < 0, *targets.limits[:, chosen])
    room = np.maximum((limit - origin) * side, 0) * ~endless
    away, converged = yield from crossing(hold, variance, room, np.zeros(len(side)))
    ends = np.where(endless | (away >= room), side * np.inf, origin + side * away)
    return ends.reshape(2, -1), np.logical_and(*converged.reshape(2, -1))
