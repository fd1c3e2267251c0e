"""What each page adds for its own model."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cogscope.pages.memory.slots.sharing import deal, slots_held
from tests.driver import Driver
from tests.memory.von_mises import information, von_mises
from tests.pages.memory.explorers.states import mark


def test_the_chance_of_a_guess_follows_from_bayes_rule():
    line = mark(Driver("mixture2p", "p_mem=0.7&kappa=4"), "guesses", "Chance that it was a guess")
    guess = 0.3 / (2 * math.pi)
    np.testing.assert_allclose(line.y, guess / (guess + 0.7 * von_mises(np.radians(line.x), 0, 4)))


def test_the_interference_model_at_its_start():
    driver = Driver("imm")
    assert driver.page.display().distances == pytest.approx((math.pi / 2, math.pi, math.pi / 2))
    assert driver.view["weights"].summary.startswith("Target 0.31.")
    assert driver.view["weights"].summary.endswith("Guessing 0.15.")
    near, far = 1 + math.exp(-math.pi / 2), 1 + math.exp(-math.pi)
    assert mark(driver, "activation", "Items").y == pytest.approx([2, near, far, near])
    assert (np.diff(mark(driver, "across", "Target").y) < 0).all()


@pytest.mark.parametrize(("version", "absent"), [("bsc", "a"), ("abc", "s")])
def test_a_version_shows_only_its_own_sliders(version, absent):
    driver = Driver("imm")
    assert f'name="{absent}"' in driver.html()
    driver.type("version", version)
    assert f'name="{absent}"' not in driver.html()
    assert driver.page.model.name == f"imm_{version}"


def test_activations_that_are_all_zero_are_refused():
    driver = Driver("imm", "c=0&a=0")
    before = driver.html("distribution")
    driver.type("b", 0)
    assert "At least one of c, a and b must be above 0." in driver.text("b")
    assert driver.html("distribution") == before
    assert "b=0" in Driver("imm", "c=0&a=0&b=0").text("notice")
    driver = Driver("imm", "c=0&b=0")
    driver.type("version", "bsc")
    assert "At least one of c and b" in driver.text("version")


def test_items_move_around_the_circle_and_distances_are_the_shorter_arcs():
    driver = Driver("imm")
    driver.point("display", "move", -0.3, 0.3, value="1")
    driver.point("display", "move", 0, -1, value="0")
    assert driver.fragment == "angles=180,-45,180,-90"
    assert np.degrees(driver.page.display().distances) == pytest.approx([135, 0, 90])


def test_items_move_freely_in_the_square_and_stay_inside():
    driver = Driver("imm", "arrangement=square&set_size=2")
    driver.point("display", "move", 5, -0.25, value="1")
    driver.send("move_place", name="display", phase="key", value="0", key="ArrowUp")
    assert driver.page.state["points"] == (0, 0.1, 1, -0.25)
    assert driver.page.display().distances == pytest.approx([math.hypot(1, 0.35)])


@pytest.mark.parametrize("arrangement", ["circle", "square"])
def test_scatter_spacing_and_equidistant(arrangement):
    driver = Driver("imm", f"set_size=8&arrangement={arrangement}")
    start = driver.fragment
    driver.send("scatter")
    scattered = np.array(driver.page.display().distances)
    assert scattered.min() > 0.2
    assert Driver("imm", driver.fragment).page.display() == driver.page.display()
    driver.slide("spacing", 0.5)
    assert driver.page.display().distances == pytest.approx(scattered / 2)
    # A drag moves one item, and leaves the others where the spacing put them.
    driver.point("display", "move", 0.1, 0.9, value="1")
    assert driver.page.display().distances[1:] == pytest.approx(scattered[1:] / 2, abs=2e-3)
    driver.send("equidistant")
    assert driver.fragment == start
    driver.send("scatter")
    driver.slide("set_size", 3)
    assert len(set(np.round(driver.page.display().distances, 9))) == 1


def test_places_that_do_not_match_the_set_size_are_ignored():
    notice = Driver("imm", "angles=0,10&points=0,0").text("notice")
    assert "one value for each item" in notice
    assert "an x and a y" in notice


def test_the_other_scale_of_c_gives_the_same_curve():
    driver = Driver("sdm", "c=4&kappa=3")
    before, start = driver.page.curve.density, mark(driver, "distribution", "Start values").y
    driver.type("parametrization", "bessel")
    assert driver.page.state["c"] == pytest.approx(4.22004866711, abs=1e-4)
    assert driver.text("conversions") == "c as sqrtexp 4.00 c as bessel 4.22"
    np.testing.assert_allclose(driver.page.curve.density, before, rtol=1e-4)
    np.testing.assert_allclose(mark(driver, "distribution", "Start values").y, start)


def test_the_density_is_the_exponential_of_the_activation():
    driver = Driver("sdm", "c=3&kappa=2")
    ratio = driver.page.curve.density / np.exp(mark(driver, "activation", "Activation").y)
    np.testing.assert_allclose(ratio, ratio[0])


@given(st.floats(0.01, 50), st.integers(1, 8), st.booleans())
def test_the_picture_deals_out_every_slot_as_evenly_as_can_be(capacity, set_size, averaging):
    held = slots_held(capacity, set_size, averaging)
    assert sum(share for _, share in deal(capacity, set_size, averaging)) == pytest.approx(capacity)
    assert sum(held) == pytest.approx(capacity if averaging else min(capacity, set_size))
    assert max(held) - min(held) <= 1 + 1e-9
    assert np.minimum(held, 1).mean() == pytest.approx(min(1, capacity / set_size))


@pytest.mark.parametrize("rule", ["information", "kappa"])
def test_averaging_narrows_the_errors_up_to_capacity_and_then_levels_off(rule):
    link = f"version=averaging&averaging={rule}&K=3.5&kappa=2"
    sds = mark(Driver("slots", link), "spread", "Answers from memory").y
    expected = [
        Driver("slots", f"{link}&set_size={n}").page.expected.circular_sd for n in (1, 2, 3)
    ]
    assert sds[:3] == pytest.approx(np.degrees(expected), abs=0.01)
    assert (np.diff(sds[:4]) > 0).all()
    assert sds[3:] == pytest.approx(sds[3])


def test_the_curve_of_precision_is_the_gamma_density_on_a_log_axis():
    line = mark(Driver("variable-precision", "kappa=5&tau=3"), "precision", "Relative frequency")
    heights = stats.gamma.pdf(line.x, information(5) / 3, scale=3) * line.x
    np.testing.assert_allclose(line.y, heights / heights.max(), atol=1e-12)


def test_the_winners_of_single_trials_follow_the_curve():
    page, winners = Driver("tcc", "d=2").page, []
    for trial in range(1, 3001):
        page.set("trial", trial)
        winners.append(page.winner)
    assert np.abs(winners).mean() == pytest.approx(page.expected.mean_absolute, abs=0.03)


def test_a_trial_keeps_its_noise_until_another_is_asked_for():
    driver = Driver("tcc")

    def noise():
        strokes = mark(driver, "signals", "This trial")
        assert mark(driver, "signals", "Winner").y == strokes.y1.max()
        return strokes.y1 - strokes.y0

    first = noise()
    driver.slide("d", 2)
    np.testing.assert_allclose(noise(), first, atol=1e-12)
    driver.send("next_trial")
    assert abs(np.corrcoef(noise(), first)[0, 1]) < 0.2
    assert "trial=2" in driver.fragment
