"""Each person's values of one parameter, laid out for tests across people."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from cogscope.inference.fits import Fits
from cogscope.inference.formula_fits import FormulaFits
from cogscope.modelling.cells import PARTICIPANT, between_columns
from cogscope.modelling.design_matrix import design_matrix, is_factor
from cogscope.modelling.formulas import FACTOR, Term, Variable
from cogscope.numerics.arrays import Array
from cogscope.numerics.links import LOGIT, SOFTMAX, Link

# Where a number that differs from trial to trial is read off: the middle of each fifth.
_QUANTILES = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
_FARTHEST = 20.0  # on the link scale, for a value at the end of its own


class PersonValues(NamedTuple):
    """Tables have a row for each person, and a column for each within-person condition."""

    name: str
    link: Link
    terms: list[Term]
    factors: set[Variable]  # the terms' other variables are numbers
    people: list[Any]
    between: dict[str, Array]  # the terms' columns in which each person has one value
    within: dict[str, Array]  # and the others, for each condition
    values: Array  # on the natural scale; NaN where there is none
    doubtful: Array  # on a boundary, or not determined by the trials
    trials: Array

    def select(self, people: Array, conditions: Array) -> "PersonValues":
        both = np.ix_(people, conditions)
        return self._replace(
            people=[person for person, kept in zip(self.people, people, strict=True) if kept],
            between={name: column[people] for name, column in self.between.items()},
            within={name: column[conditions] for name, column in self.within.items()},
            values=self.values[both],
            doubtful=self.doubtful[both],
            trials=self.trials[both],
        )


def variable_names(terms: Iterable[Term]) -> dict[Variable, str]:
    """As in a sentence, without backticks or `factor()`, unless two would then have one name."""
    plain = {
        v: v.column if v.function in ("", FACTOR) else f"{v.function}({v.column})"
        for term in terms
        for v in term
    }
    names = list(plain.values())
    return {v: name if names.count(name) == 1 else str(v) for v, name in plain.items()}


def named_terms(terms: list[Term]) -> list[tuple[str, ...]]:
    names = variable_names(terms)
    return [tuple(names[variable] for variable in term) for term in terms]


def terms_to_test(fits: Fits) -> dict[str, list[Term]]:
    """For each estimated parameter, and for what several shares leave."""
    model = fits.model
    # A column with one value, such as a study's only set size, has no effect to test.
    constant = [name for name in fits.by if len({cell.key[name] for cell in fits.cells}) == 1]
    idle = [PARTICIPANT, *constant]
    if isinstance(fits, FormulaFits):
        formulas = {name: each.formula for name, each in fits.predictors.of.items()}
        terms = {name: list(f.without(idle).terms) for name, f in formulas.items()}
    else:
        cells = tuple(Variable(name) for name in fits.by if name not in idle)
        terms = {parameter.name: [cells] for parameter in model.parameters}
    shares = [own for name, own in terms.items() if model.links[name] is SOFTMAX]
    if shares[1:] and model.remainder:
        # It is free to vary only where every share is.
        common = shares[0]
        for own in shares[1:]:
            common = [tuple(v for v in a if v in b) for a in common for b in own]
        terms[model.remainder] = list(dict.fromkeys(common))
    return terms


def person_values(fits: Fits, name: str, terms: list[Term]) -> PersonValues:
    data, link = fits.trials, fits.model.links.get(name, LOGIT)
    columns, variables = data.columns, dict.fromkeys(v for term in terms for v in term)
    used = list(dict.fromkeys(variable.column for variable in variables))
    stated = fits.specification.formulas if isinstance(fits, FormulaFits) else {}
    by_formula = name in stated or (name not in fits.model.links and bool(stated))
    factors = {v for v in variables if is_factor(v, columns, data.factors if by_formula else used)}
    between = between_columns(data, used)
    named = [column for column in used if column not in between and column in fits.by]
    varying = [column for column in used if column not in between and column not in fits.by]
    points = _points({column: columns[column] for column in varying})
    curve = _Curve(fits, name, link, terms, points) if varying else None

    people = _places([cell.key[PARTICIPANT] for cell in fits.cells])
    cells = _places(sorted(tuple(cell.key[n] for n in named) for cell in fits.cells))
    width = len(_QUANTILES) ** len(varying)
    sums, counts, doubtful, trials = np.zeros((4, len(people), len(cells), width))
    first_rows = np.zeros(len(people), int)
    for cell in fits.cells:
        place = people[cell.key[PARTICIPANT]], cells[tuple(cell.key[n] for n in named)]
        first_rows[place[0]] = cell.rows[0]
        value = math.nan if cell.problem else (cell.derived | cell.values).get(name, math.nan)
        if math.isnan(value):
            continue
        own = curve.at_points(cell.rows) if curve else value
        if not np.isnan(own).any():
            sums[place] += own
            counts[place] += 1
            trials[place] += cell.n
            doubtful[place] += cell.flags.get(name) in ("bound", "unidentified")
    within = {n: np.repeat([key[i] for key in cells], width) for i, n in enumerate(named)}
    within |= {column: np.tile(values, len(cells)) for column, values in points.items()}
    tables = sums / np.where(counts > 0, counts, math.nan), doubtful > 0, trials
    return PersonValues(
        name,
        link,
        terms,
        factors,
        list(people),
        {column: columns[column][first_rows] for column in between},
        within,
        *(table.reshape(len(people), -1) for table in tables),
    )


class _Curve:
    """A parameter along the numbers that vary within a cell."""

    def __init__(
        self, fits: Fits, name: str, link: Link, terms: list[Term], points: dict[str, Array]
    ) -> None:
        values, self._link = fits.row_values(), link
        own = values[name] if name in values else fits.model.derived(values)[name]
        linked = link.forward(own)
        self._linked = linked.clip(-_FARTHEST, _FARTHEST) if link.ends == (0, 1) else linked
        parts = (tuple(v for v in t if v.column in points and v.function != FACTOR) for t in terms)
        numbers = list(dict.fromkeys([(), *parts]))
        rows = design_matrix(numbers, fits.trials.columns, (), fits.trials.size).values
        wanted = design_matrix(numbers, points, (), len(next(iter(points.values())))).values
        centre, spread = np.append(0, rows.mean(axis=0)[1:]), np.append(1, rows.std(axis=0)[1:])
        self._rows, self._wanted = ((m - centre) / np.fmax(spread, 1e-300) for m in (rows, wanted))

    def at_points(self, rows: Array) -> Array:
        """NaN unless these trials fix the whole curve."""
        own, linked = self._rows[rows], self._linked[rows]
        if np.isinf(linked).any():
            return self._link.inverse(np.full(len(self._wanted), linked[np.isinf(linked)][0]))
        slopes, _, rank, _ = np.linalg.lstsq(own, linked, rcond=1e-9)
        if rank < own.shape[1]:
            return np.full(len(self._wanted), math.nan)
        return self._link.inverse((self._wanted @ slopes).clip(-100, 100))


def _points(columns: dict[str, Array]) -> dict[str, Array]:
    """Every combination of a few values of each column, spread over its distinct ones."""
    each = [np.sort(list(set(column.tolist()))) for column in columns.values()]
    few = [values[(_QUANTILES * len(values)).astype(int)] for values in each]
    places = np.indices([len(_QUANTILES)] * len(few))
    return {name: few[i][places[i].ravel()] for i, name in enumerate(columns)}


def _places(keys: list[Any]) -> dict[Any, int]:
    return {key: place for place, key in enumerate(dict.fromkeys(keys))}
