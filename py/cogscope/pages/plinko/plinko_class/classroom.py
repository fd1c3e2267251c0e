"""The class on show: its roster, an analysis for each protocol, and the sections drawn so far."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from cogscope.numerics.jobs import Job, Progress, stage
from cogscope.pages.kit.page import View
from cogscope.pages.plinko.plinko_class.kept_labels import KeptLabels
from cogscope.pages.plinko.plinko_class.roster import roster
from cogscope.pages.plinko.plinko_class.section_view import section_view
from cogscope.plinko.analyses.settings import Settings
from cogscope.plinko.analyses.whole_class import Analysis, ClassAnalysis
from cogscope.plinko.cohort import cohorts
from cogscope.plinko.labels import labels_in
from cogscope.plinko.reading import Found, Results
from cogscope.plinko.report import export
from cogscope.plinko.report.charts import Chart
from cogscope.plinko.report.section import Section
from cogscope.plinko.report.sections import SECTIONS, section_of
from cogscope.tables.zipping import zipping

SETTINGS = Settings._fields[:-1]
NEW_SECTION = "A figure is ready"


class Classroom:
    def __init__(self, results: Results, found: Found | None = None) -> None:
        self.results, self.found = results, found or Found()
        self.analyses = [Analysis(cohort, Settings()) for cohort in cohorts(results)]
        self.labels: list[dict[str, str]] = [{} for _ in self.analyses]
        self.chosen = 0
        self.sections: dict[str, tuple[Section, View]] = {}
        self.turn_roster(0)

    @property
    def analysis(self) -> Analysis:
        return self.analyses[self.chosen]

    @property
    def section_names(self) -> list[str]:
        applying = {kind.name for kind in self.analysis.kinds}
        return [name for name in SECTIONS if name in applying]

    def chart(self, slot: str) -> Chart:
        return next(s.charts()[slot] for s, view in self.sections.values() if slot in view)

    def take_labels(self, kept: KeptLabels, fresh: bool) -> None:
        """A label file outranks what was sorted here only when it has just come."""
        for analysis, labels in zip(self.analyses, self.labels, strict=True):
            filed = labels_in(analysis.cohort, self.results.labels)
            if fresh:
                kept.keep_all(analysis.cohort, filed)
            labels.update(filed | kept.of(analysis.cohort))

    def choose(self, cohort: int) -> None:
        self.chosen, self.sections = cohort, {}

    def turn_roster(self, start: int) -> None:
        places = {
            id(run): (analysis.cohort.names[person], f"{number}:{person}")
            for number, analysis in enumerate(self.analyses)
            for person, run in enumerate(analysis.cohort.runs)
        }
        self.roster = roster(self.results, places, start)

    def drop_outdated(self) -> None:
        """Figures from before a change of settings must not pass for the new ones."""
        self.sections = {name: s for name, s in self.sections.items() if self._current(name)}

    def computing(self, state: Mapping[str, Any]) -> Job[None]:
        """Bring the sections up to the page's state. Each new one is marked by `NEW_SECTION`."""
        settings = Settings(*(state[name] for name in SETTINGS))
        for analysis, labels in zip(self.analyses, self.labels, strict=True):
            analysis.change(settings._replace(labels=dict(labels)))
        return self._drawing()

    def downloading(self, kind: str) -> Job[tuple[str, str | bytes]]:
        """The name and content of a file that covers every protocol."""
        whole, results = ClassAnalysis(self.analyses), self.results
        yield from self._drawing()
        yield from whole.computing()
        if kind == "report":
            return "report.html", (yield from export.reporting(whole, results))["report.html"]
        if kind == "everything":
            files = yield from stage(export.exporting(whole, results), 0, 0.8)
            return "analysis.zip", (yield from stage(zipping(files), 0.8, 1))
        return f"{kind}.csv", (yield from export.tabling(kind, whole, results))

    def _current(self, name: str) -> bool:
        return name in self.sections and self.sections[name][0].part is self.analysis.parts.get(
            name
        )

    def _drawing(self) -> Job[None]:
        analysis, names = self.analysis, self.section_names
        for progress in chain([Progress(0)], analysis.computing()):
            yield progress
            for name in names:
                if name in analysis.parts and not self._current(name):
                    section = section_of(analysis.parts[name])
                    yield progress
                    self.sections[name] = section, section_view(section)
                    yield progress._replace(label=NEW_SECTION)
