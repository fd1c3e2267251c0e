"""The errors that would remain with endless trials, because the design cannot show the truth."""

import numpy as np

from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, stage
from cogscope.numerics.streams import Stream
from cogscope.planning import uncertainty
from cogscope.planning.scenario import Scenario

_PEOPLE, _AT_ONCE = 40, 10
# An error below this share of the true value is only what the search leaves undone.
_UNDONE = 0.01
_NEGLIGIBLE = 1e-4  # where the true value is 0


def limiting(scenario: Scenario, within: float) -> Job[Array]:
    """For each cell and parameter, the margin that holds this share of such errors."""
    random = Stream(scenario.seed)
    people, errors = scenario.even_people(_PEOPLE, random), []
    for first in range(0, _PEOPLE, _AT_ONCE):
        truths = people[first : first + _AT_ONCE]
        job = scenario.fitting(scenario.expecting(truths, random))
        fits = yield from stage(job, first / _PEOPLE, (first + _AT_ONCE) / _PEOPLE)
        errors.append(np.abs(scenario.estimates(fits) - truths[:, None]))
    sizes = np.concatenate(errors)
    each = [
        uncertainty.quantile(row[np.isfinite(row)], within).mean
        for row in sizes.reshape(_PEOPLE, -1).T
    ]
    margins = np.reshape(each, sizes.shape[1:])
    undone = np.maximum(_UNDONE * np.abs(people).mean(axis=0), _NEGLIGIBLE)
    return np.where(margins > undone, margins, 0)
