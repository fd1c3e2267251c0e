"""The kinds of chart that several of the class's figures share."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cogscope.figures import (
    Area,
    Axis,
    Figure,
    Line,
    Mark,
    Points,
    Rows,
    Segments,
    categories,
    spanning,
)
from cogscope.figures.palette import SERIES
from cogscope.figures.tabular import bounded
from cogscope.figures.wording import counted
from cogscope.numerics.arrays import Array
from cogscope.numerics.inference import mean_interval
from cogscope.plinko.analyses.curves import Curve
from cogscope.plinko.analyses.part import Part
from cogscope.plinko.charts.run_figures import trial_axis
from cogscope.plinko.charts.slots import slot_axis, slot_name
from cogscope.plinko.distributions import MAX_HEIGHT
from cogscope.plinko.measures import MEASURES

SMALL, THIRD, HALF, FULL = 230, 320, 490, 1020  # widths in a report; a page stretches them
HEIGHT = 270
SHAPES = ("circle", "square", "triangle", "diamond", "down", "cross")
_DASHES = ("solid", "dashed", "dashdot", "dotted")
_MOST_POINTS = 8_000  # in one overlay; more would only hide each other


class Chart(NamedTuple):
    """A figure, and the places in it that stand for people: one row of x and y for each."""

    figure: Figure
    people: Array | None = None
    x: Array | None = None
    y: Array | None = None

    def changed(self, **fields: Any) -> "Chart":
        return self._replace(figure=self.figure._replace(**fields))

    def person_at(self, x: float, y: float, width: float) -> int | None:
        if self.people is None or self.x is None or self.y is None or not len(self.people):
            return None
        across, up = self.figure.x, self.figure.y
        dx = (self.x - x) * width / (across.high - across.low)
        dy = (self.y - y) * self.figure.size(width)[1] / (up.high - up.low)
        return int(self.people[np.hypot(dx, dy).reshape(len(self.people), -1).min(axis=1).argmin()])


def colour(place: int) -> str:
    return SERIES[place % len(SERIES)]


def dash(place: int) -> str:
    return _DASHES[place % len(_DASHES)]


def count(people: int) -> str:
    return counted(people, "person", "people")


def spread_evenly(who: Array, most: int) -> Array:
    return who[np.linspace(0, len(who) - 1, most).round().astype(int)] if len(who) > most else who


def person_rows(part: Part, series: str, who: Array) -> Rows:
    """The first columns of a table about these people."""
    return {"series": series, "Participant": np.array(part.cohort.names)[who]}


def drawing_rows(part: Part, series: str, drawings: Array, who: Array) -> Rows:
    across = slot_axis(part.cohort.protocol)
    slots = across.read(np.arange(1, drawings.shape[1] + 1))
    rows = person_rows(part, series, who[:, None])
    return rows | {across.heading: slots, "Bar height": drawings[who]}


def score_axis(part: Part, values: Array | None = None) -> Axis:
    """From 0 to 1, or the part of that which holds the values."""
    label = MEASURES[part.settings.measure].title
    if values is None:
        return Axis(0, 1, label, (0, 0.25, 0.5, 0.75, 1))
    return spanning(np.clip(values, 0, 1), label)


def curves_chart(
    part: Part,
    title: str,
    curves: Mapping[str, Curve | list[Curve]],
    colours: Sequence[str] = SERIES,
    width: int = HALF,
) -> Chart:
    """A curve that is given as a list is drawn in pieces, which are not joined."""
    marks: list[Mark] = []
    every: list[Curve] = []
    ends, shade = [], 0.16 if len(curves) < 3 else 0.09
    for place, (name, whole) in enumerate(curves.items()):
        pieces = whole if isinstance(whole, list) else [whole]
        for curve in pieces:
            if len(curve.trial) == 1:
                marks.append(Points(curve.trial, curve.fit, colours[place], name, SHAPES[place]))
            marks.append(Line(curve.trial, curve.fit, colours[place], name, 2.5, dash(place)))
            if not np.isnan(curve.low).any():
                marks.append(Area(curve.trial, curve.low, curve.high, colours[place], name, shade))
        ends.append(f"{name} from {bounded(pieces[0].fit[0])} to {bounded(pieces[-1].fit[-1])}")
        every += pieces
    # The band of two or three people can fill the whole scale, so it may run off the axis.
    fits = np.concatenate([curve.fit for curve in every])
    bands = np.concatenate([side for curve in every for side in curve[1:]])
    up = score_axis(part, np.clip(bands, fits.min() - 0.12, fits.max() + 0.12))
    across = trial_axis(int(max(curve.trial[-1] for curve in every)))
    summary = f"Mean similarity over the trials, with 95% bands: {'; '.join(ends)}."
    return Chart(Figure(title, across, up, marks, summary, HEIGHT, width=width))


def overlay_chart(part: Part, title: str, drawings: Array, who: Array, tint: str) -> Chart:
    """Some people's drawings as thin lines, under their mean."""
    protocol = part.cohort.protocol
    slots, mean = np.arange(1, protocol.slots + 1), drawings[who].mean(axis=0)
    shown = spread_evenly(who, _MOST_POINTS // protocol.slots)
    name = "One person" if len(shown) == len(who) else f"One of {len(shown)} shown"
    opacity = min(0.6, max(0.2, 1.6 / len(shown) ** 0.5))
    marks = [
        Line(slots, drawings[shown], tint, name, 1, opacity=opacity),
        Line(slots, mean, "ink", "Mean", 2.5),
    ]
    summary = (
        f"The drawings of {count(len(who))}. Their mean is tallest at "
        f"{slot_name(protocol, mean.argmax() + 1)}."
    )
    up = Axis(0, MAX_HEIGHT, "Bar height", (0, 50, 100))
    figure = Figure(f"{title}, n = {len(who):,}", slot_axis(protocol), up, marks, summary, 200)

    def table() -> list[Mark | Rows]:
        return [marks[1], drawing_rows(part, "One person", drawings, who)]

    return Chart(figure._replace(width=THIRD, table=table), shown, slots, drawings[shown])


def dots_chart(
    part: Part,
    title: str,
    scores: Mapping[str, Array],
    colours: Sequence[str],
    groups: Sequence[Array] = (),
) -> Chart:
    """A dot a person in each column, beside its mean. Without groups, everyone is in each."""
    groups = groups or [np.arange(len(values)) for values in scores.values()]
    # The golden ratio spreads the dots evenly, and in the same way every time.
    xs = [place + 0.36 * (who * 0.618034 % 1) - 0.24 for place, who in enumerate(groups)]
    radius = 3 if len(part.cohort.runs) < 100 else 2
    marks: list[Mark] = [
        Points(x, y, tint, "One person", radius=radius, opacity=0.6)
        for x, y, tint in zip(xs, scores.values(), colours, strict=True)
    ]
    ends = [mean_interval(y) if len(y) > 1 else (y[0], np.nan, np.nan) for y in scores.values()]
    beside, (means, low, high) = np.arange(len(scores)) + 0.26, np.array(ends).T
    marks.append(Points(beside, means, "ink", "Mean", "diamond", 4))
    marks.append(Segments(beside, low, beside, high, "ink", "95% interval", 2))
    listed = "; ".join(f"{name} {bounded(mean)}" for name, mean in zip(scores, means, strict=True))
    summary = f"One dot a person. Means: {listed}."
    across, up = categories(list(scores), quantity="Column"), score_axis(part)

    def table() -> list[Rows]:
        rows = [
            {"series": "Mean", "Column": [*scores], up.heading: means, "low": low, "high": high}
        ]
        return rows + [
            person_rows(part, "One person", who) | {"Column": name, up.heading: values}
            for who, (name, values) in zip(groups, scores.items(), strict=True)
        ]

    figure = Figure(title, across, up, marks, summary, HEIGHT, width=THIRD, table=table)
    return Chart(figure, *map(np.concatenate, (groups, xs, list(scores.values()))))


def with_marks(chart: Chart, below: Sequence[Mark] = (), above: Sequence[Mark] = ()) -> Chart:
    marks, stated = chart.figure.marks, chart.figure.table
    table = (lambda: [*stated(), *below, *above]) if stated else None
    return chart.changed(marks=[*below, *marks, *above], table=table)
