"""Target confusability competition (Schurgin, Wixted and Brady, 2020).

The response is the most familiar of 360 options. As a density, each option's probability is
spread evenly over the degree around it.
"""

import math
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np

from cogscope.memory.models.base import R_ERROR, UNRELEASED, Model, Values
from cogscope.memory.trials import Trials
from cogscope.modelling.model import BmmModel, Citation, FairForm
from cogscope.numerics.arrays import Array, ArrayLike
from cogscope.numerics.circular import TURN, wrap
from cogscope.numerics.links import LOG
from cogscope.numerics.normal import log_normal_cdf
from cogscope.numerics.parameter import Parameter, Priors

D = Parameter(
    "d",
    "Memory strength: how far the target's familiarity stands above the rest, in SDs of noise.",
    start=math.exp(0.5),
    domain=(0, 50),
    slider=(math.exp(-2.5), math.exp(3.5)),
    log_slider=True,
    link=LOG,
    fit_bounds=(0, 30),
    label="Strength",
    priors=Priors("normal(0.5, 1)"),
)
RATE = Parameter(
    "rate",
    "How quickly similarity to the target falls with distance on the wheel, per radian.",
    start=2,
    domain=(0.01, 100),
    slider=(0.25, 16),
    log_slider=True,
    link=LOG,
    fit_bounds=(0.05, 50),
    label="Fall of similarity",
    priors=Priors("normal(0.7, 1)"),
)
OPTIONS = 360
_STEP = TURN / OPTIONS
_AWAY = np.arange(OPTIONS // 2 + 1)
_COPIES = np.where(_AWAY % (OPTIONS // 2), 2.0, 1.0)  # options at each distance from the target


def similarity(x: ArrayLike, rate: ArrayLike) -> Array:
    """1 at the target and 0 opposite it."""
    return 1 - np.expm1(-np.abs(wrap(x)) * rate) / np.expm1(np.multiply(rate, -math.pi))


class Tcc(Model):
    name = "tcc"
    title = "Target confusability competition"
    citation = Citation(
        "Schurgin et al., 2020",
        "Schurgin, M. W., Wixted, J. T., & Brady, T. F. (2020). Psychophysical scaling reveals a "
        "unified theory of visual memory strength. Nature Human Behaviour, 4(11), 1156–1172.",
    )
    parameters = (D,)
    typical = ((1.5, 3.5),)
    fixed = (RATE,)
    guesses = False
    optional = ()  # its options stand at fixed steps from the target, so as in bmm it has no bias
    noise_parameters = ("d", "rate")
    starts = ((2,),)
    effort = (3, 6000)

    def log_noise(self, values: Values, gap: Array, set_size: int) -> Array:
        table = self._log_probabilities(values)
        away = (np.arcsin(np.sqrt(np.minimum(gap / 2, 1))) * (2 / _STEP) + 0.5).astype(np.intp)
        firsts = np.arange(0, table.size, _AWAY.size).reshape(table.shape[:-1])
        return table.take(firsts + away) - math.log(_STEP)

    def for_comparison(
        self, data: Trials, by: Sequence[str] | None, stated: Collection[str]
    ) -> FairForm | None:
        note = "its rate is estimated, since the default only stands in for a measured similarity"
        return None if "rate" in stated else FairForm(self, "rate ~ 1", note)

    def bmm_model(self, settings: Values) -> BmmModel:
        similarity = f'similarity <- tcc_similarity("laplace", kappa = {settings["rate"]!r})'
        call = f"tcc({R_ERROR}, similarity = similarity)"
        return BmmModel(call, {"rate": ""}, before=(UNRELEASED, similarity), uses=("rate",))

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
        levels, terms = _levels(12 + 3 * strongest)
        rate = np.asarray(self.setting(values, "rate"), dtype=float)
        spread = _spread(rate, len(levels)) if rate.ndim else _one_spread(float(rate), len(levels))
        # The winner's familiarity lies in this range even when the winner is a far option.
        lowest = np.maximum(1.3, d / 2 - 3)
        count = 32 + 3 * strongest
        winning = lowest + (d + 7 - lowest) * (np.arange(count) / count)
        noise = winning - d * levels[:, None]
        below = log_normal_cdf(noise)
        all_below = ((spread @ _COPIES) @ terms)[..., None, :] @ below
        logs = np.log(np.exp(all_below - below - noise * noise / 2).sum(axis=-1) + 1e-300)
        series = logs @ terms.T
        logs = (series[..., None, :] @ spread)[..., 0, :] if rate.ndim else series @ spread
        return logs - np.log(np.exp(logs) @ _COPIES)[..., None]


@lru_cache(maxsize=16)
def _levels(count: int) -> tuple[Array, Array]:
    """A few similarities, and the matrix that gives a Chebyshev series from values at them.

    Everything about an option is a smooth function of its similarity, so these few do for all.
    """
    orders = np.arange(count)
    angles = (orders + 0.5) * (math.pi / count)
    terms = np.cos(orders[:, None] * angles) * np.where(orders, 2 / count, 1 / count)[:, None]
    return (1 + np.cos(angles)) / 2, terms


def _spread(rate: ArrayLike, count: int) -> Array:
    """Chebyshev's polynomials at every option's similarity: (..., count, options)."""
    places = np.clip(2 * similarity(_AWAY * _STEP, np.asarray(rate)[..., None]) - 1, -1, 1)
    spread = np.ones((*places.shape[:-1], count, _AWAY.size))
    spread[..., 1, :] = places
    for order in range(2, count):
        spread[..., order, :] = 2 * places * spread[..., order - 1, :] - spread[..., order - 2, :]
    return spread


_one_spread = lru_cache(maxsize=16)(_spread)
