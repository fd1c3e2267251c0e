"""Trials from whatever Python users hold: paths, bytes, tables or data frames."""

import os
import warnings
from collections.abc import Collection
from typing import Any

from cogscope.errors import InputError
from cogscope.memory.reading.options import ReadOptions
from cogscope.memory.reading.reader import EVERYTHING, Reading, reading
from cogscope.memory.trials import Trials
from cogscope.numerics.jobs import Job, finish, stage
from cogscope.tables.files import input_files, read_files
from cogscope.tables.given import as_sources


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
    sources = as_sources(data)
    for source in sources:
        if not isinstance(source, tuple) and not os.path.exists(source):
            raise InputError(f"{source} does not exist.")
    files = yield from stage(read_files(sources), 0, 0.5)
    result = yield from stage(reading(files, options, needs, optional), 0.5, 1)
    if result.question:
        raise result.question
    return result._replace(inputs=input_files(sources))
