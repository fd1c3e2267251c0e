"""A study's figures: their names, their files, and the numbers in the panels."""

import io
from pathlib import PurePosixPath
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import cogscope
from cogscope import cli, memory
from cogscope.errors import InputError
from cogscope.figures.html import escape
from cogscope.figures.values import figure_table
from cogscope.numerics.circular import wrap
from cogscope.results import checks
from cogscope.results.gallery import free_name
from tests.outputs import contents

HOSTILE = "../<b>&:*\x01"


def study(people=4, trials=160):
    """Age by cue by delay, with a bias, and precision that falls over the trials."""
    random, size = np.random.default_rng(1), people * trials
    who, trial = np.divmod(np.arange(size), trials)
    frame = pd.DataFrame({"id": who, "age": np.where(who % 2, "old", "young"), "trial": trial})
    frame["cue"] = random.choice(["valid", "none"], size)
    frame["delay"] = random.choice(["short", "long"], size)
    held = random.random(size) < np.where(frame.cue == "valid", 0.75, 0.55)
    near = random.vonmises(0.2, np.exp(3 - 2 * trial / trials))
    return frame.assign(error_rad=np.where(held, near, random.uniform(-np.pi, np.pi, size)))


FRAME = study()
FORMULA = "p_mem ~ cue * delay + age; kappa ~ trial; mu ~ 1"


@pytest.fixture(scope="module")
def results():
    return cogscope.fit(FRAME, "mixture2p", formula=FORMULA, intervals=False)


def sources(results, x):
    """The target's and the guess's density on each trial, from the table of coefficients."""
    b = results.table("coefficients").to_pandas()
    b = b.pivot(index="participant", columns=["parameter", "term"], values="estimate")
    b = b.loc[FRAME.id].reset_index(drop=True)
    weight = b["thetat"] if "thetat" in b else b["p_mem"]
    valid, short = FRAME.cue == "valid", FRAME.delay == "short"
    odds = weight.Intercept + weight.cuevalid * valid + weight.delayshort * short
    held = 1 / (1 + np.exp(-odds - weight["cuevalid:delayshort"] * (valid & short))).to_numpy()
    kappa = np.exp(b.kappa.Intercept + b.kappa.trial * FRAME.trial).to_numpy()
    mu = 2 * np.arctan(b.mu.Intercept.to_numpy())
    return held * stats.vonmises.pdf(x, kappa, mu), (1 - held) / (2 * np.pi)


@pytest.mark.parametrize("person", [None, 1, "2"])
def test_each_panel_has_its_own_cell_s_data_and_prediction(results, person):
    panels = results.figures(person)["fit-errors"]
    theirs = FRAME if person is None else FRAME[FRAME.id == int(person)]
    cells = theirs.groupby(["cue", "delay", "age"])
    assert len(panels.figures) == len(cells) and len({f.y for f in panels.figures}) == 1
    for key, cell in cells:
        named = key if person is None else key[:2]
        (panel,) = (f for f in panels.figures if all(level in f.title for level in named))
        table = figure_table(panel).to_pandas().set_index("series")
        x, drawn = table.loc["mixture2p"].to_numpy().T
        wanted = sum(sources(results, np.radians(x)[:, None]))[:, cell.index].mean(axis=1)
        assert drawn == pytest.approx(wanted * 100 * np.pi / 180, rel=1e-3)
        x, drawn = table.loc["Responses"].to_numpy().T
        gaps = np.abs(wrap(np.radians(x)[:, None] - cell.error_rad.to_numpy()))
        counts = np.bincount(gaps.argmin(axis=0), minlength=len(x))
        assert drawn * np.diff(x)[0] == pytest.approx(100 * counts / len(cell))


def test_cleaned_trials_use_each_trial_s_own_values(results):
    target, guess = sources(results, FRAME.error_rad.to_numpy())
    found = results.table("cleaned-trials")["p_target"]
    assert found == pytest.approx(target / (target + guess), abs=1e-3)


def test_an_unknown_participant_is_refused(results):
    with pytest.raises(InputError, match="no participant 'x'"):
        results.figures("x")


def test_saved_figures_are_those_of_python_and_users_text_stays_text(tmp_path):
    frame = FRAME.assign(condition=FRAME.cue.replace("valid", HOSTILE))
    variants = {HOSTILE + "a": "kappa ~ 1", HOSTILE + "A": "p_mem ~ 1"}
    found = memory.fit(frame, "mixture2p", variants=variants, intervals=False)
    found.save(tmp_path)
    saved = {name: text for name, text in contents(tmp_path).items() if name.endswith(".svg")}
    assert saved == {f"figures/{n}.svg": f.to_svg().encode() for n, f in found.figures().items()}
    assert found.report().count("<svg ") == len(saved)
    assert sum("kappa" in name for name in saved) == 2
    texts = {name: "".join(ElementTree.fromstring(svg).itertext()) for name, svg in saved.items()}
    assert HOSTILE[:-1] in texts["figures/fit-errors.svg"]
    assert all("Precision (kappa)" in text for name, text in texts.items() if "kappa" in name)


@given(st.lists(st.text(max_size=300), min_size=2, max_size=2))
def test_any_labels_give_a_safe_name_of_their_own(labels):
    first = free_name(("estimates", *labels), {})
    second = free_name(("estimates", *labels), {first: None})
    assert first != second and len(second.encode()) < 250
    assert PurePosixPath(second).name == second and not set(second) & set('\\<>:"|?*. \0\n')


def test_too_many_cells_are_pooled_and_the_title_says_so():
    frame = FRAME.assign(block=FRAME.trial // 5)
    found = memory.fit(frame, "mixture2p", ["cue", "block"], intervals=False).figures()[
        "fit-errors"
    ]
    assert len(found.figures) == 2 and found.title.endswith("pooled over block")


def test_the_check_runs_only_on_request_and_is_then_in_every_export(tmp_path, monkeypatch, capsys):
    calls, checking = [], checks.checking
    monkeypatch.setattr(checks, "checking", lambda *given: calls.append(1) or checking(*given))
    FRAME.to_csv(tmp_path / "data.csv", index=False)
    found = memory.fit(tmp_path / "data.csv", "mixture2p", intervals=False)
    found.save(tmp_path / "out")
    assert not calls and "bootstrap" not in found.methods()

    (sentence,) = found.check_fit(seed=3).values()
    table = found.table("fit")
    assert len(calls) == 1 and escape(sentence) in found.report() and "(seed 3)" in found.methods()

    words = f"fit {tmp_path}/data.csv --model mixture2p --table fit --seed 3 --out {tmp_path}/out"
    cli.main(words.split())
    out, err = capsys.readouterr()
    saved = contents(tmp_path / "out")
    assert out == table.to_csv() == saved["fit.csv"].decode() and sentence in err
    assert len(calls) == 2 and "figures/goodness-mixture2p-cells.svg" in saved
    assert pd.read_csv(io.StringIO(out)).p.item() < 0.001  # the bias is not in this model
