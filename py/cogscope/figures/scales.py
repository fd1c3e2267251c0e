"""Axes, their ticks, and the scales that carry data to pixels and back."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from cogscope.figures.wording import significant
from cogscope.numerics.arrays import ArrayLike


class Axis(NamedTuple):
    """`low` is at the left or the bottom. Ticks are chosen to fit unless they are given."""

    low: float
    high: float
    label: str = ""
    ticks: tuple[float, ...] | None = None
    tick_labels: tuple[str, ...] | None = None
    suffix: str = ""
    log: bool = False
    hidden: bool = False
    quantity: str = ""  # for tables, where the label is left out or says too little
    levels: tuple[str, ...] = ()  # for tables, the names of the whole positions from `low` on

    @property
    def heading(self) -> str:
        """Of the axis's column in a table."""
        name = self.quantity or self.label
        return f"{name} ({self.suffix.strip()})" if self.suffix else name

    def read(self, positions: ArrayLike) -> Any:
        """What stands at these positions: numbers, or the nearest levels."""
        if not self.levels:
            return positions
        places = np.rint(positions).astype(np.intp) - math.ceil(self.low)
        return np.array(self.levels, object)[places]

    def labelled_ticks(self, most: int) -> list[tuple[float, str]]:
        if self.hidden:
            return []
        ticks = self.ticks
        if ticks is None:
            low, high = sorted((self.low, self.high))
            ticks = (_log_ticks if self.log else _even_ticks)(low, high, max(most, 2))
        labels = self.tick_labels or [significant(t, 10) + self.suffix for t in ticks]
        return list(zip(ticks, labels, strict=True))


class Scale(NamedTuple):
    """An axis laid between two pixel positions."""

    axis: Axis
    start: float
    stop: float

    def __call__(self, values: Any) -> Any:
        low, span = self._domain()
        if self.axis.log:
            values = np.log(np.maximum(values, 1e-300))
        slope = (self.stop - self.start) / span
        return values * slope + (self.start - low * slope)

    def invert(self, pixel: float) -> float:
        low, span = self._domain()
        value = low + (pixel - self.start) / (self.stop - self.start) * span
        return math.exp(value) if self.axis.log else value

    def _domain(self) -> tuple[float, float]:
        low, high = self.axis.low, self.axis.high
        if self.axis.log:
            low, high = math.log(low), math.log(high)
        return low, (high - low) or 1.0


def categories(names: Sequence[str], label: str = "", quantity: str = "") -> Axis:
    """An axis on which the names stand at 0, 1, 2 and so on."""
    ticks, levels = tuple(range(len(names))), tuple(names)
    return Axis(-0.5, len(names) - 0.5, label, ticks, levels, quantity=quantity, levels=levels)


def spanning(values: ArrayLike, label: str = "", *, zero: bool = False, suffix: str = "") -> Axis:
    """An axis with round ends that holds all the finite values."""
    numbers = np.asarray(values, dtype=float)
    numbers = numbers[np.isfinite(numbers)]
    low, high = (float(numbers.min()), float(numbers.max())) if numbers.size else (0.0, 1.0)
    if zero:
        low, high = min(low, 0.0), max(high, 0.0)
    step = _step(high - low if high - low > 1e-9 * abs(high) else abs(high) or 1.0, 6)
    first = math.floor(low / step + 1e-9)
    last = max(math.ceil(high / step - 1e-9), first + 1)
    return Axis(first * step, last * step, label, suffix=suffix)


def nice_ceiling(value: float) -> float:
    """The first round number that is not below a positive value."""
    return _round_up(value, (1, 1.5, 2, 3, 4, 5, 6, 8, 10))


def _step(span: float, most: int) -> float:
    return _round_up(span / most, (1, 2, 5, 10))


def _round_up(value: float, ladder: Sequence[float]) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return next(rung * power for rung in ladder if rung * power >= value * (1 - 1e-9))


def _even_ticks(low: float, high: float, most: int) -> tuple[float, ...]:
    step = _step((high - low) or 1.0, most)
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return tuple(k * step for k in range(first, last + 1))


def _log_ticks(low: float, high: float, most: int) -> tuple[float, ...]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for multiples in ((1, 2, 5), (1, 3), (1,)):
        ticks = [m * 10.0**p for p in powers for m in multiples]
        ticks = [tick for tick in ticks if low * (1 - 1e-9) <= tick <= high * (1 + 1e-9)]
        if len(ticks) <= most + 1:
            break
    return tuple(ticks[:: math.ceil(len(ticks) / (most + 1)) or 1])
