"""Where the items stand. The target comes first, and the circle's radius is the unit of length."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cogscope.numerics.streams import Random
from cogscope.pages.kit.event import Event
from cogscope.pages.memory.explorer import wheel
from cogscope.pages.memory.explorer.feature import signed

_KEY_MOVES = {"ArrowRight": (1, 0), "ArrowLeft": (-1, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}
_CELLS = 4  # scattered items take different cells of a grid, so that none hides another


class OnCircle(NamedTuple):
    """Degrees clockwise from the top. A distance is an arc."""

    numbers: tuple[float, ...]

    @staticmethod
    def equidistant(set_size: int) -> "OnCircle":
        return OnCircle((0, *wheel.even_offsets(set_size)))

    @staticmethod
    def scattered(set_size: int, random: Random) -> "OnCircle":
        step = 360 / _CELLS**2
        return OnCircle(tuple(signed(round(step * cell)) for cell in _cells(set_size, random)))

    def spaced(self, spacing: float) -> "OnCircle":
        target = self.numbers[0]
        return OnCircle(tuple(signed(target + spacing * signed(a - target)) for a in self.numbers))

    def moved(self, item: int, event: Event) -> "OnCircle":
        angles = [round(angle, 2) for angle in self.numbers]
        angles[item] = wheel.turned(angles[item], event)
        return OnCircle(tuple(angles))

    @property
    def points(self) -> tuple[Sequence[float], Sequence[float]]:
        return wheel.on_circle(self.numbers, 1)

    @property
    def distances(self) -> tuple[float, ...]:
        target, *others = self.numbers
        return tuple(math.radians(abs(signed(angle - target))) for angle in others)


class InSquare(NamedTuple):
    """x and y of each item in turn, from -1 to 1. A distance is a straight line."""

    numbers: tuple[float, ...]

    @staticmethod
    def equidistant(set_size: int) -> "InSquare":
        x, y = wheel.on_circle([360 * n / (set_size - 1) for n in range(set_size - 1)], 1)
        return InSquare((0, 0, *(part for point in zip(x, y, strict=True) for part in point)))

    @staticmethod
    def scattered(set_size: int, random: Random) -> "InSquare":
        steps = [step for cell in _cells(set_size, random) for step in divmod(cell, _CELLS)]
        shifts = (0.5 * random.random(len(steps)) + 0.25).tolist()
        parts = (2 * (step + shift) / _CELLS - 1 for step, shift in zip(steps, shifts, strict=True))
        return InSquare(tuple(round(part, 2) for part in parts))

    def spaced(self, spacing: float) -> "InSquare":
        target = self.numbers[:2] * (len(self.numbers) // 2)
        return InSquare(
            tuple(t + spacing * (n - t) for t, n in zip(target, self.numbers, strict=True))
        )

    def moved(self, item: int, event: Event) -> "InSquare":
        numbers = list(self.numbers)
        if event.key:
            step = 0.02 if event.shift else 0.1
            for axis, sign in enumerate(_KEY_MOVES[event.key]):
                numbers[2 * item + axis] += sign * step
        else:
            numbers[2 * item : 2 * item + 2] = round(event.x, 2), round(event.y, 2)
        return InSquare(tuple(round(min(max(number, -1), 1), 3) + 0.0 for number in numbers))

    @property
    def points(self) -> tuple[Sequence[float], Sequence[float]]:
        return self.numbers[::2], self.numbers[1::2]

    @property
    def distances(self) -> tuple[float, ...]:
        target, *others = zip(*self.points, strict=True)
        return tuple(math.dist(target, other) for other in others)


Places = OnCircle | InSquare


def _cells(count: int, random: Random) -> list[int]:
    return random.random(_CELLS**2).argsort()[:count].tolist()
