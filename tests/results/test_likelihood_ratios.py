import numpy as np
import pytest
from scipy import stats

import cogscope
from cogscope.errors import InputError
from cogscope.memory import get_model, simulate
from cogscope.memory.models.variable_precision import PowerLaw, VariablePrecision
from cogscope.numerics.bessel import information, kappa_for_information
from cogscope.numerics.streams import Stream
from cogscope.results.likelihood_ratios import mixture_tail
from tests.inference.test_formula_fits import study
from tests.memory.fitting.simulated import people


def ratios(trials, model="mixture3p", **variants):
    results = cogscope.fit(trials, model, variants=variants, intervals=False)
    return results, list(results.table("likelihood-ratios"))


def test_the_statistic_is_twice_the_gain_on_the_extra_coefficients():
    results, (test,) = ratios(study(3, 300), one="kappa ~ 1", law="kappa ~ log(set_size)")
    small, large = results.table("comparison")
    assert (test["smaller"], test["larger"], test["df"]) == ("one", "law", 3)
    assert test["chi_square"] == pytest.approx(
        2 * (large["log_likelihood"] - small["log_likelihood"])
    )
    assert test["p"] == pytest.approx(stats.chi2.sf(test["chi_square"], 3))
    assert "likelihood-ratio tests" in results.methods() and "Likelihood-ratio" in results.report()


@pytest.mark.parametrize(
    ("small", "large", "nested"),
    [
        ("kappa ~ log(set_size)", "", True),
        ("kappa = 10", "kappa ~ 1", True),
        ("", "mu ~ 1", True),
        ("kappa ~ cue", "kappa ~ cue * delay", True),
        ("p_nt = 0.1", "", True),
        ("thetant = -1", "p_nt ~ 1", True),
        ("p_nt = 0.1", "p_nt ~ 1", False),
        ("kappa ~ cue", "kappa ~ log(set_size)", False),
        ("kappa ~ 1; p_mem ~ cue", "kappa ~ cue; p_mem ~ 1", False),
        ("kappa = 10", "kappa ~ 0 + delay", False),
        ("kappa = 10; p_nt ~ 1", "kappa = 12", False),
        ("kappa ~ cue", "kappa ~ 0 + cue", False),
    ],
)
def test_only_special_cases_are_tested(small, large, nested):
    _, tests = ratios(study(1, 300), a=small, b=large)
    assert [(test["smaller"], test["larger"]) for test in tests] == [("a", "b")] * nested


def test_a_boundary_halves_the_p_value():
    assert mixture_tail(3.0, 1, 1) == pytest.approx(stats.chi2.sf(3, 1) / 2)
    expected = stats.binom.pmf(np.arange(401), 400, 0.5) @ stats.chi2.sf(260, 30 + np.arange(401))
    assert mixture_tail(260, 430, 400) == pytest.approx(expected)


def test_the_test_of_no_swaps_keeps_its_size():
    trials = people("mixture3p", 600, 150, {"p_mem": 0.7, "p_nt": 0, "kappa": 8})
    _, (test,) = ratios(trials, none="p_nt = 0", some="")
    assert test["df"] == test["boundary_df"] == 600 and test["p"] > 0.001
    assert 0.03 < test["significant_participants"] / 600 < 0.07


def test_one_option_finds_what_a_factor_changes():
    trials = study(6, 600)
    results = cogscope.fit(trials, "mixture3p", test="cue", formula="p_nt ~ 1; p_mem ~ 1")
    best = min(results.table("comparison"), key=lambda row: row["bic"])
    assert best["model"] == "cue changes p_mem"
    p = {
        t["smaller"]: t["p"]
        for t in results.table("likelihood-ratios")
        if t["larger"] == results["model"][0]
    }
    assert p["cue changes p_nt and kappa"] < 0.001 < p["cue changes p_mem and p_nt"]
    assert results.notes[-1].startswith("Across people, cue has a clear effect on p_mem")
    alone = cogscope.fit(study(1, 3000), "mixture3p", test="cue", formula="p_nt ~ 1; p_mem ~ 1")
    assert any("cue changes p_mem (χ²(1)" in note for note in alone.notes)
    assert "7 variants of mixture3p" in results.methods()
    with pytest.raises(InputError, match="only one age"):
        cogscope.fit(trials, "mixture3p", test="age")


def power_law_study():
    sizes = np.resize([1, 2, 4, 8], 2400)
    kappa = kappa_for_information(information(30)[0] * sizes**-1.3)
    trials = simulate(get_model("variable_precision"), {"kappa": kappa, "tau": 7}, sizes, Stream(4))
    return trials._replace(groups={"participant": np.repeat([1, 2, 3, 4], 600)})


def test_variable_precision_competes_in_its_published_form():
    trials, both = power_law_study(), "slots_averaging,variable_precision"
    results = cogscope.fit(trials, both, criterion="bic")
    slots, variable = results.table("comparison")
    assert (variable["rank"], variable["n_parameters"], slots["n_parameters"]) == (1, 12, 8)
    assert np.nanmean(np.array(results["alpha"], float)) == pytest.approx(1.3, abs=0.15)
    assert "published form" in results.methods() and "power law" in results.report()
    apart = cogscope.fit(trials, both, by="participant,set_size", intervals=False)
    alone = cogscope.fit(trials, "variable_precision", intervals=False)
    for other in (apart, alone):
        assert type(other.study.fits["variable_precision"].model) is VariablePrecision
    assert type(results.study.fits["variable_precision"].model) is PowerLaw


def test_the_simulated_power_law_is_won_by_its_own_model(reference):
    path = reference / "faults/power-law.csv"
    results = cogscope.fit(path, "slots_averaging,variable_precision", intervals=False)
    slots, variable = results.table("comparison")
    assert slots["bic"] == pytest.approx(6434, abs=1) and variable["bic"] < 6264
    assert variable["best_bic"] == 4


def test_a_comparison_estimates_the_rate_unless_it_is_given():
    trials = people("tcc", 2, 200)
    for settings, count in (({}, 4), ({"rate": 2}, 2)):
        results = cogscope.fit(trials, "tcc,mixture2p", settings=settings, intervals=False)
        assert results.table("comparison")["n_parameters"][0] == count


def test_a_factor_is_tested_at_a_single_set_size():
    trials = study(2, 600)
    results = cogscope.fit(trials.select(trials.set_sizes == 4), "mixture2p", test="cue")
    assert list(results.table("likelihood-ratios")["df"]) == [2] * 4
