"""A whole lab that knows nothing of angles: ratings that are normal around a value."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cogscope import labs
from cogscope.errors import InputError
from cogscope.modelling.lab import Lab
from cogscope.modelling.model import Model
from cogscope.numerics.jobs import Progress
from cogscope.numerics.parameter import Parameter
from cogscope.numerics.streams import normal
from cogscope.results.analysis import Analysis, Control
from cogscope.results.reading import PlainReading
from cogscope.tables.options import TableOptions
from cogscope.tables.roles import COMMON_ROLES, find_roles
from cogscope.tables.selection import selecting


class Ratings(NamedTuple):
    ratings: np.ndarray
    columns: dict
    weights = None

    size = property(lambda self: len(self.ratings))
    factors = property(lambda self: [name for name in COMMON_ROLES if name in self.columns])

    def select(self, rows):
        return Ratings(self.ratings[rows], {n: own[rows] for n, own in self.columns.items()})


class Normal(Model):
    lab, name, title = "rating", "normal", "Normal ratings"
    parameters = (
        Parameter("centre", "The mean rating.", 0, (-math.inf, math.inf), (-3, 3)),
        Parameter("spread", "How much ratings vary.", 1, (0.01, 100), (0.1, 3)),
    )
    starts = ((0, 1),)
    typical = ((-1, 1), (1, 2))

    def observed(self, data):
        return {"ratings": data.ratings}

    def log_likelihood(self, values, trials):
        z = (trials["ratings"] - values["centre"]) / values["spread"]
        return -(z**2) / 2 - np.log(values["spread"] * math.sqrt(2 * math.pi))

    def simulate(self, values, data, random):
        return data._replace(
            ratings=values["centre"] + values["spread"] * normal(random, data.size)
        )


@dataclass(frozen=True, kw_only=True)
class Options(TableOptions):
    rating: str | None = None


class Columns(NamedTuple):
    participant: str | None
    condition: str | None
    rating: str | None

    responses = property(lambda self: [self.rating])
    stimuli, layout = (), None
    factors = property(lambda self: {"participant": self.participant, "condition": self.condition})


class RatingAnalysis(Analysis):
    title, default_model, data, options = "Fits of ratings", "normal", Ratings, Options
    controls = tuple(Control(role, role.capitalize(), "column") for role in Columns._fields)

    def reading(self, files, options, needs, optional):
        def find(sheet):
            columns = Columns(**find_roles(sheet, {**COMMON_ROLES, "rating": ["rating"]}, options))
            if not columns.rating:
                raise InputError(f"{sheet.name} has no ratings.")
            return columns

        selection = yield from selecting(files, options, find)
        for sieve, columns in selection.sources:
            sieve.drop_unusable(columns.rating, "rating")
        groups = yield from selection.grouping()
        kept = [s.sheet.numbers(own.rating)[s.kept] for s, own in selection.with_rows()]
        return PlainReading(Ratings(np.concatenate(kept), groups), selection, self.labels)

    def trial_columns(self, study):
        yield Progress(1)
        return {"rating": study.trials.ratings}


class _Here(Lab):
    def load(self, path):
        return {"Normal": Normal, self.analysis: RatingAnalysis()}[path]


def install(monkeypatch):
    """As if `labs.py` listed it."""
    monkeypatch.setattr(labs, "LAB_NAMES", (*labs.LAB_NAMES, "rating"))
    real, own = labs.get_lab, _Here("rating", "Ratings", {"normal": "Normal"})
    monkeypatch.setattr(labs, "get_lab", lambda name: own if name == "rating" else real(name))
