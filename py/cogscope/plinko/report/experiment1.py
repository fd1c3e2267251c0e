"""Figures 2 to 5, of Experiment 1: what is learned, and whether the prior matters."""

from collections.abc import Sequence

import numpy as np

from cogscope.figures import Axis, Figure, Line, Mark, Points, Rows, Segments, Text, spanning
from cogscope.figures.tabular import bounded
from cogscope.numerics.arrays import Array
from cogscope.plinko.analyses.learning import Learning
from cogscope.plinko.analyses.priors import MOST_CURVES, AccuracyClasses, ByEye, Grouping, Shapes
from cogscope.plinko.charts.run_figures import share_axis, share_bars, share_line, truth_name
from cogscope.plinko.charts.slots import event_noun, slot_axis, slot_name
from cogscope.plinko.report import charts
from cogscope.plinko.report.charts import Chart, colour, curves_chart, overlay_chart
from cogscope.plinko.report.section import Section

_LOW = 225  # pixels, so that two rows and their first tests fit a projector


def learning(part: Learning) -> Section:
    protocol, noun = part.cohort.protocol, event_noun(part.cohort.protocol)
    smooth, literal = part.earlier["scores"].references[:, 0]
    marks = [
        share_bars(literal, "orange", f"Literal: the {noun}s", 0.7),
        share_line(smooth, "blue", f"Smooth: {truth_name(protocol, 0).lower()}"),
    ]
    summary = (
        f"The most {noun}s fell in {slot_name(protocol, literal.argmax() + 1)}, and the smooth "
        f"reference peaks at {slot_name(protocol, smooth.argmax() + 1)}."
    )
    axes = slot_axis(protocol), share_axis(smooth, literal)
    references = Figure(
        "A. Two references", *axes, marks, summary, charts.HEIGHT, width=charts.THIRD
    )
    kinds, tints = ("smooth", "literal"), ("blue", "orange")
    curves = {kind.capitalize(): part.curves[kind] for kind in kinds}
    finals = {kind.capitalize(): np.asarray(part.columns[f"{kind}_final"]) for kind in kinds}
    row = {
        "a": Chart(references),
        "b": curves_chart(part, "B. Learning curves", curves, tints, charts.THIRD),
        "c": charts.dots_chart(part, "C. Final accuracy", finals, tints),
    }
    notes = _caveats(part)
    if not part.cohort.same_balls:
        notes.append(
            f"People saw different {noun}s. Each is scored on their own; A shows the mean."
        )
    return Section(
        part,
        f"Do people learn the {noun}s themselves, or a smooth summary?",
        "Each drawing is compared with both references in A. A rising curve in B is learning. If "
        "the smooth curve rises further than the literal one, people summarise what they see.",
        [row],
        notes,
    )


def shapes(part: Shapes) -> Section:
    labels = part.clusters.labels
    notes = [f"The smallest cluster allowed has {charts.count(part.clusters.smallest)}."]
    if labels.max() == 1 and labels.min() == 1:
        notes = ["The tree does not split into clusters, so everyone is in one."]
    if not labels.all():
        notes.append(
            f"In no cluster, and left out of the tests: {charts.count((labels == 0).sum())}."
        )
    if labels.max() > MOST_CURVES:
        notes.append(f"The {MOST_CURVES} largest of {labels.max()} clusters are drawn.")
    if part.cohort.paper:
        notes.append(
            "The paper found three clusters: concave unimodal (97), bimodal (86) and convex "
            "unimodal (83). It gives no settings for the method, so yours may differ."
        )
    tree = {"-tree": _dendrogram(part)} if len(labels) > 1 else {}
    return Section(
        part,
        "Do priors fall into families of shape?",
        "The tree joins priors with like outlines first, and is cut into clusters. A shows each "
        "cluster’s priors. Curves that end apart in B suggest that the prior matters.",
        [_priors(part, part.compared), tree | _curves(part)],
        notes + _caveats(part),
    )


def by_eye(part: ByEye) -> Section:
    question = "Do priors sorted by eye predict learning?"
    reading = (
        "Here a person sorts the priors, without seeing anyone’s accuracy. Jagged, skewed and "
        "trimodal priors are pooled as Other, and each test is run with and without them."
    )
    if part.problem:
        return Section(part, question, reading)
    notes = []
    if unsorted := part.labels.count(""):
        notes.append(f"Not sorted, and left out of this figure: {charts.count(unsorted)}.")
    if part.cohort.simulated:
        notes.append("A simulated player starts with the label of the shape that it was given.")
    if part.cohort.paper:
        notes.append(
            "The paper gives a second, slightly lower pair of means for Gaussian and Uniform."
        )
    rows = [_priors(part, part.cohort.priors), _curves(part) | {"-final": _finals(part)}]
    return Section(part, question, reading, rows, notes + _caveats(part))


