"""Models imitating each other, and the page that shows it."""

import math
import re

import numpy as np
import pytest
from scipy import optimize, stats

from cogscope.memory.closest import closest
from cogscope.memory.imitation import ERRORS
from cogscope.memory.models import MODEL_NAMES, get_model
from cogscope.memory.trials import Trials
from cogscope.numerics.jobs import finish
from tests.driver import Driver
from tests.memory.von_mises import von_mises


def settled(link=""):
    driver = Driver("compare", link)
    driver.finish_work()
    return driver


def test_the_page_opens_on_a_guess_rate_where_nobody_guesses():
    assert Driver("compare").text("lesson").startswith("True guess rate none Fitted guess rate 16%")


@pytest.mark.parametrize("truth", ["variable_precision", "sdm", "tcc", "imm_full"])
def test_the_closest_mixture_is_the_one_that_scipy_finds(truth):
    page = Driver("compare", f"model={truth}").page
    density = page.model.density(page.values, ERRORS, page.display())

    def divergence(point):
        p_mem, kappa = point
        return stats.entropy(density, p_mem * von_mises(ERRORS, 0, kappa) + (1 - p_mem) / 2 / np.pi)

    best = optimize.minimize(divergence, (0.7, 10), method="Nelder-Mead", tol=1e-10)
    found = page.imitation("mixture2p")
    assert list(found.values.values()) == pytest.approx(best.x, rel=1e-3)
    assert found.divergence == pytest.approx(best.fun, rel=1e-6)
    np.testing.assert_allclose(found.density - found.difference, density, atol=1e-12)


def test_with_that_many_trials_the_truth_wins_about_95_experiments_in_100():
    found = Driver("compare").page.imitation("mixture2p")
    truth = found.density - found.difference
    counts = np.random.default_rng(1).multinomial(round(found.trials), truth / truth.sum(), 20_000)
    assert np.mean(counts @ np.log(truth / found.density) > 0) == pytest.approx(0.95, abs=0.01)


@pytest.mark.parametrize(
    ("truth", "same"),
    [
        ("slots", ("mixture2p", "mixture3p", "slots_averaging", "imm_abc")),
        ("imm_abc", ("mixture3p", "imm_full")),
        ("imm_bsc", ("imm_full",)),
    ],
)
def test_a_model_that_holds_the_truth_can_never_be_told_from_it(truth, same):
    page = Driver("compare", f"model={truth}").page
    assert [page.imitation(name).trials for name in same] == [math.inf] * len(same)
    assert page.imitation("tcc").trials < 1000


@pytest.mark.parametrize("truth", MODEL_NAMES)
def test_every_other_model_gets_a_row(truth):
    driver = settled(f"model={truth}")
    table = driver.html("imitators")
    assert [name for name in MODEL_NAMES if f'value="{name}"' not in table] == [truth]
    assert table.count(" checked") == 1
    assert "…" not in table


def test_all_imitators_follow_during_a_drag_and_end_where_a_link_would():
    driver = settled()
    before = driver.text("imitators").split("Target confusability")[1]
    # The job is stepped by hand, a little for each move, so that no clock decides the outcome.
    for move in range(400):
        driver.slide("kappa", 1 + move % 2 / 10, phase="input")
        next(driver.page.task.job)
    assert driver.text("imitators").split("Target confusability")[1] != before
    driver.slide("kappa", 1.5)
    driver.finish_work()
    assert driver.html() == settled(driver.fragment).html()


def test_a_new_truth_brings_its_own_sliders_and_keeps_the_task():
    driver = Driver("compare", "tau=3&set_size=6&imitator=sdm")
    driver.send("work")
    driver.type("model", "mixture3p")
    assert driver.fragment == "model=mixture3p&imitator=sdm&set_size=6"
    driver.slide("tau", 1)
    driver.slide("p_mem", 1)
    assert driver.page.state["p_mem"] + driver.page.state["p_nt"] == pytest.approx(1)
    driver.send("reset")
    driver.finish_work()
    assert driver.html() == settled().html()


def test_bad_input_is_refused_as_on_the_other_pages():
    driver = Driver("compare", "model=imm_full&c=0&a=0&tau=3")
    assert "tau=3" in driver.text("notice")
    driver.type("b", 0)
    assert "At least one of c, a and b" in driver.text("b")
    assert "model must be one of" in Driver("compare", "model=psychic&tau=3").text("notice")


@pytest.mark.parametrize("link", ["model=tcc&d=10", "model=mixture3p&kappa=140&colours=13,-62,171"])
def test_racing_the_starts_on_a_coarse_grid_loses_nothing(link):
    page = Driver("compare", link).page
    model, display = get_model("imm_full"), page.display()
    shares = page.model.density(page.values, ERRORS, display) * math.radians(1)
    items = (np.tile(part, (360, 1)) for part in display)
    best = finish(closest(model, Trials(ERRORS, np.full(360, 4), *items, weights=shares)))
    reached = shares @ np.log(page.imitation("imm_full").density)
    assert reached == pytest.approx(best.log_likelihood, abs=1e-8)


@pytest.mark.parametrize("capacity", [0.5, 1.5, 2.5, 3.5])
def test_an_exact_match_shows_the_true_guess_rate(capacity):
    driver = settled(f"model=slots&K={capacity}")
    rate = f"{1 - capacity / 4:.0%}"
    assert driver.text("lesson").startswith(f"True guess rate {rate} Fitted guess rate {rate}")
    assert driver.text("imitators").count(f"{rate} never") >= 4


@pytest.mark.parametrize("truth", MODEL_NAMES)
def test_every_slider_has_a_word_and_a_meaning(truth):
    driver = Driver("compare", f"model={truth}")
    for name in driver.page.values:
        assert re.fullmatch(rf"[A-Z][a-z ]+ {name} [A-Z].+\.", driver.text(name))
