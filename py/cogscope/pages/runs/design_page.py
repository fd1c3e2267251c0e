"""The base of a task whose design comes from its link, or from the instructor's form."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from cogscope.errors import InputError
from cogscope.figures.html import Child, Html, h
from cogscope.figures.wording import counted
from cogscope.pages.kit.controls import button, control
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.fragment import read_fragment, write_fragment
from cogscope.pages.kit.page import View
from cogscope.pages.runs.page import RunPage
from cogscope.pages.runs.saving import saved_runs
from cogscope.pages.runs.settings import CONDITION, Settings


class DesignPage(RunPage):
    """Set `settings`, and put its fields among the page's. With a `fault`, show `broken_link`."""

    settings: Settings[Any]
    assigned = False  # the address is an instructor’s link, and stays as it is

    def open(self, link: Mapping[str, str]) -> None:
        try:
            given = self.take_code(link)
            parsed = self.settings.parse(given)
            self.check(self.state | parsed)
        except InputError as error:
            self.fault = str(error)
            return
        self.state |= parsed
        self.assigned = "v" in given
        self._offer()

    def link(self) -> Mapping[str, str] | None:
        if self.fault:
            return None
        if self.assigned:
            return super().link()
        changed = {n: f for n, f in self.settings.fields.items() if self.state[n] != f.start}
        code = {"participant": self.linked_code} if self.linked_code else {}
        return self.marked({n: field.format(self.state[n]) for n, field in changed.items()} | code)

    def check(self, state: Mapping[str, Any]) -> None:
        self.settings.design(state).check()

    def follow(self, changed: Collection[str]) -> None:
        if self.settings.fields.keys() & changed:
            self.assigned = False
            self._offer()

    def on_usual(self, event: Event) -> None:
        self.state |= {name: field.start for name, field in self.settings.fields.items()}
        self.fault, self.refused, self.assigned = "", {}, False
        self._offer()

    def on_copy(self, event: Event) -> View:
        self.host.copy(self.class_link)
        return {}

    def on_begin(self, event: Event) -> None:
        if self._unsettled:
            self.require_valid()
        super().on_begin(event)

    @property
    def class_link(self) -> str:
        address = self.host.address or f"{self.task_name}.html"
        return f"{address}#{self.settings.fragment(self.state)}"

    def settings_form(self, choices: Child, numbers: Child) -> Html:
        """Two columns of the task's controls, beside the link that they make."""
        design = self.settings.design(self.state)
        length = f"{design.total:,} trials, about {counted(design.minutes, 'minute')}."
        link = (
            h("p", f"{length} Give your class this link:"),
            h("p.address", h("code", self.class_link)),
            h("div.row", button("Copy link", "copy"), button("Reset", "usual", kind="quiet")),
        )
        unmended = h("p.problem", "There is no link until the marked fields are mended.")
        condition = control(self, CONDITION.name, note="A label that goes into the file.")
        return h(
            "details.task-settings",
            h("summary", "For instructors: change the settings and share them as a link"),
            h(
                "div.columns",
                h("div.stack", choices, condition),
                h("div.stack", numbers),
                h("div.stack", unmended if self._unsettled else link),
            ),
        )

    def other_designs(self, label: Callable[[Mapping[str, str]], str]) -> Html:
        """The way back to a saved run for someone who has lost its link."""

        def listed() -> Html:
            runs = saved_runs(self.host.storage, self.task_name)
            texts = dict.fromkeys(run.header.design for run in runs)
            others = [read_fragment(text) for text in texts if text != self.design]
            links = (h("li", h("a", label(f), href=f"#{write_fragment(f)}")) for f in others)
            intro = h("p", "This browser also has saved runs with other settings:")
            return h("div.other-designs", intro, h("ul", links)) if others else Html()

        return self.kept("other designs", self.design, listed)

    def broken_link(self) -> Html:
        return h(
            "div.stack.measure",
            h("h2", "This link cannot be run"),
            h("p.problem", self.fault, role="alert"),
            h(
                "p",
                "Ask whoever sent it for a new one. "
                "Other settings would not give them usable data.",
            ),
            h("p", button("Use the usual settings instead", "usual")),
        )

    @property
    def _unsettled(self) -> bool:
        return bool(self.settings.fields.keys() & self.refused.keys())

    def _offer(self) -> None:
        design = self.settings.design(self.state)
        self.offer(self.settings.text(design), self.state[CONDITION.name].strip())
