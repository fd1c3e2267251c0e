"""No formula on any small or degenerate data stops a fit or gives an impossible result."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cogscope.errors import InputError
from cogscope.memory import get_model
from tests.inference.test_formula_fits import fit
from tests.memory.fitting.test_awkward import awkward_trials

RIGHT_SIDES = ["~ 1", "~ cue", "~ x", "~ 0 + x", "~ log(set_size)", "~ cue * set_size", "= 0.3", ""]


@pytest.mark.parametrize("name", ["mixture2p", "imm_abc", "sdm", "slots"])
@settings(max_examples=12)
@given(trials=awkward_trials().filter(lambda trials: trials.size > 10), data=st.data())
def test_each_cell_gets_a_legal_fit_or_a_reason(name, trials, data):
    random, n = np.random.default_rng(trials.size), trials.size
    columns = {"participant": random.integers(0, 2, n), "cue": random.choice(["a", "b"], n)}
    trials = trials._replace(groups=columns | {"x": random.normal(size=n)})
    rights = {p.name: data.draw(st.sampled_from(RIGHT_SIDES)) for p in get_model(name).parameters}
    try:
        fits = fit(
            name, [f"{p} {right}" for p, right in rights.items() if right], trials, None, True
        )
    except InputError:
        return
    for cell in fits.cells:
        assert cell.done and bool(cell.problem) != bool(cell.values)
        if not cell.problem:
            fits.model.check(cell.complete)
            assert math.isfinite(cell.log_likelihood)
            for key, (low, high) in cell.intervals.items():
                assert low <= {**cell.values, **cell.derived}[key] <= high
    for person in getattr(fits, "people", ()):
        for c in person.coefficients:
            assert math.isnan(c.estimate) or c.low <= c.estimate <= c.high, c
