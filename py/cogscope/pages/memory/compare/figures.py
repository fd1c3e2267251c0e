"""The truth beside one imitator, and the difference between them."""

import numpy as np

from cogscope.figures import Area, Axis, Figure, Line, Mark, Segments, Text
from cogscope.figures.wording import significant
from cogscope.memory.imitation import ERRORS, Imitation
from cogscope.numerics.circular import UNIFORM
from cogscope.pages.memory.explorer.distribution import Curve
from cogscope.pages.memory.explorer.feature import Feature

_WIDTH = 480
_FAINTEST = 0.001


def overlay_marks(truth: Curve, imitation: Imitation, feature: Feature) -> list[Mark]:
    x, true_x = ERRORS * feature.degrees(1), truth.degrees(feature)
    return [
        Area(true_x, 0, truth.density, "blue", "Truth", 0.3),
        Line(true_x, truth.density, "blue", width=1.25),
        Line(x, imitation.density, "red", "Imitator", 2.25, "dashed"),
    ]


def overlay_figure(
    truth: Curve, imitation: Imitation, feature: Feature, top: float, log: bool
) -> Figure:
    end, floor = 180 * feature.scale, imitation.guess * UNIFORM
    marks = overlay_marks(truth, imitation, feature)
    marks.append(Segments(-end, floor, end, floor, "ink", "Its “guesses”", 1.5, "dotted"))
    summary = (
        f"At the target the truth’s density is {truth.at_target:.2f} "
        f"and the imitator’s {imitation.density[np.abs(ERRORS).argmin()]:.2f}. "
        f"The imitator puts {imitation.guess:.0%} of responses down to guessing."
    )
    axes = feature.error_axis(), Axis(_FAINTEST if log else 0, top, feature.density_label, log=log)
    return Figure("Predicted errors", *axes, marks, summary, 290, flattest=0.58, width=_WIDTH)


def difference_figure(imitation: Imitation, feature: Feature, top: float) -> Figure:
    x, difference = ERRORS * feature.degrees(1), imitation.difference
    marks: list[Mark] = [
        Area(x, 0, difference, "red", opacity=0.2),
        Line(x, difference, "red", "Imitator minus truth"),
        Text(x[0], top, "too many", "muted", "start", 4, 10, 12),
        Text(x[0], -top, "too few", "muted", "start", 4, -10, 12),
    ]
    worst = np.abs(difference).argmax()
    summary = (
        f"The largest difference is {difference[worst]:z.3f}, at {significant(x[worst])} degrees."
    )
    axes = (
        feature.error_axis(""),
        Axis(-top, top, ticks=(-top, 0, top), quantity=feature.density_label),
    )
    return Figure("Imitator minus truth", *axes, marks, summary, 170, width=_WIDTH, legend=False)
