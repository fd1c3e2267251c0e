"""The quantities that a fit with formulas gives intervals for, each listed only once."""

from typing import Any, NamedTuple

import numpy as np

from cogscope.inference.regression import LEVELLED, Layout
from cogscope.inference.regression_cells import CellLayout
from cogscope.inference.regression_profiles import Targets
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, Progress
from cogscope.numerics.links import LOGIT, SOFTMAX

_STEP = 1e-4
_TINY = 1e-13
_UNLIMITED = 1e9
_SAFE_LOG = 30.0  # its exponential, and sums of a few, lose nothing to overflow


class _Listed(NamedTuple):
    """One target, or with an array in each field, all of them."""

    peak: Any
    kind: Any  # its parameter if it is linear, or else its place in `joint`
    linear: Any
    low: Any  # an interval that reaches one of these is open
    high: Any
    weights: Array  # of the coordinates
    held_off: Array  # the parameters that are 0 in it


class TargetList:
    """A target is a weighted sum of one parameter's coordinates, or a function of all of them.

    The second kind are `joint`: the shares of a softmax and what they leave, as log odds, and the
    model's `restatements`.
    """

    def __init__(self, layout: Layout) -> None:
        model = layout.model
        self.layout, self.follows = layout, dict(model.follows)
        shares = [name for name in layout.names if model.links[name] is SOFTMAX]
        if len(shares) == 1:
            self.follows[model.remainder] = shares.pop()
        self._shares = [*shares, model.remainder] if shares and model.remainder else shares
        self.joint = [*self._shares, *model.restatements]
        self.coefficients: dict[tuple[int, int], int] = {}  # by person and place: their targets
        self.values: dict[int, dict[str, int]] = {}  # by cell and name
        self._places: dict[Any, int] = {}
        self._listed: list[_Listed] = []

    def listing(self, people: Array, cells: CellLayout | None) -> Job[None]:
        """Fill `coefficients` and, if there are `cells`, `values`. Each of `people` has a peak."""
        layout = self.layout
        for peak, person in enumerate(people.tolist()):
            rows = [each[person].coefficients for each in layout.anchors]
            for place, (j, weights) in enumerate((j, w) for j, own in enumerate(rows) for w in own):
                if weights.size and not np.isnan(weights).any():
                    whole = np.zeros(len(layout.which))
                    whole[layout.spans[j]][: weights.size] = weights
                    target = self._sum(peak, j, whole, -_UNLIMITED, _UNLIMITED)
                    self.coefficients[person, place] = target
            if cells is not None:
                for n in np.flatnonzero(cells.people == person).tolist():
                    self.values[n] = self._cell(peak, cells.loadings[n], cells.applies[n])
            yield Progress(0)
        self._all = _Listed(*map(np.array, zip(*self._listed, strict=True)))
        self._is_share = ~self._all.linear & (self._all.kind < len(self._shares))

    def targets(self) -> Targets:
        peaks, _, linear, low, high, *_ = self._all
        return Targets(peaks, self._measure, np.array([low, high]), linear)

    def natural(self, ends: Array) -> Array:
        """Cells' values on the natural scale, from the targets' own."""
        model, _, held, held_on_link = self.layout.specification
        natural = np.where(self._is_share, LOGIT.inverse(ends), ends)
        for j, name in enumerate(self.layout.names):
            own = self._all.linear & (self._all.kind == j)
            # A share is a ratio of exponentials, which infinity would leave undefined.
            linked = ends[:, own].clip(max=700 if model.links[name] is SOFTMAX else np.inf)
            with np.errstate(over="ignore"):
                natural[:, own] = model.from_link({name: linked, **held_on_link}, held)[name]
        return natural

    def _measure(self, rows: Array, points: Array) -> tuple[Array, Array]:
        layout, weights = self.layout, self._all.weights[rows]
        values = (weights * points).sum(axis=1)
        if (joint := np.flatnonzero(~self._all.linear[rows])).size:
            own, unit = rows[joint], _STEP * np.eye(len(layout.names))
            linked = ((weights * points)[joint] @ layout.membership).clip(-_SAFE_LOG, _SAFE_LOG)
            moves = np.concatenate([0 * unit[:1], unit, -unit])[:, None]
            natural = layout.natural(linked + moves, self._all.held_off[own])
            natural |= layout.model.derived(natural)
            table = np.array([natural[name] for name in self.joint])
            around = table[self._all.kind[own], :, np.arange(len(own))]
            odds = LOGIT.forward(np.clip(around, _TINY, 1 - _TINY))
            around = np.where(self._is_share[own, None], odds, around)
            up, down = np.split(around[:, 1:], 2, axis=1)
            values[joint] = around[:, 0]
            weights[joint] *= ((up - down) / (2 * _STEP))[:, layout.which]
        return values, weights

    def _cell(self, peak: int, loadings: Array, applies: Array) -> dict[str, int]:
        """The targets for a cell's values, by name."""
        layout, places = self.layout, {}
        for j, name in enumerate(layout.names):
            if applies[j] and name not in self.joint:
                weights = loadings * (layout.which == j)
                places[name] = self._sum(peak, j, weights, *layout.edges[:, j])
        is_share = np.array([name in self._shares for name in layout.names], bool)
        of_shares, off = loadings * (is_share & applies)[layout.which], is_share & ~applies
        for kind, name in enumerate(self.joint):
            if name not in layout.names or applies[layout.names.index(name)]:
                weights = of_shares if name in self._shares else loadings
                places[name] = self._add(
                    _Listed(peak, kind, False, -LEVELLED, LEVELLED, weights, off)
                )
        return places

    def _sum(self, peak: int, parameter: int, weights: Array, low: float, high: float) -> int:
        none = np.zeros(len(self.layout.names), bool)
        return self._add(_Listed(peak, parameter, True, low, high, weights, none))

    def _add(self, target: _Listed) -> int:
        weights = np.round(target.weights, 9) + 0.0
        key = *target[:3], weights.tobytes(), target.held_off.tobytes()
        if key not in self._places:
            self._places[key] = len(self._listed)
            self._listed.append(target)
        return self._places[key]
