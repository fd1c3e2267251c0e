"""Read trials from files, and say how they were read."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from cogscope.errors import InputError, Message
from cogscope.memory.reading.angles import interpreting
from cogscope.memory.reading.columns import Columns, check_columns, find_columns
from cogscope.memory.reading.grids import with_resolution
from cogscope.memory.reading.grounds import Interpretation
from cogscope.memory.reading.options import CODINGS, ROLES, ReadOptions
from cogscope.memory.reading.rows import Part, sift
from cogscope.memory.trials import Trials
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, stage
from cogscope.tables.files import Files, Problem
from cogscope.tables.omissions import Omission
from cogscope.tables.questions import Question
from cogscope.tables.selection import selecting
from cogscope.tables.sheet import Sheet

EVERYTHING = ("offsets", "distances")


class Reading(NamedTuple):
    """Trials, and how they were read. Nothing may be fitted while there is a `question`."""

    trials: Trials
    question: Question | None
    interpretation: Interpretation
    parts: list[Part]
    files: Array  # each trial's place among the parts
    indices: Array  # and among its sheet's rows
    targets: Array | None  # radians
    omissions: list[Omission]
    problems: list[Problem]
    remarks: list[str]
    whole: bool  # non-targets and distances were read if the files have them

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
        angles = self.interpretation
        items = f"; non-targets are {CODINGS[angles.coding]}" if angles.coding else ""
        text = f"Read {self.trials.size:,} trials from {files}, in {angles.unit.label}{items}."
        text += " The target is among the items, and was not counted twice." * angles.lists_target
        assumed = " and that ".join(angles.assumptions)
        return f"{text} It is assumed that {assumed}." if assumed else text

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


def reading(
    files: Files,
    options: ReadOptions,
    needs: Collection[str] = EVERYTHING,
    optional: Collection[str] = (),
) -> Job[Reading]:
    """`needs` says whether non-targets and distances matter; if not, their faults do not.

    Those that are `optional` are given up, with a remark, if their columns cannot be read.
    """
    if not _is_whole(needs):
        with suppress(InputError):
            whole = yield from _reading(files, options, EVERYTHING)
            if whole.serves_any_model:
                return whole
    try:
        return (yield from _reading(files, options, needs))
    except Question:
        raise
    except InputError as fault:
        fewer = set(needs)
        for need in [need for need in EVERYTHING[::-1] if need in needs and need in optional]:
            fewer.remove(need)
            with suppress(InputError):
                rest = yield from _reading(files, options, fewer)
                what = "non-targets" if need == "offsets" else need
                rest.remarks.append(Message(f"The {what} were not read. ", fault.message))
                return rest
        raise


def _reading(files: Files, options: ReadOptions, needs: Collection[str]) -> Job[Reading]:
    options = options.checked()
    selection = yield from stage(selecting(files, options, partial(_columns, options)), 0, 0.4)
    omissions, problems, remarks = selection.omissions, selection.problems, selection.remarks
    parts, sources = [], selection.with_rows()
    for done, (sieve, columns) in enumerate(sources):
        span = 0.4 + 0.4 * done / len(sources), 0.4 + 0.4 * (done + 1) / len(sources)
        parts.append((yield from stage(sift(sieve, columns, needs), *span)))
    job = interpreting(parts, options, omissions)
    parts, pooled, interpretation, question = yield from stage(job, 0.8, 1)
    groups = yield from stage(selection.grouping(), 1, 1)

    trials = Trials(
        pooled.errors,
        pooled.set_sizes,
        pooled.items,
        pooled.distances,
        groups,
        interpretation.unit.period,
    )
    trials = yield from stage(with_resolution(trials, pooled.targets), 1, 1)
    if question and len(parts) == 1:
        question.args = (f"{parts[0].sheet.name}: {question}",)
    places = pooled.files, pooled.indices, pooled.targets
    notes = [*omissions.values()], problems, remarks
    return Reading(trials, question, interpretation, parts, *places, *notes, _is_whole(needs))


def _is_whole(needs: Collection[str]) -> bool:
    return set(needs).issuperset(EVERYTHING)


def _columns(options: ReadOptions, sheet: Sheet) -> Columns:
    columns = find_columns(sheet, options)
    check_columns(sheet, columns)
    return columns
