"""Within-person error bars, against Morey's recipe and the spread of simulated studies."""

import numpy as np
import pytest
from scipy import stats

from cogscope.numerics.jobs import finish
from cogscope.results.charts.across import across_figure
from cogscope.results.error_bars import BETWEEN, WITHIN, within_person
from cogscope.results.means import Layout, Outcome


def laid_out(table, log=False, groups=1):
    keys = [
        {"participant": person, "age": person % groups, "load": load}
        for person, load in np.ndindex(table.shape)
    ]
    return Layout(keys), Outcome("x", table.ravel(), log)


def bars(table, **options):
    layout, outcome = laid_out(table, **options)
    means = finish(within_person(layout, outcome, finish(layout.averaging(outcome))))
    return np.array([(mean.mean, mean.low, mean.high) for mean in means]).T


def people(random, count, loads):
    return random.normal(0, 1, (count, 1)) + random.normal(0, 0.2, (count, loads))


def test_each_group_gets_moreys_intervals():
    table, expected = people(np.random.default_rng(1), 15, 3) + np.array([0, 1, 5]), []
    for own in (table[::2], table[1::2]):
        normalised = own - own.mean(axis=1, keepdims=True) + own.mean()
        error = stats.sem(normalised) * np.sqrt(3 / 2)
        expected.append(
            [own.mean(axis=0), *stats.t.interval(0.95, len(own) - 1, own.mean(0), error)]
        )
    assert bars(table, groups=2) == pytest.approx(np.hstack(expected))


def test_peoples_own_levels_do_not_widen_the_bars_even_with_gaps():
    table = people(np.random.default_rng(2), 10, 4)
    table[0, 1] = table[3, 2] = table[5, 1:] = np.nan
    plain, shifted = bars(table), bars(table + 100 * np.arange(10)[:, None])
    assert plain[2] - plain[1] == pytest.approx(shifted[2] - shifted[1])


def test_bars_of_medians_show_how_their_difference_varies_between_studies():
    random = np.random.default_rng(3)
    found = np.log([bars(np.exp(people(random, 20, 2)), log=True) for _ in range(300)])
    difference, reach = np.diff(found[:, 0])[:, 0], (found[:, 2] - found[:, 0]).mean(axis=1)
    assert 0.94 < np.mean(np.abs(difference) < np.sqrt(2) * reach) < 0.995
    assert reach.mean() < 0.25  # between people it would be about 0.55


def test_a_median_of_few_people_has_no_bar():
    assert np.isnan(bars(np.exp(people(np.random.default_rng(4), 5, 2)), log=True)[1:]).all()


@pytest.mark.parametrize(("loads", "caption"), [(1, BETWEEN), (3, WITHIN)])
def test_a_figure_says_which_bars_it_has_and_lists_them(loads, caption):
    table = people(np.random.default_rng(5), 8, loads)
    figure = finish(across_figure(*laid_out(table), "x"))
    high = bars(table)[2] if loads > 1 else stats.ttest_1samp(table, 0).confidence_interval().high
    assert caption in figure.summary and figure.table()[0]["high"] == pytest.approx(high)


def test_a_value_that_all_conditions_share_has_between_person_bars():
    table = np.repeat(people(np.random.default_rng(6), 8, 1), 3, axis=1)
    assert BETWEEN in finish(across_figure(*laid_out(table), "x")).summary
