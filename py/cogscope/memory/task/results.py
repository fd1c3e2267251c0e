"""A run's trials, for the fitter and for the file."""

from typing import Any

import numpy as np

from cogscope.memory.task.displays import PLACES, difference
from cogscope.memory.task.run_state import RunState
from cogscope.memory.trials import Trials
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN
from cogscope.tables.table import Table

FORMAT_VERSION = 1


def trials_of(run_state: RunState) -> Trials:
    period, tests = run_state.design.period, run_state.tests
    values, hours = _columns(run_state)
    unit = TURN / period
    offsets = difference(values[:, 1:], values[:, :1], period) * unit
    distances = np.abs(difference(hours[:, 1:], hours[:, :1], PLACES)) * (TURN / PLACES)
    errors = np.array([answer.error(period) for answer in tests]) * unit
    sizes = np.array([len(answer.items.values) for answer in tests], int)
    return Trials(errors, sizes, offsets, distances, period=period, resolution=unit)


def result_table(run_state: RunState, condition: str = "") -> Table:
    """Only answered test trials have rows, because mixtur and bmm would fit any others too."""
    tests, trials = run_state.tests, trials_of(run_state)
    assert trials.offsets is not None and trials.distances is not None
    values, hours = _columns(run_state)
    columns: dict[str, Any] = {"condition": [condition] * len(tests)} if condition else {}
    columns |= {
        "trial": range(1, len(tests) + 1),
        "set_size": trials.set_sizes,
        "unit": ["degrees" if trials.period == 360 else "degrees180"] * len(tests),
        "response": [answer.response for answer in tests],
        **_named("target", "non_target", values),
        "error_rad": trials.errors,
        **{f"offset_{k}": column for k, column in enumerate(trials.offsets.T, 1)},
        **{f"distance_{k}": column for k, column in enumerate(trials.distances.T, 1)},
        **_named("cue_position", "position", hours % PLACES * (360 // PLACES)),
        "rotation": [answer.items.rotation for answer in tests],
        "exposure_frames": [round(answer.exposure_ms / answer.frame_ms) for answer in tests],
        "delay_frames": [round(answer.delay_ms / answer.frame_ms) for answer in tests],
    }
    own = "exposure_ms delay_ms frame_ms response_ms elapsed_ms device hidden_attempts"
    return Table(columns | {name: [getattr(a, name) for a in tests] for name in own.split()})


def _columns(run_state: RunState) -> Array:
    """The items' values and hours, a row a trial, with NaN where a set is smaller."""
    both = np.full((2, len(run_state.tests), max(run_state.design.set_sizes)), np.nan)
    for row, answer in enumerate(run_state.tests):
        both[:, row, : len(answer.items.values)] = answer.items[:2]
    return both


def _named(first: str, others: str, matrix: Array) -> dict[str, list[int | None]]:
    return {
        f"{others}_{k}" if k else first: [
            int(value) if value == value else None for value in column
        ]
        for k, column in enumerate(matrix.T.tolist())
    }
