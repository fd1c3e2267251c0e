"""The signal discrimination model (Oberauer, 2023)."""

import math

import numpy as np

from cogscope.memory.models.base import KAPPA, R_ERROR, Model, Values
from cogscope.modelling.model import BmmModel, Citation
from cogscope.numerics.arrays import Array, ArrayLike
from cogscope.numerics.bessel import scaled_bessel
from cogscope.numerics.circular import TURN, versine
from cogscope.numerics.links import LOG
from cogscope.numerics.parameter import Parameter, Priors

C = Parameter(
    "c",
    "Strength of the memory signal: how far it lifts the target's activation above the noise.",
    start=math.exp(2),
    domain=(0, 1e9),
    slider=(math.exp(-0.25), math.exp(4.25)),
    log_slider=True,
    link=LOG,
    fit_bounds=(1e-4, 1e6),
    label="Strength",
    priors=Priors("student_t(5, 2, 0.75)"),
)
SIGNAL_KAPPA = KAPPA._replace(
    meaning="Precision of the signal: the higher it is, the fewer nearby values it activates.",
    start=math.exp(1.75),
    slider=(math.exp(-0.5), math.exp(4)),
    priors=Priors("student_t(5, 1.75, 0.75)"),
)
_NODES = 48
# Beyond the stretch that is summed, the density is within exp(-_REACH) of its floor.
_REACH = 34.0


def c_sqrtexp2bessel(c: ArrayLike, kappa: ArrayLike) -> Array:
    """The paper's c for the same density as bmm's default c."""
    return C.check(c) * _bessel_per_sqrtexp(KAPPA.check(kappa))


def c_bessel2sqrtexp(c: ArrayLike, kappa: ArrayLike) -> Array:
    """bmm's default c for the same density as the paper's c. At kappa 0 there is none."""
    return C.check(c) / _bessel_per_sqrtexp(KAPPA._replace(above_low=True).check(kappa))


def _bessel_per_sqrtexp(kappa: Array) -> Array:
    return scaled_bessel(kappa)[0] * np.sqrt(TURN * kappa)


class Sdm(Model):
    name = "sdm"
    title = "Signal discrimination model"
    citation = Citation(
        "Oberauer, 2023",
        "Oberauer, K. (2023). Measurement models for visual working memory: A factorial model "
        "comparison. Psychological Review, 130(3), 841–852.",
    )
    parameters = (C, SIGNAL_KAPPA)
    typical = ((2, 6), (2, 6))
    choices = {"parametrization": ("sqrtexp", "bessel")}  # noqa: RUF012
    guesses = False
    noise_parameters = ("c", "kappa")
    starts = ((6, 1), (3, 5), (0.5, 20), (0.15, 120))
    effort = (2, 120)

    def height(self, values: Values) -> Array:
        """The activation at the target."""
        if self.settings["parametrization"] == "bessel":
            return values["c"] / (TURN * scaled_bessel(values["kappa"])[0])
        return values["c"] * np.sqrt(values["kappa"] / TURN)

    def activation(self, values: Values, x: ArrayLike) -> Array:
        """The signal at errors `x`. The density is proportional to its exponential."""
        return self.height(values) * np.exp(-values["kappa"] * versine(x))

    def log_noise(self, values: Values, gap: Array, set_size: int) -> Array:
        height, kappa = np.asarray(self.height(values)), np.asarray(values["kappa"])
        return height * np.expm1(-kappa * gap) - np.log(_area(height, kappa))

    def guessing(self) -> dict[str, float]:
        return {"c": 0.0}

    def width(self, values: Values, set_size: int) -> Array:
        return 1 / np.sqrt(1 + values["kappa"] * (1 + self.height(values)))

    def bmm_model(self, settings: Values) -> BmmModel:
        return BmmModel(f"sdm({R_ERROR})")


def _area(height: Array, kappa: Array) -> Array:
    """The integral of exp(activation - height): a floor, and by the midpoint rule a peak on it."""
    faintest = np.logaddexp(0, height - _REACH) / np.maximum(height, 1e-10)
    last_gap = -np.log(faintest) / np.maximum(kappa, 1e-200)
    end = 2 * np.arcsin(np.sqrt(np.minimum(last_gap / 2, 1)))
    gaps = versine(end[..., None] * ((np.arange(_NODES) + 0.5) / _NODES))
    heights = np.exp(height[..., None] * np.expm1(-kappa[..., None] * gaps))
    return 2 * (heights.sum(axis=-1) * (end / _NODES) + (math.pi - end) * np.exp(-height))
