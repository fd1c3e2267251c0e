"""Choices among things that only the data name, such as people, cells and parts of a table."""

from collections.abc import Mapping, Sequence
from typing import Any

from cogscope.figures.html import Child, Html, h
from cogscope.pages.kit.controls import control
from cogscope.pages.kit.fields import Choice
from cogscope.pages.kit.page import Page

PICK = "pick_"  # begins the names of their fields
EVERY = ""  # no level is empty: blank cells are given a name
_ROWS_A_PART = 24


def pick(
    page: Page, name: str, label: str, options: Mapping[Any, str], start: Any = None
) -> tuple[Any, Html | None]:
    """The chosen key, and the control for choosing. The choice lasts while it is on offer."""
    keys = {str(key): key for key in options}
    first = str(start) if start in options else next(iter(keys))
    name = PICK + name
    page.declared[name] = Choice(name, label, first, {str(k): text for k, text in options.items()})
    if page.state.get(name) not in keys:
        page.state[name] = first
    return keys[page.state[name]], control(page, name) if len(keys) > 1 else None


def pick_person(page: Page, people: Sequence[Any]) -> tuple[Any, Html | None]:
    if len(people) < 2:
        return None, None
    options = {EVERY: "No participant in particular"} | {each: str(each) for each in people}
    person, chooser = pick(page, "participant", "Pick out", options)
    return None if person == EVERY else person, chooser


def part_of(page: Page, name: str, rows: Sequence[Any]) -> tuple[slice, Html | None]:
    """Long tables are shown a part at a time."""
    size = max(_ROWS_A_PART, min(len(rows) // 100, 4 * _ROWS_A_PART))
    labels = {
        start: f"{start + 1:,} to {min(start + size, len(rows)):,} of {len(rows):,}"
        for start in range(0, max(len(rows), 1), size)
    }
    start, chooser = pick(page, f"rows_{name}", "Rows", labels)
    return slice(start, start + size), bar(chooser)


def forget(page: Page, prefix: str) -> None:
    for name in [name for name in page.declared if name.startswith(prefix)]:
        del page.declared[name], page.state[name]
        page.refused.pop(name, None)


def bar(*controls: Child) -> Html | None:
    """Controls in a row, if there are any."""
    return h("div.fit-bar", controls) if any(controls) else None
