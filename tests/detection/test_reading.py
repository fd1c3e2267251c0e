"""Every layout of one study gives the same counts, and an open coding is a question."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cogscope import detection
from cogscope.errors import InputError
from cogscope.tables.questions import Question

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def study(people=3, trials=120, seed=0):
    random = np.random.default_rng(seed)
    old = random.integers(2, size=people * trials)
    evidence = random.normal(1.5 * old)
    rating = 1 + np.searchsorted([-0.4, 0.2, 0.75, 1.3, 1.9], evidence)
    return pd.DataFrame(
        {"id": np.arange(old.size) // trials + 1, "stimulus": old, "rating": rating}
    )


FRAME = study()
OLD, YES = FRAME.stimulus == 1, FRAME.rating > 3
SURE = (FRAME.rating - 3.5).abs().add(0.5).astype(int)
RATED = pd.crosstab([FRAME.id, FRAME.stimulus], FRAME.rating)
ANSWERED = pd.crosstab([FRAME.id, FRAME.stimulus], YES).to_numpy()
CR, FA, MISS, HIT = ANSWERED.reshape(3, 4).T
ROWS = {"id": [1, 1, 2, 2, 3, 3], "stimulus": [0, 1] * 3}


def read(data, **options):
    counts = detection.read_trials(data, **options)
    return counts.weights.reshape(-1, counts.categories)


def asked(data, **options):
    with pytest.raises(Question) as caught:
        read(data, **options)
    return caught.value


def answered(data, place=0):
    return read(data, **dict(asked(data).answers[place].options))


def trials(**columns):
    return pd.DataFrame({"id": FRAME.id, **columns})


def words(rows, yes, no):
    return np.where(rows, yes, no)


@pytest.mark.parametrize(
    "labels",
    ["old new", "Signal Noise", "present absent", "yes no", "1 0", "TRUE FALSE", "1.0 0.0"],
)
def test_usual_labels(labels):
    data = trials(stimulus=words(OLD, *labels.split()), response=words(YES, *labels.split()))
    assert (read(data) == ANSWERED).all()


@pytest.mark.parametrize(
    "data",
    [
        trials(item_type=words(OLD, "target", "lure"), stimulus=FRAME.index, resp=YES),
        trials(stimulus=OLD, accuracy=words(OLD == YES, "correct", "incorrect")),
        trials(outcome=words(OLD, words(YES, "Hit", "Miss"), words(YES, "FA", "CR"))),
        trials(stimulus=OLD, response=YES, rating=None, m=None),
        trials(stimulus=OLD, response=YES).value_counts().reset_index(),
        {"id": [1, 2, 3], "Hits": HIT, "Misses": MISS, "False alarms": FA, "CR": CR},
        {"id": [1, 2, 3], "H": HIT, "M": MISS, "FA": FA, "CR": CR},
        {"id": [1, 2, 3], "hits": HIT, "fa": FA, "n_old": HIT + MISS, "n_new": FA + CR},
        trials(condition=words(OLD, "old", "new"), response=YES),
        pd.DataFrame({"H": HIT, "M": MISS, "FA": FA, "CR": CR})
        .pipe(lambda table: pd.concat([table, table.sum().to_frame().T]))
        .assign(id=[1, 2, 3, "Total"]),
        ROWS | {"n_old": ANSWERED[:, 1], "n_trials": ANSWERED.sum(1)},
        ROWS | {"n_correct": np.c_[CR, HIT].ravel(), "n_trials": ANSWERED.sum(1)},
    ],
)
def test_layouts_of_answers(data):
    assert (read(data) == ANSWERED).all()


@pytest.mark.parametrize(
    "data",
    [
        FRAME,
        FRAME.assign(response=YES),
        FRAME.assign(rating=FRAME.rating - 1),
        FRAME.assign(rating=FRAME.rating * 20 - 20),
        FRAME.rename(columns={"rating": "response"}),
        trials(stimulus=OLD, confidence=np.where(YES, SURE, -SURE)),
        trials(stimulus=OLD, response=YES, confidence=SURE),
        trials(stimulus=OLD, correct=OLD == YES, rating=SURE),
        RATED.add_prefix("r").reset_index(),
        RATED.iloc[:, ::-1].add_prefix("rating_").reset_index(),
    ],
)
def test_layouts_of_ratings(data):
    assert (read(data) == RATED.to_numpy()).all()


def test_unused_ratings_keep_their_place():
    data = FRAME[~FRAME.rating.isin([1, 3, 6])]
    wanted = RATED.to_numpy() * [0, 1, 0, 1, 1, 0]
    assert (read(data) == wanted[:, :5]).all()
    assert (read(data, scale="1,2,3,4,5,6") == wanted).all()
    assert (read(data.assign(n_ratings=6)) == wanted).all()


def test_forced_choices_and_ranks():
    ranks = {"rank": [1, 1, 2, 1, 3, 1]}
    assert read(ranks, m=4).tolist() == [[4, 1, 1, 0]]
    assert read({"rank1": [4], "rank2": [1], "rank3": [1]}).tolist() == [[4, 1, 1]]
    assert read({"correct": [1, 1, 0], "k": [3] * 3}, m="k").tolist() == [[1, 2]]
    assert read({"stimulus": list("abca"), "response": list("abaa")}, m=3).tolist() == [[1, 3]]
    assert asked({"correct": [1, 1, 0]}).title == "How many alternatives were there?"
    assert (answered({"rank1": [3], "rank2": [9], "rank3": [40]}) == [40, 9, 3]).all()


@pytest.mark.parametrize(
    ("data", "place"),
    [
        (FRAME.assign(rating=7 - FRAME.rating), 0),
        (FRAME.assign(stimulus=1 - FRAME.stimulus), 1),
        (FRAME.assign(rating=np.where(FRAME.id == 2, 7 - FRAME.rating, FRAME.rating)), 0),
        (trials(stimulus=OLD, response=YES, confidence=4 - SURE), 0),
        (RATED.set_axis([f"r{k}" for k in range(6, 0, -1)], axis=1).reset_index(), 0),
        (FRAME.assign(stimulus=words(OLD, "A", "B")), int(not OLD[0])),
        (pd.concat([FRAME, FRAME[:4].assign(rating=99)]), 0),
        (pd.concat([FRAME, FRAME[:4].assign(rating=0)]), 0),
        (pd.concat([FRAME, FRAME[:4].assign(rating="timeout")]), 0),
        (pd.concat([FRAME, FRAME[:4].assign(stimulus="filler")]), 2),
    ],
)
def test_an_answer_to_the_question_gives_the_true_counts(data, place):
    assert (answered(data, place) == RATED.to_numpy()).all()


def test_a_doubted_coding_can_be_kept():
    data = FRAME.assign(rating=7 - FRAME.rating)
    assert (answered(data, -1) == RATED.to_numpy()[:, ::-1]).all()


def test_guessing_is_seldom_questioned():
    random, questions = np.random.default_rng(2), 0
    for _ in range(60):
        hits, alarms = random.binomial(40, 0.5, (2, 8))
        try:
            read({"id": range(8), "H": hits, "M": 40 - hits, "FA": alarms, "CR": 40 - alarms})
        except Question:
            questions += 1
    assert questions <= 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stimulus,n_old,n_trials\n0,2,9\n1,12,9", "row 3: n_old is more than n_trials"),
        ("hits,misses,fa,cr\n5,1,2,3\n5,-1,2,3", "row 3, column misses: '-1' must be"),
        ("hits,misses,fa,cr\n0.8,0.2,0.1,0.9", "row 2, column .* Rates cannot"),
        ("m,rank1,rank2,rank3\n3,5,2,1\n2,5,2,1", "row 3: a rank beyond"),
        ("m,rank\n3,1\n3,4", "row 3: the rank is beyond"),
        ("m,correct\n1,1", "row 2, column m"),
        ("stimulus,r1,r2,r3,n_trials\n0,5,2,1,8\n1,1,2,5,9", "row 3: the counts do not add up"),
        ("stimulus,r1,r2,r3\n0,5,x,1\n1,1,2,5", "row 2, column r2"),
        ("hits,misses,fa,cr\n0,0,0,0", "Every count is 0"),
        ("word,rt\napple,1", "needs a column for the stimulus"),
    ],
)
def test_impossible_counts_name_their_row(text, message):
    with pytest.raises(InputError, match=message):
        read(("a.csv", text.encode()))


def test_equal_rows_are_no_repeats():
    equal = {
        "id": range(60),
        "hits": [20] * 60,
        "misses": [5] * 60,
        "fa": [5] * 60,
        "cr": [20] * 60,
    }
    assert read(equal).sum() == 3000
    assert read({name: own for name, own in equal.items() if name != "id"}).sum() == 3000
    assert read({"stimulus": [0, 1] * 200, "response": [0, 1] * 200}).sum() == 400
    assert (
        read(trials(stimulus=OLD, response=YES).sort_values(["stimulus", "response"])).sum() == 360
    )
    random, old = np.random.default_rng(1), OLD[:200]
    one_list = [{"stimulus": old, "response": old ^ (random.random(200) < 0.04)} for _ in range(20)]
    assert read(one_list).sum() == 4000


def test_trials_that_stand_twice_are_still_found():
    assert asked(pd.concat([FRAME, FRAME])).title == "Are these the same trials?"


def test_rows_of_counts_are_kept_apart_by_what_tells_them_apart():
    data = pd.DataFrame({"load": [1, 1, 2, 2], "stimulus": [0, 1] * 2, "n_old": [2, 8, 3, 6]})
    data = data.assign(n_trials=10).assign(speed=[0.5, 0.6, 0.7, 0.8]).iloc[:, ::-1]
    assert detection.read_trials(data).factors == ["load"]
    assert detection.read_trials(data, condition="none").factors == []
    slope = detection.fit(data, "sdt_yn", formula="d ~ load").table("coefficients")
    assert "load" in slope["term"]


@settings(max_examples=25, deadline=None)
@given(st.lists(st.integers(0, 12), min_size=8, max_size=8).filter(any), st.randoms())
def test_shuffled_trials_give_their_table(counts, random):
    rows = [divmod(place, 4) for place, count in enumerate(counts) for _ in range(count)]
    random.shuffle(rows)
    data = pd.DataFrame(rows, columns=["stimulus", "rating"])
    found = detection.read_trials(data, scale="0,1,2,3", trust_coding=True)
    assert found.pooled().ravel().tolist() == counts
