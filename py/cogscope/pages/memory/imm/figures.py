"""The memory display, and activation against distance from the cued place."""

import math
from collections.abc import Sequence

import numpy as np

from cogscope.figures import Area, Axis, Figure, Handle, Line, Mark, Points, Rows, Segments
from cogscope.memory.models import Values
from cogscope.memory.models.imm import activation
from cogscope.pages.memory.explorer.feature import Feature, item_marks, item_names
from cogscope.pages.memory.explorer.weights import PANEL_HEIGHT
from cogscope.pages.memory.explorer.wheel import offset_column, on_circle
from cogscope.pages.memory.imm.places import OnCircle, Places

_SQUARE = Axis(-1.2, 1.2, hidden=True)
_CIRCLE = on_circle(range(0, 361, 6), 1)
_CORNERS = (-1, 1, 1, -1, -1), (-1, -1, 1, 1, -1)
# Without s the cue's activation drops at once, so the second point lies right beside the first.
_DISTANCES = np.concatenate([[0, 1e-9], math.pi * np.linspace(0.02, 1, 50) ** 2])
_DISTANCE = Axis(0, math.pi, "Distance from the cue", (0, 1, 2, 3))


def display_figure(
    places: Places, feature: Feature, offsets: Sequence[float], height: int
) -> Figure:
    (x, y), distances = places.points, places.distances
    edge_x, edge_y = _CIRCLE if isinstance(places, OnCircle) else _CORNERS
    marks = [
        Line(edge_x, edge_y, "grey", width=1),
        *item_marks(feature, x, y, offsets, height / 17),
    ]
    for item, distance in enumerate((0, *distances)):
        label = f"Place of non-target {item}" if item else "Place of the target"
        said = f"{distance:.2f} from the target, at x {x[item]:z.2f}, y {y[item]:z.2f}"
        marks.append(Handle(x[item], y[item], str(item), label, round(distance, 2), (0, 4), said))
    listed = ", ".join(f"{distance:.2f}" for distance in distances)

    def table() -> list[Rows]:
        where: Rows = {"Across": x, "Up": y}
        if isinstance(places, OnCircle):
            where = {"Place, clockwise from the top (°)": places.numbers}
        items = {"series": item_names(len(x)), "Distance from the target": (0, *distances)}
        return [items | where | offset_column(feature, offsets)]

    return Figure(
        "Places",
        _SQUARE,
        _SQUARE,
        marks,
        f"The non-targets’ distances from the target are {listed}." if listed else "One item.",
        height,
        aspect=1,
        legend=False,
        action="move_place",
        pointer="drag",
        table=table,
    )


def _item_activations(values: Values, distances: Sequence[float]) -> list[float]:
    # Without s, only the target has the cue's activation, even if another item shares its place.
    others = activation(values, np.array(distances) + 1e-300).tolist()
    return [values["c"] + values.get("a", 0), *others]


def activation_marks(values: Values, distances: Sequence[float], colours: list[str]) -> list[Mark]:
    curve, general = activation(values, _DISTANCES), values.get("a", 0)
    items = _item_activations(values, distances)
    return [
        Area((0, math.pi), 0, general, "orange", "a", 0.25),
        Area(_DISTANCES, general, curve, "blue", "c", 0.25),
        Segments(0, values["b"], math.pi, values["b"], "grey", "b", 1.5, "dashed"),
        Line(_DISTANCES, curve),
        Points((0, *distances), items, colours, "Items", radius=5.5, outline="ink"),
    ]


def activation_figure(
    values: Values, distances: Sequence[float], colours: list[str], top: float
) -> Figure:
    marks = activation_marks(values, distances, colours)
    near, far = activation(values, (0, math.pi)).tolist()
    summary = (
        f"Activation falls from {near:.2f} at the cue to {far:.2f} at the greatest distance. "
        f"The background is {values['b']:.2f}."
    )
    axes = _DISTANCE, Axis(0, top, quantity="Activation")

    def table() -> list[Mark | Rows]:
        names, general = item_names(len(distances) + 1), values.get("a", 0)
        items = _item_activations(values, distances)
        return [
            {"series": names, _DISTANCE.heading: (0, *distances), "Activation": items},
            {"series": ["a", "b"], "Activation": [general, values["b"]]},
            Line(_DISTANCES, activation(values, _DISTANCES) - general, name="c"),
            Line(_DISTANCES, activation(values, _DISTANCES), name="a and c together"),
        ]

    return Figure("Activation", *axes, marks, summary, PANEL_HEIGHT - 22, width=230, table=table)
