"""Estimates as scores on the link scale, which stay finite when an estimate is on a boundary."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cogscope.numerics.arrays import Array
from cogscope.numerics.inference import Undefined
from cogscope.numerics.links import LOGIT, Link

_FEWEST_EVENTS = 5  # a group's log odds mean little with fewer, in all its trials together
_AT_END = 1e-6


class Scores(NamedTuple):
    values: Array  # (people, conditions)
    natural: Callable[[float], float]  # from an average of scores
    moved: int  # estimates that were brought in, or group means on the straight part of the scale


def winsorised(values: Array, doubtful: Array, link: Link) -> Scores:
    """A doubtful estimate counts as no more extreme than the most extreme sound one.

    A search's limit is arbitrary, and would decide a mean. All conditions have the same two ends,
    so bringing values in makes no difference between them.
    """
    linked = link.forward(values)
    sound = linked[np.isfinite(linked) & ~doubtful]
    if sound.size < 2:
        raise Undefined("Nearly all its estimates are at a limit or undetermined.")
    low, high = sound.min(), sound.max()
    moved = int(np.sum((linked < low) | (linked > high)))
    return Scores(linked.clip(low, high), lambda score: float(link.inverse(score)), moved)


def log_odds_of_means(values: Array, groups: Array, trials: Array) -> Scores:
    """Scores whose mean, in each group and condition, is the log odds of the mean probability.

    They are the working responses of a logistic model: the link's tangent at the group's mean. One
    person's own log odds can be infinite, and are biased by an amount that depends on their trials.
    """
    # A search stops just short of 0 or 1, and differences out there mean nothing.
    values = np.where(np.abs(values - values.round()) < _AT_END, values.round(), values)
    members = groups == np.arange(groups.max() + 1)[:, None]
    present = ~np.isnan(values)
    counts, totals = members @ present.astype(float), members @ trials
    means = members @ np.where(present, values, 0) / np.maximum(counts, 1)
    # Near 0 and 1 the scale goes on straight, so that a whole group can lie on the boundary.
    edge = min(_FEWEST_EVENTS / totals[counts > 0].min(), 0.25)
    touch = means.clip(edge, 1 - edge)

    def natural(score: float) -> float:
        inside = float(LOGIT.inverse(score).clip(edge, 1 - edge))
        beyond = (score - float(LOGIT.forward(inside))) * inside * (1 - inside)
        return min(max(inside + beyond, 0.0), 1.0)

    own = touch[groups]
    scores = LOGIT.forward(own) + (values - own) / (own * (1 - own))
    return Scores(scores, natural, int(np.sum((touch != means) & (counts > 0))))
