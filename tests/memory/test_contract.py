"""What every model must do, on cases drawn from its own declarations."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from cogscope.errors import InputError
from cogscope.memory.models import MODEL_NAMES, Display, get_model
from cogscope.memory.trials import Trials
from cogscope.numerics.streams import Stream

STEP = 2 * math.pi / 14_400
GRID = (np.arange(14_400) + 0.5) * STEP - math.pi
DISPLAY = Display(np.array([2.0, -1.0, 0.4]), np.array([0.5, 2.0, 1.0]))


def variants():
    for name in MODEL_NAMES:
        choices = get_model(name).choices
        for options in itertools.product(*choices.values()):
            model = get_model(name, **dict(zip(choices, options, strict=True)))
            yield pytest.param(model, id="-".join((name, *options)))


every_model = pytest.mark.parametrize("model", list(variants()))


@st.composite
def cases(draw, model):
    values = {
        p.name: p.from_slider(draw(st.floats(*map(p.to_slider, p.slider))))
        for p in model.parameters + model.fixed
    }
    assume(not model.conflict(values))
    others = draw(st.integers(0, 7))
    offsets, distances = (
        np.array(draw(st.lists(st.floats(low, 3.14), min_size=others, max_size=others)))
        for low in (-3.14, 0)
    )
    return values, Display(offsets, distances)


def corners(model, ends):
    declared = model.parameters + model.fixed
    for corner in itertools.product(*map(ends, declared)):
        values = {p.name: value for p, value in zip(declared, corner, strict=True)}
        if not model.conflict(values):
            yield values


def distance_of_sample(model, values, display):
    """Kolmogorov's statistic, for uniform numbers spread so evenly that chance adds little."""
    count = np.arange(20_000)
    uniforms = np.array([(count + 0.5) / count.size, (count * (math.sqrt(5) - 1) / 2 + 0.3) % 1])
    draws = np.sort(model.sample(values, uniforms, display))
    assert draws[0] >= -math.pi and draws[-1] <= math.pi
    shares = np.searchsorted(draws, GRID + STEP / 2) / draws.size
    return np.abs(shares - model.density(values, GRID, display).cumsum() * STEP).max()


@every_model
@given(data=st.data())
def test_density_is_a_periodic_sum_of_components_with_area_1(model, data):
    values, display = data.draw(cases(model))
    parts, weights = model.components(values, GRID, display), model.weights(values, display)
    assert parts.density.sum() * STEP == pytest.approx(1, abs=1e-8)
    assert parts.target.sum() * STEP == pytest.approx(weights.target, abs=1e-8)
    assert parts.non_targets.sum(axis=1) * STEP == pytest.approx(weights.non_targets, abs=1e-8)
    assert parts.guess.sum() * STEP == pytest.approx(weights.guess, abs=1e-8)
    some, density = GRID[::97], parts.density[::97]
    assert np.allclose(model.density(values, some - 4 * math.pi, display), density, 1e-8, 1e-290)
    assert np.allclose(np.exp(model.log_density(values, some, display)), density, 1e-9, 1e-290)


@every_model
@given(data=st.data())
def test_sampler_agrees_with_density(model, data):
    assert distance_of_sample(model, *data.draw(cases(model))) < 0.002


@every_model
def test_sampler_agrees_with_density_in_the_sliders_corners(model):
    for values in corners(model, lambda p: p.slider):
        assert distance_of_sample(model, values, DISPLAY) < 0.002, values


def test_sampler_agrees_with_density_when_nearly_all_responses_are_swaps():
    values = {"p_mem": 0.05, "p_nt": 0.9, "kappa": 20}
    assert distance_of_sample(get_model("mixture3p"), values, DISPLAY) < 0.002


@every_model
@pytest.mark.parametrize("display", [Display(), DISPLAY], ids=["alone", "among four"])
def test_everything_is_finite_at_the_edges_of_the_domain(model, display):
    x = np.array([0, 1e-9, 0.3, math.pi, -math.pi])

    def ends(p):
        return (*([] if p.above_low else [p.domain[0]]), p.domain[0] + 1e-300, p.start, p.domain[1])

    for values in corners(model, ends):
        assert np.isfinite(model.log_density(model.check(values), x, display)).all(), values
        assert np.isfinite(model.density(values, x, display)).all(), values
        assert np.isfinite(model.sample(values, Stream(1).random((2, 9)), display)).all(), values


@every_model
def test_a_batch_gives_what_its_rows_give_alone(model):
    names = [p.name for p in model.parameters]
    rows = [{name: model.start[name] * factor for name in names} for factor in (0.3, 1, 1.4)]
    batch = {name: np.array([[row[name]] for row in rows]) for name in names}
    uniforms = Stream(2).random((2, 3, 50))
    for index, row in enumerate(rows):
        alone = model.density(row, GRID[::100], DISPLAY)
        assert np.allclose(model.density(batch, GRID[::100], DISPLAY)[index], alone, rtol=1e-6)
        alone = model.sample(row, uniforms[:, index], DISPLAY)
        assert np.allclose(model.sample(batch, uniforms, DISPLAY)[index], alone, atol=1e-6)


@every_model
def test_noise_reads_only_the_parameters_declared_for_it(model):
    few = {name: model.start[name] for name in model.noise_parameters}
    gap = np.array([0.1])
    assert model.log_noise(few, gap, 2) == model.log_noise(model.start, gap, 2)


@every_model
def test_search_coordinates_lead_back_to_the_values(model):
    search = model.search(model, Trials(np.zeros(1)))
    for start, lead in itertools.product(search.starts((1, 3)), ["", *search.names]):
        assert search.decode(search.encode(start.values, lead), lead) == pytest.approx(start.values)


@every_model
@pytest.mark.parametrize("bad", [-1, math.nan, math.inf, "high"])
def test_an_illegal_value_is_refused_with_its_rule(model, bad):
    for parameter in model.parameters + model.fixed:
        with pytest.raises(InputError, match=f"^{parameter.name} must be"):
            model.check({**model.start, parameter.name: bad})
