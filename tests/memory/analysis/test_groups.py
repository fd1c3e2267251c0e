"""Group averages, comparisons and reports speak of everyone, and say only what is so."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cogscope.figures import Points
from cogscope.inference import profiles
from cogscope.memory import fit
from cogscope.numerics import newton
from cogscope.numerics.jobs import finish
from cogscope.numerics.median import median_interval
from cogscope.results.charts.across import across_figure
from cogscope.results.means import Layout, Outcome
from tests.memory.fitting.simulated import fitted, people


def means(results):
    return {row["parameter"]: row for row in results.table("means")}


@given(count=st.integers(1, 300))
def test_the_median_s_interval_is_that_of_the_sign_test(count):
    values = np.random.default_rng(count).normal(size=count)
    wanted = stats.quantile_test(values).confidence_interval()
    assert median_interval(values) == pytest.approx((np.median(values), *wanted), nan_ok=True)


@pytest.mark.parametrize(
    ("name", "truth", "parameter", "log"),
    [
        ("imm_full", {"c": 8, "a": 0.15, "s": 3, "kappa": 10}, "a", True),
        ("imm_full", {"c": 30, "a": 0.5, "s": 3, "kappa": 10}, "c", True),
        ("mixture3p", {"p_mem": 0.8, "p_nt": 0.04, "kappa": 8}, "p_nt", False),
    ],
)
def test_group_intervals_cover_though_many_estimates_lie_at_a_limit(name, truth, parameter, log):
    cells = fitted(name, people(name, 400, 80, truth))
    values = np.array([cell.values[parameter] for cell in cells])
    assert np.mean([cell.flags.get(parameter) == "bound" for cell in cells]) > 0.1
    centre = np.median(values) if log else values.mean()
    groups = np.random.default_rng(1).choice(values, (1000, 20))
    layout = Layout([{"condition": g, "participant": p} for g in range(1000) for p in range(20)])
    found = finish(layout.averaging(Outcome(parameter, groups.ravel(), log, probability=not log)))
    covered = np.mean([mean.low <= centre <= mean.high for mean in found])
    assert covered > 0.92 and {mean.people for mean in found} == {20}


def test_nobody_is_left_out_and_the_kind_of_average_is_fixed():
    results = fit(people("imm_full", 30, 80, {"c": 30, "a": 0.3, "s": 3, "kappa": 10}), "imm_full")
    assert 0 in results["a"] and any("c bound" in flags for flags in results["flags"])
    for name, row in means(results).items():
        assert (row["participants"], row["kind"]) == (30, "median")
        assert row["mean"] == pytest.approx(np.median(results[name]))
    assert "Drawn at the edge" in results.report()


@pytest.mark.parametrize("name", ["mixture2p", "mixture3p"])
def test_thirty_guessers_are_reported_as_guessing(name, tmp_path):
    errors = np.random.default_rng(4).uniform(-math.pi, math.pi, 3000)
    results = fit(people(name, 30, 100)._replace(errors=errors), name, intervals=False)
    found = means(results)
    assert found["p_guess"]["mean"] > 0.85 and found["p_guess"]["participants"] == 30
    assert (found["kappa"]["mean_low"], found["kappa"]["mean_high"]) == (0, math.inf)
    flagged = sum("guessing" in flags for flags in results["flags"])
    assert flagged >= 28 and f"In {flagged} of 30 fits the model was not" in results.methods()
    assert results.report().count("<em>guessing</em>") == flagged


@pytest.mark.parametrize(
    ("module", "flag"), [(newton, "not converged"), (profiles, "interval not converged")]
)
def test_a_search_that_did_not_converge_says_so_everywhere(module, flag, monkeypatch):
    trials = people("mixture2p", 2, 100)
    assert "converge" not in fit(trials, "mixture2p").report()
    monkeypatch.setattr(module, "_MOST_STEPS", 1)
    results = fit(trials, "mixture2p")
    assert all(flag in flags for flags in results["flags"])
    assert "did not converge" in results.methods() and "did not converge" in results.notes[0]
    assert f"<em>{flag}</em>" in results.report()


def test_identical_models_are_one_and_each_person_counts_once():
    names = "mixture2p,slots,mixture3p,imm_abc,sdm"
    results = fit(people("mixture3p", 12, 150), names, intervals=False)
    table = results.table("comparison")
    assert table["model"] == ["mixture2p", "mixture3p", "sdm"]
    assert table["identical_models"] == ["slots", "imm_abc", ""]
    assert [sum(table[f"best_{name}"]) for name in ("aic", "aicc", "bic")] == [12] * 3
    assert "mixture3p = imm_abc" in results.report() and "count as one" in results.methods()
    spanning = fit(people("slots", 3, 200), "mixture2p,slots", intervals=False)
    assert spanning.table("comparison")["model"] == ["mixture2p", "slots"]


def test_models_that_tie_for_one_person_share_that_person():
    trials = people("mixture3p", 2, 300)
    # Only mixture3p can give a non-target more weight than the target.
    trials.errors[300:] = people("mixture3p", 2, 300, {"p_mem": 0, "p_nt": 0.9, "kappa": 9}).errors[
        300:
    ]
    table = fit(trials, "mixture3p,imm_abc", intervals=False).table("comparison")
    assert list(table["best_aic"]) == [1.5, 0.5]


@pytest.mark.parametrize("count", [8, 30])
def test_a_figure_draws_every_cell(count):
    cells = itertools.product(range(3), (2, 4), range(count))
    keys = [{"participant": p, "set_size": size, "condition": c} for p, size, c in cells]
    values = np.array([1.0 + key["condition"] for key in keys])
    figure = finish(across_figure(Layout(keys), Outcome("x", values), "x"))
    named = [mark for mark in figure.marks if isinstance(mark, Points) and mark.name]
    assert [float(mark.y[0]) for mark in named] == list(range(1, count + 1))


def test_lines_run_along_a_factor_that_varies_within_participants():
    cells = itertools.product(range(4), "ab")
    keys = [{"participant": p, "set_size": 4, "age": p % 2, "cue": cue} for p, cue in cells]
    layout = Layout(keys, ["set_size"])
    assert (layout.across, layout.others) == ("cue", ["age"])


def test_the_methods_claim_no_participants_where_all_were_pooled():
    text = fit(people("mixture2p", 3, 100), "mixture2p,tcc", "none", intervals=False).methods()
    assert "each participant" not in text and "Group" not in text and "Intervals" not in text
