"""From files to the rows that hold trials. Every lab's reader starts with `selecting`.

    selection = yield from selecting(files, options, find_columns)
    for sieve, columns in selection.sources:
        sieve.drop_unusable(columns.response, "response")  # and the lab's other faults
    groups = yield from selection.grouping()

Where the files leave a choice open, either step raises a `Question`.
"""

from collections import Counter
from collections.abc import Callable
from typing import Generic

from cogscope.errors import InputError
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, Progress, stage
from cogscope.tables.files import Files, Problem
from cogscope.tables.filters import parse_filter
from cogscope.tables.groups import group_columns
from cogscope.tables.marks import drop_marked, protocol_notes, without_repeats
from cogscope.tables.omissions import C, Omissions, Sieve, Sifted
from cogscope.tables.options import TableOptions
from cogscope.tables.questions import Question
from cogscope.tables.roles import named_column
from cogscope.tables.sheet import Sheet


class Selection(Generic[C]):
    """The sheets in use, and an account of every file and row that is not."""

    def __init__(self, options: TableOptions, problems: list[Problem]) -> None:
        self.options, self.problems = options, problems
        self.sources: list[Sifted[C]] = []
        self.omissions = Omissions()
        self.remarks: list[str] = []
        self.offers: list[Question] = []  # about a few files, which do not hold up the rest

    def with_rows(self) -> list[Sifted[C]]:
        if kept := [source for source in self.sources if source.sieve.kept.any()]:
            return kept
        raise InputError("No trials are left. " + " ".join(map(str, self.omissions.values())))

    def grouping(self) -> Job[dict[str, Array]]:
        """Participant, condition and `options.groups` for the kept rows, sheet after sheet."""
        return (yield from group_columns(self.with_rows(), self.options.groups, self.remarks))


def selecting(files: Files, options: TableOptions, find: Callable[[Sheet], C]) -> Job[Selection[C]]:
    """`find` gives a sheet's columns (see `roles`), or raises an error if it holds no trials."""
    filters = [parse_filter(text) for text in options.where]
    sheets, repeats = without_repeats(files.sheets)
    selection = Selection[C](options, [*files.problems, *repeats])
    found, problems = [], selection.problems
    for done, sheet in enumerate(sheets):
        try:
            columns = find(sheet)
            for rule in filters:
                named_column(sheet, columns, rule.column)
            found.append((sheet, columns))
        except InputError as error:
            problems.append(Problem(sheet.name, error.message))
        yield Progress(0.1 * done / len(sheets), "Finding the columns")
    if not found:
        more = f" ({len(problems) - 3} more files failed.)" if len(problems) > 3 else ""
        messages = [part for problem in problems[:3] for part in (" ", problem.message)][1:]
        raise InputError(*messages or ["There is no file to read."], more)
    layout = Counter(columns.layout for _, columns in found).most_common(1)[0][0]
    for done, (sheet, columns) in enumerate(found):
        if columns.layout != layout:
            message = f"{sheet.name} has other kinds of column than the rest. Fit it on its own."
            problems.append(Problem(sheet.name, message))
            continue
        filtered = [named_column(sheet, columns, rule.column) for rule in filters]
        labels = filter(None, [columns.participant, columns.condition, *filtered])
        yield from stage(
            sheet.converting(labels=labels), done / len(found), (done + 1) / len(found)
        )
        sieve = Sieve(sheet, selection.omissions)
        drop_marked(sieve, filtered)
        for rule, column in zip(filters, filtered, strict=True):
            sieve.drop(~rule.keeps(sheet, column), f"they do not pass the filter {rule.text}")
        if columns.participant:
            sieve.drop_nameless(columns.participant)
        selection.sources.append(Sifted(sieve, columns))
    selection.remarks += protocol_notes([source.sheet for source in selection.with_rows()])
    return selection
