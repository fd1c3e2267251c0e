"""Variable precision: the gamma distribution of precision, and the heavy tails that it makes."""

import math

import numpy as np

from cogscope.figures import Area, Axis, Figure, Line, Mark, Segments, Text
from cogscope.figures.html import Child
from cogscope.figures.tabular import number
from cogscope.figures.wording import significant
from cogscope.memory.models.variable_precision import gamma_shape
from cogscope.numerics.bessel import information
from cogscope.numerics.circular import von_mises
from cogscope.pages.explorer.programs import Code
from cogscope.pages.explorer.thumbnails import thumbnail
from cogscope.pages.kit.page import View
from cogscope.pages.memory.explorer.distribution import GRID
from cogscope.pages.memory.explorer.page import WheelExplorer
from cogscope.pages.memory.explorer.programs import Bmm
from cogscope.pages.memory.explorer.weights import PANEL_HEIGHT

_PRECISION = Axis(0.01, 1000, "Precision J", (0.01, 0.1, 1, 10, 100, 1000), log=True)
_DENSITY = Axis(1e-4, 10, ticks=(0.0001, 0.01, 1), log=True, quantity="Density per radian")
_LOGS = np.linspace(math.log(_PRECISION.low), math.log(_PRECISION.high), 90)
_NEAR_MEAN = np.linspace(-4, 4, 41)
# bmm's quadrature needs this many nodes for each unit of 1 / shape.
_BMM_NODES, _BMM_USUAL_NODES, _MOST_NODES = 60, 81, 10_001


class VariablePrecisionPage(WheelExplorer):
    models = {"": "variable_precision"}
    labels = {"tau": "Variability"}
    meanings = {
        "kappa": "How precise an average trial is.",
        "tau": "How much trials differ in precision.",
    }
    panels = ("precision", "tails")

    @property
    def mean(self) -> float:
        """Of the precision, as Fisher information."""
        kappa = self.state["kappa"]
        return self.kept("mean", kappa, lambda: float(information(kappa)[0]))

    @property
    def sd(self) -> float:
        return math.sqrt(self.mean * self.state["tau"])

    @property
    def shape(self) -> float:
        return float(gamma_shape(self.values)) if self.state["tau"] else math.inf

    def example(self, name: str) -> str:
        if name == "kappa":
            return f"Mean precision J: {number(self.mean)}"
        return f"SD of J: √(mean × tau) = {number(self.sd)}"

    def conversions(self) -> list[tuple[Child, Child]]:
        return [("Gamma shape", number(self.shape)), self.kappa_readout()]

    def in_bmm(self) -> Bmm | None:
        if self.shape * _MOST_NODES < _BMM_NODES:
            return None
        nodes = 2 * math.ceil(_BMM_NODES / self.shape / 2) + 1
        finer = {"vp_nodes": nodes} if nodes > _BMM_USUAL_NODES else {}
        return Bmm(
            "mixture2p",
            self.values | {"p_mem": 1},
            ("kappa", "tau", "thetat"),
            {"variable_precision": Code("TRUE"), **finer},
            density_only=finer,
            remark="bmm adds tau to its mixture, so a fit allows guesses.",
            development=True,
        )

    def figures(self) -> View:
        return {"precision": self._precision_figure(), "tails": self._tails_figure()}

    def thumbnail(self) -> Figure:
        curves = von_mises(GRID, 0, np.array([[0.6], [2], [6], [16], [40]]))
        marks: list[Mark] = [Area(GRID, 0, curve, "purple", opacity=0.14) for curve in curves]
        return thumbnail([*marks, Line(GRID, curves, "purple", width=1.25)], (-2, 2), (0, 2.6))

    def _precision_figure(self) -> Figure:
        mean, shape = max(self.mean, 1e-9), min(self.shape, 1e9)
        # The density of log J, as a share of its peak, which lies at the mean of J.
        logs = np.sort(np.concatenate([_LOGS - math.log(mean), _NEAR_MEAN / math.sqrt(1 + shape)]))
        x, height = mean * np.exp(logs), np.exp(np.maximum(shape * (logs - np.expm1(logs)), -50))
        marks: list[Mark] = [
            Area(x, 0, height, "purple", opacity=0.3),
            Line(x, height, "purple", "Relative frequency"),
            Segments(mean, 0, mean, 1.05, "ink", "Mean", dash="dashed"),
            Text(mean, 1, "mean", "muted", "start", 16, 4, 12),
        ]
        summary = f"Precision has a mean of {self.mean:.2f} and an SD of {self.sd:.2f}."
        axes = (
            _PRECISION,
            Axis(0, 1.05, hidden=True, quantity="Density of log J, as a share of its peak"),
        )
        title = "Precision across trials"
        return Figure(title, *axes, marks, summary, PANEL_HEIGHT, width=272, legend=False)

    def _tails_figure(self) -> Figure:
        curve, feature = self.curve, self.feature
        x, constant = curve.degrees(feature), von_mises(curve.errors, 0, self.state["kappa"])
        marks: list[Mark] = [
            Area(x, np.minimum(constant, curve.density), curve.density, "purple", opacity=0.3),
            Line(x, constant, "muted", "Constant precision", 1.5, "dotted"),
            Line(x, curve.density, "ink", "Variable"),
        ]
        summary = (
            f"Opposite the target the density is {significant(curve.density[0], 2)}, "
            f"against {significant(constant[0], 2)} if precision were constant."
        )
        axes = feature.error_axis("", 3), _DENSITY
        return Figure(
            "The tails, on a log axis", *axes, marks, summary, PANEL_HEIGHT - 22, width=272
        )


PAGE = VariablePrecisionPage
