"""The errors, summarised without a model."""

from typing import Any

from cogscope.figures.html import Child, h, join
from cogscope.memory.analysis.summaries import Place, places, set_size_effect, summarising
from cogscope.memory.charts import tables
from cogscope.memory.charts.summaries import summary_figures
from cogscope.numerics.jobs import Job, Progress
from cogscope.pages.fit.page import FitPage
from cogscope.pages.fit.pickers import bar, part_of, pick_person
from cogscope.pages.kit.controls import button
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot
from cogscope.results.study import Study


def errors_pane(page: FitPage, study: Study) -> Job[View]:
    found = yield from page.fit.remembering(
        "summaries", [study], summarising(study.trials, study.factors)
    )
    people = places(found)
    person, chooser = pick_person(page, found.layout.people)
    figures = yield from summary_figures(found, person)
    figures["mean_absolute_error"] = figures["mean_absolute_error"]._replace(height=280)
    own = [place for place in people if person in (None, place.participant)]
    cells = [
        k for k, key in enumerate(found.layout.keys) if person in (None, key.get("participant"))
    ]
    part, pager = part_of(page, "places", own)
    cell_part, cell_pager = part_of(page, "summaries", cells)
    yield Progress(1)
    pane = join(
        h("p.fit-lead", set_size_effect(people) or "The errors, summarised without any model."),
        _reading_notes(study.reading),
        bar(chooser, None if person is None else h("p", _standing(own[0], len(people)))),
        slot("mean_absolute_error"),
        [tables.places(own[part]), pager] if people[1:] else None,
        h("div.fit-pair", slot("circular_sd"), slot("bias")),
        tables.summaries(found, cells[cell_part]),
        cell_pager,
    )
    return {"pane": pane, **figures}


def _reading_notes(reading: Any) -> Child:
    """A class's files open on this pane, so trouble with them must show here too."""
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
