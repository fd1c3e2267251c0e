"""What the page holds: the files, their reading and the study, with the choices made so far."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from cogscope.errors import worded
from cogscope.figures.html import Child, Html, h
from cogscope.memory.analysis.summaries import Summaries, summarising
from cogscope.memory.reading.options import as_label
from cogscope.memory.reading.reader import Reading
from cogscope.memory.trials import STANDARD_GROUPS
from cogscope.numerics.jobs import Job
from cogscope.pages.fit.answers import Answered
from cogscope.pages.fit.choices import (
    ADD_FILES,
    ANSWERS,
    BY,
    LINKED,
    MODELS,
    OWN_GROUPING,
    READING,
)
from cogscope.pages.fit.lanes import Lanes
from cogscope.pages.kit.controls import control
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.fields import Choice, Field, Toggle
from cogscope.pages.kit.host import Host
from cogscope.pages.kit.page import Page, View
from cogscope.results.study import Study
from cogscope.tables.files import Files
from cogscope.tables.questions import Question

_ROWS_A_PART = 24
_MOST_GROUPING_COLUMNS = 40


class Desk(Page, ABC):
    fields = (*LINKED, *READING, *ANSWERS, OWN_GROUPING, ADD_FILES)

    def __init__(self, host: Host | None = None) -> None:
        super().__init__(host)
        self.files: Files | None = None
        self.names: list[str] = []  # of the files as they were given
        self.reading: Reading | None = None
        self.question: Question | None = None  # which may come before there is a reading
        self.answered: list[Answered] = []
        self.changed = ""  # the control of the reading that was used last
        self.study: Study | None = None
        self.wanted = False  # a fit of this reading has been asked for
        self.worked = 0  # which of the telling trials is shown
        self.pane: View = {"pane": ""}
        self.lanes = Lanes("pane", "export", "load", "main")
        self._summaries: tuple[Study, Summaries] | None = None

    def run(self, lane: str, job: Job[object]) -> None:
        self.lanes.jobs[lane] = job
        if not self.task:
            self.start(self.lanes.running(self._refuse))

    def show(self) -> None:
        """Work the pane out afresh. The old one stays until the new one is ready."""
        if self.files:
            self.run("pane", self.showing())

    def on_revert(self, event: Event) -> None:
        super().on_revert(event)
        self.show()

    @abstractmethod
    def showing(self) -> Job[None]:
        """Set `pane`."""

    def _refuse(self, error: Exception) -> None:
        self.notice, self.stale = worded(error, as_label), True

    def summaries(self, study: Study) -> Job[Summaries]:
        if not self._summaries or self._summaries[0] is not study:
            self._summaries = study, (yield from summarising(study.trials, study.factors))
        return self._summaries[1]

    @property
    def blocked(self) -> bool:
        """Nothing can be fitted until the user has mended a fault or answered a question."""
        return bool(self.question or (self.fault and not self.reading))

    def why_not(self, model: str) -> str | None:
        if self.reading and self.reading.whole:
            return MODELS[model].unsupported(self.reading.trials)
        return None

    @property
    def grouping_columns(self) -> list[str]:
        """The standard ones, then those that play no other part."""
        if not self.reading:
            return []
        part, columns = self.reading.parts[0], self.reading.trials.columns
        taken = {*part.columns[:3], *part.columns.angles, *part.columns.distances}
        standard = [name for name in STANDARD_GROUPS if name in columns]
        others = [name for name in part.sheet.columns if name not in taken | {*standard}]
        return [*standard, *others[:_MOST_GROUPING_COLUMNS]]

    @property
    def by(self) -> list[str] | None:
        if not self.state[OWN_GROUPING.name]:
            return None
        ticks = [field for name, field in self.declared.items() if name.startswith(BY)]
        return [tick.meaning for tick in ticks if self.state[tick.name]]

    def declare_grouping(self) -> None:
        self.forget(BY)
        for place, name in enumerate(self.grouping_columns):
            self.declare(Toggle(f"{BY}{place}", name, name in STANDARD_GROUPS))

    def declare(self, field: Field) -> None:
        """Add a field that depends on the data."""
        self.declared[field.name] = field
        self.state.setdefault(field.name, field.start)

    def forget(self, prefix: str) -> None:
        for name in [name for name in self.declared if name.startswith(prefix)]:
            del self.declared[name], self.state[name]

    def pick(
        self, name: str, label: str, options: Mapping[Any, str], start: Any = None
    ) -> tuple[Any, Html | None]:
        """The chosen key, and the control for choosing. The choice lasts while it is on offer."""
        keys = {str(key): key for key in options}
        first = str(start) if start in options else next(iter(keys))
        name = f"pick_{name}"
        self.declare(Choice(name, label, first, {str(k): text for k, text in options.items()}))
        if self.state[name] not in keys:
            self.state[name] = first
        return keys[self.state[name]], control(self, name) if len(keys) > 1 else None

    def part_of(self, name: str, rows: Sequence[Any]) -> tuple[slice, Html | None]:
        """Long tables are shown a part at a time."""
        size = max(_ROWS_A_PART, min(len(rows) // 100, 4 * _ROWS_A_PART))
        labels = {
            start: f"{start + 1:,} to {min(start + size, len(rows)):,} of {len(rows):,}"
            for start in range(0, max(len(rows), 1), size)
        }
        start, chooser = self.pick(f"rows_{name}", "Rows", labels)
        return slice(start, start + size), bar(chooser)


def bar(*controls: Child) -> Html | None:
    """Controls in a row, if there are any."""
    return h("div.fit-bar", controls) if any(controls) else None
