"""What is remembered: a colour, or an orientation, which repeats after 180 degrees.

Models always work on a full circle. Only what is read or typed is in the task's own degrees.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cogscope.figures import Axis, Mark, Points, Segments, Text
from cogscope.memory.colours import wheel_colours

_TARGET_HUE = 260


class Feature(NamedTuple):
    name: str
    scale: float  # degrees of the task for each degree around the wheel

    def degrees(self, radians: float) -> float:
        return math.degrees(radians) * self.scale

    def radians(self, degrees: float) -> float:
        return math.radians(degrees / self.scale)

    def error_axis(self, label: str = "Response error", ticks: int = 5) -> Axis:
        end = 180 * self.scale
        places = tuple(end * (2 * tick / (ticks - 1) - 1) for tick in range(ticks))
        return Axis(-end, end, label, places, suffix="°", quantity="Response error")

    @property
    def density_label(self) -> str:
        return "Density per radian" + ("" if self.scale == 1 else " (doubled angle)")


COLOUR, ORIENTATION = Feature("colour", 1), Feature("orientation", 0.5)
FEATURES = {feature.name: feature for feature in (COLOUR, ORIENTATION)}


def item_names(count: int) -> list[str]:
    return ["Target", *(f"Non-target {item}" for item in range(1, count))]


def signed(degrees: float) -> float:
    """The same angle, above -180 and up to 180."""
    return 180 - (180 - degrees) % 360


def colour_at(offset: float) -> str:
    return wheel_colours()[round(_TARGET_HUE + offset) % 360]


def item_colours(feature: Feature, offsets: Sequence[float]) -> list[str]:
    """The target's, then the non-targets'."""
    if feature is ORIENTATION:
        return ["blue", *["orange"] * len(offsets)]
    return [colour_at(offset) for offset in (0, *offsets)]


def tilted_bars(
    x: Sequence[float], y: Sequence[float], angles: Sequence[float], reach: float, width: float
) -> Segments:
    """The orientations that lie at these angles around the wheel."""
    ends = []
    for across, up, angle in zip(x, y, angles, strict=True):
        dx, dy = (reach * part(math.radians(angle / 2)) for part in (math.sin, math.cos))
        ends.append((across - dx, up - dy, across + dx, up + dy))
    x0, y0, x1, y1 = zip(*ends, strict=True)
    return Segments(x0, y0, x1, y1, "ink", width=width)


def item_marks(
    feature: Feature, x: Sequence[float], y: Sequence[float], offsets: Sequence[float], size: float
) -> list[Mark]:
    """The target and the numbered non-targets, in a figure that spans about -1 to 1."""
    colours, names = item_colours(feature, offsets), ["T", *map(str, range(1, len(x)))]
    marks: list[Mark] = []
    if feature is ORIENTATION:
        marks.append(tilted_bars(x, y, (0, *offsets), 0.19, 3))
        size = 8
    marks += [
        Points(x[1:], y[1:], colours[1:], "Non-targets", radius=size, outline="paper"),
        Points(x[:1], y[:1], colours[:1], "Target", "square", size * 1.1, outline="ink"),
    ]
    ink = "#000" if feature is COLOUR else "paper"
    return marks + [Text(*at, ink, size=12, bold=True) for at in zip(x, y, names, strict=True)]
