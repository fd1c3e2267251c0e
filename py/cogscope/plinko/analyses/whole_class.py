"""Every analysis that applies to a class, and its results as tidy tables."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from cogscope.errors import InputError
from cogscope.numerics.jobs import Job, Progress, finish, stage
from cogscope.plinko.analyses.blocks import Blocks, Medians
from cogscope.plinko.analyses.equilibrium import Equilibrium, Growth
from cogscope.plinko.analyses.findings import Finding
from cogscope.plinko.analyses.learning import Learning
from cogscope.plinko.analyses.part import Part
from cogscope.plinko.analyses.physics import Physics
from cogscope.plinko.analyses.priors import AccuracyClasses, ByEye, PriorTree, Shapes
from cogscope.plinko.analyses.reliability import Pairs, PairTree, Reliability, Shuffles
from cogscope.plinko.analyses.scores import Scores
from cogscope.plinko.analyses.settings import Settings
from cogscope.plinko.cohort import Cohort, cohorts
from cogscope.plinko.labels import Labels, labels_in
from cogscope.plinko.run import Run
from cogscope.tables.table import Table

# In the order of computing: each needs only those before it, and the slow trees come last.
PARTS: tuple[type[Part], ...] = (
    *(Scores, Learning, ByEye, AccuracyClasses, Medians, Blocks),
    *(Shuffles, Reliability, Equilibrium, Growth, Physics),
    *(PriorTree, Shapes, PairTree, Pairs),
)
_TEST_COLUMNS = Finding._fields[:-3]


class Analysis:
    """The analysis of one cohort. `parts` holds those that are up to date with the settings."""

    def __init__(self, cohort: Cohort, settings: Settings) -> None:
        self.cohort, self.settings = cohort, settings.checked()
        self.kinds = [kind for kind in PARTS if kind.applies(cohort)]
        self.parts: dict[str, Any] = {}

    def __repr__(self) -> str:
        return f"<Analysis of {self.cohort.title}: {len(self.cohort.runs):,} people>"

    def __getitem__(self, test: str) -> Finding:
        """A test by its name in the statistics table."""
        return {f.test: f for part in self.parts.values() for f in part.findings}[test]

    @property
    def finished(self) -> bool:
        return len(self.parts) == len(self.kinds)

    @property
    def reported(self) -> list[Part]:
        """The parts in the paper's order."""
        return sorted(self.parts.values(), key=lambda part: int(part.figure or 99))

    def change(self, settings: Settings) -> None:
        """Forget only what the new settings put out of date."""
        settings = settings.checked()
        changed = {n for n in Settings._fields if getattr(settings, n) != getattr(self.settings, n)}
        self.settings = settings
        self.parts = {n: part for n, part in self.parts.items() if changed.isdisjoint(part.uses)}

    def computing(self) -> Job[None]:
        missing = [kind for kind in self.kinds if kind.name not in self.parts]
        # The time for a tree grows with the number of pairs.
        tree = len(self.cohort.runs) / 15
        costs = [
            {"prior_tree": tree, "pair_tree": 4 * tree}.get(kind.name, 1.0) for kind in missing
        ]
        ends = np.cumsum([0, *costs]) / (sum(costs) or 1)
        for kind, start, stop in zip(missing, ends.tolist(), ends[1:].tolist(), strict=False):
            part = kind(self.cohort, self.settings, self.parts)
            yield from stage(part.computing(), start, stop, kind.doing)
            self.parts[kind.name] = part
            yield Progress(stop, kind.doing)


