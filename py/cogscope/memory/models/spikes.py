"""What a spike is on a wheel: a few errors near 0 make one."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from cogscope.modelling.model import SpikeRule, Values
from cogscope.modelling.padded import Block
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN

if TYPE_CHECKING:
    from cogscope.memory.models.base import Model

_NARROW = math.radians(3)
_ENOUGH_LINES = 20  # to tell a handful of trials from many


def _support(model: "Model", values: Values, blocks: Sequence[Block], cells: Array) -> Array:
    narrow = np.ones(len(cells), bool)
    for block in blocks:
        narrow &= (model.width(values, block.stratum) < _NARROW) | (block.counts[cells] == 0)
    support = np.where(narrow, 0, np.inf)
    for row in np.flatnonzero(narrow):
        own, cell = {name: value[row] for name, value in values.items()}, cells[row]
        for block in (block for block in blocks if block.counts[cell]):
            count = min(block.counts[cell], _ENOUGH_LINES)
            lines = slice(block.firsts[cell], block.firsts[cell] + count)
            guess = model.weights(own, model.display_of(block.lines(lines))).guess
            # Noise with a floor of its own explains only what lies above that floor.
            floor = TURN * np.exp(model.log_noise(own, np.array(2.0), block.stratum))
            explained = (block.weights[lines] * (1 - guess)).sum() * (1 - floor)
            support[row] += explained * block.counts[cell] / count
    return support


# A von Mises with the first cap as its kappa is just broad enough. Other shapes need less.
SPIKES = SpikeRule(
    _support,
    10,
    (360.0, 100.0, 25.0),
    "a spike on fewer than ten trials, with an SD under 3 degrees",
)
