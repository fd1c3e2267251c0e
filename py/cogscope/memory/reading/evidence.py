"""How well a reading of a file explains its responses, as a log-likelihood ratio against guessing.

The model is loose on purpose, so that it favours no theory: a response is a guess, or lies near the
target or a non-target, with noise that is a mixture of normal curves of many widths.
"""

import math
from typing import NamedTuple

import numpy as np

from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN

CLEAR = 4.0  # a lead of 55 to 1
DECISIVE = 9.0  # 8,000 to 1, which it takes to doubt the user

_BINS_AN_OCTAVE = 8
_ROUNDS = 40
_SWAP_SHARES = np.array([0, 0.01, 0.03, 0.08, 0.17, 0.33, 0.55, 0.8, 0.97])  # of the misses
_KAPPAS = 1.5 * 2.0 ** np.arange(8)
_MISS_RATES = np.array([0.01, 0.03, 0.07, 0.15, 0.25, 0.4, 0.55, 0.7, 0.85, 0.97])
_DISPLAY_BINS = 12


def thinned(values: Array, count: int) -> Array:
    return values[:: 1 + len(values) // count]


def levels(values: Array) -> Array:
    """The distinct values, in order."""
    ordered = np.sort(values)
    return ordered[np.diff(ordered, prepend=-math.inf) > 0]


def ordinary(values: Array) -> Array:
    """Which values are angles: a few distinct numbers far beyond the rest are codes such as 999."""
    size = np.abs(values)
    legal = ~np.isnan(size)
    huge = legal & (size > 720)
    if len(levels(size[huge])) <= 10 and np.any(legal & ~huge):
        legal &= ~huge
    large, whole = legal & (size > 2 * TURN), size == np.round(size)
    if len(levels(size[large])) <= 3 and whole[large].all() and np.sum(legal & ~whole) >= 10:
        legal &= ~large  # such as 99 among radians
    return legal


def ends(values: Array) -> tuple[float, float]:
    """The range, without codes and without the odd slip among hundreds of values."""
    ordered = np.sort(values[ordinary(values)])
    slips = len(ordered) // 1000 + (len(ordered) >= 400)
    low, high = ordered[slips], ordered[-1 - slips]
    reach = (high - low) / 50
    near = ordered[(ordered >= low - reach) & (ordered <= high + reach)]
    return float(near[0]), float(near[-1])


def sizes(angles: Array, turn: float = TURN) -> Array:
    """How far each angle is from 0, the short way round."""
    return np.abs(angles - turn * np.rint(angles / turn))


def peak_gain(errors: Array, turn: float, finest: float) -> float:
    """The evidence that errors gather at 0 on a wheel of this length.

    Widths and bins start from `finest`, in the file's numbers, so every wheel gets the same ones.
    """
    bins = np.rint(_BINS_AN_OCTAVE * np.log2(1 + sizes(errors, turn) / finest)).astype(int)
    counts = np.bincount(bins)
    middles = finest * (2 ** (np.arange(len(counts)) / _BINS_AN_OCTAVE) - 1)
    widths = finest * 2.0 ** np.arange(12)
    # Noise far wider than the typical error could mimic the guesses of a shorter wheel.
    typical = middles[np.searchsorted(counts.cumsum(), len(errors) / 2)]
    widths = levels(np.minimum(widths, min(3 * typical + finest, turn / 4)))[:, None]
    peaks = sum(np.exp(-0.5 * (way / widths) ** 2) for way in (middles, turn - middles))
    curves = np.vstack([peaks * turn / (widths * math.sqrt(TURN)), np.ones(len(counts))])
    weights = np.full(len(curves), 1 / len(curves))
    for _ in range(_ROUNDS):  # expectation-maximisation
        weights *= curves @ (counts / (weights @ curves)) / len(errors)
    return float(counts @ np.log(weights @ curves))


class Misses(NamedTuple):
    """What the errors alone say: the noise, and each response's chance of not being the target."""

    kappa: float
    chances: Array

    def near(self, apart: Array) -> Array:
        """The density of a swap over that of a guess, from each item's angle to the response."""
        shown = ~np.isnan(apart)
        density = np.zeros(apart.shape)
        density[shown] = _von_mises(apart[shown], self.kappa)
        return density.sum(axis=1) / shown.sum(axis=1)

    def swap_gain(self, near: Array) -> tuple[float, float]:
        """The evidence for swaps, averaged over their possible rates, and the rate to expect."""
        gains = np.log1p(np.outer(_SWAP_SHARES, self.chances * (near - 1))).sum(axis=1)
        weights = np.exp(gains - gains.max())
        rate = self.chances.mean() * (weights @ _SWAP_SHARES) / weights.sum()
        return float(gains.max() + math.log(weights.mean())), float(rate)


def find_misses(errors: Array) -> Misses:
    counts = np.bincount(np.rint(np.degrees(sizes(errors))).astype(int))
    hits = np.array([_von_mises(np.radians(np.arange(len(counts))), k) for k in _KAPPAS])
    rates = _MISS_RATES[:, None, None]
    fits = np.log((1 - rates) * hits + rates) @ counts
    row, column = divmod(int(fits.argmax()), len(_KAPPAS))
    rate, kappa = _MISS_RATES[row], float(_KAPPAS[column])
    return Misses(kappa, rate / (rate + (1 - rate) * _von_mises(errors, kappa)))


def display_gain(offsets: Array) -> float:
    """The evidence that displays follow a rule, such as a least distance from the target.

    Without it, a coding that measures from the response would take such a rule for swaps.
    """
    size = sizes(offsets[~np.isnan(offsets)])
    # Just short of a whole number of bins, so that round angles do not lie on an edge.
    counts = np.bincount((size * ((_DISPLAY_BINS - 1e-3) / math.pi)).astype(int))
    orders = sum(math.lgamma(count + 1) for count in counts.tolist())
    chance = math.lgamma(_DISPLAY_BINS) + orders - math.lgamma(len(size) + _DISPLAY_BINS)
    return max(0.0, chance + len(size) * math.log(_DISPLAY_BINS))


def _von_mises(angles: Array, kappa: float) -> Array:
    """Relative to the uniform density."""
    return np.exp(kappa * np.cos(angles)) / np.i0(kappa)
