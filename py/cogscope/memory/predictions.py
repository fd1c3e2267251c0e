"""What a model says about some trials. A value is a number, or has one for each trial."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cogscope.memory.models import Display, Model, Values
from cogscope.memory.models.base import MU, along_items
from cogscope.memory.models.resolution import bin_nodes
from cogscope.memory.trials import Trials
from cogscope.numerics.arrays import Array, ArrayLike, distinct
from cogscope.numerics.circular import TURN, UNIFORM, versine

# Thirds of a degree: no point lies on the border between two of TCC's options.
_GRID = 1080


def source_probabilities(model: Model, values: Values, trials: Trials) -> Array:
    """For each trial, the probabilities that it was a target response, a swap and a guess."""
    shifts, shares = bin_nodes(trials.resolution)
    found = np.empty((trials.size, 3))
    for rows, display in _displays(trials):
        errors = trials.errors[rows] + shifts[:, None]
        logs = model.log_components(values_on(values, rows), errors, display)
        parts = shares @ np.exp(logs - logs.max(axis=(0, 1)))
        found[rows] = np.stack([parts[0], parts[1:-1].sum(axis=0), parts[-1]], axis=1)
    return found / found.sum(axis=1, keepdims=True)


def predicted(model: Model, values: Values, trials: Trials, x: ArrayLike) -> Array:
    """The density of errors at `x`, averaged over the trials' displays."""
    if _vary(values):
        return _trial_by_trial(model, values, trials, x, np.zeros((trials.size, 1)))
    curve = _Curve(model, values, x, values.get(MU.name, 0.0))
    for rows, display in _displays(trials):
        weights = model.weights(values, display)
        curve.add(display, rows.size, weights.target, weights.guess)
        if model.swaps and display.set_size > 1:
            curve.add_shifted(display, display.offsets, along_items(weights.non_targets, 1))
    return curve.density()


def predicted_around_non_targets(
    model: Model, values: Values, trials: Trials, x: ArrayLike
) -> Array:
    """The density of response minus non-target at `x`, over every non-target. NaN with none."""
    if _vary(values) and trials.offsets is not None:
        return _trial_by_trial(model, values, trials, x, trials.offsets)
    curve = _Curve(model, values, x)
    for rows, display in _displays(trials):
        if display.set_size == 1 or trials.offsets is None:
            continue
        weights, offsets = model.weights(values, display), display.offsets
        others = along_items(weights.non_targets, 1)
        for item, offset in enumerate(offsets):
            curve.add(display, rows.size, others[item], weights.guess)
            curve.add_shifted(display, values.get(MU.name, 0.0) - offset, weights.target)
        if model.swaps:
            one, other = np.nonzero(~np.eye(len(offsets), dtype=bool))
            curve.add_shifted(display, offsets[other] - offsets[one], others[other])
    return curve.density()


def values_on(values: Values, rows: Array | slice) -> dict[str, Any]:
    """Those of some trials, as one number where they all agree, which is far less work."""
    own = {name: value[rows] if np.ndim(value) else value for name, value in values.items()}
    return {
        name: value[0] if np.ndim(value) and (value == value[0]).all() else value
        for name, value in own.items()
    }


def rows_a_step(values: Values) -> int:
    """How many trials a job may take on between two yields."""
    return 40 if _vary(values) else 1_000


def _vary(values: Values) -> bool:
    return any(map(np.ndim, values.values()))


def _trial_by_trial(
    model: Model, values: Values, trials: Trials, x: ArrayLike, origins: Array
) -> Array:
    """The mean density at `x` from each of the trials' `origins` that is not NaN."""
    x = np.asarray(x, dtype=float)
    total, count = np.zeros(x.size), 0
    for rows, display in _displays(trials):
        own = values_on(values, rows)
        for origin in origins[rows].T:
            if (known := np.isfinite(origin)).any():
                errors = x.reshape(-1, 1) + np.where(known, origin, 0)
                total += model.density(own, errors, display) @ known
                count += known.sum()
    return (total / (count or np.nan)).reshape(x.shape)


def _displays(trials: Trials) -> Iterator[tuple[Array, Display]]:
    sizes = np.ones(trials.size, int) if trials.set_sizes is None else trials.set_sizes.astype(int)
    for size in distinct(sizes).tolist():
        rows = np.flatnonzero(sizes == size)
        offsets, distances = (
            None if items is None else items[rows, : size - 1].T
            for items in (trials.offsets, trials.distances)
        )
        yield rows, Display(range(size - 1) if offsets is None else offsets, distances)


class _Curve:
    """A sum of noise curves. Those off `centre` are gathered on a grid, so their number is free."""

    def __init__(self, model: Model, values: Values, x: ArrayLike, centre: float = 0.0) -> None:
        self.model, self.values, self.x = model, values, np.asarray(x, dtype=float)
        self.centre = centre
        self.count, self.floor = 0, 0.0
        self.centred: dict[int, float] = {}
        self.shifted: dict[int, Array] = {}

    def add(self, display: Display, count: int, centred: Any, guess: Any) -> None:
        size = display.set_size
        self.count += count
        self.floor += np.mean(guess) * count * UNIFORM
        self.centred[size] = self.centred.get(size, 0.0) + np.mean(centred) * count

    def add_shifted(self, display: Display, centres: Array, weights: Any) -> None:
        known = np.isfinite(centres)
        cell, part = np.divmod(centres[known] * (_GRID / TURN), 1)
        cell, weights = cell.astype(int), np.broadcast_to(weights, centres.shape)[known]
        masses = np.bincount(cell % _GRID, weights * (1 - part), _GRID)
        masses = masses + np.bincount((cell + 1) % _GRID, weights * part, _GRID)
        self.shifted[display.set_size] = self.shifted.get(display.set_size, 0.0) + masses

    def density(self) -> Array:
        if not self.count:
            return np.full(self.x.shape, np.nan)
        total, grid = np.full(self.x.shape, self.floor), np.arange(_GRID) * (TURN / _GRID)
        for size, weight in self.centred.items():
            total += weight * self._noise(self.x - self.centre, size)
        # Set sizes with the same noise share one convolution, which is most of the work.
        pooled: dict[bytes, Array] = {}
        for size, masses in self.shifted.items():
            noise = self._noise(grid, size).tobytes()
            pooled[noise] = masses + pooled.get(noise, 0.0)
        for noise, masses in pooled.items():
            spread = np.convolve(
                np.concatenate([masses[1:], masses]), np.frombuffer(noise), "valid"
            )
            total += np.interp(self.x, grid, spread, period=TURN)
        return total / self.count

    def _noise(self, x: Array, set_size: int) -> Array:
        return np.exp(self.model.log_noise(self.values, versine(x), set_size))
