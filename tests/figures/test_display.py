from xml.etree import ElementTree

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cogscope.figures import Axis, Figure, Line, Panels
from cogscope.tables.table import Table

HOSTILE = '<script>alert("x")</script> & $a$'


def texts(svg):
    return [e.text for e in ElementTree.fromstring(svg).iter() if e.tag.endswith("}text")]


def rows(table):
    return [
        [c.text or "" for c in r] for r in ElementTree.fromstring(table._repr_html_()).iter("tr")
    ]


def curve(title, name="Model"):
    marks = [Line([0, 1], [0, 1], name=name)]
    return Figure(title, Axis(0, 1, "Across"), Axis(0, 1, "Up"), marks, "A line.", 120, width=400)


def test_a_notebook_shows_a_figure_with_its_text_as_text():
    assert HOSTILE in texts(curve(HOSTILE)._repr_svg_())


def test_panels_write_labels_and_legend_once():
    figures = [curve(HOSTILE), None, curve("B"), curve("C", "Other")]
    found = texts(Panels("Whole", figures, 2, "Three lines.")._repr_svg_())
    for text in ("Whole", HOSTILE, "B", "C", "Across", "Up", "Model", "Other"):
        assert found.count(text) == 1


@given(st.text(st.characters(min_codepoint=32, max_codepoint=0x2FFF)))
def test_a_notebook_shows_a_table_s_text_as_text(text):
    table = Table({text + HOSTILE: [text, None], "x": np.array([1 / 3, np.nan])})
    assert rows(table) == [[text + HOSTILE, "x"], [text, "0.333333"], ["", ""]]


def test_a_notebook_shows_the_ends_of_a_long_table():
    table = Table({"n": np.arange(100_000)})
    shown = [row[0] for row in rows(table)]
    assert shown == ["n", *map(str, range(15)), "…", *map(str, range(99_985, 100_000))]
    assert "30 of 100,000 rows" in table._repr_html_()
    assert rows(Table({"n": []})) == [["n"]]
