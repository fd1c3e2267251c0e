"""Yes/no detection."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from cogscope.errors import InputError
from cogscope.figures import Axis, Figure, Line, Mark, Points, Segments, Text, spanning
from cogscope.figures.html import Child, Html, h
from cogscope.figures.tabular import number
from cogscope.figures.wording import equation
from cogscope.numerics.arrays import Array
from cogscope.pages.detection.explorer import payoffs
from cogscope.pages.detection.explorer.criterion import CriterionExplorer
from cogscope.pages.detection.explorer.evidence import NOISE, SIGNAL
from cogscope.pages.detection.explorer.page import worked
from cogscope.pages.detection.explorer.payoffs import BASE_RATE, PAYOFFS, Payoffs
from cogscope.pages.detection.explorer.quantiles import quantile
from cogscope.pages.detection.explorer.roc import Layer, Rates
from cogscope.pages.explorer.programs import Code, bmm_fit, r_call
from cogscope.pages.explorer.thumbnails import thumbnail
from cogscope.pages.kit.controls import button, number_field
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import readouts, slot

_OUTCOMES = (("Correct rejection", "Miss"), ("False alarm", "Hit"))  # by answer, then stimulus
_SWEEP = np.linspace(-4, 5, 91)
_CRITERIA = Axis(-4, 5, "Criterion", (-4, -2, 0, 2, 4))


class SdtYnPage(CriterionExplorer):
    models = {"": "sdt_yn"}
    task_fields = (BASE_RATE, *PAYOFFS)
    below = ("measures", "earnings")

    def check(self, state: Mapping[str, Any]) -> None:
        super().check(state)
        if state["hit"] <= state["miss"] or state["correct_rejection"] <= state["false_alarm"]:
            raise InputError(payoffs.RULE)

    def task_key(self) -> object:
        return self.state["base_rate"]

    def trial_counts(self) -> tuple[int, int]:
        count = self.state["trials"]
        signals = min(max(round(count * self.state["base_rate"]), 1), count - 1)
        return count - signals, signals

    # What the model says now.

    @property
    def hits(self) -> float:
        return float(self.shares[1, 1])

    @property
    def false_alarms(self) -> float:
        return float(self.shares[1, 0])

    @property
    def correct(self) -> float:
        return self._correct(self.false_alarms, self.hits)

    @property
    def d_prime(self) -> float:
        """By the textbook's formula, which assumes normal curves of equal width."""
        return float(self.rates.z[1, 0] - self.rates.z[0, 0])

    @property
    def payoffs(self) -> Payoffs:
        return Payoffs.of(self.state)

    @property
    def earned(self) -> float:
        return self.payoffs.expected(self.false_alarms, self.hits)

    @property
    def optimal(self) -> tuple[float, float]:
        """The best criterion, and what it earns."""
        given = self.payoffs, self.model.noise, self.separation, self.sdratio
        return self.kept("optimal", given, lambda: payoffs.optimal(*given))

    def _correct(self, false_alarms: Any, hits: Any) -> Any:
        return self.state["base_rate"] * hits + (1 - self.state["base_rate"]) * (1 - false_alarms)

    def on_optimise(self, event: Event) -> None:
        self.require_valid()
        cut = min(max(self.optimal[0], -20), 20) if math.isinf(self.optimal[0]) else self.optimal[0]
        for name, value in self.placing(cut, self.separation).items():
            self.set(name, min(max(round(value, 3) + 0.0, -100), 100))

    # The view.

    def setting(self) -> Child:
        return (
            slot("outcomes"),
            slot("base_rate"),
            h(
                "fieldset.payoffs",
                h("legend", "Points for each outcome"),
                h("div", (slot(field.name) for field in PAYOFFS)),
            ),
            slot("optimal"),
            button("Move the criterion to the optimum", "optimise"),
        )

    def task_views(self) -> View:
        view: View = {"base_rate": self.control("base_rate"), "outcomes": self._outcomes()}
        for name in Payoffs._fields[1:]:
            view[name] = self.kept(name, self.control_key(name), partial(number_field, self, name))
        cut, most = self.optimal
        best = number(cut) if math.isfinite(cut) else "always no" if cut > 0 else "always yes"
        earned = f"{number(self.earned)} of {number(most)}"
        return view | {"optimal": readouts(("Optimal criterion", best), ("Points a trial", earned))}

    def figures(self) -> View:
        return self.roc_views(self._equal_variance()) | {
            "distribution": self._evidence(),
            "summary": self._equations(),
            "measures": self.lazily("measures", self._measures),
            "earnings": self.lazily("earnings", self._earnings),
        }

    def _outcomes(self) -> Html:
        """The 2 x 2 table. Each cell is filled like a bar."""
        shares = self.shares.tolist()
        counts = self.counts.tolist() if self.state["simulate"] else None

        def cell(answer: int, stimulus: int) -> Html:
            share = shares[answer][stimulus]
            seen = h("small", f"{counts[answer][stimulus]:,.0f} simulated") if counts else None
            parts = h("small", _OUTCOMES[answer][stimulus]), h("b", f"{share:.2f}"), seen
            return h("td", parts, style=f"--share:{share:.0%}")

        rows = [h("tr", _ROW_HEADS[s], cell(1, s), cell(0, s)) for s in (1, 0)]
        return h("table.outcomes", _TABLE_HEAD, h("tbody", rows))

    def _shading(self) -> list[Mark]:
        noise, signal = self.curves
        return [signal.shade(SIGNAL, 0.25, self.criterion), noise.shade(NOISE, 0.4, self.criterion)]

    def _evidence(self) -> Figure:
        cut, best = self.criterion, self.optimal[0]
        axes = across, up = self.evidence_axes([cut])
        over = self.criterion_marks(axes)
        if across.low < cut < across.high:
            over += [
                Text(cut, 0.96 * up.high, "← no", "muted", "end", -12),
                Text(cut, 0.96 * up.high, "yes →", "muted", "start", 12),
            ]
        if across.low < best < across.high:
            side = ("start", 8) if best >= cut else ("end", -8)
            over += [
                Points(best, 0.025 * up.high, "green", "Optimal criterion", "down", 5),
                Text(best, 0, "optimal", "ink", *side, -10, 12),
            ]
        summary = (
            f"Beyond the criterion at {number(cut)} lie {self.hits:.0%} of the signals, the hits,"
            f" and {self.false_alarms:.0%} of the noise, the false alarms."
        )
        return self.evidence_figure(axes, self._shading(), over, summary)

    def _equal_variance(self) -> list[Layer]:
        """The ROC that one would infer from this point, if the curves were equally wide."""
        if self.sdratio == 1 or not math.isfinite(self.d_prime):
            return []
        cut, from_signal = quantile(self.dist, self.shares[0]).tolist()
        curve = self.curve_at({"d": cut - from_signal, "sdratio": 1})
        return [(curve, lambda x, y: Line(x, y, "purple", "Equal variance", 2, "dotted"))]

    def _equations(self) -> Html:
        lines = self.rate_equations(self.criterion, ("False alarms", "Hits"))
        z_false, z_hit = self.rates.z[:, 0].tolist()
        found = "undefined, as a rate is too near 0 or 1"
        if math.isfinite(z_hit - z_false):
            found = equation("{} − {}", lambda a, b: a - b, z_hit, z_false).replace("− −", "+ ")
        return h("div.worked", lines, worked("z(hits) − z(false alarms)", found))

    def _swept(self) -> Array:
        def rates() -> Array:
            return Rates.above(np.exp(self.log_between(self.values, _SWEEP))).plain

        return self.kept("swept", self.curve_key(), rates)

    def _rule(self, up: Axis) -> Segments:
        return Segments(self.criterion, up.low, self.criterion, up.high, "ink", "Criterion")

    def _measures(self) -> Figure:
        false_alarms, hits = self._swept()
        lowest = math.floor(5 * (hits - false_alarms).min() + 0.01) / 5
        up = Axis(self.steady("score", min(lowest, 0)), 1, "Score")
        marks: list[Mark] = [
            Line([-4, 5], self.auc, "green", "Area under the ROC", dash="dashed"),
            Line(_SWEEP, self._correct(false_alarms, hits), "purple", "Proportion correct"),
            Line(_SWEEP, hits - false_alarms, "teal", "Hits − false alarms", dash="dashdot"),
            self._rule(up),
        ]
        summary = (
            f"Here {self.correct:.0%} are correct, and hits minus false alarms is"
            f" {number(self.hits - self.false_alarms)}. Both change with the criterion."
            f" The area under the ROC stays at {self.auc:.2f}."
        )
        return Figure("One observer, three scores", _CRITERIA, up, marks, summary, 230, width=335)

    def _earnings(self) -> Figure:
        points, (best, most) = self.payoffs.expected(*self._swept()), self.optimal
        wanted = spanning(points, "Points a trial")
        up = wanted._replace(
            low=self.steady("least", wanted.low), high=self.steady("most", wanted.high)
        )
        marks: list[Mark] = [Line(_SWEEP, points, "blue", "Expected pay-off"), self._rule(up)]
        if _CRITERIA.low <= best <= _CRITERIA.high and up.low <= most <= up.high:
            marks.append(Points(best, most, "green", "Optimal", "down", 5))
        summary = f"This criterion earns {number(self.earned)} a trial, the best {number(most)}."
        return Figure("What each criterion earns", _CRITERIA, up, marks, summary, 230, width=335)

    def thumbnail(self) -> Figure:
        page = self.at("d=2&criterion=1.2")
        noise, signal = page.curves
        marks = [*page._shading(), noise.line(NOISE, ""), signal.line(SIGNAL, "")]
        return thumbnail([*marks, Segments(1.2, 0, 1.2, 0.45, width=2)], (-3, 5), (0, 0.45))

    def r_code(self) -> str:
        model = {"stimulus": Code("c(0, 1)"), "dist": self.dist}, self.values
        counts = Code("c({}, {})".format(*self.trial_counts()))
        columns = {"response": "n_old", "stimulus": "stimulus"}
        lines = [
            "library(bmm)",
            "",
            "# The false-alarm rate and the hit rate:",
            r_call("dsdt_yn", {"n_old": 1, "n_trials": 1}, *model),
            r_call("n_old <- rsdt_yn", {"n": 2, "n_trials": counts}, *model),
            "",
            "# To fit your own counts, a row for each stimulus:",
            *bmm_fit("sdt_yn", self.estimated(), columns, {"n_trials": "n_trials"} | self.chosen()),
        ]
        if self.sdratio != 1:
            lines.append("# sdratio needs several criteria at one d.")
        return "\n".join(lines)

    def python_code(self) -> str:
        blank = f'"yes_no", {self.blank_tables()}, stimuli=[0, 1]'
        return self.python_program("stimulus=array([0, 1])", blank)


_TABLE_HEAD = (
    h("caption", "The four outcomes"),
    h("thead", h("tr", h("td"), (h("th", f"Says {word}", scope="col") for word in ("yes", "no")))),
)
_ROW_HEADS = [h("th", name, scope="row") for name in SdtYnPage.names]
PAGE = SdtYnPage
