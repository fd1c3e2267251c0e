"""The two-parameter mixture, and what one answer says about where it came from."""

import numpy as np

from cogscope.figures import Area, Axis, Figure, Line, Mark
from cogscope.figures.html import Child
from cogscope.figures.tabular import number
from cogscope.figures.wording import equation
from cogscope.pages.kit.page import View
from cogscope.pages.memory.explorer.page import WheelExplorer
from cogscope.pages.memory.explorer.programs import Bmm
from cogscope.pages.memory.explorer.weights import PANEL_HEIGHT

_CHANCE = Axis(0, 1, ticks=(0, 0.5, 1), quantity="Probability")


class Mixture2pPage(WheelExplorer):
    models = {"": "mixture2p"}
    meanings = {"p_mem": "How often you remember the target.", "kappa": "How narrow the peak is."}
    panels = ("guesses",)
    weights_width = 170

    def example(self, name: str) -> str:
        if name == "kappa":
            return self.kappa_example()
        return "Guesses: " + equation("1 − {}", lambda p: 1 - p, self.state["p_mem"])

    def conversions(self) -> list[tuple[Child, Child]]:
        p_mem = self.state["p_mem"]
        with np.errstate(divide="ignore"):
            thetat = float(np.log(p_mem) - np.log1p(-p_mem))
        held = number(p_mem * self.state["set_size"], 1)
        return [("thetat", number(thetat)), ("Items held", held), self.kappa_readout()]

    def in_bmm(self) -> Bmm:
        return Bmm("mixture2p", self.values, ("thetat", "kappa"))

    def figures(self) -> View:
        curve, feature = self.curve, self.feature
        x, guessed = curve.degrees(feature), curve.guess / np.maximum(curve.density, 1e-300)
        marks: list[Mark] = [
            Area(x, guessed, 1, "blue", opacity=0.3),
            Area(x, 0, guessed, "grey", opacity=0.23),
            Line(x, guessed, "ink", "Chance that it was a guess"),
        ]
        summary = (
            f"A perfect answer was a guess with probability {guessed.min():.2f}, "
            f"and the opposite answer with probability {guessed[0]:.2f}."
        )
        title, axes = "Chance that an answer was a guess", (feature.error_axis(""), _CHANCE)
        figure = Figure(title, *axes, marks, summary, PANEL_HEIGHT, width=374, legend=False)
        return {"guesses": figure}


PAGE = Mixture2pPage
