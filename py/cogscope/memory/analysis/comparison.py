"""Information criteria, for each participant and summed.

Models may split a participant's trials into different cells. So the criteria are worked out from
each participant's totals: the same trials, and the same count in the penalty, for every model.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from cogscope.figures.wording import listed
from cogscope.memory.analysis.plan import CRITERIA
from cogscope.memory.analysis.study import Study
from cogscope.memory.fitting.cell import CellFit
from cogscope.numerics.arrays import Array
from cogscope.tables.table import Table


class Comparison(NamedTuple):
    """Arrays have a row for each model and a column for each participant."""

    models: list[str]
    people: list[Any]  # a single None if the fits pool the participants
    totals: dict[str, Array]  # n, n_parameters, log_likelihood and the criteria
    left_out: list[Any]  # participants for whom some model has no fit
    criterion: str  # ranks the models

    def differences(self, name: str) -> Array:
        """From each participant's best model."""
        values = self.totals[name]
        return values - values.min(axis=0, initial=math.inf)

    @property
    def ranking(self) -> Array:
        """The models' rows, from the best to the worst."""
        return np.argsort(self.totals[self.criterion].sum(axis=1), kind="stable")

    @property
    def notes(self) -> list[str]:
        if not self.left_out:
            return []
        who = "everything" if self.left_out == [None] else listed(self.left_out)
        return [f"The comparison leaves out {who}, where not every model could be fitted."]

    def by_person(self) -> Table:
        columns = self.totals | {f"delta_{name}": self.differences(name) for name in CRITERIA}
        names = {
            "participant": [person for person in self.people for _ in self.models],
            "model": self.models * len(self.people),
        }
        return Table(names | {name: values.T.ravel() for name, values in columns.items()})

    def summed(self) -> Table:
        """`best_aic` and so on count the participants whom a model fits best, ties included."""
        columns = {name: values.sum(axis=1) for name, values in self.totals.items()}
        columns |= {
            f"delta_{name}": columns[name] - columns[name].min(initial=math.inf)
            for name in CRITERIA
        }
        columns |= {f"best_{n}": np.sum(self.differences(n) < 1e-4, axis=1) for n in CRITERIA}
        columns["rank"] = self.ranking.argsort() + 1
        return Table({"model": self.models, **columns})


def compare(study: Study) -> Comparison:
    fitted = study.finished
    totals: dict[Any, list[CellFit]] = {}
    for place, fits in enumerate(fitted.values()):
        for cell in fits.cells:
            person = cell.key.get("participant")
            if person not in totals:
                totals[person] = [CellFit({}, cell.rows[:0]) for _ in fitted]
            total = totals[person][place]
            total.log_likelihood = cell.log_likelihood + (total.log_likelihood if total.n else 0)
            total.n += cell.n
            total.n_parameters += cell.n_parameters
    people = [p for p, own in totals.items() if all(math.isfinite(t.log_likelihood) for t in own)]
    kept = [totals.pop(person) for person in people]
    shape = len(people), len(fitted)
    columns = {
        name: np.array([[getattr(total, name) for total in own] for own in kept]).reshape(shape).T
        for name in ("n", "n_parameters", "log_likelihood", *CRITERIA)
    }
    return Comparison(list(fitted), people, columns, list(totals), study.plan.criterion)
