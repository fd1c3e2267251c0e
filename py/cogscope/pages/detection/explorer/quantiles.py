"""From a probability back to the evidence: for z scores, and for a point dragged on an ROC."""

from functools import cache

import numpy as np

from cogscope.detection.noise import NOISES
from cogscope.numerics.arrays import Array, ArrayLike
from cogscope.numerics.cubics import Cubics

_LEAST = 1e-15  # a smaller tail is lost when it is taken from 1


def quantile(dist: str, p: ArrayLike) -> Array:
    """The evidence that a share `p` of the standard distribution falls short of."""
    held = np.minimum(np.maximum(p, _LEAST), 1 - _LEAST)
    return _by_log_odds(dist)(np.log(held / (1 - held)))


@cache
def _by_log_odds(dist: str) -> Cubics:
    noise, odds = NOISES[dist], np.arange(-36, 36.1, 1 / 16)
    grid = np.arange(-40, 40, 1 / 8)
    x = np.interp(odds, np.subtract(*noise.log_between(grid[None])), grid)
    for _ in range(3):  # Newton's method
        below, above = noise.log_between(x[None])
        slopes = np.exp(below + above - noise.log_density(x))
        x = x - (below - above - odds) * slopes
    return Cubics(odds, x, slopes)
