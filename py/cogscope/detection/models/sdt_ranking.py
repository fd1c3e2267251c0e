"""Ranking m alternatives by their evidence: where does the one target come?"""

import copy
import math
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np

from cogscope.detection.models.base import SDRATIO, D, Detection
from cogscope.detection.trials import RANKS, Counts
from cogscope.errors import InputError
from cogscope.modelling.model import BmmModel, Citation, Values
from cogscope.numerics.arrays import Array

_ONLY_NORMAL = "In sdt_ranking, sdratio needs the setting dist=normal."


class SdtRanking(Detection):
    name = "sdt_ranking"
    title = "Ranking"
    citation = Citation(
        "Kellen & Klauer, 2014",
        "Kellen, D., & Klauer, K. C. (2014). Discrete-state and continuous models of recognition "
        "memory: Testing core properties under minimal assumptions. Journal of Experimental "
        "Psychology: Learning, Memory, and Cognition, 40(6), 1795–1804.",
    )
    needs = (RANKS,)
    parameters = (D,)
    fixed = (SDRATIO,)
    choices = {"dist": ("gumbel_min", "normal")}  # noqa: RUF012
    starts = ((1,),)
    typical = ((0.5, 2),)
    effort = (300, 1000)
    ranks = 4  # in the data: the script names a column for each

    def __init__(self, **settings: float | str) -> None:
        super().__init__(**settings)
        if self.settings["dist"] != "normal" and self.settings["sdratio"] != 1:
            raise InputError(_ONLY_NORMAL)

    def log_probabilities(self, values: Values, design: Mapping[str, Any]) -> Array:
        """All of the design has one m."""
        m = int(np.max(design["m"]))
        if self.settings["dist"] == "gumbel_min":
            # The gamma functions cancel to products, and each rank follows from the one before.
            steps = [np.logaddexp(math.log(j), -values["d"]) for j in range(1, m)]
            first = math.lgamma(m) - sum(steps)
            rises = [-values["d"], *(step - math.log(k) for k, step in enumerate(steps[:-1], 2))]
            return np.cumsum([first, *rises], axis=0)

        def at_each_rank(evidence: Array) -> Array:
            beaten, lost = self.noise.log_between(evidence[None])
            ways = [math.log(math.comb(m - 1, k)) for k in range(m)]
            return np.array([ways[k] + (m - 1 - k) * beaten + k * lost for k in range(m)])

        return self.noise.log_mean(at_each_rank, self.separation(values), self.sdratio(values))

    def freeing(self, names: Iterable[str]) -> Self:
        model = super().freeing(names)
        if SDRATIO in model.parameters and self.settings["dist"] != "normal":
            raise InputError(_ONLY_NORMAL)
        return model

    def suited_to(self, data: Counts) -> Self:
        model = copy.copy(self)
        model.ranks = data.categories
        return model

    def bmm_model(self, settings: Values) -> BmmModel:
        columns = ", ".join(f'"rank{k + 1}"' for k in range(self.ranks))
        return self.bmm_call(f'response = c({columns}), m = "m"', settings)
