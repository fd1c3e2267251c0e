import csv
import io
import math
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogscope.figures import (
    Area,
    Axis,
    Figure,
    Heatmap,
    Line,
    Points,
    Segments,
    Text,
    bars,
    categories,
    nice_ceiling,
    spanning,
)
from cogscope.figures.html import Html, h
from cogscope.figures.layout import lay_out
from cogscope.figures.palette import COLOURS
from cogscope.figures.scales import Scale
from cogscope.figures.svg import to_svg
from cogscope.figures.tabular import number
from cogscope.figures.values import figure_csv

UNIT = Axis(0, 1, hidden=True)
ACROSS, UP = Axis(0, 2, "Across"), Axis(0, 1, "Up", suffix="%")
sizes = st.floats(1e-6, 1e9)


def figure(*marks, x=UNIT, y=UNIT, title="Title"):
    return Figure(title, x, y, marks, "Summary", height=100)


def rows(figure):
    return list(csv.reader(io.StringIO(figure_csv(figure))))


@given(sizes, st.floats(1.5, 1e3), st.floats(0, 1), st.booleans())
def test_a_scale_inverts(low, factor, share, log):
    scale, value = Scale(Axis(low, low * factor, log=log), 30, 600), low * factor**share
    assert scale.invert(scale(value)) == pytest.approx(value, rel=1e-9)


@given(st.lists(st.floats(-1e9, 1e9).map(lambda v: round(v, 6)), min_size=1))
def test_a_spanning_axis_holds_all_its_values(values):
    axis = spanning([*values, math.nan, math.inf])
    slack = 1e-8 * (axis.high - axis.low) + 1e-12 * abs(axis.high)
    assert axis.low < axis.high
    assert axis.low - slack <= min(values) and max(values) <= axis.high + slack
    assert 1 <= len(axis.labelled_ticks(6)) <= 7


@given(sizes)
def test_a_nice_ceiling_is_close_above(value):
    assert value * (1 - 1e-8) <= nice_ceiling(value) <= 1.5 * value


def test_ticks_are_round_and_have_real_minus_signs():
    assert [text for _, text in Axis(-0.3, 0.3).labelled_ticks(3)] == ["−0.2", "0", "0.2"]


def test_points_land_on_their_pixels_with_y_upwards():
    layout = lay_out(figure(Points([0, 0.25, 1], [0, 0.5, 1])), 200)
    assert layout.points.tolist() == [[0, 50, 200], [100, 50, 0]]


def test_a_missing_value_breaks_a_line():
    svg = to_svg(figure(Line([0, 0.1, 0.2, 0.3, 0.4], [0, 0, np.nan, 1, 1])), 100)
    assert 'd="M0 100 10 100M30 0 40 0"' in svg


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cn"]), max_size=30))
def test_any_text_gives_well_formed_svg(text):
    drawn = figure(Text(0, 0, text), Line([0, 1], [0, 1], name=text), title=f"<b>{text}")
    tags = {
        element.tag.partition("}")[2] for element in ElementTree.fromstring(to_svg(drawn)).iter()
    }
    assert tags <= {"svg", "title", "desc", "rect", "text", "g", "clipPath", "path"}


def test_the_csv_gives_named_marks_with_category_names_and_no_formulas():
    drawn = figure(
        bars([0, 1], [0.2, 1 / 3], name="Share"),
        Line([0, 1], [0, 1]),
        x=categories(["a", "=b"], "Kind"),
        y=Axis(0, 1, quantity="Share"),
    )
    assert rows(drawn) == [
        ["series", "Kind", "Share"],
        ["Share", "a", "0.2"],
        ["Share", "'=b", str(1 / 3)],
    ]


def test_the_csv_of_a_heat_map_has_a_row_a_cell():
    drawn = figure(Heatmap(np.array([[1.0, 2.0]]), 0, 2, 0, 1, name="Heat"), x=ACROSS, y=UP)
    assert rows(drawn)[1:] == [["Heat", "0.5", "0.5", "1.0"], ["Heat", "1.5", "0.5", "2.0"]]


def test_a_band_shares_the_rows_of_its_curve_and_a_rule_has_no_height():
    band, curve = Area([0, 1], [1, 2], [3, 4], name="Fit"), Line([0, 1], [2, 3], name="Fit")
    assert rows(figure(curve, band, Segments(1, 0, 1, 1, name="Now"), x=ACROSS, y=UP)) == [
        ["series", "Across", "Up (%)", "low", "high"],
        ["Fit", "0", "2", "1", "3"],
        ["Fit", "1", "3", "2", "4"],
        ["Now", "1", "", "", ""],
    ]


def test_text_stays_text_in_html():
    made = h("p.a", "<i>", Html("<br>"), [1, None], title='"><', hidden=True, id=None)
    assert made == '<p class="a" title="&quot;&gt;&lt;" hidden>&lt;i&gt;<br>1</p>'


def test_numbers_for_reading():
    assert [number(v) for v in (-0.001, -1234.5, math.nan, -math.inf)] == [
        "0.00",
        "−1,234.50",
        "–",
        "−∞",
    ]


@pytest.mark.parametrize("theme", [0, 1])
@pytest.mark.parametrize("ground", ["paper", "panel"])
def test_every_colour_can_be_read_as_text(theme, ground):
    def luminance(name):
        levels = np.array(list(bytes.fromhex(COLOURS[name][theme][1:]))) / 255
        linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    for name in COLOURS.keys() - {"paper", "panel", "faint"}:
        dark, light = sorted((luminance(name), luminance(ground)))
        assert light / dark >= 4.5, name
