"""Figures of what a model predicts at every set size, with its parameters held still."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from cogscope.figures import Axis, Figure, Line, Mark, Points, Rects, Text
from cogscope.memory.expected import expected_summary
from cogscope.memory.models import Display, Model, Values, Weights
from cogscope.numerics.arrays import ArrayLike
from cogscope.pages.memory.explorer.feature import Feature
from cogscope.pages.memory.explorer.task import LARGEST_SET
from cogscope.pages.memory.explorer.wheel import even_offsets

Series = Mapping[str, ArrayLike]
SET_SIZES = range(1, LARGEST_SET + 1)
OFFSETS = {size: tuple(map(math.radians, even_offsets(size))) for size in SET_SIZES}
_ERROR = "Mean |error|"
SHARES = Axis(0, 1, "Share of responses")
_SIZES = np.array(SET_SIZES, dtype=float)
_ACROSS = Axis(0.6, LARGEST_SET + 0.4, "Set size", tuple(SET_SIZES))
# Lines often coincide, so a later marker is small enough to leave the earlier one showing.
_LOOKS = {
    "All non-targets": ("orange", "square", 5),
    "One non-target": ("orange", "diamond", 4),
    "Guessing": ("grey", "triangle", 3.25),
}


def weight_series(model: Model, weights: Sequence[Weights]) -> Series:
    """From the weights at set size 1, 2 and so on."""
    series = {"Target": [float(w.target) for w in weights]}
    if model.swaps:
        swaps = [sum(w.non_targets.tolist()) for w in weights]
        series["All non-targets"] = swaps
        series["One non-target"] = [np.nan, *(swaps[n] / n for n in range(1, len(swaps)))]
    return series | {"Guessing": [float(w.guess) for w in weights]}


def error_series(
    model: Model, values: Values, displays: Sequence[Display], feature: Feature
) -> Series:
    """For a model with one source, which has no weights to follow."""
    distinct = displays if "set_sizes" in model.needs else displays[:1]
    errors = [expected_summary(model, values, display, 0).mean_absolute for display in distinct]
    return {_ERROR: [feature.degrees(error) for error in errors] * (len(displays) // len(errors))}


def error_axis(feature: Feature) -> Axis:
    return Axis(0, 100 * feature.scale, _ERROR, suffix="°")


def across_figure(title: str, axis: Axis, now: Series, start: Series, set_size: int) -> Figure:
    marks: list[Mark] = [
        Rects(set_size - 0.22, set_size + 0.22, 0, axis.high, "grey", opacity=0.14),
        Text(set_size, axis.high, "now", "muted", dy=15, size=12),
    ]
    for name, heights in now.items():
        colour, shape, radius = _LOOKS.get(name, ("blue", "circle", 6.5))
        thin = shape == "diamond"
        marks += [
            Line(_SIZES, start[name], colour, width=1, dash="dashed"),
            Line(_SIZES, heights, colour, width=1.25 if thin else 2),
            Points(_SIZES, heights, colour, name, shape, radius, hollow=thin),
        ]
    marks.append(Line((), (), "muted", "Start values", 1, "dashed"))
    name = next(iter(now))
    heights = np.asarray(now[name])
    first, last = (f"{heights[end]:.{1 if axis.suffix else 2}f}{axis.suffix}" for end in (0, -1))
    summary = f"{name}: {first} with one item, and {last} with {LARGEST_SET}."

    def table() -> list[Mark]:
        both = {**now, **{f"{name}, start values": start[name] for name in now}}
        return [Line(_SIZES, heights, name=name) for name, heights in both.items()]

    return Figure(title, _ACROSS, axis, marks, summary, 290, width=335, table=table)
