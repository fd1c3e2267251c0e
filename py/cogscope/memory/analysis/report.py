"""Everything that was found, as one HTML file."""

import numpy as np

from cogscope.errors import worded
from cogscope.figures import Figure
from cogscope.figures.html import Child, Html, h, join
from cogscope.figures.report import picture, report
from cogscope.figures.wording import listed
from cogscope.inference.fits import Fits
from cogscope.memory.analysis.comparison import compare
from cogscope.memory.analysis.histograms import predicting_all
from cogscope.memory.analysis.methods import methods_paragraph, references
from cogscope.memory.analysis.notes import fit_notes
from cogscope.memory.analysis.study import Study
from cogscope.memory.analysis.summaries import places, set_size_effect, summarising
from cogscope.memory.charts import tables
from cogscope.memory.charts.across import summary_figures
from cogscope.memory.charts.errors import around_target, fitted_figures
from cogscope.memory.charts.models import comparison_figure, parameter_figures
from cogscope.memory.charts.worked import telling_trials, wheel
from cogscope.memory.reading.options import as_label
from cogscope.numerics.arrays import distinct
from cogscope.numerics.jobs import Job, Progress, stage

_ROWS_A_TABLE = 40
_MOST_SET_SIZES = 12


def writing_report(study: Study) -> Job[str]:
    body: list[Child] = [
        h("p.flag", "These data are simulated.") if study.simulated else None,
        h("p.flag", study.shortfall) if study.shortfall else None,
        _unconverged(study),
        h("h2", "Methods"),
        h("p", methods_paragraph(study)),
    ]
    sections = [_reading(study), _summaries(study), _curves(study), _comparison(study)]
    sections += map(_model, study.fits.values())
    for done, section in enumerate(sections):
        span = done / len(sections), (done + 1) / len(sections)
        body.append((yield from stage(section, *span, "Writing the report")))
    if works := references(study):
        body += [h("h2", "References"), (h("p.note", work) for work in works)]
    return report("Fits of visual working memory models", body)


def _unconverged(study: Study) -> Child:
    names = [
        name
        for name, fits in study.fits.items()
        if any(not cell.converged or cell.unconverged_intervals for cell in fits.cells)
    ]
    text = (
        f"Some searches did not converge. See the marked rows of {listed(names)}." if names else ""
    )
    return h("p.flag", text) if text else None


def _pictures(figures: list[Figure]) -> Job[Html]:
    drawn = []
    for figure in figures:
        drawn.append(picture(figure))
        yield Progress(1)
    return h("div.pictures", drawn)


def _notes(notes: list[str]) -> Child:
    return h("ul.note", (h("li", note) for note in notes)) if notes else None


def _reading(study: Study) -> Job[Child]:
    if not (reading := study.reading):
        return None
    worked = wheel(reading, telling_trials(study.trials)[0])
    return [
        h("h2", "How the data were read"),
        h("p", reading.summary, " ", reading.roles),
        h("p", worked.summary),
        _notes([*(worded(note, as_label) for note in reading.notes), *study.passed_over]),
        (yield from _pictures([worked, around_target(study.trials).figure])),
    ]


def _summaries(study: Study) -> Job[Child]:
    found = yield from summarising(study.trials, study.factors)
    people = places(found)
    figures = yield from summary_figures(found)
    parts = [h("h2", "Errors, without a model"), h("p", set_size_effect(people))]
    parts.append((yield from _pictures(list(figures.values()))))
    for start in range(0, len(people) if people[1:] else 0, _ROWS_A_TABLE):
        parts.append(tables.places(people[start : start + _ROWS_A_TABLE]))
        yield Progress(1)
    return parts


def _curves(study: Study) -> Job[Child]:
    if not study.estimated:
        return None
    trials = study.trials
    panels = {"All trials": np.ones(trials.size, bool)}
    if trials.set_sizes is not None:
        sizes = distinct(trials.set_sizes)
        if len(sizes) <= _MOST_SET_SIZES:
            panels = {f"Set size {size}": trials.set_sizes == size for size in sizes}
    parts = [h("h2", "Fitted curves")]
    for title, chosen in panels.items():
        curves = yield from predicting_all(study, chosen)
        figures = fitted_figures(trials.select(chosen), curves)
        parts.append(join(h("h3", title), (yield from _pictures(figures))))
    return parts


def _comparison(study: Study) -> Job[Child]:
    if len(study.finished) < 2:
        return None
    comparison = compare(study)
    parts = [h("h2", "Model comparison"), _notes(comparison.notes)]
    if comparison.people:
        figures = [comparison_figure(comparison)]
        parts += [(yield from _pictures(figures)), tables.summed(comparison)]
    for start in range(0, len(comparison.people) if comparison.people[1:] else 0, _ROWS_A_TABLE):
        parts.append(tables.by_person(comparison, slice(start, start + _ROWS_A_TABLE)))
        yield Progress(1)
    return parts


def _model(fits: Fits) -> Job[Child]:
    figures = yield from parameter_figures(fits)
    meanings = (h("li", h("b", p.name), f": {p.meaning}") for p in fits.model.parameters)
    parts: list[Child] = [h("h2", f"{fits.model.title} ({fits.model.name})"), h("ul", meanings)]
    parts.append((yield from _pictures(list(figures.values()))))
    for start in range(0, len(fits.cells), _ROWS_A_TABLE):
        parts.append(tables.estimates(fits, fits.cells[start : start + _ROWS_A_TABLE]))
        yield Progress(start / len(fits.cells))
    return [parts, _notes(fit_notes(fits))]
