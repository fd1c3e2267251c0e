"""A study's design in R's terms: legal names for its factors, and formulas of full rank."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from cogscope.memory.trials import STANDARD_GROUPS, Trials

# R's reserved words, then the script's own columns, then the names that bmm and brms use.
_TAKEN = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_\w+)?"
    r"|error_rad|(offset|distance)_\d+"
    r"|[abcdsK]|tau|thetat|thetant|(mu|kappa|theta|LureIdx)\d*|expS|inv_ss|ss_numeric|Intercept"
)


class Terms(NamedTuple):
    """The right-hand side of a formula."""

    fixed: str
    random: str  # empty with one participant

    @property
    def has_effects(self) -> bool:
        """Whether some coefficients are differences, and not the values of cells."""
        return self.fixed.startswith("0 + set_size + ")

    def __str__(self) -> str:
        return f"{self.fixed} + {self.random}" if self.random else self.fixed


class RDesign:
    def __init__(self, trials: Trials, factors: Sequence[str]) -> None:
        self._trials = trials
        self._used = set(STANDARD_GROUPS)
        self.names = {n: n if n in STANDARD_GROUPS else self._new_name(n) for n in factors}
        # Factors with a level for each combination that occurs, by the factors that they combine.
        self.combined: dict[tuple[str, ...], str] = {}

    def terms(self, by: Sequence[str]) -> Terms:
        """One value for each cell, which varies between participants where they did several."""
        factors = [name for name in by if name != "participant" and self._count(name) > 1]
        if "participant" not in self._trials.groups or self._count("participant") == 1:
            return Terms(self._cells(factors), "")
        people = self._count("participant")
        within = [name for name in factors if self._count("participant", name) > people]
        random = f"({self._cells(within)} {'||' if within else '|'} participant)"
        return Terms(self._cells(factors), random)

    def _cells(self, factors: list[str]) -> str:
        if not factors:
            return "1"
        names = tuple(self.names[name] for name in factors)
        # Crossing the factors would give each empty cell a coefficient that no trial bears on.
        if self._count(*factors) < math.prod(map(self._count, factors)):
            if names not in self.combined:
                self.combined[names] = self._new_name("_".join(names))
            return f"0 + {self.combined[names]}"
        others = [name for name in names if name != "set_size"]
        if len(others) in (0, len(names)):
            return f"0 + {':'.join(names)}"
        # bmm fixes the coefficient called set_size1, so set size must have a term of its own.
        crossed = f"({' * '.join(others)})" if others[1:] else others[0]
        return f"0 + set_size + set_size:{crossed}"

    def _count(self, *factors: str) -> int:
        return len(self._trials.cells(factors))

    def _new_name(self, text: str) -> str:
        """As near to the text as R and brms allow: no doubled or final underscore, for one."""
        plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        name = "_".join(re.findall(r"[A-Za-z0-9.]+", plain))
        if not name[:1].isalpha():
            name = f"factor_{name}".rstrip("_")
        while name in self._used or _TAKEN.fullmatch(name):
            name = f"factor_{name}"
        self._used.add(name)
        return name
