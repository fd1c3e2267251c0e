"""From thresholds that were dragged back to the parameters of a rule that can reach any."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from cogscope.detection.thresholds import place_thresholds, rule_parameters
from cogscope.numerics.arrays import Array

FLEXIBLE = ("log_distance", "log_ratio", "softmax")


def gap_values(rule: str, thresholds: Sequence[float]) -> dict[str, float]:
    ratings, gaps = len(thresholds) + 1, np.diff(thresholds)
    logs = np.log(gaps)
    if rule == "softmax":
        own = [np.log(gaps.mean()), *(logs[:-1] - logs[-1])]
    else:
        own = list(_from_log_gaps(rule, ratings) @ logs)
    return dict(zip(rule_parameters(rule, ratings), map(float, own), strict=True))


@cache
def _from_log_gaps(rule: str, ratings: int) -> Array:
    """Each log gap is its own parameter plus those of its parents, which this takes off again."""
    same = np.eye(ratings - 2)
    parents = (
        np.round(np.log(np.diff(place_thresholds(rule, ratings, 0, list(same)), axis=0))) - same
    )
    return same - parents + parents @ parents  # no chain of parents is longer than two
