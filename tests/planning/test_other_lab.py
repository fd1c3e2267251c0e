"""The planner serves a lab that it has never heard of."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from cogscope.numerics.jobs import finish
from cogscope.pages.planner.fields import Span
from cogscope.planning.confusion import Confusion
from cogscope.planning.precision import Precision
from cogscope.planning.recovery import Recovery
from cogscope.planning.scenario import Scenario
from tests import toy_lab
from tests.driver import Driver
from tests.pages.test_planner import QUESTIONS, SMALL, downloaded
from tests.toy_lab import CRITERION, PLANNING, Unit, Wide

HUNDRED = Scenario.typical(PLANNING, Unit(), 25, blocks=4)


def ran(simulation):
    finish(simulation.running())
    return simulation


def test_a_negative_mean_comes_back_with_its_standard_error():
    found = ran(Recovery(HUNDRED, 600)).summary(0, 0)
    assert found.rmse.mean == pytest.approx(0.1, rel=0.1)
    assert found.coverage.low < 0.95 < found.coverage.high


@pytest.mark.parametrize("truth", [(-1, -0.5), (0, 0)])
def test_trials_needed_follow_the_normal_formula_beyond_the_curve(truth):
    simulation = ran(Precision(HUNDRED._replace(ranges={"criterion": truth}), 400))
    assert not simulation.limits.any()
    expected = (stats.norm.ppf(0.95) / 0.02) ** 2 / 4
    assert simulation.needed(0, 0, 0.02).mean == pytest.approx(expected, rel=0.25)


def test_a_needless_parameter_wins_as_often_as_chi_squared_says():
    shares = np.array(ran(Confusion(HUNDRED, [Unit(), Wide()], 500)).wins("aic"))[..., 0]
    assert shares[:, 1] == pytest.approx([stats.chi2.sf(2, 1), 1], abs=0.05)


def test_choosing_a_lab_gives_its_fields_and_a_link_that_answers_every_question(monkeypatch):
    toy_lab.install(monkeypatch)
    driver = Driver("planner")
    assert "Ratings" in driver.text("design") and driver.fragment == ""
    driver.type("lab", "toy")
    assert driver.fragment == "lab=toy" and "set size" not in driver.text().lower()
    driver = Driver("planner", f"lab=toy&{SMALL}&true_criterion=-2+to+-1&criterion=bic&blocks=2")
    for question in QUESTIONS:
        driver.type("question", question)
        driver.finish_work()
        assert "20 of 20" in driver.text() and not driver.page.notice
        assert "set_size" not in downloaded(driver)[0]
    driver.type("question", "recovery")
    assert all(-2 < float(row["criterion_true"]) < -1 for row in downloaded(driver))
    assert Driver("planner", driver.fragment).page.state == driver.page.state


def test_a_models_name_picks_its_lab_unless_the_link_names_another(monkeypatch):
    toy_lab.install(monkeypatch)
    assert Driver("planner", "model=wide").page.state["lab"] == "toy"
    page = Driver("planner", "lab=toy&model=sdm").page
    assert page.state["model"] == "unit" and "model=sdm" in page.notice


@settings(derandomize=True, max_examples=60)
@given(st.floats(-1e20, 1e20), st.floats(-1e20, 1e20), st.sampled_from([" to ", "-", " – ", ".."]))
def test_a_range_may_have_negative_ends(one, other, between):
    text = between.join(map(CRITERION.format, (one, other)))
    assert Span("", "", (0, 1), CRITERION).parse(text) == (min(one, other), max(one, other))


def test_a_parameter_without_limits_states_none():
    assert CRITERION.rule == "criterion must be a number."
