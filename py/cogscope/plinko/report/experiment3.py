"""Figures 7 to 10, of Experiment 3, and its comparisons with a real board."""

import math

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
    Text,
    bars,
    spanning,
)
from cogscope.figures.tabular import bounded
from cogscope.numerics.arrays import Array
from cogscope.numerics.inference import regression_band
from cogscope.plinko.analyses.equilibrium import Equilibrium, Growth
from cogscope.plinko.analyses.physics import Physics
from cogscope.plinko.analyses.reliability import SHUFFLES, Pairs, Reliability, first_priors
from cogscope.plinko.charts.run_figures import share_axis, share_bars, share_line
from cogscope.plinko.charts.slots import event_noun, slot_axis
from cogscope.plinko.distributions import MAX_HEIGHT, binomial
from cogscope.plinko.measures import normalised
from cogscope.plinko.report import charts
from cogscope.plinko.report.charts import HALF, HEIGHT, THIRD, Chart, colour, count, dash
from cogscope.plinko.report.section import Section

_MOST_PAIR_POINTS = 22_000


def reliability(part: Reliability) -> Section:
    row = {"a": _null(part)} if len(part.own) > 1 else {}
    row["b"] = _histogram(part)
    if not np.isnan(part.cohort.confidence).all():
        row["c"] = _with_confidence(part)
    return Section(
        part,
        "Asked twice, do people draw the same prior?",
        "The hill in A is what to expect if priors were not personal: the mean similarity when "
        "second priors are dealt out at random. A line far to its right means that people repeat "
        "themselves.",
        [row],
        [f"With {SHUFFLES:,} re-pairings, the smallest possible p is 1/{SHUFFLES + 1:,}."],
    )


def pairs(part: Pairs) -> Section:
    order = np.argsort(-part.own, kind="stable")
    high = part.own[order] > 0.5
    panels = {"a": ("A. Similarity above .5", order[high]), "b": ("B. Up to .5", order[~high])}
    notes = [
        f"Both priors fall in one shape cluster for {part.same.sum():,} of {count(len(order))}. "
        f"All {2 * len(order):,} priors share one tree. Clusters found: "
        f"{part.clusters.labels.max()}, each of at least {part.clusters.smallest} priors."
    ]
    if part.cohort.paper:
        notes.append("In the paper, most pairs below .5 had a jagged prior, usually the first.")
    return Section(
        part,
        "Whose two priors differ?",
        "Each small panel is one person, from the most alike to the least. Jagged priors tend to "
        "score low, because moving a spike by one slot removes all its overlap.",
        [{key: _grid(part, title, who) for key, (title, who) in panels.items() if len(who)}],
        notes,
    )


def equilibrium(part: Equilibrium) -> Section:
    cohort, everyone = part.cohort, np.arange(len(part.cohort.runs))
    first, final = cohort.drawings(part.span.start), cohort.drawings(part.span.stop - 1)
    scores = {"First": part.columns["uniform_first"], "Final": part.columns["uniform_final"]}
    ends = {name: np.asarray(values) for name, values in scores.items()}
    dots = charts.dots_chart(part, "B. Similarity to uniform", ends, ("orange", "blue"))
    x, y = np.reshape([dots.x, dots.y], (2, 2, -1)).transpose(0, 2, 1)
    joins = Line(x, y, "grey", width=1, opacity=min(0.3, 1.5 / len(x) ** 0.5))
    row = {}
    for key, title, drawings, tint in (
        ("a1", "First", first, "orange"),
        ("a2", "Final", final, "blue"),
    ):
        chart = charts.overlay_chart(part, f"A. {title} drawings", drawings, everyone, tint)
        row[key] = chart.changed(height=HEIGHT)
    return Section(
        part,
        "Do the drawings flatten out?",
        f"Here {event_noun(cohort.protocol)}s tend to fall where the bars are low, so only flat "
        "bars are never contradicted. Lines that rise in B are people who moved toward flat.",
        [row | {"b": charts.with_marks(dots, [joins])}],
    )


