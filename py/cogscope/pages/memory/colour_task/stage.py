"""The pictures of a trial. The stage is dark in both themes, so that colours look alike in both."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cogscope.figures import Area, Axis, Figure, Line, Mark, Points, Ring, Segments, Text
from cogscope.memory.colours import wheel_colours
from cogscope.memory.task.design import PERIODS
from cogscope.memory.task.displays import PLACES, Items

ITEMS, WHEEL = 0.5, (0.79, 0.95)  # distances from the centre
HUB = 0.28  # nearer than this, a pointer's direction says too little
_ITEM = 0.105
_SQUARE = Axis(-1, 1, hidden=True)
_BACK, _DIM, _PALE = "#333333", "#8a8a8a", "#ffffff"
_ACROSS = np.linspace(-1, 1, 2)
_LARGEST = 680


class Stage(NamedTuple):
    feature: str
    width: float  # in pixels

    def value_at(self, items: Items, angle: float) -> int:
        """The value that lies at an angle, in degrees clockwise from the top."""
        return 1 + (round(angle) - self._turn(items) - 1) % PERIODS[self.feature]

    def angle_of(self, items: Items, value: int) -> int:
        return (value + self._turn(items)) % 360

    def figure(self, title: str, marks: Sequence[Mark], summary: str) -> Figure:
        back = Area(_ACROSS, -1, 1, _BACK, opacity=1)
        return Figure(
            title, _SQUARE, _SQUARE, [back, *marks], summary, _LARGEST, 1, legend=False, bare=True
        )

    def cross(self) -> list[Mark]:
        return [Segments((-0.03, 0), (0, -0.03), (0.03, 0), (0, 0.03), _PALE, width=2)]

    def items(self, values: Sequence[int], hours: Sequence[int], name: str = "") -> list[Mark]:
        x, y = _polar([360 * hour / PLACES for hour in hours], ITEMS)
        if self.feature == "colour":
            colours = [wheel_colours()[value % 360] for value in values]
            return [Points(x, y, colours, name, radius=self._pixels(_ITEM))]
        dx, dy = _polar(values, _ITEM)
        return [Segments(x - dx, y - dy, x + dx, y + dy, _PALE, name, self._pixels(0.03))]

    def cue(self, items: Items, others: bool = True) -> list[Mark]:
        """A bold ring where the target was, and faint ones for the rest."""
        x, y = _polar([360 * hour / PLACES for hour in items.hours], ITEMS)
        dx, dy = _polar(range(0, 361, 10), _ITEM + 0.022)
        faint = Points(x[1:], y[1:], _DIM, radius=self._pixels(_ITEM), hollow=True)
        return [*[faint] * others, Line(x[0] + dx, y[0] + dy, _PALE, width=self._pixels(0.016))]

    def wheel(self, items: Items) -> list[Mark]:
        if self.feature == "colour":
            return [Ring(*WHEEL, wheel_colours()[::3], math.radians(items.rotation))]
        return [Ring(*WHEEL, ("#555555",))]

    def pointer(self, items: Items, value: int) -> list[Mark]:
        """The knob on the wheel. A bar has two ends, so an orientation has two."""
        x, y = _polar(self._ends(items, value), sum(WHEEL) / 2)
        colour = wheel_colours()[value % 360] if self.feature == "colour" else _PALE
        size = self._pixels(0.085 if self.feature == "colour" else 0.05)
        return [Points(x, y, _PALE, radius=size + 3), Points(x, y, colour, radius=size)]

    def tick(self, items: Items, value: int, label: str) -> list[Mark]:
        """A labelled stroke across the wheel."""
        angles = self._ends(items, value)
        (x0, y0), (x1, y1) = _polar(angles, WHEEL[0] - 0.035), _polar(angles, WHEEL[1] + 0.02)
        x, y = _polar(angles[:1], WHEEL[0] - 0.09)
        return [
            Segments(x0, y0, x1, y1, "#000000", width=6),
            Segments(x0, y0, x1, y1, _PALE, width=2.5),
            Text(x[0], y[0], label, _PALE, bold=True, size=max(self._pixels(0.06), 12)),
        ]

    def words(self, *lines: str) -> list[Mark]:
        size = max(self._pixels(0.062), 13)
        top = -(len(lines) - 1) * 0.65 * size
        return [
            Text(0, 0, line, _PALE, dy=top + 1.3 * size * row, size=size, bold=not row)
            for row, line in enumerate(lines)
        ]

    def confirm(self) -> list[Mark]:
        return [Points(0, 0, _DIM, radius=self._pixels(0.2), hollow=True), *self.words("OK")]

    def _turn(self, items: Items) -> int:
        # A bar points where the hand does, so only colours can be turned.
        return items.rotation if self.feature == "colour" else 0

    def _ends(self, items: Items, value: int) -> list[int]:
        angle = self.angle_of(items, value)
        return list(range(angle, angle + 360, PERIODS[self.feature]))

    def _pixels(self, length: float) -> int:
        return max(round(length * min(self.width, _LARGEST) / 2), 1)


def _polar(degrees: Sequence[float], radius: float) -> tuple[np.ndarray, np.ndarray]:
    angles = np.radians(degrees)
    return radius * np.sin(angles), radius * np.cos(angles)
