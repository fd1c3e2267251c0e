"""One trial worked through, from the numbers in the file to the angles that are fitted."""

import math
from typing import Any

import numpy as np

from cogscope.figures import Axis, Figure, Line, Mark, Points, Rows, Segments, Text
from cogscope.figures.tabular import true_minus
from cogscope.figures.wording import significant
from cogscope.memory.reading.options import UNITS
from cogscope.memory.reading.reader import Reading
from cogscope.memory.trials import Trials
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN, wrap

_SQUARE = Axis(-1.42, 1.42, hidden=True)
_CANDIDATES = 3_000
_RIM = np.linspace(0, TURN, 91)


def telling_trials(trials: Trials) -> Array:
    """Trials in the order worth showing: first those with few items and an error easy to see."""
    first = trials.select(slice(_CANDIDATES))
    awkward = np.abs(np.abs(first.errors) - 1.2)
    if first.offsets is not None and first.set_sizes is not None:
        nearest = np.fmin.reduce(np.abs(wrap(first.errors[:, None] - first.offsets)), 1, initial=9)
        awkward = awkward + 2 * np.abs(nearest - 0.2) + np.abs(first.set_sizes - 3) / 2
    return np.argsort(awkward, kind="stable")


def degrees(angle: float, trials: Trials) -> str:
    """A signed angle in the task's own degrees."""
    text = f"{wrap(angle) * trials.period / TURN:+z.1f}".removesuffix(".0")
    return true_minus(text) + "°"


def worked_steps(reading: Reading, trial: int) -> list[str]:
    trials, part = reading.trials, reading.parts[reading.files[trial]]
    sheet, columns, index = part.sheet, part.columns, int(reading.indices[trial])
    error = trials.errors[trial]

    def cell(column: str | None) -> str:
        name = column if sheet.headed else f"column {column}"
        return f"{name} = {significant(sheet.numbers(column or '')[index])}"

    given = cell(columns.error or columns.response)
    given += "" if columns.error else f" and {cell(columns.target)}"
    unit = reading.interpretation.unit
    if unit not in UNITS.values():
        given += f", and one step is {significant(unit.period / unit.turn)}°"
    if reading.interpretation.mirrored:
        given += ", with the response measured the opposite way"
    steps = [f"{sheet.where(index)} has {given}, so the error is {degrees(error, trials)}."]
    if trials.period != 360:
        doubled = degrees(error, trials._replace(period=360))
        steps.append(f"Orientations repeat after 180°, so the models see twice that: {doubled}.")
    shown = [c for c, used in zip(columns.non_targets, part.used, strict=True) if used[index]]
    if shown and trials.offsets is not None:
        offsets = trials.offsets[trial, : len(shown)]
        near = int(np.abs(wrap(error - offsets)).argmin())
        steps.append(
            f"The non-target nearest the response, {cell(shown[near])}, lies "
            f"{degrees(offsets[near], trials)} from the target. The response lies "
            f"{degrees(error - offsets[near], trials)} from it."
        )
    return steps


def wheel(reading: Reading, trial: int) -> Figure:
    """Angles run clockwise from the top. Without a target column, the target stands there."""
    trials = reading.trials
    target = 0.0 if reading.targets is None else float(reading.targets[trial])
    error = float(trials.errors[trial])
    offsets = np.zeros(0) if trials.offsets is None else trials.offsets[trial]
    items = target + offsets[~np.isnan(offsets)]
    ends = np.array([target, target + error])
    marks: list[Mark] = [Line(*_at(_RIM, 1), "faint", width=8)]
    for quarter in range(4):
        label = f"{significant(quarter * trials.period / 4)}°"
        marks.append(Text(*_at(quarter * math.pi / 2, 1.24), label, "muted", size=12))
    marks += [
        Segments(0, 0, *_at(ends, 1), "grey", dash="dotted"),
        Line(*_at(target + error * _RIM / TURN, 0.45), "ink"),
        Text(*_at(target + error / 2, 0.69), degrees(error, trials), bold=True),
        Points(*_at(ends[:1], 1), "blue", "Target", radius=8),
    ]
    if len(items):
        marks.append(Points(*_at(items, 1), "orange", "Non-targets", "diamond", 7))
    marks.append(Points(*_at(ends[1:], 1), "ink", "Response", "cross", 7))
    summary = " ".join(worked_steps(reading, trial))

    def table() -> list[Rows]:
        names = ["Target", *["Non-target"] * len(items), "Response"]
        apart, scale = np.array([0, *offsets[~np.isnan(offsets)], error]), trials.period / TURN
        angles = np.round((target + apart) * scale, 10) % trials.period
        rows: Rows = {"series": names, "From the target (°)": np.round(wrap(apart) * scale, 10)}
        return [rows if reading.targets is None else rows | {"On the wheel (°)": angles}]

    return Figure(
        "One trial on the wheel", _SQUARE, _SQUARE, marks, summary, 250, aspect=1, table=table
    )


def _at(angle: Array | float, radius: float) -> tuple[Any, Any]:
    return radius * np.sin(angle), radius * np.cos(angle)
