"""How often would a test on the estimates find a difference between two conditions?"""

import math
from typing import NamedTuple

import numpy as np

from cogscope.numerics.arrays import Array
from cogscope.numerics.inference import Interval
from cogscope.numerics.jobs import Job, Progress
from cogscope.numerics.streams import Stream
from cogscope.planning import uncertainty
from cogscope.planning.scenario import Scenario
from cogscope.planning.significance import TESTS
from cogscope.planning.simulation import Simulation
from cogscope.tables.table import Table

_MOST_POOLED = 20_000  # more would slow each redraw, and add little


class Contrast(NamedTuple):
    parameter: str
    difference: float  # added to everyone's true value in the second condition
    participants: int  # in each condition
    paired: bool  # the same people do both
    test: str  # "t" or "ranks"


class Power(Simulation):
    """Whole experiments are simulated. Their first few people give the power of smaller ones."""

    trials_a_block = 16_000

    def __init__(self, scenario: Scenario, contrast: Contrast, experiments: int) -> None:
        super().__init__(scenario, experiments * contrast.participants)
        self.contrast = contrast
        self.test = TESTS[contrast.test, contrast.paired]
        self.counts = sorted({max(round(contrast.participants * k / 8), 2) for k in range(1, 9)})
        self.p_values = np.full((experiments, len(scenario.cells), len(self.counts)), np.nan)
        # Estimates by person, condition and cell.
        self._untested, self._pooled = np.empty((2, 0, 2, len(scenario.cells)))

    @property
    def trials_each(self) -> int:
        return 2 * self.scenario.trials_a_person

    @property
    def experiments(self) -> int:
        """Those complete so far."""
        return self.done // self.contrast.participants

    def adding(self, people: slice, random: Stream) -> Job[None]:
        scenario, (name, difference, size, paired, _) = self.scenario, self.contrast
        count, parameter = people.stop - people.start, list(scenario.ranges).index(name)
        first = scenario.people(count, random)
        second = first.copy() if paired else scenario.people(count, random)
        second[:, parameter] += difference
        fits = yield from scenario.refitting(np.concatenate([first, second]), random)
        yield Progress(1)
        estimates = scenario.estimates(fits)[..., parameter].reshape(2, count, -1).swapaxes(0, 1)
        self._pooled = np.concatenate([self._pooled, estimates])[:_MOST_POOLED]
        waiting = np.concatenate([self._untested, estimates])
        ready = len(waiting) // size
        self._untested = waiting[ready * size :]
        one, other = (
            waiting[: ready * size].reshape(ready, size, *waiting.shape[1:]).transpose(2, 0, 3, 1)
        )
        whole = np.isfinite(one + other).all(axis=2)
        if whole.any():
            found = [self.test.p_value(other[whole][:, :n], one[whole][:, :n]) for n in self.counts]
            self.p_values[self.experiments : self.experiments + ready][whole] = np.stack(found, -1)

    def power(self, cell: int, alpha: float) -> Interval:
        """Arrays with one entry for each of `counts`."""
        p_values = self.p_values[:, cell]
        significant = p_values[np.isfinite(p_values[:, 0])] < alpha
        return Interval(*np.array([uncertainty.share(column) for column in significant.T]).T)

    def needed(self, cell: int, alpha: float, goal: float) -> Interval:
        """People in each condition for a power of `goal`. Infinity means too many to tell.

        Within `counts` it is read from the curve. Outside, all the simulated people together give
        the size of the effect, which cannot speak for a study larger than they are.
        """
        mean, low, high = self.power(cell, alpha)
        if np.isnan(mean).any():
            return uncertainty.UNKNOWN
        pooled = self._pooled[:, :, cell]
        pooled = pooled[np.isfinite(pooled).all(axis=1)]
        outside = self.test.people(pooled[:, 1], pooled[:, 0], alpha, goal)
        middle, fewest, most = (
            self._crossing(curve, goal, estimate)
            for curve, estimate in zip((mean, high, low), outside, strict=True)
        )
        middle, most = (count if count <= len(pooled) else math.inf for count in (middle, most))
        return Interval(middle, min(fewest, middle, len(pooled)), max(most, middle))

    def table(self) -> Table:
        cells, count = self.scenario.cells, self.experiments
        experiment, cell, size = np.indices((count, len(cells), len(self.counts))).reshape(3, -1)
        return Table(
            {
                "experiment": experiment + 1,
                **self.scenario.cell_columns(cell),
                "participants": np.array(self.counts)[size],
                "p_value": self.p_values[:count].ravel(),
            }
        )

    def _crossing(self, curve: Array, goal: float, outside: float) -> float:
        """Where the curve reaches the goal for good, as a whole number."""
        short = np.flatnonzero(curve < goal)
        if not short.size:
            count = min(max(outside, 2), self.counts[0])
        elif short[-1] == len(curve) - 1:
            count = max(outside, self.counts[-1] + 1)
        else:
            # The logarithm of the share of misses falls nearly in a straight line.
            ends = slice(short[-1], short[-1] + 2)
            heights = -np.log1p(-np.minimum(curve[ends], 0.999))
            count = float(np.interp(-math.log1p(-goal), heights, self.counts[ends]))
        return float(np.ceil(count))
