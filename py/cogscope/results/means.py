"""Cells arranged by participant and factor, and averages over the participants."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cogscope.numerics.arrays import Array
from cogscope.numerics.inference import mean_interval
from cogscope.numerics.jobs import Job, Progress
from cogscope.numerics.median import median_interval


class Outcome(NamedTuple):
    """One number for each cell."""

    name: str
    values: Array
    log: bool = False  # its link is the logarithm, or it follows from such a parameter
    intervals: Array | None = None  # (cells, 2)
    probability: bool = False
    unidentified: Array | None = None  # the cells whose values could as well be any other
    at_limit: Array | None = None

    @property
    def average(self) -> str:
        """Estimates on a log scale can be 0 or at an arbitrary limit, which would decide a mean."""
        return "median" if self.log else "mean"


class Mean(NamedTuple):
    key: dict[str, Any]
    cell: int  # one of the cells that went into it
    people: int
    mean: float
    low: float
    high: float


class Layout:
    """One factor runs `across` a figure: the first of `preferred`. The others form its series."""

    def __init__(self, keys: Sequence[Mapping[str, Any]], preferred: Sequence[str] = ()) -> None:
        self.keys = keys
        self.factors = sorted(set(keys[0]) - {"participant"}, key=list(keys[0]).index)
        self.people, self.person = _coded([key.get("participant", "") for key in keys])
        # A factor with one level, such as the set size of many studies, tells no cells apart.
        shown = [n for n in self.factors if len({key[n] for key in keys}) > 1] or self.factors
        # Lines should join what was measured in the same people.
        within = [
            n for n in shown if len({(k.get("participant"), k[n]) for k in keys}) > len(self.people)
        ]
        self.across = next((name for name in (*preferred, *within, *shown) if name in shown), "")
        self.others = [name for name in shown if name != self.across]
        self.levels, self.level = _coded([key.get(self.across, "") for key in keys])
        self.series, self.in_series = _coded([tuple(key[n] for n in self.others) for key in keys])
        first = [name for name in preferred if name in self.factors][:1]
        self._cells = _coded([tuple(key[n] for n in (*first, *self.factors)) for key in keys])[1]

    def averaging(self, outcome: Outcome) -> Job[list[Mean]]:
        """Averages of everyone who has a value, with 95% intervals."""
        group = self._cells
        order = np.argsort(group, kind="stable")
        means = []
        for cells in np.split(order, np.flatnonzero(np.diff(group[order])) + 1):
            key = {name: self.keys[cells[0]][name] for name in self.factors}
            present = cells[~np.isnan(outcome.values[cells])]
            means.append(Mean(key, int(cells[0]), len(present), *_average(outcome, present)))
            yield Progress(1, "Averaging")
        return means


def _average(outcome: Outcome, cells: Array) -> tuple[float, float, float]:
    values = outcome.values[cells]
    if len(values) and outcome.log:
        unknown = None if outcome.unidentified is None else outcome.unidentified[cells]
        return median_interval(values, unknown, (0, math.inf))
    if len(values) < 2 or np.isinf(values).any():
        return float(values.mean()) if len(values) else math.nan, math.nan, math.nan
    ends = np.array(mean_interval(values))
    mean, low, high = (ends.clip(0, 1) if outcome.probability else ends).tolist()
    return mean, low, high


def _coded(values: list[Any]) -> tuple[list[Any], Array]:
    places = {level: place for place, level in enumerate(sorted(set(values)))}
    return list(places), np.array([places[value] for value in values])
