"""Histograms of the errors, around the target and around the non-targets, with fitted curves."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cogscope.figures import Axis, Figure, Line, Mark, bars, nice_ceiling
from cogscope.figures.palette import SERIES
from cogscope.figures.wording import significant
from cogscope.memory.analysis.histograms import CURVE, Curves, bins_for, chance, from_non_targets
from cogscope.memory.trials import Trials
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN, share_within

_DASHES = ("solid", "dashed", "dashdot")
_NEAR = TURN / 12


class Histogram(NamedTuple):
    """A figure that waits for its curves, which are given per radian at the points of `CURVE`."""

    figure: Figure
    period: float
    bins: list[Mark]  # for the table: each once, though one may be drawn at both ends

    def curve(self, densities: Array, colour: str, name: str, dash: str = "solid") -> Line:
        scale = self.period / TURN
        return Line(CURVE * scale, densities * (100 / scale), colour, name, dash=dash)

    def under(self, curves: list[Line], *, steady: bool = False) -> Figure:
        """The axis grows to hold the curves, unless it must hold still during a drag."""
        responses, *baseline = self.figure.marks
        figure = self.figure._replace(
            marks=[responses, *curves, *baseline], table=lambda: [*self.bins, *curves]
        )
        if steady or not curves:
            return figure
        top = min(max(np.max(curve.y) for curve in curves), 2 * figure.y.high)
        return figure._replace(y=figure.y._replace(high=max(figure.y.high, nice_ceiling(top))))


def error_axis(period: float, label: str = "Error") -> Axis:
    ticks = tuple(period * k / 4 for k in range(-2, 3))
    return Axis(-period / 2, period / 2, label, ticks, suffix="°")


def around_target(trials: Trials) -> Histogram:
    near = f"{significant(_NEAR * trials.period / TURN)}°"
    share = share_within(trials.errors, _NEAR)
    summary = f"Of {trials.size:,} responses, {share:.0%} lie within {near} of the target."
    return _histogram("Errors", "Response minus target", trials, trials.errors, summary)


def around_non_targets(trials: Trials) -> Histogram | None:
    deviations = from_non_targets(trials)
    if not len(deviations):
        return None
    summary = "A peak at 0° that rises above the chance line is the sign of swaps."
    title, label = "Distances from the non-targets", "Response minus non-target"
    return _histogram(title, label, trials, deviations, summary, baseline=True)


def fitted_figures(trials: Trials, curves: Mapping[str, Curves | None]) -> list[Figure]:
    """Both histograms, each under one curve a model. One with none still keeps its colour."""
    figures = []
    for side, histogram in enumerate((around_target(trials), around_non_targets(trials))):
        if histogram:
            lines = [
                histogram.curve(densities, SERIES[place % 7], name, _DASHES[place % 3])
                for place, (name, both) in enumerate(curves.items())
                if both and (densities := both[side]) is not None
            ]
            figures.append(histogram.under(lines))
    return figures


def _histogram(
    title: str, label: str, trials: Trials, angles: Array, summary: str, baseline: bool = False
) -> Histogram:
    # Around the non-targets a small bump must stand out from the noise, so bins are wider.
    bins = bins_for(trials, len(angles) // (25 if baseline else 1))
    scale = trials.period / TURN
    centres, heights = bins.unrolled(bins.densities(angles) * (100 / scale))
    width = 0.92 * bins.width * scale
    marks: list[Mark] = [bars(centres * scale, heights, width, "grey", "Responses", 0.45)]
    if baseline:
        level = bins.unrolled(chance(trials, bins) * (100 / scale))[1]
        marks.append(Line(centres * scale, level, "ink", "Chance", 1.5, "dotted"))
    y = Axis(0, nice_ceiling(1.08 * heights.max()), "% of responses per degree")
    figure = Figure(title, error_axis(trials.period, label), y, marks, summary, 250, width=480)
    once = np.abs(centres - 1e-9) < math.pi
    x = np.round(centres[once] * scale, 10)
    rows: list[Mark] = [Line(x, heights[once], name="Responses")]
    if baseline:
        rows.append(Line(x, level[once], name="Chance"))
    return Histogram(figure._replace(table=lambda: rows), trials.period, rows)
