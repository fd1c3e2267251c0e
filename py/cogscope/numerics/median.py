"""The median, with an interval that assumes nothing about the distribution."""

import math
from functools import lru_cache

import numpy as np

from cogscope.numerics.arrays import Array


def median_interval(
    values: Array, unknown: Array | None = None, limits: tuple[float, float] = (-math.inf, math.inf)
) -> tuple[float, float, float]:
    """The median, and the two values that enclose the population's with a chance of 95% or more.

    Under six values no pair does, and the ends are NaN. Values marked `unknown` could lie anywhere
    within `limits`, so each end takes them to be on its own side.
    """
    count, ranked = len(values), np.sort(values)
    median = float(ranked[(count - 1) // 2] + ranked[count // 2]) / 2
    if not (rank := _rank_of_end(count)):
        return median, math.nan, math.nan
    unknown = np.zeros(count, bool) if unknown is None else unknown
    lowest, highest = (np.sort(np.where(unknown, limit, values)) for limit in limits)
    return median, float(lowest[rank - 1]), float(highest[-rank])


@lru_cache(maxsize=64)
def _rank_of_end(count: int) -> int:
    """The largest k at which fewer than k heads in `count` tosses has a chance of 2.5% at most."""
    rank, ways, total, most = 0, 1, 1, 2**count // 40
    while total <= most:
        rank += 1
        ways = ways * (count - rank + 1) // rank
        total += ways
    return rank
