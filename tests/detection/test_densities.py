import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from cogscope import detection
from cogscope.detection.noise import NOISES
from cogscope.errors import InputError
from cogscope.numerics.normal import log_normal_tail


def test_the_normal_tail_agrees_with_scipy_however_far_out():
    z = np.concatenate([np.linspace(-40, 40, 20001), np.geomspace(40, 1e9, 200)])
    np.testing.assert_allclose(log_normal_tail(z), special.log_ndtr(-abs(z)), rtol=2e-13)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.sampled_from(list(NOISES)), st.floats(-12, 12), st.floats(0.05, 20), st.floats(-9, 3))
def test_probabilities_sum_to_one(dist, d, sdratio, spacing):
    values = {"d": d, "sdratio": sdratio, "criterion": 0.4, "spacing": spacing}
    values |= {"logmratio": -0.5, "Ro": 0, "Rn": -1}
    for version in ("standard", "dpsdt", "metad"):
        model = detection.get_model("sdt_rating", dist=dist, version=version)
        assert model.probabilities(values, stimulus=np.arange(2)).sum(axis=0) == pytest.approx(1)
    ranking = detection.get_model("sdt_ranking", dist="normal")
    assert ranking.probabilities(values, m=5).sum() == pytest.approx(1)


def test_densities_of_counts_agree_with_scipy():
    found = detection.dsdt_yn([3, 20], 20, [0, 1], 1, 0.5)
    assert found == pytest.approx(stats.binom.pmf([3, 20], 20, stats.norm.sf([0.5, -0.5])))
    assert detection.dsdt_mafc(7, 10, 2, 1) == pytest.approx(
        stats.binom.pmf(7, 10, special.ndtr(0.5**0.5))
    )
    shares = np.diff(stats.logistic.cdf([-np.inf, 0, 1, np.inf], 1))
    found = detection.dsdt_rating([[2, 0, 5], [1, 3, 3]], 1, 1, [0, 1], dist="logistic", log=True)
    assert found == pytest.approx(stats.multinomial.logpmf([[2, 0, 5], [1, 3, 3]], 7, shares))
    assert detection.dsdt_ranking(np.eye(3), 3, 0) == pytest.approx([1 / 3] * 3)


def test_draws_follow_the_probabilities():
    drawn = detection.rsdt_ranking(2000, 30, 4, 1, rng=1)
    assert (drawn.sum(axis=1) == 30).all()
    expected = 60_000 * detection.dsdt_ranking(np.eye(4), 4, 1)
    assert stats.chisquare(drawn.sum(axis=0), expected).pvalue > 0.01
    assert detection.rsdt_yn(2, [9, 5], [0, 1], 60, 30, rng=1).tolist() == [0, 5]
    assert detection.rsdt_mafc(3, 8, [2, 4, 8], 30, rng=1).tolist() == [8, 8, 8]
    assert detection.rsdt_rating(1, 6, 1, 50, [0, 1], rng=1).tolist() == [[0, 0, 6]]


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("dsdt_yn", (5, 4, 1, 1, 0), "more than n_trials"),
        ("dsdt_yn", (1, 4, 2, 1, 0), "stimulus must"),
        ("dsdt_rating", ([1, 2, 3], 1, 1, [1, 0]), "rising order"),
        ("dsdt_ranking", ([1, 2, 3], 4, 1), "4 numbers"),
        ("dsdt_ranking", ([1, 2, 3], 3, 1, 2), "dist=normal"),
        ("rsdt_mafc", (3, 10, 2, [1, 2]), "each of the 3"),
    ],
)
def test_bad_arguments_are_named(name, arguments, message):
    with pytest.raises(InputError, match=message):
        getattr(detection, name)(*arguments)
