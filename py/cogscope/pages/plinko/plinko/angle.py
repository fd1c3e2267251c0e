"""The small figure that explains angular similarity."""

import math

import numpy as np

from cogscope.figures import Area, Axis, Figure, Line, Mark, Points, Rows, Text
from cogscope.figures.wording import equation, significant

_QUARTER = np.linspace(0, math.pi / 2, 25)
_FRAME: list[Mark] = [
    Line([0, *np.cos(_QUARTER), 0], [0, *np.sin(_QUARTER), 0], "faint", width=1.5),
    Text(0, 1, "90°: no overlap", "muted", "start", dy=-11, size=12),
]


def angle_figure(similarity: float | None, target: str) -> Figure:
    """Two lists of heights are two arrows. This shows the plane in which they both lie."""
    marks = [
        *_FRAME,
        Line([0, 1], [0, 0], "ink", dash="dashed"),
        Text(0.5, 0, target, dy=13, size=12),
    ]
    rows: Rows = {"series": target, "Angle (°)": 0, "Similarity": 1}
    lines = ["Draw some bars", "to see the angle."]
    summary = "There are no bars to compare yet."
    if similarity is not None:
        degrees = 90 * (1 - similarity)
        x, y = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        arc = _QUARTER * (1 - similarity)
        across = np.concatenate([[0], 0.45 * np.cos(arc[::-1])])
        marks += [
            Area(across, 0, np.concatenate([[0], 0.45 * np.sin(arc[::-1])]), "blue"),
            Line([0, x], [0, y], "blue", width=2.5),
            Points(x, y, "blue", "Your bars"),
            Text(x, y, "you", "blue", "start", 8, 2 + 8 * y**8, 12, True),
        ]
        rows = {
            "series": [target, "Your bars"],
            "Angle (°)": [0, degrees],
            "Similarity": [1, similarity],
        }
        lines = [
            f"Angle {significant(round(degrees, 2))}°",
            equation("1 − {}/90", lambda a: 1 - a / 90, degrees),
        ]
        summary = f"The angle is {degrees:.0f} degrees, so the similarity is {similarity:.2f}."
    marks += [Text(1.5, 0.75 - 0.22 * row, text, anchor="start") for row, text in enumerate(lines)]
    across_axis = Axis(-0.06, 2.94, "Along the truth", hidden=True)
    up = Axis(-0.22, 1.22, "Away from it", hidden=True)
    title = "Angular similarity"
    return Figure(
        title,
        across_axis,
        up,
        marks,
        summary,
        150,
        1.44 / 3,
        320,
        legend=False,
        table=lambda: [rows],
    )
