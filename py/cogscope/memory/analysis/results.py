"""`cogscope.memory.fit`, and what it returns."""

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from cogscope.errors import InputError
from cogscope.memory.analysis.exports import TABLES, writing
from cogscope.memory.analysis.folder import checked_writer, saving
from cogscope.memory.analysis.methods import methods_paragraph
from cogscope.memory.analysis.notes import notes_on_fits
from cogscope.memory.analysis.plan import Plan, Settings, make_plan
from cogscope.memory.analysis.study import Study
from cogscope.memory.reading.options import ReadOptions
from cogscope.memory.reading.sources import reading_sources
from cogscope.memory.trials import Trials
from cogscope.numerics.jobs import Job, Progress, finish
from cogscope.tables.table import Table


class Results(Table):
    """The table of estimates. Its methods give everything else that follows from the fits."""

    def __init__(self, study: Study) -> None:
        self.study = study
        estimates = self.table("estimates")
        super().__init__({name: estimates[name] for name in estimates.columns})

    @property
    def notes(self) -> list[str]:
        """Rows and models that were left out, and what the flags mean."""
        return [
            *(self.study.reading.notes if self.study.reading else ()),
            *notes_on_fits(self.study),
        ]

    def table(self, name: str) -> Table:
        """estimates, means, comparison, comparison-by-person, summaries, places, cleaned-trials."""
        if name not in TABLES:
            raise InputError(f"There is no table {name!r}. Tables: {', '.join(TABLES)}.")
        return finish(TABLES[name](self.study))

    def methods(self) -> str:
        return methods_paragraph(self.study)

    def report(self) -> str:
        """A self-contained HTML document."""
        return finish(writing(self.study, "report.html"))

    def bmm_script(self) -> str:
        """R code that reads the table `cleaned-trials`, saved as cleaned-trials.csv."""
        return finish(writing(self.study, "bmm.R"))

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write every table, the report and the script, as `cogscope fit --out` does."""
        inputs = self.study.reading.inputs if self.study.reading else ()
        finish(saving(self.study, checked_writer(Path(folder), inputs, overwrite)))


def fit(
    data: Any,
    model: str | Sequence[str] = "mixture3p",
    by: str | Sequence[str] | None = None,
    *,
    intervals: bool = True,
    settings: Settings | None = None,
    criterion: str = "aic",
    progress: Callable[[Progress], object] | None = None,
    **options: Any,
) -> Results:
    """Fit one model, several or "all" by maximum likelihood.

    `data` and the options are those of `read_trials`, whose result may also be given. `by` lists
    every column to split the trials by; by default these are participant, set size and condition,
    except that the slot models and the IMM span set sizes. `settings` fixes model settings by name.
    `criterion` ranks the models: "aic", "aicc" or "bic".
    """
    plan = make_plan(model, by, intervals, settings or {}, criterion)
    study = finish(opening(data, plan, ReadOptions.of(options)), progress)
    for note in [*(study.reading.notes if study.reading else ()), *study.passed_over]:
        warnings.warn(note, stacklevel=2)
    finish(study.fitting(), progress)
    return Results(study)


def opening(data: Any, plan: Plan, options: ReadOptions) -> Job[Study]:
    if isinstance(data, Trials):
        if options != ReadOptions():
            raise InputError("These trials have been read already. Give options to read_trials.")
        return Study(data, plan)
    options = replace(options, groups=(*options.groups, *(plan.by or ())))
    return Study((yield from reading_sources(data, options, plan.needs, plan.optional)), plan)
