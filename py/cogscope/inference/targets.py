"""The quantities that a fit with formulas gives intervals for, each listed only once."""

from typing import Any

import numpy as np

from cogscope.inference.regression import LEVELLED, Layout
from cogscope.inference.regression_cells import CellLayout
from cogscope.inference.regression_profiles import Targets
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, Progress
from cogscope.numerics.links import LOGIT, SOFTMAX

_STEP = 1e-4
_TINY = 1e-13


class TargetList:
    """A target is a weighted sum of one parameter's coordinates, or a function of all of them.

    The second kind are the shares of a softmax, what they leave, and the model's `restatements`.
    """

    def __init__(self, layout: Layout) -> None:
        model = self.model = layout.model
        self.layout = layout
        shares = [name for name in layout.names if model.links[name] is SOFTMAX]
        self.follows = dict(model.follows)
        if len(shares) == 1:
            self.follows[model.remainder] = shares.pop()
        self.joint = [*shares, model.remainder] if shares and model.remainder else shares
        self._shares = list(self.joint)
        self.joint = [*self.joint, *model.restatements]
        self.coefficients: dict[tuple[int, int], int] = {}  # by person and place: their targets
        self.values: dict[int, dict[str, int]] = {}  # by cell and name
        self._places: dict[Any, int] = {}
        # For each target: its peak, its parameter or place in `joint`, whether it is a sum,
        # whether it is a cell's value, its weights, and which parameters are held off.
        self._listed: list[tuple[int, int, bool, bool, Array, Array]] = []

    def listing(self, people: Array, cells: CellLayout | None) -> Job[None]:
        """Fill `coefficients` and, if there are `cells`, `values`. Each of `people` has a peak."""
        layout = self.layout
        for peak, person in enumerate(people.tolist()):
            own = (
                (j, w) for j, each in enumerate(layout.anchors) for w in each[person].coefficients
            )
            for place, (j, weights) in enumerate(own):
                if weights.size and not np.isnan(weights).any():
                    whole = np.zeros(len(layout.which))
                    whole[layout.spans[j]][: weights.size] = weights
                    self.coefficients[person, place] = self._sum(peak, j, whole)
            if cells is not None:
                for n in np.flatnonzero(cells.people == person).tolist():
                    self.values[n] = self._cell(peak, cells.loadings[n], cells.applies[n])
            yield Progress(0)

    def _sum(self, peak: int, parameter: int, weights: Array, is_value: bool = False) -> int:
        return self._add(
            peak, parameter, True, is_value, weights, np.zeros(len(self.layout.names), bool)
        )

    def _cell(self, peak: int, loadings: Array, applies: Array) -> dict[str, int]:
        """The targets for a cell's values, by name."""
        layout, places = self.layout, {}
        for j, name in enumerate(layout.names):
            if applies[j] and name not in self.joint:
                places[name] = self._sum(peak, j, loadings * (layout.which == j), True)
        involved = np.array([name in self._shares for name in layout.names], bool)
        weights, off = loadings * (involved & applies)[layout.which], involved & ~applies
        for index, name in enumerate(self.joint):
            if name not in self._shares:
                places[name] = self._add(peak, index, False, True, loadings, off)
            elif name not in layout.names or applies[layout.names.index(name)]:
                places[name] = self._add(peak, index, False, True, weights, off)
        return places

    def targets(self) -> Targets:
        layout = self.layout
        peaks, self._kinds, linear, is_value, weights, held_off = map(
            np.array, zip(*self._listed, strict=True)
        )
        self._linear = linear
        self._is_share = ~linear & (self._kinds < len(self._shares))
        limits = layout.edges[:, self._kinds * linear]
        limits = np.where(
            linear, np.where(is_value, limits, [[-1e9], [1e9]]), [[-LEVELLED], [LEVELLED]]
        )
        moves = np.concatenate(
            [
                np.zeros((1, len(layout.names))),
                *(s * np.eye(len(layout.names)) for s in (_STEP, -_STEP)),
            ]
        )

        def measure(rows: Array, points: Array) -> tuple[Array, Array]:
            values, slopes = (weights[rows] * points).sum(axis=1), weights[rows].copy()
            if (bent := np.flatnonzero(~linear[rows])).size:
                own = rows[bent]
                linked = (weights[own] * points[bent]) @ layout.membership
                natural = layout.natural(np.clip(linked, -30, 30) + moves[:, None], held_off[own])
                natural |= self.model.derived(natural)
                shares = np.array([natural[name] for name in self.joint])[
                    self._kinds[own], :, np.arange(len(own))
                ]
                odds = LOGIT.forward(np.clip(shares, _TINY, 1 - _TINY))
                around = np.where(self._is_share[own, None], odds, shares)
                up, down = np.split(around[:, 1:], 2, axis=1)
                values[bent] = around[:, 0]
                slopes[bent] *= ((up - down) / (2 * _STEP))[:, layout.which]
            return values, slopes

        return Targets(peaks, measure, limits, linear)

    def natural(self, ends: Array) -> Array:
        """Cells' values on the natural scale, from the targets' own."""
        layout, natural = self.layout, np.where(self._is_share, LOGIT.inverse(ends), ends)
        _, _, held, held_on_link = layout.specification
        for j, name in enumerate(layout.names):
            own = self._linear & (self._kinds == j)
            linked = (
                ends[:, own].clip(-700, 700) if self.model.links[name] is SOFTMAX else ends[:, own]
            )
            with np.errstate(over="ignore"):
                natural[:, own] = self.model.from_link({name: linked, **held_on_link}, held)[name]
        return natural

    def _add(
        self, peak: int, kind: int, linear: bool, is_value: bool, weights: Array, off: Array
    ) -> int:
        key = peak, kind, linear, (np.round(weights, 9) + 0.0).tobytes(), off.tobytes()
        if key not in self._places:
            self._places[key] = len(self._listed)
            self._listed.append((peak, kind, linear, is_value, weights, off))
        return self._places[key]
