"""The fit of a model with formulas to all of one person's trials."""

import math
from typing import Any, NamedTuple

from cogscope.inference.cell import CellFit
from cogscope.numerics.arrays import Array


class Coefficient(NamedTuple):
    """On the link scale, so infinite where a value is at the end of its own. NaN if unknown."""

    parameter: str
    term: str  # as R names it, such as Intercept or cuevalid
    estimate: float
    flag: str = ""  # bound or unidentified; neither if this person lacks the trials for it
    low: float = math.nan
    high: float = math.nan
    converged: bool = True  # both ends were found


class Anchored(NamedTuple):
    """A parameter's values on the link scale in just enough patterns to give its coefficients."""

    rows: Array  # (patterns, coefficients): of the design matrix
    values: Array
    standard_errors: Array
    trials: Array  # roughly how many each value rests on


class PersonFit:
    """Empty at first, and filled in by the jobs of `FormulaFits`."""

    def __init__(
        self, key: dict[str, Any], patterns: Array, cells: list[CellFit], rows: Array
    ) -> None:
        self.key = key  # the participant, and the columns in which they have one value
        self.patterns = patterns  # their rows of the design matrices
        self.cells, self.rows = cells, rows
        self.problem = ""
        self.coefficients: list[Coefficient] = []
        self.anchored: dict[str, Anchored] = {}
