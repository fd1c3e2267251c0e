"""The model-recovery matrix."""

import math
from collections.abc import Mapping
from typing import Any

from cogscope.figures.html import Html, h
from cogscope.figures.tabular import table
from cogscope.figures.wording import percent
from cogscope.numerics.inference import Interval
from cogscope.pages.kit.page import View
from cogscope.pages.planner.parts import BRACKETS, bracketed
from cogscope.planning.confusion import Confusion


def answer(simulation: Confusion, state: Mapping[str, Any]) -> View:
    criterion = state["criterion"]
    rows = [
        [
            _breakable(true),
            *(_cell(won, true == best) for best, won in zip(simulation.names, row, strict=True)),
        ]
        for true, row in zip(simulation.names, simulation.wins(criterion), strict=True)
    ]
    caption = f"How often each model wins by {criterion.upper()}"
    ranges = "Each model draws its people from the ranges that it starts with on this page"
    own = ", but the design’s own model uses yours." if state["model"] in simulation.names else "."
    whole = h(
        "div.stack",
        h("div.matrix", table(caption, ["True model", *map(_breakable, simulation.names)], rows)),
        h("p.note", "The outlined cells are the right answers. ", ranges, own),
        BRACKETS,
    )
    return {"answer": whole}


def _breakable(name: str) -> str:
    return name.replace("_", "_\N{ZERO WIDTH SPACE}")


def _cell(won: Interval, right: bool) -> Html:
    tint = 0 if math.isnan(won.mean) else round(40 * won.mean)
    return h("div.right" if right else "div", bracketed(won, percent), style=f"--tint:{tint}%")
