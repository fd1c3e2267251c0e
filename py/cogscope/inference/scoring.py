"""The log-likelihood of given values, for a slider, a surface or a test."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cogscope.inference.likelihood import Likelihood
from cogscope.modelling.cells import Cells
from cogscope.modelling.model import Model, Values
from cogscope.numerics.jobs import Job, finish


def scoring(model: Model, data: Any) -> Job[Callable[[Values], Job[Any]]]:
    """`scorer`, with the preparation and each score as a job."""
    model, rows = model.suited_to(data), np.arange(data.size)
    likelihood = yield from Likelihood.preparing(model, data, Cells.of([rows]))
    constant = model.log_constant(data, rows)

    def score(values: Values) -> Job[Any]:
        arrays = {name: np.asarray(value, dtype=float) for name, value in values.items()}
        shape = np.broadcast(*arrays.values()).shape
        legal = ~np.broadcast_to(model.clashes(arrays), shape)
        own = {
            name: np.broadcast_to(value, shape)[legal] if value.ndim else value
            for name, value in arrays.items()
        }
        heights = np.full(shape, -np.inf)
        heights[legal] = constant + (yield from likelihood.scoring(np.zeros(legal.sum(), int), own))
        return heights if shape else float(heights)

    return score


def scorer(model: Model, data: Any) -> Callable[[Values], Any]:
    """`log_likelihood` with the trials prepared once."""
    score = finish(scoring(model, data))
    return lambda values: finish(score(values))


def log_likelihood(model: Model, values: Values, data: Any) -> Any:
    """Arrays of values give an array, with -inf where they conflict."""
    return scorer(model, data)(values)
