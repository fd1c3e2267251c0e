"""Simulated studies, saved as files in layouts that real ones have."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from cogscope.detection.layout import bmm_columns
from cogscope.detection.models import get_model
from cogscope.detection.trials import Counts
from cogscope.numerics.streams import Stream, normal, permutation
from cogscope.results.analysis import SIMULATED
from cogscope.tables.files import Text
from cogscope.tables.table import Table

_PEOPLE, _TRIALS, _SEED = 16, 60, 7  # the trials are those of one table


class Example(NamedTuple):
    title: str
    about: str
    model: str
    conditions: Mapping[str, Mapping[str, float]]  # with the values around which people vary
    categories: int = 2
    m: int | None = None


EXAMPLES = {
    "ratings": Example(
        "Recognition with confidence",
        "16 people rate words from 1 to 6, after deep or shallow study. One row a trial.",
        "sdt_rating",
        {
            "deep": {"d": 1.6, "criterion": 0.9, "spacing": -0.4, "sdratio": 1.3},
            "shallow": {"d": 0.9, "criterion": 0.6, "spacing": -0.4, "sdratio": 1.3},
        },
        6,
    ),
    "payoffs": Example(
        "Yes or no, under three pay-offs",
        "The criterion moves and sensitivity does not. Hits and false alarms in columns.",
        "sdt_yn",
        {
            name: {"d": 1.4, "criterion": c}
            for name, c in [("lax", 0.1), ("neutral", 0.7), ("strict", 1.3)]
        },
    ),
    "choices": Example(
        "Forced choice among four",
        "Correct answers out of 60, for faint and clear targets.",
        "sdt_mafc",
        {"clear": {"d": 1.7}, "faint": {"d": 0.8}},
        m=4,
    ),
    "ranks": Example(
        "Ranking four words",
        "How often the studied word came first, second, third and last.",
        "sdt_ranking",
        {"strong": {"d": 1.5}, "weak": {"d": 0.8}},
        4,
        4,
    ),
}


def example(name: str = "ratings") -> Text:
    study, random = EXAMPLES[name], Stream(_SEED, 0)
    model, levels = get_model(study.model), list(study.conditions)
    people, conditions, shown = np.indices((_PEOPLE, len(levels), 1 if study.m else 2)).reshape(
        3, -1
    )
    groups = {"participant": people + 1, "condition": np.array(levels)[conditions]}
    blank = np.full((len(people), study.categories), _TRIALS / study.categories)
    design = Counts.from_tables(model.needs[0], blank, 1 if study.m else shown, study.m, groups)
    values = {}
    for parameter in study.conditions[levels[0]]:
        means = np.array([own[parameter] for own in study.conditions.values()])
        each = means[conditions] + 0.2 * normal(random, _PEOPLE)[people]
        values[parameter] = np.repeat(each, study.categories)
    drawn = model.simulate(values, design, random)
    tables = drawn.weights.astype(int).reshape(len(people), -1)
    columns: dict[str, Any]
    if name == "ratings":
        order = np.repeat(np.arange(drawn.size), tables.ravel()).reshape(-1, 2 * _TRIALS)
        rows = np.take_along_axis(order, permutation(random, order.shape), 1).ravel()
        columns = {name: own[rows] for name, own in drawn.groups.items()}
        columns["stimulus"] = np.array(["new", "old"])[drawn.stimuli[rows]]
        columns["rating"] = drawn.responses[rows] + 1
    elif name == "payoffs":
        headings = "correct_rejections", "false_alarms", "misses", "hits"
        columns = {name: own[::2] for name, own in groups.items()}
        columns |= dict(reversed(list(zip(headings, tables.reshape(-1, 4).T, strict=True))))
    else:
        columns = groups | bmm_columns(drawn)
    return Text(f"{SIMULATED}{name}.csv", Table(columns).to_csv())
