"""A participant's answers beside the fitted model."""

import numpy as np

from cogscope.detection.charts import roc_figure
from cogscope.detection.measures import roc_points
from cogscope.detection.task.design import Design
from cogscope.figures import Axis, Figure, Line, Mark, Points
from cogscope.figures.palette import SERIES, SHAPES
from cogscope.figures.wording import percent
from cogscope.inference.cell import CellFit
from cogscope.inference.fits import Fits
from cogscope.results.study import usable

_REACH = np.linspace(-5, 5, 81)  # of the criterion about each distribution's centre, in its SDs


def own_roc(design: Design, fits: Fits, cell: CellFit) -> Figure:
    """Each block's points, and the curve that `cell`'s criterion would trace if it moved."""
    model, values = fits.model, cell.complete
    marks: list[Line | Points] = []
    if usable(cell):
        cuts = np.sort(np.append(_REACH, model.separation(values) + model.sdratio(values) * _REACH))
        x, y = (np.exp(model.log_shares(values, cuts[None], old)[1]).ravel() for old in (0, 1))
        marks.append(Line(x, y, "ink", "Model"))
    rows, said = {own.key.get("condition", ""): own.rows for own in fits.cells}, []
    for block, colour, shape in zip(design.blocks, SERIES, SHAPES, strict=False):
        name = block.name.capitalize() or "You"
        (x,), (y,) = roc_points(fits.trials.pooled(rows[block.name])[None])
        marks.append(Points(x, y, colour, name, shape, 5))
        middle = design.options // 2 - 1
        said.append(f"{name}: {percent(y[middle])} hits, {percent(x[middle])} false alarms.")
    return roc_figure(marks, " ".join(said))._replace(title="Your ROC", height=400)


def accuracy_figure(design: Design, fits: Fits, cell: CellFit) -> Figure:
    """The model turns an accuracy into a sensitivity along this curve."""
    wrong, right = fits.trials.pooled()[1]
    share, d = right / (wrong + right), cell.complete["d"]
    along = np.linspace(min(np.floor(d), 0), max(np.ceil(d), 4), 81)
    curve = fits.model.probabilities({"d": along}, m=design.m)[1]
    marks: list[Mark] = [
        Line(along[[0, -1]], [100 / design.m] * 2, "grey", "Guessing", 1.5, "dashed"),
        Line(along, 100 * curve, "ink", "Model"),
        Points(d, 100 * share, "blue", "You", radius=6),
    ]
    axes = Axis(along[0], along[-1], "Sensitivity d"), Axis(0, 100, "Correct", suffix="%")
    summary = f"Accuracy rises with sensitivity. Yours was {percent(share)}."
    return Figure("Your accuracy", *axes, marks, summary, 340)
