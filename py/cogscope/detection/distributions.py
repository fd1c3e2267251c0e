"""Probabilities and samplers of counts, under the names and arguments that bmm gives them.

A value is one number, or has one for each row of counts. `sdratio` is the ratio itself. `rng` is a
seed or a generator; without it every call gives new draws.
"""

import math
from typing import Any

import numpy as np

from cogscope.detection.models import get_model
from cogscope.detection.models.base import CRITERION, SDRATIO, D
from cogscope.errors import InputError
from cogscope.modelling.multinomial import draw_counts
from cogscope.numerics.arrays import Array, ArrayLike
from cogscope.numerics.parameter import Parameter
from cogscope.numerics.streams import Rng, as_random


def _whole(name: str, values: ArrayLike, low: float = 0, high: float = 1e8) -> Array:
    return Parameter(name, "", low, (low, high), (low, high), whole=True).check(values)


def dsdt_yn(
    n_old: ArrayLike,
    n_trials: ArrayLike,
    stimulus: ArrayLike,
    d: ArrayLike,
    criterion: ArrayLike,
    sdratio: ArrayLike = 1,
    dist: str = "normal",
    log: bool = False,
) -> Array:
    """The probability of this many yes answers."""
    logs = _logs("sdt_yn", dist, stimulus=stimulus, d=d, criterion=criterion, sdratio=sdratio)
    return _density(_pair("n_old", n_old, n_trials), logs, log)


def rsdt_yn(
    n: int,
    n_trials: ArrayLike,
    stimulus: ArrayLike,
    d: ArrayLike,
    criterion: ArrayLike,
    sdratio: ArrayLike = 1,
    dist: str = "normal",
    *,
    rng: Rng = None,
) -> Array:
    """Counts of yes answers."""
    logs = _logs("sdt_yn", dist, stimulus=stimulus, d=d, criterion=criterion, sdratio=sdratio)
    return _draws(n, n_trials, logs, rng)[:, 1]


def dsdt_rating(
    counts: ArrayLike,
    stimulus: ArrayLike,
    d: ArrayLike,
    thresholds: ArrayLike,
    sdratio: ArrayLike = 1,
    dist: str = "normal",
    log: bool = False,
) -> Array:
    """The probability of each row of counts, which runs from sure noise to sure signal."""
    logs = _logs("sdt_rating", dist, thresholds, stimulus=stimulus, d=d, sdratio=sdratio)
    return _density(_whole("counts", counts), logs, log)


def rsdt_rating(
    n: int,
    n_trials: ArrayLike,
    stimulus: ArrayLike,
    d: ArrayLike,
    thresholds: ArrayLike,
    sdratio: ArrayLike = 1,
    dist: str = "normal",
    *,
    rng: Rng = None,
) -> Array:
    """Rows of counts, with a column for each rating."""
    logs = _logs("sdt_rating", dist, thresholds, stimulus=stimulus, d=d, sdratio=sdratio)
    return _draws(n, n_trials, logs, rng)


def dsdt_mafc(
    n_correct: ArrayLike,
    n_trials: ArrayLike,
    m: ArrayLike,
    d: ArrayLike,
    dist: str = "normal",
    log: bool = False,
) -> Array:
    """The probability of this many correct choices."""
    return _density(_pair("n_correct", n_correct, n_trials), _logs("sdt_mafc", dist, m=m, d=d), log)


def rsdt_mafc(
    n: int,
    n_trials: ArrayLike,
    m: ArrayLike,
    d: ArrayLike,
    dist: str = "normal",
    *,
    rng: Rng = None,
) -> Array:
    """Counts of correct choices."""
    return _draws(n, n_trials, _logs("sdt_mafc", dist, m=m, d=d), rng)[:, 1]


def dsdt_ranking(
    counts: ArrayLike,
    m: int,
    d: ArrayLike,
    sdratio: ArrayLike = 1,
    dist: str = "gumbel_min",
    log: bool = False,
) -> Array:
    """The probability of each row of counts of the target's ranks."""
    logs = _logs("sdt_ranking", dist, m=m, d=d, sdratio=sdratio)
    return _density(_whole("counts", counts), logs, log)


def rsdt_ranking(
    n: int,
    n_trials: ArrayLike,
    m: int,
    d: ArrayLike,
    sdratio: ArrayLike = 1,
    dist: str = "gumbel_min",
    *,
    rng: Rng = None,
) -> Array:
    """Rows of counts, with a column for each rank."""
    return _draws(n, n_trials, _logs("sdt_ranking", dist, m=m, d=d, sdratio=sdratio), rng)


def _logs(name: str, dist: str, thresholds: ArrayLike | None = None, **given: Any) -> Array:
    """With the categories along the last axis."""
    model = get_model(name, dist=dist)
    values = {p.name: p.check(given[p.name]) for p in (D, CRITERION, SDRATIO) if p.name in given}
    key, low, high = ("m", 2, 1000) if "m" in given else ("stimulus", 0, 1)
    values[key] = _whole(key, given[key], low, high)
    values = dict(zip(values, _together(*values.values()), strict=True))
    if name == "sdt_ranking":
        if np.ptp(values["m"]):
            raise InputError("m must be one number.")
        model.freeing(["sdratio"] if (values["sdratio"] != 1).any() else [])  # which may refuse
    if thresholds is None:
        return np.moveaxis(model.log_probabilities(values, values), 0, -1)
    cuts = CRITERION._replace(name="Each threshold").check(thresholds)
    if cuts.ndim != 1 or cuts.size < 2 or (np.diff(cuts) < 0).any():
        raise InputError("thresholds must list two or more numbers in rising order.")
    return np.moveaxis(model.log_ratings(values, cuts, values["stimulus"]), 0, -1)


def _together(*arrays: Array) -> tuple[Array, ...]:
    try:
        return np.broadcast_arrays(*arrays)
    except ValueError:
        raise InputError("Each value must be one number, or have one for each row.") from None


def _pair(name: str, count: ArrayLike, n_trials: ArrayLike) -> Array:
    some, trials = _together(_whole(name, count), _whole("n_trials", n_trials))
    if (some > trials).any():
        raise InputError(f"{name} cannot be more than n_trials.")
    return np.stack([trials - some, some], axis=-1)


def _density(counts: Array, logs: Array, log: bool) -> Array:
    if counts.shape[-1:] != logs.shape[-1:]:
        raise InputError(f"Each row of counts must have {logs.shape[-1]} numbers.")
    counts, logs = _together(counts, logs)
    log_gamma = np.vectorize(math.lgamma, otypes=[float])
    terms = counts * np.where(counts > 0, logs, 0) - log_gamma(counts + 1)
    total = terms.sum(axis=-1) + log_gamma(counts.sum(axis=-1) + 1)
    return total if log else np.exp(total)


def _draws(n: int, n_trials: ArrayLike, logs: Array, rng: Rng) -> Array:
    n, trials = int(_whole("n", n)), _whole("n_trials", n_trials)
    if {trials.shape, logs.shape[:-1]} - {(), (1,), (n,)}:
        raise InputError(f"Each value must be one number, or have one for each of the {n} draws.")
    shares = np.broadcast_to(np.exp(logs), (n, logs.shape[-1])).T
    return draw_counts(shares, np.broadcast_to(trials, n), as_random(rng)).T
