"""A page's jobs. With several, a figure can be drawn or a file saved in the middle of a fit."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from cogscope.numerics.jobs import Job, Progress


class Task(NamedTuple):
    job: Job[Any]
    then: Callable[[Any], object] | None  # takes the result


class JobQueue:
    """Holds at most one job of each kind, and runs the one whose kind comes first in `order`."""

    def __init__(self, order: Sequence[str]) -> None:
        self.order = order
        self._tasks: dict[str, Task] = {}

    def __contains__(self, kind: str) -> bool:
        return kind in self._tasks

    def __len__(self) -> int:
        return len(self._tasks)

    @property
    def first(self) -> Task | None:
        return next((self._tasks[kind] for kind in self.order if kind in self._tasks), None)

    def put(self, kind: str, job: Job[Any], then: Callable[[Any], object] | None = None) -> None:
        """In place of any other of its kind, even if that is the job which is asking."""
        self._tasks[kind] = Task(job, then)

    def drop(self, *kinds: str) -> None:
        for kind in kinds:
            self._tasks.pop(kind, None)

    def step(self) -> Progress | None:
        """Advance the first job. None means that it has ended; an error ends it too."""
        if not (task := self.first):
            return None
        try:
            return next(task.job)
        except BaseException as end:
            self._tasks = {kind: own for kind, own in self._tasks.items() if own is not task}
            if not isinstance(end, StopIteration):
                raise
            result = end.value
        if task.then:
            task.then(result)
        return None
