"""Every choice about how a file is read. The page, the command and Python share them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from cogscope.errors import InputError, Message, Option
from cogscope.tables.cells import parse
from cogscope.tables.options import NO_COLUMN, TABLE_LABELS, TableOptions, names
from cogscope.tables.questions import Answer

ROLES = {
    "participant": "Participant",
    "set_size": "Set size",
    "condition": "Condition",
    "response": "Response",
    "target": "Target",
    "error": "Error",
    "non_targets": "Non-targets",
    "distances": "Distances",
}


class Unit(NamedTuple):
    label: str
    turn: float  # the task's whole circle, in the file's numbers
    period: int  # the same in degrees

    @property
    def options(self) -> tuple[Option, ...]:
        """Those that state this unit."""
        named = tuple(Option("unit", name) for name, unit in UNITS.items() if unit == self)
        wheel = Option("wheel", f"{self.turn:.10g}")
        return named or (wheel, Option("orientations", True))[: 1 + (self.period == 180)]


UNITS = {
    "degrees": Unit("degrees, full circle", 360, 360),
    "degrees180": Unit("degrees, 180° orientations", 180, 180),
    "radians": Unit("radians, full circle", 2 * math.pi, 360),
    "radians180": Unit("radians, 180° orientations", math.pi, 180),
}
CODINGS = {
    "positions": "positions on the wheel",
    "offsets": "non-target minus target",
    "reversed": "target minus non-target",
    "response-minus-item": "response minus non-target",
    "item-minus-response": "non-target minus response",
}
DIRECTIONS = {
    "same": "responses run the same way as the targets",
    "opposite": "responses run the opposite way",
}
WHEEL_OPTIONS = ("unit", "wheel", "orientations")  # two ways to say one thing
LABELS = (
    TABLE_LABELS
    | ROLES
    | {
        "unit": "Unit",
        "wheel": "Wheel length",
        "orientations": "That wheel holds orientations",
        "direction": "Direction",
        "ring": "Ring of places",
        "target_place": "Target’s place",
        "non_target_coding": "Non-targets are",
        "trust_coding": "Keep my unit and coding",
    }
)
NO_NON_TARGETS = Option("non_targets", NO_COLUMN)
IF_SURE = Message(
    "If they are right as they are, give ",
    Option("unit"),
    " with ",
    Option("trust_coding", True),
    ".",
)


@dataclass(frozen=True, kw_only=True)
class ReadOptions(TableOptions):
    """`None` lets the file decide. For a column, "none" means that there is none."""

    set_size: str | None = None
    response: str | None = None
    target: str | None = None
    error: str | None = None
    non_targets: Sequence[str] | None = None
    distances: Sequence[str] | None = None
    unit: str | None = None
    wheel: str | None = None  # in place of a unit: one turn, in the file's numbers
    orientations: bool = False  # that wheel stands for 180°
    direction: str | None = None  # of the responses, or of an error column
    non_target_coding: str | None = None
    ring: str | None = None  # the distances are places, and this is once round the display
    target_place: str | None = None
    trust_coding: bool = False  # keep a stated unit or coding although the data speak against it

    def checked(self) -> Self:
        for name, known in (
            ("unit", UNITS),
            ("direction", DIRECTIONS),
            ("non_target_coding", CODINGS),
        ):
            if getattr(self, name) not in (None, *known):
                raise InputError(f"{name} must be one of {', '.join(known)}.")
        return replace(
            super().checked(),
            non_targets=None if self.non_targets is None else names(self.non_targets),
            distances=None if self.distances is None else names(self.distances),
        )


def length(option: str, text: str) -> float:
    number = parse(str(text), ".")
    if not 0 < number < math.inf:
        raise InputError(Option(option), f" must be a number above 0, not {text!r}.")
    return number


def wheel_unit(turn: float, orientations: bool = False) -> Unit:
    kind = "180° of orientation" if orientations else "the full circle"
    unit = Unit(f"steps, {turn:.10g} to {kind}", turn, 180 if orientations else 360)
    return next((usual for usual in UNITS.values() if usual[1:] == unit[1:]), unit)


def stated_wheel(options: ReadOptions) -> Unit | None:
    if options.wheel is None:
        if options.orientations:
            raise InputError(Option("orientations", True), " needs ", Option("wheel"), " too.")
        return UNITS.get(options.unit or "")
    if options.unit:
        raise InputError("Give ", Option("unit"), " or ", Option("wheel"), ", but not both.")
    return wheel_unit(length("wheel", options.wheel), options.orientations)


def insisting(label: str, *options: Option) -> Answer:
    """An answer that the data speak against."""
    return Answer(label, (*options, Option("trust_coding", True)), doubted=True)
