"""Counts in the columns that bmm reads."""

import numpy as np

from cogscope.detection.measures import tables_by
from cogscope.detection.trials import CHOICES, RANKS, YES_NO, Counts
from cogscope.modelling.multinomial import table_numbers
from cogscope.numerics.arrays import Array


def bmm_columns(counts: Counts) -> dict[str, Array]:
    """One row for each table."""
    first = counts.select(counts.responses == 0)
    tables = tables_by(counts, table_numbers(counts)).sum(axis=1).astype(np.int64)
    columns = {"stimulus": first.stimuli} if first.m is None else {"m": first.m}
    if counts.kind in (YES_NO, CHOICES):
        name = "n_old" if counts.kind == YES_NO else "n_correct"
        return columns | {name: tables[:, 1], "n_trials": tables.sum(axis=1)}
    stem = "rank" if counts.kind == RANKS else "r"
    return columns | {f"{stem}{k}": own for k, own in enumerate(tables.T, 1)}
