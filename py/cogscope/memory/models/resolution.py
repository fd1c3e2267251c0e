"""What follows from responses that lie on a grid."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from cogscope.numerics.arrays import Array

# Rounding to 4 degrees adds about 1% to the variance of typical errors. Coarser grids are binned.
_COARSE = math.radians(4.1)
_NODES = 8


def is_binned(resolution: Any) -> Any:
    return resolution > _COARSE


def kappa_limit(resolution: float) -> float:
    """An SD of half a step, or an eighth where bins are used: the grid shows nothing narrower."""
    return ((8 if is_binned(resolution) else 2) / resolution) ** 2 if resolution else math.inf


@lru_cache(maxsize=4)
def bin_nodes(resolution: float) -> tuple[Array, Array]:
    """Shifts from a response, and their shares in the mean density of its bin.

    This is Fejér's rule on each half of the bin, since a density may have a cusp at the middle.
    """
    if not is_binned(resolution):
        return np.zeros(1), np.ones(1)
    angles = (np.arange(_NODES) + 0.5) * (math.pi / _NODES)
    orders = np.arange(1, _NODES // 2 + 1)[:, None]
    shares = (0.5 - (np.cos(2 * orders * angles) / (4 * orders**2 - 1)).sum(axis=0)) / _NODES
    shifts = (1 + np.cos(angles)) * (resolution / 4)
    return np.concatenate([shifts, -shifts]), np.concatenate([shares, shares])
