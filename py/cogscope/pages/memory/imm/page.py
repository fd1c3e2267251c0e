"""The page: three versions of the model, and a display whose items can be moved."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from cogscope.errors import InputError
from cogscope.figures import Figure
from cogscope.figures.html import Child, h
from cogscope.numerics.parameter import Parameter
from cogscope.numerics.streams import Stream
from cogscope.pages.explorer.drawing import roomy_top
from cogscope.pages.explorer.thumbnails import thumbnail
from cogscope.pages.kit.controls import button
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.fields import Choice, Numbers
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot
from cogscope.pages.memory.explorer.feature import item_colours
from cogscope.pages.memory.explorer.page import WheelExplorer
from cogscope.pages.memory.explorer.programs import Bmm
from cogscope.pages.memory.explorer.summary import kappa_as_sd
from cogscope.pages.memory.explorer.task import ANGLE, LARGEST_SET
from cogscope.pages.memory.imm.figures import activation_figure, activation_marks, display_figure
from cogscope.pages.memory.imm.places import InSquare, OnCircle, Places

_COORDINATE = Parameter("Each coordinate", "From the middle of the square", 0, (-1, 1), (-1, 1))
ARRANGEMENT = Choice(
    "arrangement", "Display", "circle", {"circle": "On a circle", "square": "In a square"}
)
SPACING = Parameter("spacing", "Spacing", 1, (0, 1), (0.05, 1), above_low=True)
ANGLES = Numbers("angles", "The items on the circle", (), ANGLE, LARGEST_SET)
POINTS = Numbers("points", "The items in the square", (), _COORDINATE, 2 * LARGEST_SET)
_FIELDS = {"circle": "angles", "square": "points"}
_KINDS: dict[str, type[Places]] = {"circle": OnCircle, "square": InSquare}


class ImmPage(WheelExplorer):
    models = {"full": "imm_full", "bsc": "imm_bsc", "abc": "imm_abc"}
    labels = {"a": "Any item", "b": "Background"}
    meanings = {
        "c": "Activation at the cued place.",
        "a": "Activation that every item has.",
        "s": "How fast c falls with distance.",
        "kappa": "How narrow every peak is.",
        "b": "Activation behind guessing.",
    }
    more_fields = (ARRANGEMENT, SPACING, ANGLES, POINTS)
    panels = ("activation",)
    wheel_height = 160
    weights_width = 290

    def places(self, set_size: int) -> Places:
        return self._arranged(set_size)[0]

    def distances(self, set_size: int) -> tuple[float, ...]:
        return self._arranged(set_size)[1]

    def _arranged(self, set_size: int) -> tuple[Places, tuple[float, ...]]:
        """Items that were moved count only at the set size that they were moved in."""
        arrangement = self.state["arrangement"]
        moved = self.state[_FIELDS[arrangement]] if set_size == self.state["set_size"] else ()
        return _arranged(arrangement, set_size, moved, self.state["spacing"])

    def check(self, state: Mapping[str, Any]) -> None:
        super().check(state)
        if len(state["angles"]) not in (0, state["set_size"]):
            raise InputError("angles must have one value for each item.")
        if len(state["points"]) not in (0, 2 * state["set_size"]):
            raise InputError("points must have an x and a y for each item.")

    def rearrange(self) -> None:
        super().rearrange()
        self.state |= {"angles": (), "points": ()}

    def on_move_place(self, event: Event) -> None:
        item, size = self.moved_dot(event), self.state["set_size"]
        if item is not None and item < size:
            self._place(self.places(size).moved(item, event).numbers)

    def on_equidistant(self, event: Event) -> None:
        self._place(())

    def on_scatter(self, event: Event) -> None:
        kind, random = _KINDS[self.state["arrangement"]], Stream(self.host.new_seed())
        self._place(kind.scattered(self.state["set_size"], random).numbers)

    def _place(self, numbers: tuple[float, ...]) -> None:
        self.set(_FIELDS[self.state["arrangement"]], numbers)
        self.set("spacing", SPACING.start)

    def example(self, name: str) -> str:
        if name == "s":
            return f"At distance 1, {math.exp(-self.state['s']):.0%} is left."
        if name == "kappa":
            return f"As an SD: {kappa_as_sd(self.feature, self.state['kappa'])}"
        target, others, guess = self.shares
        if name == "c":
            return f"The target wins {target:.0%} of trials."
        return (
            f"Guesses win {guess:.0%}." if name == "b" else f"Non-targets win {others.sum():.0%}."
        )

    def in_bmm(self) -> Bmm:
        version, distances = self.state["version"], self.display().distances
        bmm = Bmm(
            "imm",
            {"a": 0, "s": 1e6} | self.values,
            [parameter.name for parameter in self.model.parameters],
            {"version": version},
            distances=distances,
        )
        if version != "abc":
            return bmm
        remark = "Distance plays no part: a huge s keeps c for the target."
        return bmm._replace(distances=[1] * len(distances), remark=remark)

    def setting(self) -> Child:
        buttons = (
            slot("even"),
            button("Equidistant", "equidistant"),
            button("Scatter", "scatter", data_repeats=True),
        )
        return (
            slot("feature"),
            h("div.pair", slot("wheel"), slot("display")),
            h("div.row.small", buttons),
            map(slot, ("arrangement", "spacing", "set_size")),
        )

    def figures(self) -> View:
        values, feature, offsets = self.values, self.feature, self.offsets
        places, colours = self.places(self.state["set_size"]), item_colours(feature, offsets)
        tallest = max(values["c"] + values.get("a", 0), values["b"])
        top = self.steady("activation", roomy_top(tallest, (4, 10, 25)))
        shown = places, feature, offsets, self.wheel_height
        active = values | {"kappa": 0}, places.distances, colours, top
        return {
            "display": self.kept("display", (type(places), shown), lambda: display_figure(*shown)),
            "activation": self.kept("activation", active, lambda: activation_figure(*active)),
            "arrangement": self.control("arrangement"),
            "spacing": self.control("spacing"),
        }

    def thumbnail(self) -> Figure:
        values, colours = self.values | {"c": 3, "b": -1}, item_colours(self.feature, self.offsets)
        return thumbnail(activation_marks(values, (0.7, 1.6, 2.7), colours), (-0.2, 3.2), (0, 4.5))


@lru_cache(maxsize=32)
def _arranged(
    arrangement: str, set_size: int, moved: tuple[float, ...], spacing: float
) -> tuple[Places, tuple[float, ...]]:
    kind = _KINDS[arrangement]
    places = (kind(moved) if moved else kind.equidistant(set_size)).spaced(spacing)
    return places, places.distances
