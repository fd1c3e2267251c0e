"""One measure across set size and condition: every participant, and the group's mean."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cogscope.figures import Axis, Figure, Line, Mark, Points, Rows, Segments, categories, spanning
from cogscope.figures.palette import SERIES, SHAPES
from cogscope.figures.tabular import true_minus
from cogscope.figures.wording import significant
from cogscope.memory.analysis.design import Design, Mean, Measure
from cogscope.memory.analysis.naming import cell_name, spoken
from cogscope.memory.analysis.summaries import SUMMARIES, Summaries
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job

_MOST_PEOPLE = 150  # more lines than this are a blot
_NAMED_MEANS = 8


def summary_figures(summaries: Summaries, person: Any = None) -> Job[dict[str, Figure]]:
    figures = {}
    for name, measure in summaries.measures.items():
        job = across_figure(summaries.design, measure, SUMMARIES[name], person, "°")
        figures[name] = yield from job
    return figures


def across_figure(
    design: Design, measure: Measure, title: str, person: Any = None, suffix: str = ""
) -> Job[Figure]:
    """`person` is picked out, with the intervals of their own estimates."""
    means = yield from design.averaging(measure)
    x, places = _horizontal(design)
    count = min(len(design.series), len(SHAPES))
    step = min(np.diff(places), default=1)
    at = places[design.level] + (design.in_series - (count - 1) / 2) * step * 0.5 / max(count, 3)
    own = np.array([key.get("participant") == person for key in design.keys]) & (person is not None)
    alone = len(design.people) == 1
    aside = 0 if measure.intervals is None else 0.07 * step  # so that error bars do not overlap
    # With nothing to join them to, participants stand side by side.
    strewn = at + (len(places) == 1) * (design.person / len(design.people) - 1.2) * 0.2 / count
    people: list[Mark] = []
    group: list[Mark] = []
    for series in range(count):
        colour, shape = SERIES[series], SHAPES[series]
        name = cell_name(dict(zip(design.others, design.series[series], strict=True)))
        if design.others == ["condition"] and isinstance(design.series[series][0], str):
            name = design.series[series][0]
        cells = design.in_series == series
        if alone:
            name = name if design.others else "Estimate"
            group += _trace(at[cells], *_own(measure, cells), colour, name, shape)
            continue
        shown = cells & (design.person % (1 + len(design.people) // _MOST_PEOPLE) == 0)
        people += _people(strewn[shown], measure.values[shown], design.person[shown], colour)
        rows = [mean for mean in means if design.in_series[mean.cell] == series]
        ends = np.array([(mean.mean, mean.low, mean.high) for mean in rows]).T
        name = name if design.others else "Mean, 95% interval"
        group += _trace(
            at[[mean.cell for mean in rows]], ends[0], ends[1], ends[2], colour, name, shape
        )
        if (cells := cells & own).any():
            name = f"Participant {person}"
            group += _trace(at[cells] + aside, *_own(measure, cells), "ink", name, shape, True)
    y = _vertical(measure, suffix, alone)
    summary = _summary(means, suffix, alone)
    if len(design.series) > count:
        summary += f" Only the first {count} of {len(design.series)} conditions are drawn."
    heading = y._replace(quantity=title).heading
    figure = Figure(title, x, y, [*people, *group], summary, 210, width=440)
    return figure._replace(table=lambda: _table(design, measure, means, heading))


def _table(design: Design, measure: Measure, means: list[Mean], heading: str) -> list[Rows]:
    """Under their own set sizes and conditions: the figure shifts them so that all can be seen."""

    def factors(keys: Sequence[Mapping[str, Any]]) -> Rows:
        return {spoken(name).capitalize(): [key[name] for key in keys] for name in keys[0]}

    alone = len(design.people) == 1
    own = {heading: measure.values}
    _, own["low"], own["high"] = _own(measure, np.arange(len(design.keys)))
    cells = {"series": "Estimate" if alone else "One participant"} | factors(design.keys) | own
    if alone:
        return [cells]
    ends = np.array([(mean.mean, mean.low, mean.high) for mean in means]).T
    group = {"series": "Geometric mean" if measure.log else "Mean"}
    return [
        group | factors([mean.key for mean in means]) | dict(zip(own, ends, strict=True)),
        cells,
    ]


def _own(measure: Measure, cells: Array) -> tuple[Array, Array, Array]:
    values = measure.values[cells]
    if measure.intervals is None:
        return values, values * np.nan, values * np.nan
    low, high = measure.intervals[cells].T + values * 0
    return values, low, high


def _trace(
    x: Array,
    y: Array,
    low: Array,
    high: Array,
    colour: str,
    name: str,
    shape: str,
    hollow: bool = False,
) -> list[Mark]:
    order = np.argsort(x)
    return [
        Line(x[order], y[order], colour, dash="dashed" if hollow else "solid"),
        Points(x, y, colour, name, shape, 4.5, hollow),
        Segments(x, low, x, high, colour, name, 1.5),
    ]


def _people(x: Array, y: Array, person: Array, colour: str) -> list[Mark]:
    order = np.lexsort((x, person))
    gaps = np.flatnonzero(np.diff(person[order])) + 1
    lines = (np.insert(values[order].astype(float), gaps, np.nan) for values in (x, y))
    return [
        Line(next(lines), next(lines), colour, width=1, opacity=0.2),
        Points(x, y, colour, radius=2, opacity=0.35),
    ]


def _horizontal(design: Design) -> tuple[Axis, Array]:
    label = spoken(design.across).capitalize() if design.across in ("set_size", "condition") else ""
    if design.across == "set_size":
        sizes = design.levels
        return Axis(sizes[0] - 0.5, sizes[-1] + 0.5, label, tuple(sizes)), np.array(sizes, float)
    names = [str(level)[:16] or "All trials" for level in design.levels]
    return categories(names, label or design.across), np.arange(float(len(names)))


def _vertical(measure: Measure, suffix: str, alone: bool) -> Axis:
    values = measure.values[np.isfinite(measure.values)]
    if measure.log and len(values):
        room = 2.5 if alone else 1.4
        low, high = float(values.min()) / room, float(values.max()) * room
        return Axis(low, high, log=high > 8 * low)
    if alone and measure.intervals is not None and not measure.log:
        values = np.append(values, np.minimum(measure.intervals.ravel(), 2 * values.max(initial=1)))
    axis = spanning(values, zero=True, suffix=suffix)
    return axis._replace(high=min(axis.high, 1)) if measure.probability else axis


def _summary(means: list[Mean], suffix: str, alone: bool) -> str:
    known = [mean for mean in means if mean.people]
    if not known:
        return "The data do not determine this parameter."
    named = [
        f"{significant(mean.mean, 3)}{suffix} for {cell_name(mean.key)}"
        for mean in known[:_NAMED_MEANS]
    ]
    more = "; …" if known[_NAMED_MEANS:] else "."
    return true_minus(f"{'Values' if alone else 'Means'}: {'; '.join(named)}{more}")
