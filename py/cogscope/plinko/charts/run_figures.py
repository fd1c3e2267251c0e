"""One person's run in figures. Each needs at least one trial."""

from collections.abc import Sequence

import numpy as np

from cogscope.figures import Axis, Figure, Heatmap, Line, Mark, Points, Segments, Text, nice_ceiling
from cogscope.figures import bars as columns
from cogscope.numerics.arrays import Array
from cogscope.plinko.charts.slots import event_noun, slot_axis, slot_name
from cogscope.plinko.measures import MEASURES, normalised, similarity
from cogscope.plinko.protocol import Protocol
from cogscope.plinko.run import Run


def share_axis(*drawings: Array) -> Axis:
    """Room for these drawings once each is scaled to a total of 100%."""
    peak = max(float(normalised(drawing).max()) for drawing in drawings)
    label = "Share of the total"
    return Axis(0, nice_ceiling(100 * peak), label, suffix="%", quantity=label)


def share_bars(heights: Array, colour: str, name: str, opacity: float = 0.75) -> Mark:
    slots = np.arange(1, len(heights) + 1)
    return columns(slots, 100 * normalised(heights), 0.84, colour, name, opacity)


def share_line(heights: Array, colour: str, name: str, dash: str = "solid") -> Mark:
    return Line(np.arange(1, len(heights) + 1), 100 * normalised(heights), colour, name, dash=dash)


def truth_name(protocol: Protocol, block: int) -> str:
    kind = protocol.blocks[block].distribution.kind
    return {"opposite": "Uniform", "sequence": "Matching normal"}.get(kind, "True distribution")


def drawings_figure(run: Run, block: int = 0) -> Figure:
    """A block's first and last drawing beside its smooth reference."""
    protocol, span = run.protocol, run.spans[block]
    first, last, truth = run.bars[span.start], run.bars[span.stop - 1], run.references()[block]
    start = "Prior" if block == 0 else f"Drawing on trial {span.start + 1}"
    title = "Prior and final drawing"
    if len(protocol.blocks) > 1:
        label = protocol.blocks[block].label
        title = f"Block {block + 1}" + (f": {label}" if label else "")
    marks = [
        share_bars(last, "blue", "Final drawing"),
        share_line(first, "orange", start),
        share_line(truth, "ink", truth_name(protocol, block), "dashed"),
    ]
    summary = (
        f"Angular similarity to the reference went from {similarity(first, truth):.2f} to "
        f"{similarity(last, truth):.2f}. The final drawing is tallest at "
        f"{slot_name(protocol, last.argmax() + 1)}."
    )
    return Figure(title, slot_axis(protocol), share_axis(first, last, truth), marks, summary, 220)


def trial_axis(trials: int) -> Axis:
    ticks = tuple(range(1, trials + 1)) if trials < 12 else None
    return Axis(0.5, trials + 0.5, "Trial", ticks)


def trial_line(
    values: Array, colour: str, name: str, width: float = 2, dash: str = "solid"
) -> Mark:
    if len(values) == 1:
        return Points(1, values, colour, name)
    return Line(np.arange(1, len(values) + 1), values, colour, name, width, dash)


def block_rules(protocol: Protocol, trials: int, low: float, high: float) -> list[Mark]:
    """A rule wherever the distribution changes."""
    changes = [span.start + 0.5 for span in protocol.spans[1:] if span.start < trials]
    return [Segments(changes, low, changes, high, "grey", dash="dotted")] if changes else []


def curve_figure(run: Run, measure: str = "angular", more: Sequence[Mark] = ()) -> Figure:
    """The learning curve against both references. `more` is drawn on top."""
    protocol, trials = run.protocol, len(run.balls)
    smooth, literal = run.accuracy("smooth", measure), run.accuracy("literal", measure)
    names = [
        Text((span.start + span.stop + 1) / 2, 0.04, block.label[:12], "muted", size=12)
        for block, span in zip(protocol.blocks, run.spans, strict=False)
        if 1 < len(protocol.blocks) <= 5 and span.stop - span.start >= trials / 6
    ]
    marks = [
        *block_rules(protocol, trials, 0, 1),
        *names,
        trial_line(literal, "red", "Literal reference", 1.5, "dashed"),
        trial_line(smooth, "blue", "Smooth reference"),
        *more,
    ]
    summary = (
        f"From trial 1 to trial {trials}, similarity went from {smooth[0]:.2f} to {smooth[-1]:.2f} "
        f"for the smooth reference and from {literal[0]:.2f} to {literal[-1]:.2f} for the literal."
    )
    up = Axis(0, 1, MEASURES[measure].title)
    return Figure("Learning curve", trial_axis(trials), up, marks, summary, 240)


def heat_figure(
    protocol: Protocol, chances: Array, balls: Array | None, title: str, top: float = 0
) -> Figure:
    """Slots against trials. `chances` has one row a trial, and `top` is the deepest colour's."""
    trials, slots = chances.shape
    # One spike would wash out all the rest, so the very highest cells share the deepest colour.
    top = top or heat_top(chances)
    box = 0.5, trials + 0.5, 0.5, slots + 0.5
    marks: list[Mark] = [
        Heatmap(100 * chances.T, *box, 100 * top, "blue", "Share of the bars (%)"),
        *block_rules(protocol, trials, 0.5, slots + 0.5),
    ]
    if balls is not None:
        name, radius = f"{event_noun(protocol).capitalize()}s", 2.6 if trials <= 120 else 1.6
        dots = Points(np.arange(1, trials + 1), balls, "red", name, radius=radius)
        marks.append(dots._replace(radius=3.4, outline="paper") if trials <= 60 else dots)
    first, last = (slot_name(protocol, row.argmax() + 1) for row in chances[[0, -1]])
    summary = (
        f"Stronger colour is a taller bar, up to {top:.0%} of the total. The tallest bar was at "
        f"{first} on trial 1 and at {last} on trial {trials}."
    )
    return Figure(title, trial_axis(trials), slot_axis(protocol), marks, summary, 260)


def heat_top(chances: Array) -> float:
    peaks = np.sort(chances.max(axis=1))
    return max(float(peaks[int(0.9 * (len(peaks) - 1))]), 2 / chances.shape[1])


def run_heat_figure(run: Run, title: str = "Every drawing") -> Figure:
    return heat_figure(run.protocol, normalised(run.bars), run.balls, title)
