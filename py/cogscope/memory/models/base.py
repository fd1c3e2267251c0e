"""What all models share: a response is a guess, or an item's value plus symmetric noise.

A model says how strongly each source is activated and what shape the noise has. Density,
components and sampler follow from those two. Values are numbers, or arrays that broadcast with
the errors; a batch is values of shape (rows, 1) with errors of shape (rows, trials).
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from cogscope.errors import InputError
from cogscope.memory.models.search import Search
from cogscope.numerics.arrays import Array, ArrayLike
from cogscope.numerics.circular import TURN, UNIFORM, log_von_mises, versine, wrap
from cogscope.numerics.parameter import Parameter

Values = Mapping[str, Any]
_QUANTILE_STEPS = 256

KAPPA = Parameter(
    "kappa",
    "Precision of memory: the higher it is, the closer responses lie to the remembered value.",
    start=math.exp(2),
    domain=(0, 1e6),
    slider=(math.exp(-1), math.exp(5)),
    log_slider=True,
    link="log",
    fit_bounds=(0.01, 10_000),
)


class Display(NamedTuple):
    """The non-targets, one along the first axis of each array. Only the IMM reads distances."""

    offsets: Any = ()
    distances: Any = None

    @property
    def set_size(self) -> int:
        return len(self.offsets) + 1


class Weights(NamedTuple):
    """The share of responses that each source gives. Non-targets lie along the first axis."""

    target: Any
    non_targets: Any
    guess: Any


class Components(NamedTuple):
    """Each source's part of the density. Non-targets lie along the first axis."""

    target: Array
    non_targets: Array
    guess: Array

    @property
    def density(self) -> Array:
        return self.target + self.non_targets.sum(axis=0) + self.guess


