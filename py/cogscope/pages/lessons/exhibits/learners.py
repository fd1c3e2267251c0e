"""A model learner watching simulated balls."""

import math
from typing import Any, NamedTuple

import numpy as np

from cogscope.figures import Axis, Figure, Line, Mark, Points
from cogscope.figures.wording import counted
from cogscope.numerics.arrays import Array
from cogscope.numerics.parameter import SEED, Parameter
from cogscope.pages.kit.fields import Choice, Toggle
from cogscope.pages.kit.host import Host
from cogscope.pages.kit.page import Page, View
from cogscope.pages.lessons.exhibits.base import Exhibit, Quantity, percent
from cogscope.pages.lessons.exhibits.bells import BINS, SHAPES, bell, bell_fields, mean_and_sd
from cogscope.plinko.balls import Balls
from cogscope.plinko.charts import run_figures as drawn
from cogscope.plinko.charts.slots import slot_axis
from cogscope.plinko.distributions import Distribution, reference
from cogscope.plinko.learners import LEARNERS
from cogscope.plinko.measures import similarity
from cogscope.plinko.protocol import Block, Protocol

_MOST = 400
_SLOTS = np.arange(1, BINS.slots + 1)
_PARAMETERS = {p.name: p for learner in LEARNERS.values() for p in learner.parameters}


class Watched(NamedTuple):
    """Row t is for the moment after t balls."""

    protocol: Protocol
    balls: Array
    beliefs: Array
    truths: Array
    accuracy: Array


class LearnerBench(Page):
    fields = (
        Choice("learner", "Learner", "counting", {n: one.title for n, one in LEARNERS.items()}),
        *_PARAMETERS.values(),
        *bell_fields("prior", "the prior", Choice("prior", "Prior", "normal", SHAPES)),
        *mean_and_sd("mean", "sd", "the balls", 12, 4),
        Parameter("balls", "Balls seen", 30, (0, _MOST), (0, 200), step=1, whole=True),
        Parameter("change", "Balls before the change", 0, (0, _MOST), (0, 200), step=1, whole=True),
        *mean_and_sd("mean2", "sd2", "the later balls", 30, 3),
        Toggle("pause", "A break comes at the change"),
        SEED,
    )

    @property
    def watched(self) -> Watched:
        return self.kept("watched", dict(self.state), self._watch)

    def view(self) -> View:
        protocol, balls, beliefs, truths, accuracy = self.watched
        seen, title = len(balls), LEARNERS[self.state["learner"]].title
        count = counted(seen, "ball")
        marks: list[Mark] = [
            drawn.share_bars(beliefs[-1], "blue", f"Belief after {count}"),
            drawn.share_line(beliefs[0], "orange", "Prior"),
            drawn.share_line(truths[-1], "ink", "True distribution", "dashed"),
        ]
        said = f"After {count} the similarity to the truth is {accuracy[-1]:.2f}."
        tallest = f" The tallest bar is in slot {beliefs[-1].argmax() + 1}."
        # With room for chance, the axis seldom moves during a drag.
        up = drawn.share_axis(beliefs[0], truths[0], truths[-1])
        up = up._replace(high=max(1.5 * up.high, drawn.share_axis(beliefs[-1]).high))
        belief = Figure(f"{title} learner", slot_axis(protocol), up, marks, said + tallest, 240)
        span = 200 if seen <= 200 else _MOST
        curve: list[Mark] = [
            *drawn.block_rules(protocol, span, 0, 1),
            Line(np.arange(seen + 1), accuracy, "blue", "Similarity"),
            Points(seen, accuracy[-1], "blue"),
        ]
        axes = Axis(0, span, "Balls seen"), Axis(0, 1, "Similarity to the truth")
        view: View = {
            "belief": belief,
            "curve": Figure("Learning curve", *axes, curve, said, 200, legend=False),
        }
        before, dots = (beliefs[:-1], balls) if seen else (beliefs, None)
        view["heat"] = drawn.heat_figure(protocol, before, dots, "The belief before each ball")
        return view

    def _watch(self) -> Watched:
        state = self.state
        first, later = (
            Distribution("normal", (state[f"mean{n}"], state[f"sd{n}"])) for n in ("", "2")
        )
        change = state["change"] or _MOST
        blocks = Block(first, change), Block(later, _MOST)
        protocol = Protocol("", blocks, seed=state["seed"])
        balls = np.concatenate([Balls(protocol).block(n) for n in (0, 1)])[: state["balls"]]
        breaks = [change] if state["pause"] else []
        beliefs = LEARNERS[state["learner"]].beliefs(bell("prior", state), balls, state, breaks)
        changed = np.arange(len(beliefs))[:, None] > change
        truths = np.where(changed, reference(later, BINS), reference(first, BINS))
        return Watched(protocol, balls, beliefs, truths, similarity(beliefs, truths))


def _at_change(page: Any) -> float:
    accuracy, change = page.watched.accuracy, page.state["change"]
    return accuracy[change] if change < len(accuracy) else math.nan


class LearnersExhibit(Exhibit):
    measures = {
        "similarity": Quantity("Similarity now", lambda page: page.watched.accuracy[-1]),
        "mean_similarity": Quantity("Mean similarity", lambda page: page.watched.accuracy.mean()),
        "at_change": Quantity("At the change", _at_change),
        "centre": Quantity("Centre of belief", lambda p: p.watched.beliefs[-1] @ _SLOTS, digits=1),
        "left_half": percent(
            "Belief in the left half", lambda p: p.watched.beliefs[-1, : BINS.slots // 2].sum()
        ),
    }

    def make_page(self, name: str, host: Host) -> Page:
        return LearnerBench(host)


EXHIBIT = LearnersExhibit
