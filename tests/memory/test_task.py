"""Colours and displays."""

import itertools
from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from cogscope.memory import colours
from cogscope.memory.task.design import Design
from cogscope.memory.task.displays import _spread, draw_items
from cogscope.numerics.streams import Stream


def lab(rgb):
    """CIELAB under D65, forwards from the sRGB standard's own matrix."""
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    matrix = np.array(
        [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    )
    x, y, z = np.cbrt(linear @ matrix.T / matrix.sum(axis=1)).T
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def test_the_wheel_stays_inside_srgb():
    rgb = colours.wheel_rgb(np.linspace(0, 2 * np.pi, 36_000))
    assert rgb.min() > 0 and rgb.max() < 1


def test_the_colours_on_screen_are_distinct_and_lie_evenly_on_a_circle_in_cielab():
    shown = colours.wheel_colours()
    lightness, a, b = lab(np.array([list(bytes.fromhex(colour[1:])) for colour in shown]) / 255)
    around = (a - colours.CENTRE[0]) + 1j * (b - colours.CENTRE[1])
    assert len(set(shown)) == 360
    assert np.abs(lightness - colours.LIGHTNESS).max() < 0.25
    assert np.abs(around - colours.RADIUS * np.exp(1j * np.radians(np.arange(360)))).max() < 0.6


@given(
    st.sampled_from(["colour", "orientation"]), st.integers(1, 8), st.floats(0, 1), st.integers(0)
)
@settings(derandomize=True, deadline=None)
def test_items_keep_their_separation_up_to_the_tightest(feature, size, tightness, seed):
    design = Design(feature, (size,))
    design = design._replace(separation=int(tightness * (design.period // size)))
    design.check()
    values, hours, rotation = draw_items(design, size, Stream(seed))
    assert len(values) == len(set(hours)) == size and 0 <= rotation < 360
    assert min(values) >= 1 and max(values) <= design.period
    for first, second in itertools.combinations(values, 2):
        assert design.separation <= abs(first - second) <= design.period - design.separation


def test_every_arrangement_that_keeps_the_separation_is_equally_likely():
    allowed = [
        values
        for values in itertools.product(range(1, 9), repeat=3)
        if all(2 <= abs(a - b) <= 6 for a, b in itertools.combinations(values, 2))
    ]
    random = Stream(1)
    counts = Counter(tuple(_spread(3, 8, 2, random)) for _ in range(5000))
    assert sorted(counts) == allowed
    assert chisquare(list(counts.values())).pvalue > 0.01


def test_a_run_practises_from_easy_to_hard_and_then_mixes_equal_numbers():
    order = Design().order(7)
    assert order[:4] == [1, 1, 3, 6] and Counter(order[4:]) == {1: 20, 3: 20, 6: 20}
    assert order != Design().order(8) and Design().minutes == 5
