"""Options that several commands share."""

from argparse import ArgumentParser, _ArgumentGroup


def add_overwrite_option(parser: ArgumentParser | _ArgumentGroup) -> None:
    about = "also replace files in DIR that were edited or that this command did not write"
    parser.add_argument("--overwrite", action="store_true", help=about)
