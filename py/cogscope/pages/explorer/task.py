"""The base of pages that show a trial's items beside a model's sliders."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any, Self

from cogscope.errors import InputError
from cogscope.figures import Figure
from cogscope.figures.html import Child, Html, h
from cogscope.memory.models import Display, Model, get_model
from cogscope.numerics.links import SOFTMAX
from cogscope.numerics.parameter import Parameter
from cogscope.pages.explorer import wheel
from cogscope.pages.explorer.feature import FEATURES, Feature
from cogscope.pages.kit.controls import button, control
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.fields import Choice, Numbers
from cogscope.pages.kit.fragment import read_fragment
from cogscope.pages.kit.host import Host
from cogscope.pages.kit.page import Page, View

LARGEST_SET = 8
FEATURE = Choice("feature", "Remembered feature", "colour", {n: n.capitalize() for n in FEATURES})
SET_SIZE = Parameter(
    "set_size", "Set size", 4, (1, LARGEST_SET), (1, LARGEST_SET), step=1, whole=True
)
ANGLE = Parameter("Each angle", "Degrees around the circle", 0, (-180, 180), (-180, 180))
COLOURS = Numbers("colours", "The non-targets on the wheel", (), ANGLE, LARGEST_SET - 1)
TASK_FIELDS = (FEATURE, SET_SIZE, COLOURS)


class WheelPage(Page):
    wheel_height = 210

    def __init__(self, host: Host | None = None) -> None:
        super().__init__(host)
        self._typing = False
        self._chosen: dict[str, str] = {}  # for each figure, the dot that was tapped
        self._steadied: dict[str, float] = {}

    @property
    def model(self) -> Model:
        return self.model_for(self.state)

    @property
    def feature(self) -> Feature:
        return FEATURES[self.state["feature"]]

    @property
    def values(self) -> dict[str, float]:
        model = self.model
        return {p.name: self.state[p.name] for p in model.parameters + model.fixed}

    @property
    def offsets(self) -> tuple[float, ...]:
        """Degrees around the wheel."""
        return self.state["colours"] or wheel.even_offsets(self.state["set_size"])

    def display(self) -> Display:
        offsets = tuple(map(math.radians, self.offsets))
        return Display(offsets, self.distances(self.state["set_size"]))

    def distances(self, set_size: int) -> tuple[float, ...]:
        """From the target to each non-target, on a display with this many items."""
        return _even_arcs(set_size)

    def model_for(self, state: Mapping[str, Any]) -> Model:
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
        if len(state["colours"]) not in (0, state["set_size"] - 1):
            raise InputError("colours must have one value for each non-target.")

    def set(self, name: str, value: Any) -> None:
        if name == "set_size" and value != self.state[name]:
            self.rearrange()
        super().set(name, value)

    def rearrange(self) -> None:
        """Put the items back in their even places, before their number changes."""
        self.state["colours"] = ()
        self._chosen = {}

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
        if self._typing or not self.dragging or name not in self._steadied:
            self._steadied[name] = wanted
        return self._steadied[name]

    def moved_dot(self, event: Event) -> int | None:
        """The dot that an event moves. In place of a drag, tap a dot and then its new place."""
        if event.phase == "down" and event.value:
            self._chosen[event.name] = event.value
        if event.phase in ("move", "key") and event.value:
            self._chosen.pop(event.name, None)
            return int(event.value)
        if event.phase == "up" and not event.value and event.name in self._chosen:
            return int(self._chosen.pop(event.name))
        return None

    def on_move_colour(self, event: Event) -> None:
        if (item := self.moved_dot(event)) and item <= len(self.offsets):
            offsets = list(self.offsets)
            offsets[item - 1] = wheel.turned(offsets[item - 1], event, 1 / self.feature.scale)
            self.set("colours", tuple(offsets))

    def on_even(self, event: Event) -> None:
        self.set("colours", ())

    def control(self, name: str, label: Child = None, note: Child = None) -> Html:
        key = self.control_key(name), label, note
        return self.kept(f"control {name}", key, lambda: control(self, name, label, note))

    def task_views(self) -> View:
        feature, offsets = self.feature, self.offsets

        def figure() -> Figure:
            return wheel.wheel_figure(feature, offsets, self.wheel_height)

        return {
            "wheel": self.kept("wheel", (feature, offsets), figure),
            "even": self.kept("even", feature, lambda: button(f"Even {feature.name}s", "even")),
            "feature": self.control("feature"),
            "set_size": self.control("set_size"),
        }


def panel_head(title: str) -> Html:
    return h("div.row.spread", h("h2.eyebrow", title), button("Reset", "reset", kind="quiet"))


@cache
def shared_model(name: str, *options: str) -> Model:
    """Always the same object for the same model, with its `choices` in their order."""
    return get_model(name, **dict(zip(get_model(name).choices, options, strict=False)))


@cache
def _even_arcs(set_size: int) -> tuple[float, ...]:
    return tuple(math.radians(abs(angle)) for angle in wheel.even_offsets(set_size))
