"""Simulated experiments: random displays, and a model's responses to them."""

import numpy as np

from cogscope.memory.models.base import Display, Model, Values
from cogscope.memory.trials import Trials
from cogscope.modelling.cells import Cells, ranks
from cogscope.modelling.padded import pad
from cogscope.numerics.arrays import Array, ArrayLike, distinct
from cogscope.numerics.circular import TURN, wrap
from cogscope.numerics.streams import Random, permutation

_PLACES = 13
_ROWS_AT_ONCE = 200
_LINE_COST = 100  # in trials


def simulate(model: Model, values: Values, set_sizes: ArrayLike, random: Random) -> Trials:
    """One trial for each set size given. A value is a number, or an array with one for each trial.

    Items take any colour. They stand on a circle, at places drawn from 13 evenly spaced ones (more
    for larger displays), and distances are arcs in radians.
    """
    sizes = np.asarray(set_sizes, dtype=int)
    checked = model.check(values)
    largest = int(sizes.max(initial=1))
    errors = np.empty(sizes.size)
    offsets, distances = np.full((2, sizes.size, largest - 1), np.nan)
    places = max(_PLACES, largest)
    for size in distinct(sizes).tolist():
        rows = np.flatnonzero(sizes == size)
        colours = (random.random((rows.size, size - 1)) - 0.5) * TURN
        steps = 1 + permutation(random, (rows.size, places - 1))[:, : size - 1]
        arcs = np.abs(wrap(steps * (TURN / places)))
        own = {name: value[rows] if value.ndim else value for name, value in checked.items()}
        uniforms = random.random((2, rows.size))
        errors[rows] = sample_each(model, own, Display(colours.T, arcs.T), uniforms)
        offsets[rows, : size - 1], distances[rows, : size - 1] = colours, arcs
    return Trials(errors, sizes, offsets, distances)


def responding(model: Model, values: Values, trials: Trials, random: Random) -> Trials:
    """New responses to the same displays, on the same grid."""
    errors, uniforms = np.empty(trials.size), random.random((2, trials.size))
    # Trials with the same values are laid in lines, which share the costly part of sampling.
    kinds = np.zeros(trials.size, np.int64)
    for value in values.values():
        if np.ndim(value):
            kinds = ranks(kinds * trials.size + ranks(value))
    alike = Cells.by_code(kinds)
    for size, rows, owners, weights in model.by_stratum(trials._replace(weights=None), alike):
        padding = pad(rows, owners, weights, alike.total, _LINE_COST)
        for first in range(0, len(padding.rows), _ROWS_AT_ONCE):
            span = slice(first, first + _ROWS_AT_ONCE)
            lines = padding.rows[span]
            offsets, distances = (
                items[lines, : size - 1].transpose(2, 0, 1)
                if items is not None and need in model.needs
                else np.zeros(size - 1)
                for need, items in (("offsets", trials.offsets), ("distances", trials.distances))
            )
            own = {
                n: value[lines[:, :1]] if np.ndim(value) else value for n, value in values.items()
            }
            drawn = model.sample(own, uniforms[:, lines], Display(offsets, distances))
            real = padding.weights[span] > 0
            errors[lines[real]] = drawn[real]
    steps = trials.resolution if trials.resolutions is None else trials.resolutions
    # Measured from the real response, since a grid need not pass through the target.
    moves = np.rint((errors - trials.errors) / np.where(steps, steps, 1)) * steps
    return trials._replace(errors=wrap(np.where(steps, trials.errors + moves, errors)))


def sample_each(model: Model, values: Values, display: Display, uniforms: Array) -> Array:
    """`Model.sample`, where values and displays may differ between trials along a last axis."""
    n = uniforms.shape[1]
    if n == 0:
        return np.empty(0)
    varying = {name: value for name, value in values.items() if np.ndim(value)}
    # Runs of trials with equal values become rows, which share the costly part of sampling.
    changes = [np.flatnonzero(np.diff(value)) + 1 for value in varying.values()]
    length = int(np.gcd.reduce(np.concatenate([[n], *changes])))
    parts = []
    for first in range(0, n, length * _ROWS_AT_ONCE):
        span = slice(first, first + length * _ROWS_AT_ONCE)
        rows = {name: value[span][::length, None] for name, value in varying.items()}
        items = Display(*(_in_rows(part, span, length) for part in display))
        parts.append(model.sample({**values, **rows}, _in_rows(uniforms, span, length), items))
    return np.concatenate(parts, axis=None)


def _in_rows(array: Array, span: slice, length: int) -> Array:
    if np.ndim(array) < 2:
        return array
    part = array[:, span]
    return part.reshape(len(part), part.shape[1] // length, length)
