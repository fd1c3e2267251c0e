"""The base of pages that show a trial's items beside a model's sliders."""

import math
from collections.abc import Mapping
from functools import cache
from typing import Any

from cogscope.errors import InputError
from cogscope.figures import Figure
from cogscope.memory.models import Display
from cogscope.numerics.parameter import Parameter
from cogscope.pages.explorer.base import ModelPage
from cogscope.pages.kit.controls import button
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.fields import Choice, Numbers
from cogscope.pages.kit.page import View
from cogscope.pages.memory.explorer import wheel
from cogscope.pages.memory.explorer.feature import FEATURES, Feature

LARGEST_SET = 8
FEATURE = Choice("feature", "Remembered feature", "colour", {n: n.capitalize() for n in FEATURES})
SET_SIZE = Parameter(
    "set_size", "Set size", 4, (1, LARGEST_SET), (1, LARGEST_SET), step=1, whole=True
)
ANGLE = Parameter("Each angle", "Degrees around the circle", 0, (-180, 180), (-180, 180))
COLOURS = Numbers("colours", "The non-targets on the wheel", (), ANGLE, LARGEST_SET - 1)
TASK_FIELDS = (FEATURE, SET_SIZE, COLOURS)


class WheelPage(ModelPage):
    wheel_height = 210

    @property
    def feature(self) -> Feature:
        return FEATURES[self.state["feature"]]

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

    def check(self, state: Mapping[str, Any]) -> None:
        super().check(state)
        if len(state["colours"]) not in (0, state["set_size"] - 1):
            raise InputError("colours must have one value for each non-target.")

    def set(self, name: str, value: Any) -> None:
        if name == "set_size" and value != self.state[name]:
            self.rearrange()
        super().set(name, value)

    def rearrange(self) -> None:
        """Put the items back in their even places, before their number changes."""
        self.state["colours"] = ()
        self._tapped = {}

    def moved_dot(self, event: Event) -> int | None:
        """The item that an event moves."""
        key = self.moved_handle(event)
        return None if key is None else int(key)

    def on_move_colour(self, event: Event) -> None:
        if (item := self.moved_dot(event)) and item <= len(self.offsets):
            offsets = list(self.offsets)
            offsets[item - 1] = wheel.turned(offsets[item - 1], event, 1 / self.feature.scale)
            self.set("colours", tuple(offsets))

    def on_even(self, event: Event) -> None:
        self.set("colours", ())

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


@cache
def _even_arcs(set_size: int) -> tuple[float, ...]:
    return tuple(math.radians(abs(angle)) for angle in wheel.even_offsets(set_size))
