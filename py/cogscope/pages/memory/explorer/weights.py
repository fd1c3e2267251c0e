"""The figure of how often each source gives the response."""

import numpy as np

from cogscope.figures import Axis, Figure, Mark, Rects, Rows, Segments, Text, categories
from cogscope.memory.models import Model, Weights
from cogscope.pages.memory.explorer.feature import item_names

PANEL_HEIGHT = 160  # of every figure in the row under the distribution
_SHARES = Axis(0, 1.15, hidden=True)  # the bars carry their numbers, and need all the width


def weights_figure(model: Model, now: Weights, start: Weights, width: int) -> Figure:
    shares, before = (
        [float(w.target), *(w.non_targets.tolist() if model.swaps else ()), float(w.guess)]
        for w in (now, start)
    )
    places = np.arange(len(shares), dtype=float)
    left, right = places - 0.36, places + 0.36
    crowded = len(shares) > 6
    ends = ("T", "G") if crowded else ("Target", "Guess")
    names = [ends[0], *map(str, range(1, len(shares) - 1)), ends[1]]
    marks: list[Mark] = [Segments(-0.5, (0.5, 1), len(shares) - 0.5, (0.5, 1), "faint")]
    marks += [Text(-0.5, y, text, "muted", "end", -5, size=12) for y, text in ((0, "0"), (1, "1"))]
    marks += [
        Rects(left[part], right[part], 0, shares[part], colour, name, 0.75)
        for part, colour, name in (
            (slice(1), "blue", "Target"),
            (slice(1, -1), "orange", "Non-target"),
            (slice(-1, None), "grey", "Guessing"),
        )
    ]
    marks.append(Segments(left, before, right, before, "ink", "Start values", 1.25, "dashed"))
    for place, (share, earlier) in enumerate(zip(shares, before, strict=True)):
        height = earlier if 0 < earlier - share < 0.16 else share  # clear of the dashes
        marks.append(Text(place, height, f"{share:.2f}", dy=-9, size=12 - crowded))
    others = ", ".join(f"{share:.2f}" for share in shares[1:-1])
    swaps = f"Non-targets {others}. " if others else ""
    summary = f"Target {shares[0]:.2f}. {swaps}Guessing {shares[-1]:.2f}."
    axes = categories(names), _SHARES

    def table() -> list[Rows]:
        sources = [*item_names(len(shares) - 1), "Guessing"]
        return [{"series": sources, "Share of responses": shares, "At the start values": before}]

    return Figure(
        "Weights", *axes, marks, summary, PANEL_HEIGHT, width=width, legend=False, table=table
    )
