"""Rows of another kind among the trials: buttons, ratings and surveys."""

import re

import numpy as np

from cogscope.errors import Option
from cogscope.numerics.arrays import Array, different
from cogscope.numerics.jobs import Job, Progress
from cogscope.tables.cells import is_word
from cogscope.tables.marks import from_our_task
from cogscope.tables.omissions import Sifted
from cogscope.tables.options import TableOptions
from cogscope.tables.questions import Answer, Question
from cogscope.tables.roles import Columns, lookup, unused_columns

_MOST_KINDS = 12
_FEWEST_ROWS = 20
_PLUGIN = r"(html|image|audio|video|canvas)-\w+-response|survey-.+"  # jsPsych's trial types


def ask_about_kinds(source: Sifted[Columns], options: TableOptions) -> Job[None]:
    """Ask if an unused column parts the answered rows into kinds that cannot be one task."""
    sheet, columns = source.sheet, source.columns
    unused = unused_columns(sheet, columns)
    if options.all_rows or not unused or not columns.responses or from_our_task(sheet):
        return
    rows = source.answered()
    if len(rows) < _FEWEST_ROWS:
        return
    responses = source.values(columns.responses[0])[rows]
    twins = _twins(source, rows)
    # Rows that are fitted apart may differ as much as they like.
    apart = [columns.condition, *(lookup(sheet, name) for name in options.groups)]
    marking = []
    for column in [*filter(None, apart), *unused]:
        yield Progress(1, "Looking at the kinds of row")
        if sheet.variety(column)[0] > 2 * _MOST_KINDS:
            continue
        levels, codes = yield from sheet.labelling(column)
        codes = codes[rows]
        present = np.flatnonzero(np.bincount(codes)).tolist()
        if not 1 < len(present) <= _MOST_KINDS:
            continue
        kinds = {levels[code]: responses[codes == code] for code in present}
        logged_twice = len(twins) > 0 and np.mean(codes[twins] != codes[twins + 1]) > 0.9
        if logged_twice or _differ(kinds):
            if column in apart:
                return
            marking.append((column, kinds))
    if marking:
        # A column with a word for each kind makes the plainest question.
        best = max(marking, key=lambda pair: (all(map(is_word, pair[1])), -len(pair[1])))
        raise _question(sheet.name, *best)


def _twins(source: Sifted[Columns], rows: Array) -> Array:
    """The rows whose stimulus stands in the next row too, if that is far commoner than chance."""
    if source.columns.stimuli:
        stimuli = source.values(source.columns.stimuli[0])[rows]
        twins = np.flatnonzero(stimuli[1:] == stimuli[:-1])
        if len(twins) > len(rows) / 4 and len(different(stimuli[:5000])) >= 15:
            return twins
    return rows[:0]


def _differ(kinds: dict[str, Array]) -> bool:
    """Whether one kind has a handful of responses where another has many."""
    if any(re.fullmatch(_PLUGIN, level) for level in kinds):
        return True
    seen = {level: different(own[:: 1 + len(own) // 2000]) for level, own in kinds.items()}
    widest = max(seen, key=lambda level: len(seen[level]))
    return any(
        len(values) <= 12
        and len(kinds[level]) >= max(8, 2.5 * len(values))
        and len(seen[widest]) > max(15, 3 * len(values))
        and np.mean((kinds[widest][:2000, None] == values).any(axis=1)) < 0.25
        for level, values in seen.items()
    )


def _question(name: str, column: str, kinds: dict[str, Array]) -> Question:
    variety = {level: len(different(own)) for level, own in kinds.items()}
    order = sorted(kinds, key=variety.__getitem__, reverse=True)
    said = [
        f"{len(kinds[level]):,} rows of {level[:40]!r} with {variety[level]:,} different responses"
        for level in order
    ]
    answers = [
        Answer(f"only {level[:40] or 'the blank ones'}", (Option("where", f"{column}={level}"),))
        for level in order
    ]
    answers.append(Answer("all of them are trials", (Option("all_rows", True),), doubted=True))
    cause = f"{name}: column {column} marks different kinds of row: {'; '.join(said)}."
    return Question("Which rows are the trials?", cause, answers)
