"""The panes for each person's coefficients, and for the tests of effects across people."""

import math
from typing import TYPE_CHECKING

from cogscope.errors import InputError
from cogscope.figures.html import Child, h, join
from cogscope.figures.tabular import number, table
from cogscope.inference.person import Coefficient
from cogscope.modelling.cells import PARTICIPANT
from cogscope.numerics.jobs import Job, Progress
from cogscope.pages.fit.pickers import bar, part_of, pick
from cogscope.pages.fit.result_panes import heading, pick_fits, pooled_columns
from cogscope.pages.kit.page import View
from cogscope.results.charts.tables import FLAGS
from cogscope.results.coefficients import with_coefficients
from cogscope.results.effects_text import effects_section
from cogscope.results.naming import spoken
from cogscope.results.study import Study

if TYPE_CHECKING:
    from cogscope.pages.fit.page import FitPage

_READING = (
    "An intercept is the value at the first level of each factor, and at 0 of each number. Other "
    "terms are differences from it, or slopes. With no intercept, each term is one cell’s value. "
    "Columns that differ only between people have no term here: see Effects."
)


def coefficients_pane(page: "FitPage", study: Study) -> Job[View]:
    if not study.finished:
        return {"pane": ""}
    chosen, model_chooser = pick_fits(page, study.finished)
    intervals = study.plan.intervals and chosen.label in study.profiled
    finding = with_coefficients(study, chosen.label, intervals)
    try:
        fits = yield from page.fit.remembering("coefficients", [chosen, intervals], finding)
    except InputError as error:
        return {"pane": join(bar(model_chooser), h("p.fit-empty", page.worded(error)))}
    estimated = [p for p in fits.model.parameters if p.name in fits.specification.estimated]
    index, chooser = pick(page, "parameter", "Parameter", {p.name: p.name for p in estimated})
    parameter = next(p for p in estimated if p.name == index)
    part, pager = part_of(page, "coefficients", fits.people)
    people = fits.people[part]
    found = [{c.term: c for c in own.coefficients if c.parameter == index} for own in people]
    terms = list(dict.fromkeys(term for own in found for term in own))
    keys = list(people[0].key) or [PARTICIPANT]
    rows = [
        [*(person.key.values() or ["all"]), *(_coefficient(own.get(term)) for term in terms)]
        for person, own in zip(people, found, strict=True)
    ]
    yield Progress(1)
    link = fits.model.links[index].name.replace("_", " ")
    name = f"{index} ({parameter.linked_name} in bmm)" if parameter.linked_name else index
    flags = {each.flag for own in found for each in own.values()}
    key = [f"{flag.capitalize()}: {meaning}." for flag, meaning in FLAGS.items() if flag in flags]
    if intervals:
        key.insert(0, "In brackets: the 95% profile-likelihood interval.")
    unsure = any(not cell.converged for person in people for cell in person.cells if cell.done)
    key += ["Some of these fits did not converge: see Estimates."] * unsure
    pane = join(
        heading(page, study, fits),
        bar(model_chooser, chooser),
        table(f"Coefficients of {name}, on the {link} scale", [*map(spoken, keys), *terms], rows),
        pager,
        h("p.note", " ".join([*key, _READING])),
    )
    return {"pane": pane}


def _coefficient(each: Coefficient | None) -> Child:
    if each is None:
        return "–"
    interval = None if math.isnan(each.low) else f"[{_text(each.low)}, {_text(each.high)}]"
    flags = filter(None, [each.flag, "interval not converged" * (not each.converged)])
    return [
        _text(each.estimate),
        " ",
        interval and h("small", interval),
        [h("em", f) for f in flags],
    ]


def _text(value: float) -> str:
    """A slope for each millisecond needs more places than a difference does."""
    small = 0 < abs(value) < 0.01
    return number(value, min(1 - math.floor(math.log10(abs(value))), 6) if small else 2)


def effects_pane(page: "FitPage", study: Study) -> Job[View]:
    if not study.finished:
        return {"pane": ""}
    fits, chooser = pick_fits(page, study.finished)
    section = yield from effects_section(fits)
    return {
        "pane": join(heading(page, study, fits), bar(chooser), pooled_columns(page, fits), section)
    }
