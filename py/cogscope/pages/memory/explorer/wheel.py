"""The response wheel, with the target at the top and non-targets that can be moved."""

import math
from collections.abc import Sequence
from functools import cache

from cogscope.figures import Axis, Figure, Handle, Mark, Ring, Rows
from cogscope.pages.kit.event import Event
from cogscope.pages.memory.explorer.feature import (
    COLOUR,
    Feature,
    colour_at,
    item_marks,
    item_names,
    signed,
    tilted_bars,
)

_DOTS = 0.63  # their distance from the centre
_SQUARE = Axis(-1.02, 1.02, hidden=True)
_KEY_STEPS = {"ArrowRight": 1, "ArrowUp": 1, "ArrowLeft": -1, "ArrowDown": -1}


@cache
def even_offsets(set_size: int) -> tuple[float, ...]:
    return tuple(signed(360 * item / set_size) for item in range(1, set_size))


def on_circle(angles: Sequence[float], radius: float) -> tuple[list[float], list[float]]:
    """x and y, for degrees clockwise from the top."""
    x, y = ([radius * part(math.radians(a)) for a in angles] for part in (math.sin, math.cos))
    return x, y


def turned(angle: float, event: Event, unit: float = 1) -> float:
    """Where the pointer or an arrow key puts a dot on a circle, in whole units of degrees."""
    if event.key:
        angle += _KEY_STEPS[event.key] * unit * (1 if event.shift else 5)
    else:
        angle = math.degrees(math.atan2(event.x, event.y))
    return signed(round(angle / unit) * unit)


def wheel_figure(feature: Feature, offsets: Sequence[float], height: int) -> Figure:
    x, y = on_circle((0, *offsets), _DOTS)
    marks = [*_rim(feature), *item_marks(feature, x, y, offsets, height / 17)]
    shown, end = [round(offset * feature.scale) for offset in offsets], 180 * feature.scale
    for item, degrees in enumerate(shown, 1):
        label = f"{feature.name.capitalize()} of non-target {item}"
        said = f"{degrees} degrees from the target"
        marks.append(Handle(x[item], y[item], str(item), label, degrees, (-end, end), said))
    places = ", ".join(map(str, shown))
    return Figure(
        f"{feature.name.capitalize()}s",
        _SQUARE,
        _SQUARE,
        marks,
        f"Non-targets lie at {places} degrees from the target." if offsets else "One item.",
        height,
        aspect=1,
        legend=False,
        action="move_colour",
        pointer="drag",
        table=lambda: [{"series": item_names(len(x))} | offset_column(feature, offsets)],
    )


def offset_column(feature: Feature, offsets: Sequence[float]) -> Rows:
    """For a table with a row an item, the target first."""
    heading = f"{feature.name.capitalize()} from the target (°)"
    return {heading: [offset * feature.scale for offset in (0, *offsets)]}


@cache
def _rim(feature: Feature) -> list[Mark]:
    if feature is COLOUR:
        return [Ring(0.84, 1, tuple(colour_at(angle) for angle in range(0, 360, 10)))]
    angles = range(0, 360, 15)
    return [tilted_bars(*on_circle(angles, 0.925), angles, 0.075, 1.75)._replace(colour="grey")]
