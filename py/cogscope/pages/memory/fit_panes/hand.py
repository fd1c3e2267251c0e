"""What a fit by hand shows of the wheel: the curve over the errors, and each trial's source."""

from functools import cached_property
from typing import Any

from cogscope.figures.html import join
from cogscope.figures.tabular import number, table
from cogscope.memory.analysis.cleaned import classifying
from cogscope.memory.analysis.histograms import CURVE
from cogscope.memory.charts.cell import sources_figure
from cogscope.memory.charts.errors import around_target
from cogscope.memory.charts.worked import degrees
from cogscope.memory.models import Values
from cogscope.memory.predictions import predicted
from cogscope.memory.trials import Trials
from cogscope.numerics.jobs import Job
from cogscope.pages.fit.by_hand import AT_ONCE, Hand
from cogscope.pages.fit.pickers import part_of
from cogscope.pages.kit.page import View


class WheelHand(Hand):
    first_pair = ("p_mem", "kappa")

    @cached_property
    def _histogram(self) -> Any:
        return around_target(self.trials)

    @cached_property
    def _displays(self) -> Trials:
        return self.trials.select(slice(None, None, 1 + self.cell.n // AT_ONCE))

    def pictures(self, values: Values) -> View:
        densities = predicted(self.model, values, self._displays, CURVE)
        curve = self._histogram.curve(densities, "orange", "Yours")
        return {"by-hand": self._histogram.under([curve], steady=True)}

    def details(self, values: Values) -> Job[tuple[View, View]]:
        trials = self.trials
        shares = yield from classifying(self.model, values, trials)
        part, pager = part_of(self.page, "trials", range(trials.size))
        rows = [
            [self._row_name(trial), degrees(error, trials), *map(number, own)]
            for trial, error, own in zip(
                self.cell.rows[part], trials.errors[part], shares[part].tolist(), strict=True
            )
        ]
        header = ["Row", "Error", "Target", "Swap", "Guess"]
        listing = table("The probability of each source, at your values", header, rows)
        return {"sources": sources_figure(trials, shares)}, {"trials": join(listing, pager)}

    def _row_name(self, trial: int) -> str:
        if not (reading := self.reading):
            return str(trial + 1)
        sheet, index = reading.parts[reading.files[trial]].sheet, reading.indices[trial]
        return sheet.where(index) if reading.parts[1:] else str(sheet.rows[index])
