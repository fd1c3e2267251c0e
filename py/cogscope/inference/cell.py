"""The fit of one model to one cell of trials."""

import math
from typing import Any

from cogscope.numerics.arrays import Array


class CellFit:
    """Empty at first, and filled in by the jobs of `Fits`."""

    def __init__(self, key: dict[str, Any], rows: Array, n: int) -> None:
        self.key = key
        self.rows = rows
        self.n = n
        self.done = False
        self.problem = ""  # why there is no fit
        self.values: dict[str, float] = {}  # NaN where a parameter does not apply
        self.complete: dict[str, float] = {}  # with stand-ins for those, to pass to a model
        self.derived: dict[str, float] = {}
        self.log_likelihood = math.nan  # the maximum, also where `values` are those of guessing
        self.n_parameters: float = 0  # a share, where cells have coefficients in common
        self.whole: tuple[int, int] | None = None  # and then its person's trials and coefficients
        self.flags: dict[str, str] = {}  # bound, unidentified or rival
        self.guessing = False  # the fit is not significantly better than pure guessing
        self.converged = True
        self.unconverged_intervals: list[str] = []
        self.notes: list[str] = []
        self.intervals: dict[str, tuple[float, float]] = {}  # infinite where the data set no limit

    @property
    def fit_flags(self) -> list[str]:
        """Those that concern the whole fit, and no one parameter."""
        return ["not converged"] * (not self.converged) + ["guessing"] * self.guessing

    @property
    def all_flags(self) -> list[str]:
        """Every reason not to take the fit at face value, as a table of estimates words it."""
        return [
            *self.fit_flags,
            *(f"{name} {flag}" for name, flag in self.flags.items()),
            *(f"{name} interval not converged" for name in self.unconverged_intervals),
        ]

    @property
    def aic(self) -> float:
        return 2 * (self.n_parameters - self.log_likelihood)

    @property
    def aicc(self) -> float:
        n, count = self.whole or (self.n, self.n_parameters)
        if n - count - 1 < 1:
            return math.nan
        return 2 * (self.n_parameters * n / (n - count - 1) - self.log_likelihood)

    @property
    def bic(self) -> float:
        n = self.whole[0] if self.whole else self.n
        return self.n_parameters * math.log(n) - 2 * self.log_likelihood

    def __repr__(self) -> str:
        return f"<CellFit {self.key}: {self.problem or self.values}>"
