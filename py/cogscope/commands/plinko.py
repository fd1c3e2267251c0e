"""`cogscope plinko`: a class's result files in; tables, figures and a report out."""

import argparse
import sys
from pathlib import Path
from typing import TextIO

from cogscope.commands.options import add_overwrite_option
from cogscope.commands.progress import run_job
from cogscope.errors import InputError
from cogscope.numerics.parameter import SEED
from cogscope.plinko.analyses.settings import BANDS, CLASSES, CLUSTER_SIZE, Settings
from cogscope.plinko.analyses.whole_class import prepare
from cogscope.plinko.labels import labels_in, load_labels
from cogscope.plinko.measures import MEASURES
from cogscope.plinko.reading import LEFT_OUT, finding, sorting_out
from cogscope.plinko.report.charts import count
from cogscope.plinko.report.export import TABLES, exporting
from cogscope.tables.files import input_files
from cogscope.tables.writer import Writer

_REPORT = "report.html"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    usual, add = Settings(), parser.add_argument
    add("files", nargs="+", metavar="FILE", help="result files (CSV, TSV, xlsx), zips or folders")
    add("--out", required=True, type=Path, metavar="DIR", help="the folder to write into")
    add_overwrite_option(parser)
    add("--labels", metavar="FILE", help="by-eye labels, in columns participant and label")
    add("--measure", choices=MEASURES, default=usual.measure, help="default: %(default)s")
    add("--band", choices=BANDS, default=usual.band, help="pooled is the paper's 95%% band")
    add("--scale-priors", action="store_true", help="compare shapes at a peak of 100")
    for parameter, meaning in (
        (CLUSTER_SIZE, "the smallest shape cluster; 0 chooses one"),
        (CLASSES, "the number of accuracy classes, from 2 to 6"),
        (SEED, "of the re-pairings"),
    ):
        flag, text = parameter.name.replace("_", "-"), f"{meaning} (default: %(default)s)"
        add(f"--{flag}", type=int, default=parameter.start, metavar="N", help=text)


def run(arguments: argparse.Namespace) -> None:
    settings = Settings(*(getattr(arguments, name) for name in Settings._fields[:-1])).checked()
    inputs = input_files(filter(None, [*arguments.files, arguments.labels]))
    writer = Writer(arguments.out, "plinko", inputs, arguments.overwrite)
    writer.check([_REPORT, *(f"{table}.csv" for table in TABLES)])
    labels = load_labels([arguments.labels]) if arguments.labels else None
    results = run_job(sorting_out(run_job(finding(arguments.files))))
    analysis = prepare(results, settings, labels)
    if labels is not None and not any(labels_in(a.cohort, labels) for a in analysis.experiments):
        raise InputError(f"{arguments.labels} has no label for anyone in these files.")
    notes = [f"Left out: {entry.note}" for entry in results.left_out]
    notes += [
        f"Note: {entry.note}"
        for entry in results.entries
        if entry.note and entry.status != LEFT_OUT
    ]
    for note in dict.fromkeys(notes):
        _say(note, sys.stderr)
    run_job(analysis.computing())
    files = run_job(exporting(analysis, results))
    writer.write({name: text.encode(errors="replace") for name, text in files.items()})
    for experiment in analysis.experiments:
        _say(f"{experiment.cohort.title}: {count(len(experiment.cohort.runs))}", sys.stdout)
    _say(f"Wrote {arguments.out / _REPORT}, with its tables and figures.", sys.stdout)


def _say(text: str, stream: TextIO) -> None:
    """Students typed some of this, so it may hold anything that a terminal obeys or lacks."""
    plain = "".join(letter if letter.isprintable() else " " for letter in text)
    print(plain.encode(stream.encoding, "replace").decode(stream.encoding), file=stream)
