"""bmm's five rules for placing the thresholds of a rating scale around the criterion."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from cogscope.numerics.arrays import Array

RULES = ("parsimonious", "equidistant", "log_distance", "log_ratio", "softmax")


def rule_parameters(rule: str, ratings: int) -> list[str]:
    deltas = [f"delta{j}" for j in range(1, ratings - 1)]
    if rule == "softmax":
        return ["spacing", *deltas[:-1]]
    return deltas if rule.startswith("log_") else ["spacing"]


def place_thresholds(rule: str, ratings: int, criterion: Any, own: Sequence[Any]) -> Array:
    """Along a new first axis. `own` has the values of `rule_parameters`."""
    criterion, *own = np.broadcast_arrays(criterion, *own)
    places = np.zeros((ratings - 1, *criterion.shape))
    for j, gap in enumerate(_gaps(rule, ratings, [np.exp(each) for each in own])):
        places[j + 1] = places[j] + gap
    return places + (criterion - (places[(ratings - 2) // 2] + places[(ratings - 1) // 2]) / 2)


def _gaps(rule: str, ratings: int, sizes: list[Array]) -> list[Array]:
    if rule == "parsimonious":
        odds = [math.log(k / (ratings - k)) for k in range(1, ratings)]
        return [sizes[0] * step for step in np.diff(odds)]
    if rule == "equidistant":
        return sizes * (ratings - 2)
    if rule == "softmax":
        last = (ratings - 2) * sizes[0] / (1 + sum(sizes[1:]))
        return [*(last * size for size in sizes[1:]), last]
    if rule == "log_ratio":
        # Each is a multiple of its parent, so the parents come first.
        middle = ratings // 2 - 1
        for j in sorted(range(ratings - 2), key=lambda j: abs(j - middle))[1:]:
            outer = middle - 1 if j < middle else middle + ratings % 2
            sizes[j] = sizes[j] * sizes[middle if abs(j - middle) == 1 else outer]
    return sizes
