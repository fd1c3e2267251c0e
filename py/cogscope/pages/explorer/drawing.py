"""What keeps the figures of all model pages alike."""

from collections.abc import Sequence

from cogscope.figures import Line, nice_ceiling
from cogscope.numerics.arrays import ArrayLike


def roomy_top(peak: float, rungs: Sequence[float] = (0.8, 1.5, 3, 6)) -> float:
    """An end for the axis that leaves a drag some room, and seldom changes."""
    return next((top for top in rungs if top > 1.1 * peak), 0) or nice_ceiling(1.1 * peak)


def start_line(x: ArrayLike, y: ArrayLike) -> Line:
    """A curve as it was at the start values."""
    return Line(x, y, "muted", "Start values", 1.25, "dashed")
