"""The analysis of variance, against SciPy, closed forms and R."""

import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from cogscope.numerics.inference import Undefined
from cogscope.numerics.repeated_measures import Coded, RepeatedMeasures


def factor(codes):
    return Coded.factor(list(range(max(codes) + 1)), np.array(codes))


def change(variable):
    return variable.at(1) - variable.at(0)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(2, 9), st.integers(2, 9))
def test_two_by_two_equals_scipys_t_tests(seed, first, second):
    scores = np.random.default_rng(seed).normal(size=(first + second, 2))
    a, g = factor([0, 1]), factor([0] * first + [1] * second)
    paired = RepeatedMeasures(scores, {"a": a}, {}, [("a",)])
    expected, found = stats.ttest_rel(*scores.T[::-1]), paired.contrast({"a": change(a)}, {})
    assert (found.t, found.p) == pytest.approx((expected.statistic, expected.pvalue))
    assert found.interval()[1:] == pytest.approx(expected.confidence_interval())
    assert found.d == pytest.approx(expected.statistic / np.sqrt(len(scores)))
    assert paired.test(("a",)).p == pytest.approx(expected.pvalue)
    mixed = RepeatedMeasures(scores, {"a": a}, {"g": g}, [("a", "g")])
    for term, own in ((("g",), scores.mean(axis=1)), (("a", "g"), np.diff(scores)[:, 0])):
        assert mixed.test(term).p == pytest.approx(stats.ttest_ind(own[first:], own[:first]).pvalue)
    simple = stats.ttest_ind(scores[first:, 1], scores[:first, 1])
    assert mixed.contrast({"g": change(g)}, {"a": a.at(1)}).t == pytest.approx(simple.statistic)
    assert mixed.mean({"a": a.at(1), "g": g.at(0)}) == pytest.approx(scores[:first, 1].mean())


def test_slopes_equal_each_persons_own_regression_also_with_gaps():
    random, x = np.random.default_rng(1), np.array([1.0, 2, 4, 8])
    scores, span = random.normal(size=(9, 4)) + 0.1 * x, random.normal(50, 9, 9)
    scores[0, 3] = scores[4, 1] = np.nan
    slopes = [stats.linregress(x[row == row], row[row == row]).slope for row in scores]
    within, between = {"x": Coded.number(x)}, {"span": Coded.number(span)}
    alone = RepeatedMeasures(scores, within, {}, [("x",)])
    assert alone.test(("x",)).p == pytest.approx(stats.ttest_1samp(slopes, 0).pvalue)
    both = {name: change(variable) for name, variable in (within | between).items()}
    found = RepeatedMeasures(scores, within, between, [("x", "span")]).contrast(both, {})
    expected = stats.linregress(span, slopes)
    assert (found.difference, found.se) == pytest.approx((expected.slope, expected.stderr))


R = """
d <- read.table(file("stdin")); y <- as.matrix(d[, 1:12])
options(contrasts = c("contr.sum", "contr.poly"))
X <- model.matrix(~ factor(d$V13) * scale(d$V14)); full <- lm(y ~ 0 + X)
cells <- expand.grid(b = factor(1:4), a = factor(1:3))
within <- list(c(~0, ~1), c(~1, ~a), c(~1, ~b), c(~a + b, ~a * b))
for (w in within) for (term in 0:3) {
  fewer <- lm(y ~ 0 + X[, attr(X, "assign") != term])
  t <- anova(full, fewer, X = w[[1]], M = w[[2]], idata = cells, test = "Spherical")
  cat(format(unlist(t[2, c("F", "H-F Pr")]), digits = 12), "\\n")
}
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_an_unbalanced_mixed_design_with_a_covariate_equals_rs(tmp_path):
    random, groups = np.random.default_rng(2), [0] * 5 + [1] * 9 + [2] * 7
    scores = random.normal(size=(21, 12)).cumsum(axis=1) + np.arange(12) * 0.1
    span = random.normal(5, 2, 21)
    (tmp_path / "anova.R").write_text(R)
    rows = "\n".join(" ".join(map(str, row)) for row in np.column_stack([scores, groups, span]))
    printed = subprocess.check_output(["Rscript", tmp_path / "anova.R"], input=rows, text=True)
    analysis = RepeatedMeasures(
        scores,
        {"a": factor([c // 4 for c in range(12)]), "b": factor([c % 4 for c in range(12)])},
        {"g": factor(groups), "span": Coded.number(span)},
        [("a", "b", "g", "span")],
    )
    tests = [
        analysis.test(within + between)
        for within in ((), ("a",), ("b",), ("a", "b"))
        for between in ((), ("g",), ("span",), ("g", "span"))
    ]
    expected = np.array(printed.split(), float).reshape(16, 2)
    assert np.array([(test.f, test.p) for test in tests]) == pytest.approx(expected, rel=1e-8)
    assert min(test.epsilon for test in tests) < 0.9


@pytest.mark.parametrize(
    ("scores", "groups", "cause"),
    [([[1, 2], [2, 5]], [0, 1], "too few people"), ([[1, 2]] * 4, [0, 0, 1, 1], "does not vary")],
)
def test_what_has_no_error_term_is_refused(scores, groups, cause):
    within, between = {"a": factor([0, 1])}, {"g": factor(groups)}
    with pytest.raises(Undefined, match=cause):
        RepeatedMeasures(np.array(scores, float), within, between, [("a", "g")]).test(("a",))
