"""Ranks, and Wilcoxon's two tests of them.

Observations lie along the last axis, and the tests run over any leading axes. Their p values are
two-sided, from the normal approximation with corrections for ties and for continuity.
"""

from typing import Any

import numpy as np

from cogscope.numerics.arrays import Array
from cogscope.numerics.tails import normal_tail


def ranks(values: Array) -> Array:
    """From 1 up. Equal values share the mean of their ranks."""
    n = values.shape[-1]
    flat, places = values.reshape(-1, n), np.arange(n)
    order = np.arange(len(flat))[:, None], flat.argsort(axis=1)
    ordered = flat[order]
    steps = np.ones((len(flat), n + 1), bool)
    steps[:, 1:-1] = ordered[:, 1:] != ordered[:, :-1]
    first = np.maximum.accumulate(np.where(steps[:, :-1], places, 0), axis=1)
    last = np.minimum.accumulate(np.where(steps[:, 1:], places, n)[:, ::-1], axis=1)[:, ::-1]
    found = np.empty(flat.shape)
    found[order] = (first + last) / 2 + 1
    return found.reshape(values.shape)


def signed_ranks(differences: Array) -> Array:
    """The rank of each size, with its sign. Zeros take no rank."""
    zeros = (differences == 0).sum(axis=-1, keepdims=True)
    return np.sign(differences) * (ranks(np.abs(differences)) - zeros)


def signed_rank_p(first: Array, second: Array) -> Any:
    """For pairs."""
    signed = signed_ranks(first - second)
    return _two_sided(signed.sum(axis=-1) / 2, (signed**2).sum(axis=-1) / 4)


def rank_sum_p(first: Array, second: Array) -> Any:
    """For two groups: the Mann-Whitney test."""
    n1, n2 = first.shape[-1], second.shape[-1]
    centred = ranks(np.concatenate([first, second], axis=-1)) - (n1 + n2 + 1) / 2
    variance = n1 * n2 * (centred**2).mean(axis=-1) / (n1 + n2 - 1)
    return _two_sided(centred[..., :n1].sum(axis=-1), variance)


def _two_sided(excess: Array, variance: Array) -> Any:
    z = np.maximum(np.abs(excess) - 0.5, 0) / np.sqrt(np.maximum(variance, 1e-300))
    return 2 * normal_tail(z)