def growth(part: Growth) -> Section:
    protocol, fit = part.cohort.protocol, part.fit
    opposite = protocol.blocks[part.block].distribution.kind == "opposite"
    title = f"Similarity to {'uniform' if opposite else 'the smooth reference'}"
    chart = charts.curves_chart(part, title, {"Smoothed mean": part.curve}, width=charts.FULL)
    marks: list[Mark] = [Points(part.trials, part.trial_means, "blue", "Trial mean", radius=1.8)]
    if not isinstance(fit, str):
        marks.append(Line(part.trials, fit.at(part.trials), "orange", "Gompertz", 2.5, "dashed"))
    notes = ["The curve is A exp(−exp((μ e / A)(λ − trial + 1))), fitted to the trial means."]
    if len(protocol.blocks) > 1:
        notes.append(
            f"This figure is about {protocol.block_title(part.block)}, counted from its start."
        )
    return Section(
        part,
        "Is learning gradual or sudden?",
        "A is the level that the dashed curve approaches, μ its steepest rise per trial, and λ "
        "roughly the trial of that rise. With λ below 0, learning is fastest at the very start.",
        [{"": charts.with_marks(chart, above=marks)}],
        notes,
    )


def physics(part: Physics) -> Section:
    protocol = part.cohort.protocol
    real = binomial(protocol.slots)
    means = {name: normalised(drawings).mean(axis=0) for name, drawings in part.drawings.items()}
    marks = [share_bars(real, "grey", "Binomial", 0.35)]
    marks += [share_line(m, colour(k), name, dash(k)) for k, (name, m) in enumerate(means.items())]
    peaks = "; ".join(f"{name} {mean.max():.1%}" for name, mean in means.items())
    summary = (
        f"The binomial’s tallest bar is {real.max():.1%} of its total. Mean drawings: {peaks}."
    )
    axes = slot_axis(protocol), share_axis(real, *means.values())
    shapes = Figure("A. Mean drawings", *axes, marks, summary, HEIGHT, width=HALF)
    scores = {name.removesuffix(" drawing"): values for name, values in part.scores.items()}
    dots = charts.dots_chart(
        part, "B. Similarity to the binomial", scores, [*map(colour, range(len(scores)))]
    )
    dots = dots.changed(width=HALF)
    reading = (
        "A real board would give the narrow binomial in A. B shows how near each drawing comes."
    )
    if part.null is not None:
        level = part.null.mean()
        chance = Segments(
            -0.5, level, len(scores) - 0.5, level, "ink", "Re-paired priors", 1, "dashed"
        )
        dots = charts.with_marks(dots, above=[chance])
        reading += " The dashed line is how alike two strangers’ priors are."
    notes = ["A large p does not show that two similarities are equal."] * bool(part.findings)
    question = "Do people draw what a real board would do?"
    return Section(part, question, reading, [{"-a": Chart(shapes), "-b": dots}], notes)


def _null(part: Reliability) -> Chart:
    null, observed = part.null, float(part.own.mean())
    width = max(1.06 * null.std() * len(null) ** -0.2, 0.002)  # Silverman's rule
    x = np.linspace(null.min() - 3 * width, null.max() + 3 * width, 80)
    density = np.exp(-0.5 * ((x[:, None] - null) / width) ** 2).mean(axis=1) / (
        width * math.tau**0.5
    )
    up = spanning(1.1 * density, "Density", zero=True)
    marks: list[Mark] = [
        Area(x, 0, density, "grey", "Re-paired at random", 0.45),
        Segments(observed, 0, observed, up.high, "orange", "Own priors", 2.5),
    ]
    summary = (
        f"People’s own two priors have a mean similarity of {bounded(observed)}. Re-pairings give "
        f"from {bounded(null.min())} to {bounded(null.max())}."
    )
    across = charts.score_axis(part, np.array([x[0], x[-1], observed - 0.02, observed + 0.02]))
    across = across._replace(label="Mean similarity")
    return Chart(Figure("A. Against chance", across, up, marks, summary, HEIGHT, width=THIRD))


