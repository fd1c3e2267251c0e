"""Do the fits give back the values that made the data?"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cogscope.inference.fits import Fits
from cogscope.numerics.arrays import Array
from cogscope.numerics.inference import Interval
from cogscope.numerics.jobs import Job, stage
from cogscope.numerics.streams import Stream
from cogscope.planning import uncertainty
from cogscope.planning.scenario import Scenario
from cogscope.planning.simulation import Simulation
from cogscope.tables.table import Table


class Recovered(NamedTuple):
    bias: Interval
    rmse: Interval
    correlation: Interval
    coverage: Interval
    at_bound: Interval


class Recovery(Simulation):
    """Arrays are (people, cells, parameters). Intervals come after all the estimates."""

    def __init__(self, scenario: Scenario, total: int) -> None:
        super().__init__(scenario, total)
        shape = (total, len(scenario.cells), len(scenario.ranges))
        self.truths, self.estimates, self.lows, self.highs = np.full((4, *shape), np.nan)
        self.at_bound = np.zeros(shape, bool)
        self.profiled = 0

    @property
    def finished(self) -> bool:
        return self.profiled == self.total

    def running(self, changed: Callable[[], object] = lambda: None) -> Job[None]:
        yield from stage(super().running(changed), 0, 0.25)
        while self.profiled < self.total:
            people, random = self.block(self.profiled)
            start, stop = (0.25 + 0.75 * end / self.total for end in (people.start, people.stop))
            yield from stage(self._profiling(people, random), start, stop, "Finding intervals")
            self.profiled = people.stop
            changed()

    def adding(self, people: slice, random: Stream) -> Job[None]:
        fits = yield from self._refitting(people, random)
        self.estimates[people] = self.scenario.estimates(fits)
        flags = [
            [cell.flags.get(n) == "bound" for n in self.scenario.ranges] for cell in fits.cells
        ]
        self.at_bound[people] = np.reshape(flags, self.at_bound[people].shape)

    def summary(self, cell: int, parameter: int) -> Recovered:
        own = np.flatnonzero(np.isfinite(self.estimates[:, cell, parameter])), cell, parameter
        truths, estimates, lows = self.truths[own], self.estimates[own], self.lows[own]
        covered = ((lows <= truths) & (truths <= self.highs[own]))[~np.isnan(lows)]
        return Recovered(
            uncertainty.mean(estimates - truths),
            uncertainty.root_mean_square(estimates - truths),
            uncertainty.rank_correlation(truths, estimates),
            uncertainty.share(covered),
            uncertainty.share(self.at_bound[own]),
        )

    def errors(self, cell: int, *parameters: int) -> Array:
        """One row a parameter, for the people who have an estimate of them all."""
        errors = (self.estimates - self.truths)[:, cell, parameters]
        return errors[np.isfinite(errors).all(axis=1)].T

    def table(self) -> Table:
        cells, done = self.scenario.cells, self.done
        columns: dict[str, Any] = {
            "participant": np.repeat(np.arange(done) + 1, len(cells)),
            **self.scenario.cell_columns(np.tile(np.arange(len(cells)), done)),
        }
        truths = np.where(self.scenario.applies(), self.truths, np.nan)
        parts = {"_true": truths, "": self.estimates, "_low": self.lows, "_high": self.highs}
        for index, name in enumerate(self.scenario.ranges):
            columns |= {name + end: part[:done, :, index].ravel() for end, part in parts.items()}
        return Table(columns)

    def _refitting(self, people: slice, random: Stream) -> Job[Fits]:
        truths = self.scenario.people(people.stop - people.start, random)
        self.truths[people] = truths[:, None]
        return (yield from self.scenario.refitting(truths, random))

    def _profiling(self, people: slice, random: Stream) -> Job[None]:
        # Fitting a block again takes less than keeping every simulated trial would.
        fits = yield from stage(self._refitting(people, random), 0, 0.3)
        yield from stage(fits.profiling(), 0.3, 1)
        none = (np.nan, np.nan)
        ends = [[cell.intervals.get(n, none) for n in self.scenario.ranges] for cell in fits.cells]
        both = np.reshape(ends, (*self.lows[people].shape, 2))
        self.lows[people], self.highs[people] = both[..., 0], both[..., 1]
