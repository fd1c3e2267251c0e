"""Forced choice among m alternatives."""

from functools import cache

import numpy as np

from cogscope.figures import Axis, Figure, Line, Mark, Points, Segments, Text
from cogscope.figures.html import Child, h
from cogscope.figures.tabular import number
from cogscope.numerics.arrays import Array
from cogscope.pages.detection.explorer import evidence
from cogscope.pages.detection.explorer.alternatives import LOOKS, AlternativesExplorer, M
from cogscope.pages.detection.explorer.evidence import NOISE, SIGNAL
from cogscope.pages.detection.explorer.page import DISTS, within, worked
from cogscope.pages.explorer.base import shared_model
from cogscope.pages.explorer.programs import Arguments, bmm_fit, r_call
from cogscope.pages.explorer.thumbnails import thumbnail
from cogscope.pages.kit.page import View

_D = np.linspace(-2, 4, 25)
_CORRECT = Axis(0, 1, "Proportion correct", (0, 0.25, 0.5, 0.75, 1))


@cache
def _by_d(dist: str, m: int) -> Array:
    return shared_model("sdt_mafc", dist).probabilities({"d": _D}, m=m)[1]


class SdtMafcPage(AlternativesExplorer):
    models = {"": "sdt_mafc"}
    task_fields = (M,)
    panels = ("accuracy",)
    first = 1

    def verdicts(self) -> list[str]:
        return ["chosen"]

    def conversions(self) -> list[tuple[Child, Child]]:
        shown: list[tuple[Child, Child]] = [
            ("Correct", number(self.correct, 3)),
            ("Chance", number(1 / self.m, 3)),
        ]
        return [*shown, ("Simulated", number(self.seen[1], 3))] if self.state["simulate"] else shown

    def figures(self) -> View:
        density, cdf = ("φ", "Φ") if self.dist == "normal" else ("f", "F")
        shifted = f"x − {number(self.state['d'])}".replace("− −", "+ ")
        integral = f"∫ {density}({shifted}) × {cdf}(x)", h("sup", self.m - 1)
        return super().figures() | {
            "accuracy": self._accuracy(),
            "summary": h("div.worked", worked("Correct", (integral, f" dx ≈ {self.correct:.2f}"))),
            "across": self.at_rest("across", self._across),
        }

    def _accuracy(self) -> Figure:
        across, m = Axis(-2, 4, "Sensitivity d"), self.m
        x, correct = within(self.state["d"], across), self.correct
        marks: list[Mark] = [
            Segments(-2, 1 / m, 4, 1 / m, "grey", "Chance", dash="dotted"),
            Text(4, 1 / m, "chance", "muted", "end", dy=-9, size=12),
            Line(_D, _by_d(self.dist, m), SIGNAL, f"{m} alternatives"),
            Points(
                1, self.at_start("shares", self.shares_at)[1], "muted", "Start values", hollow=True
            ),
            Points(x, correct, radius=6, shape="diamond", outline="paper"),
            self.handle_for("d", x, correct, label="Point on the curve"),
        ]
        if m > 2:
            marks.insert(
                0, Line(_D, _by_d(self.dist, 2), "grey", "2 alternatives", 1.25, "dashdot")
            )
        if self.state["simulate"]:
            marks.append(Points(x, self.seen[1], "red", "Simulated", "square", 4, True))
        summary = f"At d = {number(self.state['d'])}, {correct:.0%} of choices are correct."
        figure = Figure("Accuracy by sensitivity", across, _CORRECT, marks, summary, 250, width=580)
        return figure._replace(action="drag", pointer="drag")

    def _across(self) -> Figure:
        sizes = np.arange(2, max(10, self.m) + 1)
        marks: list[Mark] = [Line(sizes, 1 / sizes, "grey", "Chance", 1.25, "dotted")]
        last = []
        for dist, (colour, shape) in LOOKS.items():
            model, values = self.matched(dist)
            correct = model.probabilities(values, m=sizes)[1]
            name = f"{DISTS[dist]}, d = {number(values['d'])}"
            marks += [
                Points(sizes, correct, colour, name, shape, 3),
                Line(sizes, correct, colour, "", 2.5 if dist == self.dist else 1),
            ]
            last.append(correct[0 if self.m > 2 else -1])
        summary = (
            f"All four shapes give {self.correct:.2f} with {self.m} alternatives. With"
            f" {2 if self.m > 2 else 10} they give from {min(last):.2f} to {max(last):.2f}."
        )
        across = Axis(1.5, sizes[-1] + 0.5, "Alternatives", tuple(sizes.tolist()))
        title = f"Four shapes that agree at m = {self.m}"
        return Figure(title, across, _CORRECT, marks, summary, 300, width=335)

    def thumbnail(self) -> Figure:
        noise, signal = self.at("d=2.2").curves
        rival = evidence.strongest("normal", 3)
        marks: list[Mark] = [rival.shade(NOISE, 0.3), signal.shade(SIGNAL, 0.25)]
        marks += [noise.line(NOISE, ""), rival.line(NOISE, "", "dashed"), signal.line(SIGNAL, "")]
        return thumbnail(marks, (-3, 5), (0, 0.57))

    def r_code(self) -> str:
        model: list[Arguments] = [{"m": self.m, "dist": self.dist}, self.values]
        columns = {"response": "n_correct", "n_trials": "n_trials"}
        lines = [
            "library(bmm)",
            "",
            "# The probability of a correct choice:",
            r_call("dsdt_mafc", {"n_correct": 1, "n_trials": 1}, *model),
            r_call("n_correct <- rsdt_mafc", {"n": 1, "n_trials": self.state["trials"]}, *model),
            "",
            "# To fit your own counts:",
            *bmm_fit("sdt_mafc", self.estimated(), columns, model[0]),
        ]
        return "\n".join(lines)

    def python_code(self) -> str:
        return self.python_program(f"m={self.m}", f'"choices", {self.blank_table()}, m={self.m}')


PAGE = SdtMafcPage