class Model:
    name: ClassVar[str]
    title: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]]  # those that a fit estimates
    fixed: ClassVar[tuple[Parameter, ...]] = ()  # settings in a fit; values may override them
    choices: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # the first option is the default
    needs: ClassVar[tuple[str, ...]] = ()  # fields of Trials: set_sizes, offsets, distances
    guesses: ClassVar[bool] = True
    spans_set_sizes: ClassVar[bool] = False  # by default one fit covers all set sizes
    noise_parameters: ClassVar[tuple[str, ...]] = ("kappa",)  # those that `log_noise` reads
    starts: ClassVar[tuple[tuple[float, ...], ...]]  # for a fit, in the order of `parameters`
    typical: ClassVar[tuple[tuple[float, float], ...]]  # ranges that people span, for planning
    search: ClassVar[type[Search]] = Search
    sharpening: ClassVar[tuple[str, ...]] = ("kappa",)  # held down to keep a fit off a spike
    # Derived quantities that depend on one parameter. Any other needs a `lead` in the search.
    follows: ClassVar[Mapping[str, str]] = {"sd": "kappa"}
    joint_rule: ClassVar[str] = ""
    at_ceiling: ClassVar[Mapping[str, str]] = {}  # what an estimate at its upper limit means
    # The work of `log_noise` per error and per set of values; a von Mises takes 1 and 50.
    effort: ClassVar[tuple[int, int]] = (1, 50)

    def __init__(self, **settings: float | str) -> None:
        self.settings: dict[str, Any] = {}
        for parameter in self.fixed:
            given = settings.pop(parameter.name, parameter.start)
            self.settings[parameter.name] = float(parameter.check(given))
        for name, options in self.choices.items():
            self.settings[name] = settings.pop(name, options[0])
            if self.settings[name] not in options:
                raise InputError(f"{name} must be {' or '.join(options)}.")
        if settings:
            raise InputError(f"{self.name} has no setting {next(iter(settings))!r}.")

    # What a model declares.

    def activations(self, values: Values, display: Display) -> Weights:
        """Weights before they are scaled to sum to 1. One number may serve all non-targets."""
        return Weights(1.0, 0.0, 0.0)

    def log_noise(self, values: Values, gap: Array, set_size: int) -> Array:
        """The log density around a remembered item, at deviations given as 1 - cos."""
        return log_von_mises(gap, values["kappa"])

    def width(self, values: Values, set_size: int) -> Array:
        """Roughly the narrowest feature of the noise, in radians."""
        return 1 / np.sqrt(1 + np.asarray(values["kappa"]))

    def guessing(self) -> dict[str, float]:
        """Values that make every response a guess, whatever the other parameters are."""
        return {"kappa": 0.0}

    def clashes(self, values: Values) -> Any:
        """Where values break the `joint_rule`, though each is legal alone."""
        return False

    def derived(self, values: Values) -> dict[str, Any]:
        """Other quantities that a table of fits shows."""
        return {}

    # What follows from it.

    @property
    def start(self) -> dict[str, float]:
        return {p.name: self.settings.get(p.name, p.start) for p in self.parameters + self.fixed}

    @property
    def swaps(self) -> bool:
        return "offsets" in self.needs

    def setting(self, values: Values, name: str) -> Any:
        return values.get(name, self.settings[name])

    def conflict(self, values: Values) -> str | None:
        """The rule that the values break together, if any."""
        return self.joint_rule if np.any(self.clashes(values)) else None

    def check(self, values: Values) -> dict[str, Array]:
        """The values as arrays, or an error that states the rule they break."""
        given = {**self.settings, **values}
        declared = self.parameters + self.fixed
        if missing := [p.name for p in declared if p.name not in given]:
            raise InputError(f"{self.name} needs a value for {' and '.join(missing)}.")
        checked = {p.name: p.check(given[p.name]) for p in declared}
        if message := self.conflict(checked):
            raise InputError(message)
        return checked

    def weights(self, values: Values, display: Display) -> Weights:
        target, each, guess = self.activations(values, display)
        if not isinstance(each, PerItem):
            shape = np.broadcast(target, each, guess).shape
            each = np.full((display.set_size - 1, *shape), each)
        else:
            each = each.amounts
        total = target + each.sum(axis=0) + guess
        # With nothing activated at all, only a guess is left.
        empty = total == 0
        total = total + empty
        return Weights(target / total, each / total, (guess + empty) / total)

    def components(self, values: Values, x: ArrayLike, display: Display) -> Components:
        weights, log_noise = self._sources(values, x, display)
        noise = np.exp(log_noise)
        target = weights.target * noise[0]
        if self.swaps:
            others = along_items(weights.non_targets, target.ndim) * noise[1:]
        else:
            others = np.zeros((display.set_size - 1, *target.shape))
        return Components(target, others, np.full(target.shape, weights.guess * UNIFORM))

    def density(self, values: Values, x: ArrayLike, display: Display) -> Array:
        """Per radian of the full circle, at errors `x`."""
        return self.components(values, x, display).density

    def log_components(self, values: Values, x: ArrayLike, display: Display) -> Array:
        """Logarithms of the components, stacked: target, non-targets if they count, guess."""
        weights, log_noise = self._sources(values, x, display)
        with np.errstate(divide="ignore"):
            parts = [np.log(weights.target) + log_noise[0]]
            if self.swaps:
                parts += [np.log(w) + log_noise[1 + j] for j, w in enumerate(weights.non_targets)]
            parts.append(np.log(weights.guess * UNIFORM))
        return np.stack(np.broadcast_arrays(*parts))

    def log_density(self, values: Values, x: ArrayLike, display: Display) -> Array:
        """Exact even where the density itself is too small for a float."""
        return log_sum(self.log_components(values, x, display))

    def sample(self, values: Values, uniforms: Array, display: Display) -> Array:
        """Errors, from uniform numbers of shape (2, trials) or (2, rows, trials).

        The first number picks the source and the second a quantile of its noise, so with the same
        numbers a small change in the values makes a small change in the sample.
        """
        pick, quantile = uniforms
        weights = self.weights(values, display)
        reached, centre = weights.target, np.zeros(pick.shape)
        if self.swaps:
            for offset, weight in zip(display.offsets, weights.non_targets, strict=True):
                centre = np.where(pick >= reached, offset, centre)
                reached = reached + weight
        remembered = centre + self._deviations(values, quantile, display.set_size)
        return wrap(np.where(pick < 1 - weights.guess, remembered, (quantile - 0.5) * TURN))

    def deviation_grid(self, values: Values, set_size: int) -> Array:
        """Rows of edges from 0 to pi, between which the sampler takes the noise to be flat."""
        scale = np.reshape(self.width(values, set_size), (-1, 1)) / 2
        steps = np.arange(_QUANTILE_STEPS + 1) / _QUANTILE_STEPS
        return scale * np.sinh(np.arcsinh(math.pi / scale) * steps)

    def deviation_shares(self, values: Values, set_size: int) -> tuple[Array, Array]:
        """`deviation_grid`, and the share of the noise that is no larger than each edge."""
        edges = self.deviation_grid(values, set_size)
        low, high = edges[:, :-1], edges[:, 1:]
        masses = np.exp(self.log_noise(values, versine((low + high) / 2), set_size)) * (high - low)
        shares = np.zeros((len(masses), edges.shape[1]))
        np.cumsum(masses, axis=1, out=shares[:, 1:])
        return edges, shares / shares[:, -1:]

    def _deviations(self, values: Values, quantile: Array, set_size: int) -> Array:
        """Invert the noise's distribution function."""
        edges, shares = self.deviation_shares(values, set_size)
        # Rows are laid end to end, so that one interpolation serves them all.
        shift = 2.0 * np.arange(len(shares))[:, None]
        signed = 2 * quantile - 1
        sizes = np.interp(
            np.abs(signed) + shift,
            (shares + shift).ravel(),
            np.broadcast_to(edges, shares.shape).ravel(),
        )
        return np.copysign(sizes.reshape(signed.shape), signed)

    def _sources(self, values: Values, x: ArrayLike, display: Display) -> tuple[Weights, Array]:
        x = np.asarray(x, dtype=float)
        depth = max(x.ndim, *(getattr(value, "ndim", 0) for value in values.values()))
        deviations = x = x.reshape((1,) * (1 + depth - x.ndim) + x.shape)
        if self.swaps and display.set_size > 1:
            deviations = np.concatenate([x, x - along_items(display.offsets, depth)])
        log_noise = self.log_noise(values, versine(deviations), display.set_size)
        return self.weights(values, display), log_noise


class PerItem(NamedTuple):
    """An activation that differs among the non-targets, which lie along the first axis."""

    amounts: Array


def along_items(array: Array | Sequence[float], depth: int) -> Array:
    """Keep the first axis first while the others broadcast with an array of `depth` axes."""
    array = np.asarray(array, dtype=float)
    return array.reshape(array.shape[:1] + (1,) * (1 + depth - array.ndim) + array.shape[1:])


def log_sum(logs: Array) -> Array:
    """log(sum(exp(logs))) over the first axis."""
    top = logs.max(axis=0)
    return top + np.log(np.exp(logs - top).sum(axis=0))
