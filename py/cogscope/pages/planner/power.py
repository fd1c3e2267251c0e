"""Power against the number of participants."""

from collections.abc import Mapping
from typing import Any

from cogscope.figures import Axis, Figure, Mark, Segments, Text
from cogscope.figures.html import h
from cogscope.figures.tabular import table
from cogscope.figures.wording import significant
from cogscope.memory.planning.power import Power
from cogscope.numerics.inference import Interval
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot
from cogscope.pages.planner.parts import BRACKETS, banded, bracketed, series

_USUAL_GOAL = 80


def answer(study: Power, state: Mapping[str, Any]) -> View:
    (name, difference, people, paired), alpha = study.contrast, state["alpha"]
    x = Axis(0, people * 1.04, "Participants per condition", tuple(study.counts))
    marks: list[Mark] = [
        Segments(
            0, [_USUAL_GOAL, 100 * alpha], x.high, [_USUAL_GOAL, 100 * alpha], "grey", dash="dashed"
        ),
        Text(0, _USUAL_GOAL, "a common goal", "muted", "start", dx=6, dy=-10),
        Text(x.high, 100 * alpha, "significance level", "muted", "end", dx=-4, dy=-10),
    ]
    rows = []
    for style in series(study.design, list(study.design.ranges).index(name)):
        curve = Interval(*(100 * part for part in study.power(style.cell, alpha)))
        marks += banded(study.counts, curve, style)
        last = Interval(*(part[-1] for part in curve))
        rows.append([style.name, bracketed(last, "{:.1f}%".format)])
    test = "paired t test" if paired else "Welch t test"
    title = f"Power to find a difference of {significant(difference)} in {name}"
    summary = f"The share of {study.experiments:,} simulated experiments with a significant {test}."
    figure = Figure(
        title,
        x,
        Axis(0, 100, "Power", suffix="%"),
        marks,
        summary,
        300,
        width=860,
        legend=len(rows) > 1,
    )
    header = ["Fit", f"Power with {people} per condition"]
    whole = h(
        "div.stack",
        h("div.slim", table(f"Two-sided {test} on the estimates", header, rows)),
        slot("power"),
        BRACKETS,
    )
    return {"answer": whole, "power": figure}
