"""A lab as small as one can be: ratings that are normal around a value, which may be negative."""

import math
from typing import NamedTuple

import numpy as np

from cogscope import labs
from cogscope.modelling.lab import Lab
from cogscope.modelling.model import Model
from cogscope.numerics.jobs import Progress
from cogscope.numerics.parameter import Parameter
from cogscope.numerics.streams import normal
from cogscope.planning.paradigm import Paradigm

# The planner has a setting of this name too.
CRITERION = Parameter("criterion", "The mean rating.", -1, (-math.inf, math.inf), (-3, 3))
SD = Parameter("sd", "How much ratings vary.", 1, (0.01, 100), (0.1, 3))
BLOCKS = Parameter("blocks", "Blocks", 1, (1, 10), (1, 10), step=1, whole=True)


class Ratings(NamedTuple):
    ratings: np.ndarray
    people: np.ndarray
    weights: np.ndarray | None = None
    factors = ("participant",)

    @property
    def size(self):
        return len(self.ratings)

    @property
    def columns(self):
        return {"participant": self.people}

    def select(self, rows):
        return Ratings(*(None if column is None else column[rows] for column in self))


class Unit(Model):
    lab, name, title = "toy", "unit", "Unit variance"
    parameters = (CRITERION,)
    starts = ((0,),)
    typical = ((-1, -0.5),)

    def observed(self, data):
        return {"ratings": data.ratings}

    def log_likelihood(self, values, trials):
        sd = values.get("sd", 1)
        z = (trials["ratings"] - values["criterion"]) / sd
        return -(z**2) / 2 - np.log(sd * math.sqrt(2 * math.pi))

    def simulate(self, values, data, random):
        noise = values.get("sd", 1) * normal(random, data.size)
        return data._replace(ratings=values["criterion"] + noise)


class Wide(Unit):
    name, title = "wide", "Free variance"
    parameters = (CRITERION, SD)
    starts = ((0, 1),)
    typical = ((-1, -0.5), (2, 3))


class Rating(Paradigm):
    first_model = "unit"
    usual_rivals = ("unit", "wide")

    def fields(self, model):
        return (BLOCKS,)

    def trials_a_person(self, scenario):
        return scenario.trials * scenario.design["blocks"]

    def layout(self, scenario, people, random):
        owners = np.repeat(np.arange(people), scenario.trials_a_person)
        return Ratings(np.zeros(owners.size), owners)

    def expecting(self, scenario, people, random):
        yield Progress(0)
        owners, grid = np.repeat(np.arange(len(people)), 201), np.linspace(-20, 20, 201)
        data = Ratings(np.tile(grid, len(people)), owners)
        values = dict(zip(scenario.ranges, people[owners].T, strict=True))
        logs = scenario.model.log_likelihood(values, scenario.model.observed(data))
        return data._replace(weights=200 * np.exp(logs))


PLANNING = Rating()


class _Here(Lab):
    def load(self, path):
        return globals()[path]


def install(monkeypatch):
    lab = _Here("toy", "Ratings", {"unit": "Unit", "wide": "Wide"})._replace(planning="PLANNING")
    real = labs.get_lab
    monkeypatch.setattr(labs, "LAB_NAMES", (*labs.LAB_NAMES, "toy"))
    monkeypatch.setattr(labs, "get_lab", lambda name: lab if name == "toy" else real(name))
