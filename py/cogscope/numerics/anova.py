"""Analyses of variance: one-way with Tukey's test, two by two within people, and mixed."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cogscope.numerics.arrays import Array
from cogscope.numerics.inference import Undefined, negligible
from cogscope.numerics.studentised_range import range_quantile, range_tail
from cogscope.numerics.tails import chi_square_tail, f_tail


class Effect(NamedTuple):
    """One line of an ANOVA table. `ges` is generalised eta squared."""

    ss: float
    df1: float
    ss_error: float
    df2: float
    ges: float

    @property
    def f(self) -> float:
        return (self.ss / self.df1) / (self.ss_error / self.df2)

    @property
    def p(self) -> float:
        return float(f_tail(self.f, self.df1, self.df2))

    def corrected(self, epsilon: float) -> "Effect":
        return self._replace(df1=self.df1 * epsilon, df2=self.df2 * epsilon)


class Contrast(NamedTuple):
    """Tukey's comparison of two groups: the second's mean minus the first's."""

    first: str
    second: str
    difference: float
    low: float
    high: float
    q: float
    p: float


class Mixed(NamedTuple):
    """With a single group there is no `group` or `interaction` effect."""

    group: Effect | None
    within: Effect
    interaction: Effect | None
    epsilon: float  # Greenhouse and Geisser's
    mauchly: tuple[float, float] | None  # W and p, where the data determine them


def one_way(groups: Mapping[str, Array]) -> Effect:
    """The equal-variance F test. Empty groups are passed over."""
    samples = [values for values in groups.values() if len(values)]
    if len(samples) < 2:
        raise Undefined(f"It needs at least 2 groups with people in them, and has {len(samples)}.")
    pooled = np.concatenate(samples)
    if len(pooled) == len(samples):
        raise Undefined("Every group has only one person.")
    between = float(sum(len(values) * (values.mean() - pooled.mean()) ** 2 for values in samples))
    within = _error(sum(len(values) * values.var() for values in samples), pooled)
    df1, df2 = len(samples) - 1, len(pooled) - len(samples)
    return Effect(between, df1, within, df2, between / (between + within))


def tukey(groups: Mapping[str, Array], level: float = 0.95) -> list[Contrast]:
    """Every pair of groups, by the Tukey-Kramer method."""
    effect = one_way(groups)
    filled = {name: values for name, values in groups.items() if len(values)}
    critical = float(range_quantile(level, len(filled), effect.df2))
    contrasts = []
    for (first, a), (second, b) in combinations(filled.items(), 2):
        se = math.sqrt(effect.ss_error / effect.df2 / 2 * (1 / len(a) + 1 / len(b)))
        gap = float(b.mean() - a.mean())
        low, high, q = gap - critical * se, gap + critical * se, abs(gap) / se
        p = range_tail(q, len(filled), effect.df2)
        contrasts.append(Contrast(first, second, gap, low, high, q, p))
    return contrasts


def within_two_by_two(scores: Array) -> list[Effect]:
    """The effects of A, B and their interaction in scores[person, level of A, level of B]."""
    n = len(scores)
    if n < 2:
        raise Undefined(f"It needs at least 2 people, and has {n}.")
    signs = np.array([[1, 1, 1, 1], [1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]]) / 2
    contrasts = signs @ scores.reshape(n, 4).T
    squares, errors = n * contrasts.mean(axis=1) ** 2, n * contrasts.var(axis=1)
    return [
        Effect(float(ss), 1, _error(error, scores), n - 1, float(ss / (ss + errors.sum())))
        for ss, error in zip(squares[1:], errors[1:], strict=True)
    ]


def mixed(groups: Sequence[Array]) -> Mixed:
    """Type III tests for groups of scores[person, level], with two levels or more."""
    sizes = np.array([len(scores) for scores in groups])
    levels, df = groups[0].shape[1], int(sizes.sum()) - len(groups)
    if sizes.min() == 0:
        raise Undefined("One of the groups is empty.")
    if df < 1:
        raise Undefined("It needs a group with at least 2 people.")
    means = np.array([scores.mean(axis=0) for scores in groups])
    residuals = np.concatenate([scores - scores.mean(axis=0) for scores in groups])
    between_error = levels * float(np.sum(residuals.mean(axis=1) ** 2))
    contrasts = orthonormal_contrasts(levels)
    spread, profiles = residuals @ contrasts, means @ contrasts
    products = spread.T @ spread
    within_error = _error(np.trace(products), means)

    def effect(ss: float, df1: int, error: float, df2: int) -> Effect:
        return Effect(float(ss), df1, error, df2, float(ss / (ss + between_error + within_error)))

    def between_groups(columns: Array) -> float:
        return float(sizes @ np.sum((columns - sizes @ columns / sizes.sum()) ** 2, axis=1))

    within_ss = np.sum(profiles.sum(axis=0) ** 2) / np.sum(1 / sizes)
    within = effect(within_ss, levels - 1, within_error, df * (levels - 1))
    epsilon = float(within_error**2 / ((levels - 1) * np.sum(products**2)))
    group = interaction = None
    if df1 := len(groups) - 1:
        group_ss = levels * between_groups(means.mean(axis=1, keepdims=True))
        group = effect(group_ss, df1, _error(between_error, means), df)
        interaction = effect(
            between_groups(profiles), df1 * (levels - 1), within_error, df * (levels - 1)
        )
    return Mixed(group, within, interaction, epsilon, _mauchly(products, df))


def _mauchly(products: Array, df: int) -> tuple[float, float] | None:
    """The test of sphericity, with the second-order term of Box's series as R has it."""
    k = len(products)
    if k < 2 or df < k:
        return None
    w = float(np.linalg.det(products / (np.trace(products) / k)))
    if w <= 0:
        return None
    rho = 1 - (2 * k * k + k + 2) / (6 * k * df)
    weight = (k + 2) * (k - 1) * (k - 2) * (2 * k**3 + 6 * k * k + 3 * (k + 1) + 2)
    weight_share = weight / (288 * (df * k * rho) ** 2)
    chi_square, chi_df = -df * rho * math.log(w), k * (k + 1) / 2 - 1
    first, second = chi_square_tail(chi_square, [chi_df, chi_df + 4])
    return w, min(1.0, float(first + weight_share * (second - first)))


def orthonormal_contrasts(levels: int) -> Array:
    """Helmert's: each level against those before it."""
    row, column = np.arange(levels)[:, None], np.arange(1, levels)
    return ((row < column) - column * (row == column)) / np.sqrt(column * (column + 1))


def _error(ss: float, values: Array) -> float:
    if negligible(ss / values.size, values):
        raise Undefined("The scores do not vary between people, so there is no error term.")
    return float(ss)
