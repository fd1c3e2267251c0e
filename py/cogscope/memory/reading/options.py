"""Every choice about how a file is read. The page, the command and Python share them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from cogscope.errors import InputError, Message, Option, as_flag
from cogscope.tables.options import NO_COLUMN, TABLE_LABELS, TableOptions, names
from cogscope.tables.questions import Answer, Question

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
LABELS = (
    TABLE_LABELS
    | ROLES
    | {
        "unit": "Unit",
        "non_target_coding": "Non-targets are",
        "trust_coding": "Keep my unit and coding",
    }
)
NO_NON_TARGETS = Option("non_targets", NO_COLUMN)
INSISTING = Message(Option("unit"), " with ", Option("trust_coding", True))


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
    non_target_coding: str | None = None
    trust_coding: bool = False  # keep a stated unit or coding although the data speak against it

    def checked(self) -> Self:
        for name, known in (("unit", UNITS), ("non_target_coding", CODINGS)):
            if getattr(self, name) not in (None, *known):
                raise InputError(f"{name} must be one of {', '.join(known)}.")
        return replace(
            super().checked(),
            non_targets=None if self.non_targets is None else names(self.non_targets),
            distances=None if self.distances is None else names(self.distances),
        )


def flag(option: str) -> str:
    return as_flag(Option(option))


def as_label(option: Option) -> str:
    """The wording of a page or a report: an option goes by the label of its control."""
    label = f"“{LABELS[option.name]}”"
    if isinstance(option.value, str):
        return f"{label} set to {option.value}"
    return f"{label} ticked" if option.value else label


def coding_question(cause: str, option: str, answers: Sequence[str], assumed: str = "") -> Question:
    """The data contradict the assumed unit or coding, or leave it open."""
    labels = {name: unit.label for name, unit in UNITS.items()} if option == "unit" else CODINGS
    offered = [Answer(labels[answer], (Option(option, answer),)) for answer in answers]
    if assumed:
        sure = Option(option, assumed), Option("trust_coding", True)
        offered.append(Answer(labels[assumed], sure, doubted=True))
    subject = "angles" if option == "unit" else "non-targets"
    return Question(f"What are the {subject} in this file?", cause, offered)
