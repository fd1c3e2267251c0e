"""A model of another lab needs only its own figures to have a whole page."""

import numpy as np
import pytest

from cogscope.figures import Axis, Figure, Line
from cogscope.pages.explorer.drawing import roomy_top, start_line
from cogscope.pages.explorer.page import Explorer
from cogscope.pages.explorer.programs import r_call
from tests import driver as driving
from tests import toy_lab

X = np.linspace(-4, 4, 81)


@pytest.fixture
def driver(monkeypatch):
    toy_lab.install(monkeypatch)

    class RatingPage(Explorer):
        models = {"free": "wide", "unit": "unit"}  # noqa: RUF012
        task_fields = (toy_lab.BLOCKS,)

        def density(self, values):
            return np.exp(self.model.log_likelihood(values, {"ratings": X}))

        def blank_trials(self, count):
            return toy_lab.Ratings(np.zeros(count), np.zeros(count, int))

        def dragged(self, key, x, y):
            return {"criterion": x, "sd": 0.4 / y} if key == "peak" else {key: x}

        def r_code(self):
            return r_call("dnorm", {"x": 0, "mean": self.state["criterion"]})

        def figures(self):
            now, mean = self.derived("density", self.density), self.state["criterion"]
            marks = [
                start_line(X, self.at_start("density", self.density)),
                Line(X, now, name="Density"),
                self.handle_for("criterion", mean, 0),
                self.handle_for("criterion", mean, now.max(), "peak"),
            ]
            axes = Axis(-4, 4, "Rating"), Axis(0, self.steady("y", roomy_top(now.max())), "Density")
            figure = Figure("Ratings", *axes, marks, "A bell.", action="drag", pointer="drag")
            return {"distribution": figure}

    monkeypatch.setattr(driving, "page_class", lambda name: RatingPage)
    return driving.Driver("ratings")


def keys(driver):
    return [mark.key for mark in driver.view["distribution"].marks[2:]]


def test_it_has_controls_versions_code_and_sources(driver):
    assert all(words in driver.text() for words in ("sd", "Blocks", "dnorm(x = 0, mean = -1)"))
    driver.type("version", "unit")
    assert "field-sd" not in driver.html() and driver.fragment == "version=unit"
    assert list(driver.page.facts()["sources"]) == ["tests/toy_lab.py"]


def test_a_handle_moves_its_parameter_by_pointer_taps_and_keys_within_the_slider(driver):
    key = keys(driver)[0]
    for x, value in ((-2.3449, -2.34), (3.9, 3), (-0.001, 0)):
        driver.point("distribution", "move", x, 0, value=key)
        assert str(float(driver.page.state["criterion"])) == str(float(value))
    driver.send("drag", name="distribution", phase="key", value=key, key="ArrowLeft")
    assert driver.page.state["criterion"] == -0.01
    driver.point("distribution", "down", 0, 0, value=key)
    driver.point("distribution", "up", 0, 0, value=key)
    driver.point("distribution", "down", 1.5, 0)
    driver.point("distribution", "up", 1.5, 0)
    assert driver.fragment == "criterion=1.5"


def test_a_drag_moves_several_parameters_but_not_the_axis_or_the_start_curve(driver):
    before, key = driver.view["distribution"], keys(driver)[1]
    driver.point("distribution", "down", -1, 0.4, value=key)
    driver.point("distribution", "move", 1, 2, value=key)
    during = driver.view["distribution"]
    assert driver.page.values == {"criterion": 1, "sd": 0.2}
    assert during.y == before.y and (during.marks[0].y == before.marks[0].y).all()
    driver.point("distribution", "up", 1, 2, value=key)
    assert driver.view["distribution"].y.high > 2


def test_a_sample_follows_the_sliders(driver):
    before = driver.page.sample.ratings
    driver.slide("criterion", 0.5)
    assert driver.page.sample.ratings - before == pytest.approx(np.full(1000, 1.5))
