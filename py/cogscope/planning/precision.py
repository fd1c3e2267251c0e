"""How does the error of an estimate fall with the number of trials?"""

import math
from collections.abc import Callable

import numpy as np

from cogscope.numerics.arrays import Array
from cogscope.numerics.inference import Interval
from cogscope.numerics.jobs import Job, stage
from cogscope.numerics.streams import Stream
from cogscope.planning import uncertainty
from cogscope.planning.limits import limiting
from cogscope.planning.scenario import Scenario
from cogscope.planning.simulation import Simulation
from cogscope.tables.table import Table

FEWEST_TRIALS = 10
_WITHIN = 0.9
# Four times the trials should halve a margin. A curve outside these ratios is not extended.
_STEADY = (1 / 3, 2 / 3)
# A margin that endless trials only just reach is approached too slowly to put a number on.
_CLEARANCE = 2


class Precision(Simulation):
    """The margin is the error that 9 in 10 estimates stay within. Wild ones do not sway it."""

    trials_a_block = 40_000  # they are shared among the rungs of the ladder

    def __init__(self, scenario: Scenario, total: int) -> None:
        super().__init__(scenario, total)
        ladder = (round(scenario.trials * 2.0**power) for power in range(-2, 4))
        self.counts = [count for count in ladder if count >= FEWEST_TRIALS]
        shape = (len(self.counts), total, len(scenario.cells), len(scenario.ranges))
        self.errors = np.full(shape, np.nan)
        # The margins with endless trials, by cell and parameter, for this design and others.
        self.limits: Array | None = None
        self.alternatives: list[tuple[Scenario, Array]] = []

    @property
    def finished(self) -> bool:
        return self.limits is not None

    def running(self, changed: Callable[[], object] = lambda: None) -> Job[None]:
        yield from stage(super().running(changed), 0, 0.9)
        job = limiting(self.scenario, _WITHIN)
        limits = yield from stage(job, 0.9, 0.95, "Trying endless trials")
        alternatives, left = [], limits > 0
        for scenario in self.scenario.alternatives():
            if left.any():
                job = limiting(scenario, _WITHIN)
                found = yield from stage(job, 0.95, 0.95, "Trying other designs")
                alternatives.append((scenario, found))
                left &= found > 0
        self.limits, self.alternatives = limits, alternatives
        changed()

    @property
    def trials_each(self) -> int:
        return sum(self.scenario._replace(trials=n).trials_a_person for n in self.counts)

    def adding(self, people: slice, random: Stream) -> Job[None]:
        truths = self.scenario.people(people.stop - people.start, random)
        ends = np.cumsum([0, *self.counts]) / sum(self.counts)
        for rung, count in enumerate(self.counts):
            scenario = self.scenario._replace(trials=count)
            fits = yield from stage(
                scenario.refitting(truths, random), *ends[rung : rung + 2].tolist()
            )
            self.errors[rung, people] = scenario.estimates(fits) - truths[:, None]

    def margins(self, cell: int, parameter: int) -> Interval:
        """Arrays with one entry for each of `counts`."""
        sizes = np.abs(self.errors[:, : self.done, cell, parameter])
        each = [uncertainty.quantile(row[np.isfinite(row)], _WITHIN) for row in sizes]
        return Interval(*np.array(each).T)

    def needed(self, cell: int, parameter: int, margin: float) -> Interval:
        """The trials, or infinity if the curve is not on its way to the margin.

        Beyond `counts`, errors are taken to fall as the root of the trials. That needs a curve that
        falls so already, and a limit well below the margin.
        """
        curves = self.margins(cell, parameter)
        clear = self.limits is not None and _CLEARANCE * self.limits[cell, parameter] <= margin
        before, last = curves.mean[[-3, -1]]
        extend = clear and _STEADY[0] * before < last < _STEADY[1] * before
        return Interval(*(self._crossing(curve, margin, extend) for curve in curves))

    def unreachable(self, cell: int, parameter: int, margin: float) -> bool:
        """Whether even endless trials would miss the margin."""
        last = self.margins(cell, parameter).mean[-1]
        return self.limits is not None and min(last, self.limits[cell, parameter]) > margin

    def remedy(self, cell: int, parameter: int, margin: float) -> Scenario | None:
        """The first of the alternatives in which enough trials would reach the margin."""
        for scenario, limits in self.alternatives:
            if _CLEARANCE * limits[cell, parameter] <= margin:
                return scenario
        return None

    def table(self) -> Table:
        rows = []
        for cell, parameter in np.argwhere(self.scenario.applies()).tolist():
            known = {**self.scenario.cells[cell].key, "simulations": self.done}
            known["parameter"] = list(self.scenario.ranges)[parameter]
            for count, *ends in zip(self.counts, *self.margins(cell, parameter), strict=True):
                named = zip(("margin", "margin_low", "margin_high"), map(float, ends), strict=True)
                rows.append({**known, "trials": count, **dict(named)})
        return Table.from_rows(rows)

    def _crossing(self, curve: Array, margin: float, extend: bool) -> float:
        """Where the curve falls below the margin for good. Never fewer than the first count."""
        if np.isnan(curve).any():
            return math.nan
        above = np.flatnonzero(curve > margin)
        if not above.size:
            return self.counts[0]
        last = above[-1]
        power = 0.5
        if last + 1 < len(curve):
            fall = math.log(curve[last] / max(curve[last + 1], 1e-300))
            power = fall / math.log(self.counts[last + 1] / self.counts[last])
        elif not extend:
            return math.inf
        return self.counts[last] * (curve[last] / margin) ** (1 / power)
