"""The figure of the error distribution: its components, the start curve and a sample."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cogscope.figures import Area, Axis, Figure, Line, Mark, Points, Rects, Text
from cogscope.memory.models import Display, Model, Values
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN, wrap
from cogscope.pages.explorer.drawing import start_line
from cogscope.pages.memory.explorer.feature import Feature, item_colours

WINDOW = 20  # degrees of the task, either side of the target
GRID = np.radians(np.arange(-180.0, 181))
_BINS = 36
_EDGES = np.linspace(-180, 180, _BINS + 1)


class Curve(NamedTuple):
    """The density of each component, and their sum."""

    errors: Array
    guess: float
    non_targets: Array
    target: Array
    density: Array

    @property
    def at_target(self) -> float:
        return float(self.density[np.abs(self.errors).argmin()])

    def degrees(self, feature: Feature) -> Array:
        return np.round(self.errors * feature.degrees(1), 12)


def grid_for(width: float, peaks: Sequence[float] = (0,)) -> Array:
    """Errors to draw a curve at. A peak that is narrower than the grid gets points of its own."""
    if width > 0.06:
        return GRID[::2] if width > 0.16 else GRID
    near = np.array(peaks)[:, None] + width * np.arange(-24, 25) / 4
    return np.sort(np.concatenate([GRID, wrap(near).ravel()]))


def curve_of(model: Model, values: Values, display: Display) -> Curve:
    peaks = (0, *display.offsets) if model.swaps else (0,)
    x = grid_for(float(model.width(values, display.set_size)), peaks)
    target, non_targets, guess = model.components(values, x, display)
    swaps = non_targets.sum(axis=0)
    return Curve(x, float(guess[0]), swaps, target, guess + swaps + target)


def bar_heights(errors: Array) -> Array:
    """A histogram on the scale of the density."""
    bins = np.minimum(((errors + math.pi) * (_BINS / TURN)).astype(np.intp), _BINS - 1)
    return np.bincount(bins, minlength=_BINS) * (_BINS / TURN / len(errors))


def component_marks(model: Model, curve: Curve, feature: Feature, shade: float) -> list[Mark]:
    x, guess, lower = curve.degrees(feature), curve.guess, curve.guess + curve.non_targets
    marks: list[Mark] = [Area(x, lower, curve.density, "blue", "Target", shade)]
    if model.swaps:
        marks.append(Area(x, guess, lower, "orange", "Non-targets", shade))
    if model.guesses:
        marks.append(Area((x[0], x[-1]), 0, guess, "grey", "Guessing", shade * 0.55))
    return marks


def item_dots(feature: Feature, offsets: Sequence[float]) -> Points:
    places = [offset * feature.scale for offset in (0, *offsets)]
    return Points(places, 0, item_colours(feature, offsets), radius=5, outline="paper")


def distribution_figure(
    model: Model,
    curve: Curve,
    start: Curve,
    bars: Array | None,
    feature: Feature,
    offsets: Sequence[float],
    top: float,
) -> Figure:
    marks: list[Mark] = [
        Rects(-WINDOW, WINDOW, 0, top, "grey", opacity=0.09),
        Text(WINDOW, top, f"±{WINDOW}°", "muted", "start", 4, 10, 12),
    ]
    if bars is not None:
        left, right = (_EDGES[:-1] + 0.5) * feature.scale, (_EDGES[1:] - 0.5) * feature.scale
        marks.append(Rects(left, right, 0, bars, "grey", "Simulated trials", 0.42))
    marks += [
        *component_marks(model, curve, feature, 0.42 if bars is None else 0.24),
        start_line(start.degrees(feature), start.density),
        Line(curve.degrees(feature), curve.density, "ink", "All responses", 2.25),
        item_dots(feature, offsets),
    ]
    far = f"over a floor of {curve.guess:.2f}"
    if not model.guesses:
        far = f"and {curve.density[0]:.3f} opposite it"
    summary = f"The density is {curve.at_target:.2f} at the target, {far}."
    axes = feature.error_axis(), Axis(0, top, feature.density_label)

    def table() -> list[Mark]:
        """Each component's own density, where the picture stacks them."""
        x, floor = curve.degrees(feature), np.array(curve.guess)
        own = {"Target": curve.target, "Non-targets": curve.non_targets, "Guessing": floor}
        return [Line(x, own[m.name], name=m.name) if isinstance(m, Area) else m for m in marks]

    return Figure(
        "Predicted errors", *axes, marks, summary, 290, flattest=0.58, width=560, table=table
    )
