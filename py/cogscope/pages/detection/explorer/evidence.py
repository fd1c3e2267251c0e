"""The figure of evidence: a curve for noise, a curve for signal, and what is marked on them."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from cogscope.detection.noise import NOISES
from cogscope.figures import Area, Line, Text
from cogscope.numerics.arrays import Array
from cogscope.pages.detection.explorer.quantiles import quantile

NOISE, SIGNAL = "orange", "blue"
FLANK = 1.2  # where the grip for the spread sits, in the distribution's own units


class Curve(NamedTuple):
    x: Array
    y: Array

    def placed(self, location: float, scale: float) -> "Curve":
        return Curve(location + scale * self.x, self.y / scale)

    def line(self, colour: str, name: str, dash: str = "solid") -> Line:
        return Line(self.x, self.y, colour, name, dash=dash)

    def shade(self, colour: str, opacity: float, start: float = -math.inf) -> Area:
        """The area from `start` upwards."""
        x = np.maximum(self.x, start)
        return Area(x, self.y * 0, np.interp(x, self.x, self.y), colour, "", opacity)


@cache
def standard(dist: str) -> Curve:
    """At location 0 and scale 1. Every distribution has its peak at 0, which is on the grid."""
    low, high = quantile(dist, np.array([1e-4, 1 - 1e-5])).tolist()
    step = 0.125 if high - low > 10 else 0.08
    x = np.arange(math.floor(low / step), math.ceil(high / step) + 1) * step
    return Curve(x, np.exp(NOISES[dist].log_density(x)))


@cache
def height(dist: str, x: float = 0) -> float:
    return math.exp(NOISES[dist].log_density(x))


@cache
def bulk(dist: str) -> tuple[float, float]:
    """The stretch that an axis must show."""
    low, high = quantile(dist, np.array([0.02, 0.98])).tolist()
    return low, high


@cache
def strongest(dist: str, count: int) -> Curve:
    """The density of the largest of several draws."""
    x, noise = standard(dist).x, NOISES[dist]
    return Curve(x, count * np.exp(noise.log_density(x) + (count - 1) * noise.log_cdf(x)))


def label(x: float, y: float, text: str, colour: str, left: bool) -> Text:
    """Beside a curve."""
    return Text(x, y, text, colour, "end" if left else "start", -10 if left else 10, -10, bold=True)
