import math

import numpy as np
import pytest

from cogscope.inference import scoring
from cogscope.memory import MODEL_NAMES, Trials, get_model
from cogscope.memory import predictions as evaluate
from cogscope.memory.closest import closest
from cogscope.memory.models import Display
from cogscope.numerics.jobs import finish
from cogscope.numerics.streams import Stream
from tests.memory.fitting.simulated import TYPICAL, fitted, people

X = np.radians(np.arange(-180, 180, 3.0))
every_model = pytest.mark.parametrize("name", MODEL_NAMES)


def displays(trials):
    rows = zip(trials.set_sizes, trials.offsets, trials.distances, strict=True)
    return [
        Display(offsets[: size - 1], distances[: size - 1]) for size, offsets, distances in rows
    ]


@every_model
def test_sums_over_trials_agree_with_the_model_trial_by_trial(name):
    model, values, trials = get_model(name), TYPICAL[name], people("imm_full", 1, 24)
    each = displays(trials)
    parts = [model.components(values, *pair) for pair in zip(trials.errors, each, strict=True)]
    sources = np.array([[p.target, p.non_targets.sum(), p.guess] for p in parts])
    densities = sources.sum(axis=1)
    assert scoring.log_likelihood(model, values, trials) == pytest.approx(np.log(densities).sum())
    assert np.allclose(
        evaluate.source_probabilities(model, values, trials), sources / densities[:, None]
    )
    mean = np.mean([model.density(values, X, display) for display in each], axis=0)
    assert np.allclose(evaluate.predicted(model, values, trials, X), mean, rtol=1e-3)
    around = [
        model.density(values, X + offset, shown) for shown in each for offset in shown.offsets
    ]
    actual = evaluate.predicted_around_non_targets(model, values, trials, X)
    assert np.allclose(actual, np.mean(around, axis=0), rtol=0.05 if name == "tcc" else 1e-3)


def test_source_probabilities_average_to_the_fitted_weights():
    trials = people("mixture3p", 1, 300)
    (cell,) = fitted("mixture3p", trials)
    shares = evaluate.source_probabilities(get_model("mixture3p"), cell.values, trials).mean(axis=0)
    expected = [cell.values["p_mem"], cell.values["p_nt"], cell.derived["p_guess"]]
    assert shares == pytest.approx(expected, abs=1e-4)


def test_a_surface_is_minus_infinity_where_weights_conflict():
    model, trials = get_model("mixture3p"), people("mixture3p", 1, 50)
    values = {"p_mem": np.array([0.5, 0.9]), "p_nt": 0.2, "kappa": 8}
    single = scoring.log_likelihood(model, {**values, "p_mem": 0.5}, trials)
    assert scoring.log_likelihood(model, values, trials) == pytest.approx([single, -math.inf])
    assert scoring.log_likelihood(model, {**values, "p_mem": 0.9}, trials) == -math.inf


def weighted_grid(name):
    display = Display(np.array([2.0, -1.0, 0.7]), np.array([0.5, 2.0, 1.0]))
    weights = get_model(name).density(TYPICAL[name], X, display) * math.radians(3)
    offsets, distances = (np.tile(part, (X.size, 1)) for part in display)
    return Trials(X, np.full(X.size, 4), offsets, distances, weights=weights)


@every_model
def test_a_model_is_closest_to_itself(name):
    grid, model = weighted_grid(name), get_model(name)
    entropy = grid.weights @ np.log(grid.weights / math.radians(3))
    slack = 0.01 if name == "tcc" else 1e-7  # every third option is a rough sum of a cusp
    for start in (None, model.start):
        assert finish(closest(model, grid, start)).log_likelihood == pytest.approx(
            entropy, abs=slack
        )


def test_the_mixture_finds_guesses_in_a_model_that_has_none():
    found = finish(closest(get_model("mixture2p"), weighted_grid("variable_precision")))
    assert found.values["p_mem"] < 0.9


@pytest.mark.parametrize("varying", [(), ("mu",), ("first", "last")])
@every_model
def test_predictions_follow_a_bias_and_values_that_vary_by_trial(name, varying):
    model, trials = get_model(name).freeing(["mu"]), people("imm_full", 1, 40)
    values = TYPICAL[name] | ({"mu": 0.3} if model.biased else {})
    names = {"first": model.parameters[0].name, "last": [*TYPICAL[name]][-1], "mu": "mu"}
    for varied in {names[each] for each in varying} & values.keys():
        values[varied] = values[varied] * np.linspace(0.5, 1, trials.size)
    each = [
        ({n: np.broadcast_to(v, trials.size)[row] for n, v in values.items()}, display)
        for row, display in enumerate(displays(trials))
    ]
    mean = np.mean([model.density(own, X, display) for own, display in each], axis=0)
    assert np.allclose(evaluate.predicted(model, values, trials, X), mean, rtol=2e-3)
    around = [model.density(own, X + to, shown) for own, shown in each for to in shown.offsets]
    actual = evaluate.predicted_around_non_targets(model, values, trials, X)
    assert np.allclose(actual, np.mean(around, axis=0), rtol=0.05 if name == "tcc" else 2e-3)
    parts = [
        model.components(own, x, shown) for x, (own, shown) in zip(trials.errors, each, strict=True)
    ]
    sources = np.array([[p.target, p.non_targets.sum(), p.guess] for p in parts])
    actual = evaluate.source_probabilities(model, values, trials)
    assert np.allclose(actual, sources / sources.sum(axis=1, keepdims=True))


@every_model
def test_simulating_a_design_gives_each_trial_its_own_values_and_display(name):
    model, trials = (
        get_model(name).freeing(["mu"]),
        people("imm_full", 1, 40)._replace(resolution=0),
    )
    scale = np.random.default_rng(1).choice([0.5, 0.7, 1], trials.size)
    values = {n: v * scale for n, v in (TYPICAL[name] | {"mu": 0.3}).items()}
    values = {p.name: values[p.name] for p in model.parameters}
    uniforms = Stream(5).random((2, trials.size))
    wanted = [
        model.sample({n: v[row] for n, v in values.items()}, uniforms[:, [row]], display)[0]
        for row, display in enumerate(displays(trials))
    ]
    assert np.allclose(model.simulate(values, trials, Stream(5)).errors, wanted, atol=1e-6)