def accuracy_classes(part: AccuracyClasses) -> Section:
    question = "Did the best learners start from different priors?"
    reading = (
        "This turns the question round. People are split where their final accuracy has natural "
        "gaps, with class 1 the least accurate. Look for what the priors of a class have in common."
    )
    if part.problem:
        return Section(part, question, reading)
    breaks = part.breaks.breaks
    rules = Segments(
        -0.5, breaks[1:-1], len(breaks) - 1.5, breaks[1:-1], "ink", "Break", 1, "dashed"
    )
    chart = charts.with_marks(_finals(part), above=[rules])
    note = (
        f"The breaks lie at {', '.join(bounded(value, 3) for value in breaks)}. Goodness of fit "
        "(GVF) is the share of the variance in accuracy that lies between the classes."
    )
    rows = [_priors(part, part.cohort.priors), _curves(part) | {"-final": chart}]
    return Section(part, question, reading, rows, [note, *_caveats(part)])


def _caveats(part: Learning | Grouping) -> list[str]:
    notes = ["This figure is about the first block."] * (len(part.cohort.protocol.blocks) > 1)
    bandless = any(np.isnan(curve.low).any() for curve in part.curves.values())
    return notes + ["A group of one or two has no band."] * bandless


def _drawn(part: Grouping) -> list[tuple[str, Array, str]]:
    """The name, people and colour of each group that has a curve."""
    places = {name: place for place, name in enumerate(part.groups)}
    return [
        (name.capitalize().partition(" of ")[0], part.groups[name], colour(places[name]))
        for name in part.curves
    ]


def _priors(part: Grouping, priors: Array) -> dict[str, Chart]:
    groups, row = _drawn(part), {}
    width, height = (charts.SMALL, 165) if len(groups) < 5 else (charts.THIRD, 150)
    for number, (name, who, tint) in enumerate(groups, 1):
        chart = overlay_chart(part, "A. " * (number == 1) + name, priors, who, tint)
        row[f"a{number}"] = chart.changed(width=width, height=height, legend=len(groups) < 5)
    return row


def _curves(part: Grouping) -> dict[str, Chart]:
    groups = _drawn(part)
    curves = {group[0]: curve for group, curve in zip(groups, part.curves.values(), strict=True)}
    tints = [tint for _, _, tint in groups]
    return (
        {"b": curves_chart(part, "B. Learning curves", curves, tints).changed(height=_LOW)}
        if groups
        else {}
    )


def _finals(part: Grouping) -> Chart:
    groups, finals = _drawn(part), part.scores[:, -1]
    chart = charts.dots_chart(
        part,
        "Final accuracy",
        {name: finals[who] for name, who, _ in groups},
        [tint for _, _, tint in groups],
        [who for _, who, _ in groups],
    )
    return chart.changed(width=charts.HALF, height=_LOW)


def _dendrogram(part: Shapes) -> Chart:
    tree, labels = part.tree, part.clusters.labels
    n, order = len(labels), np.array(tree.order)
    heights = tree.heights / part.cohort.protocol.slots
    # Each node's place, height and cluster, which is 0 once it holds several.
    nodes = {-item - 1: (float(x), 0.0, int(labels[item])) for x, item in enumerate(tree.order)}
    branches: dict[int, list[Sequence[tuple[float, float]]]] = {}
    for step, (pair, top) in enumerate(zip(tree.merges, heights.tolist(), strict=True), 1):
        (x0, y0, left), (x1, y1, right) = nodes[pair[0]], nodes[pair[1]]
        cluster = left if left == right and left <= MOST_CURVES else 0
        nodes[step] = (x0 + x1) / 2, top, cluster
        branches.setdefault(cluster, []).append([(x0, y0), (x0, top), (x1, top), (x1, y1)])
    up = spanning(heights, "Earth mover’s distance between outlines", zero=True)
    marks: list[Mark] = []
    for cluster, corners in sorted(branches.items()):
        x, y = np.array(corners).transpose(2, 0, 1)
        name, tint = (f"Cluster {cluster}", colour(cluster - 1)) if cluster else ("Trunk", "grey")
        marks.append(Line(x, y, tint, name, 1.5 if n < 100 else 1))
    for cluster in range(1, min(labels.max(), MOST_CURVES) + 1):
        places = np.flatnonzero(labels[order] == cluster)
        marks.append(Points(places, 0, colour(cluster - 1), radius=2.5 if n < 100 else 1))
        marks.append(Text(places.mean(), 0, str(cluster), colour(cluster - 1), dy=14, bold=True))
    sizes = ", ".join(str(len(who)) for who in list(part.groups.values())[:20])
    summary = f"A tree of {n:,} priors. The sizes of its clusters: {sizes or 'none'}."
    across = Axis(-1, n, "Priors, by cluster", ticks=())

    def table() -> list[Rows]:
        """The priors from left to right, then the joins from the lowest up."""

        def node(number: int) -> str:
            return part.cohort.names[-number - 1] if number < 0 else f"Join {number}"

        clusters = [cluster or None for cluster in labels[order].tolist()]
        joins: Rows = {"series": [f"Join {step}" for step in range(1, n)], up.heading: heights}
        joins |= {
            side: [node(pair[k]) for pair in tree.merges]
            for k, side in enumerate(("Left", "Right"))
        }
        return [charts.person_rows(part, "Prior", order) | {"Cluster": clusters}, joins]

    figure = Figure(
        "The tree of shapes", across, up, marks, summary, _LOW, width=charts.HALF, table=table
    )
    return Chart(figure, order, np.arange(n), np.zeros(n))
