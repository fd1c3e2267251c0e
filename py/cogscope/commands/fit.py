"""`cogscope fit`: estimates as CSV on standard output, and notes on standard error."""

import argparse
import io
import sys
from pathlib import Path

from cogscope.commands.options import add_overwrite_option
from cogscope.commands.progress import run_job
from cogscope.errors import InputError, as_flag, worded
from cogscope.memory.analysis.examples import EXAMPLES, example
from cogscope.memory.analysis.exports import TABLES
from cogscope.memory.analysis.folder import checked_writer, saving
from cogscope.memory.analysis.notes import notes_on_fits
from cogscope.memory.analysis.plan import CRITERIA, make_plan, parse_setting
from cogscope.memory.analysis.results import opening
from cogscope.memory.models import MODEL_NAMES
from cogscope.memory.reading.options import CODINGS, DIRECTIONS, ROLES, UNITS, ReadOptions, flag
from cogscope.tables.files import input_files
from cogscope.tables.options import REPEATS, RUNS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="CSV, text, xlsx, mat, zip, folder, or - for stdin"
    )
    parser.add_argument("--example", choices=EXAMPLES, help="use simulated data instead of files")

    add = parser.add_argument_group("fitting").add_argument
    add(
        "--model",
        required=True,
        action="append",
        metavar="NAME",
        help=f"{', '.join(MODEL_NAMES)}; several with commas; or all",
    )
    add(
        "--by",
        metavar="COL,COL",
        help="every column to split the trials by, or none (default: participant, set_size and "
        "condition; the slot models and the IMM span set sizes)",
    )
    add("--no-intervals", action="store_true", help="leave out the 95%% intervals")
    add("--setting", action="append", default=[], metavar="NAME=VALUE", help="a model's setting")

    add = parser.add_argument_group("reading (a column is a name or a number from 1)").add_argument
    for role, label in ROLES.items():
        several = role in ("non_targets", "distances")
        kind = "columns, with * for any text" if several else "column"
        add(flag(role), metavar="COL,COL" if several else "COL", help=f"{label}: {kind}, or none")
    add("--unit", choices=UNITS, help="of the angles; 180 marks orientations")
    add("--wheel", metavar="LENGTH", help="in place of a unit: one turn, in the file's numbers")
    add("--orientations", action="store_true", help="that wheel stands for 180°, not 360°")
    add("--direction", choices=DIRECTIONS, help="of the responses, compared with the targets")
    add("--ring", metavar="LENGTH", help="the distances are places on a ring this long, or none")
    add("--target-place", metavar="COL", help="the column of the target's place on that ring")
    codings = "; ".join(f"{name}: {meaning}" for name, meaning in CODINGS.items())
    add("--non-target-coding", choices=CODINGS, metavar="CODING", help=codings)
    add("--trust-coding", action="store_true", help="keep a unit or coding that the data doubt")
    add(
        "--where",
        action="append",
        default=[],
        metavar="FILTER",
        help="keep rows such as 'duration=100,500' or 'rt<5000'; may be repeated",
    )

    add = parser.add_argument_group("answers to questions about rows and files").add_argument
    add("--missing", metavar="N,N", default=(), help="responses that stand for no response")
    add("--genuine", metavar="N,N", default=(), help="responses that are real, however common")
    add("--sheet", metavar="NAME", help="of a workbook: its name, its number, or all")
    add("--like", metavar="FILE", help="read only the files that have this one's columns")
    add("--runs", choices=RUNS, help="what to do with several runs or files under one code")
    add(
        "--protocols",
        metavar="HOW",
        help="runs with different settings: separate, pool or a number",
    )
    add("--repeats", choices=REPEATS, help="trials that stand more than once")
    add("--all-rows", action="store_true", help="keep rows that seem to be of another kind")

    output = parser.add_argument_group("output")
    add = output.add_argument
    add("--table", choices=TABLES, default="estimates", metavar="NAME", help=", ".join(TABLES))
    add("--criterion", choices=CRITERIA, default="aic", help="ranks the models (default: aic)")
    add("--out", type=Path, metavar="DIR", help="also write every table, report.html and bmm.R")
    add_overwrite_option(output)


def run(arguments: argparse.Namespace) -> None:
    if bool(arguments.files) == bool(arguments.example):
        raise InputError("Give one or more files, or else --example.")
    settings = dict(map(parse_setting, arguments.setting))
    models = ",".join(arguments.model)
    plan = make_plan(
        models, arguments.by, not arguments.no_intervals, settings, arguments.criterion
    )
    options = ReadOptions.of({k: v for k, v in vars(arguments).items() if k in ReadOptions.names()})
    # A shell may have opened standard input on one of the folder's files.
    inputs = input_files("/dev/stdin" if f == "-" else f for f in arguments.files)
    writer = arguments.out and checked_writer(arguments.out, inputs, arguments.overwrite)
    data = [("standard input", sys.stdin.buffer.read()) if f == "-" else f for f in arguments.files]

    study = run_job(opening(data or example(arguments.example), plan, options))
    assert study.reading
    _note(study.reading.summary, study.reading.roles, *study.reading.notes)
    run_job(study.fitting())
    _note(*notes_on_fits(study))
    if not any(not cell.problem for fits in study.fits.values() for cell in fits.cells):
        raise InputError("Nothing could be fitted.")
    table = run_job(TABLES[arguments.table](study))
    if writer:
        run_job(saving(study, writer))
        _note(f"Wrote the tables, report.html and bmm.R to {arguments.out}.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # the same file on every system
    sys.stdout.write(run_job(table.writing_csv()))


def _note(*notes: str) -> None:
    for note in notes:
        print(worded(note, as_flag), file=sys.stderr)
