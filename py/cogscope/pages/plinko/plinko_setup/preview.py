"""What a design will be like, before anybody runs it."""

from functools import lru_cache
from itertools import groupby

import numpy as np

from cogscope.figures import Figure, Mark, Points
from cogscope.figures.html import Html, h
from cogscope.figures.wording import counted
from cogscope.plinko.balls import Balls
from cogscope.plinko.charts import run_figures as drawn
from cogscope.plinko.charts.slots import event_noun, slot_axis, slot_name
from cogscope.plinko.distributions import (
    MAX_HEIGHT,
    Bins,
    Distribution,
    histogram,
    opposite,
    reference,
)
from cogscope.plinko.fields import MAX_BLOCKS
from cogscope.plinko.protocol import Block, Protocol
from cogscope.plinko.session import minutes, plan

_STEPS = {
    "consent": "consent",
    "questions": "questions",
    "instructions": "instructions",
    "first_prior": "first prior",
    "fault": "staged fault",
    "distraction": "non-words",
    "break": "break",
    "real_board": "real-board drawing",
    "debrief": "debrief",
    "done": "results",
}


def outline(protocol: Protocol) -> Html:
    """The steps in order, and how long they take."""
    lengths = tuple(Block(Distribution(""), block.trials) for block in protocol.blocks)
    return _outline(protocol._replace(blocks=lengths))


@lru_cache(maxsize=2)
def _outline(protocol: Protocol) -> Html:
    steps = []
    kinds = (step.kind for step in plan(protocol, "break") if step.kind != "confidence")
    for kind, same in groupby(kinds):
        if kind != "trial":
            steps.append(
                _STEPS[kind]
                + " (half of people)" * (kind == "break" and protocol.breaks == "random")
            )
            continue
        if not any(step.startswith("prior") for step in steps):
            steps += ["prior", *["confidence"] * protocol.confidence]
        count = len(list(same))
        steps.append(counted(count, event_noun(protocol)))
    return h("p", f"About {minutes(protocol)} minutes: {' → '.join(steps)}.")


@lru_cache(maxsize=2)
def preview_figures(design: Protocol) -> dict[str, Figure]:
    """Each block's distribution, and the whole sequence, for a made-up prior."""
    figures, trials, landings = {}, list[int](), list[int]()
    for number, (block, span) in enumerate(zip(design.blocks, design.spans, strict=True)):
        # A block's balls depend on its place but not on its neighbours, which may then change.
        alone = design._replace(name="", blocks=(block,) * (number + 1))
        figures[f"preview-{number + 1}"], balls = _last_block(alone)
        trials += range(span.start + 1, span.start + 1 + len(balls))
        landings += balls
    if trials:
        marks = drawn.block_rules(design, design.trials, 0.5, design.slots + 0.5)
        marks.append(Points(trials, landings, "red", _name(design), radius=2))
        title = "The sequence" if design.sequence == "fixed" else "One person’s sequence"
        summary = f"The first falls in {slot_name(design, landings[0])}."
        axes = drawn.trial_axis(design.trials), slot_axis(design)
        figures["sequence"] = Figure(title, *axes, marks, summary, 230, legend=False)
    return figures


@lru_cache(maxsize=2 * MAX_BLOCKS)
def _last_block(design: Protocol) -> tuple[Figure, list[int]]:
    number, slots = len(design.blocks) - 1, design.slots
    distribution = design.blocks[number].distribution
    against = distribution.kind == "opposite"
    prior = reference(Distribution("normal", (slots / 2, slots / 8)), Bins(slots))
    prior = np.round(MAX_HEIGHT * prior / prior.max())
    shape = opposite(prior) if against else reference(distribution, design.bins, prior)
    shapes, marks, balls = [shape], list[Mark](), list[int]()
    if not against:
        balls = Balls(design).block(number, prior).tolist()
        shapes.append(histogram(np.array(balls), slots))
        marks.append(drawn.share_bars(shapes[-1], "red", _name(design), 0.45))
    if against or distribution.kind == "near_prior":
        shapes.append(prior)
        marks.append(drawn.share_line(prior, "orange", "If the bars were these"))
    curve = "Chances" if against else drawn.truth_name(design, number)
    marks.append(drawn.share_line(shape, "ink", curve, "dashed"))
    summary = f"The distribution is highest at {slot_name(design, int(shape.argmax()) + 1)}."
    axes = slot_axis(design), drawn.share_axis(*shapes)._replace(label="")
    return Figure(f"Preview of block {number + 1}", *axes, marks, summary, 150), balls


def _name(design: Protocol) -> str:
    return f"{event_noun(design).capitalize()}s"
