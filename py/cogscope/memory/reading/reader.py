"""Read trials from files, and say how they were read."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cogscope.errors import InputError, Message, Option
from cogscope.memory.reading import assemble, coding
from cogscope.memory.reading.columns import Columns, check_columns, find_columns
from cogscope.memory.reading.grids import with_resolution
from cogscope.memory.reading.options import CODINGS, ROLES, UNITS, ReadOptions
from cogscope.memory.reading.rows import Part, sift
from cogscope.memory.reading.stated import stated_unit
from cogscope.memory.reading.units import judge_unit
from cogscope.memory.trials import Trials
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, Progress, stage
from cogscope.tables.files import Files, Problem
from cogscope.tables.groups import group_name
from cogscope.tables.marks import from_our_task
from cogscope.tables.omissions import Omission, Omissions
from cogscope.tables.questions import Question
from cogscope.tables.selection import selecting
from cogscope.tables.sheet import Sheet

EVERYTHING = ("offsets", "distances")


class Reading(NamedTuple):
    """Trials, and how they were read. Nothing may be fitted while there is a `question`."""

    trials: Trials
    question: Question | None
    unit: str
    coding: str | None
    parts: list[Part]
    files: Array  # each trial's place among the parts
    indices: Array  # and among its sheet's rows
    targets: Array | None  # radians
    omissions: list[Omission]
    problems: list[Problem]
    remarks: list[str]
    whole: bool  # non-targets and distances were read if the files have them
    inputs: Sequence[Path] = ()  # the files on disk, which no result may replace

    @property
    def columns(self) -> Columns:
        return max((part.columns for part in self.parts), key=lambda c: len(c.non_targets))

    @property
    def serves_any_model(self) -> bool:
        """Where there are faults, which of them matter depends on the models."""
        return self.whole and not self.question and all(each.planned for each in self.omissions)

    @property
    def summary(self) -> str:
        files = self.parts[0].sheet.name if len(self.parts) == 1 else f"{len(self.parts)} files"
        items = f"; non-targets are {CODINGS[self.coding]}" if self.coding else ""
        return f"Read {self.trials.size:,} trials from {files}, in {UNITS[self.unit].label}{items}."

    @property
    def roles(self) -> str:
        """Which column was taken for what."""
        said = []
        for role, names in self.columns._asdict().items():
            if isinstance(names, tuple):
                names = " to ".join(dict.fromkeys(names[:1] + names[-1:]))
            if names or role not in ("response", "target", "error"):
                said.append(f"{ROLES[role]}: {names or 'no column'}.")
        return " ".join(said)

    @property
    def notes(self) -> list[str]:
        """Everything that a user should hear about, beyond the summary."""
        left_out = [Message("Left out: ", problem.message) for problem in self.problems]
        return [*left_out, *map(str, self.omissions), *self.remarks]

    def group_names(self, names: Sequence[str]) -> list[str]:
        part = self.parts[0]
        return list(dict.fromkeys(group_name(part.sheet, part.columns, name) for name in names))


def reading(
    files: Files, options: ReadOptions, needs: Collection[str] = EVERYTHING
) -> Job[Reading]:
    """`needs` says whether non-targets and distances matter; if not, their faults do not."""
    if not _is_whole(needs):
        with suppress(InputError):
            whole = yield from _reading(files, options, EVERYTHING)
            if whole.serves_any_model:
                return whole
    return (yield from _reading(files, options, needs))


def _reading(files: Files, options: ReadOptions, needs: Collection[str]) -> Job[Reading]:
    options = options.checked()
    selection = yield from stage(selecting(files, options, partial(_columns, options)), 0, 0.4)
    omissions, problems, remarks = selection.omissions, selection.problems, selection.remarks
    parts, sources = [], selection.with_rows()
    for done, (sieve, columns) in enumerate(sources):
        span = 0.4 + 0.4 * done / len(sources), 0.4 + 0.4 * (done + 1) / len(sources)
        parts.append((yield from stage(sift(sieve, columns, needs), *span)))
    parts = _with_rows(parts, omissions)

    stated = stated_unit([part.sieve for part in parts])
    ours = stated and all(from_our_task(part.sheet) for part in parts)
    trusted = options.trust_coding or bool(ours and options.unit in (None, stated))
    unit, question = judge_unit(parts, options.unit or stated, trusted)
    for part in () if question else parts:
        yield from stage(assemble.drop_off_the_wheel(part, UNITS[unit]), 0.8, 0.8)
    parts = _with_rows(parts, omissions)
    pooled = yield from stage(assemble.pool(parts, UNITS[unit]), 0.8, 0.9)
    groups = yield from stage(selection.grouping(), 0.9, 0.9)
    yield Progress(0.9, "Testing the coding")

    part = max(parts, key=lambda part: len(part.columns.non_targets))
    name, columns = part.sheet.name, part.columns
    thin = slice(None, None, 1 + len(pooled.errors) // 10_000)
    if columns.response and pooled.targets is not None and not (question or trusted):
        coding.refuse_unrelated(pooled.errors[thin], pooled.targets[thin], name)
    chosen = _coding(name, columns, options) if pooled.items is not None else None
    if chosen and not question and not (options.non_target_coding and options.trust_coding):
        sample = pooled.sample(groups.get("condition"))
        offsets = coding.decode(chosen, sample.items, sample.errors, sample.targets)
        coding.refuse_unusable(sample, offsets, name, columns.non_targets)
        if columns.error and chosen == "positions":
            coding.refuse_reversed_errors(sample, name, columns.error)
        given = options.non_target_coding is not None
        test = coding.judge_coding(sample, chosen, given, columns.named_as_offsets, remarks)
        question = yield from stage(test, 0.9, 0.95)
    yield from stage(assemble.decode_in_place(pooled, chosen or "offsets"), 0.95, 1)

    trials = Trials(
        pooled.errors,
        pooled.set_sizes,
        pooled.items,
        pooled.distances,
        groups,
        UNITS[unit].period,
    )
    trials = yield from stage(with_resolution(trials, pooled.targets), 1, 1)
    if question and len(parts) == 1:
        question.args = (f"{name}: {question}",)
    places = pooled.files, pooled.indices, pooled.targets
    notes = [*omissions.values()], problems, remarks
    return Reading(trials, question, unit, chosen, parts, *places, *notes, _is_whole(needs))


def _is_whole(needs: Collection[str]) -> bool:
    return set(needs).issuperset(EVERYTHING)


def _columns(options: ReadOptions, sheet: Sheet) -> Columns:
    columns = find_columns(sheet, options)
    check_columns(sheet, columns)
    return columns


def _with_rows(parts: list[Part], omissions: Omissions) -> list[Part]:
    if kept := [part for part in parts if np.any(part.sieve.kept)]:
        return kept
    raise InputError("No trials are left. " + " ".join(map(str, omissions.values())))


def _coding(name: str, columns: Columns, options: ReadOptions) -> str | None:
    if not columns.non_targets:
        return None
    if options.non_target_coding == "positions" and not columns.target:
        raise InputError(
            f"{name}: non-targets that are positions on the wheel need a target column. "
            "Add one, or name it with ",
            Option("target"),
            ".",
        )
    by_position = columns.target and not columns.named_as_offsets
    return options.non_target_coding or ("positions" if by_position else "offsets")
