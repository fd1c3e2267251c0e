"""Precision that varies from trial to trial, with no guessing (van den Berg and others, 2012)."""

import math
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, ClassVar

import numpy as np

from cogscope.memory.models.base import KAPPA, MIXTURE_NAMES, R_ERROR, UNRELEASED, Model, Values
from cogscope.memory.trials import Trials
from cogscope.modelling.model import BmmModel, Citation, FairForm
from cogscope.numerics.arrays import Array, distinct
from cogscope.numerics.bessel import information, kappa_for_information, scaled_bessel
from cogscope.numerics.circular import TURN
from cogscope.numerics.cubics import Cubics
from cogscope.numerics.links import IDENTITY, LOG
from cogscope.numerics.parameter import Parameter, Priors

TAU = Parameter(
    "tau",
    "How much precision varies between trials: the scale of its gamma distribution. 0 is constant.",
    start=1,
    domain=(0, 1e6),
    slider=(math.exp(-3), math.exp(3)),
    log_slider=True,
    link=LOG,
    fit_bounds=(0, 10_000),
    label="Variability of precision",
    priors=Priors("normal(0, 1)", "normal(0, 0.5)", "exponential(2)"),
)
ALPHA = Parameter(
    "alpha",
    "How fast mean precision falls with set size: the exponent of a power law.",
    start=1,
    domain=(-5, 5),
    slider=(0, 2),
    link=IDENTITY,
    fit_bounds=(-3, 5),
    label="Decline with set size",
)
_NODES = 40


def gamma_shape(values: Values) -> Array:
    """Precision, as Fisher information, is gamma distributed with this shape and scale tau."""
    return _mean_and_shape(values)[1]


class VariablePrecision(Model):
    name = "variable_precision"
    title = "Variable precision"
    citation = Citation(
        "van den Berg et al., 2012",
        "van den Berg, R., Shin, H., Chou, W.-C., George, R., & Ma, W. J. (2012). Variability in "
        "encoding precision accounts for visual short-term memory limitations. Proceedings of the"
        " National Academy of Sciences, 109(22), 8780–8785.",
    )
    parameters: tuple[Parameter, ...] = (
        KAPPA._replace(meaning="Precision of memory on an average trial."),
        TAU,
    )
    guesses = False
    typical: tuple[tuple[float, float], ...] = ((5, 15), (5, 25))
    noise_parameters: ClassVar[tuple[str, ...]] = ("kappa", "tau")
    sharpening = ("kappa", "tau")
    starts: tuple[tuple[float, ...], ...] = ((6, 6), (8, 100))
    effort = (_NODES // 2, 100 * _NODES)

    def log_noise(self, values: Values, gap: Array, set_size: int) -> Array:
        log_precisions, shares = _nodes(values, self.decline(values, set_size))
        kappas, peaks = (np.exp(table(log_precisions)) for table in _von_mises_tables())
        # The broadest curve is taken out of the sum, which therefore cannot underflow.
        broadest = kappas[..., 0]
        curves = np.einsum("...i,...->i...", broadest[..., None] - kappas, gap, order="C")
        # Below this an exponential adds nothing, and is many times slower.
        np.exp(np.maximum(curves, -700, out=curves), out=curves)
        return np.log(np.einsum("i...,...i", curves, shares * peaks)) - broadest * gap

    def width(self, values: Values, set_size: int) -> Array:
        return 1 / np.sqrt(1 + values["kappa"] * self.decline(values, set_size) + values["tau"])

    def decline(self, values: Values, set_size: int) -> Any:
        """Mean precision at a set size, as a share of what `kappa` gives."""
        return 1.0

    def for_comparison(
        self, data: Trials, by: Sequence[str] | None, stated: Collection[str]
    ) -> FairForm | None:
        if data.set_sizes is None or len(distinct(data.set_sizes)) < 2 or "set_size" in (by or ()):
            return None
        note = "it has its published form, in which precision is a power of the set size"
        return FairForm(PowerLaw(), "", note)

    def bmm_model(self, settings: Values) -> BmmModel | None:
        call = f"mixture2p({R_ERROR}, variable_precision = TRUE)"
        before = UNRELEASED, "# thetat is fixed so high that there is no guessing."
        return BmmModel(call, MIXTURE_NAMES, ("thetat = 20",), before)


class PowerLaw(VariablePrecision):
    """The published form: mean precision, as Fisher information, is a power of the set size."""

    title = "Variable precision with a power law"
    parameters = (KAPPA._replace(meaning="Precision of memory for one item alone."), TAU, ALPHA)
    typical = ((15, 40), (5, 25), (0.8, 1.5))
    needs = ("set_sizes",)
    spans_set_sizes = True
    noise_parameters = ("kappa", "tau", "alpha")
    starts = ((20, 8, 1), (30, 100, 1))

    def decline(self, values: Values, set_size: int) -> Any:
        return np.power(float(set_size), np.negative(values["alpha"]))

    def bmm_model(self, settings: Values) -> None:
        """bmm's formulas can give kappa a power law, but not the Fisher information."""


def _mean_and_shape(values: Values, decline: Any = 1.0) -> tuple[Array, Array]:
    mean = information(values["kappa"])[0] * decline
    return mean, np.maximum(mean / np.maximum(values["tau"], 1e-14 * mean + 1e-200), 1e-9)


def _nodes(values: Values, decline: Any) -> tuple[Array, Array]:
    """Logarithms of precisions and their shares, along a last axis: the trapezoid rule.

    The nodes are evenly spaced from the gamma's upper tail down to the precisions that explain
    the largest errors. Below those they spread out, to cover the long tail of a small shape.
    """
    mean, shape = (part[..., None] for part in _mean_and_shape(values, decline))
    spread = 1 / np.sqrt(1 + shape)
    top = np.log1p(20 / shape + np.sqrt(40 / shape))
    knee = np.log1p(1 / shape) - np.log1p(2 * np.asarray(values["tau"])[..., None])
    above, below = np.minimum((top - knee) / spread, 22), 6 + np.log1p(1 / shape)
    steps = (above + below) * (np.arange(_NODES) / (_NODES - 1)) - below
    stretch = np.exp(-3 - steps)
    logs = top + spread * (steps - stretch - above)
    shares = np.exp(np.maximum(shape * (logs - np.expm1(logs)), -600)) * (1 + stretch)
    return np.log(mean + 1e-300) + logs, shares / shares.sum(axis=-1, keepdims=True)


@cache
def _von_mises_tables() -> tuple[Cubics, Cubics]:
    """Logarithms of kappa and of the density at the mean, against the logarithm of precision."""
    logs = np.arange(-50, 19, 1 / 16)
    kappa = kappa_for_information(np.exp(logs))
    (precision, slope), (i0, ratio) = information(kappa), scaled_bessel(kappa)
    growth = precision / slope
    return (
        Cubics(logs, np.log(kappa), growth / kappa),
        Cubics(logs, -np.log(TURN * i0), growth * (1 - ratio)),
    )
