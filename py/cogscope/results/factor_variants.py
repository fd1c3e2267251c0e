"""The variants that answer "which parameters does this factor change?"."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from cogscope.errors import InputError
from cogscope.figures.wording import listed
from cogscope.modelling.cells import PARTICIPANT, Data, between_columns, ranks
from cogscope.modelling.design_matrix import is_factor
from cogscope.modelling.formulas import FACTOR, INTERCEPT, Formula, Variable, cell_means
from cogscope.modelling.specification import specify
from cogscope.results.naming import spoken
from cogscope.results.plan import Variant

_EVERY_SUBSET_UP_TO = 3  # parameters; beyond that each is only left out in turn
_FEW_LEVELS = 12  # a number with more values than this gets a slope


class FactorTest(NamedTuple):
    factor: str
    variants: list[Variant]  # in the first, the factor changes every parameter
    without: dict[str, str]  # for each parameter, the variant in which it alone is unchanged


def factor_test(
    base: Variant, factor: str, data: Data, by: Sequence[str] | None, named: bool
) -> FactorTest:
    """Everything else stays as in `base`, whose label comes first in theirs if `named`."""
    specification = base.specification
    by = base.model.default_by(data) if by is None else by
    _check(factor, data, PARTICIPANT in by)
    variable = _variable(factor, data, always=False)
    varying = [name for name in by if name != PARTICIPANT and ranks(data.columns[name]).any()]
    default = [_variable(name, data, always=True) for name in varying]
    plain = cell_means("", ())._replace(terms=(tuple(default),))
    names = specification.estimated
    same = {
        name: specification.formulas.get(name, plain)._replace(parameter=name).without([factor])
        for name in names
    }
    held = [formula for formula in specification.stated if formula.value is not None]

    def variant(changed: Sequence[str]) -> Variant:
        formulas = [_crossed(same[n], variable, data) if n in changed else same[n] for n in names]
        label = f"{spoken(factor)} changes {listed(changed) if changed else 'nothing'}"
        return Variant(f"{base.label}: " * named + label, specify(base.model, formulas + held))

    count = len(names)
    sizes = range(count, -1, -1) if count <= _EVERY_SUBSET_UP_TO else (count, count - 1, 0)
    variants = {own: variant(own) for size in sizes for own in combinations(names, size)}
    without = {n: variants[tuple(other for other in names if other != n)].label for n in names}
    return FactorTest(factor, list(variants.values()), without)


def _check(factor: str, data: Data, by_person: bool) -> None:
    if factor not in data.columns:
        raise InputError(f"There is no column {factor!r}. Columns: {', '.join(data.columns)}.")
    if by_person and between_columns(data, [factor]):
        raise InputError(
            f"Each participant has only one {spoken(factor)}, so their own fits cannot show what "
            "it changes. The table of effects tests it across people."
        )


def _variable(name: str, data: Data, always: bool) -> Variable:
    """A number counts as a factor if it has few values, or `always`."""
    few = always or ranks(data.columns[name]).max() < _FEW_LEVELS
    plain = is_factor(Variable(name), data.columns, data.factors)
    return Variable(name, FACTOR if few and not plain else "")


def _crossed(formula: Formula, variable: Variable, data: Data) -> Formula:
    """With every term free to depend on the variable."""
    terms, crossed = formula.terms, tuple((*term, variable) for term in formula.terms)
    cells = len(terms) == 1 and terms != (INTERCEPT,)
    if cells and is_factor(variable, data.columns, data.factors):
        return formula._replace(terms=crossed)
    return formula._replace(terms=tuple(sorted(terms + crossed, key=len)))
