import csv
import math

import numpy as np
import pytest
from scipy import optimize, stats

from cogscope.errors import InputError
from cogscope.inference.fits import Fits
from cogscope.inference.scoring import log_likelihood, scorer
from cogscope.memory import MODEL_NAMES, Trials, get_model
from cogscope.numerics.circular import grid_step, wrap
from tests.memory.fitting.simulated import TYPICAL, fitted, people
from tests.portable.memory_fits import published


def rounded(trials, options):
    step = 2 * math.pi / options
    errors = np.round(trials.errors / step) * step
    return trials._replace(errors=errors, resolution=grid_step(errors))


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_scipy_finds_nothing_higher_than_the_estimate(name):
    trials = people(name, 1, 400)
    (cell,), score = fitted(name, trials), scorer(get_model(name), trials)

    def loss(logs):
        values = dict(zip(TYPICAL[name], np.exp(logs), strict=True))
        return -score(values) if values.get("p_mem", 0) <= 1 else math.inf

    best = optimize.minimize(loss, np.log(list(TYPICAL[name].values())), method="Nelder-Mead")
    assert cell.log_likelihood == pytest.approx(score(cell.values), abs=1e-7)
    assert cell.log_likelihood > -best.fun - 1e-6


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_many_trials_recover_the_true_values(name):
    (cell,) = fitted(name, people(name, 1, 40_000))
    assert cell.values == pytest.approx(TYPICAL[name], rel=0.1)
    assert not cell.flags


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_a_cell_fits_the_same_alone_and_among_cells_of_other_lengths(name):
    trials = people(name, 1, 900)
    trials = trials._replace(groups={"participant": np.repeat([2, 0, 1], [21, 79, 800])})
    for cell in fitted(name, trials):
        (alone,) = fitted(name, trials.select(cell.rows))
        assert cell.log_likelihood == pytest.approx(alone.log_likelihood, abs=1e-5)


def test_a_high_guess_rate_is_recovered():
    (cell,) = fitted("mixture2p", people("mixture2p", 1, 5000, {"p_mem": 0.3, "kappa": 10}))
    assert cell.derived["p_guess"] == pytest.approx(0.7, abs=0.03)


def test_set_size_1_has_no_swap_estimate_and_none_is_counted():
    trials = people("imm_abc", 1, 400)
    alone, pair, *_ = fitted("mixture3p", trials, intervals=True)
    assert math.isnan(alone.values["p_nt"]) and "p_nt" not in alone.intervals
    assert (alone.n_parameters, pair.n_parameters) == (2, 3)
    assert alone.aic == pytest.approx(fitted("mixture2p", trials)[0].aic)
    assert alone.aicc == pytest.approx(alone.aic + 12 / 97)
    assert alone.bic == pytest.approx(alone.aic - 4 + 2 * math.log(100))


@pytest.mark.parametrize("name", ["mixture2p", "mixture3p", "imm_abc", "sdm", "variable_precision"])
def test_a_spike_on_a_few_exact_answers_is_never_the_estimate(name):
    trials = people("mixture2p", 30, 20, {"p_mem": 0, "kappa": 3})
    trials.errors.reshape(30, 20)[:, :3] = 0
    cells = fitted(name, rounded(trials, 360), ["participant"])
    assert not any(cell.problem for cell in cells)
    assert min(get_model(name).width(cell.complete, 4) for cell in cells) >= math.radians(3)
    assert any("spike" in note for cell in cells for note in cell.notes)


def test_truly_precise_responses_are_no_spike():
    (cell,) = fitted("mixture2p", people("mixture2p", 1, 100, {"p_mem": 0.6, "kappa": 1500}))
    assert cell.values["kappa"] == pytest.approx(1500, rel=0.4) and not cell.notes


def test_errors_that_are_all_0_stop_at_a_limit_that_suits_the_resolution():
    trials = Trials(np.zeros(50), resolution=math.radians(2))
    (cell,) = fitted("mixture2p", trials, intervals=True)
    assert cell.derived["sd_degrees"] == pytest.approx(1, rel=1e-3)
    assert cell.flags["kappa"] == "bound" and cell.intervals["kappa"][1] == math.inf


def test_eight_possible_responses_are_fitted_by_the_mass_of_each_bin():
    trials = rounded(people("mixture2p", 1, 20_000, {"p_mem": 0.8, "kappa": 12}), 8)
    (cell,) = fitted("mixture2p", trials)
    assert cell.values == pytest.approx({"p_mem": 0.8, "kappa": 12}, rel=0.05)
    width, (p_mem, kappa) = math.pi / 4, cell.values.values()
    low, high = (stats.vonmises.cdf(trials.errors + side * width / 2, kappa) for side in (-1, 1))
    expected = np.log((p_mem * (high - low) + (1 - p_mem) / 8) / width).sum()
    assert cell.log_likelihood == pytest.approx(expected, abs=1e-3)


def test_the_sd_of_orientations_is_in_their_own_degrees():
    trials = people("mixture2p", 1, 200)
    colour, orientation = (fitted("mixture2p", trials._replace(period=p))[0] for p in (360, 180))
    assert orientation.derived["sd_degrees"] == pytest.approx(colour.derived["sd_degrees"] / 2)


