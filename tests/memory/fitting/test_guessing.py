import math

import numpy as np
import pytest

from cogscope.inference.scoring import log_likelihood
from cogscope.memory import MODEL_NAMES, get_model
from cogscope.memory.models import base
from cogscope.memory.predictions import source_probabilities
from tests.memory.fitting.simulated import TYPICAL, fitted, people

UNIFORM = -math.log(2 * math.pi)


def guessers(name, count, n, seed=1):
    errors = np.random.default_rng(seed).uniform(-math.pi, math.pi, count * n)
    return people(name, count, n)._replace(errors=errors)


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_a_models_values_for_guessing_give_a_flat_density(name):
    model, trials = get_model(name), people(name, 1, 40)
    values = TYPICAL[name] | model.guessing()
    model.check(values)
    # A capacity cannot be exactly 0.
    slack = 1 if "K" in values else 1e-6
    assert log_likelihood(model, values, trials) == pytest.approx(40 * UNIFORM, abs=slack)


def test_without_background_activation_guessing_is_no_precision():
    model = get_model("imm_abc", b=0)
    values = TYPICAL["imm_abc"] | model.guessing()
    assert log_likelihood(model, values, people("imm_abc", 1, 40)) == pytest.approx(40 * UNIFORM)


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_guessers_are_flagged_and_predicted_to_guess(name):
    model, trials = get_model(name), guessers(name, 60, 100)
    cells = fitted(name, trials)
    assert np.mean([cell.guessing for cell in cells]) >= 0.93
    assert all(("guessing" in cell.all_flags) == cell.guessing for cell in cells)
    if model.guesses:
        from_memory = [
            1 - source_probabilities(model, cell.complete, trials.select(cell.rows))[:, 2].mean()
            for cell in cells
        ]
        assert np.mean(from_memory) < 0.1


@pytest.mark.parametrize("name", ["mixture2p", "mixture3p"])
@pytest.mark.parametrize("n", [40, 100, 400])
def test_every_thirty_guessers_guess_more_than_85_times_in_100(name, n):
    shares = [cell.derived["p_guess"] for cell in fitted(name, guessers(name, 150, n))]
    assert np.reshape(shares, (5, 30)).mean(axis=1).min() > 0.85


def test_a_guesser_keeps_the_maximised_likelihood_and_an_interval_around_the_estimate(monkeypatch):
    trials = guessers("mixture2p", 20, 100)
    with monkeypatch.context() as patch:
        patch.setattr(base, "_WIDE", math.inf)
        maxima = [cell.complete for cell in fitted("mixture2p", trials)]
    cells = fitted("mixture2p", trials, intervals=True)
    assert any(c.values["p_mem"] == 0 and c.log_likelihood > 100 * UNIFORM + 0.2 for c in cells)
    for cell, plain, maximum in zip(cells, fitted("mixture2p", trials), maxima, strict=True):
        best = log_likelihood(get_model("mixture2p"), maximum, trials.select(cell.rows))
        assert cell.log_likelihood == pytest.approx(best)
        assert cell.intervals["p_mem"][0] <= cell.values["p_mem"] <= cell.intervals["p_mem"][1]
        assert (cell.values, cell.all_flags) == (plain.values, plain.all_flags)


@pytest.mark.parametrize("name", ["mixture2p", "mixture3p"])
@pytest.mark.parametrize(("p_mem", "kappa", "n"), [(0.15, 8, 200), (0.4, 8, 30), (0.9, 1, 200)])
def test_weak_memory_is_not_erased_and_its_intervals_cover(name, p_mem, kappa, n):
    trials = people("mixture3p", 200, n, {"p_mem": p_mem, "p_nt": 0, "kappa": kappa})
    cells = fitted(name, trials, intervals=True)
    assert np.mean([cell.values["p_mem"] == 0 for cell in cells]) < 0.07
    ends = np.array([cell.intervals["p_mem"] for cell in cells])
    assert np.mean((ends[:, 0] <= p_mem) & (p_mem <= ends[:, 1])) > 0.91
