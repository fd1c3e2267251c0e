"""The signal discrimination model, and the activation behind its density."""

import math
from typing import Any

from cogscope.figures import Area, Axis, Figure, Line, Mark
from cogscope.figures.html import Child
from cogscope.figures.tabular import number
from cogscope.memory.models import Values
from cogscope.memory.models.sdm import C, Sdm, c_bessel2sqrtexp, c_sqrtexp2bessel
from cogscope.pages.explorer.drawing import roomy_top
from cogscope.pages.explorer.thumbnails import thumbnail
from cogscope.pages.kit.page import View
from cogscope.pages.memory.explorer.distribution import GRID
from cogscope.pages.memory.explorer.page import WheelExplorer
from cogscope.pages.memory.explorer.programs import Bmm
from cogscope.pages.memory.explorer.weights import PANEL_HEIGHT


class SdmPage(WheelExplorer):
    model: Sdm
    models = {"": "sdm"}
    labels = {"parametrization": "Scale of c"}
    meanings = {
        "c": "How much activation there is in all.",
        "kappa": "How tightly it gathers at the target.",
    }
    panels = ("activation",)

    def c_in(self, form: str) -> float:
        """The c that gives the same curve in either form. At kappa 0 every c does."""
        c, kappa = self.values.values()
        if form == self.state["parametrization"] or not kappa:
            return c
        return float((c_sqrtexp2bessel if form == "bessel" else c_bessel2sqrtexp)(c, kappa))

    @property
    def start_values(self) -> Values:
        start = self.model.start
        bessel = self.state["parametrization"] == "bessel"
        return start | {"c": float(c_sqrtexp2bessel(**start))} if bessel else start

    def set(self, name: str, value: Any) -> None:
        if name == "parametrization":
            super().set("c", min(float(f"{self.c_in(value):.5g}"), C.domain[1]))
        super().set(name, value)

    def example(self, name: str) -> str:
        if name == "c":
            return f"The target gets {number(float(self.model.height(self.values)))}."
        if 2 * (kappa := self.state["kappa"]) < math.log(2):
            return "It never falls to half."
        return f"It halves {self.feature.degrees(math.acos(1 - math.log(2) / kappa)):.0f}° away."

    def conversions(self) -> list[tuple[Child, Child]]:
        return [(f"c as {form}", number(self.c_in(form))) for form in ("sqrtexp", "bessel")]

    def in_bmm(self) -> Bmm:
        values = self.values | {"parametrization": self.state["parametrization"]}
        bessel = self.state["parametrization"] == "bessel"
        remark = "A fit always reports c as sqrtexp." if bessel else ""
        return Bmm("sdm", values, ("c", "kappa"), remark=remark)

    def figures(self) -> View:
        model, feature, errors = self.model, self.feature, self.curve.errors
        x, signal = self.curve.degrees(feature), model.activation(self.values, errors)
        start = model.activation(self.start_values, GRID)
        marks: list[Mark] = [
            Area(x, 0, signal, "green", opacity=0.25),
            Line(GRID * feature.degrees(1), start, "muted", "Start values", 1.25, "dashed"),
            Line(x, signal, "green", "Activation"),
        ]
        top = self.steady("activation", roomy_top(signal.max(), (10, 30, 100)))
        summary = f"Activation is {signal.max():.2f} at the target and {signal[0]:.2f} opposite it."
        title, axes = (
            "The activation behind it",
            (feature.error_axis(""), Axis(0, top, quantity="Activation")),
        )
        figure = Figure(title, *axes, marks, summary, PANEL_HEIGHT, width=560, legend=False)
        return {"activation": figure}

    def thumbnail(self) -> Figure:
        signal, density = self.model.activation(self.values, GRID), self.curve.density
        signal = 0.7 * signal / signal.max()
        marks: list[Mark] = [
            Area(GRID, 0, signal, "green", opacity=0.3),
            Line(GRID, signal, "green"),
            Line(self.curve.errors, density / density.max()),
        ]
        return thumbnail(marks, (-1.6, 1.6), (-0.02, 1.05))


PAGE = SdmPage
