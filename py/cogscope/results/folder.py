"""Saving a study's files in a folder."""

from pathlib import Path

from cogscope.numerics.jobs import Job
from cogscope.results.exports import files_of, writing_all
from cogscope.results.study import Study
from cogscope.tables.writer import Writer


def checked_writer(folder: Path, study: Study, overwrite: bool) -> Writer:
    writer = Writer(folder, "fit", study.inputs, overwrite)
    writer.check(files_of(study))
    return writer


def saving(study: Study, writer: Writer) -> Job[None]:
    texts = yield from writing_all(study)
    writer.write({file: text.encode(errors="replace") for file, text in texts.items()})
