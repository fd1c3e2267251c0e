"""The pages on which one target competes with several lures."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from cogscope.detection.trials import Counts
from cogscope.figures import Axis, Figure, Mark, Points, Segments, Text, categories
from cogscope.figures.html import Child
from cogscope.figures.tabular import number
from cogscope.modelling.model import Values
from cogscope.numerics.arrays import Array
from cogscope.numerics.parameter import Parameter
from cogscope.numerics.streams import Stream
from cogscope.pages.detection.explorer import evidence
from cogscope.pages.detection.explorer.evidence import NOISE, SIGNAL
from cogscope.pages.detection.explorer.page import DetectionExplorer
from cogscope.pages.detection.explorer.quantiles import quantile
from cogscope.pages.explorer.base import shared_model
from cogscope.pages.kit.controls import button
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot

M = Parameter("m", "Alternatives", 4, (2, 20), (2, 10), step=1, whole=True)
TRIAL = Parameter("trial", "The single trial that is shown", 1, (1, 10**9), (1, 100), whole=True)
LOOKS = {
    "normal": ("blue", "circle"),
    "logistic": ("green", "square"),
    "gumbel_min": ("purple", "diamond"),
    "gumbel_max": ("gold", "triangle"),
}


class AlternativesExplorer(DetectionExplorer):
    names = "Lure", "Target"
    meanings: ClassVar[dict[str, str]] = {
        "d": "How far the target lies above a lure.",
        "sdratio": "How much wider the target is.",
    }
    more_fields = (TRIAL,)
    below = ("across",)
    evidence_height = 262
    first: int  # the response in which the target wins

    @property
    def m(self) -> int:
        return self.state["m"]

    def shares_at(self, values: Values) -> Array:
        return self.model.probabilities(values, m=self.m)

    @property
    def shares(self) -> Array:
        return self.derived("shares", self.shares_at)

    @property
    def correct(self) -> float:
        """How often the target has the most evidence."""
        return float(self.shares[self.first])

    @property
    def seen(self) -> Array:
        return self.sample.weights / self.state["trials"]

    def blank_table(self) -> list[list[int]]:
        return [[self.state["trials"]] + [0] * (len(self.shares) - 1)]

    def blank_trials(self, count: int) -> Counts:
        kind, table, m = self.model.needs[0], self.blank_table(), self.m
        return self.kept("blank", (table, m), lambda: Counts.from_tables(kind, table, m=m))

    def matched(self, dist: str) -> tuple[Any, Values]:
        """The model with this shape, and the values that make the target win just as often."""
        if dist == self.dist:
            return self.model, self.values
        model = shared_model(self.model.name, dist)

        def log_odds(logs: Array) -> float:
            return float(logs[self.first] - np.logaddexp.reduce(np.delete(logs, self.first)))

        def miss(d: float) -> float:
            return log_odds(model.log_probabilities({"d": d}, {"m": self.m})) - wanted

        wanted = log_odds(self.model.log_probabilities(self.values, {"m": self.m}))
        wanted = min(max(wanted, -20), 20)  # beyond that, no figure could show a difference
        return model, {"d": self.derived(f"matched {dist}", lambda _: _root(miss))}

    def on_another(self, event: Event) -> None:
        self.set("trial", self.state["trial"] % int(TRIAL.domain[1]) + 1)

    def setting(self) -> Child:
        return slot("m"), slot("one-trial"), button("Another trial", "another", data_repeats=True)

    def figures(self) -> View:
        rival = evidence.strongest(self.dist, self.m - 1)
        peak = int(rival.y.argmax())
        axes = self.evidence_axes(tallest=float(rival.y[peak]))
        under: list[Mark] = [self.curves[1].shade(SIGNAL, 0.15), rival.shade(NOISE, 0.2)]
        if self.m > 2:
            x, y, name = (
                float(rival.x[peak]),
                float(rival.y[peak]),
                f"Strongest of {self.m - 1} lures",
            )
            under += [
                rival.line(NOISE, name, "dashdot"),
                Text(x, max(y, evidence.height(self.dist)), name, NOISE, dy=-15, bold=True),
            ]
        summary = f"The target beats every lure on {self.correct:.0%} of trials."
        return {
            "distribution": self.evidence_figure(axes, under, [], summary),
            "one-trial": self._one_trial(axes[0]),
        }

    def _one_trial(self, scale: Axis) -> Figure:
        """Each alternative's evidence and rank. The random numbers stay as the sliders move."""
        m, seed, trial = self.m, self.state["seed"], self.state["trial"]

        def draw() -> tuple[int, Array]:
            uniforms = Stream(seed, trial).random(m + 1)
            return int(uniforms[0] * m), quantile(self.dist, uniforms[1:])

        target, draws = self.kept("draws", (seed, trial, m, self.dist), draw)
        amounts = draws.tolist()
        amounts[target] = self.separation + self.sdratio * amounts[target]
        order = sorted(range(m), key=lambda item: -amounts[item])
        heights = [min(max(amount, scale.low), scale.high) for amount in amounts]
        lures = [item for item in range(m) if item != target]
        marks: list[Mark] = [
            Segments(range(m), scale.low, range(m), heights, "grey"),
            Points(lures, [heights[item] for item in lures], NOISE, "Lure", "square", 5),
            Points(target, heights[target], SIGNAL, "Target", radius=6),
            *(
                Text(item, heights[item], text, dy=-16, size=12, bold=True)
                for item, text in zip(order, self.verdicts(), strict=False)
            ),
        ]
        letters = [chr(ord("A") + item) for item in range(m)]
        rows = {
            "series": [self.names[item == target] for item in range(m)],
            "Alternative": letters,
            "Evidence": amounts,
            "Rank": [order.index(item) + 1 for item in range(m)],
        }
        summary = (
            f"The target is {letters[target]}. Its evidence is {number(amounts[target])},"
            f" which puts it in place {order.index(target) + 1} of {m}."
        )
        axes = categories(letters, quantity="Alternative"), scale
        return Figure("One trial", *axes, marks, summary, 230, width=290, table=lambda: [rows])

    def verdicts(self) -> list[str]:
        """What is written over the alternatives, from the strongest down."""
        raise NotImplementedError


def _root(rising: Callable[[float], float]) -> float:
    """By the secant method, which suits a function as straight as a log odds."""
    a, b = 0.0, 1.0
    at_a, at_b = rising(a), rising(b)
    for _ in range(30):
        if abs(at_b) < 1e-10 or at_a == at_b:
            break
        a, at_a, b = b, at_b, b - min(max(at_b * (b - a) / (at_b - at_a), -5), 5)
        at_b = rising(b)
    return b
