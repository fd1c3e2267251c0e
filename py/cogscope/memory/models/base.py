"""What all models share: a response is a guess, or an item's value plus symmetric noise.

A model says how strongly each source is activated and what shape the noise has. Density,
components and sampler follow from those two. Values are numbers, or arrays that broadcast with
the errors; a batch is values of shape (rows, 1) with errors of shape (rows, trials).
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from cogscope.memory.models import prepared
from cogscope.memory.models.resolution import is_binned, kappa_limit
from cogscope.memory.models.spikes import SPIKES
from cogscope.memory.trials import Trials
from cogscope.modelling import model as core
from cogscope.modelling.cells import Cells
from cogscope.modelling.model import Values
from cogscope.modelling.padded import Block, Points
from cogscope.modelling.search import Search
from cogscope.numerics.arrays import Array, ArrayLike
from cogscope.numerics.circular import TURN, UNIFORM, log_von_mises, versine, wrap
from cogscope.numerics.jobs import Job
from cogscope.numerics.links import LOG, TAN_HALF
from cogscope.numerics.parameter import Parameter, Priors
from cogscope.numerics.streams import Random

__all__ = ["KAPPA", "Components", "Display", "Model", "PerItem", "Values", "Weights", "WheelSearch"]
_QUANTILE_STEPS = 256
_FLOOR = 1e-300
_WIDE = 0.5  # of `Model.width`: a von Mises with an SD above 37 degrees
_MISSING = {
    "set_sizes": "each trial's set size",
    "offsets": "the non-targets' values",
    "distances": "each non-target's distance from the target on the display",
}

KAPPA = Parameter(
    "kappa",
    "Precision of memory: the higher it is, the closer responses lie to the remembered value.",
    start=math.exp(2),
    domain=(0, 1e6),
    slider=(math.exp(-1), math.exp(5)),
    log_slider=True,
    link=LOG,
    fit_bounds=(0.01, 10_000),
    label="Precision",
    priors=Priors("normal(2, 1)"),
)
MU = Parameter(
    "mu",
    "Bias: where responses to the target are centred, in radians from it.",
    start=0,
    domain=(-math.pi, math.pi),
    slider=(-1, 1),
    link=TAN_HALF,
    fit_bounds=(-2.8, 2.8),
    label="Bias",
    priors=Priors("normal(0, 0.5)", "normal(0, 0.25)", "exponential(4)"),
)
# Arguments of bmm's calls, for the columns that the script prepares.
R_ERROR, R_SET_SIZE = 'resp_error = "error_rad"', 'set_size = "set_size"'
R_ITEMS = f"{R_ERROR}, nt_features = offsets, {R_SET_SIZE}"
UNRELEASED = "# This model needs a version of bmm later than 1.4.1."
MIXTURE_NAMES = {"mu": "mu1"}  # bmm numbers the components of a mixture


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


class WheelSearch(Search):
    """Precision is sought no higher than the grid of responses can show."""

    def __init__(self, model: core.Model, data: Trials) -> None:
        super().__init__(model, data)
        if "kappa" in self.limits:
            low, high = self.limits["kappa"]
            self.limits["kappa"] = (low, min(high, kappa_limit(data.resolution)))


class Model(core.Model):
    """Its `needs` are fields of `Trials`: set_sizes, offsets and distances."""

    lab = "memory"
    optional: tuple[Parameter, ...] = (MU,)
    guesses: ClassVar[bool] = True
    spans_set_sizes: ClassVar[bool] = False  # by default one fit covers all set sizes
    noise_parameters: ClassVar[tuple[str, ...]] = ("kappa",)  # those that `log_noise` reads
    search: ClassVar[type[Search]] = WheelSearch
    spikes = SPIKES
    sharpening: ClassVar[tuple[str, ...]] = ("kappa",)
    follows: Mapping[str, str] = {"sd_degrees": "kappa"}
    derived_labels: ClassVar[Mapping[str, str]] = {
        "p_guess": "Guessing",
        "sd_degrees": "SD of remembered responses",
    }
    effort = (1, 50)  # of `log_noise`
    mixes = True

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
        return {"kappa": 0.0}

    # What follows from it.

    @property
    def swaps(self) -> bool:
        return "offsets" in self.needs

    @property
    def biased(self) -> bool:
        return MU in self.parameters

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
        weights, log_noise = self._sources(values, x, display)
        return self._mixture(weights, np.exp(log_noise), ...)

    def likelihood(self, values: Points, trials: Mapping[str, Any]) -> Array:
        some, places = values.differing_in((*self.noise_parameters, MU.name))
        gaps, shares, display = trials["gaps"], trials["bin_shares"], self.display_of(trials)
        if self.biased:
            shifted = versine(trials["errors"] - some[MU.name])
            gaps = np.concatenate([shifted[None], np.repeat(gaps[1:], len(shifted), axis=1)])
        noise = self.log_noise(some, gaps, display.set_size)
        np.exp(noise, out=noise)
        if shares.size > 1:
            noise = noise.reshape(*noise.shape[:3], -1, shares.size) @ shares
        return self._mixture(self.weights(values, display), noise, places, _FLOOR)

    def _mixture(self, weights: Weights, noise: Array, places: Any, floor: float = 0) -> Array:
        """Items lie along the first axis of `noise`. `places` picks along its second."""

        def weighted(weight: Any, curve: Array) -> Array:
            own = curve[places]  # a copy if `places` picks, and then cheaper to use than new memory
            return np.multiply(weight, own, out=None if places is ... else own)

        density = weighted(weights.target, noise[0])
        if len(noise) > 1 and "distances" in self.needs:
            others = along_items(weights.non_targets, noise.ndim - 1)
            density += np.einsum("i...,i...", others, noise[1:, places])
        elif len(noise) > 1:
            density += weighted(weights.non_targets[0], noise[1:].sum(axis=0))
        density += weights.guess * UNIFORM + floor
        return density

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
        reached, centre = weights.target, np.zeros(pick.shape) + values.get(MU.name, 0)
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
        x = x.reshape((1,) * (1 + depth - x.ndim) + x.shape)
        # As in bmm, the bias moves the target's peak and no other.
        deviations = x - values[MU.name] if MU.name in values else x
        if self.swaps and display.set_size > 1:
            others = x - along_items(display.offsets, depth)
            shape = np.broadcast(deviations[0], others[0]).shape
            parts = (np.broadcast_to(part, (len(part), *shape)) for part in (deviations, others))
            deviations = np.concatenate(tuple(parts))
        log_noise = self.log_noise(values, versine(deviations), display.set_size)
        return self.weights(values, display), log_noise

    # What the fitter asks.

    def preparing(self, data: Trials, cells: Cells) -> Job[list[Block]]:
        return prepared.preparing(self, data, cells)

    def display_of(self, trials: Mapping[str, Any]) -> Display:
        """Of prepared trials, whose offsets have gone into their gaps."""
        return Display(range(trials["stratum"] - 1), trials["distances"])

    def strata(self, data: Trials) -> Array:
        """Set sizes. A model that ignores them sees every trial as of size 1."""
        if "set_sizes" in self.needs and data.set_sizes is not None:
            return data.set_sizes.astype(int, copy=False)
        return np.ones(data.size, np.int8)

    def work(self, block: Block, points: int, distinct: Callable[[tuple[str, ...]], int]) -> int:
        items, *_, errors = block.observed["gaps"].shape
        mixing = block.weights.shape[1] * (2 * items if "distances" in self.needs else 2)
        noise = items * errors * self.effort[0] + self.effort[1]
        return distinct((*self.noise_parameters, MU.name)) * noise + points * mixing

    def simulate(self, values: Values, data: Trials, random: Random) -> Trials:
        from cogscope.memory.simulation import responding  # which is built on this class

        return responding(self, values, data, random)

    def mimics_guessing(self, values: Values, stratum: int) -> Any:
        return self.width(values, stratum) > _WIDE

    def reported(self, values: Values, data: Trials) -> dict[str, Any]:
        derived = self.derived(values)
        if "sd" in derived:
            derived["sd_degrees"] = derived.pop("sd") * (data.period / TURN)
        return derived

    def notes(self, data: Trials) -> list[str]:
        if not is_binned(data.resolution):
            return []
        count = round(TURN / data.resolution)
        return [f"With {count} possible responses, each counts as a whole bin."]

    def unsupported(self, data: Trials) -> str | None:
        lone_items = data.set_sizes is not None and not (data.set_sizes > 1).any()
        # Non-targets come first, since they also give the set size.
        for need in () if lone_items else sorted(self.needs, key=lambda need: need != "offsets"):
            if getattr(data, need) is None:
                return f"{self.name} needs {_MISSING[need]}, which these data do not give."
        return None

    def problem(self, data: Trials, rows: Array) -> str:
        """A reader leaves such rows out, but trials can also be made by hand."""
        if not np.isfinite(data.errors[rows]).all():
            return "Some errors are missing."
        for need in self.needs[1:]:
            if (items := getattr(data, need)) is not None and data.set_sizes is not None:
                known = np.isfinite(items[rows]).cumprod(axis=1).sum(axis=1)
                if (known < data.set_sizes[rows] - 1).any():
                    return f"Some trials lack {_MISSING[need]}."
        return ""

    def default_by(self, data: Trials) -> list[str]:
        return [name for name in data.factors if name != "set_size" or not self.spans_set_sizes]

    def seen_from(self, data: Trials, rows: Array) -> tuple[object, Trials]:
        resolution = data.resolution_of(rows)
        same = resolution == data.resolution
        return resolution, data if same else data._replace(resolution=resolution)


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
