"""The tables and files that a study gives, by name."""

from collections.abc import Callable

from cogscope.memory.analysis.bmm import TRIALS_FILE, bmm_script
from cogscope.memory.analysis.cleaned import cleaned_table
from cogscope.memory.analysis.comparison import compare
from cogscope.memory.analysis.estimates import estimates_table, means_table
from cogscope.memory.analysis.study import Study
from cogscope.memory.analysis.summaries import places, summarising
from cogscope.numerics.jobs import Job, Progress, stage
from cogscope.tables.table import Table


def _summed(study: Study) -> Job[Table]:
    yield Progress(0, "Comparing the models")
    return compare(study).summed()


def _by_person(study: Study) -> Job[Table]:
    yield Progress(0, "Comparing the models")
    return compare(study).by_person()


def _summaries(study: Study) -> Job[Table]:
    return (yield from summarising(study.trials, study.factors)).table()


def _places(study: Study) -> Job[Table]:
    summaries = yield from summarising(study.trials, study.factors)
    return Table.from_rows(place._asdict() for place in places(summaries))


TABLES: dict[str, Callable[[Study], Job[Table]]] = {
    "estimates": estimates_table,
    "means": means_table,
    "comparison": _summed,
    "comparison-by-person": _by_person,
    "summaries": _summaries,
    "places": _places,
    "cleaned-trials": cleaned_table,
}
FILES = {
    "report.html": "Methods paragraph, figures and tables, in one file",
    "estimates.csv": "One row a fit, with intervals and flags",
    "means.csv": "Each parameter’s mean or median over participants",
    "comparison.csv": "AIC, AICc and BIC, summed",
    "comparison-by-person.csv": "The same for each participant",
    "summaries.csv": "Mean absolute error, SD and bias",
    "places.csv": "Each participant’s rank and set-size slope",
    TRIALS_FILE: "Every trial, with its chance of being a hit, swap or guess",
    "bmm.R": f"Hierarchical fit of this design in R; reads {TRIALS_FILE}",
}


def writing(study: Study, file: str) -> Job[str]:
    if file == "bmm.R":
        return bmm_script(study)
    if file == "report.html":
        from cogscope.memory.analysis.report import writing_report

        return (yield from writing_report(study))
    table = yield from stage(TABLES[file.removesuffix(".csv")](study), 0, 0.5)
    return (yield from stage(table.writing_csv(), 0.5, 1))


def writing_all(study: Study) -> Job[dict[str, str]]:
    texts = {}
    for done, file in enumerate(FILES):
        span = done / len(FILES), (done + 1) / len(FILES)
        texts[file] = yield from stage(writing(study, file), *span, f"Writing {file}")
    return texts
