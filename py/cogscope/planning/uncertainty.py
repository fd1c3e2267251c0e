"""Summaries of simulations, each with the 95% interval that a finite number of them leaves."""

import math

import numpy as np

from cogscope.numerics.arrays import Array
from cogscope.numerics.inference import Interval, Undefined, mean_interval, pearson
from cogscope.numerics.ranks import ranks

UNKNOWN = Interval(math.nan, math.nan, math.nan)
FEWEST = 10
_Z = 1.959963984540054


def share(outcomes: Array) -> Interval:
    """Of outcomes from 0 to 1, with Wilson's interval."""
    n = outcomes.size
    if not n:
        return UNKNOWN
    p, pull = float(outcomes.mean()), _Z**2 / n
    centre, reach = p + pull / 2, math.sqrt(pull * (p * (1 - p) + pull / 4))
    return Interval(p, max((centre - reach) / (1 + pull), 0), min((centre + reach) / (1 + pull), 1))


def mean(values: Array) -> Interval:
    return mean_interval(values) if values.size >= FEWEST else UNKNOWN


def root_mean_square(values: Array) -> Interval:
    """The interval is made on a log scale, where the mean of squares is less skewed."""
    square, _, high = mean(values**2)
    factor = math.exp((high - square) / square / 2) if square else 1.0
    return Interval(*(math.sqrt(square) * k for k in (1, 1 / factor, factor)))


def quantile(values: Array, below: float) -> Interval:
    """With the interval between two order statistics."""
    n = values.size
    if n < FEWEST:
        return UNKNOWN
    reach = _Z * math.sqrt(n * below * (1 - below))
    places = n * below - 0.5 + np.array([0, -reach, reach])
    return Interval(*np.interp(places, np.arange(n), np.sort(values)))


def rank_correlation(x: Array, y: Array) -> Interval:
    """Spearman's, because one wild estimate would decide Pearson's."""
    if x.size < FEWEST:
        return UNKNOWN
    try:
        found = pearson(ranks(x), ranks(y))
    except Undefined:
        return UNKNOWN
    return Interval(found.r, found.low, found.high)
