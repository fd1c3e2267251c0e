"""Everything that was found, as one HTML file."""

from collections.abc import Callable, Iterable, Mapping

from cogscope.errors import worded
from cogscope.figures import Figure, Panels
from cogscope.figures.html import Child, Html, h
from cogscope.figures.report import picture, report
from cogscope.figures.wording import listed
from cogscope.inference.fits import Fits
from cogscope.inference.formula_fits import FormulaFits
from cogscope.numerics.jobs import Job, Progress, stage
from cogscope.results.analysis import Analysis
from cogscope.results.charts import tables
from cogscope.results.charts.cells import cell_figures
from cogscope.results.charts.models import comparison_figure, parameter_figures
from cogscope.results.checks import fit_check
from cogscope.results.comparison import compare
from cogscope.results.effects import has_effects
from cogscope.results.effects_text import effects_section
from cogscope.results.likelihood_ratios import ratio_section
from cogscope.results.methods import methods_paragraph, references
from cogscope.results.notes import fit_notes
from cogscope.results.study import Study

_ROWS_A_TABLE = 40


def writing_report(study: Study, cells: Mapping[str, Panels] | None = None) -> Job[str]:
    """`cells` saves drawing the `cell_figures` again."""
    body: list[Child] = [
        h("p.flag", "These data are simulated.") if study.simulated else None,
        h("p.flag", study.shortfall) if study.shortfall else None,
        _unconverged(study),
        h("h2", "Methods"),
        h("p", methods_paragraph(study)),
    ]
    sections = [
        _reading(study),
        *study.analysis.sections(study),
        _cells(study, cells),
        _goodness(study),
        _comparison(study),
    ]
    shown = (fits for label, fits in study.fits.items() if label not in study.only_compared)
    sections += (_model(fits, study.analysis) for fits in shown)
    for done, section in enumerate(sections):
        span = done / len(sections), (done + 1) / len(sections)
        body.append((yield from stage(section, *span, "Writing the report")))
    if works := references(study):
        body += [h("h2", "References"), (h("p.note", work) for work in works)]
    return report(study.analysis.title, body)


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


def pictures(figures: Iterable[Figure | Panels]) -> Job[Html]:
    drawn = []
    for figure in figures:
        drawn.append(picture(figure))
        yield Progress(1)
    return h("div.pictures", drawn)


def _notes(notes: list[str]) -> Child:
    return h("ul.note", (h("li", note) for note in notes)) if notes else None


def in_parts(count: int, part: Callable[[slice], Child]) -> Job[Child]:
    """A long table as several, so that each has its header in sight."""
    parts = []
    for start in range(0, count, _ROWS_A_TABLE):
        parts.append(part(slice(start, start + _ROWS_A_TABLE)))
        yield Progress(start / count)
    return parts


def _reading(study: Study) -> Job[Child]:
    if not (reading := study.reading):
        return None
    figures = study.analysis.reading_figures(reading)
    notes = [worded(note, study.analysis.as_label) for note in reading.notes]
    return [
        h("h2", "How the data were read"),
        h("p", reading.summary, " ", reading.roles),
        (h("p", figure.summary) for figure in figures[:1]),
        _notes([*notes, *study.passed_over]),
        (yield from pictures(figures)),
    ]


def _cells(study: Study, cells: Mapping[str, Panels] | None) -> Job[Child]:
    if cells is None:
        cells = yield from cell_figures(study)
    if not cells:
        return None
    about = (
        "Each panel is one cell of the design. A model’s prediction is that of every "
        "participant’s own fit, averaged over the cell’s trials."
    )
    return [h("h2", "Data and fit"), h("p", about), (yield from pictures(cells.values()))]


def _goodness(study: Study) -> Job[Child]:
    check, parts = fit_check(study), []
    for label, sentence in check.sentences.items():
        parts += [h("p", sentence), (yield from pictures(check.figures[label]))]
    return [h("h2", "Goodness of fit"), parts] if parts else None


def _comparison(study: Study) -> Job[Child]:
    if len(study.finished) < 2:
        return None
    comparison = compare(study)
    parts = [h("h2", "Model comparison"), _notes(comparison.notes)]
    if comparison.people:
        figures = [comparison_figure(comparison)]
        parts += [(yield from pictures(figures)), tables.summed(comparison)]
        parts.append((yield from ratio_section(study)))
    for start in range(0, len(comparison.people) if comparison.people[1:] else 0, _ROWS_A_TABLE):
        parts.append(tables.by_person(comparison, slice(start, start + _ROWS_A_TABLE)))
        yield Progress(1)
    return parts


def _model(fits: Fits, analysis: Analysis) -> Job[Child]:
    figures = yield from parameter_figures(fits)
    meanings = (
        h("li", h("b", p.name), f" ({p.label})" if p.label else None, f": {p.meaning}")
        for p in fits.model.parameters
    )
    parts: list[Child] = [h("h2", f"{fits.model.title} ({fits.label})"), h("ul", meanings)]
    parts.append((yield from pictures(figures.values())))
    if has_effects(fits):
        parts += [h("h3", "Effects across people"), (yield from effects_section(fits, "h4"))]
        parts.append(h("h3", "Estimates"))
    cells = fits.cells
    parts.append(
        (
            yield from in_parts(
                len(cells), lambda rows: tables.estimates(fits, cells[rows], analysis)
            )
        )
    )
    if isinstance(fits, FormulaFits):
        people = fits.people
        job = in_parts(len(people), lambda rows: tables.coefficients(fits, people[rows]))
        parts.append((yield from job))
    return [parts, _notes(fit_notes(fits))]
