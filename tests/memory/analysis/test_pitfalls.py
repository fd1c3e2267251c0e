"""Ordinary data on which other tools return plausible wrong numbers, from the file onwards."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, optimize, special, stats

from cogscope.errors import InputError
from cogscope.memory import fit, read_trials
from cogscope.memory.analysis.histograms import from_non_targets
from cogscope.memory.charts.errors import around_non_targets, around_target
from cogscope.memory.charts.worked import wheel, worked_steps
from cogscope.memory.reading.options import ReadOptions
from cogscope.memory.reading.sources import reading_sources
from cogscope.numerics.jobs import finish
from tests.memory.reading.studies import relative, scaled, study, wrapped


def only(results):
    (row,) = results
    return row


def tallest_bar(histogram):
    bars = histogram.figure.marks[0]
    top = np.argmax(bars.y1)
    return bars.x0[top] - 1, bars.x1[top] + 1


def test_signs_agree_in_the_fit_and_in_the_plots():
    data = {"target": [10], "non_target_1": [100], "response": [110]}
    reading = finish(reading_sources(data, ReadOptions(unit="degrees")))
    trials = reading.trials
    angles = trials.errors[0], trials.offsets[0, 0], from_non_targets(trials)[0]
    assert np.degrees(angles) == pytest.approx([100, 90, 10])
    text = " ".join(worked_steps(reading, 0))
    assert all(part in text for part in ("error is +100°", "+90° from the target", "+10° from it"))
    places = {m.name: np.degrees(np.arctan2(m.x, m.y))[0] for m in wheel(reading, 0).marks[-3:]}
    assert places == pytest.approx({"Target": 10, "Non-targets": 100, "Response": 110})
    low, high = tallest_bar(around_target(trials))
    assert low < 100 < high
    low, high = tallest_bar(around_non_targets(trials))
    assert low < 10 < high


def test_an_orientation_error_is_doubled_across_the_wrap():
    trials = read_trials({"target": [179], "response": [1]}, unit="degrees180")
    assert np.degrees(trials.errors) == pytest.approx([4])


def test_orientations_get_the_right_kappa_and_an_sd_in_their_own_degrees():
    frame = study(people=1, sizes=(1,), trials=2000, kappa=10, guess=0)
    row = only(fit(scaled(frame, 180), "mixture2p"))
    assert row["kappa"] == pytest.approx(10, rel=0.1)
    sd = np.sqrt(-2 * np.log(special.i1(row["kappa"]) / special.i0(row["kappa"])))
    assert row["sd_degrees"] == pytest.approx(np.degrees(sd) / 2)


@pytest.mark.parametrize(("turn", "unit"), [(2 * np.pi, "degrees"), (360, "radians")])
def test_a_wrong_unit_is_never_fitted(turn, unit):
    with pytest.raises(InputError, match="does not fit"):
        fit(scaled(study(), turn), "mixture2p", unit=unit)


def test_reversed_offsets_are_caught_and_then_give_the_swap_rate():
    frame = study(people=1, sizes=(4,), trials=1000, swap=0.24)
    reversed_ = relative(frame, lambda item, target, response: target - item)
    with pytest.raises(InputError, match="non_target_coding='reversed'"):
        fit(reversed_)
    assert only(fit(reversed_, non_target_coding="reversed"))["p_nt"] == pytest.approx(
        0.24, abs=0.04
    )


def test_non_targets_measured_from_the_response(reference):
    path = reference / "data" / "zhang_luck_2008.csv"
    with pytest.raises(InputError, match="non_target_coding='response-minus-item'"):
        fit(path)
    results = fit(path, by="setsize", non_target_coding="response-minus-item", intervals=False)
    assert results["p_nt"][1:] == pytest.approx([0.009, 0.063, 0.171], abs=6e-4)
    assert len(fit(path, "mixture2p", intervals=False)) == 32


def test_signed_errors_beside_absolute_non_targets():
    frame = scaled(study(), 360)
    frame["error"] = wrapped(frame.pop("response") - frame.pop("target"), 360)
    with pytest.raises(InputError, match="need a target column"):
        fit(frame)


def test_a_missing_response_is_left_out_and_counted():
    frame = study(people=1, sizes=(4,))
    with pytest.warns(UserWarning, match="1 row left out: the response is missing"):
        results = fit(frame.assign(response=frame.response.mask(frame.index == 7)))
    assert only(results)["n"] == 99
    assert results.to_csv() == fit(frame.drop(7)).to_csv()


def test_set_size_one_has_no_swap_estimate_and_pays_for_none():
    one, four = fit(study(people=1, sizes=(1, 4)))
    assert np.isnan(one["p_nt"])
    assert one["aic"] == pytest.approx(4 - 2 * one["log_likelihood"])
    assert four["aic"] == pytest.approx(6 - 2 * four["log_likelihood"])


def test_a_high_guess_rate_is_recovered():
    row = only(fit(study(people=1, sizes=(4,), trials=4000, swap=0, guess=0.7), "mixture2p"))
    assert row["p_guess_low"] < 0.7 < row["p_guess_high"] < row["p_guess_low"] + 0.06


@pytest.mark.parametrize("seed", range(5))
def test_a_few_exact_hits_among_guesses_are_no_estimate(seed):
    random = np.random.default_rng(seed)
    errors = np.append(random.integers(-180, 180, 95), [0] * 5)
    row = only(fit({"error": errors}, "mixture2p"))
    assert row["sd_degrees"] > 2.99 or row["p_mem"] * 100 >= 10


def test_nothing_but_exact_hits_stops_at_a_stated_limit():
    targets = np.arange(0, 360, 2)
    results = fit({"target": targets, "response": targets}, "mixture2p")
    assert "kappa bound" in only(results)["flags"]
    assert 0.3 < only(results)["sd_degrees"] < 2
    assert any("kappa is at the limit" in note for note in results.notes)


def test_eight_possible_responses_are_fitted_by_the_mass_of_each_bin():
    frame = scaled(study(people=1, sizes=(1,), trials=600, kappa=12, guess=0.2), 360)
    steps = np.round(wrapped(frame.response - frame.target, 360) / 45) % 8
    targets = 45 * (np.arange(600) % 8)
    row = only(
        fit({"target": targets, "response": (targets + 45 * steps.values) % 360}, "mixture2p")
    )
    counts, width = np.bincount(steps.astype(int), minlength=8), np.pi / 4

    def loss(point):
        curve = stats.vonmises(np.exp(point[1])).pdf
        masses = [integrate.quad(curve, (k - 0.5) * width, (k + 0.5) * width)[0] for k in range(8)]
        return -counts @ np.log((point[0] * np.array(masses) + (1 - point[0]) / 8) / width)

    best = optimize.minimize(loss, [0.7, 2], bounds=[(0.1, 0.99), (0, 5)])
    assert row["log_likelihood"] == pytest.approx(-best.fun, abs=1e-3)
    assert row["kappa"] == pytest.approx(np.exp(best.x[1]), rel=0.01)


@pytest.mark.parametrize("name", ["bays2009_full", "oberauer_2017", "oberauer_lin_2017"])
def test_published_files_reach_every_reference_likelihood(reference, name):
    wanted = pd.read_csv(reference / "memory" / f"fits_{name}.csv", dtype=str)
    wanted = wanted.assign(duration=wanted.get("condition", "all"))
    wanted["model"] = wanted.model.replace({"2_component": "mixture2p", "3_component": "mixture3p"})
    trials = None
    kinds = [wanted.model, wanted.set_size != "all", wanted.duration != "all"]
    for (model, *splits), rows in wanted.groupby(kinds):
        extra = ["duration"] if name == "bays2009_full" else []
        trials = trials or read_trials(reference / "data" / f"{name}.csv", groups=extra)
        by = [column for column, on in zip(["set_size", "duration"], splits, strict=True) if on]
        settings = {"averaging": "kappa"} if model == "slots_averaging" else {}
        ours = fit(trials, model, ["participant", *by], intervals=False, settings=settings)
        ours = ours.to_pandas().rename(columns={"participant": "id"})
        both = rows.merge(ours.astype(dict.fromkeys(["id", *by], str)), on=["id", *by])
        assert len(both) == len(rows)
        assert (both.log_likelihood - both.best_LL.astype(float)).min() > -0.001


@pytest.mark.parametrize(("name", "model"), [("imm", "imm_full"), ("sdm", "sdm")])
def test_estimates_on_bmms_vignette_files_lie_in_bmms_intervals(reference, name, model):
    file = f"bmm_vignette_{name}_data.csv"
    posteriors = pd.read_csv(reference / "memory" / "bmm_posteriors.csv")
    posteriors = posteriors[posteriors.data.str.endswith(file)]
    ours = {f"cond{row['condition']}": row for row in fit(reference / "data" / file, model)}
    assert len(posteriors) == {"imm": 16, "sdm": 6}[name]
    for row in posteriors.itertuples():
        assert row.native_q025 < ours[row.level][row.parameter] < row.native_q975
