"""The pegs, and balls on their way through them. A ball only replays a path that is decided.

The pegs are one figure and the balls another, laid over it, so a frame redraws little. Across is
in slots and up is in pixels.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cogscope.figures import Axis, Figure, Line, Mark, Points, Segments, bars
from cogscope.numerics.arrays import Array

_HEADROOM = 26  # pixels above the first peg
_FALL = 3  # the first and last falls each take as long as this many bounces
_SPRING = 1.1  # how sharply a ball leaves a peg upwards
_TRACE_STEPS = 6  # points a bounce, in the line that a lone ball leaves


class Shape(NamedTuple):
    slots: int
    width: float
    height: int
    cups: int  # the height of the slots' walls

    @property
    def ball(self) -> float:
        return min(max(0.36 * self.width / self.slots, 4.0), 8.0)

    @property
    def peg(self) -> float:
        return min(
            max(0.09 * self.width / self.slots, 0.5 + 20 / self.slots), 1.5 + 20 / self.slots
        )

    @property
    def rows(self) -> Array:
        """The height of each row of pegs."""
        return np.linspace(self.cups, self.height - _HEADROOM, self.slots - 1)[::-1]

    def figure(self, title: str, marks: list[Mark], summary: str, counted: str = "") -> Figure:
        across = Axis(0.5, self.slots + 0.5, "Slot", hidden=True)
        up = Axis(0, self.height, counted, hidden=True)
        return Figure(title, across, up, marks, summary, self.height, legend=False, bare=True)


@lru_cache(maxsize=4)
def pegs_figure(shape: Shape) -> Figure:
    row, place = np.nonzero(np.tri(shape.slots - 1))
    across = (shape.slots + 1) / 2 + place - row / 2
    walls = np.arange(shape.slots + 1) + 0.5
    marks: list[Mark] = [
        Segments(walls, 0.0, walls, float(shape.cups), "grey", opacity=0.55),
        Segments(0.5, 0.5, shape.slots + 0.5, 0.5, "grey"),
        Points(across, shape.rows[row], "muted", radius=shape.peg),
    ]
    return shape.figure("Pegs", marks, f"A triangle of pegs above {shape.slots} slots.")


def flight_places(shape: Shape, paths: Array, shares: Array) -> tuple[Array, Array]:
    """Where balls are, given each one's path and the share of its flight that has passed."""
    touches = shape.rows + shape.ball + shape.peg
    heights = np.concatenate([[shape.height - shape.ball], touches, [shape.ball + 1]])
    rows = len(touches)
    times = [0, *range(_FALL, _FALL + rows), 2 * _FALL + rows - 1]
    progress = np.interp(shares * times[-1], times, np.arange(rows + 2))
    leg = np.minimum(progress.astype(np.intp), rows)
    part = progress - leg
    ball = np.arange(len(paths))
    before, after = paths[ball, np.maximum(leg - 1, 0)], paths[ball, leg]
    # The last bounce clears the slot's wall early, and the ball then drops straight down.
    sideways = np.where(leg == rows, np.minimum(part * _FALL, 1), part)
    spring = np.where((leg == 0) | (leg == rows), 0, _SPRING)
    fallen = part * (part * (1 + spring) - spring)
    return (
        before + (after - before) * sideways,
        heights[leg] + (heights[leg + 1] - heights[leg]) * fallen,
    )


class Board:
    def __init__(self, slots: int) -> None:
        self.counts = np.zeros(slots, int)  # of the balls that have landed
        self.last: Array | None = None  # the path of the latest of them
        self._paths = np.empty((0, slots))
        self._ages = np.empty(0)  # shares of a flight; below 0 while waiting for a turn
        self._now: float | None = None

    @property
    def flying(self) -> int:
        return len(self._ages)

    def drop(self, paths: Array, gap: float = 0.02) -> None:
        """Let balls go, `gap` of a flight apart."""
        if not self.flying:
            self._now = None  # the clock starts with the next frame
        first = min(self._ages.min(initial=gap) - gap, 0)
        self._paths = np.concatenate([self._paths, paths])
        self._ages = np.concatenate([self._ages, first - gap * np.arange(len(paths))])

    def advance(self, now: float, duration: float) -> bool:
        """Move the balls on to a time in milliseconds. True if any has landed."""
        passed, self._now = 0 if self._now is None else now - self._now, now
        self._ages += passed / duration if duration else np.inf
        landed = self._ages >= 1
        if not landed.any():
            return False
        self.last = self._paths[landed][-1]
        np.add.at(self.counts, self._paths[landed, -1].astype(np.intp) - 1, 1)
        self._paths, self._ages = self._paths[~landed], self._ages[~landed]
        return True

    def figure(self, shape: Shape, summary: str, piles: bool = False) -> Figure:
        marks: list[Mark] = []
        if piles and self.counts.any():
            each = min(2 * shape.ball, (shape.cups - 2) / self.counts.max())
            slots = np.arange(1, shape.slots + 1)
            marks.append(bars(slots, self.counts * each, 0.8, "red", opacity=0.4))
            # Unseen, for the table: the piles are drawn to a scale that shrinks as they grow.
            marks.append(Line(slots, self.counts, name="Balls landed", opacity=0))
        if self.flying > 1:
            gone = self._ages >= 0
            x, y = flight_places(shape, self._paths[gone], self._ages[gone])
            marks.append(Points(x, y, "red", radius=shape.ball, outline="paper"))
        elif (path := self._paths[0] if self.flying else self.last) is not None:
            age = max(self._ages[0], 0) if self.flying else 1
            steps = _TRACE_STEPS * (shape.slots - 2 + 2 * _FALL)
            shares = np.minimum(np.arange(int(age * steps) + 2) / steps, age)
            x, y = flight_places(shape, path[None], shares)
            marks.append(Line(x, y, "red", width=1.5, opacity=0.3))
            marks.append(Points(x[-1:], y[-1:], "red", radius=shape.ball, outline="paper"))
        return shape.figure("Balls", marks, summary, "Count" if piles else "")
