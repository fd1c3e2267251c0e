"""Saving a study's files in a folder."""

from collections.abc import Collection
from pathlib import Path

from cogscope.memory.analysis.exports import FILES, writing_all
from cogscope.memory.analysis.study import Study
from cogscope.numerics.jobs import Job
from cogscope.tables.writer import Writer


def checked_writer(folder: Path, inputs: Collection[Path], overwrite: bool) -> Writer:
    writer = Writer(folder, "fit", inputs, overwrite)
    writer.check(FILES)
    return writer


def saving(study: Study, writer: Writer) -> Job[None]:
    texts = yield from writing_all(study)
    writer.write({file: text.encode(errors="replace") for file, text in texts.items()})
