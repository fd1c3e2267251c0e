"""Target confusability competition, with one trial's familiarity signals and their winner."""

import math
from typing import Any

import numpy as np

from cogscope.figures import Axis, Figure, Line, Mark, Points, Segments, Text
from cogscope.figures.html import Child, h
from cogscope.figures.tabular import number
from cogscope.figures.wording import significant
from cogscope.memory.models.tcc import OPTIONS, similarity
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN
from cogscope.numerics.parameter import Parameter
from cogscope.numerics.streams import Stream, normal
from cogscope.pages.explorer.drawing import roomy_top
from cogscope.pages.explorer.programs import Arguments, Code
from cogscope.pages.explorer.thumbnails import thumbnail
from cogscope.pages.kit.controls import button
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.page import View
from cogscope.pages.memory.explorer.feature import item_colours
from cogscope.pages.memory.explorer.page import WheelExplorer
from cogscope.pages.memory.explorer.programs import Bmm
from cogscope.pages.memory.explorer.weights import PANEL_HEIGHT

TRIAL = Parameter("trial", "The trial that is shown", 1, (1, 1e9), (1, 100), step=1, whole=True)
_OPTIONS = (np.arange(OPTIONS) + 1 - OPTIONS // 2) * (TURN / OPTIONS)


class TccPage(WheelExplorer):
    models = {"": "tcc"}
    labels = {"rate": "Similarity"}
    meanings = {"d": "How familiar the target feels.", "rate": "How fast it falls with distance."}
    more_fields = (TRIAL,)
    panels = ("signals",)

    def signals(self) -> tuple[Array, Array]:
        """Each option's mean familiarity, and its familiarity on this trial."""
        key = self.state["seed"], self.state["trial"]
        noise = self.kept("noise", key, lambda: normal(Stream(*key), OPTIONS))
        mean = self.state["d"] * similarity(_OPTIONS, self.state["rate"])
        return mean, mean + noise

    @property
    def winner(self) -> float:
        """The error on this trial, in radians."""
        return float(_OPTIONS[self.signals()[1].argmax()])

    def example(self, name: str) -> str:
        if name == "d":
            return f"Beats its opposite {(1 + math.erf(self.state['d'] / 2)) / 2:.0%} of the time."
        return (
            f"At 30° it is down to {similarity(self.feature.radians(30), self.state['rate']):.2f}."
        )

    def conversions(self) -> list[tuple[Child, Child]]:
        error = f"{number(self.feature.degrees(self.winner), int(self.feature.scale < 1))}°"
        return [(f"Error on trial {self.state['trial']:,}", error)]

    def actions(self) -> Child:
        return h("div.row", button("Another trial", "next_trial", data_repeats=True))

    def on_next_trial(self, event: Event) -> None:
        self.set("trial", self.state["trial"] % int(TRIAL.domain[1]) + 1)

    def in_bmm(self) -> Bmm:
        rate = self.state["rate"]
        given: Arguments = {"similarity": Code("f"), "n_options": OPTIONS}
        return Bmm(
            "tcc",
            {"d": self.state["d"], **given},
            ("d",),
            given,
            setup=[f'f <- tcc_similarity(shape = "laplace", kappa = {rate:.10g})'],
            after=f" * {OPTIONS} / (2 * pi)",
            development=True,
        )

    def figures(self) -> View:
        feature, (mean, signals) = self.feature, self.signals()
        x, best = _OPTIONS * feature.degrees(1), signals.argmax()
        error, height = float(x[best]), float(signals[best])
        colour = item_colours(feature, [error / feature.scale])[1]
        anchor, shift = ("start", 11) if error < 0.5 * x[-1] else ("end", -11)
        marks: list[Mark] = [
            Segments(x, mean, x, signals, "grey", "This trial", opacity=0.7),
            Line(x, mean, "blue", "Mean familiarity", 2.5),
            Points(error, height, [colour], "Winner", radius=6, outline="ink"),
            Text(error, height, "Winner", "ink", anchor, shift, size=12, bold=True),
        ]
        top = self.steady("signals", roomy_top(height, (6, 12, 40)))
        summary = (
            f"The option {significant(error)} degrees from the target wins, with {height:.1f}."
        )
        title = f"Familiarity of the {OPTIONS} options on one trial"
        axes = feature.error_axis(""), Axis(-3.5, top, quantity="Familiarity")
        figure = Figure(title, *axes, marks, summary, PANEL_HEIGHT, width=560, legend=False)
        trial = Points(x, signals, name="This trial")
        return {"signals": figure._replace(table=lambda: [trial, *marks[1:]])}

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"similarity": similarity}

    def thumbnail(self) -> Figure:
        x, (mean, signals) = _OPTIONS[::6], (part[::6] for part in self.at("d=5").signals())
        best = signals.argmax()
        marks: list[Mark] = [
            Segments(x, mean, x, signals, "grey", width=1.5),
            Line(x, mean, "blue"),
            Points(x[best], signals[best], "red"),
        ]
        return thumbnail(marks, (-math.pi, math.pi), (signals.min(), signals.max() + 0.7))


PAGE = TccPage
