"""How responses on a wheel are counted, for the check of a model's fit."""

import math
from itertools import pairwise

import numpy as np

from cogscope.figures.wording import significant
from cogscope.memory.trials import Trials
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN, wrap
from cogscope.results.goodness import Binning

# In degrees of the full circle. Models differ most at the peak, so bins are narrowest there.
_SIZES = (0, 4, 10, 20, 34, 54, 90, 180)
_FROM_NON_TARGET = (0, 10, 24, 180)
_MISS = 34  # nearer the target, a swap cannot be told from a hit
_SLACK = 1e-6  # radians: a rounded response on an edge always falls on its inner side


def binnings(trials: Trials) -> list[Binning]:
    scale = trials.period / 360

    def spans(edges: tuple[int, ...]) -> list[str]:
        return [f"{significant(a * scale)}–{significant(b * scale)}°" for a, b in pairwise(edges)]

    sides = ["below the target", "above the target"]
    found = [
        Binning("Error", spans(_SIZES), _by_size),
        Binning("Side", sides, _by_side),
    ]
    if trials.offsets is not None and np.isfinite(trials.offsets).any():
        found.append(Binning("Miss to nearest non-target", spans(_FROM_NON_TARGET), _by_non_target))
    return found


def _places(sizes: Array, edges: tuple[int, ...]) -> Array:
    return (np.radians(edges[1:-1]) + _SLACK).searchsorted(sizes)


def _by_size(trials: Trials) -> Array:
    return _places(np.abs(wrap(trials.errors)), _SIZES)


def _by_side(trials: Trials) -> Array:
    """Of the errors that are small enough to show a bias."""
    errors = wrap(trials.errors)
    telling = (np.abs(errors) > _SLACK) & (np.abs(errors) < TURN / 4 + _SLACK)
    return np.where(telling, errors > 0, -1)


def _by_non_target(trials: Trials) -> Array:
    assert trials.offsets is not None
    places = np.full(trials.size, -1)
    rows = np.flatnonzero(np.abs(wrap(trials.errors)) > math.radians(_MISS) + _SLACK)
    nearest = np.fmin.reduce(np.abs(wrap(trials.errors[rows, None] - trials.offsets[rows])), axis=1)
    places[rows] = np.where(np.isnan(nearest), -1, _places(nearest, _FROM_NON_TARGET))
    return places
