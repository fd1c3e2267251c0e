"""Units and codings are tested against the data: wrong ones stop, and right ones do not."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogscope.errors import InputError
from cogscope.memory import fit, read_trials
from cogscope.memory.reading.options import UNITS
from tests.memory.reading.studies import offered, question, relative, scaled, study, wrapped

CODERS = {
    "offsets": lambda item, target, response: item - target,
    "reversed": lambda item, target, response: target - item,
    "response-minus-item": lambda item, target, response: response - item,
    "item-minus-response": lambda item, target, response: item - response,
}


def assert_same_trials(trials, frame):
    assert wrapped(trials.errors - (frame.response - frame.target).values) == pytest.approx(
        0, abs=1e-9
    )
    offsets = frame.filter(like="non_target").values - frame.target.values[:, None]
    assert np.array_equal(np.isnan(trials.offsets), np.isnan(offsets))
    assert np.nanmax(np.abs(wrapped(trials.offsets - offsets))) < 1e-9


@given(
    seed=st.integers(0, 10**6),
    unit=st.sampled_from(list(UNITS)),
    trials=st.sampled_from([20, 100]),
    kappa=st.sampled_from([2, 10, 60]),
    swap=st.sampled_from([0, 0.05, 0.3]),
    guess=st.sampled_from([0, 0.2, 0.6]),
)
def test_positions_need_no_settings(seed, unit, trials, kappa, swap, guess):
    frame = study(seed, trials=trials, kappa=kappa, swap=swap, guess=guess)
    read = read_trials(scaled(frame, UNITS[unit].turn))
    assert_same_trials(read, frame)
    assert read.period == UNITS[unit].period


@given(seed=st.integers(0, 10**6), unit=st.sampled_from(list(UNITS)))
def test_offsets_with_enough_swaps_need_no_settings(seed, unit):
    frame = study(seed, swap=0.3)
    read = read_trials(scaled(relative(frame), UNITS[unit].turn))
    assert_same_trials(read, frame)
    assert read.period == UNITS[unit].period


@pytest.mark.parametrize("coding", list(CODERS)[1:])
@pytest.mark.parametrize("size", [2, 4, 6])
def test_a_hundred_trials_in_another_coding_are_never_fitted_as_offsets(coding, size):
    for seed in range(40):
        frame = study(seed, people=1, sizes=(size,), kappa=8, swap=0.2, guess=0.2)
        coded = relative(frame, CODERS[coding])
        assert {"non_target_coding": coding} in offered(question(coded))
        assert_same_trials(read_trials(coded, non_target_coding=coding), frame)


def test_too_few_swaps_are_a_question_unless_the_choice_cannot_matter():
    few = relative(study(people=1, trials=15, swap=0.05))
    assert "Too few responses are swaps" in str(question(few))
    assert fit(few, "mixture2p", intervals=False).study.trials.size == 45
    assert read_trials(relative(study(trials=1000, swap=0, guess=0))).size == 6000


def test_our_own_cleaned_trials_need_no_settings_however_few_the_swaps():
    results = fit(study(people=1, trials=15, swap=0.05), intervals=False)
    again = read_trials(("trials.csv", results.table("cleaned-trials").to_csv().encode()))
    assert again.offsets == pytest.approx(results.study.trials.offsets, nan_ok=True, abs=1e-5)


@pytest.mark.parametrize("coding", list(CODERS)[2:])
def test_a_least_distance_between_items_tells_the_two_codings_from_the_response_apart(coding):
    frame = study(sizes=(2,), trials=300, swap=0.1)
    frame = frame[abs(wrapped(frame.non_target_1 - frame.target)) > 0.6]
    assert offered(question(relative(frame, CODERS[coding]))) == [{"non_target_coding": coding}]


def test_non_targets_close_to_the_target_are_not_taken_to_follow_the_response():
    frame = study(sizes=(2,), trials=600, swap=0.3)
    assert read_trials(relative(frame[abs(wrapped(frame.non_target_1 - frame.target)) < 1.2]))


@pytest.mark.parametrize("coding", list(CODERS)[1:])
@pytest.mark.parametrize("seed", range(4))
def test_another_coding_of_the_non_targets_is_caught_and_can_be_named(coding, seed):
    frame = study(seed, trials=150, swap=0.24)
    coded = relative(frame, CODERS[coding])
    asked = question(coded)
    assert {"non_target_coding": coding} in offered(asked)
    assert f"non_target_coding={coding!r}" in str(asked)
    assert_same_trials(read_trials(coded, non_target_coding=coding), frame)


def test_offsets_beside_a_target_column_are_not_taken_for_positions():
    frame = study()
    coded = frame.assign(**{c: wrapped(frame[c] - frame.target) for c in frame.filter(like="non_")})
    assert offered(question(coded))[0] == {"non_target_coding": "offsets"}
    assert_same_trials(read_trials(coded, non_target_coding="offsets"), frame)


@pytest.mark.parametrize("swap", [0, 0.2])
@pytest.mark.parametrize("signed_positions", [False, True])
def test_signed_errors_beside_positions_without_a_target_name_the_cause(swap, signed_positions):
    frame = study(swap=swap)
    frame["error"] = wrapped(frame.pop("response") - frame.pop("target"))
    if signed_positions:
        frame = frame.assign(**{c: wrapped(frame[c]) for c in frame.filter(like="non_")})
    assert "need a target column" in str(question(frame))


@pytest.mark.parametrize("layout", [lambda frame: frame, relative])
@pytest.mark.parametrize(
    ("true", "stated"),
    [
        ("radians", "degrees"),
        ("degrees", "radians"),
        ("degrees180", "degrees"),
        ("degrees", "degrees180"),
        ("radians", "degrees180"),
    ],
)
def test_a_stated_unit_that_the_data_contradict_stops(layout, true, stated):
    data = scaled(layout(study()), UNITS[true].turn)
    asked = question(data, unit=stated)
    assert offered(asked)[0] == {"unit": true}
    assert f"unit={true!r}" in str(asked)


def test_a_user_can_insist_on_a_unit():
    frame = study(sizes=(1,))
    read = read_trials(scaled(frame, 180), unit="degrees", trust_coding=True)
    assert read.errors == pytest.approx((frame.response - frame.target).values / 2)


def test_small_errors_alone_leave_the_period_open():
    errors = scaled(relative(study(sizes=(1,), kappa=30, guess=0)), 360)
    assert sorted(each["unit"] for each in offered(question(errors))) == ["degrees", "degrees180"]
    assert read_trials(errors, unit="degrees180").period == 180


def test_orientation_errors_that_were_not_wrapped_stop():
    frame = scaled(study(sizes=(1,), trials=400, guess=0), 180)
    assert offered(question({"error": (frame.response - frame.target).values}))[0] == {
        "unit": "degrees180"
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda f: f.assign(response=np.degrees(f.response)), "looks like radians, but"),
        (lambda f: f.assign(response=wrapped(f.response - f.target)), "errors already"),
        (lambda f: f.assign(response=2 * np.pi - f.response), "opposite directions"),
        (lambda f: f.assign(non_target_1=f.target), "repeats the target"),
        (lambda f: relative(f).assign(error=lambda r: r.error.abs()), "no error is negative"),
    ],
)
def test_faults_name_their_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        read_trials(change(study(sizes=(2, 4))))


@pytest.mark.parametrize(
    ("name", "size", "degrees_apart", "distances"),
    [
        ("bays2009_full", 7271, 0, False),
        ("oberauer_2017", 15200, 1, False),
        ("oberauer_lin_2017", 15200, 1, True),
    ],
)
def test_published_files_need_no_settings(reference, name, size, degrees_apart, distances):
    trials = read_trials(reference / "data" / f"{name}.csv")
    assert (trials.size, trials.period, trials.distances is not None) == (size, 360, distances)
    assert np.degrees(trials.resolution) == pytest.approx(degrees_apart)


def test_one_experiment_in_two_codings_gives_the_same_trials(reference):
    def rows(name):
        trials = read_trials(reference / "data" / name)
        angles = np.column_stack([trials.errors, trials.offsets])
        whole = np.nan_to_num(np.round(np.degrees(angles)) % 360, nan=-1)
        return sorted(map(tuple, np.column_stack([trials.groups["participant"], whole]).tolist()))

    assert rows("oberauer_2017.csv") == rows("oberauer_lin_2017.csv")


def test_very_small_errors_in_degrees_are_not_taken_for_radians():
    errors = {"error": np.random.default_rng(0).normal(0, 2.2, 200)}
    assert offered(question(errors))[0]["unit"].startswith("degrees")
    assert np.degrees(read_trials(errors, unit="degrees").errors) == pytest.approx(errors["error"])
    frame = study(sizes=(1,))
    unwrapped = (frame.response - frame.target).values
    assert read_trials({"error": unwrapped}).errors == pytest.approx(wrapped(unwrapped))


def test_a_unit_column_in_someone_else_s_file_is_tested_too():
    assert offered(question(scaled(study(), 180).assign(unit="degrees"))) == [
        {"unit": "degrees180"}
    ]
