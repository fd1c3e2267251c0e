"""A planned experiment: who takes part, what they are shown, and what their data would be."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cogscope.inference.fits import Fits
from cogscope.memory.models import Display, Model, get_model
from cogscope.memory.simulation import simulate
from cogscope.memory.trials import Trials
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN
from cogscope.numerics.jobs import Job, Progress
from cogscope.numerics.streams import Random, permutation

LARGEST_SET, MOST_SET_SIZES = 12, 8
_TRIALS_A_STEP = 2000
_DISPLAYS = 3  # at each set size, where they stand for all that could be shown
_WEIGHT = 1000  # of each such display, in trials
_RESPONSES = (72, 360, 1800)  # the first of these grids that holds all the probability is used


class Design(NamedTuple):
    model_name: str
    ranges: Mapping[str, tuple[float, float]]  # people's true values are spread evenly over these
    set_sizes: tuple[int, ...]  # in rising order
    trials: int  # for each person, at each set size
    seed: int = 1

    @classmethod
    def typical(cls, name: str, set_sizes: tuple[int, ...], trials: int, seed: int = 1) -> "Design":
        model = get_model(name)
        ranges = dict(zip((p.name for p in model.parameters), model.typical, strict=True))
        return cls(name, ranges, set_sizes, trials, seed)

    @property
    def model(self) -> Model:
        return get_model(self.model_name)

    @property
    def cells(self) -> list[tuple[int, ...]]:
        """The set sizes in each of a person's fits."""
        return [self.set_sizes] if self.model.spans_set_sizes else [(n,) for n in self.set_sizes]

    @property
    def trials_a_person(self) -> int:
        return self.trials * len(self.set_sizes)

    def applies(self) -> Array:
        """For each cell and parameter, whether it is estimated. One item alone allows no swaps."""
        search = self.model.search(self.model, Trials(np.zeros(0)))
        bounds = (search.starts(sizes)[0].bounds for sizes in self.cells)
        return np.array([[ends[n][0] < ends[n][1] for n in self.ranges] for ends in bounds])

    def people(self, count: int, random: Random) -> Array:
        """True values, of shape (people, parameters)."""
        return self._in_ranges(random.random((count, len(self.ranges))))

    def even_people(self, count: int, random: Random) -> Array:
        """Few people who cover every range at even steps: a Latin hypercube."""
        return self._in_ranges((permutation(random, (len(self.ranges), count)).T + 0.5) / count)

    def alternatives(self) -> list["Design"]:
        """Designs one change away that could tell a fit more: here, with another set size."""
        if not self.model.spans_set_sizes:
            return []
        kept = self.set_sizes[1 - MOST_SET_SIZES :]
        others = (size for size in range(1, LARGEST_SET + 1) if size not in self.set_sizes)
        return [self._replace(set_sizes=tuple(sorted((*kept, size)))) for size in others]

    def simulating(self, people: Array, random: Random) -> Job[Trials]:
        """A parameter is 0 wherever it is not estimated, so the others keep their meaning."""
        model, sizes = self.model, np.array(self.set_sizes)
        values = people[:, None] * np.broadcast_to(self.applies(), (sizes.size, people.shape[1]))
        values, run_sizes = values.reshape(-1, people.shape[1]), np.tile(sizes, len(people))
        errors = np.empty(len(values) * self.trials)
        offsets, distances = np.full((2, errors.size, sizes[-1] - 1), np.nan)
        stride = max(_TRIALS_A_STEP // self.trials, 1)
        for first in range(0, len(values), stride):
            runs, rows = (
                slice(first, first + stride),
                slice(first * self.trials, (first + stride) * self.trials),
            )
            own = dict(
                zip(self.ranges, np.repeat(values[runs].T, self.trials, axis=1), strict=True)
            )
            part = simulate(model, own, np.repeat(run_sizes[runs], self.trials), random)
            errors[rows] = part.errors
            others = run_sizes[runs].max() - 1
            offsets[rows, :others], distances[rows, :others] = part.offsets, part.distances
            yield Progress(0)
        groups = {"participant": np.repeat(np.arange(len(people)), self.trials_a_person)}
        return Trials(errors, np.repeat(run_sizes, self.trials), offsets, distances, groups)

    def expecting(self, people: Array, random: Random) -> Job[Trials]:
        """Endless data: every response to a few displays, each weighted by its probability."""
        model, displays = self.model, _DISPLAYS if self.model.swaps else 1
        shown = yield from self._replace(trials=displays).simulating(people, random)
        assert shown.set_sizes is not None
        assert shown.offsets is not None and shown.distances is not None
        applies = np.broadcast_to(self.applies(), (len(self.set_sizes), people.shape[1]))
        values = np.repeat((people[:, None] * applies).reshape(-1, people.shape[1]), displays, 0)
        for steps in _RESPONSES:
            errors, shares = (np.arange(steps) / steps - 0.5) * TURN, np.empty((shown.size, steps))
            for row, size in enumerate(shown.set_sizes.tolist()):
                display = Display(shown.offsets[row, : size - 1], shown.distances[row, : size - 1])
                own = dict(zip(self.ranges, values[row].tolist(), strict=True))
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

    def fitting(self, data: Job[Trials]) -> Job[Fits]:
        fits = Fits(self.model, (yield from data))
        yield from fits.estimating()
        return fits

    def refitting(self, people: Array, random: Random) -> Job[Fits]:
        return self.fitting(self.simulating(people, random))

    def estimates(self, fits: Fits) -> Array:
        """Of shape (people, cells, parameters), with NaN where there is none."""
        values = [[cell.values.get(name, np.nan) for name in self.ranges] for cell in fits.cells]
        return np.reshape(values, (-1, len(self.cells), len(self.ranges)))

    def _in_ranges(self, shares: Array) -> Array:
        low, high = np.array(list(self.ranges.values()), float).T
        return low + (high - low) * shares
