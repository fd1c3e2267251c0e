"""What is to be simulated: a model, the people who follow it, and the design that they do."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from cogscope.inference.fits import Fits
from cogscope.modelling.model import Model
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job
from cogscope.numerics.streams import Random, permutation
from cogscope.planning.paradigm import Paradigm, PlannedCell


class Scenario(NamedTuple):
    paradigm: Paradigm
    model: Model
    # In the order of the model's parameters. People's true values are spread evenly over them.
    ranges: Mapping[str, tuple[float, float]]
    design: Mapping[str, Any]  # a value for each of the paradigm's fields
    trials: int
    seed: int = 1

    @classmethod
    def typical(cls, paradigm: Paradigm, model: Model, trials: int, **design: Any) -> "Scenario":
        """With the model's typical people, and the paradigm's own value for any field not given."""
        ranges = dict(zip((p.name for p in model.parameters), model.typical, strict=True))
        usual = {field.name: field.start for field in paradigm.fields(model)}
        return cls(paradigm, model, ranges, usual | design, trials)

    @property
    def cells(self) -> list[PlannedCell]:
        return self.paradigm.cells(self)

    @property
    def trials_a_person(self) -> int:
        return self.paradigm.trials_a_person(self)

    def applies(self) -> Array:
        """For each cell and parameter, whether it is estimated."""
        absent = (self.model.absent(cell.strata) for cell in self.cells)
        return np.array([[name not in names for name in self.ranges] for names in absent])

    def cell_columns(self, places: Array) -> dict[str, Array]:
        """For a table whose rows are about the cells at these places."""
        keys = [cell.key for cell in self.cells]
        return {name: np.array([key[name] for key in keys])[places] for name in keys[0]}

    def people(self, count: int, random: Random) -> Array:
        """True values, of shape (people, parameters)."""
        return self._in_ranges(random.random((count, len(self.ranges))))

    def even_people(self, count: int, random: Random) -> Array:
        """Few people who cover every range at even steps: a Latin hypercube."""
        return self._in_ranges((permutation(random, (len(self.ranges), count)).T + 0.5) / count)

    def alternatives(self) -> list["Scenario"]:
        changes = self.paradigm.alternatives(self)
        return [self._replace(design={**self.design, **change}) for change in changes]

    def simulating(self, people: Array, random: Random) -> Job[Any]:
        return self.paradigm.simulating(self, people, random)

    def expecting(self, people: Array, random: Random) -> Job[Any]:
        return self.paradigm.expecting(self, people, random)

    def fitting(self, data: Job[Any]) -> Job[Fits]:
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
