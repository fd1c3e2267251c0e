"""Ranking m alternatives."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from cogscope.errors import InputError
from cogscope.figures import Axis, Figure, Line, Mark, Points, Rects, Segments, bars
from cogscope.figures.html import Child, Html, h
from cogscope.figures.tabular import number
from cogscope.figures.wording import listed
from cogscope.pages.detection.explorer.alternatives import LOOKS, AlternativesExplorer, M
from cogscope.pages.detection.explorer.evidence import SIGNAL
from cogscope.pages.detection.explorer.page import DISTS, worked
from cogscope.pages.explorer.programs import Arguments, Code, bmm_fit, r_call
from cogscope.pages.explorer.thumbnails import thumbnail
from cogscope.pages.kit.page import View

_SHARE = Axis(0, 1, "Share of trials", (0, 0.25, 0.5, 0.75, 1))


class SdtRankingPage(AlternativesExplorer):
    models = {"": "sdt_ranking"}
    task_fields = (M._replace(slider=(2, 8)),)
    panels = ("ranks",)
    first = 0

    def offered(self) -> set[str]:
        return super().offered() - (set() if self.dist == "normal" else {"sdratio"})

    def check(self, state: Mapping[str, Any]) -> None:
        if state["dist"] != "normal" and state["sdratio"] != 1:
            raise InputError("sdratio needs dist=normal.")

    def set(self, name: str, value: Any) -> None:
        if name == "dist" and value != "normal":
            super().set("sdratio", 1)
        super().set(name, value)

    def verdicts(self) -> list[str]:
        return [str(rank + 1) for rank in range(self.m)]

    @property
    def second_try(self) -> float:
        """How often the target is second, among the trials on which it is not first."""
        missed = self.shares[1:].sum()
        return float(self.shares[1] / missed) if missed else math.nan

    def conversions(self) -> list[tuple[Child, Child]]:
        mean = float(self.shares @ np.arange(1, self.m + 1))
        return [
            ("First", number(self.correct)),
            ("If not, second", number(self.second_try)),
            ("Mean rank", number(mean)),
        ]

    def figures(self) -> View:
        return super().figures() | {
            "ranks": self._ranks(),
            "summary": self._equation(),
            "across": self.at_rest("across", self._across),
        }

    def _equation(self) -> Html:
        density, cdf = ("φ", "Φ") if self.dist == "normal" else ("f", "F")
        scale = "" if self.sdratio == 1 else number(self.sdratio)
        at = f"{cdf}({number(self.separation)} + {scale}z)"
        lures, (first, second) = self.m - 1, self.shares[:2].tolist()
        lines = (
            worked("First", (f"∫ {density}(z) × {at}", h("sup", lures), f" dz ≈ {first:.2f}")),
            worked(
                "Second",
                (
                    f"{lures} ∫ {density}(z) × {at}",
                    h("sup", lures - 1),
                    f" × (1 − {at}) dz ≈ {second:.2f}",
                ),
            ),
        )
        return h("div.worked", lines)

    def _ranks(self) -> Figure:
        m, ranks = self.m, np.arange(1, self.m + 1)
        start = self.at_start("shares", self.shares_at)
        marks: list[Mark] = [
            bars(ranks, self.shares, 0.7, SIGNAL, "Model", 0.8),
            Rects(ranks - 0.35, ranks + 0.35, 0, start, "muted", "Start values", 1, True, "dashed"),
            Segments(0.5, 1 / m, m + 0.5, 1 / m, "ink", "Chance", dash="dotted"),
        ]
        if self.state["simulate"]:
            marks.append(Points(ranks, self.seen, "red", "Simulated", "square", 4, True))
        across = Axis(0.5, m + 0.5, "Rank of the target", tuple(ranks.tolist()))
        summary = f"From first to last: {listed(map(number, self.shares.tolist()))}."
        return Figure("Where the target comes", across, _SHARE, marks, summary, 235, width=580)

    def _across(self) -> Figure:
        sizes = list(range(2, max(8, self.m) + 1))
        marks: list[Mark] = []
        for dist in self.model.choices["dist"]:
            (model, values), (colour, shape) = self.matched(dist), LOOKS[dist]
            shares = np.array([model.probabilities(values, m=m)[:2] for m in sizes]).T
            for own, place, hollow in zip(shares, ("first", "second"), (False, True), strict=True):
                marks += [
                    Points(sizes, own, colour, f"{DISTS[dist]}: {place}", shape, 3.5, hollow),
                    Line(sizes, own, colour, "", 1.5, "dashed" if hollow else "solid"),
                ]
        summary = (
            f"With {self.m} alternatives, both shapes put the target first on {self.correct:.0%}"
            " of trials. They differ in its other ranks, and at other numbers of alternatives."
        )
        across = Axis(1.5, sizes[-1] + 0.5, "Alternatives", tuple(sizes))
        title = f"Two shapes, matched at m = {self.m}"
        return Figure(title, across, _SHARE, marks, summary, 300, width=335)

    def thumbnail(self) -> Figure:
        shares = self.at("m=5&d=0.7").shares
        return thumbnail([bars(np.arange(5), shares, 0.75, SIGNAL, "", 0.8)], (-1, 5), (0, 0.48))

    def r_code(self) -> str:
        m = self.m
        model: list[Arguments] = [{"m": m, "dist": self.dist}, self.values]
        columns = {"response": Code(f'paste0("rank", 1:{m})')}
        lines = [
            "library(bmm)",
            "",
            "# The probability of each rank:",
            r_call("dsdt_ranking", {"counts": Code(f"diag({m})")}, *model),
            r_call("counts <- rsdt_ranking", {"n": 1, "n_trials": self.state["trials"]}, *model),
            "",
            "# To fit your own counts, a column for each rank:",
            *bmm_fit("sdt_ranking", self.estimated(), columns, model[0]),
        ]
        return "\n".join(lines)

    def python_code(self) -> str:
        return self.python_program(f"m={self.m}", f'"ranks", {self.blank_table()}, m={self.m}')


PAGE = SdtRankingPage
