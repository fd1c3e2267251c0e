"""No list of names for the participant column is complete, so others are judged by their cells."""

import re

import numpy as np

from cogscope.errors import Option
from cogscope.numerics.arrays import Array, different
from cogscope.numerics.jobs import Job, Progress
from cogscope.tables.cells import is_missing, simplify
from cogscope.tables.omissions import Sifted
from cogscope.tables.options import NO_COLUMN, TableOptions
from cogscope.tables.questions import Answer, Question, some
from cogscope.tables.roles import Columns, lookup, unused_columns
from cogscope.tables.sheet import Sheet

TRIAL_COUNTERS = ("trial", "trial_number", "trial_no", "trial_nr", "trial_num", "trial_index")
_HINT = r"subj|sbj|^sub|partic|^ppt?|^vp|observ|person|proband|patient|student|worker|user|animal"
_DESIGN = (
    r"block|trial|phase|practice|delay|duration|exposure|soa|cue|size|load|stim|target|item|probe"
    r"|resp|correct|posit|locat|cond|task|frame|this(rep)?n|^(session|run|unit|rt|acc(uracy)?)$"
)
_FEWEST_TRIALS = 5  # a person, on average


def ask_about_people(source: Sifted[Columns], options: TableOptions) -> Job[None]:
    """Ask before pooling the rows of a sheet in which an unused column looks like people."""
    sheet = source.sheet
    if source.columns.participant or options.participant == NO_COLUMN:
        return
    if not source.columns.responses:  # a table of counts
        return
    rows, split = source.answered(), {lookup(sheet, name) for name in options.groups}
    candidates = {}
    for column in unused_columns(sheet, source.columns):
        yield Progress(1, "Looking for participants")
        hinted = bool(re.search(_HINT, simplify(column)))
        variety, first = sheet.variety(column)
        if not hinted and (re.search(_DESIGN, simplify(column)) or 2 * variety > first):
            continue
        levels, codes = yield from sheet.labelling(column)
        codes = codes[rows]
        present = [levels[code] for code in np.flatnonzero(np.bincount(codes)).tolist()]
        present = [level for level in present if not is_missing(level)]
        if not 1 < len(present) <= len(rows) / _FEWEST_TRIALS:
            continue
        coded = all(re.fullmatch(r"[^\W\d_]+[-_ ]?\d+", level) for level in present)
        if hinted or coded or _arranged_as_people(sheet, rows, codes, len(present)):
            candidates[column] = hinted, present
    if not candidates:
        return
    order = sorted(
        candidates, key=lambda c: (candidates[c][0], len(candidates[c][1])), reverse=True
    )
    if order[0] in split:
        return
    column, present = order[0], candidates[order[0]][1]
    answers = [
        Answer(f"column {c} names the participants", (Option("participant", c),)) for c in order[:4]
    ]
    nobody = Option("participant", NO_COLUMN)
    if not source.columns.condition:
        answers.append(
            Answer(f"column {column} is a condition", (nobody, Option("condition", column)))
        )
    answers.append(Answer("all the rows are one person's", (nobody,)))
    raise Question(
        "Are these different people?",
        f"{sheet.name} has no participant column with a usual name, but column {column} parts its "
        f"trials into {len(present):,} sets: {some(present)}.",
        answers,
    )


def _arranged_as_people(sheet: Sheet, rows: Array, codes: Array, count: int) -> bool:
    """People's trials stand in long stretches, take turns, or each have their own numbers."""
    changes = np.count_nonzero(codes[1:] != codes[:-1])
    by_chance = len(codes) * (1 - np.sum((np.bincount(codes) / len(codes)) ** 2))
    if changes < count or changes < by_chance / 5:
        return True
    if np.mean(codes[count:] == codes[:-count]) > 0.98 and count > 2:
        return True
    if counter := sheet.find(*TRIAL_COUNTERS):
        trials = sheet.labels(counter).codes[rows].astype(np.int64)
        pairs = trials * (codes.max() + 1) + codes
        return len(different(pairs)) == len(rows) >= 1.5 * len(different(trials))
    return False
