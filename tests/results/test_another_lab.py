"""A second lab gets the command, Python and every export, and its fits are least squares."""

import io

import numpy as np
import pandas as pd
import pytest
from formulaic import model_matrix

import cogscope
from cogscope.cli import main
from cogscope.errors import InputError
from tests.results.rating_lab import Normal, install

_RANDOM = np.random.default_rng(1)
FRAME = pd.DataFrame(
    {
        "Subject": np.repeat([1, 2, 3], 80),
        "Cond": ["new", "old"] * 120,
        "Dose": _RANDOM.uniform(1, 9, 240).round(2),
        "age": np.repeat([20, 31, 47], 80),
    }
)
FRAME["score"] = (0.3 * FRAME.Dose - 4 + (FRAME.Cond == "old") + _RANDOM.normal(size=240)).round(3)
FORMULAS = "centre ~ cond + dose; spread ~ 1"


@pytest.fixture(autouse=True)
def lab(monkeypatch, tmp_path):
    install(monkeypatch)
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("ratings.csv", index=False)


def test_default_cells_are_means_and_sds():
    results = cogscope.fit(FRAME, Normal(), rating="score")
    cells = FRAME.groupby(["Subject", "Cond"]).score
    assert results["centre"] == pytest.approx(cells.mean().to_numpy(), abs=1e-4)
    assert results["spread"] == pytest.approx(cells.std(ddof=0).to_numpy(), abs=1e-4)
    logs = results.table("coefficients").to_pandas().query("parameter == 'spread'").estimate
    assert np.exp(logs.to_numpy()) == pytest.approx(results["spread"], abs=1e-4)


def test_the_command_prints_the_coefficients_of_least_squares(capsys, tmp_path):
    words = "fit ratings.csv --model normal --rating score --table coefficients --out all"
    assert main([*words.split(), "--formula", FORMULAS]) == 0
    out, err = capsys.readouterr()
    found = pd.read_csv(io.StringIO(out)).query("parameter == 'centre'")
    for person, own in FRAME.groupby("Subject"):
        wanted = np.linalg.lstsq(model_matrix("Cond + Dose", own), own.score)[0]
        rows = found[found.participant == person]
        assert list(rows.term) == ["Intercept", "conditionold", "Dose"]
        assert rows.estimate.to_numpy() == pytest.approx(wanted, abs=1e-3)
    assert "Read 240 trials from ratings.csv.\nParticipant: Subject. Condition: Cond." in err
    assert "A cell’s estimates are those at its mean Dose." in err
    saved = {file.name: file.read_text("utf-8") for file in (tmp_path / "all").glob("*.*")}
    assert saved["coefficients.csv"] == out
    assert "Coefficients of normal" in saved["report.html"]
    assert "References" not in saved["report.html"]
    assert "bmm has no such model" in saved["bmm.R"]
    assert saved["cleaned-trials.csv"].startswith("participant,condition,Dose,rating\n")


def test_a_number_that_describes_people_does_not_split_the_means():
    results = cogscope.fit(FRAME, "normal", rating="score", formula="centre ~ cond + age")
    assert set(results.table("means")["participants"]) == {3}
    assert (
        "Constant within a participant, and so no part of their own fit: age." in results.methods()
    )


def test_labs_do_not_mix(capsys):
    assert (
        main(["fit", "ratings.csv", "--model", "normal", "--rating", "score", "--unit", "degrees"])
        == 2
    )
    assert "There is no option 'unit'" in capsys.readouterr().err
    with pytest.raises(InputError, match="normal is not a model of the lab memory"):
        cogscope.fit(FRAME, ["sdm", Normal()])
    assert "centre" in cogscope.fit(FRAME, "all", lab="rating", rating="score", intervals=False)
