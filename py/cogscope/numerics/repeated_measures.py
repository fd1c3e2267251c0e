"""Type III tests and contrasts for any mix of factors and numbers, within and between people.

Each person's scores are reduced to coefficients of the within-person terms, and those are regressed
on the between-person terms. Factors are coded to sum to zero and numbers are centred, so a term is
tested at the unweighted average of all the others.
"""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from cogscope.numerics.anova import orthonormal_contrasts
from cogscope.numerics.arrays import Array
from cogscope.numerics.inference import TTest, Undefined, negligible
from cogscope.numerics.tails import f_tail

Term = tuple[str, ...]


class Coded(NamedTuple):
    """A variable over the people, or over the columns of their scores."""

    values: Array  # (rows, degrees of freedom)
    levels: list[Any]  # none for a number
    centre: float = 0.0
    spread: float = 1.0

    @classmethod
    def factor(cls, levels: list[Any], codes: Array) -> "Coded":
        return cls(orthonormal_contrasts(len(levels))[codes], levels)

    @classmethod
    def number(cls, values: Array) -> "Coded":
        centre, spread = float(values.mean()), float(values.std()) or 1.0
        return cls((values[:, None] - centre) / spread, [], centre, spread)

    def at(self, place: float) -> Array:
        """The coding of a level, by its index, or of a number's value."""
        if self.levels:
            return orthonormal_contrasts(len(self.levels))[int(place)]
        return np.array([(place - self.centre) / self.spread])


class FTest(NamedTuple):
    f: float
    df1: float  # both are already multiplied by epsilon
    df2: float
    epsilon: float  # Huynh and Feldt's, with Lecoutre's correction

    @property
    def p(self) -> float:
        return float(f_tail(self.f, self.df1, self.df2))

    @property
    def partial_eta_squared(self) -> float:
        return self.f * self.df1 / (self.f * self.df1 + self.df2)


def with_margins(terms: Sequence[Term]) -> list[Term]:
    """The terms and all that they contain, from the intercept up."""
    order = list(dict.fromkeys(name for term in terms for name in term))
    parts = (
        part
        for term in [(), *terms]
        for size in range(len(term) + 1)
        for part in combinations(sorted(set(term), key=order.index), size)
    )
    return sorted(dict.fromkeys(parts), key=len)


class Side:
    """The design matrix of the terms' parts that lie within people, or of those between them."""

    def __init__(self, variables: Mapping[str, Coded], terms: Sequence[Term], rows: int) -> None:
        self.variables, self.spans, blocks = variables, dict[Term, slice](), list[Array]()
        for term in dict.fromkeys(map(self.part, terms)):
            block = np.ones((rows, 1))
            for name in term:
                block = (block[:, :, None] * variables[name].values[:, None]).reshape(rows, -1)
            start = sum(each.shape[1] for each in blocks)
            self.spans[term] = slice(start, start + block.shape[1])
            blocks.append(block)
        self.matrix = np.concatenate(blocks, axis=1)

    def part(self, term: Sequence[str]) -> Term:
        return tuple(name for name in self.variables if name in term)

    def identified(self, rows: Array | slice = slice(None)) -> bool:
        matrix = self.matrix[rows]
        width = matrix.shape[1]
        return len(matrix) >= width and np.linalg.matrix_rank(matrix, tol=1e-7) == width

    def weights(self, change: Mapping[str, Array], at: Mapping[str, Array]) -> Array:
        """For the coefficients. A variable that is in neither mapping is averaged over."""
        weights, codings = np.zeros(self.matrix.shape[1]), {**at, **change}
        for term, span in self.spans.items():
            if set(self.part(list(change))) <= set(term) <= codings.keys():
                parts = (codings[name] for name in term)
                weights[span] = reduce(lambda a, b: np.outer(a, b).ravel(), parts, np.ones(1))
        return weights


