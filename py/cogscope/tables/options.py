"""The choices about reading that every lab has. A lab's own options extend `TableOptions`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from cogscope.errors import InputError

NO_COLUMN = "none"
ALL_SHEETS = "all"
RUNS = ("separate", "pool", "first", "last")
REPEATS = ("drop", "keep")
TABLE_LABELS = {
    "participant": "Participant",
    "condition": "Condition",
    "where": "Filters",
    "missing": "Codes for no response",
    "genuine": "Real responses",
    "sheet": "Sheet",
    "like": "Only files like",
    "runs": "Runs under one code",
    "protocols": "Task settings",
    "repeats": "Repeated trials",
    "all_rows": "Keep every kind of row",
}


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """`None` lets the file decide. A column is a name, a number from 1, or "none"."""

    participant: str | None = None
    condition: str | None = None
    where: Sequence[str] = ()  # filters such as "duration=100,500" or "rt<5000"
    groups: Sequence[str] = ()  # further columns to keep, so that fits can be split by them
    missing: Sequence[str] = ()  # responses that stand for no response
    genuine: Sequence[str] = ()  # responses that are real, however many there are
    sheet: str | None = None  # of a workbook: its name, its number, or "all"
    like: str | None = None  # a file; only those with the same header are read
    runs: str | None = None  # under one participant code
    protocols: str | None = None  # of a task: "separate", "pool", or the number of one
    repeats: str | None = None
    all_rows: bool = False  # keep rows that seem to be of another kind than the trials

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """From Python's keyword arguments, where a number may stand for its text."""
        known = cls.names()
        for name in given:
            if name not in known:
                raise InputError(f"There is no option {name!r}. Options: {', '.join(known)}.")
        texts: dict[str, Any] = {n: str(v) for n, v in given.items() if type(v) in (int, float)}
        flags = {field.name for field in fields(cls) if field.default is False}
        return cls(**{**given, **{n: v for n, v in texts.items() if n not in flags}}).checked()

    @classmethod
    def names(cls) -> list[str]:
        return [field.name for field in fields(cls)]

    @property
    def stated(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {f.name: v for f in fields(self) if (v := getattr(self, f.name)) != f.default}

    def checked(self) -> Self:
        for name, known in (("runs", RUNS), ("repeats", REPEATS)):
            if getattr(self, name) not in (None, *known):
                raise InputError(f"{name} must be one of {', '.join(known)}.")
        return replace(
            self,
            where=(self.where,) if isinstance(self.where, str) else tuple(self.where),
            groups=names(self.groups),
            missing=names(self.missing),
            genuine=names(self.genuine),
        )


def names(given: str | Sequence[str]) -> tuple[str, ...]:
    """A list of names, which may come as one text with commas."""
    parts = given.split(",") if isinstance(given, str) else map(str, given)
    return tuple(part.strip() for part in parts if part.strip())
