"""What every model page has, seen on the three-parameter mixture."""

import math

import numpy as np
import pytest
from scipy import special, stats

from tests.driver import Driver
from tests.pages.memory.explorers.states import mark


def opened(link=""):
    return Driver("mixture3p", link)


def press(driver, dot, key, shift=False):
    driver.send("move_colour", name="wheel", phase="key", value=dot, key=key, shift=shift)


def test_the_start():
    driver = opened()
    expected = "Target 0.33. Non-targets 0.11, 0.11, 0.11. Guessing 0.34."
    assert driver.view["weights"].summary == expected
    assert driver.text("peak") == "Density at the target 0.41"
    assert driver.text("conversions") == "thetat −0.03 thetant −0.03 kappa as SD 21.9°"
    assert driver.page.offsets == (90, 180, -90)
    assert driver.fragment == ""


def test_the_sliders_have_bmms_ranges():
    html = opened().html()
    assert 'min="-1.0" max="5.0" step="0.01" value="2.0" id="slider-kappa"' in html
    assert 'min="0" max="1" step="0.01" value="0.33" id="slider-p_nt"' in html


def test_a_higher_kappa_lifts_the_peak_and_leaves_the_start_curve_and_the_weights():
    driver = opened()
    weights = driver.view["weights"]
    driver.type("kappa", 20.1)
    assert driver.text("peak").endswith("0.64")
    start = mark(driver, "distribution", "Start values")
    assert (start.dash, round(start.y.max(), 2)) == ("dashed", 0.41)
    assert driver.view["weights"] is weights


def test_a_new_set_size_spaces_the_colours_evenly_and_so_does_the_button():
    driver = opened("colours=10,20,30")
    driver.slide("set_size", 8)
    assert driver.page.offsets == (45, 90, 135, 180, -135, -90, -45)
    assert driver.view["weights"].summary.count("0.05") == 7
    press(driver, "1", "ArrowRight")
    driver.send("even")
    assert driver.fragment == "set_size=8"


def test_the_components_are_stacked_on_the_guessing_floor():
    driver = opened("p_mem=0.5&p_nt=0.3&colours=40,-100,170")
    guess, swaps, target = (
        mark(driver, "distribution", name) for name in ("Guessing", "Non-targets", "Target")
    )
    assert guess.high == swaps.low == pytest.approx(0.2 / (2 * math.pi))
    assert swaps.high is target.low
    areas = [np.trapezoid(m.high - m.low, np.radians(m.x)) for m in (swaps, target)]
    assert areas == pytest.approx([0.3, 0.5])


@pytest.mark.parametrize(("moved", "other"), [("p_mem", "p_nt"), ("p_nt", "p_mem")])
def test_a_probability_stops_where_the_other_leaves_no_room(moved, other):
    driver = opened()
    driver.slide(moved, 0.9)
    assert (driver.page.state[moved], driver.page.state[other]) == (0.67, 0.33)
    assert not driver.page.refused
    assert driver.view["weights"].summary.endswith("Guessing 0.00.")
    assert driver.text("conversions").startswith("thetat ∞ thetant ∞")


@pytest.mark.parametrize(("kappa", "peak"), [(800, "11.28"), (0, "0.16"), (1e6, "398.94")])
def test_a_typed_kappa_may_lie_beyond_the_slider(kappa, peak):
    driver = opened("p_mem=1&p_nt=0")
    driver.type("kappa", kappa)
    assert driver.text("peak").endswith(f" {peak}")
    curve = mark(driver, "distribution", "All responses")
    assert np.trapezoid(curve.y, np.radians(curve.x)) == pytest.approx(1, abs=1e-3)
    assert curve.y.max() < driver.view["distribution"].y.high


def test_one_item_shares_the_swaps_out_as_bmm_does():
    driver = opened(f"set_size=1&p_mem={1 / 3}&p_nt={1 / 3}")
    assert driver.view["weights"].summary == "Target 0.50. Guessing 0.50."
    series = ("Target", "All non-targets", "One non-target", "Guessing")
    across = np.array([mark(driver, "across", name).y for name in series])
    np.testing.assert_allclose(across[:, 0], [0.5, 0, np.nan, 0.5])
    np.testing.assert_allclose(across[:, 7], [1 / 3, 1 / 3, 1 / 21, 1 / 3])
    assert next(m.x for m in driver.view["across"].marks if "now" in map(str, m)) == 1


def test_the_axis_holds_still_during_a_drag_but_not_while_typing():
    driver = opened()
    top = driver.view["distribution"].y.high
    driver.slide("kappa", 5, phase="input")
    assert driver.view["distribution"].y.high == top < driver.page.peak
    driver.slide("kappa", 5)
    assert driver.view["distribution"].y.high > driver.page.peak
    driver.send("set", name="kappa", value="9000", phase="input")
    assert driver.view["distribution"].y.high > driver.page.peak


def test_a_dot_follows_a_drag_and_the_arrow_keys():
    driver = opened()
    driver.point("wheel", "down", 0.6, 0, value="1")
    driver.point("wheel", "move", -0.5, 0.5, value="1")
    driver.point("wheel", "up", -0.5, 0.5, value="1")
    press(driver, "2", "ArrowRight")
    press(driver, "3", "ArrowDown", shift=True)
    assert driver.fragment == "colours=-45,-175,-91"


def test_two_taps_move_a_dot_and_one_moves_nothing():
    driver = opened()
    for dot, x, y in (("", 0.1, 0.1), ("2", 0, -0.6), ("", 0.5, 0.5), ("", -0.5, 0.5)):
        driver.point("wheel", "down", x, y, value=dot)
        driver.point("wheel", "up", x, y, value=dot)
    assert driver.page.offsets == (90, 45, -90)


