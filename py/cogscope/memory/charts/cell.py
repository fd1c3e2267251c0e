"""The probable source of each response in one cell."""

import numpy as np

from cogscope.figures import Axis, Figure, Points
from cogscope.memory.charts.errors import error_axis
from cogscope.memory.trials import Trials
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN

_MOST_POINTS = 1_000
SOURCES = (
    ("Target", "blue", "circle"),
    ("Swap", "orange", "diamond"),
    ("Guess", "grey", "square"),
)


def sources_figure(trials: Trials, shares: Array) -> Figure:
    x, step = trials.errors * (trials.period / TURN), 1 + trials.size // _MOST_POINTS
    every = [
        Points(x, own, colour, name, shape, 3, opacity=0.6)
        for (name, colour, shape), own in zip(SOURCES, shares.T, strict=True)
        if own.any()
    ]
    marks = [points._replace(x=x[::step], y=np.asarray(points.y)[::step]) for points in every]
    target, swap, guess = shares.sum(axis=0)
    summary = f"About {target:.0f} target responses, {swap:.0f} swaps and {guess:.0f} guesses."
    y = Axis(0, 1, "Probability")
    return Figure(
        "Where each response came from",
        error_axis(trials.period),
        y,
        marks,
        summary,
        250,
        table=lambda: every,
    )
