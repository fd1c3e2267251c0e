"""Small, degenerate and extreme data never stop a fit or give an impossible result."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cogscope.inference.scoring import log_likelihood
from cogscope.memory import MODEL_NAMES, Trials, get_model
from cogscope.memory.predictions import source_probabilities
from tests.memory.fitting.simulated import fitted


@st.composite
def awkward_trials(draw):
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    n = draw(st.sampled_from([1, 3, 6, 12, 40]))
    sizes = rng.choice(draw(st.sampled_from([[1], [2], [1, 2], [3, 12], [1, 40]])), n)
    offsets, distances = rng.uniform(0, 3, (2, n, sizes.max() - 1))
    offsets *= draw(st.sampled_from([0, 1]))
    distances *= draw(st.sampled_from([0, 1, 500]))
    errors = rng.normal(
        draw(st.sampled_from([0, math.pi])), draw(st.sampled_from([0, 0.01, 0.3, 9])), n
    )
    errors[: draw(st.integers(0, 2))] = math.pi
    step = draw(st.sampled_from([0, math.radians(1), math.pi / 2]))
    return Trials(
        np.round(errors / step) * step if step else errors,
        sizes,
        offsets,
        distances,
        resolution=step,
    )


@pytest.mark.parametrize("name", MODEL_NAMES)
@settings(max_examples=25)
@given(trials=awkward_trials())
def test_a_cell_gets_a_legal_fit_or_a_reason(name, trials):
    model, (cell,) = get_model(name), fitted(name, trials, [], intervals=True)
    assert cell.done and bool(cell.problem) != bool(cell.values)
    if cell.problem:
        return
    model.check(cell.complete)
    shortfall = cell.log_likelihood - log_likelihood(model, cell.complete, trials)
    # Values that stand for guessing lie within half of chi-square's 95% point of the maximum.
    assert -1e-4 < shortfall < (4.75 if cell.guessing else 1e-4)
    assert np.allclose(source_probabilities(model, cell.complete, trials).sum(axis=1), 1)
    for key, (low, high) in cell.intervals.items():
        assert 0 <= low <= {**cell.values, **cell.derived}[key] <= high