def _histogram(part: Reliability) -> Chart:
    counts = np.bincount(np.minimum(part.own * 10, 9).astype(np.intp), minlength=10)
    up, mean = spanning([max(counts.max(), 5)], "People", zero=True), float(part.own.mean())
    marks: list[Mark] = [
        bars(np.arange(10) / 10 + 0.05, counts, 0.092, "blue", "People", 0.75),
        Segments(mean, 0, mean, up.high, "orange", "Mean", 2.5),
    ]
    summary = f"Similarity is above .5 for {(part.own > 0.5).sum():,} of {count(len(part.own))}."
    across = charts.score_axis(part)
    return Chart(
        Figure("B. Each person’s two priors", across, up, marks, summary, HEIGHT, width=THIRD)
    )


def _with_confidence(part: Reliability) -> Chart:
    who = np.flatnonzero(~np.isnan(part.cohort.confidence))
    x, y = part.cohort.confidence[who], part.own[who]
    marks: list[Mark] = []
    if not isinstance(part.correlation, str):
        at = np.linspace(x.min(), x.max(), 30)
        line, low, high = regression_band(x, y, at)
        name = "Line, with 95% band"
        marks += [Line(at, line, "orange", name), Area(at, low, high, "orange", name, 0.16)]
    marks.append(Points(x, y, "blue", "One person", radius=3.2, opacity=0.7))
    axes = Axis(0, 1, "Confidence in the prior"), charts.score_axis(part)
    summary = f"Reliability against confidence, for {count(len(who))}. {part.findings[-1].apa}"
    people = charts.person_rows(part, "One person", who) | {axes[0].heading: x, axes[1].heading: y}
    figure = Figure("C. Against confidence", *axes, marks, summary, HEIGHT, width=THIRD)
    return Chart(figure._replace(table=lambda: [people, *marks[:-1]]), who, x, y)


def _grid(part: Pairs, title: str, everyone: Array) -> Chart:
    """Small panels in rows, each one unit square with its two priors and its similarity."""
    slots = part.cohort.protocol.slots
    who = charts.spread_evenly(everyone, _MOST_PAIR_POINTS // (2 * slots))
    across = 5 if len(part.own) <= 60 else 9
    down = math.ceil(len(who) / across)
    row, left = np.divmod(np.arange(len(who)), across)
    floor = down - row - 0.94
    x = left[:, None] + np.linspace(0.06, 0.94, slots)
    first, second = (
        floor[:, None] + 0.62 * drawings[who] / MAX_HEIGHT
        for drawings in (first_priors(part.cohort), part.cohort.priors)
    )
    same = part.same[who]
    marks: list[Mark] = [
        Segments(x[:, 0], floor, x[:, -1], floor, "faint"),
        Line(x, first, "orange", "First prior", 1.2, "dashed" if across == 5 else "solid"),
        Line(x, second, "blue", "Second prior", 1.8),
        Points(left[same] + 0.86, floor[same] + 0.77, "green", "Same shape cluster", "diamond", 3),
    ]
    marks += [
        Text(a + 0.06, b + 0.77, bounded(value), "muted", "start", size=11)
        for a, b, value in zip(left.tolist(), floor.tolist(), part.own[who].tolist(), strict=True)
    ]
    shown = "" if len(who) == len(everyone) else f", {len(who)} shown"
    summary = (
        f"The two priors of {count(len(everyone))}. Both are in one shape cluster for "
        f"{part.same[everyone].sum():,} of them."
    )
    axes = Axis(0, across, hidden=True), Axis(0, down, hidden=True)
    title, height = f"{title}, n = {len(everyone):,}{shown}", down * (76 if across == 5 else 54)

    def table() -> list[Rows]:
        alike = {
            charts.score_axis(part).heading: part.own[everyone],
            "Same shape cluster": np.where(part.same[everyone], "yes", "no"),
        }
        return [
            charts.person_rows(part, "Both priors", everyone) | alike,
            charts.drawing_rows(part, "First prior", first_priors(part.cohort), everyone),
            charts.drawing_rows(part, "Second prior", part.cohort.priors, everyone),
        ]

    figure = Figure(title, *axes, marks, summary, height, width=HALF, table=table)
    return Chart(figure, who, left + 0.5, floor + 0.44)
