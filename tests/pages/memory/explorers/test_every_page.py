"""What holds on every model page."""

import html
import itertools
import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cogscope.figures import Figure
from cogscope.memory.models import MODEL_NAMES
from cogscope.numerics.parameter import Parameter
from cogscope.pages.explorer.page import Explorer
from cogscope.pages.kit.figure_frame import values_table
from cogscope.pages.kit.session import Session, page_class
from cogscope.sitegen.prose import read_sources, render_prose
from tests.driver import Driver
from tests.pages.memory.explorers.states import PAGES, STATES

ALL = [*PAGES, "compare"]


def prose(name):
    source, page = next(s for s in read_sources() if s.name == name), page_class(name)()
    return render_prose(source.body, page=page, **page.facts())


def assert_sound(driver):
    assert not re.search(r"\b(nan|inf)\b", driver.text())
    curve = driver.view["distribution"]
    assert np.isfinite(driver.session.screen.layouts["distribution"].points).all()
    assert curve.y.high > 0


def test_every_model_has_a_page():
    assert sorted(m for page in PAGES for m in page_class(page).models.values()) == sorted(
        MODEL_NAMES
    )


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_a_models_name_is_enough_for_a_working_page(name, capsys):
    page = type("Least", (Explorer,), {"models": {"": name}})()
    view = Session(page, "simulate=1").whole_view()
    assert {"distribution", "summary", "across", "wheel", *page.model.start} <= view.keys()
    assert page.thumbnail().marks
    exec(*page.code().values(), {})
    assert float(capsys.readouterr().out) == pytest.approx(page.peak)


@pytest.mark.parametrize(("page", "link"), STATES)
def test_a_large_sample_agrees_with_what_is_expected(page, link):
    explorer = Driver(page, link + "&trials=100000").page
    errors, expected = explorer.sample, explorer.expected
    window = math.radians(40 if "orientation" in link else 20)
    assert np.abs(errors).mean() == pytest.approx(expected.mean_absolute, abs=0.012)
    assert np.mean(np.abs(errors) <= window) == pytest.approx(expected.share_within, abs=0.006)


@pytest.mark.parametrize(("page", "link"), [*STATES, ("compare", "")])
def test_each_figure_has_a_summary_and_a_table(page, link):
    for figure in Driver(page, link).view.values():
        if isinstance(figure, Figure):
            assert figure.summary.endswith(".")
            assert "<td>" in values_table(figure)


@pytest.mark.parametrize(
    ("page", "link"),
    [
        *((page, "") for page in PAGES),
        ("imm", "version=bsc"),
        ("imm", "version=abc"),
        ("sdm", "parametrization=bessel"),
        ("slots", "version=averaging&set_size=1"),
        *(("compare", f"model={name}") for name in MODEL_NAMES),
    ],
)
def test_every_corner_of_the_legal_values_can_be_drawn(page, link):
    driver = Driver(page, link if page == "compare" else link + "&simulate=1&trials=20")
    model = driver.page.model
    ends = [
        [(p.name, end) for end in (p.domain[0] + 1e-9 * p.above_low, p.domain[1])]
        for p in model.parameters + model.fixed
    ]
    for corner in itertools.product(*ends):
        for name, end in corner:
            driver.type(name, end)
        assert_sound(driver)
    driver.finish_work()
    assert_sound(driver)


@pytest.mark.parametrize("name", ALL)
@settings(max_examples=12)
@given(st.data())
def test_after_any_steps_the_link_opens_the_same_page(name, data):
    driver = Driver(name)
    for _ in range(5):
        fields = [f for f in driver.page.fields if hasattr(f, "slider") or hasattr(f, "options")]
        field = data.draw(st.sampled_from([f for f in fields if f.name != "trials"]))
        if isinstance(field, Parameter):
            position = data.draw(st.floats(*map(field.to_slider, field.slider)))
            driver.slide(field.name, round(position, 2))
        else:
            driver.type(field.name, data.draw(st.sampled_from(list(field.options))))
    again = Driver(name, driver.fragment)
    for each in (driver, again):
        each.finish_work()
    assert not again.page.notice
    assert again.html() == driver.html()


@pytest.mark.parametrize("name", ALL)
def test_every_link_in_the_prose_opens_without_complaint(name):
    links = re.findall(r'href="(?:([\w-]+)\.html)?#([^"]+)"', prose(name))
    assert len(links) >= 2
    for page, link in links:
        assert not Driver(page or name, html.unescape(link)).page.notice


@pytest.mark.parametrize("name", ALL)
def test_the_prose_has_its_parts(name):
    text = prose(name)
    for part in ("What to try", "See the Python", "References", "<math", "https://doi.org/"):
        assert part in text


@pytest.mark.parametrize("name", ALL)
def test_orientation_halves_every_axis_of_errors(name):
    colour, orientation = Driver(name).view, Driver(name, "feature=orientation").view
    halved = [s for s, figure in colour.items() if isinstance(figure, Figure) and figure.x.suffix]
    assert "distribution" in halved
    for slot in halved:
        assert (colour[slot].x.high, orientation[slot].x.high) == (180, 90)
        for mark in orientation[slot].marks:
            assert np.abs(getattr(mark, "x", 0)).max() <= 90 + 1e-9


def test_no_two_thumbnails_are_alike():
    assert len({repr(page_class(name)().thumbnail().marks) for name in ALL}) == len(ALL)
