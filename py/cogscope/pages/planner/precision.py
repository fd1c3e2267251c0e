"""Error against the number of trials, and the number that a margin needs."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from cogscope.figures import Axis, Figure, Mark, Segments, Text
from cogscope.figures.html import h
from cogscope.figures.tabular import table
from cogscope.figures.wording import significant
from cogscope.memory.planning.precision import Precision
from cogscope.numerics.inference import Interval
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot
from cogscope.pages.planner.parts import BRACKETS, banded, bracketed, rough, series


def answer(study: Precision, state: Mapping[str, Any]) -> View:
    name, margin, counts = state["focus"], state["margin"], study.counts
    index, planned = list(study.design.ranges).index(name), counts.index(study.design.trials)
    x = Axis(counts[0] / 1.15, counts[-1] * 1.15, "Trials per set size", tuple(counts), log=True)
    marks: list[Mark] = []
    rows, heights, beyond = [], [margin], False

    def trials(count: float) -> str:
        return f"≤ {counts[0]}" if count <= counts[0] else rough(math.ceil(count))

    for style in series(study.design, index):
        curve, needed = study.margins(style.cell, index), study.needed(style.cell, index, margin)
        marks += banded(counts, curve, style)
        heights += [height for height in np.ravel(curve).tolist() if height > 0]
        beyond |= needed.high > counts[-1]
        now = Interval(*(part[planned] for part in curve))
        rows.append([style.name, bracketed(now), bracketed(needed, trials)])
    # An estimate that runs off to its limit can be millions out.
    top = min(max(*heights, 2 * margin), 100 * max(min(heights), margin))
    y = Axis(min(*heights, margin / 1.5) / 1.2, top * 1.2, f"Margin of error in {name}", log=True)
    marks += [
        Segments(x.low, margin, x.high, margin, dash="dashed"),
        Text(x.low, margin, f"wanted: ±{significant(margin)}", anchor="start", dx=6, dy=11),
    ]
    summary = f"The margin against the number of trials, with {rough(margin)} marked."
    figure = Figure(
        f"9 in 10 estimates of {name} lie within this margin",
        x,
        y,
        marks,
        summary,
        300,
        width=860,
        legend=len(rows) > 1,
    )
    header = [
        "Fit",
        f"Margin with {study.design.trials:,} trials",
        f"Trials needed for ±{significant(margin)}",
    ]
    extended = f"Numbers above {counts[-1]:,} assume that four times the trials halve the margin."
    whole = h(
        "div.stack",
        table("Are there enough trials?", header, rows),
        h("p.note", extended) if beyond else None,
        slot("margins"),
        BRACKETS,
    )
    return {"answer": whole, "margins": figure}
