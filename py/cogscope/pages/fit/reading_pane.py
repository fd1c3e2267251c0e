"""How the files were read, any question about them, and the controls that change the reading."""

from cogscope.errors import worded
from cogscope.figures.html import Child, Html, h, join
from cogscope.memory.charts.errors import around_target
from cogscope.memory.charts.worked import telling_trials, wheel, worked_steps
from cogscope.memory.reading.options import (
    CODINGS,
    NO_COLUMN,
    ROLES,
    as_label,
)
from cogscope.memory.reading.reader import Reading
from cogscope.numerics.jobs import Job, Progress
from cogscope.pages.fit.answers import answered_list, offer_box, question_box
from cogscope.pages.fit.choices import READING
from cogscope.pages.fit.desk import Desk
from cogscope.pages.kit.controls import button, control
from cogscope.pages.kit.fields import Choice
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot
from cogscope.tables.questions import Offer

STOP = ".fit-stop"  # the fault or question that holds up the fit
CANCELLED = "The reading was cancelled."
_MOST_NOTES = 60


def reading_pane(page: Desk) -> Job[View]:
    reading = page.reading
    if reading is None:
        if page.question:
            return _laid_out(page, question_box(page.question), Html())
        if not page.fault:
            return page.pane
        fault = h("h3", "The trials could not be read"), h("p", page.fault)
        again = button("Read again", "read") if page.fault == CANCELLED else None
        return _laid_out(page, h("div.fit-stop", fault, again, role="alert"), Html())
    order = telling_trials(reading.trials)
    trial = order[page.worked % len(order)]
    figures: View = {"worked-trial": wheel(reading, trial)}
    yield Progress(0.5)
    figures["errors"] = around_target(reading.trials).figure
    yield Progress(1)
    steps = h("p.fit-steps", " ".join(worked_steps(reading, trial)))
    found = join(
        None if reading.question else h("p.fit-lead", reading.summary),
        [offer_box(note, k) for k, note in enumerate(reading.remarks) if isinstance(note, Offer)],
        h("div.fit-pair.fit-worked", slot("worked-trial"), slot("errors")),
        h("div.fit-bar", steps, button("Show another trial", "another", data_repeats=True)),
        _left_out(reading),
    )
    stop = question_box(reading.question) if reading.question else Html()
    return _laid_out(page, stop, found) | figures


def _laid_out(page: Desk, stop: Html, found: Html) -> View:
    """The controls never move, which would cost them the focus. A stop follows its cause."""
    return {
        "pane": join(slot("reading"), slot("reading-options")),
        "reading": join(
            answered_list(page.answered, page.state), None if page.changed else stop, found
        ),
        "reading-options": _controls(page, stop),
    }


def _left_out(reading: Reading) -> Html:
    notes = [worded(note, as_label) for note in reading.notes if not isinstance(note, Offer)]
    if not notes:
        return h("p.fit-clean", "No rows were left out.")
    more = [f"And {len(notes) - _MOST_NOTES:,} more."] if notes[_MOST_NOTES:] else []
    # Files come first among the notes, and hundreds of them must not hide the rows.
    return h("ul.fit-notes", (h("li", note) for note in notes[::-1][:_MOST_NOTES][::-1] + more))


def _controls(page: Desk, stop: Html) -> Html:
    reading = page.reading
    angles = reading.interpretation if reading else None
    found: dict[str, Child] = {
        "unit": angles and f"Read as {angles.unit.label}.",
        "wheel": "In place of a unit: one turn in the file’s numbers, such as 180 or 256.",
        "ring": "If the distances are places: once round the display, such as 13 or 360.",
        "target_place": "The column of the target’s place on that ring.",
        "non_target_coding": angles and angles.coding and f"Read as {CODINGS[angles.coding]}.",
        "trust_coding": "Even if the data speak against them.",
        "where": "For example duration=100,500; rt<5000. Press Enter to apply.",
        "missing": "Numbers that your program writes for no response, such as -1.",
    }
    for role in ("non_targets", "distances"):
        names = getattr(reading.columns, role) if reading else ()
        using = f"Using {' to '.join(dict.fromkeys(names[:1] + names[-1:]))}. " if names else ""
        found[role] = f"{using}Names with commas, a pattern such as lure*, or none."
    for role in ROLES.keys() - found.keys():
        page.declare(_column_choice(page, role))
    controls = (
        [
            control(page, name, note=found.get(name)),
            h("div.fit-after", stop if name == page.changed else None),
        ]
        for name in (field.name for field in READING)
    )
    return join(h("h3", "Columns, coding and filters"), h("div.fit-options", controls))


def _column_choice(page: Desk, role: str) -> Choice:
    assert page.files
    sheets = [part.sheet for part in page.reading.parts] if page.reading else page.files.sheets
    columns = dict.fromkeys(name for sheet in sheets[:50] for name in sheet.columns)
    automatic = "Automatic"
    if page.reading and not page.state[role]:
        automatic = f"{getattr(page.reading.columns, role) or 'none'} (automatic)"
    options = {"": automatic, NO_COLUMN: "none: there is no such column"}
    return Choice(role, ROLES[role], "", options | {name: name for name in columns})
