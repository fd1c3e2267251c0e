"""The check of goodness of fit: its error rates by simulation, and a lab that is not the wheel."""

from typing import NamedTuple

import numpy as np
import pytest
from scipy import stats

from cogscope.inference.formula_fits import fits_for
from cogscope.memory import get_model, simulate
from cogscope.memory.analysis.binnings import binnings
from cogscope.modelling.model import Model
from cogscope.modelling.specification import specify
from cogscope.numerics.jobs import finish
from cogscope.numerics.parameter import Parameter
from cogscope.results.charts.goodness import bins_figure, goodness_figure, goodness_table, verdict
from cogscope.results.goodness import Binning, checking

MIXTURE = {"p_mem": 0.8, "kappa": 8}


def study(name, values, people=8, trials=100, seed=1):
    who = np.repeat(np.arange(people), 2 * trials)
    sizes = np.resize([2, 6], who.size)
    made = simulate(get_model(name).freeing(values), values, sizes, np.random.default_rng(seed))
    return made._replace(groups={"participant": who})


def fitted(model, data, formulas=()):
    fits = finish(fits_for(specify(model, formulas), data))
    finish(fits.estimating())
    return fits


def check(name, trials, formulas=(), seed=1):
    fits = fitted(get_model(name), trials, formulas)
    return finish(checking(fits, binnings(trials), ["participant", "set_size"], seed))


class Counts(NamedTuple):
    """A row for each number of successes in four tries, weighted by how often it came."""

    successes: np.ndarray
    weights: np.ndarray
    columns: dict
    factors = ("participant",)

    @property
    def size(self):
        return len(self.successes)


class Binomial(Model):
    name = "binomial"
    parameters = (
        Parameter("rate", "Chance of a success.", 0.5, (0, 1), (0, 1), fit_bounds=(1e-6, 1 - 1e-6)),
    )
    starts = ((0.5,),)

    def observed(self, data):
        return {"k": data.successes}

    def log_likelihood(self, values, trials):
        return trials["k"] * np.log(values["rate"]) + (4 - trials["k"]) * np.log1p(-values["rate"])

    def simulate(self, values, data, random):
        totals = data.weights.reshape(-1, 5).sum(axis=1).astype(int)
        drawn = [
            np.bincount((random.random((total, 4)) < rate).sum(axis=1), minlength=5)
            for total, rate in zip(totals, values["rate"][::5], strict=True)
        ]
        return data._replace(weights=np.concatenate(drawn).astype(float))


def check_counts(*weights, seed=1):
    who = np.repeat(np.arange(len(weights)), 5)
    data = Counts(np.resize(np.arange(5), who.size), np.ravel(weights) * 1.0, {"participant": who})
    bins = Binning("Successes", "01234", lambda data: data.successes)
    return finish(checking(fitted(Binomial(), data), [bins], data.factors, seed))


def test_simulated_discrepancies_lose_a_degree_of_freedom_for_the_estimate():
    """Five bins and one parameter leave 3. Without fresh fits it would be 4."""
    counts = stats.binom.pmf(range(5), 4, 0.5) * 800
    found = [check_counts(counts, seed=seed).discrepancies[1:, 0] for seed in range(15)]
    noise_of_expected_counts = 4 / 8
    assert np.mean(found) == pytest.approx(3 + noise_of_expected_counts, abs=0.45)


def test_a_table_of_counts_that_is_too_spread_out_is_rejected():
    found = check_counts([30, 20, 20, 20, 30], [25, 25, 20, 25, 25])
    assert found.p[0] < 0.001 and found.trials.tolist() == [240]
    assert found.observed[0, 0].tolist() == [55, 45, 40, 45, 55]
    assert found.expected[0, 0] == pytest.approx(stats.binom.pmf(range(5), 4, 0.5) * 240, abs=8)


def test_a_true_model_gives_uniform_p_values():
    """bench/goodness.py measures the rates themselves, on many more studies."""
    chances, random = stats.binom.pmf(range(5), 4, 0.7), np.random.default_rng(1)
    p = [check_counts(random.multinomial(60, chances), seed=seed).p[0] for seed in range(30)]
    assert stats.kstest(p, "uniform").pvalue > 0.05


@pytest.mark.parametrize(
    ("name", "values", "gap"),
    [
        ("mixture3p", {"p_mem": 0.6, "p_nt": 0.25, "kappa": 8}, "non-target"),
        ("variable_precision", {"kappa": 10, "tau": 20}, "Error"),
        ("mixture2p", MIXTURE | {"mu": 0.1}, "Side"),
    ],
)
def test_a_wrong_model_is_rejected_and_the_sentence_says_where(name, values, gap):
    found = check("mixture2p", study(name, values))
    sentence = verdict("mixture2p", found)
    assert found.p[0] < 0.01 and sentence.startswith("These data depart") and gap in sentence


def test_formulas_are_checked_as_they_were_fitted():
    trials = study("mixture2p", MIXTURE | {"mu": 0.1}, people=3, trials=200)
    assert check("mixture2p", trials, ["mu ~ 1"]).p[0] > 0.05
    assert check("mixture2p", trials, ["mu ~ 1", "kappa = 3"]).p[0] < 0.001


def test_the_seed_decides_the_result_and_progress_only_rises():
    trials, seen = study("mixture2p", MIXTURE, 2, 40), []
    job = checking(fitted(get_model("mixture2p"), trials), binnings(trials), ["set_size"], 7)
    first = finish(job, lambda progress: seen.append(progress.fraction))
    assert (np.diff(seen) > -1e-9).all() and 0.9 < seen[-1] <= 1
    assert first.p.tolist() == check("mixture2p", trials, seed=7).p.tolist()
    assert first.p.tolist() != check("mixture2p", trials, seed=8).p.tolist()


def test_trials_without_a_fit_are_not_counted():
    trials = study("mixture2p", MIXTURE, 2, 40).select(slice(83))
    found = check("mixture2p", trials)
    assert found.trials.tolist() == [40, 40] and found.observed[0, :, :7].sum() == 80
    assert check("mixture2p", trials.select(slice(2))) is None


def test_table_and_figures_agree_on_which_cell_fails():
    good, bad = (study("mixture3p", MIXTURE | {"p_mem": 0.6, "p_nt": swaps}) for swaps in (0, 0.35))
    trials = good._replace(errors=np.where(good.set_sizes == 6, bad.errors, good.errors))
    found = check("mixture2p", trials)
    rows = list(goodness_table({"m": found}))
    assert [(r["scope"], r["set_size"], r["trials"]) for r in rows] == [
        ("all", None, 1600),
        ("cell", 2, 800),
        ("cell", 6, 800),
    ]
    assert [r["discrepancy"] > r["simulated_limit"] for r in rows] == [True, False, True]
    assert [r["p"] < 0.05 for r in rows] == [True, False, True]
    assert "1 of 2 cells, most clearly set size 6" in goodness_figure("m", found).summary
    assert "non-target" in bins_figure("m", found).to_svg()
