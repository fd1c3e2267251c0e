"""Cells that are fitted together: from their likelihood's peaks to estimates and intervals."""

import math
from typing import Any

import numpy as np

from cogscope.figures.wording import significant
from cogscope.memory.fitting import flags
from cogscope.memory.fitting.cell import CellFit
from cogscope.memory.fitting.chart import Chart
from cogscope.memory.fitting.guessing import Guessing, testing_for_guessing
from cogscope.memory.fitting.likelihood import Likelihood
from cogscope.memory.fitting.peaks import DROP, Peaks, cell_starts
from cogscope.memory.fitting.profiles import profiling
from cogscope.memory.fitting.resolution import is_binned
from cogscope.memory.fitting.spikes import finding_broad
from cogscope.memory.models import Model, Values
from cogscope.memory.models.search import Search
from cogscope.memory.trials import Trials
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, Progress, stage

_NOTES = {
    "bound": "{name} is at the limit of its range, {value}.",
    "unidentified": "These trials do not determine {name}: other values fit about as well.",
    "rival": "Another peak of the likelihood, at {name} = {value}, fits nearly as well.",
}
_NOT_CONVERGED = "The search did not converge, so a better fit may exist."
_END_NOT_CONVERGED = "The search for an end of the interval of {name} did not converge."
_GUESSING = "These responses cannot be told from pure guessing."
_AS_GUESSING = "These responses cannot be told from pure guessing, and are reported as guessing."
_SPIKE = "A spike on fewer than ten trials, with an SD under 3 degrees, was passed over."
_ONLY_SPIKE = "The only fit is a spike on fewer than ten trials, with an SD under 3 degrees."