class RepeatedMeasures:
    """`scores[person, column]` may hold NaN, as long as the rest identify that person's terms."""

    def __init__(
        self,
        scores: Array,
        within: Mapping[str, Coded],
        between: Mapping[str, Coded],
        terms: Sequence[Term],
    ) -> None:
        self.scores, self.terms = scores, with_margins(terms)
        self.variables, self.between = {**within, **between}, between
        self._within = Side(within, self.terms, scores.shape[1])
        self._coefficients = np.empty((len(scores), self._within.matrix.shape[1]))
        for people, columns in patterns(~np.isnan(scores)):
            solver = np.linalg.pinv(self._within.matrix[columns])
            self._coefficients[people] = scores[people][:, columns] @ solver.T
        self._sides: dict[Term, tuple[Side, Array]] = {}

    def test(self, term: Term) -> FTest:
        matrix, own = self._within.matrix, self._within.spans[self._within.part(term)]
        # Sphericity is a claim about orthonormal contrasts.
        scale = np.linalg.cholesky(np.linalg.inv(np.linalg.inv(matrix.T @ matrix)[own, own]))
        side, inverse, fitted, errors, df = self._regress(term, self._coefficients[:, own] @ scale)
        span = side.spans[side.part(term)]
        effect, count = fitted[span], len(errors)
        squares = float(np.sum(effect * np.linalg.solve(inverse[span, span], effect)))
        error = self._error(float(np.trace(errors)))
        box = error**2 / float(np.sum(errors**2))  # Greenhouse and Geisser's epsilon, times `count`
        epsilon = box / count
        if df > 1:
            epsilon = min(((df + 1) * box - 2) / (count * max(df - box, 1e-12)), 1)
        f = squares / len(effect) / (error / df)
        return FTest(f, len(effect) * count * epsilon, df * count * epsilon, epsilon)

    def contrast(self, change: Mapping[str, Array], at: Mapping[str, Array]) -> TTest:
        """`change` holds differences of codings, and `at` codings. Each has its own error term."""
        scores = self._coefficients @ self._within.weights(change, at)
        side, inverse, fitted, errors, df = self._regress(tuple(change), scores[:, None])
        weights, variance = side.weights(change, at), self._error(float(errors[0, 0])) / df
        value, se = float(weights @ fitted[:, 0]), math.sqrt(variance * weights @ inverse @ weights)
        return TTest(value, se, value / se, df, value / math.sqrt(variance))

    def mean(self, at: Mapping[str, Array]) -> float:
        """The estimated marginal mean."""
        scores = self._coefficients @ self._within.weights({}, at)
        side, _, fitted, _, _ = self._regress((), scores[:, None])
        return float(side.weights({}, at) @ fitted[:, 0])

    def _regress(self, term: Term, scores: Array) -> tuple[Side, Array, Array, Array, int]:
        """On the between-person terms that the design crosses with this term's within part."""
        if (part := self._within.part(term)) not in self._sides:
            crossed = [each for each in self.terms if self._within.part(each) == part]
            side = Side(self.between, crossed, len(scores))
            if len(scores) <= side.matrix.shape[1]:
                raise Undefined("There are too few people for so many groups and covariates.")
            if not side.identified():
                raise Undefined("The groups and covariates cannot be told apart.")
            self._sides[part] = side, np.linalg.inv(side.matrix.T @ side.matrix)
        side, inverse = self._sides[part]
        fitted = inverse @ (side.matrix.T @ scores)
        residuals = scores - side.matrix @ fitted
        return side, inverse, fitted, residuals.T @ residuals, len(scores) - len(inverse)

    def _error(self, squares: float) -> float:
        if negligible(squares / self.scores.size, self.scores[~np.isnan(self.scores)]):
            raise Undefined("It does not vary between people, so there is no error term.")
        return squares


def patterns(present: Array) -> list[tuple[list[int], Array]]:
    """The people who have the same columns, with those columns."""
    alike: dict[bytes, list[int]] = {}
    for person, row in enumerate(present):
        alike.setdefault(row.tobytes(), []).append(person)
    return [(people, present[people[0]]) for people in alike.values()]
