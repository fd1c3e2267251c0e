"""Simulated studies, made without the package's own samplers, in the codings that users have."""

import numpy as np
import pandas as pd
import pytest

from cogscope.memory import read_trials
from cogscope.tables.questions import Question


def wrapped(angles, turn=2 * np.pi):
    return (angles + turn / 2) % turn - turn / 2


def study(seed=0, people=2, sizes=(1, 2, 4), trials=100, kappa=10, swap=0.2, guess=0.1):
    """Wheel positions in radians from 0 to 2 pi, in mixtur's layout."""
    random = np.random.default_rng(seed)
    size = np.tile(np.repeat(sizes, trials), people)
    count = len(size)
    items = random.uniform(0, 2 * np.pi, (count, max(sizes)))
    items[np.arange(max(sizes)) >= size[:, None]] = np.nan
    source = random.random(count)
    other = 1 + (random.random(count) * (size - 1)).astype(int)
    chosen = np.where((source < swap) & (size > 1), other, 0)
    response = items[np.arange(count), chosen] + random.vonmises(0, kappa, count)
    response = np.where(source > 1 - guess, random.uniform(0, 2 * np.pi, count), response)
    return pd.DataFrame(
        {
            "id": np.repeat(np.arange(1, people + 1), count // people),
            "set_size": size,
            "response": response % (2 * np.pi),
            "target": items[:, 0],
            **{f"non_target_{j}": items[:, j] for j in range(1, max(sizes))},
        }
    )


def angle_columns(frame):
    return [name for name in frame if name.startswith(("resp", "target", "non_", "err", "col_"))]


def scaled(frame, turn):
    """The same study on a circle of `turn` units."""
    return frame.assign(**{c: frame[c] * turn / (2 * np.pi) for c in angle_columns(frame)})


def relative(frame, item=lambda item, target, response: item - target):
    """bmm's layout, with each non-target coded by `item`."""
    items = {
        name.replace("non_target_", "col_nt"): wrapped(
            item(frame[name], frame.target, frame.response)
        )
        for name in frame
        if name.startswith("non_")
    }
    return frame[["id", "set_size"]].assign(error=wrapped(frame.response - frame.target), **items)


def saved(frame, name="study.csv", **how):
    return name, frame.to_csv(index=False, **how).encode()


def task_file(seed, name, rows=None, **columns):
    frame = scaled(study(seed, people=1, trials=8), 360).drop(columns="id")
    marks = {"format_version": 1, "protocol": "", "run_id": f"r{seed}", "participant": f"s{seed}"}
    marks |= {"unit": "degrees", "practice": [1, 1] + [0] * 22, "hidden": [0] * 23 + [1]}
    return saved(frame.assign(**marks | columns)[:rows], name)


def question(data, **options):
    with pytest.raises(Question) as raised:
        read_trials(data, **options)
    return raised.value


def offered(asked, doubted=False):
    """Each answer as the keyword arguments that give it, the likeliest first."""
    return [dict(answer.options) for answer in asked.answers if answer.doubted == doubted]