def test_the_unit_of_distance_changes_only_s():
    trials = people("imm_full", 1, 2000)
    (arcs,), (pixels,) = (
        fitted("imm_full", trials._replace(distances=trials.distances * unit)) for unit in (1, 300)
    )
    assert pixels.values == pytest.approx({**arcs.values, "s": arcs.values["s"] / 300}, rel=1e-3)


def test_equal_distances_leave_a_and_s_unidentified():
    trials = people("imm_full", 1, 2000)
    (cell,) = fitted("imm_full", trials._replace(distances=trials.distances * 0 + 1))
    # Rounding decides whether the search along the ridge ends at a = 0.
    assert cell.flags["a"] in ("unidentified", "bound") and cell.flags["s"] == "unidentified"
    assert "kappa" not in cell.flags


def test_capacity_beyond_the_largest_set_size_is_open_above():
    (cell,) = fitted("slots", people("slots", 1, 200, {"K": 9, "kappa": 10}), intervals=True)
    assert cell.values["K"] == 6 and cell.flags == {"K": "bound"}
    assert cell.intervals["K"][1] == math.inf


def test_a_rival_peak_is_flagged_and_lies_inside_the_interval():
    def spread(count, kappa):
        return stats.vonmises.ppf((np.arange(count) + 0.5) / count, kappa)

    trials = Trials(np.concatenate([spread(13, 250), spread(87, 0.7)]))
    kappas = np.geomspace(0.3, 300, 120)
    grid = {"p_mem": np.linspace(0.01, 1, 200)[:, None], "kappa": kappas}
    profile = log_likelihood(get_model("mixture2p"), grid, trials).max(axis=0)
    peaks = kappas[1:-1][(profile[1:-1] > profile[:-2]) & (profile[1:-1] > profile[2:])]
    (cell,) = fitted("mixture2p", trials, intervals=True)
    assert len(peaks) == 2 and cell.flags["kappa"] == "rival"
    assert cell.intervals["kappa"][0] < peaks[0] < peaks[1] < cell.intervals["kappa"][1]


def test_bad_cells_do_not_stop_the_others():
    trials = people("mixture3p", 4, 50)
    trials.errors[3], trials.offsets[60, 1] = math.nan, math.nan
    cells = fitted("mixture3p", trials.select(slice(152)), intervals=True)
    problems = ["Some errors are", "Some trials lac", "", "Too few trials:"]
    assert [cell.problem[:15] for cell in cells] == problems
    assert all(cell.done for cell in cells) and cells[2].intervals


def test_a_model_says_what_the_data_lack():
    with pytest.raises(InputError, match="imm_bsc needs each non-target's distance"):
        Fits(get_model("imm_bsc"), people("mixture3p", 1, 20)._replace(distances=None))


def test_results_come_before_the_end_and_the_trials_stay_unchanged():
    trials = people("mixture3p", 400, 50)
    before = trials.errors.copy(), trials.offsets.copy()
    fits = Fits(get_model("mixture3p"), trials)
    seen = [(step.fraction, sum(cell.done for cell in fits.cells)) for step in fits.estimating()]
    assert any(0 < done < 400 for _, done in seen) and seen[-1] == pytest.approx((1, 400))
    assert [fraction for fraction, _ in seen] == sorted(fraction for fraction, _ in seen)
    assert (trials.errors == before[0]).all() and (trials.offsets == before[1]).all()


def test_the_broad_peak_is_reported_where_a_real_spike_beats_it(reference):
    trials = published(reference, "oberauer_2017")
    (cell,) = fitted(
        "mixture2p", trials.select((trials.groups["participant"] == 2) & (trials.set_sizes == 6))
    )
    assert cell.values["kappa"] == pytest.approx(15.77, abs=0.01)


@pytest.mark.parametrize("name", ["imm_full", "sdm"])
def test_estimates_of_the_vignettes_lie_inside_the_intervals_of_bmm(reference, name):
    path = reference / "data" / f"bmm_vignette_{name[:3]}_data.csv"
    table = np.loadtxt(path, str, delimiter=",", skiprows=1)
    numbers = table[:, :-1].astype(float)
    trials = Trials(wrap(numbers[:, 0]), groups={"condition": np.char.add("cond", table[:, -1])})
    if name == "imm_full":
        sizes = np.full(len(table), 5)
        trials = trials._replace(set_sizes=sizes, offsets=numbers[:, 1:5], distances=numbers[:, 5:])
    cells = {cell.key["condition"]: cell for cell in fitted(name, trials)}
    with open(reference / "memory" / "bmm_posteriors.csv", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["model"] == name]
    assert len(rows) == len(cells) * len(TYPICAL[name])
    for row in rows:
        cell = cells[row["level"]]
        assert float(row["native_q025"]) < cell.values[row["parameter"]] < float(row["native_q975"])
        assert cell.log_likelihood == pytest.approx(float(row["ml_LL_of_level"]), abs=1e-4)
