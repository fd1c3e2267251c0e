"""Yes or no: the answer is yes when the evidence passes a criterion."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np

from cogscope.detection.models.base import BIAS, CRITERION, SDRATIO, D, WithCriterion
from cogscope.detection.trials import YES_NO
from cogscope.modelling.model import BmmModel, Values
from cogscope.numerics.arrays import Array


class SdtYn(WithCriterion):
    name = "sdt_yn"
    title = "Yes/no detection"
    needs = (YES_NO,)
    parameters = (D, CRITERION)
    starts: tuple[tuple[float, ...], ...] = ((1, 0.5),)
    typical = ((0.5, 2), (0.2, 1.2))

    def log_probabilities(self, values: Values, design: Mapping[str, Any]) -> Array:
        return self.log_shares(values, np.asarray(self.criterion(values))[None], design["stimulus"])

    def freeing(self, names: Iterable[str]) -> Self:
        model = super().freeing(names)
        if model is not self and SDRATIO in model.parameters:
            # Criteria that hardly differ leave further peaks, at a narrow or a wide signal.
            middle = 0 if BIAS in model.parameters else 1
            model.starts = ((1.4, middle, 1), (1.4, middle, 0.1), (1.4, middle, 5))
        return model

    def bmm_model(self, settings: Values) -> BmmModel:
        columns = 'response = "n_old", stimulus = "stimulus", n_trials = "n_trials"'
        return self.bmm_call(columns, settings)
