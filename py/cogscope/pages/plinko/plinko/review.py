"""The figures of a finished run, each worked out once and kept until its learner changes."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cogscope.figures import Axis, Figure, Line, Mark, Points, bars
from cogscope.figures.html import h, join
from cogscope.numerics.arrays import Array
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot
from cogscope.pages.plinko.plinko import commentary
from cogscope.plinko.charts import run_figures as drawn
from cogscope.plinko.charts.slots import event_noun, slot_axis, slot_name
from cogscope.plinko.distributions import MAX_HEIGHT, binomial
from cogscope.plinko.learner_runs import follow
from cogscope.plinko.learners import LEARNERS, Learner
from cogscope.plinko.measures import normalised, similarity, unit, unit_similarity
from cogscope.plinko.run import Run

_LOOKS = {
    "counting": ("red", "dashed"),
    "smoothing": ("green", "solid"),
    "forgetting": ("orange", "dotted"),
    "change_point": ("purple", "dashdot"),
}


class Followed(NamedTuple):
    values: Mapping[str, float]
    beliefs: Array
    accuracy: Array
    match: float  # mean similarity to the player


class Review:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.followed: dict[str, Followed] = {}
        self._targets = run.targets()
        self._accuracy = similarity(run.bars, self._targets)
        self._units = unit(np.array([run.bars, self._targets]))
        self._top = drawn.heat_top(normalised(run.bars))
        self._learner_figures: dict[str, View] = {}
        drawings = {f"block-{n + 1}": drawn.drawings_figure(run, n) for n in range(len(run.spans))}
        drawings |= _extra_drawings(run)
        self.figures: View = {
            **drawings,
            "curve": drawn.curve_figure(run, more=commentary.published_marks(run)),
            "heat": drawn.run_heat_figure(run, "Every drawing that you made"),
        }
        parts = map(slot, self.figures), commentary.comparison(run), commentary.references(run)
        self.layout = join(commentary.truth_told(run), h("div.columns", parts))

    def follow(self, learner: Learner, values: Mapping[str, float]) -> None:
        known = self.followed.get(learner.name)
        if known and known.values == values:
            return
        beliefs = follow(learner, self.run, values)
        likeness, accuracy = unit_similarity(unit(beliefs), self._units)
        self.followed[learner.name] = Followed(values, beliefs, accuracy, float(likeness.mean()))
        self._learner_figures = {}

    def learner_figures(self, chosen: Learner) -> View:
        if chosen.name not in self._learner_figures:
            run, title = self.run, f"Every drawing of the {chosen.title.lower()} learner"
            beliefs = self.followed[chosen.name].beliefs
            heat = drawn.heat_figure(run.protocol, beliefs, run.balls, title, self._top)
            self._learner_figures[chosen.name] = {"race": self._race(chosen), "learner-heat": heat}
        return self._learner_figures[chosen.name]

    def replay_figure(self, trial: int, learner: Learner) -> Figure:
        """One trial's bars as they were drawn, with the other shapes scaled to their total."""
        run, protocol = self.run, self.run.protocol
        heights, slots = run.bars[trial], np.arange(1, protocol.slots + 1)
        total, beliefs = heights.sum(), self.followed[learner.name].beliefs[trial]
        truth = drawn.truth_name(protocol, protocol.block_of(trial))
        noun = event_noun(protocol)
        marks: list[Mark] = [
            bars(slots, heights, 0.84, "blue", "You", 0.6),
            Line(slots, total * self._targets[trial], "ink", truth, 1.5, "dashed"),
            Line(slots, total * beliefs, _LOOKS[learner.name][0], f"{learner.title} learner", 2.5),
            Points(run.balls[trial], MAX_HEIGHT + 5, "red", f"The next {noun}", radius=5),
        ]
        summary = (
            f"On trial {trial + 1} your accuracy was {self._accuracy[trial]:.2f} and the learner’s "
            f"was {self.followed[learner.name].accuracy[trial]:.2f}. The next {noun} fell in "
            f"{slot_name(protocol, run.balls[trial])}."
        )
        up = Axis(0, MAX_HEIGHT + 10, "Height", (0, 50, MAX_HEIGHT))
        ball = Points(run.balls[trial], np.nan, name=f"The next {noun}")  # it has no height
        return Figure(
            "Replay",
            slot_axis(protocol),
            up,
            marks,
            summary,
            220,
            table=lambda: [*marks[:-1], ball],
        )

    def _race(self, chosen: Learner) -> Figure:
        trials = len(self._accuracy)
        marks: list[Mark] = drawn.block_rules(self.run.protocol, trials, 0, 1)
        marks.append(drawn.trial_line(self._accuracy, "blue", "You", 3))
        ends = [f"you {self._accuracy[-1]:.2f}"]
        for name, learner in LEARNERS.items():
            accuracy, (colour, dash) = self.followed[name].accuracy, _LOOKS[name]
            width = 2.2 if learner is chosen else 1.5
            marks.append(drawn.trial_line(accuracy, colour, learner.title, width, dash))
            ends.append(f"{learner.title.lower()} {accuracy[-1]:.2f}")
        up = Axis(0, 1, "Similarity to the smooth reference")
        summary = f"Final accuracy: {', '.join(ends)}."
        return Figure("You and the learners", drawn.trial_axis(trials), up, marks, summary, 240)


def _extra_drawings(run: Run) -> dict[str, Figure]:
    pairs = {}
    if run.first_prior is not None:
        pairs["priors"] = ("Your two priors", run.bars[0], "Second", run.first_prior, "First")
    if run.real_board is not None:
        truth = binomial(run.protocol.slots)
        pairs["real-board"] = ("A real board", run.real_board, "Your drawing", truth, "Binomial")
    return {
        name: Figure(
            title,
            slot_axis(run.protocol),
            drawn.share_axis(one, other),
            [
                drawn.share_bars(one, "blue", its_name),
                drawn.share_line(other, "orange", other_name),
            ],
            f"The angular similarity of the two is {similarity(one, other):.2f}.",
            220,
        )
        for name, (title, one, its_name, other, other_name) in pairs.items()
    }
