"""Forced choice among m alternatives: the one with the most evidence is chosen."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cogscope.detection.models.base import D, Detection
from cogscope.detection.trials import CHOICES
from cogscope.modelling.model import BmmModel, Values
from cogscope.numerics.arrays import Array


class SdtMafc(Detection):
    name = "sdt_mafc"
    title = "Forced choice"
    needs = (CHOICES,)
    parameters = (D,)
    starts = ((1,),)
    typical = ((0.5, 2),)
    effort = (4, 1000)

    def log_probabilities(self, values: Values, design: Mapping[str, Any]) -> Array:
        d, sizes = np.broadcast_arrays(values["d"], design["m"])
        logs = np.empty((2, *d.shape))
        for m in set(sizes.ravel().tolist()):

            def lost_and_won(evidence: Array, others: int = m - 1) -> Array:
                won = others * self.noise.log_cdf(evidence)
                with np.errstate(divide="ignore"):
                    return np.array([np.log(-np.expm1(won)), won])

            logs[:, sizes == m] = self.noise.log_mean(lost_and_won, d[sizes == m], 1)
        return logs - np.logaddexp(*logs)

    def bmm_model(self, settings: Values) -> BmmModel:
        return self.bmm_call('response = "n_correct", n_trials = "n_trials", m = "m"', settings)