class ClassAnalysis:
    """One `Analysis` for each protocol, and tables that cover them all."""

    def __init__(self, experiments: list[Analysis]) -> None:
        self.experiments = experiments

    def __repr__(self) -> str:
        return f"<ClassAnalysis: {'; '.join(a.cohort.title for a in self.experiments)}>"

    def computing(self) -> Job[None]:
        count = len(self.experiments)
        for done, analysis in enumerate(self.experiments):
            yield from stage(analysis.computing(), done / count, (done + 1) / count)

    @property
    def statistics(self) -> Table:
        """One row a test, unrounded."""
        return Table.from_rows(
            start
            | {name: getattr(found, name) for name in _TEST_COLUMNS}
            | {"apa": "" if found.reason else found.apa, "published": found.published}
            | {"not_computed": found.reason}
            for start, part in self._parts()
            for found in part.findings
        )

    @property
    def means(self) -> Table:
        """One row for each score in each group."""
        rows = (start | mean._asdict() for start, part in self._parts() for mean in part.means)
        return Table.from_rows(rows)

    @property
    def participants(self) -> Table:
        """One row a person."""
        tables = [_participants(analysis) for analysis in self.experiments]
        names = dict.fromkeys(name for table in tables for name in table)
        return Table(
            {
                n: [v for t in tables for v in t.get(n, [None] * len(t["participant"]))]
                for n in names
            }
        )

    @property
    def trials(self) -> Table:
        """One row for each trial of each person, with its similarity to both references."""
        tables = [_trials(analysis) for analysis in self.experiments]
        return Table({name: np.concatenate([t[name] for t in tables]) for name in tables[0]})

    def _parts(self) -> Iterator[tuple[dict[str, Any], Part]]:
        for analysis in self.experiments:
            for part in analysis.reported:
                yield _origin(analysis) | {"figure": part.figure, "analysis": part.name}, part


def analyse(
    runs: Iterable[Run],
    *,
    labels: Labels | None = None,
    progress: Callable[[Progress], object] | None = None,
    **settings: Any,
) -> ClassAnalysis:
    """Analyse what `read_results` gave, or any complete runs, each protocol by itself.

    `labels` maps participant codes to by-eye labels. The settings are `measure`, `band`,
    `cluster_size`, `scale_priors`, `classes` and `seed`.
    """
    if unknown := settings.keys() - Settings._fields:
        raise InputError(f"There is no setting called {min(unknown)}.")
    whole = prepare(runs, Settings(**settings), labels)
    finish(whole.computing(), progress)
    return whole


def prepare(runs: Iterable[Run], settings: Settings, labels: Labels | None = None) -> ClassAnalysis:
    """An analysis that is checked but not yet computed."""
    listed = list(runs)
    if not all(isinstance(run, Run) for run in listed):
        raise InputError("analyse takes runs. Read files with read_results first.")
    if not listed:
        reasons = [entry.note for entry in getattr(runs, "left_out", [])]
        more = [f"And {len(reasons) - 10:,} more."] * (len(reasons) > 10)
        raise InputError("\n".join(["There is no complete run to analyse.", *reasons[:10], *more]))
    for run in listed:
        if not run.complete:
            raise InputError(f"The run of {run.participant} is incomplete.")
    known = getattr(runs, "labels", {}) if labels is None else labels
    return ClassAnalysis(
        [Analysis(c, settings._replace(labels=labels_in(c, known))) for c in cohorts(listed)]
    )


def _origin(analysis: Analysis) -> dict[str, Any]:
    return {"experiment": analysis.cohort.title, "measure": analysis.settings.measure}


def _participants(analysis: Analysis) -> dict[str, list[Any]]:
    cohort = analysis.cohort
    columns = {name: [value] * len(cohort.runs) for name, value in _origin(analysis).items()}
    columns |= {"participant": cohort.names, "condition": [run.condition for run in cohort.runs]}
    columns["confidence"] = [run.confidence for run in cohort.runs]
    for part in analysis.reported:
        for name, values in part.columns.items():
            columns[name] = values.tolist() if isinstance(values, np.ndarray) else list(values)
    for place in range(max(len(run.answers) for run in cohort.runs)):
        columns[f"answer{place + 1}"] = ["".join(r.answers[place : place + 1]) for r in cohort.runs]
    return columns


def _trials(analysis: Analysis) -> dict[str, Any]:
    cohort, scores = analysis.cohort, analysis.parts["scores"]
    people, trials = scores.smooth.shape
    sizes = [block.trials for block in cohort.protocol.blocks]
    texts = {name: [value] * people for name, value in _origin(analysis).items()}
    texts |= {"participant": cohort.names, "condition": [run.condition for run in cohort.runs]}
    return {name: np.array(values, object).repeat(trials) for name, values in texts.items()} | {
        "block": np.tile(np.repeat(np.arange(1, len(sizes) + 1), sizes), people),
        "trial": np.tile(np.arange(1, trials + 1), people),
        "ball": np.concatenate([run.balls for run in cohort.runs]),
        "smooth": scores.smooth.ravel(),
        "literal": scores.literal.ravel(),
    }
