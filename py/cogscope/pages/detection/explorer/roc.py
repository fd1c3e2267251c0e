"""The ROC, and the same curves in z scores."""

from collections.abc import Callable, Sequence

import numpy as np

from cogscope.figures import Axis, Figure, Line, Mark, Points, Segments
from cogscope.numerics.arrays import Array
from cogscope.pages.detection.explorer.quantiles import quantile

Z_END = 3
_TICKS = (0, 0.5, 1)
_RATES = Axis(0, 1, "False-alarm rate", _TICKS), Axis(0, 1, "Hit rate", _TICKS)
_Z_SCORES = tuple(
    Axis(-Z_END, Z_END, f"z({rate} rate)", (-2, 0, 2)) for rate in ("false-alarm", "hit")
)
_CHANCE = Segments(-Z_END, -Z_END, Z_END, Z_END, "grey", opacity=0.5)


class Rates:
    """False-alarm and hit rates in two rows, with a column for each criterion."""

    def __init__(self, rates: Array) -> None:
        self.plain = rates
        # A rate of 0 or 1 has no z score.
        self.z = np.where(np.abs(rates - 0.5) < 0.5 - 1e-12, quantile("normal", rates), np.nan)

    @classmethod
    def above(cls, shares: Array) -> "Rates":
        """From the shares of rising categories, with a column for noise and one for signal."""
        return cls(np.minimum(shares[:0:-1].cumsum(axis=0)[::-1].T, 1))


Layer = tuple[Rates, Callable[[Array, Array], Line | Points]]


def roc_figure(layers: Sequence[Layer], more: Sequence[Mark], summary: str) -> Figure:
    marks = [_CHANCE, *(draw(*rates.plain) for rates, draw in layers), *more]
    return _figure("ROC", _RATES, marks, summary)


def z_figure(layers: Sequence[Layer], more: Sequence[Mark], summary: str) -> Figure:
    drawn = [draw(*rates.z) for rates, draw in layers]
    marks = [_CHANCE, *(_inside(m) if isinstance(m, Points) else m for m in drawn), *more]
    return _figure("zROC", _Z_SCORES, marks, summary)._replace(table=lambda: drawn)


def _inside(points: Points) -> Points:
    """Painters clip curves, but not points."""
    seen = np.maximum(np.abs(points.x), np.abs(points.y)) <= Z_END
    return points._replace(x=np.where(seen, points.x, np.nan))


def _figure(title: str, axes: Sequence[Axis], marks: list[Mark], summary: str) -> Figure:
    x, y = axes
    return Figure(title, x, y, marks, summary, 272, 1.06, width=280, action="drag", pointer="drag")
