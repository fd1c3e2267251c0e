"""Simulated studies, saved as files in the layouts that real ones have."""

from collections.abc import Callable, Mapping
from itertools import product
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from cogscope.errors import InputError
from cogscope.memory.models import get_model
from cogscope.memory.simulation import simulate
from cogscope.memory.trials import Trials
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN
from cogscope.numerics.jobs import Job, Progress, finish
from cogscope.numerics.streams import Stream, normal
from cogscope.results.analysis import SIMULATED
from cogscope.tables.files import Text
from cogscope.tables.table import Table

# From each trial's set size and level of each factor, and a person's three standard normal traits.
Truth = Callable[[Array, Mapping[str, Array], Array], dict[str, Any]]


def _mixture(size: Array, levels: Mapping[str, Array], traits: Array) -> dict[str, Any]:
    delayed = levels.get("condition", 0)
    guess = 0.012 * size**1.75 * np.exp(0.45 * traits[0] + 0.7 * delayed)
    swap = 0.05 * (size - 1) ** 1.2 * np.exp(0.4 * traits[1])
    kappa = 21 * size**-0.6 * np.exp(0.22 * traits[2] - 0.35 * delayed)
    return {"p_mem": 1 / (1 + guess + swap), "p_nt": swap / (1 + guess + swap), "kappa": kappa}


def _ageing(size: Array, levels: Mapping[str, Array], traits: Array) -> dict[str, Any]:
    """The cue brings more items to mind, the delay blurs them, and age does harm to both."""
    older, cued, delayed = levels["age"], levels["cue"], levels["delay"]
    odds = np.exp(1.1 + 0.4 * traits[0] + 0.9 * cued - 0.6 * older)
    swap = np.exp(-0.6 + 0.3 * traits[1])
    kappa = 13 * np.exp(0.2 * traits[2] - 0.4 * delayed - 0.3 * older)
    return {"p_mem": odds / (1 + odds + swap), "p_nt": swap / (1 + odds + swap), "kappa": kappa}


def _interference(size: Array, levels: Mapping[str, Array], traits: Array) -> dict[str, Any]:
    c, a, kappa = np.array([6, 0.25, 10]) * np.exp(0.25 * traits)
    return {"c": c, "a": a, "s": 2.0, "kappa": kappa}


class Example(NamedTuple):
    title: str
    about: str
    people: int
    set_sizes: tuple[int, ...]
    trials: int  # in each cell
    model: str = "mixture3p"
    truth: Truth = _mixture
    period: int = 0  # of wheel positions in degrees; 0 gives bmm's layout in radians
    within: Mapping[str, tuple[str, ...]] = MappingProxyType({})  # each factor's levels
    between: Mapping[str, tuple[str, ...]] = MappingProxyType({})  # people take these in turn
    sign: int = 1  # of the non-targets' offsets


EXAMPLES = {
    "colours": Example(
        "Colour wheel", "8 people, 4 set sizes, in degrees.", 8, (1, 2, 4, 6), 120, period=360
    ),
    "orientations": Example(
        "Orientations",
        "6 people after a short and a long delay, on a 180° circle.",
        *(6, (2, 5), 150),
        period=180,
        within={"condition": ("short delay", "long delay")},
    ),
    "distances": Example(
        "With item distances",
        "6 people, in bmm’s layout. All ten models can be fitted.",
        *(6, (2, 4, 6), 150, "imm_full", _interference),
    ),
    "mistake": Example(
        "A file with a mistake",
        "The non-targets have the wrong sign. See it caught.",
        *(4, (2, 4, 6), 100),
        sign=-1,
    ),
    "class": Example(
        "A class",
        "30 students with 20 trials at each of 3 set sizes.",
        30,
        (1, 3, 6),
        20,
        period=360,
    ),
    "ageing": Example(
        "Age × cue × delay",
        "8 young and 8 older people. Which parameters does the cue change?",
        *(16, (4,), 120, "mixture3p", _ageing, 360),
        within={"cue": ("neutral", "valid"), "delay": ("1 s", "4 s")},
        between={"age": ("young", "older")},
    ),
}


def example(name: str = "colours") -> Text:
    """A simulated CSV file, with its `name` and `text`, for `fit` or `read_trials`."""
    return finish(simulating(name))


def simulating(name: str) -> Job[Text]:
    if name not in EXAMPLES:
        raise InputError(f"There is no example {name!r}. Examples: {', '.join(EXAMPLES)}.")
    design = EXAMPLES[name]
    cells = product(*(range(len(own)) for own in design.within.values()), design.set_sizes)
    *places, sizes = np.repeat(list(cells), design.trials, axis=0).T
    texts: list[str] = []
    for person in range(1, design.people + 1):
        random = Stream(person, list(EXAMPLES).index(name))
        levels = {n: np.full(len(sizes), (person - 1) % len(v)) for n, v in design.between.items()}
        levels |= zip(design.within, places, strict=True)
        values = design.truth(sizes, levels, normal(random, 3))
        trials = simulate(get_model(design.model), values, sizes, random)
        columns: dict[str, Any] = {"id": [person] * len(sizes), "set_size": sizes}
        for factor, names in {**design.between, **design.within}.items():
            columns[factor] = np.array(names)[levels[factor]]
        yield Progress(person / design.people, "Simulating")
        text = Table(columns | _angles(design, trials, random)).to_csv()
        texts.append(text.partition("\n")[2] if texts else text)
        yield Progress(person / design.people, "Simulating")
    return Text(f"{SIMULATED}{name}.csv", "".join(texts))


def _angles(design: Example, trials: Trials, random: Stream) -> dict[str, Array]:
    assert trials.offsets is not None and trials.distances is not None
    if not design.period:
        columns = {"error": trials.errors}
        columns |= {f"col_nt{k}": design.sign * v for k, v in enumerate(trials.offsets.T, 1)}
        columns |= {f"dist_nt{k}": v for k, v in enumerate(trials.distances.T, 1)}
        return {name: values.round(4) for name, values in columns.items()}
    target = TURN * random.random(trials.size)
    columns = {"response": trials.errors, "target": np.zeros(trials.size)}
    columns |= {f"non_target_{k}": v for k, v in enumerate(trials.offsets.T, 1)}
    scale = design.period / TURN
    columns = {name: np.rint((target + v) * scale) % design.period for name, v in columns.items()}
    if design.period == 180:  # whole numbers up to 180 could also be the colours of a wheel
        columns["unit"] = np.full(trials.size, "degrees180")
    return columns
