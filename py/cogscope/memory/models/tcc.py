"""Target confusability competition (Schurgin, Wixted and Brady, 2020).

The response is the most familiar of 360 options. As a density, each option's probability is
spread evenly over the degree around it.
"""

import math
from functools import lru_cache

import numpy as np

from cogscope.memory.models.base import Model, Values
from cogscope.numerics.arrays import Array, ArrayLike
from cogscope.numerics.circular import TURN, wrap
from cogscope.numerics.normal import log_normal_cdf
from cogscope.numerics.parameter import Parameter

D = Parameter(
    "d",
    "Memory strength: how far the target's familiarity stands above the rest, in SDs of noise.",
    start=math.exp(0.5),
    domain=(0, 50),
    slider=(math.exp(-2.5), math.exp(3.5)),
    log_slider=True,
    link="log",
    fit_bounds=(0, 30),
)
RATE = Parameter(
    "rate",
    "How quickly similarity to the target falls with distance on the wheel, per radian.",
    start=2,
    domain=(0.01, 100),
    slider=(0.25, 16),
    log_slider=True,
)
OPTIONS = 360
_STEP = TURN / OPTIONS
_AWAY = np.arange(OPTIONS // 2 + 1)
_COPIES = np.where(_AWAY % (OPTIONS // 2), 2.0, 1.0)  # options at each distance from the target


def similarity(x: ArrayLike, rate: float) -> Array:
    """1 at the target and 0 opposite it."""
    return 1 - np.expm1(-rate * np.abs(wrap(x))) / math.expm1(-rate * math.pi)


class Tcc(Model):
    name = "tcc"
    title = "Target confusability competition"
    parameters = (D,)
    typical = ((1.5, 3.5),)
    fixed = (RATE,)
    guesses = False
    noise_parameters = ("d",)
    starts = ((2,),)
    effort = (3, 6000)

    def log_noise(self, values: Values, gap: Array, set_size: int) -> Array:
        table = self._log_probabilities(values)
        away = (np.arcsin(np.sqrt(np.minimum(gap / 2, 1))) * (2 / _STEP) + 0.5).astype(np.intp)
        firsts = np.arange(0, table.size, _AWAY.size).reshape(table.shape[:-1])
        return table.take(firsts + away) - math.log(_STEP)

    def guessing(self) -> dict[str, float]:
        return {"d": 0.0}

    def width(self, values: Values, set_size: int) -> Array:
        return 1 / (1 + np.asarray(values["d"]) * self.setting(values, "rate"))

    def deviation_grid(self, values: Values, set_size: int) -> Array:
        return np.clip((np.arange(_AWAY.size + 1) - 0.5) * _STEP, 0, math.pi)[None]

    def _log_probabilities(self, values: Values) -> Array:
        """That one option 0, 1, ... 180 steps from the target wins, along a last axis."""
        d = np.asarray(values["d"], dtype=float)[..., None, None]
        strongest = math.ceil(d.max())
        levels, spread = _levels(float(self.setting(values, "rate")), 12 + 3 * strongest)
        # The winner's familiarity lies in this range even when the winner is a far option.
        lowest = np.maximum(1.3, d / 2 - 3)
        count = 32 + 3 * strongest
        winning = lowest + (d + 7 - lowest) * (np.arange(count) / count)
        noise = winning - d * levels[:, None]
        below = log_normal_cdf(noise)
        all_below = ((_COPIES @ spread) @ below)[..., None, :]
        logs = np.log(np.exp(all_below - below - noise * noise / 2).sum(axis=-1) + 1e-300)
        logs = logs @ spread.T
        return logs - np.log(np.exp(logs) @ _COPIES)[..., None]


@lru_cache(maxsize=16)
def _levels(rate: float, count: int) -> tuple[Array, Array]:
    """A few similarities, and the matrix that interpolates from them to every option's.

    Everything about an option is a smooth function of its similarity, so Chebyshev's points do.
    """
    orders = np.arange(count)
    angles = (orders + 0.5) * (math.pi / count)
    wanted = np.arccos(np.clip(2 * similarity(_AWAY * _STEP, rate) - 1, -1, 1))
    terms = np.cos(orders[:, None] * angles) * np.where(orders, 2 / count, 1 / count)[:, None]
    return (1 + np.cos(angles)) / 2, np.cos(wanted[:, None] * orders) @ terms
