import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from cogscope.errors import InputError
from cogscope.numerics.jobs import finish
from cogscope.plinko import analyse, similarity
from cogscope.plinko.analyses.curves import learning_curve
from cogscope.plinko.analyses.findings import Finding
from cogscope.plinko.distributions import Distribution
from cogscope.plinko.experiments import EXPERIMENTS
from cogscope.plinko.labels import LABELS
from cogscope.plinko.measures import MEASURES
from cogscope.plinko.protocol import Block, Protocol
from cogscope.plinko.published import MEANS, PUBLISHED
from cogscope.plinko.reading import Results
from cogscope.plinko.report.export import exporting
from cogscope.plinko.simulation import simulate_class
from tests.plinko.files import players

KINDS = {"normal": (2, 1), "uniform": (), "opposite": (), "near_prior": (0.8,), "binomial": (0.5,)}


def labelled(runs):
    return {run.participant: LABELS[place % 6] for place, run in enumerate(runs)}


def sound(analysis):
    """Every test has numbers or a reason, and everything can be drawn and saved."""
    for row in analysis.statistics:
        assert bool(row["not_computed"]) == (row["value"] is None), row
        assert all(math.isfinite(value) for value in row.values() if isinstance(value, float)), row
    files = finish(exporting(analysis, Results()))
    for name, text in files.items():
        assert not re.search(r"\bnan\b|\binf\b", text, re.I), name
        if name.endswith(".svg"):
            ElementTree.fromstring(text)
    return files


@pytest.mark.parametrize("people", [1, 2, 3, 9])
@pytest.mark.parametrize("name", EXPERIMENTS)
def test_classes_of_any_size_get_numbers_or_reasons(name, people):
    runs = players(name, people)
    sound(analyse(runs, labels=labelled(runs), band="pooled" if people % 2 else "people"))


@pytest.mark.parametrize("name", ["1", "2-classroom", "3-classroom"])
def test_a_class_without_variance_is_told_so(name):
    (run,) = players(name, 1)
    flat = np.full(run.bars.shape, 100.0)
    runs = [
        run._replace(participant=str(n), bars=flat, condition=("break", "continuous")[n % 2])
        for n in range(6)
    ]
    analysis = analyse(runs)
    sound(analysis)
    assert any("do not vary" in reason for reason in analysis.statistics["not_computed"])


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.sampled_from(list(KINDS)), st.sampled_from([1, 2, 7, 51])),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from([3, 9, 40]),
    st.integers(1, 7),
    st.tuples(st.booleans(), st.booleans(), st.booleans()),
    st.lists(st.sampled_from(["", "a", "A", "b", "c"]), min_size=7, max_size=7),
    st.sampled_from(list(MEASURES)),
)
def test_any_custom_protocol_is_analysed(blocks, slots, people, options, conditions, measure):
    rated, twice, board = options
    protocol = Protocol(
        "own",
        tuple(Block(Distribution(kind, KINDS[kind]), trials) for kind, trials in blocks),
        slots,
        confidence=rated,
        second_prior="open" if twice else "none",
        real_board=board,
    )
    runs = [
        r._replace(condition=c) for r, c in zip(players(protocol, people), conditions, strict=False)
    ]
    analysis = analyse(runs, measure=measure, labels=labelled(runs))
    sound(analysis)
    parts = analysis.experiments[0].parts
    assert ("reliability" in parts) == twice
    assert ("equilibrium" in parts) == any(kind == "opposite" for kind, _ in blocks)
    for scores, run in zip(parts["scores"].smooth, runs, strict=True):
        assert scores == approx(run.accuracy("smooth", measure))
    assert not any(row["published"] for row in analysis.statistics)


@pytest.mark.parametrize("measure", MEASURES)
def test_each_measure_reaches_the_tests(measure):
    runs = players("3-classroom", 8)
    (analysis,) = analyse(runs, measure=measure).experiments
    first, final = ([similarity(r.bars[t], np.ones(40), measure) for r in runs] for t in (0, -1))
    found = analysis["Final vs first: uniform reference"]
    assert (found.value, found.p) == approx(tuple(stats.ttest_rel(final, first)))


def test_three_conditions_are_compared_as_scipy_compares_them():
    runs = [r._replace(condition="abc"[n % 3]) for n, r in enumerate(players("1-classroom", 13))]
    (analysis,) = analyse([runs[0]._replace(condition=""), *runs[1:]]).experiments
    groups = [[r.accuracy()[-1] for r in runs[1:] if r.condition == name] for name in "abc"]
    assert analysis["Condition: block 1"].p == approx(stats.f_oneway(*groups).pvalue)
    pair, theirs = analysis["Condition: block 1, Tukey: a vs c"], stats.tukey_hsd(*groups)
    assert (pair.difference, pair.p) == approx((theirs.statistic[0, 2], theirs.pvalue[0, 2]))


