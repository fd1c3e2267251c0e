"""Yes or no: the answer is yes when the evidence passes a criterion."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cogscope.detection.models.base import CRITERION, D, WithCriterion
from cogscope.detection.trials import YES_NO
from cogscope.modelling.model import BmmModel, Values
from cogscope.numerics.arrays import Array


class SdtYn(WithCriterion):
    name = "sdt_yn"
    title = "Yes/no detection"
    needs = (YES_NO,)
    parameters = (D, CRITERION)
    starts = ((1, 0.5),)
    typical = ((0.5, 2), (0.2, 1.2))

    def log_probabilities(self, values: Values, design: Mapping[str, Any]) -> Array:
        return self.log_shares(values, np.asarray(self.criterion(values))[None], design["stimulus"])

    def bmm_model(self, settings: Values) -> BmmModel:
        columns = 'response = "n_old", stimulus = "stimulus", n_trials = "n_trials"'
        return self.bmm_call(columns, settings)
