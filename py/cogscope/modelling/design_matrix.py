"""A formula's terms as columns of numbers, coded and named as R's `model.matrix` does."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cogscope.errors import InputError
from cogscope.modelling.cells import ranks
from cogscope.modelling.formulas import FACTOR, FUNCTIONS, INTERCEPT, Term, Variable, term_name
from cogscope.numerics.arrays import Array

MAX_COLUMNS = 200
_TOLERANCE = 1e-7  # as in R's `lm`


class DesignMatrix(NamedTuple):
    values: Array  # (rows, columns)
    names: list[str]
    terms: list[Term]  # that each column belongs to

    def keeping(self, columns: Sequence[int]) -> "DesignMatrix":
        names, terms = [self.names[i] for i in columns], [self.terms[i] for i in columns]
        return DesignMatrix(self.values[:, list(columns)], names, terms)


def is_factor(variable: Variable, columns: Mapping[str, Array], factors: Collection[str]) -> bool:
    """Text is a factor, and so are the columns that the lab says are."""
    if variable.function:
        return variable.function == FACTOR
    return variable.column in factors or columns[variable.column].dtype.kind not in "iuf"


def levels_of(column: Array) -> tuple[list[Any], Array]:
    """The distinct values, and each row's place among them. Like R, this sorts a before B."""
    codes = ranks(column)
    firsts = np.zeros(codes.max(initial=-1) + 1, np.intp)
    firsts[codes] = np.arange(codes.size)
    levels = column[firsts].tolist()
    if column.dtype.kind in "iufb":
        return levels, codes
    order = sorted(range(len(levels)), key=lambda i: (levels[i].casefold(), levels[i].swapcase()))
    return [levels[i] for i in order], np.argsort(order)[codes]


def design_matrix(
    terms: Sequence[Term], columns: Mapping[str, Array], factors: Collection[str], size: int
) -> DesignMatrix:
    """With treatment contrasts: a factor's first level is the baseline."""
    variables = dict.fromkeys(variable for term in terms for variable in term)
    levels = {v: levels_of(columns[v.column]) for v in variables if is_factor(v, columns, factors)}
    parts, names, owners = [], list[str](), list[Term]()
    baseline_is_free = INTERCEPT not in terms
    for place, term in enumerate(terms):
        values, labels = np.ones((size, 1)), [""]
        for variable in term:
            if variable in levels:
                # A level is dropped where an earlier term already spans the rest of this one.
                rest = set(term) - {variable}
                spanned = not rest or any(rest <= set(earlier) for earlier in terms[:place])
                first, baseline_is_free = int(spanned and not baseline_is_free), False
                own, codes = levels[variable]
                _check_width(len(names) + len(labels) * (len(own) - first), term)
                coded = codes[:, None] == np.arange(first, len(own))
                suffixes = [f"{level}".removesuffix(".0") for level in own[first:]]
            else:
                coded, suffixes = _numbers(variable, columns[variable.column])[:, None], [""]
            values = (coded[:, :, None] * values[:, None, :]).reshape(size, -1)
            labels = [f"{old}:{variable}{new}" for new in suffixes for old in labels]
        parts.append(values)
        names += [label[1:] or term_name(term) for label in labels]
        owners += [term] * len(labels)
    return DesignMatrix(np.concatenate(parts, axis=1), names, owners)


def aliased(values: Array) -> list[int]:
    """The columns that are sums of multiples of earlier ones."""
    found, basis = [], np.zeros((len(values), 0))
    for index, column in enumerate(values.T):
        rest = column - basis @ (column @ basis)
        rest -= basis @ (rest @ basis)
        if (length := np.sqrt(rest @ rest)) > _TOLERANCE * np.sqrt(column @ column):
            basis = np.column_stack([basis, rest / length])
        else:
            found.append(index)
    return found


def spanning_rows(values: Array) -> list[int]:
    """As few rows as fix all the others, and as far apart as they come."""
    rest = values / np.maximum(np.abs(values).max(axis=0, initial=0), 1e-300)
    rows: list[int] = []
    while (lengths := (rest * rest).sum(axis=1)).max(initial=0) > _TOLERANCE**2:
        rows.append(row := int(lengths.argmax()))
        rest = rest - np.outer(rest @ rest[row] / lengths[row], rest[row])
    return sorted(rows)


def _check_width(width: int, term: Term) -> None:
    if width > MAX_COLUMNS:
        raise InputError(
            f"With {term_name(term)}, a formula has more than {MAX_COLUMNS} coefficients. "
            "Use fewer factors, or give a column of measurements as numbers."
        )


def _numbers(variable: Variable, column: Array) -> Array:
    if column.dtype.kind not in "iuf":
        text = next((cell for cell in column.tolist() if not _is_number(cell)), column[0])
        raise InputError(f"{variable} needs numbers, but {variable.column} holds “{text}”.")
    with np.errstate(all="ignore"):
        values = FUNCTIONS.get(variable.function, np.asarray)(column.astype(float))
    if not (finite := np.isfinite(values)).all():
        value = column[finite.argmin()]
        raise InputError(f"{variable} has no value where {variable.column} is {value}.")
    return values


def _is_number(text: str) -> bool:
    return str(text).lstrip("+-").replace(".", "", 1).isdigit()
