"""Why an estimate should not be taken at face value."""

import numpy as np

from cogscope.inference.objective import Objective
from cogscope.inference.peaks import Peaks
from cogscope.numerics.arrays import Array
from cogscope.numerics.newton import restricted, solve

_AT_WALL = 1e-5


def at_bound(objective: Objective, best: Peaks, lows: Array, highs: Array) -> Array:
    """For each estimate and parameter, whether it lies on one of these limits."""
    flags = np.zeros(lows.shape, bool)
    for axis, name in enumerate(objective.search.names):
        own = Objective(objective.likelihood, objective.search, name)
        low, high = (wall[:, axis] for wall in own.box(lows, highs))
        point = own.points(best.values)[:, axis]
        flags[:, axis] = np.minimum(point - low, high - point) < _AT_WALL
    return flags


def unidentified(best: Peaks) -> Array:
    """Whether a parameter changes no trial's density, or none that the others cannot undo."""
    own = best.information.diagonal(axis1=1, axis2=2)
    matters = own > 1e-6
    scale = 1 / np.sqrt(np.where(matters, own, 1))
    correlations = restricted(best.information * scale[:, None] * scale[..., None], matters)
    units = np.eye(own.shape[1])[:, None] * np.ones(own.shape)
    inverse = solve(np.broadcast_to(correlations, (len(units), *correlations.shape)), units)[0]
    return ~matters | (inverse.diagonal(axis1=0, axis2=2) > 1e6)


def rivalled(objective: Objective, peaks: Peaks, lows: Array, highs: Array) -> Array:
    """Which values of each peak are far from those of its cell's first, if it is a true peak.

    `lows` and `highs` are the limits of each peak's whole cell. A peak on a wall inside those is
    true only if the search on the wall's other side ended there too.
    """
    points = objective.points(peaks.values)
    first = np.searchsorted(peaks.cells, peaks.cells)
    on_wall = ((peaks.values == peaks.lows) & (peaks.lows > lows)) | (
        (peaks.values == peaks.highs) & (peaks.highs < highs)
    )
    twin = np.abs(np.diff(peaks.heights, append=np.inf)) < 1e-6
    # Equal heights are one flat top, not two peaks.
    lower = peaks.heights < peaks.heights[first] - 1e-5
    true = lower & (twin | ~on_wall.any(axis=1)) & ~_on_plateau(peaks)
    return true[:, None] & (np.abs(points - points[first]) > 0.15)


def _on_plateau(peaks: Peaks) -> Array:
    flat = peaks.information.diagonal(axis1=1, axis2=2) <= 1e-6
    return np.asarray((flat & (peaks.highs > peaks.lows)).any(axis=1))
