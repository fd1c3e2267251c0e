"""Answers about rows and people give the same results through page, command and Python."""

import io

import numpy as np
import pandas as pd
import pytest

from cogscope.cli import main
from cogscope.memory import fit, read_trials
from cogscope.pages.fit.export_pane import command, python
from cogscope.tables.ownership import RECORD
from cogscope.tables.questions import Question
from tests.memory.reading.studies import saved, scaled, study, task_file
from tests.pages.test_fit import Visitor
from tests.tables.test_selection import book

FRAME = scaled(study(trials=60), 360).round()
_BUTTONS = FRAME.assign(task="how sure", response=[0, 1, 2] * 120)
_PILE = FRAME.assign(response=(FRAME.response - 180).mask(FRAME.index % 10 == 0, -1))
# The files, and the trials of each participant after the first answer.
CASES = {
    "people": ([saved(FRAME.rename(columns={"id": "SubjIdx"}))], [180, 180]),
    "buttons": ([saved(pd.concat([_BUTTONS, FRAME.assign(task="the wheel")]))], [180, 180]),
    "pile": (
        [saved(_PILE.assign(**(FRAME.filter(like="target") - 180)))],
        _PILE[_PILE.response != -1].groupby("id").size().tolist(),
    ),
    "sheets": ([book("w.xlsx", **{"cleaned data": FRAME[20:], "raw": FRAME})], [160, 180]),
    "runs": ([task_file(k, f"{k}.csv", participant="a") for k in (1, 2)], [21, 21]),
    "settings": ([task_file(k, f"{k}.csv", protocol=f"delay={k}") for k in (1, 2)], [21, 21]),
    "column": ([saved(FRAME.rename(columns={"id": "subject"}).assign(subj_no=1))], [180, 180]),
}


@pytest.mark.parametrize("case", CASES)
def test_an_answer_can_be_changed_and_is_exported(case, tmp_path, monkeypatch, capsys):
    files, trials = CASES[case]
    monkeypatch.chdir(tmp_path)
    for name, data in files:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(Question) as raised:
        read_trials(files)
    assert main(["fit", *dict(files), "--model", "mixture2p"]) == 2
    assert raised.value.title in capsys.readouterr().err

    visitor = Visitor(*files, fragment="mixture2p=1&mixture3p=0&intervals=0")
    for answer in "10":
        assert raised.value.title in visitor.text() and visitor.page.study is None
        visitor.do("answer", answer)
        if answer == "1":
            visitor.do("unanswer", "0")
    page = visitor.do("fit").page
    estimates = visitor.saved("estimates.csv")
    assert pd.read_csv(io.StringIO(estimates)).groupby("participant").n.sum().tolist() == trials
    assert main(command(page, page.study)[1:]) == 0
    assert capsys.readouterr().out == estimates
    exec(python(page, page.study), names := {})
    assert names["results"].to_csv() == estimates


def test_a_shared_code_in_a_class_gets_buttons_and_does_not_stop_the_rest():
    files = [task_file(k, f"{k}.csv") for k in range(5)]
    visitor = Visitor(*files, task_file(9, "again.csv", participant="s0"))
    assert visitor.page.study.trials.size == 4 * 21
    assert "Count them as different people" in visitor.text()
    assert visitor.do("offer", "0.0").page.study.trials.size == 6 * 21
    assert visitor.do("unanswer", "0").page.study.trials.size == 4 * 21


@pytest.mark.parametrize("recorded", [True, False])
def test_results_beside_their_source_are_not_read_as_data(recorded, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("trials.csv", index=False)
    words = ["fit", ".", "--model", "mixture2p", "--no-intervals", "--out", "results"]
    assert main(words) == 0
    first = capsys.readouterr().out
    if not recorded:  # as version 0.1.0 left them
        (tmp_path / "results" / RECORD).unlink()
        words[-1] = "again"
    assert main([*words, "--overwrite"]) == 0
    assert capsys.readouterr().out == first


def test_cleaned_trials_beside_a_renamed_source_are_a_question():
    errors = pd.DataFrame({"error": (FRAME.response - FRAME.target + 180) % 360 - 180})
    cleaned = fit(saved(errors), "mixture2p", intervals=False).table("cleaned-trials").to_csv()
    files = [("cleaned.csv", cleaned.encode()), saved(errors, "renamed.csv")]
    with pytest.raises(Question, match=r"also in renamed\.csv"):
        read_trials(files)
    with pytest.warns(UserWarning, match="holds results"):
        assert read_trials(files, repeats="drop").size == 360


def test_published_data_with_a_pile_at_minus_one(reference):
    frame = pd.read_csv(reference / "data" / "bays2009_full.csv")
    frame.loc[::25, "response"] = -1
    with pytest.raises(Question, match="Does -1 stand for no response"):
        fit(frame, "mixture2p")
    with pytest.warns(UserWarning, match="-1 stands for no response"):
        assert read_trials(frame, missing=-1).size == np.sum(frame.response != -1)
