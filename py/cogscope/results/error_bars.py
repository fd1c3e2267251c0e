"""Within-person error bars (Cousineau, 2005; Morey, 2008), for means and for medians."""

import math
from typing import Any

import numpy as np

from cogscope.numerics.arrays import Array
from cogscope.numerics.inference import Undefined
from cogscope.numerics.jobs import Job, Progress
from cogscope.numerics.links import LOG
from cogscope.numerics.streams import Stream
from cogscope.numerics.tails import t_quantile
from cogscope.results.link_scores import winsorised
from cogscope.results.means import Layout, Mean, Outcome

WITHIN = "Bars are within-person 95% intervals: use them to compare a group’s own conditions."
BETWEEN = "Bars are between-person 95% intervals."
_FEWEST_FOR_MEDIAN = 6
_RESAMPLES = 100, 400  # the fewest, for a large group, and the most


def is_repeated(layout: Layout, outcome: Outcome) -> bool:
    """Whether most people have several values, which are not one value shared by a formula."""
    known = ~np.isnan(outcome.values)
    people, values = layout.person[known], outcome.values[known]
    counts, one = np.bincount(people), np.zeros(len(layout.people))
    one[people] = values
    shared = np.allclose(values, one[people], rtol=1e-9, atol=0)
    return bool(2 * np.sum(counts > 1) > np.sum(counts > 0) > 1 and not shared)


def within_person(layout: Layout, outcome: Outcome, means: list[Mean]) -> Job[list[Mean]]:
    """The same averages, with intervals that leave out how people differ overall."""
    try:
        values = _on_logs(outcome) if outcome.log else outcome.values
    except Undefined:
        values = outcome.values * math.nan
    places = {tuple(mean.key.values()): place for place, mean in enumerate(means)}
    column = np.array([places[tuple(key[n] for n in layout.factors)] for key in layout.keys])
    reach = np.full(len(means), math.nan)
    for cells in _groups(layout):
        people, rows = np.unique(layout.person[cells], return_inverse=True)
        own, columns = np.unique(column[cells], return_inverse=True)
        table = np.full((len(people), len(own)), math.nan)
        table[rows, columns] = np.where(np.isinf(values[cells]), math.nan, values[cells])
        counts = np.sum(~np.isnan(table), axis=0)
        if outcome.log:
            errors = _spread((yield from _resampled_medians(table)))[0]
            errors[counts < _FEWEST_FOR_MEDIAN] = math.nan
        else:
            errors, counts = _spread(table)
            errors /= np.sqrt(np.maximum(counts, 1))
        reach[own] = errors * t_quantile(0.975, np.maximum(counts - 1, 1))
        yield Progress(1, "Averaging")
    return [_with_reach(mean, outcome, far) for mean, far in zip(means, reach, strict=True)]


def _with_reach(mean: Mean, outcome: Outcome, reach: float) -> Mean:
    ends = np.array([-reach, reach]) if math.isfinite(mean.mean) else np.full(2, math.nan)
    if outcome.log:
        ends = mean.mean * np.exp(ends) if mean.mean > 0 else ends * math.nan
    else:
        ends = (mean.mean + ends).clip(0, 1) if outcome.probability else mean.mean + ends
    return mean._replace(low=float(ends[0]), high=float(ends[1]))


def _on_logs(outcome: Outcome) -> Array:
    flags = [each for each in (outcome.at_limit, outcome.unidentified) if each is not None]
    doubtful = sum(flags, np.zeros(len(outcome.values))) > 0
    return winsorised(outcome.values, doubtful, LOG).values


def _groups(layout: Layout) -> list[list[int]]:
    """The cells of each combination of the factors in which a person has one level."""
    between = [
        name
        for name in layout.factors
        if len({*zip(layout.person.tolist(), (key[name] for key in layout.keys), strict=True)})
        == len(layout.people)
    ]
    groups: dict[Any, list[int]] = {}
    for cell, key in enumerate(layout.keys):
        groups.setdefault(tuple(key[name] for name in between), []).append(cell)
    return list(groups.values())


def _spread(table: Array) -> tuple[Array, Array]:
    """Each column's SD once every row's own level is taken out, and how many rows it rests on."""
    present = ~np.isnan(table)
    present &= present.sum(axis=1, keepdims=True) > 1
    own, counts = np.maximum(present.sum(axis=1, keepdims=True), 2), present.sum(axis=0)
    deviations = np.where(present, table, 0)
    # Once is enough for a full table. With gaps, centring rows moves the columns again.
    for _ in range(1 if present.all() else 30):
        deviations -= present * deviations.sum(axis=0) / np.maximum(counts, 1)
        deviations -= present * deviations.sum(axis=1, keepdims=True) / own
    squares = np.sum(deviations**2 * own / (own - 1), axis=0)  # Morey's correction
    return np.sqrt(squares / np.where(counts > 1, counts - 1, math.nan)), counts


def _resampled_medians(table: Array) -> Job[Array]:
    """A median is not a sum over people, so its within-person error is found by the bootstrap."""
    people = len(table)
    count = min(max(_RESAMPLES[0], 40_000 // people), _RESAMPLES[1])
    drawn = (Stream(1).random((count, people)) * people).astype(int)
    medians, rows = np.empty((count, table.shape[1])), np.arange(count)
    for place, values in enumerate(table.T):
        ordered = np.sort(values[drawn], axis=1)  # NaN goes last
        known = np.sum(~np.isnan(ordered), axis=1)
        medians[:, place] = (ordered[rows, (known - 1) // 2] + ordered[rows, known // 2]) / 2
        yield Progress(1, "Averaging")
    return medians
