"""The grid of parameters by factors: what a formula shows in it, and what a tick writes."""

from collections.abc import Sequence
from typing import NamedTuple

from cogscope.modelling.formulas import Formula, Variable, parse_formula


class Row(NamedTuple):
    """One parameter. With no variables and no value, all cells share one estimate."""

    parameter: str
    variables: tuple[Variable, ...] = ()
    crossed: bool = True  # the variables interact; otherwise their effects add up
    value: float | None = None
    exact: bool = True  # the ticks say all that the formula does

    @classmethod
    def of(cls, formula: Formula) -> "Row":
        if formula.value is not None:
            return cls(formula.parameter, value=formula.value)
        variables = tuple(dict.fromkeys(variable for term in formula.terms for variable in term))
        crossed = len(variables) < 2 or any(term[1:] for term in formula.terms)
        row = cls(formula.parameter, variables, crossed)
        terms = {frozenset(term) for term in formula.terms}
        cells = terms == {frozenset(variables)}
        whole = len(terms) == (2 ** len(variables) if crossed else len(variables) + 1)
        return row._replace(exact=cells or (whole and frozenset() in terms))

    @property
    def formula(self) -> Formula:
        if self.value is not None:
            return Formula(self.parameter, value=self.value)
        return parse_formula(self.text)

    @property
    def text(self) -> str:
        """The formula as people write it: `a * b`, not its three terms."""
        if self.value is not None:
            return str(self.formula)
        right = (" * " if self.crossed else " + ").join(map(str, self.variables))
        return f"{self.parameter} ~ {right or 1}"

    @property
    def columns(self) -> list[str]:
        return [variable.column for variable in self.variables]

    @property
    def shared(self) -> bool:
        return self.value is None and not self.variables

    def varying(self, variable: Variable, ticked: bool, order: Sequence[str]) -> "Row":
        """The other variables stay as they were written, `log(x)` included."""
        kept = [own for own in self.variables if own.column != variable.column]
        places = {column: place for place, column in enumerate(order)}
        variables = sorted(kept + [variable] * ticked, key=lambda v: places.get(v.column, -1))
        return Row(self.parameter, tuple(variables), self.crossed or len(variables) < 2)
