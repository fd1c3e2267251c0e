"""What the planner's questions share: simulated people come in blocks, and results grow."""

from collections.abc import Callable

from cogscope.numerics.jobs import Job, stage
from cogscope.numerics.streams import Stream
from cogscope.planning.scenario import Scenario
from cogscope.tables.table import Table


class Simulation:
    """Each block has its own random numbers, so stopping and going on changes no result."""

    trials_a_block = 8000

    def __init__(self, scenario: Scenario, total: int) -> None:
        self.scenario, self.total = scenario, total
        self.done = 0

    @property
    def trials_each(self) -> int:
        """The trials fitted for each of `total`."""
        return self.scenario.trials_a_person

    @property
    def finished(self) -> bool:
        return self.done == self.total

    def running(self, changed: Callable[[], object] = lambda: None) -> Job[None]:
        """Go on from wherever it was stopped, and call `changed` whenever there are new results."""
        while self.done < self.total:
            people, random = self.block(self.done)
            start, stop = people.start / self.total, people.stop / self.total
            yield from stage(self.adding(people, random), start, stop, "Simulating and fitting")
            self.done = people.stop
            changed()

    def block(self, first: int) -> tuple[slice, Stream]:
        count = max(self.trials_a_block // self.trials_each, 1)
        return slice(first, min(first + count, self.total)), Stream(self.scenario.seed, first)

    def adding(self, people: slice, random: Stream) -> Job[None]:
        raise NotImplementedError

    def table(self) -> Table:
        """The results so far."""
        raise NotImplementedError
