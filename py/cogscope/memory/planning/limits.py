"""The errors that would remain with endless trials, because the design cannot show the truth."""

import numpy as np

from cogscope.memory.planning import uncertainty
from cogscope.memory.planning.design import Design
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, stage
from cogscope.numerics.streams import Stream

_PEOPLE, _AT_ONCE = 40, 10
# An error below this share of the true value is only what the search leaves undone.
_UNDONE = 0.01


def limiting(design: Design, within: float) -> Job[Array]:
    """For each cell and parameter, the margin that holds this share of such errors."""
    random = Stream(design.seed)
    people, errors = design.even_people(_PEOPLE, random), []
    for first in range(0, _PEOPLE, _AT_ONCE):
        truths = people[first : first + _AT_ONCE]
        job = design.fitting(design.expecting(truths, random))
        fits = yield from stage(job, first / _PEOPLE, (first + _AT_ONCE) / _PEOPLE)
        errors.append(np.abs(design.estimates(fits) - truths[:, None]))
    sizes = np.concatenate(errors)
    each = [
        uncertainty.quantile(row[np.isfinite(row)], within).mean
        for row in sizes.reshape(_PEOPLE, -1).T
    ]
    margins = np.reshape(each, sizes.shape[1:])
    return np.where(margins > _UNDONE * np.abs(people).mean(axis=0), margins, 0)
