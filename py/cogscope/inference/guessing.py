"""Fits that cannot be told from pure guessing.

Random responses always lean a little to one side, and some values fit that lean while they claim
perfect knowledge: a nearly flat peak can take any weight. Such an estimate gives way to guessing.
Any other may be weak but real, so it is flagged and kept.
"""

from typing import NamedTuple

import numpy as np

from cogscope.inference.likelihood import Likelihood
from cogscope.inference.peaks import DROP
from cogscope.modelling.model import Values
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, stage
from cogscope.numerics.tails import chi_square_tail

_LEVEL = 0.05


class Guessing(NamedTuple):
    """One row a cell."""

    possible: Array  # the fit is not significantly better than guessing
    replaces: Array  # so much so that the model's values for guessing are reported
    undetermined: Array  # the other parameters could be anything
    gain: Array  # in log-likelihood, over guessing


def testing_for_guessing(
    likelihood: Likelihood,
    parts: Array,
    values: Values,
    cells: Array,
    heights: Array,
    counts: Array,
) -> Job[Guessing]:
    """A likelihood-ratio test for each cell, given its height and its count of parameters.

    `parts` are the likelihood's own cells. Each has its `values`, and belongs to one of `cells`.
    """
    model = likelihood.model
    if not (null := model.guessing()):
        never = np.zeros(len(heights), bool)
        return Guessing(never, never, never, np.full(len(heights), np.inf))
    scores = yield from stage(likelihood.scoring(parts, {**values, **null}), 1, 1)
    gain = heights - np.bincount(cells, scores)
    # Most fits are far beyond the critical value, and need no tail worked out.
    possible = gain < 3 * counts
    if possible.any():
        tails = chi_square_tail(2 * np.maximum(gain[possible], 0), counts[possible])
        possible[possible.copy()] = tails > _LEVEL
    unlike = np.zeros(len(parts), bool)
    for block in likelihood.blocks if possible.any() else ():
        mimics = model.mimics_guessing(values, block.stratum)
        unlike |= (block.counts[parts] > 0) & np.logical_not(mimics)
    replaces = possible & (np.bincount(cells, unlike) == 0)
    return Guessing(possible, replaces, replaces | (gain < DROP), gain)
