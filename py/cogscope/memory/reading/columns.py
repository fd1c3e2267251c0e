"""Which column of a sheet plays which part."""

import math
import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cogscope.errors import InputError, Option
from cogscope.memory.reading.evidence import levels, ordinary, thinned
from cogscope.memory.reading.options import NO_COLUMN, ReadOptions
from cogscope.memory.trials import STANDARD_GROUPS
from cogscope.tables.cells import simplify
from cogscope.tables.roles import (
    COMMON_ROLES,
    find_roles,
    free_columns,
    listing,
    series,
    usual_column,
)
from cogscope.tables.sheet import Sheet

# Patterns match names without case and punctuation. The earlier a pattern, the surer the match.
_UNIT = "(?:deg|degs|degrees|rad|rads|radians)?"
_FEATURE = f"(?:colou?r|col|hue|ori|orientation|angle|direction|feature|value|val)?{_UNIT}"
_ITEM = "(?:nontargets?|nontarg|nt|lures?|distract[eo]rs?|foils?)"
_SINGLE = {
    **COMMON_ROLES,
    "set_size": ("setsize", "ss|setsz|nitems|numitems|numberofitems|load|memoryload"),
    "response": (f"(response|resp|reported|report|recalled|answer){_FEATURE}",),
    "target": (f"(target|targ){_FEATURE}", f"(probed|cued|stimulus|stim){_FEATURE}"),
    "error": (
        f"(signed|response|resp|recall|report|angular)?(errors?|err|deviation|dev){_UNIT}",
        "y",
    ),
}
_POSITIONS = (
    rf"nontarget(\d+){_FEATURE}",
    rf"{_ITEM}{_FEATURE}(\d*)",
    rf"{_ITEM}(\d+){_FEATURE}",
)
_OFFSETS = (
    rf"{_ITEM}?(?:offset|rel|relative){_ITEM}?{_UNIT}(\d+){_UNIT}",
    rf"{_ITEM}(\d+)(?:offset|rel|relative){_UNIT}",
    rf"(?:colou?r|col|ori|feature)(?:{_ITEM}|item)(\d+){_UNIT}",
)
_DISTANCES = (
    rf"(?:distance|dist)(?:{_ITEM}|item)?(\d+){_UNIT}",
    rf"{_ITEM}(?:distance|dist)(\d+)",
    rf"{_ITEM}(\d+)(?:distance|dist)",
)
_FEW_COLUMNS = 30
_NO_ANGLE = re.compile(r"(?<![a-z])(z|rt|ms|x)(?![a-z])|time|latency|score", re.IGNORECASE)


class Columns(NamedTuple):
    participant: str | None
    set_size: str | None
    condition: str | None
    response: str | None
    target: str | None
    error: str | None
    non_targets: tuple[str, ...]
    distances: tuple[str, ...]

    @property
    def angles(self) -> list[str]:
        return [*filter(None, (self.response, self.target, self.error)), *self.non_targets]

    @property
    def responses(self) -> list[str]:
        return list(filter(None, (self.response, self.error)))

    @property
    def stimuli(self) -> list[str]:
        return [self.target] if self.target else []

    @property
    def factors(self) -> dict[str, str | None]:
        return {role: getattr(self, role) for role in STANDARD_GROUPS}

    @property
    def layout(self) -> tuple[bool, ...]:
        """Sheets can be pooled if this is the same."""
        return bool(self.error), bool(self.target), bool(self.set_size or self.non_targets)

    @property
    def from_memtoolbox(self) -> bool:
        """Its fields have fixed names, and its distractors are offsets from the target."""
        names = [simplify(name or "") for name in (self.target, self.error, *self.non_targets[:1])]
        return names in (["", "errors", "distractors"], ["", "errors", "distractors1"])

    @property
    def named_as_offsets(self) -> bool:
        first = simplify(self.non_targets[0]) if self.non_targets else ""
        return any(re.fullmatch(pattern, first) for pattern in _OFFSETS)


def find_columns(sheet: Sheet, options: ReadOptions) -> Columns:
    """The columns that the user chose, and for the other parts those with the usual names."""
    found = _single_columns(sheet, options)
    free = free_columns(sheet, _SINGLE, options)
    if (
        options.set_size is None
        and not found["set_size"]
        and simplify(found["error"] or "") == "errors"
    ):
        found["set_size"] = sheet.find("n")  # MemToolbox's name; elsewhere n may count trials
    if found["response"] and found["target"] and options.error in (None, NO_COLUMN):
        found["error"] = None
    elif found["error"]:
        found["response"] = None
    by_position = found["response"] or options.non_target_coding == "positions"
    order = _POSITIONS + _OFFSETS if by_position else _OFFSETS + _POSITIONS
    if options.non_target_coding not in (None, "positions"):
        order = _OFFSETS + _POSITIONS
    non_targets = series(sheet, free, options.non_targets, order)
    distances = series(sheet, free, options.distances, _DISTANCES) if non_targets else ()
    return Columns(**found, non_targets=non_targets, distances=distances)


def _single_columns(sheet: Sheet, options: ReadOptions) -> dict[str, str | None]:
    """Errors come from a response and a target or from one column. The spare may be ambiguous."""
    free = free_columns(sheet, _SINGLE, options)
    if options.error not in (None, NO_COLUMN):
        return find_roles(sheet, _SINGLE, replace(options, response=NO_COLUMN), _UNIT)
    found = find_roles(sheet, _SINGLE, replace(options, error=NO_COLUMN), _UNIT)
    if options.error is None and not (found["response"] and found["target"]):
        found["error"] = usual_column(sheet, free, "error", _SINGLE["error"], _UNIT)
        if not (found["error"] or found["response"] or found["target"]):
            found["error"] = _only_angle(sheet, [c for c in free if c not in found.values()])
    return found


def _only_angle(sheet: Sheet, free: list[str]) -> str | None:
    """The one column with numbers of both signs, if they gather at 0 as errors do."""
    signed = []
    for column in free if len(free) <= _FEW_COLUMNS else ():
        values = thinned(sheet.numbers(column), 2_000)
        values = values[ordinary(values)]
        if len(levels(values)) >= 12 and 0.25 < np.mean(values < 0) < 0.75:
            signed.append((column, np.abs(values)))
    if len(signed) != 1:
        return None
    column, size = signed[0]
    near = np.mean(size < size.max() / 4)  # a quarter of them, if they are positions
    gathered = near > 0.25 + 2 / math.sqrt(len(size))
    return column if gathered and size.max() <= 360 and not _NO_ANGLE.search(column) else None


def check_columns(sheet: Sheet, columns: Columns) -> None:
    """Raise an error unless the columns give each trial's error."""
    if not columns.error and not (columns.response and columns.target):
        lacking = "target" if columns.response else "response"
        raise InputError(
            f"{sheet.name} has no {lacking} column and no error column. {listing(sheet)} "
            "Name them with ",
            Option("response"),
            " and ",
            Option("target"),
            ", or with ",
            Option("error"),
            ".",
        )
    if len(set(columns.angles)) < len(columns.angles):
        twice = max(columns.angles, key=columns.angles.count)
        raise InputError(f"{sheet.name}: column {twice} is chosen for two parts.")


def check_distances(sheet: Sheet, columns: Columns) -> None:
    if columns.distances and len(columns.distances) != len(columns.non_targets):
        raise InputError(
            f"{sheet.name} has {len(columns.non_targets)} non-target columns but "
            f"{len(columns.distances)} of distances. Name them with ",
            Option("non_targets"),
            " and ",
            Option("distances"),
            ".",
        )
