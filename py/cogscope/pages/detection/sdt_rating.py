"""Confidence ratings, with the dual-process and meta-d′ versions."""

import math
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from cogscope.detection.models import get_model
from cogscope.detection.models.sdt_rating import LOGMRATIO, N_RATINGS, RN, RO
from cogscope.figures import Axis, Figure, Line, Mark, Points, Rects, Segments, Text, bars
from cogscope.figures.html import Child, Html, h
from cogscope.figures.tabular import number
from cogscope.figures.wording import equation, listed
from cogscope.modelling.model import Values
from cogscope.numerics.arrays import Array
from cogscope.numerics.links import LOGIT
from cogscope.pages.detection.explorer.criterion import STIMULI, CriterionExplorer
from cogscope.pages.detection.explorer.evidence import NOISE, SIGNAL
from cogscope.pages.detection.explorer.page import within, worked
from cogscope.pages.detection.explorer.roc import Layer, Rates
from cogscope.pages.detection.explorer.threshold_values import FLEXIBLE, gap_values
from cogscope.pages.explorer.drawing import roomy_top
from cogscope.pages.explorer.programs import Code, bmm_fit, literal, number_list, r_call
from cogscope.pages.explorer.thumbnails import thumbnail
from cogscope.pages.kit.fields import Field
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot

_RULES = {
    "parsimonious": "Parsimonious: one spacing",
    "equidistant": "Equidistant: one spacing",
    "log_distance": "Log distance: each gap free",
    "log_ratio": "Log ratio: each gap free",
    "softmax": "Softmax: each gap free",
}
_VERSIONS = {"standard": "Standard", "dpsdt": "Dual process", "metad": "Meta-d′"}
_NARROWEST = 0.05  # the gap at which a dragged threshold stops, and the step of a key


@cache
def _model(ratings: int, dist: str, rule: str, version: str) -> Any:
    settings = {"dist": dist, "threshold_type": rule, "version": version}
    return get_model("sdt_rating", n_ratings=ratings, **settings)


_DELTAS = _model(N_RATINGS.domain[1], "normal", "log_distance", "standard").parameters[2:]


