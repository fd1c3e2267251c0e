"""The programs that a page shows give what the page shows."""

import html
import re

import numpy as np
import pytest

from cogscope.pages.memory.explorer.distribution import bar_heights
from tests.driver import Driver
from tests.pages.memory.explorers.bmm import run_r
from tests.pages.memory.explorers.states import STATES

NOT_IN_BMM = ("averaging=kappa", "kappa=0.01&tau=20")


def listings(driver):
    """As the copy buttons would take them."""
    found = re.findall(r'aria-label="In (\w+),[^"]*"><code>(.*?)</code>', driver.html(), re.S)
    return {language: html.unescape(code) for language, code in found}


@pytest.mark.parametrize(("page", "link"), STATES)
def test_the_python_gives_the_density_and_the_very_sample_of_the_page(page, link, capsys):
    driver, names = Driver(page, link + "&simulate=1"), {}
    assert not driver.page.notice
    exec(listings(driver)["Python"], names)
    printed = float(capsys.readouterr().out)
    assert printed == pytest.approx(driver.page.peak, rel=1e-6)
    assert driver.text("peak").endswith(f" {printed:,.2f}")
    np.testing.assert_allclose(names["errors"], driver.page.sample, atol=1e-5)
    bars = next(m for m in driver.view["distribution"].marks if "Simulated trials" in map(str, m))
    np.testing.assert_allclose(bars.y1, bar_heights(names["errors"]))


@pytest.mark.parametrize(("page", "link"), STATES)
def test_the_r_code_calls_bmm_rightly_and_gives_the_density_of_the_page(page, link):
    driver = Driver(page, link)
    if driver.page.in_bmm() is None:
        assert any(part in link for part in NOT_IN_BMM) or driver.page.at("").in_bmm() is None
        assert "R" not in listings(driver)
        assert "bmm has no call" in driver.text("code")
        return
    program = listings(driver)["R"]
    density, bmm = run_r(program)
    assert density == pytest.approx(driver.page.peak, rel=1e-5)
    assert bmm.n == driver.page.state["trials"]
    assert bmm.fits_every_parameter
    assert ("development version" in program) == bmm.development


@pytest.mark.parametrize(
    "link",
    [
        "",
        "model=imm_full&imitator=tcc&s=0.5&b=2&set_size=3&colours=20,-70&feature=orientation",
        "model=tcc&rate=3&imitator=imm_bsc&set_size=1",
    ],
)
def test_the_python_of_the_comparison_gives_its_imitation(link, capsys):
    driver, names = Driver("compare", link), {}
    exec(listings(driver)["Python"], names)
    shown = driver.page.imitation(driver.page.imitator)
    assert names["closest"].values == pytest.approx(shown.values, rel=1e-4)
    assert names["closest"].trials == pytest.approx(shown.trials, rel=1e-4)
    assert str(names["closest"].guess) in capsys.readouterr().out


def test_code_off_the_screen_waits_for_the_drag_to_pause():
    driver = Driver("mixture3p")
    driver.send("slide", name="p_mem", value="0.5", phase="input", unseen=["code"])
    assert "p_mem=0.33" in listings(driver)["Python"]
    assert "0.50" in driver.view["across"].summary.split("and")[1]
    driver.send("draw")
    assert "p_mem=0.5," in listings(driver)["Python"]
