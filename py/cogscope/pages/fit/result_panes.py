"""The panes for errors, estimates, curves and the comparison of models."""

from typing import Any

import numpy as np

from cogscope.figures import Figure
from cogscope.figures.html import Child, Html, h, join
from cogscope.inference.fits import Fits
from cogscope.memory.analysis.histograms import predicting_all
from cogscope.memory.analysis.summaries import Place, places, set_size_effect
from cogscope.memory.charts import tables
from cogscope.memory.charts.errors import fitted_figures
from cogscope.memory.charts.summaries import summary_figures
from cogscope.numerics.jobs import Job, Progress
from cogscope.pages.fit.desk import Desk, bar
from cogscope.pages.kit.controls import button, control
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot
from cogscope.results.charts import tables as result_tables
from cogscope.results.charts.models import comparison_figure, parameter_figures
from cogscope.results.comparison import compare
from cogscope.results.methods import MEANS
from cogscope.results.naming import spoken
from cogscope.results.notes import fit_notes
from cogscope.results.study import Study

_ALL = ""  # no level is empty: blank cells are given a name
_MOST_NOTES = 12


def errors_pane(page: Desk, study: Study) -> Job[View]:
    found = yield from page.summaries(study)
    people = places(found)
    person, chooser = _person(page, found.layout.people, "Pick out")
    figures = yield from summary_figures(found, person)
    figures["mean_absolute_error"] = figures["mean_absolute_error"]._replace(height=280)
    own = [place for place in people if person in (None, place.participant)]
    cells = [
        k for k, key in enumerate(found.layout.keys) if person in (None, key.get("participant"))
    ]
    part, pager = page.part_of("places", own)
    cell_part, cell_pager = page.part_of("summaries", cells)
    yield Progress(1)
    pane = join(
        h("p.fit-lead", set_size_effect(people) or "The errors, summarised without any model."),
        _reading_notes(study),
        bar(chooser, None if person is None else h("p", _standing(own[0], len(people)))),
        slot("mean_absolute_error"),
        [tables.places(own[part]), pager] if people[1:] else None,
        h("div.fit-pair", slot("circular_sd"), slot("bias")),
        tables.summaries(found, cells[cell_part]),
        cell_pager,
    )
    return {"pane": pane, **figures}


def _reading_notes(study: Study) -> Child:
    """A class's files open on this pane, so trouble with them must show here too."""
    reading: Any = study.reading
    if not reading or not (reading.problems or reading.remarks or not reading.serves_any_model):
        return None
    return h(
        "p.note", "Some files or rows need a look. ", button("See why", "tab", "reading", "quiet")
    )


def _standing(place: Place, count: int) -> str:
    side = "above" if place.above_group_degrees > 0 else "below"
    return (
        f"Participant {place.participant} ranks {place.rank} of {count}, with errors "
        f"{abs(place.above_group_degrees):.1f}° {side} the group’s mean."
    )


def estimates_pane(page: Desk, study: Study) -> Job[View]:
    fits, model_chooser = chosen_fits(page, study.fits)
    everyone = list(dict.fromkeys(cell.key.get("participant") for cell in fits.cells))
    person, person_chooser = _person(page, everyone, "Pick out")
    figures = yield from parameter_figures(fits, person)
    cells = [cell for cell in fits.cells if person in (None, cell.key.get("participant"))]
    part, pager = page.part_of("estimates", cells)
    meanings = {parameter.name: parameter.meaning for parameter in fits.model.parameters}
    panels = (h("div", slot(f"estimates-{n}"), h("p.note", meanings.get(n))) for n in figures)
    yield Progress(1)
    pane = join(
        h("p.fit-lead", fits.model.title),
        _unfinished(page, study),
        bar(model_chooser, person_chooser),
        h("div.fit-panels", panels),
        h("p.note", "Faint lines are participants. ", MEANS) if everyone[1:] else None,
        result_tables.estimates(fits, cells[part]),
        pager,
        _notes(fit_notes(fits)),
    )
    return {"pane": pane} | {f"estimates-{name}": figure for name, figure in figures.items()}


def curves_pane(page: Desk, study: Study) -> Job[View]:
    found = yield from page.summaries(study)
    wanted, choosers = {}, []
    for name in study.factors:
        levels = sorted({key[name] for key in found.layout.keys})
        options = {_ALL: "All"} | {level: str(level) for level in levels}
        start = levels[-1] if name == "set_size" else _ALL
        wanted[name], chooser = page.pick(name, spoken(name).capitalize(), options, start)
        choosers.append(chooser if levels[1:] else None)
    chosen = np.zeros(study.trials.size, bool)
    for key, rows in zip(found.layout.keys, found.rows, strict=True):
        chosen[rows] = all(level in (_ALL, key[name]) for name, level in wanted.items())
    if not chosen.any():
        return {"pane": join(bar(*choosers), h("p.fit-empty", "There are no such trials."))}
    curves = yield from predicting_all(study, chosen)
    figures: dict[str, Figure] = {}
    for name, figure in zip(
        ("fitted-errors", "fitted-non-targets"),
        fitted_figures(study.trials.select(chosen), curves),
        strict=False,
    ):
        figures[name] = figure._replace(height=320)
    pane = join(
        h("p.fit-lead", "A model that fits follows the bars. Look hardest at the tails."),
        bar(*choosers),
        h("div.fit-pair", map(slot, figures)),
        h("p.note", "Each curve is the average of the separate fits to the trials shown."),
    )
    return {"pane": pane, **figures}


def compare_pane(page: Desk, study: Study) -> Job[View]:
    if len(study.finished) < 2:
        waiting = len(study.variants) > 1
        text = "A comparison needs two fitted models."
        more = None if waiting else button("Fit every model", "every_model", "fit", "primary")
        return {"pane": h("div.fit-empty", h("p", text), more)}
    comparison = compare(study)
    yield Progress(1)
    if not comparison.people:
        return {"pane": join(_notes(comparison.notes))}
    part, pager = page.part_of("comparison", comparison.people)
    pane = join(
        h("p.fit-lead", "Lower is better. Each criterion charges a model for its parameters."),
        _unfinished(page, study),
        bar(control(page, "criterion")),
        slot("comparison"),
        result_tables.summed(comparison),
        h("p.note", "For one person, a difference under 2 is weak evidence; over 10 it is strong."),
        [result_tables.by_person(comparison, part), pager] if comparison.people[1:] else None,
        _notes(comparison.notes),
    )
    return {"pane": pane, "comparison": comparison_figure(comparison)}


def chosen_fits(page: Desk, fitted: dict[str, Fits]) -> tuple[Fits, Html | None]:
    name, chooser = page.pick("model", "Model", {name: name for name in fitted}, "mixture3p")
    return fitted[name], chooser


def _person(page: Desk, people: list[Any], label: str) -> tuple[Any, Html | None]:
    if len(people) < 2:
        return None, None
    options = {_ALL: "No participant in particular"} | {each: str(each) for each in people}
    person, chooser = page.pick("participant", label, options)
    return None if person == _ALL else person, chooser


def _unfinished(page: Desk, study: Study) -> Child:
    if study.complete or page.wanted:
        return None
    return h("p.note", "These results are not complete. ", button("Finish the fit", "fit"))


def _notes(notes: list[str]) -> Child:
    more = (
        [f"The report has {len(notes) - _MOST_NOTES:,} more notes."] if notes[_MOST_NOTES:] else []
    )
    return (
        h("ul.fit-notes", (h("li", note) for note in notes[:_MOST_NOTES] + more)) if notes else None
    )