class SdtRatingPage(CriterionExplorer):
    models = {"": "sdt_rating"}
    labels = (
        CriterionExplorer.labels
        | {"threshold_type": "Rule for the thresholds"}
        | {f"threshold_type={key}": text for key, text in _RULES.items()}
        | {f"version={key}": text for key, text in _VERSIONS.items()}
    )
    meanings = (
        CriterionExplorer.meanings
        | {"criterion": "The middle of the scale.", "spacing": "Spreads the thresholds."}
        | dict.fromkeys(["Ro", "Rn", "logmratio", *(p.name for p in _DELTAS)], "")
    )
    task_fields = (N_RATINGS,)
    aside = ("threshold_type", "spacing", *(p.name for p in _DELTAS))
    sourced = ("cogscope.detection.thresholds", *CriterionExplorer.sourced)
    point_name = "Thresholds"

    def model_fields(self) -> list[Field]:
        fields = sorted(super().model_fields(), key=lambda field: field.name != "version")
        return [*fields, RO, RN, LOGMRATIO, *_DELTAS]

    def model_for(self, state: Mapping[str, Any]) -> Any:
        return _model(state["n_ratings"], state["dist"], state["threshold_type"], state["version"])

    def set(self, name: str, value: Any) -> None:
        super().set(name, value)
        if (name, value) == ("version", "dpsdt") and self.state["Ro"] == RO.start:
            self.state["Ro"] = -1.0  # or the choice would change nothing

    def limit(self, name: str, value: float) -> float:
        now = self.state[name]
        if name in ("Ro", "Rn") and value <= RO.slider[0]:  # the slider's left end turns it off
            return RO.slider[0] + RO.step if now < value < RO.slider[0] else RO.start
        if name == "n_ratings" and self.state["version"] == "metad" and value % 2:
            return max(value + (1 if value > now else -1), 4)
        return value

    # What the model says now.

    @property
    def thresholds(self) -> list[float]:
        return self.derived("thresholds", lambda values: self.model.thresholds(values).tolist())

    def recollected(self, name: str) -> float:
        return float(LOGIT.inverse(self.state[name])) if self.state["version"] == "dpsdt" else 0.0

    @property
    def meta_d(self) -> float:
        return self.state["d"] * math.exp(self.state["logmratio"])

    def example(self, name: str) -> str:
        if name in ("Ro", "Rn"):
            kind, rating = ("signals", self.state["n_ratings"]) if name == "Ro" else ("noise", 1)
            return f"Sends {self.recollected(name):.0%} of {kind} straight to {rating}."
        return f"Meta-d′ is {number(self.meta_d)}." if name == "logmratio" else ""

    def curve_key(self) -> object:
        own = [self.state[name] for name in ("Ro", "Rn", "logmratio")]
        return super().curve_key(), own, self.state["version"] == "metad" and self.criterion

    def log_between(self, values: Values, cuts: Array) -> Array:
        return self.model.log_ratings(values, cuts, STIMULI)

    def curve_at(self, values: Values, centre: float | None = None) -> Rates:
        """Meta-d′ parts yes from no at the middle stop."""
        parted = self.state["version"] == "metad"
        return super().curve_at(values, self.model.criterion(values) if parted else centre)

    # Drags.

    def through(self, false_alarms: float, hits: float) -> tuple[float, float]:
        old, new = (min(self.recollected(name), 0.999) for name in ("Ro", "Rn"))
        return super().through(false_alarms / (1 - new), (hits - old) / (1 - old))

    def dragged(self, key: str, x: float, y: float) -> Mapping[str, float]:
        if not key.isdigit():
            return super().dragged(key, x, y)
        held = {name: self.grabbed[name] for name in self.values}
        cuts, k, rule = self.model.thresholds(held).tolist(), int(key), self.state["threshold_type"]
        if rule in FLEXIBLE:
            below, _, above = [-math.inf, *cuts, math.inf][k : k + 3]
            room = min(_NARROWEST, (above - below) / 2)
            cuts[k] = min(max(x, below + room), above - room)
            if any(b <= a for a, b in pairwise(cuts)):  # typed gaps too small for a float
                return {}
            middle = (cuts[(len(cuts) - 1) // 2] + cuts[len(cuts) // 2]) / 2
            return gap_values(rule, cuts) | self.placing(middle, self.separation)
        if 2 * k + 1 == len(cuts):
            return self.placing(x, self.separation)
        unit = self.model.thresholds(held | {"spacing": 0})[k] - self.criterion
        return {"spacing": math.log(max((x - self.criterion) / unit, 1e-3))}

    def pressed(self, key: str, right: int, up: int) -> Mapping[str, float] | None:
        if not key.isdigit():
            return super().pressed(key, right, up)
        now = self.thresholds[int(key)]
        # Far from the middle, one step of a parameter moves a threshold further.
        step = max(_NARROWEST, 0.012 * abs(now - self.criterion))
        return self.dragged(key, now + (right + up) * step, 0)

    # The view.

    def setting(self) -> Child:
        rule, *gaps = map(slot, self.aside)
        return slot("ratings"), slot("n_ratings"), rule, h("div.gaps", gaps)

    def figures(self) -> View:
        standard: list[Layer] = []
        if self.state["version"] != "standard":
            curve = self.kept("standard", super().curve_key(), self._standard_curve)
            standard = [(curve, lambda x, y: Line(x, y, "purple", "Standard", 2, "dotted"))]
        return self.roc_views(standard) | {
            "distribution": self._evidence(),
            "ratings": self._ratings(),
            "summary": self._equations(),
        }

    def _standard_curve(self) -> Rates:
        cuts = self.sweep(self.values)
        return Rates.above(np.exp(super().log_between(self.values, cuts)))

    def curve_labels(self, axes: tuple[Axis, Axis]) -> list[Mark]:
        """At the edges, clear of the thresholds."""
        (across, up), names = axes, [(self.names[0], NOISE), (self.names[1], SIGNAL)]
        left, right = names if self.separation >= 0 else names[::-1]
        return [
            Text(across.low, 0.3 * up.high, *left, "start", bold=True),
            Text(across.high, 0.3 * up.high, *right, "end", bold=True),
        ]

    def _evidence(self) -> Figure:
        cuts = self.thresholds
        axes = across, up = self.evidence_axes(cuts)
        noise, signal = self.curves
        # Neighbours' grips stand at different heights, so that a finger can tell them apart.
        tops = [up.high * (0.82 if (k - self.middle) % 2 else 0.97) for k in range(len(cuts))]
        places = [within(cut, across) for cut in cuts]
        over: list[Mark] = [
            Segments(cuts, 0, cuts, tops, "ink", "Thresholds"),
            Points(places, tops, shape="diamond", radius=5, outline="paper"),
        ]
        for k, (x, y) in enumerate(zip(places, tops, strict=True)):
            handle = self.handle_for("d", x, y, str(k), f"Threshold {k + 1}")
            over.append(handle._replace(value=round(x, 2), span=(across.low, across.high)))
        room = (across.high - across.low) / 30
        edges = [max(places[0] - 3 * room, across.low), *places]
        edges.append(min(places[-1] + 3 * room, across.high))
        over += [
            Text((a + b) / 2, 0, str(rating), "ink", dy=-10, size=12, bold=True)
            for rating, (a, b) in enumerate(pairwise(edges), 1)
            if b - a > 0.6 * room
        ]
        under = [noise.shade(NOISE, 0.12), signal.shade(SIGNAL, 0.12)]
        summary = f"The thresholds are at {listed(map(number, cuts))}."
        return self.evidence_figure(axes, under, over, summary)

    def _ratings(self) -> Figure:
        count, shares = self.state["n_ratings"], self.shares
        ratings = np.arange(1.0, count + 1)
        x, start = ratings[:, None] + [-0.2, 0.2], self.at_start("shares", self.shares_at)
        marks: list[Mark] = [
            bars(x[:, 0], shares[:, 0], 0.38, NOISE, "Noise", 0.55),
            bars(x[:, 1], shares[:, 1], 0.38, SIGNAL, "Signal", 0.9),
            Rects(x - 0.19, x + 0.19, 0, start, "muted", "", 0.7, True, "dashed"),
        ]
        series = {"Noise": shares[:, 0], "Signal": shares[:, 1]}
        series |= {"Noise at the start": start[:, 0], "Signal at the start": start[:, 1]}
        top = self.steady("share", min(roomy_top(shares.max(), (0.5, 1.2)), 1))
        if self.state["simulate"]:
            seen = self.counts / np.array(self.trial_counts())
            marks.append(Points(x, np.minimum(seen, top), "red", "", "square", 3, True))
            series |= {"Simulated noise": seen[:, 0], "Simulated signal": seen[:, 1]}
        axes = (
            Axis(0.5, count + 0.5, "Rating (1 = surely noise)", tuple(range(1, count + 1))),
            Axis(0, top, ticks=(0, top / 2, top), quantity="Share"),
        )
        noise, signal = (shares.argmax(axis=0) + 1).tolist()
        summary = f"The commonest rating is {noise} for noise and {signal} for signal."
        return Figure("Share of each rating", *axes, marks, summary, 160, width=290)._replace(
            table=lambda: [{"series": n, "Rating": ratings, "Share": s} for n, s in series.items()]
        )

    def _equations(self) -> Html:
        rating = self.middle + 2
        asked = f"rated {rating}" + (" or more" if rating < self.state["n_ratings"] else "")
        cut = self.thresholds[self.middle]
        if self.state["version"] != "dpsdt":
            return h("div.worked", self.rate_equations(cut, [f"{n} {asked}" for n in self.names]))
        old, new = map(self.recollected, ("Ro", "Rn"))
        familiar = np.exp(super().log_between(self.values, np.array([cut]))[1]).tolist()
        hits = equation("{0} + (1 − {0}) × {1}", lambda r, f: r + (1 - r) * f, old, familiar[1])
        false_alarms = equation("(1 − {}) × {}", lambda r, f: (1 - r) * f, new, familiar[0])
        return h(
            "div.worked", worked(f"Signal {asked}", hits), worked(f"Noise {asked}", false_alarms)
        )

    def thumbnail(self) -> Figure:
        page = self.at("d=1.4&sdratio=1.25&criterion=0.7")
        marks: list[Mark] = [
            Segments(0, 0, 1, 1, "grey", dash="dashed"),
            Line(page.curve.plain[0], page.curve.plain[1], SIGNAL),
            Points(page.rates.plain[0], page.rates.plain[1], radius=3.5),
        ]
        return thumbnail(marks, (-0.45, 1.45), (-0.04, 1.06))

    def r_code(self) -> str:
        count, version = self.state["n_ratings"], self.state["version"]
        own: dict[str, float | str] = {"metad": self.meta_d} if version == "metad" else {}
        if version == "dpsdt":
            own = {name: Code(f"plogis({literal(self.state[name])})") for name in ("Ro", "Rn")}
        shared = {"thresholds": Code("thresholds"), "dist": self.dist}
        model = shared, {"d": self.state["d"], "sdratio": self.sdratio}, own
        name = "sdt_rating" if version == "standard" else f"sdt_{version}"
        counts = Code("c({}, {})".format(*self.trial_counts()))
        columns = {"response": Code(f'paste0("r", 1:{count})'), "stimulus": "stimulus"}
        chosen = ({key: value} for key, value in self.chosen().items())
        lines = [
            "library(bmm)",
            "",
            f"thresholds <- c({number_list(self.thresholds)})",
            "# The probability of each rating, for a signal:",
            r_call(f"d{name}", {"counts": Code(f"diag({count})"), "stimulus": 1}, *model),
            r_call(
                f"counts <- r{name}",
                {"n": 2, "n_trials": counts},
                {"stimulus": Code("0:1")},
                *model,
            ),
            "",
            "# To fit your own counts, a column for each rating:",
            *bmm_fit("sdt_rating", self.estimated(), columns, *chosen),
        ]
        return "\n".join(lines)

    def python_code(self) -> str:
        blank = f'"ratings", {self.blank_tables()},\n    stimuli=[0, 1]'
        built = {"n_ratings": self.state["n_ratings"]}
        return self.python_program("stimulus=array([0, 1])", blank, built)


PAGE = SdtRatingPage