class Batch:
    def __init__(self, model: Model, search: Search, trials: Trials, cells: list[CellFit]) -> None:
        self.model, self.search, self.trials, self.cells = model, search, trials, cells
        self._peaks: Peaks | None = None  # those within an interval's fall of their cell's best
        self._limits = np.zeros((2, len(cells), len(search.names)))

    def estimating(self) -> Job[None]:
        chart = Chart((yield from self._preparing()), self.search)
        numbers = np.arange(len(self.cells))
        owners, tables = cell_starts(chart.likelihood, self.search, numbers)
        heads = np.searchsorted(owners, numbers)
        lows = self._limits[0] = np.minimum.reduceat(tables[:, 1], heads)
        highs = self._limits[1] = np.maximum.reduceat(tables[:, 2], heads)
        counts = (highs > lows).sum(axis=1)
        for cell, count in zip(self.cells, counts.tolist(), strict=True):
            cell.n_parameters = count
            if cell.n <= count:
                cell.problem = f"Too few trials: this model needs at least {count + 1}."
        enough = np.flatnonzero([not cell.problem for cell in self.cells])
        if enough.size:
            peaks, spiked = yield from finding_broad(chart, enough, len(self.cells))
            tops = peaks.heights[np.searchsorted(peaks.cells, peaks.cells)]
            self._peaks = peaks.select(peaks.heights > tops - DROP)
            best = peaks.select(np.diff(peaks.cells, prepend=-1) != 0)
            guessing = yield from stage(testing_for_guessing(chart, best, counts[best.cells]), 1, 1)
            self._record(chart, best, guessing, spiked)
            self._record_rivals(chart, self._peaks)
            # A start that was still climbing might have ended above the best.
            for number in set(peaks.cells[~peaks.converged].tolist()):
                self.cells[number].converged = False
                self.cells[number].notes.insert(0, _NOT_CONVERGED)
        for cell in self.cells:
            cell.problem = cell.problem or ("" if cell.values else _ONLY_SPIKE)
            cell.done = True

    def profiling(self) -> Job[None]:
        peaks, names = self._peaks, self.search.names
        if peaks is None or not peaks.cells.size:
            return
        likelihood = yield from self._preparing()
        heads = np.flatnonzero(np.diff(peaks.cells, prepend=-1))
        follows = self.model.follows
        leads = [*names, *(n for n in self.model.derived(self.model.start) if n not in follows)]
        intervals, converged = {}, {}
        for index, lead in enumerate(leads):
            chart = Chart(likelihood, self.search, lead)
            job = profiling(chart, index if lead in names else 0, peaks)
            found = yield from stage(job, index / len(leads), (index + 1) / len(leads))
            ends = chart.named(found.values)
            if lead in names:
                ends[lead] = self._opened(index, ends[lead], peaks)
            for name, value in {**ends, **self._derived(ends)}.items():
                if lead == follows.get(name.removesuffix("_degrees"), name):
                    low = np.minimum.reduceat(value.min(axis=0), heads).tolist()
                    high = np.maximum.reduceat(value.max(axis=0), heads).tolist()
                    intervals[name] = list(zip(low, high, strict=True))
                    converged[name] = np.logical_and.reduceat(found.converged, heads)
            yield Progress((index + 1) / len(leads))
        for row, number in enumerate(peaks.cells[heads].tolist()):
            cell = self.cells[number]
            self._record_intervals(cell, {n: v[row] for n, v in intervals.items()})
            cell.unconverged_intervals = [n for n in cell.intervals if not converged[n][row]]
            cell.notes += [_END_NOT_CONVERGED.format(name=n) for n in cell.unconverged_intervals]

    def _preparing(self) -> Job[Likelihood]:
        """Made afresh for each job: keeping it would hold a second copy of all the trials."""
        return Likelihood.preparing(self.model, self.trials, [cell.rows for cell in self.cells])

    def _derived(self, values: Values) -> dict[str, Any]:
        derived = self.model.derived(values)
        if "sd" in derived:
            derived["sd_degrees"] = derived.pop("sd") * (self.trials.period / (2 * math.pi))
        return derived

    def _opened(self, axis: int, ends: Array, peaks: Peaks) -> Array:
        """A profile that reaches the end of the search goes on to the end of the scale."""
        parameter = self.model.parameters[axis]
        low, high = self._limits[:, peaks.cells, axis]
        if parameter.name in self.model.sharpening:
            high = peaks.highs[:, axis]
        ends = np.where(ends <= low * (1 + 1e-9) + 1e-12, parameter.domain[0], ends)
        top = math.inf if parameter.link == "log" else parameter.domain[1]
        return np.where(ends >= high * (1 - 1e-6), top, ends)

    def _record(self, chart: Chart, best: Peaks, guessing: Guessing, spiked: Array) -> None:
        names = self.search.names
        lows, highs = self._limits[:, best.cells]
        highs = np.where([name in self.model.sharpening for name in names], best.highs, highs)
        bound, vague = flags.at_bound(chart, best, lows, highs), flags.unidentified(best)
        derived = self._derived(chart.named(guessing.values))
        for row, number in enumerate(best.cells.tolist()):
            cell = self.cells[number]
            cell.log_likelihood = float(guessing.log_likelihoods[row])
            cell.complete = dict(zip(names, guessing.values[row].tolist(), strict=True))
            cell.derived = {name: float(value[row]) for name, value in derived.items()}
            cell.guessing = bool(guessing.possible[row])
            if cell.guessing:
                cell.notes.append(_AS_GUESSING if guessing.replaced[row].any() else _GUESSING)
            for axis, (name, value) in enumerate(cell.complete.items()):
                applies = highs[row, axis] > lows[row, axis]
                cell.values[name] = value if applies else math.nan
                # The note on guessing says all that there is to say about these two.
                if applies and guessing.replaced[row, axis]:
                    cell.flags[name] = "bound"
                elif applies and guessing.undetermined[row, axis]:
                    cell.flags[name] = "unidentified"
                elif applies and (bound[row, axis] or vague[row, axis]):
                    _flag(cell, name, "bound" if bound[row, axis] else "unidentified", value)
                    if value >= highs[row, axis] * 0.999 and name in self.model.at_ceiling:
                        cell.notes.append(self.model.at_ceiling[name])
            if cell.derived.get("p_guess") == 0 and "p_mem" not in cell.flags:
                _flag(cell, "p_guess", "bound", 0)
            if spiked[number]:
                cell.notes.append(_SPIKE)
            if is_binned(self.trials.resolution):
                count = round(2 * math.pi / self.trials.resolution)
                cell.notes.append(f"With {count} possible responses, each counts as a whole bin.")

    def _record_rivals(self, chart: Chart, peaks: Peaks) -> None:
        names = self.search.names
        rivals = flags.rivalled(chart, peaks, *self._limits[:, peaks.cells])
        for row, axis in np.argwhere(rivals).tolist():
            _flag(self.cells[peaks.cells[row]], names[axis], "rival", peaks.values[row, axis])

    def _record_intervals(self, cell: CellFit, intervals: dict[str, tuple[float, float]]) -> None:
        for name, value in {**cell.values, **cell.derived}.items():
            if not math.isnan(value):
                low, high = intervals[name]
                cell.intervals[name] = (min(low, value), max(high, value))
                if name in cell.values and low == 0 and high == math.inf:
                    _flag(cell, name, "unidentified", value)


def _flag(cell: CellFit, name: str, kind: str, value: float) -> None:
    if name not in cell.flags:
        cell.flags[name] = kind
        cell.notes.append(_NOTES[kind].format(name=name, value=significant(value, 4)))
