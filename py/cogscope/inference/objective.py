"""A cell's likelihood as the optimiser sees it: in a model's search coordinates, inside boxes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cogscope.inference.likelihood import Likelihood
from cogscope.modelling.search import Search
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job
from cogscope.numerics.newton import Derivatives, Iterate, maximising


def inward_steps(points: Array, low: Array, high: Array, step: float) -> Array:
    """Steps towards the middle of the box, so that no model is asked about illegal values."""
    return np.minimum(step, (high - low) / 4) * np.where(points > (low + high) / 2, -1, 1)


class Objective:
    """Tables of values and of points have a column for each parameter. See `Search` for `lead`."""

    def __init__(self, likelihood: Likelihood, search: Search, lead: str = "") -> None:
        self.likelihood, self.search, self.lead = likelihood, search, lead
        self._scales = np.array([search.scales[name] for name in search.names])

    def named(self, table: Array) -> dict[str, Any]:
        return {name: table[..., index] for index, name in enumerate(self.search.names)}

    def points(self, table: Array) -> Array:
        return self._stacked(self.search.encode(self.named(table), self.lead)) * self._scales

    def values(self, points: Array) -> dict[str, Any]:
        return self.search.decode(self.named(points / self._scales), self.lead)

    def table(self, points: Array) -> Array:
        return self._stacked(self.values(points))

    def box(self, lows: Array, highs: Array) -> tuple[Array, Array]:
        """Each coordinate is highest where its parameter is, with the others at their lowest."""
        corners = np.where(np.eye(lows.shape[1], dtype=bool), highs[:, None], lows[:, None])
        return self.points(lows), self.points(corners).diagonal(axis1=1, axis2=2).copy()

    def differentiating(
        self, cells: Array, points: Array, low: Array, high: Array
    ) -> Job[Derivatives]:
        steps, search = inward_steps(points, low, high, self.search.step), self.search
        return self.likelihood.differentiating(
            cells, points, steps, self.values, search, search.names
        )

    def maximising(
        self,
        cells: Array,
        starts: Array,
        box: tuple[Array, Array],
        tolerance: float,
        abandon: Callable[[Iterate], Array] | None = None,
    ) -> Job[Iterate]:
        def differentiate(rows: Array, points: Array) -> Job[Derivatives]:
            return self.differentiating(cells[rows], points, box[0][rows], box[1][rows])

        return maximising(differentiate, starts, *box, tolerance, abandon)

    def _stacked(self, columns: dict[str, Any]) -> Array:
        return np.stack([columns[name] for name in self.search.names], axis=-1)
