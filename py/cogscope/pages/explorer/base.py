"""The base of pages whose sliders are a model's parameters."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, Self

from cogscope import labs
from cogscope.errors import InputError
from cogscope.figures.html import Child, Html, h
from cogscope.numerics.links import SOFTMAX
from cogscope.pages.kit.controls import button, control
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.fragment import read_fragment
from cogscope.pages.kit.host import Host
from cogscope.pages.kit.page import Page, Result, View


class ModelPage(Page):
    def __init__(self, host: Host | None = None) -> None:
        super().__init__(host)
        self._typing = False
        self._tapped: dict[str, str] = {}  # for each figure, the key of a handle
        self._steadied: dict[str, Any] = {}

    @property
    def model(self) -> Any:
        return self.model_for(self.state)

    @property
    def values(self) -> dict[str, float]:
        model = self.model
        return {p.name: self.state[p.name] for p in model.parameters + model.fixed}

    def model_for(self, state: Mapping[str, Any]) -> Any:
        raise NotImplementedError

    def at(self, fragment: str) -> Self:
        """This page as a link would open it."""
        page = type(self)()
        page.open(read_fragment(fragment))
        assert not page.notice, page.notice
        return page

    def check(self, state: Mapping[str, Any]) -> None:
        if conflict := self.model_for(state).conflict(state):
            raise InputError(conflict)

    def limit(self, name: str, value: float) -> float:
        """Probabilities that share a softmax stop where the others leave no room."""
        sharing = [p.name for p in self.model.parameters if p.link is SOFTMAX]
        taken = sum(self.state[other] for other in sharing if other != name)
        return min(value, round(1 - taken, 12)) if name in sharing else value

    def handle(self, event: Event) -> View | None:
        self._typing = event.action == "set"
        return super().handle(event)

    def steady(self, name: str, wanted: float) -> float:
        """The end of an axis, which holds still until a drag is over."""
        return self.at_rest(name, lambda: wanted)

    def at_rest(self, name: str, make: Callable[[], Result]) -> Result:
        """Content that takes too long to follow a drag, and so waits until that is over."""
        if self._typing or not self.dragging or name not in self._steadied:
            self._steadied[name] = make()
        return self._steadied[name]

    def moved_handle(self, event: Event) -> str | None:
        """The key of the handle that an event moves. Two taps can stand in for a drag."""
        if event.phase == "down" and event.value:
            self._tapped[event.name] = event.value
        if event.phase in ("move", "key") and event.value:
            self._tapped.pop(event.name, None)
            return event.value
        if event.phase == "up" and not event.value:
            return self._tapped.pop(event.name, None)
        return None

    def control(self, name: str, label: Child = None, note: Child = None) -> Html:
        key = self.control_key(name), label, note
        return self.kept(f"control {name}", key, lambda: control(self, name, label, note))


def panel_head(title: str) -> Html:
    return h("div.row.spread", h("h2.eyebrow", title), button("Reset", "reset", kind="quiet"))


@cache
def shared_model(name: str, *options: str) -> Any:
    """Always the same object for the same model, with its `choices` in their order."""
    lab = labs.lab_with(name)
    return lab.model(name, **dict(zip(lab.model(name).choices, options, strict=False)))