def test_an_empty_condition_is_named_and_the_blocks_are_still_compared():
    (analysis,) = analyse(players("2-classroom", 8)[::2]).experiments
    assert "2 conditions" in analysis["ANOVA: condition"].reason
    assert "has 0" in analysis["break vs continuous: wide"].reason
    assert analysis["ANOVA: block"].df2 == 9


def test_the_band_across_people_is_the_t_interval_of_their_own_curves():
    trials, random = np.arange(1, 101), np.random.default_rng(1)
    # Local quadratics give a parabola back exactly.
    shapes = random.normal(size=(7, 3)) * [1, 0.01, 0.0001]
    curve = finish(learning_curve(shapes @ trials ** np.arange(3)[:, None], "people"))
    own = shapes @ curve.trial ** np.arange(3)[:, None]
    assert np.array([curve.low, curve.high]) == approx(
        np.array(stats.ttest_1samp(own, 0).confidence_interval())
    )


def test_the_order_of_the_runs_changes_nothing():
    runs = players("3-classroom", 12)
    assert analyse(runs).statistics.to_csv() == analyse(runs[::-1]).statistics.to_csv()


def test_scaled_priors_cluster_alike_at_any_height():
    runs = players("1-classroom", 14)
    halved = [run._replace(bars=run.bars / (1 + place % 2)) for place, run in enumerate(runs)]

    def heights(runs, **settings):
        return analyse(runs, **settings).experiments[0].parts["shapes"].tree.heights.tolist()

    assert heights(runs, scale_priors=True) == heights(halved, scale_priors=True)
    assert heights(runs) != heights(halved)


def test_every_published_result_stands_beside_one_of_ours():
    runs = [run for name in "123" for run in players(name, 24)]
    analysis = analyse(runs, labels=labelled(runs[:24]))
    shown = {row["test"] for row in analysis.statistics if row["published"]}
    shown |= {row["score"] for row in analysis.means if row["published"]}
    assert shown == {*MEANS, *(name for part in PUBLISHED.values() for name in part)}


def test_simulated_data_say_so_in_every_file_and_are_never_pooled_with_real_ones():
    runs, labels = finish(simulate_class(EXPERIMENTS["1-classroom"], 9, 1))
    files = sound(analyse(runs, labels=labels))
    assert all("simulated" in text for name, text in files.items() if name != "roster.csv")
    assert len(analyse([*runs, *players("1-classroom", 2)]).experiments) == 2


def test_apa_wording():
    assert Finding("", "F", 5.734, 1, 37, 0.0219).apa == "F(1, 37) = 5.73, p = .022"
    assert Finding("", "t", -0.004, 29, p=0.99971).apa == "t(29) = 0.00, p > .999"
    assert Finding("", "r", -0.336, 28, p=0.0004).apa == "r(28) = −.34, p < .001"


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"measure": "cosine"}, "measure must be one of"),
        ({"classes": 1}, "from 2 to 6"),
        ({"colour": 1}, "no setting called colour"),
        ({"labels": {"p1": "round"}}, "“round” is none of"),
    ],
)
def test_bad_settings_are_refused(options, reason):
    with pytest.raises(InputError, match=reason):
        analyse(players("1-classroom", 2), **options)


@pytest.mark.parametrize("band", ["people", "pooled"])
@pytest.mark.parametrize("name", ["2", "2-classroom"])
def test_a_block_s_curve_does_not_depend_on_the_next_block(name, band):
    runs = players(name, 8)
    first = runs[0].protocol.spans[0]
    spoiled = [
        run._replace(bars=np.vstack([run.bars[first], run.bars[first.stop :, ::-1]]))
        for run in runs
    ]
    one, other = (
        analyse(each, band=band).experiments[0].parts["blocks"] for each in (runs, spoiled)
    )
    for condition, pieces in one.curves.items():
        ends = [(piece.trial[0], piece.trial[-1]) for piece in pieces]
        assert ends == [(span.start + 1, span.stop) for span in runs[0].protocol.spans]
        assert pieces[0].fit == approx(other.curves[condition][0].fit)
        assert pieces[1].fit != approx(other.curves[condition][1].fit)
