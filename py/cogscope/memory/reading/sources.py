"""Trials from whatever Python users hold: paths, bytes, tables or data frames."""

import warnings
from collections.abc import Collection
from typing import Any

from cogscope.memory.reading.options import ReadOptions
from cogscope.memory.reading.reader import EVERYTHING, Reading, reading
from cogscope.memory.trials import Trials
from cogscope.numerics.jobs import Job, finish, stage
from cogscope.tables.given import reading_given


def read_trials(data: Any, **options: Any) -> Trials:
    """Read continuous-report trials, and warn of any rows or files that were left out.

    `data` is a file, folder or zip, a (name, bytes) pair, a pandas DataFrame, a dictionary of
    columns, or a list of these. The options are the fields of `ReadOptions`. A coding that the
    data contradict or leave open raises `InputError`.
    """
    result = finish(reading_sources(data, ReadOptions.of(options)))
    for note in result.notes:
        warnings.warn(note, stacklevel=2)
    return result.trials


def reading_sources(
    data: Any,
    options: ReadOptions,
    needs: Collection[str] = EVERYTHING,
    optional: Collection[str] = (),
) -> Job[Reading]:
    """For callers who cannot ask: a question about the coding is raised."""
    files, _ = yield from stage(reading_given(data), 0, 0.5)
    result = yield from stage(reading(files, options, needs, optional), 0.5, 1)
    if result.question:
        raise result.question
    return result
