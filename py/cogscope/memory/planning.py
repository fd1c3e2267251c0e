"""A planned colour-wheel experiment: the same number of trials at each of some set sizes."""

from collections.abc import Mapping
from typing import Any, cast

import numpy as np

from cogscope.memory.models import Display, Model
from cogscope.memory.simulation import simulate
from cogscope.memory.trials import Trials
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN
from cogscope.numerics.jobs import Job, Progress
from cogscope.numerics.parameter import Parameter
from cogscope.numerics.streams import Random
from cogscope.planning.paradigm import Levels, Paradigm, PlannedCell
from cogscope.planning.scenario import Scenario

_LARGEST_SET, _MOST_SET_SIZES = 12, 8
_SIZE = Parameter("Each set size", "set size", 4, (1, _LARGEST_SET), (1, _LARGEST_SET), whole=True)
_TRIALS_A_STEP = 2000
_DISPLAYS = 3  # at each set size, where they stand for all that could be shown
_WEIGHT = 1000  # of each such display, in trials
_RESPONSES = (72, 360, 1800)  # the first of these grids that holds all the probability is used


class WheelParadigm(Paradigm):
    first_model = "mixture3p"
    usual_rivals = ("mixture2p", "mixture3p", "variable_precision")
    trials_label = "Trials per set size"
    assumptions = (
        "Each person keeps the same values at every set size. A fit to set size 1 alone has no "
        "swaps, so its data are made without them. Colours are drawn at random. Items stand on a "
        "circle, and distances are arcs in radians."
    )

    def fields(self, model: Any) -> list[Levels]:
        spans = model.spans_set_sizes
        start = (1, 2, 4, 6) if spans else (4,)
        note = "For example 2, 4, 6. " + (
            "One fit spans them." if spans else "Each is fitted alone."
        )
        return [Levels("set_sizes", "Set sizes", start, _SIZE, _MOST_SET_SIZES, note)]

    def cells(self, scenario: Scenario) -> list[PlannedCell]:
        sizes = scenario.design["set_sizes"]
        if _model(scenario).spans_set_sizes:
            return [_cell(sizes)]
        return [_cell((size,)) for size in sizes]

    def trials_a_person(self, scenario: Scenario) -> int:
        return scenario.trials * len(scenario.design["set_sizes"])

    def alternatives(self, scenario: Scenario) -> list[Mapping[str, Any]]:
        """Each other set size, added to those that one fit spans."""
        if not _model(scenario).spans_set_sizes:
            return []
        sizes = scenario.design["set_sizes"]
        kept = sizes[1 - _MOST_SET_SIZES :]
        others = (size for size in range(1, _LARGEST_SET + 1) if size not in sizes)
        return [{"set_sizes": tuple(sorted((*kept, size)))} for size in others]

    def simulating(self, scenario: Scenario, people: Array, random: Random) -> Job[Trials]:
        sizes, trials = np.array(scenario.design["set_sizes"]), scenario.trials
        values, run_sizes = _at_each_size(scenario, people), np.tile(sizes, len(people))
        errors = np.empty(len(values) * trials)
        offsets, distances = np.full((2, errors.size, sizes[-1] - 1), np.nan)
        stride = max(_TRIALS_A_STEP // trials, 1)
        for first in range(0, len(values), stride):
            runs = slice(first, first + stride)
            rows = slice(runs.start * trials, runs.stop * trials)
            own = dict(zip(scenario.ranges, np.repeat(values[runs].T, trials, axis=1), strict=True))
            part = simulate(_model(scenario), own, np.repeat(run_sizes[runs], trials), random)
            errors[rows] = part.errors
            others = run_sizes[runs].max() - 1
            offsets[rows, :others], distances[rows, :others] = part.offsets, part.distances
            yield Progress(0)
        groups = {"participant": np.repeat(np.arange(len(people)), scenario.trials_a_person)}
        return Trials(errors, np.repeat(run_sizes, trials), offsets, distances, groups)

    def expecting(self, scenario: Scenario, people: Array, random: Random) -> Job[Trials]:
        """Every response to a few displays."""
        model = _model(scenario)
        displays = _DISPLAYS if model.swaps else 1
        shown = yield from self.simulating(scenario._replace(trials=displays), people, random)
        assert shown.set_sizes is not None
        assert shown.offsets is not None and shown.distances is not None
        values = np.repeat(_at_each_size(scenario, people), displays, 0)
        for steps in _RESPONSES:
            errors, shares = (np.arange(steps) / steps - 0.5) * TURN, np.empty((shown.size, steps))
            for row, size in enumerate(shown.set_sizes.tolist()):
                display = Display(shown.offsets[row, : size - 1], shown.distances[row, : size - 1])
                own = dict(zip(scenario.ranges, values[row].tolist(), strict=True))
                shares[row] = model.density(own, errors, display) * (TURN / steps)
                yield Progress(0)
            if np.abs(shares.sum(axis=1) - 1).max() < 1e-5:
                break
        rows = np.repeat(np.arange(shown.size), steps)
        return Trials(
            np.tile(errors, shown.size),
            shown.set_sizes[rows],
            shown.offsets[rows],
            shown.distances[rows],
            {name: column[rows] for name, column in shown.groups.items()},
            weights=_WEIGHT * shares.ravel(),
        )


def _model(scenario: Scenario) -> Model:
    return cast(Model, scenario.model)


def _cell(sizes: tuple[int, ...]) -> PlannedCell:
    texts = list(map(str, sizes))
    label = f"Set size{'s' * (len(sizes) > 1)} {', '.join(texts)}"
    return PlannedCell(label, {"set_size": " ".join(texts)}, sizes)


def _at_each_size(scenario: Scenario, people: Array) -> Array:
    """A row for each person and set size.

    A parameter is 0 wherever it is not estimated, so the others keep their meaning.
    """
    shape = len(scenario.design["set_sizes"]), people.shape[1]
    return (people[:, None] * np.broadcast_to(scenario.applies(), shape)).reshape(-1, shape[1])


PLANNING = WheelParadigm()
