"""A question about the angles, and its answer, are the same on the page, command and in Python."""

import io

import numpy as np
import pandas as pd
import pytest

from cogscope.cli import main
from cogscope.errors import as_flag
from cogscope.memory import fit
from cogscope.pages.fit.export_pane import command
from tests.memory.reading.studies import question, relative, saved, scaled, study, wrapped
from tests.memory.reading.test_items import on_a_ring
from tests.pages.test_fit import Visitor

FRAME = study(people=1, sizes=(4,), trials=900, swap=0.25)
FILES = {
    "wheel": scaled(FRAME, 256),
    "colours": scaled(FRAME, 180).round(),
    "mirrored": FRAME.assign(response=2 * np.pi - FRAME.response),
    "from the response": relative(FRAME, lambda item, target, response: response - item),
    "places": on_a_ring(0, 13, 1, 1, "dist_nt")[0],
}


@pytest.mark.parametrize("kind", FILES)
def test_each_interface_asks_and_then_gives_the_same_fit(kind, tmp_path, capsys):
    name, content = saved(FILES[kind])
    (path := tmp_path / name).write_bytes(content)
    asked, place = question(path), int(kind == "colours")
    options = asked.answers[place].options
    models = "mixture3p,imm_full" if kind == "places" else "mixture3p"
    expected = fit(path, models, intervals=False, **dict(options))["sd_degrees"]

    words = ["fit", str(path), "--model", models, "--no-intervals"]
    flags = " ".join(map(as_flag, options))
    assert main(words) == 2 and flags in capsys.readouterr().err
    assert main([*words, *flags.split()]) == 0
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert printed.sd_degrees.tolist() == pytest.approx(expected, rel=1e-4)

    visitor = Visitor((name, content), fragment=f"intervals=0&imm_full={int(kind == 'places')}")
    assert asked.title in visitor.do("fit").text() and visitor.page.study is None
    done = visitor.do("answer", str(place)).do("fit").page.study
    assert flags in " ".join(command(visitor.page, done))
    kappas = [cell.values["kappa"] for fits in done.fits.values() for cell in fits.cells]
    assert kappas == pytest.approx(printed.kappa.tolist(), rel=1e-4)


def test_an_answer_replaces_a_wheel_that_was_stated_wrongly():
    visitor = Visitor(saved(scaled(FRAME, 256))).choose(unit="degrees")
    errors = visitor.do("answer", "0").page.study.trials.errors
    assert errors == pytest.approx(wrapped(FRAME.response - FRAME.target).values)
    assert "one step is 1.406" in visitor.text()


@pytest.mark.parametrize(
    ("name", "model", "options", "answer", "column", "value"),
    [
        ("target-among-items.csv", "mixture3p", {"non_targets": "memoranda*"}, {}, "p_mem", 0.60),
        (
            "lures-from-response.txt",
            "mixture3p",
            {"non_targets": "Pos_Lure*"},
            {"non_target_coding": "response-minus-item"},
            "p_nt",
            0.138,
        ),
        ("orientation-errors-unwrapped.csv", "mixture2p", {}, {"unit": "degrees180"}, "kappa", 9.8),
        ("responses-mirrored.csv", "mixture2p", {}, {"direction": "opposite"}, "p_mem", 0.70),
        ("wheel-of-180-colours.csv", "mixture2p", {}, {"wheel": "180"}, "sd_degrees", 19.0),
        (
            "places-not-distances.csv",
            "imm_full",
            {"distances": "non_target_*_location"},
            {"ring": "13"},
            "s",
            2.0,
        ),
        ("signed-and-absolute.csv", "mixture2p", {"target": "targetColor"}, {}, "p_mem", 0.597),
    ],
)
def test_files_in_the_shapes_of_other_labs(reference, name, model, options, answer, column, value):
    path = reference / "faults" / name
    if answer:
        assert answer in [dict(each.options) for each in question(path, **options).answers[:2]]
    results = fit(path, model, "none", intervals=False, **options, **answer)
    assert results[column][0] == pytest.approx(value, rel=0.05)
