"""The tests of a difference between two conditions, and how many people each needs."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cogscope.numerics.arrays import Array
from cogscope.numerics.inference import Interval, paired_t, two_sample_t
from cogscope.numerics.parameter import Parameter
from cogscope.numerics.ranks import rank_sum_p, ranks, signed_rank_p, signed_ranks
from cogscope.numerics.tails import normal_quantile


class Effect(NamedTuple):
    """With n people in each condition, a test's statistic is near `mean`, with an SD of sd / √n."""

    mean: float
    sd: float
    null_sd: float  # the SD that the test assumes


class Test(NamedTuple):
    title: str
    p_value: Callable[[Array, Array], Any]
    effect: Callable[[Array, Array], Effect]
    small_sample: float  # the people that a small sample costs, in units of the critical z squared

    def people(self, first: Array, second: Array, alpha: float, power: float) -> Interval:
        """For this power, by the normal approximation, from the estimates of very many people."""
        mean, sd, null_sd = self.effect(first, second)
        critical, beyond, sure = normal_quantile([1 - alpha / 2, power, 0.975])
        reach = sure * sd / math.sqrt(first.size)
        spread, more = critical * null_sd + beyond * sd, self.small_sample * critical**2
        sizes = abs(mean) + np.array([0, reach, -reach])
        return Interval(*((spread / size) ** 2 + more if size > 0 else math.inf for size in sizes))


def suited_test(parameter: Parameter) -> str:
    """A share cannot stray far. Any other estimate can, and one wild value sinks a t test."""
    return "t" if parameter.domain == (0, 1) else "ranks"


def _paired_means(first: Array, second: Array) -> Effect:
    differences = first - second
    return Effect(differences.mean(), differences.std(), differences.std())


def _group_means(first: Array, second: Array) -> Effect:
    sd = math.sqrt(first.var() + second.var())
    return Effect(first.mean() - second.mean(), sd, sd)


def _paired_ranks(first: Array, second: Array) -> Effect:
    differences = first - second
    moved = differences[differences != 0]
    if not moved.size:
        return Effect(0, 0, 0)
    # The statistic counts the pairs of differences whose sum is positive.
    leads = _leads(moved, -moved)
    null_sd = math.sqrt(np.mean(signed_ranks(moved) ** 2)) / moved.size
    scale = 2 * math.sqrt(differences.size / moved.size)
    return Effect(leads.mean(), scale * leads.std(), scale * null_sd)


def _group_ranks(first: Array, second: Array) -> Effect:
    leads, lags = _leads(first, second), _leads(second, first)
    null_sd = math.sqrt(2) * ranks(np.concatenate([first, second])).std() / first.size
    return Effect(leads.mean(), math.sqrt(leads.var() + lags.var()), null_sd)


def _leads(values: Array, others: Array) -> Array:
    """For each value, the share of the others below it minus the share above it."""
    ordered = np.sort(others)
    places = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")
    return places / others.size - 1


# By kind, and by whether the same people do both conditions.
TESTS = {
    ("t", True): Test("paired t test", lambda a, b: paired_t(a, b).p, _paired_means, 0.5),
    ("t", False): Test(
        "Welch t test", lambda a, b: two_sample_t(a, b, welch=True).p, _group_means, 0.25
    ),
    ("ranks", True): Test("Wilcoxon signed-rank test", signed_rank_p, _paired_ranks, 0.5),
    ("ranks", False): Test("Mann–Whitney test", rank_sum_p, _group_ranks, 0.25),
}
