"""The design as fields of a link, and the form in which an instructor makes one."""

from collections.abc import Mapping
from typing import Any

from cogscope.errors import InputError
from cogscope.figures.html import Html, h
from cogscope.figures.wording import counted
from cogscope.memory.task.design import LARGEST_SET, MOST_TRIALS, Design
from cogscope.numerics.parameter import Parameter
from cogscope.pages.kit.controls import button, control, number_field
from cogscope.pages.kit.fields import Choice, Field, Numbers, Words
from cogscope.pages.kit.fragment import read_fragment, write_fragment
from cogscope.pages.kit.page import Page

VERSION = "1"
_USUAL = Design()


def _whole(name: str, meaning: str, low: int, high: int) -> Parameter:
    return Parameter(name, meaning, getattr(_USUAL, name), (low, high), (low, high), whole=True)


_SIZE = Parameter("Each set size", "", 1, (1, LARGEST_SET), (1, LARGEST_SET), whole=True)
_NUMBERS = (
    _whole("trials", "Trials at each set size", 1, MOST_TRIALS),
    _whole("practice", "Practice trials", 0, 50),
    _whole("fixation", "Fixation (ms)", 100, 10_000),
    _whole("exposure", "Exposure (ms)", 10, 10_000),
    _whole("delay", "Delay (ms)", 0, 60_000),
    _whole("separation", "Minimum separation (°)", 0, 180),
)
DESIGN_FIELDS: tuple[Field, ...] = (
    Choice("feature", "Remember", "colour", {"colour": "Colours", "orientation": "Orientations"}),
    Numbers("set_sizes", "Set sizes", _USUAL.set_sizes, _SIZE, LARGEST_SET),
    *_NUMBERS,
)
CONDITION = Words("condition", "Condition (optional)", longest=60)


def design_of(state: Mapping[str, Any]) -> Design:
    return Design._make(state[name] for name in Design._fields)


def design_text(design: Design) -> str:
    """Every setting, as it stands in a link."""
    design = design._replace(set_sizes=tuple(sorted(design.set_sizes)))
    fields = {field.name: field.format(getattr(design, field.name)) for field in DESIGN_FIELDS}
    return write_fragment({"v": VERSION, **fields})


def read_design(text: str) -> Design:
    fields = read_fragment(text)
    return design_of(
        {field.name: field.parse(fields.get(field.name, "")) for field in DESIGN_FIELDS}
    )


def check_version(link: Mapping[str, str]) -> None:
    """A link with a version was made by the form, which writes every setting."""
    if link.get("v", VERSION) != VERSION:
        raise InputError("This link was changed, or made by another version of Cogscope.")
    if "v" in link and (missing := [name for name in Design._fields if name not in link]):
        raise InputError(f"This link has been cut short: it has no {missing[0]}.")


def shared_link(page: Page) -> str:
    fields = read_fragment(design_text(design_of(page.state)))
    if condition := page.state[CONDITION.name].strip():
        fields[CONDITION.name] = condition
    # It ends on a word, because a number that is cut short is still a number.
    fields["feature"] = fields.pop("feature")
    return f"{page.host.address or 'colour-task.html'}#{write_fragment(fields)}"


def settings_form(page: Page) -> Html:
    design = design_of(page.state)
    fields = (
        control(page, "feature"),
        control(page, "set_sizes", note=f"From 1 to {LARGEST_SET}, with commas between them."),
        control(page, CONDITION.name, note="A label that goes into the file."),
    )
    link = (
        h("p", f"{design.total:,} trials, about {about(design)}. Give your class this link:"),
        h("p.address", h("code", shared_link(page))),
        h("div.row", button("Copy link", "copy"), button("Reset", "usual", kind="quiet")),
    )
    unmended = h("p.problem", "There is no link until the marked fields are mended.")
    return h(
        "details.task-settings",
        h("summary", "For instructors: change the settings and share them as a link"),
        h(
            "div.columns",
            h("div.stack", fields),
            h("div.stack", (number_field(page, field.name) for field in _NUMBERS)),
            h("div.stack", unmended if unsettled(page) else link),
        ),
    )


def unsettled(page: Page) -> list[str]:
    return [name for name in (*Design._fields, CONDITION.name) if name in page.refused]


def about(design: Design) -> str:
    return counted(design.minutes, "minute")
