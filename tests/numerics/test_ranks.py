import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from cogscope.numerics.ranks import rank_sum_p, ranks, signed_rank_p

SCORES = st.sampled_from([0.0, 1.0, 2.0, 3.5, -4.0, 1e8])


@given(st.lists(st.tuples(SCORES, SCORES), min_size=2, max_size=30))
def test_ranks_and_their_tests_agree_with_scipy(pairs):
    both = first, second = np.array(pairs).T
    assume((first != second).any())
    assert ranks(both) == pytest.approx(stats.rankdata(both, axis=1))
    paired = stats.wilcoxon(first, second, correction=True, method="approx")
    assert signed_rank_p(first, second) == pytest.approx(paired.pvalue)
    groups = stats.mannwhitneyu(first, second, method="asymptotic")
    assert rank_sum_p(first, second) == pytest.approx(groups.pvalue)


@pytest.mark.parametrize("test", [signed_rank_p, rank_sum_p])
def test_equal_scores_show_no_difference(test):
    assert test(np.ones((2, 8)), np.ones((2, 8))).tolist() == [1, 1]


@pytest.mark.parametrize("test", [signed_rank_p, rank_sum_p])
@pytest.mark.parametrize("people", [2, 4, 6, 10, 20])
def test_small_samples_of_wild_scores_stay_within_the_level(test, people):
    scores = np.random.default_rng(1).standard_cauchy((2, 20_000, people))
    assert np.mean(test(*scores) < 0.05) < 0.054
