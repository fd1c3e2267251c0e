"""Fit one cell by hand: sliders, a live log-likelihood, the surface, and each trial's source."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np

from cogscope.errors import InputError
from cogscope.figures.html import h, join
from cogscope.figures.tabular import number, table
from cogscope.inference.cell import CellFit
from cogscope.inference.fits import Fits
from cogscope.inference.scoring import scoring
from cogscope.memory.analysis.cleaned import classifying
from cogscope.memory.analysis.histograms import CURVE
from cogscope.memory.charts.cell import Surface, sources_figure, surveying, within
from cogscope.memory.charts.errors import around_target
from cogscope.memory.charts.worked import degrees
from cogscope.memory.models import Values
from cogscope.memory.predictions import predicted
from cogscope.numerics.jobs import Job, Progress, finish
from cogscope.pages.fit.desk import Desk, bar
from cogscope.pages.fit.result_panes import chosen_fits
from cogscope.pages.kit.controls import button, control
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import readouts, slot
from cogscope.results.naming import cell_name
from cogscope.results.study import Study, usable

_AT_ONCE = 3_000  # trials; a larger cell follows the sliders as a job
_MOST_CELLS = 3_000
_HELD = (
    "The surface holds the other parameters at their best values, and is blank where the fit is "
    "poor or the values are impossible. Drag on it to move yours."
)


class Hand:
    """One cell, with all that stays the same while the sliders move."""

    def __init__(self, fits: Fits, cell: CellFit) -> None:
        self.model, self.cell = fits.model, cell
        self.trials = fits.trials.select(cell.rows)
        self.parameters = {
            p.name: p for p in self.model.parameters if not np.isnan(cell.values[p.name])
        }
        self.histogram = around_target(self.trials)
        self.displays = self.trials.select(slice(None, None, 1 + cell.n // _AT_ONCE))
        self.surface: Surface | None = None
        self.score: Any = None

    def values(self, state: Mapping[str, Any]) -> Values:
        return {**self.cell.complete, **{name: state[name] for name in self.parameters}}


class ByHand(Desk):
    hand: Hand | None = None

    def showing_hand(self, study: Study) -> Job[None]:
        fits, model_chooser = chosen_fits(self, study.fits)
        cells = [cell for cell in fits.cells if usable(cell)][:_MOST_CELLS]
        if not cells:
            self.pane = {"pane": h("p.fit-empty", "No cell has been fitted.")}
            return
        names = {cell_name(cell.key): cell for cell in cells}
        own = [
            n
            for n, c in names.items()
            if c.key.get("participant") == cells[0].key.get("participant")
        ]
        name, cell_chooser = self.pick(
            "cell", "Cell", dict(zip(names, names, strict=True)), own[-1]
        )
        hand = yield from self.taking(fits, names[name])
        pairs = list(combinations(hand.parameters, min(len(hand.parameters), 2)))
        options = {pair: " and ".join(pair) for pair in pairs}
        pair, pair_chooser = self.pick("surface", "Surface over", options, ("p_mem", "kappa"))
        if not hand.surface or hand.surface.names != list(pair):
            parameters = [hand.parameters[name] for name in pair]
            peak = hand.cell.log_likelihood
            hand.surface = yield from surveying(hand.score, parameters, hand.cell.complete, peak)
        tries = button("Let the optimiser try", "optimise", kind="primary")
        pane = join(
            bar(model_chooser, cell_chooser, pair_chooser),
            h(
                "div.fit-hand",
                h(
                    "div.stack",
                    (slot(f"control-{name}") for name in hand.parameters),
                    slot("score"),
                    tries,
                ),
                slot("by-hand"),
                slot("likelihood"),
                slot("sources"),
            ),
            h("p.note", _HELD) if len(hand.parameters) > 2 else None,
            slot("trials"),
        )
        self.pane = (
            {"pane": pane} | (yield from self._live(hand)) | (yield from self._sources(hand))
        )

    def taking(self, fits: Fits, cell: CellFit) -> Job[Hand]:
        if not self.hand or self.hand.cell is not cell:
            hand = Hand(fits, cell)
            yield Progress(0)
            hand.score = yield from scoring(hand.model, hand.trials)
            for name, parameter in hand.parameters.items():
                self.declared[name], self.state[name] = parameter, parameter.start
                self.refused.pop(name, None)
            self.hand = hand
        return self.hand

    def _live(self, hand: Hand) -> Job[View]:
        values = hand.values(self.state)
        height = float((yield from hand.score(values)))
        curve = predicted(hand.model, values, hand.displays, CURVE)
        gap = max(hand.cell.log_likelihood - height, 0)
        assert hand.surface
        return {
            **self._sliders(hand),
            "score": readouts(
                ("Your log-likelihood", number(height)), ("Below the best", number(gap))
            ),
            "by-hand": hand.histogram.under(
                [hand.histogram.curve(curve, "orange", "Yours")], steady=True
            ),
            "likelihood": hand.surface.at(values, height),
        }

    def _sliders(self, hand: Hand) -> View:
        return {f"control-{name}": control(self, name, name) for name in hand.parameters}

    def _sources(self, hand: Hand) -> Job[View]:
        shares = yield from classifying(hand.model, hand.values(self.state), hand.trials)
        part, pager = self.part_of("trials", range(hand.trials.size))
        rows = [
            [self.row_name(trial), degrees(error, hand.trials), *map(number, own)]
            for trial, error, own in zip(
                hand.cell.rows[part], hand.trials.errors[part], shares[part].tolist(), strict=True
            )
        ]
        header = ["Row", "Error", "Target", "Swap", "Guess"]
        listing = table("The probability of each source, at your values", header, rows)
        return {"sources": sources_figure(hand.trials, shares), "trials": join(listing, pager)}

    def row_name(self, trial: int) -> str:
        assert self.reading
        parts, index = self.reading.parts, self.reading.indices[trial]
        sheet = parts[self.reading.files[trial]].sheet
        return sheet.where(index) if parts[1:] else str(sheet.rows[index])

    def is_hand_parameter(self, name: str) -> bool:
        return self.hand is not None and name in self.hand.parameters

    def check(self, state: Mapping[str, Any]) -> None:
        if self.hand and (rule := self.hand.model.conflict(self.hand.values(state))):
            raise InputError(rule)

    def limit(self, name: str, value: float) -> float:
        other = {"p_mem": "p_nt", "p_nt": "p_mem"}.get(name, "")
        if self.hand and other in self.hand.cell.complete:
            return min(value, round(1 - self.hand.values(self.state)[other], 12))
        return value

    def set_by_hand(self, event: Event) -> View | None:
        super().on_set(event)
        return self._moved()

    def on_surface(self, event: Event) -> View | None:
        surface = self.hand and self.hand.surface
        if not (surface and (event.path or event.key)):
            return {}
        place = event.path[-1] if event.path else surface.stepped(self.state, event.key)
        axes = surface.figure.x, surface.figure.y
        for name, axis, value in zip(surface.names, axes, place, strict=False):
            self.state[name] = self.limit(name, float(f"{within(value, axis):.3g}"))
            self.refused.pop(name, None)
        return self._moved()

    def on_optimise(self, event: Event) -> View | None:
        """The search has been made already; this shows where it ended."""
        if not self.hand:
            return None
        for name in self.hand.parameters:
            self.state[name] = 0.0
            self.refused.pop(name, None)
        for name in self.hand.parameters:
            self.state[name] = self.limit(name, float(f"{self.hand.cell.values[name]:.4g}"))
        return self._moved()

    def _moved(self) -> View:
        hand = self.hand
        if not hand or not hand.surface or "score" not in self.pane:
            return {}
        small = hand.trials.size <= _AT_ONCE
        changed = finish(self._live(hand)) if small else self._sliders(hand)
        self.pane = self.pane | changed
        if not (small and self.dragging):
            self.show()
        return changed
