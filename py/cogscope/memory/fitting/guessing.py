"""Fits that cannot be told from pure guessing.

Random responses always lean a little to one side. A very wide peak fits that lean, and since it is
nearly flat it can take any weight, so that a guesser seems to remember every item. Such an estimate
gives way to guessing. A narrower peak takes little weight without evidence, and may be weak memory,
so its estimate is flagged and kept.
"""

from typing import NamedTuple

import numpy as np

from cogscope.memory.fitting.chart import Chart
from cogscope.memory.fitting.peaks import DROP, Peaks
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job
from cogscope.numerics.tails import chi_square_tail

_LEVEL = 0.05
_WIDE = 0.5  # of `Model.width`: a von Mises with an SD above 37 degrees


class Guessing(NamedTuple):
    """One row for each cell's best peak. Tables have a column for each parameter."""

    possible: Array  # the fit is not significantly better than guessing
    values: Array  # the estimates to report
    log_likelihoods: Array  # the highest found, whichever values are reported
    replaced: Array  # which of those are the model's values for guessing
    undetermined: Array  # which could be anything, since guessing fits about as well


def testing_for_guessing(chart: Chart, best: Peaks, n_parameters: Array) -> Job[Guessing]:
    """A likelihood-ratio test against the values that the model gives for pure guessing."""
    model, names = chart.likelihood.model, chart.search.names
    fitted, given = chart.named(best.values), model.guessing()
    stated = np.array([name in given for name in names])
    null = np.where(stated, [given.get(name, 0.0) for name in names], best.values)
    gain = best.heights - (yield from chart.likelihood.scoring(best.cells, chart.named(null)))
    # Most fits are far beyond the critical value, and need no tail worked out.
    possible = gain < 3 * n_parameters
    if possible.any():
        tails = chi_square_tail(2 * np.maximum(gain[possible], 0), n_parameters[possible])
        possible[possible.copy()] = tails > _LEVEL
    wide = possible.copy()
    for strips in chart.likelihood.strips:
        wide &= (model.width(fitted, strips.set_size) > _WIDE) | (strips.counts[best.cells] == 0)
    replaced = wide[:, None] & stated
    undetermined = (wide | (gain < DROP))[:, None] & ~stated
    values, highest = np.where(replaced, null, best.values), best.heights - wide * gain.clip(max=0)
    return Guessing(possible, values, highest, replaced, undetermined)