def test_a_sample_keeps_its_random_numbers_until_a_new_one_is_asked_for():
    driver = opened("simulate=1")
    first = driver.page.sample
    driver.type("kappa", 7.5)
    assert 0 < np.abs(np.angle(np.exp(1j * (driver.page.sample - first)))).max() < 0.05
    driver.type("p_mem", 0.34)
    assert np.mean(np.abs(driver.page.sample - first) > 0.05) < 0.08
    before = driver.page.sample
    driver.type("trials", 100_000)
    np.testing.assert_array_equal(driver.page.sample[:1000], before)
    driver.send("resample")
    assert np.mean(np.abs(driver.page.sample[:1000] - before) > 0.05) > 0.9


def test_the_bars_are_ten_degrees_wide_and_on_the_scale_of_the_density():
    driver = opened("simulate=1&trials=10&seed=3")
    bars = mark(driver, "distribution", "Simulated trials")
    counts, edges = np.histogram(driver.page.sample, 36, (-math.pi, math.pi), density=True)
    np.testing.assert_allclose(bars.y1, counts)
    np.testing.assert_allclose((bars.x0 + bars.x1) / 2, np.degrees(edges[:-1]) + 5)


def test_the_table_sets_the_sample_beside_what_is_expected():
    driver = opened("simulate=1&trials=500&p_mem=1&p_nt=0&kappa=3")
    errors = np.degrees(driver.page.sample)
    sd = math.degrees(math.sqrt(-2 * math.log(special.i1(3) / special.i0(3))))
    spread = math.degrees(stats.circstd(driver.page.sample))
    sample = f"Sample {np.abs(errors).mean():.1f}° {spread:.1f}° {np.mean(abs(errors) <= 20):.1%}"
    assert f"° {sd:.1f}° " in driver.text("summary").removesuffix(sample)
    assert driver.text("summary").endswith(sample)


@pytest.mark.parametrize(
    ("feature", "row"), [("colour", "90.0° > 140° 11.1%"), ("orientation", "45.0° > 70° 22.2%")]
)
def test_the_sd_of_pure_guessing_is_shown_as_a_bound(feature, row):
    assert f"Expected {row}" in opened(f"p_mem=0&p_nt=0&feature={feature}").text("summary")


def test_orientations_are_doubled_for_the_model_and_halved_for_the_reader():
    driver = opened("set_size=2&colours=4&feature=orientation")
    assert driver.view["wheel"].summary == "Non-targets lie at 2 degrees from the target."
    assert driver.page.display().offsets == (math.radians(4),)
    assert driver.page.peak == opened("set_size=2&colours=4").page.peak
    assert driver.text("conversions").endswith("kappa as SD 10.9°")
    assert mark(driver, "distribution", "All responses").x[[0, -1]] == pytest.approx((-90, 90))
    press(driver, "1", "ArrowLeft")
    assert "lie at -3 degrees" in driver.view["wheel"].summary


def test_the_link_holds_the_whole_state_and_reset_empties_it():
    driver = opened()
    for name, value in (("p_nt", 0.1), ("kappa", 12), ("set_size", 3), ("feature", "orientation")):
        driver.type(name, value)
    press(driver, "1", "ArrowUp")
    driver.send("resample")
    assert opened(driver.fragment).html() == driver.html()
    assert "seed=" in driver.fragment
    driver.send("reset")
    assert driver.fragment == ""
    assert driver.html() == opened().html()


@pytest.mark.parametrize(
    ("name", "typed", "rule"),
    [
        ("kappa", "-1", "kappa must be a number from 0 to 1,000,000."),
        ("kappa", "", "kappa must be a number from 0 to 1,000,000."),
        ("p_mem", "1.2", "p_mem must be a number from 0 to 1."),
        ("p_mem", "0.8", "p_mem and p_nt must not add up to more than 1."),
        ("set_size", "2.5", "set_size must be a whole number from 1 to 8."),
        ("trials", "9", "trials must be a whole number from 10 to 100,000."),
    ],
)
def test_a_bad_value_is_flagged_at_its_field_and_the_last_figure_stays(name, typed, rule):
    driver = opened("kappa=12&colours=10,20,30")
    before = driver.html("distribution"), driver.fragment
    driver.type(name, typed)
    assert rule in driver.text(name)
    assert 'aria-invalid="true"' in driver.html(name)
    assert (driver.html("distribution"), driver.fragment) == before
    driver.type(name, driver.page.state[name])
    assert "aria-invalid" not in driver.html()


@pytest.mark.parametrize(
    ("link", "kept", "named"),
    [
        ("kappa=12&p_mem=abc&x=1", "kappa=12", ["p_mem=abc", "x=1"]),
        ("p_mem=0.6&p_nt=0.6", "p_mem=0.6", ["p_nt=0.6", "more than 1"]),
        ("set_size=3&colours=10,20,30", "set_size=3", ["one value for each non-target"]),
        ("colours=10,20,999&feature=size&seed=4", "seed=4", ["-180 to 180", "feature=size"]),
        ("kappa=<b>nan</b>&p_nt=0.1", "p_nt=0.1", ["kappa=<b>nan</b>"]),
    ],
)
def test_a_damaged_link_applies_what_is_valid_and_says_what_it_ignored(link, kept, named):
    driver = opened(link)
    assert driver.fragment == kept
    assert all(part in driver.text("notice") for part in named)
