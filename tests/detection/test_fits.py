import math

import numpy as np
import pytest
from scipy import integrate, stats

from cogscope.detection import Counts, get_model
from cogscope.detection.models import LAB
from cogscope.detection.planning import PLANNING
from cogscope.errors import InputError
from cogscope.inference.fits import Fits
from cogscope.numerics.jobs import finish
from cogscope.numerics.streams import Stream
from cogscope.planning.confusion import Confusion
from cogscope.planning.limits import limiting
from cogscope.planning.recovery import Recovery
from cogscope.planning.scenario import Scenario
from tests.portable.detection_fits import UNEQUAL, fitted

FORMS = PLANNING.models(LAB)


def counts(*tables, kind="yes_no"):
    """Noise and signal in turn, a condition for each pair."""
    places = np.arange(len(tables))
    return Counts.from_tables(kind, tables, places % 2, groups={"condition": places // 2})


def test_yes_and_no_give_the_textbook_values():
    (cell,) = fitted("sdt_yn", counts([80, 20], [10, 90]), intervals=True).cells
    hit, alarm = stats.norm.ppf([0.9, 0.2])
    assert cell.values["d"] == pytest.approx(hit - alarm, abs=1e-4)
    assert cell.derived["bias"] == pytest.approx(-(hit + alarm) / 2, abs=1e-4)
    assert cell.intervals["auc"] == pytest.approx(stats.norm.cdf(cell.intervals["d"], 0, 2**0.5))
    assert not cell.all_flags


@pytest.mark.parametrize("formulas", [[], ["d ~ 1"], ["sdratio = 1.3"]])
def test_bias_has_the_interval_that_it_has_as_a_parameter(formulas):
    data = counts([80, 20], [10, 90], [60, 5], [30, 50])
    derived, own = (
        fitted("sdt_yn", data, *formulas, *more, intervals=True).cells
        for more in ([], ["bias ~ 0 + condition"])
    )
    for one, other in zip(derived, own, strict=True):
        assert one.intervals["bias"] == pytest.approx(other.intervals["bias"], abs=0.003)
        assert one.values["criterion"] == pytest.approx(other.derived["criterion"], abs=0.001)


def test_the_area_under_the_roc_with_unequal_gumbels():
    separation = 1.2 * math.sqrt(2.5)
    area = integrate.quad(
        lambda x: stats.gumbel_l.cdf(x) * stats.gumbel_l.pdf(x, separation, 2), -80, 20
    )[0]
    assert get_model("sdt_yn", dist="gumbel_min").auc({"d": 1.2, "sdratio": 2}) == pytest.approx(
        area
    )


@pytest.mark.parametrize("by", [[], ["condition"]])
def test_log_likelihoods_hold_the_counting_coefficients(by):
    fits = Fits(get_model("sdt_yn"), counts([8, 2], [1, 9], [8, 2], [1, 9]), by)
    finish(fits.estimating())
    exact = 2 * stats.binom.logpmf([2, 9], 10, [0.2, 0.9]).sum()
    assert sum(cell.log_likelihood for cell in fits.cells) == pytest.approx(exact)


@pytest.mark.parametrize("dist", ["normal", "logistic", "gumbel_min", "gumbel_max"])
@pytest.mark.parametrize("formulas", [[], ["sdratio = 1"]])
@pytest.mark.parametrize("tables", [([20, 0], [5, 15]), ([15, 5], [0, 20]), ([20, 0], [0, 20])])
def test_a_rate_of_0_or_1_leaves_d_open_and_flagged(dist, formulas, tables):
    (cell,) = fitted("sdt_yn", counts(*tables), *formulas, intervals=True, dist=dist).cells
    assert 0 < cell.intervals["d"][0] < 8 and cell.intervals["d"][1] == math.inf
    assert "d" in cell.flags and math.isinf(max(map(abs, cell.intervals["bias"])))


def test_no_error_in_a_forced_choice_leaves_d_open_and_flagged():
    (cell,) = fitted(
        "sdt_mafc", Counts.from_tables("choices", [[0, 40]], m=4), intervals=True
    ).cells
    assert cell.intervals["d"][1] == math.inf and "d" in cell.flags


@pytest.mark.parametrize("formulas", [[], ["sdratio = 1"]])
@pytest.mark.parametrize("rule", ["log_distance", "softmax", "log_ratio"])
def test_an_unused_rating_leaves_its_gap_open_and_flagged(rule, formulas):
    data = counts([30, 0, 20, 10, 5], [5, 0, 10, 20, 30], kind="ratings")
    (cell,) = fitted("sdt_rating", data, *formulas, intervals=True, threshold_type=rule).cells
    assert cell.intervals["delta1"][0] == -math.inf and list(cell.flags) == ["delta1"]
    assert np.isfinite(cell.intervals["d"]).all() and cell.n_parameters == 5


@pytest.mark.parametrize("pairs", [1, 2])
def test_one_criterion_cannot_give_the_sd_ratio(pairs):
    for cell in fitted("sdt_yn", counts(*[[80, 20], [10, 90]] * pairs), UNEQUAL).cells:
        assert f"only {2 * pairs} of the model’s" in cell.problem and not cell.values


def test_equal_criteria_leave_the_sd_ratio_flagged():
    data = counts(*[[80, 20], [10, 90]] * 2)
    assert all("sdratio" in cell.flags for cell in fitted("sdt_yn", data, UNEQUAL, "d ~ 1").cells)


def test_a_formula_that_only_frees_a_parameter_is_a_plain_fit():
    data = counts([30, 20, 10, 5], [5, 10, 20, 30], kind="ratings")
    fits = fitted("sdt_rating", data, UNEQUAL)
    assert type(fits) is Fits and fits.cells[0].values["sdratio"] == pytest.approx(1, abs=0.001)


def test_the_data_decide_which_gaps_there_are():
    wide, narrow = (counts(range(1, k), range(k, 1, -1), kind="ratings") for k in (10, 5))
    (cell,) = fitted("sdt_rating", wide, "delta7 = 0", threshold_type="log_distance").cells
    assert cell.values["delta7"] == 0 and cell.n_parameters == 8
    with pytest.raises(InputError, match="no such parameter"):
        fitted("sdt_rating", narrow, "delta3 = 0", threshold_type="log_distance")


@pytest.mark.parametrize("name", FORMS)
def test_intervals_cover_the_truth(name):
    recovery = Recovery(Scenario.typical(PLANNING, FORMS[name], 200), 200)
    finish(recovery.running())
    covered = (recovery.lows <= recovery.truths) & (recovery.truths <= recovery.highs)
    assert (np.abs(covered.mean(axis=0) - 0.95) < 0.05).all()
    assert not finish(limiting(recovery.scenario, 0.9)).any()


def test_many_ratings_tell_equal_from_unequal_variance():
    models = [FORMS["sdt_rating"], FORMS["sdt_rating_uv"]]
    confusion = Confusion(Scenario.typical(PLANNING, models[0], 2000, n_ratings=8), models, 30)
    finish(confusion.running())
    assert all(row[true].mean > 0.7 for true, row in enumerate(confusion.wins("aic")))


def test_simulation_keeps_each_tables_trials():
    data = Counts.from_tables("ranks", [[5, 1, 0, 0], [9, 0, 3, 4]], m=[3, 4])
    drawn = get_model("sdt_ranking").simulate({"d": 1.0}, data, Stream(1))
    assert [drawn.weights[:3].sum(), drawn.weights[3:].sum()] == [6, 16]
