"""Angles whose range looks ordinary, but which would give a plausible wrong fit."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogscope.errors import InputError
from cogscope.memory import fit, read_trials
from tests.memory.reading.studies import offered, question, relative, saved, scaled, study, wrapped


@pytest.mark.parametrize("turn", [180, 2 * np.pi])
@pytest.mark.parametrize("role", ["participant", "condition"])
def test_one_group_in_another_unit_is_named(role, turn):
    frame = study(people=40, trials=20)
    mixed = pd.concat([scaled(frame[frame.id != 7], 360), scaled(frame[frame.id == 7], turn)])
    mixed = mixed.rename(columns={"id": role})
    with pytest.raises(InputError, match=f"but .*{role} 7 looks like"):
        read_trials(mixed)
    with pytest.warns(UserWarning, match="filter"):
        assert read_trials(mixed, where=f"{role}=7").period == (180 if turn == 180 else 360)


def test_one_participant_with_errors_in_radians_is_named():
    frame = relative(study(people=3))
    mixed = pd.concat([scaled(frame[frame.id != 2], 360), frame[frame.id == 2]])
    with pytest.raises(InputError, match="participant 2 looks like radians"):
        read_trials(mixed)


def test_a_file_of_orientations_among_colours_is_named():
    files = [saved(scaled(study(turn, people=1), turn), f"{turn}.csv") for turn in (360, 180)]
    with pytest.raises(InputError, match=r"180\.csv looks like degrees, 180°"):
        read_trials(files, runs="pool")


def test_conditions_with_targets_in_half_of_the_wheel_are_no_orientations():
    frame = scaled(study(), 360)
    assert read_trials(frame.assign(condition=frame.target < 180)).period == 360


def test_orientations_stored_on_a_full_circle_are_asked_about():
    frame = study()
    bars = scaled(frame, 180)
    for seed, column in enumerate(["response", "target"]):
        bars[column] += 180 * np.random.default_rng(seed).integers(0, 2, len(bars))
    assert offered(question(bars))[0] == {"unit": "degrees180"}
    errors = read_trials(bars, unit="degrees180").errors
    assert errors == pytest.approx(wrapped(frame.response - frame.target).values)


def test_some_opposite_responses_to_motion_are_no_orientations():
    frame = scaled(study(), 360)
    frame.loc[::7, "response"] = (frame.response + 180) % 360
    assert read_trials(frame).period == 360


@given(
    seed=st.integers(0, 10**6),
    turn=st.sampled_from([1, 8, 24, 100, 120, 240, 256, 400, 1000]),
    errors_only=st.booleans(),
    orientations=st.booleans(),
)
def test_any_wheel_is_asked_about_and_can_be_stated(seed, turn, errors_only, orientations):
    frame = study(seed, trials=200, guess=0.3)
    data = scaled(relative(frame) if errors_only else frame, turn)
    assert float(offered(question(data))[0]["wheel"]) == pytest.approx(turn, rel=0.02)
    trials = read_trials(data, wheel=turn, orientations=orientations)
    assert trials.errors == pytest.approx(wrapped(frame.response - frame.target).values)
    assert trials.period == (180 if orientations else 360)


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("turn", [8, 36, 180, 256])
def test_numbered_steps_of_a_wheel_are_asked_about(turn, first):
    data = scaled(study(sizes=(1,), trials=400), turn).round()
    data[["response", "target"]] = data[["response", "target"]] % turn + first
    assert {"wheel": str(turn)} in offered(question(data))[:2]


def test_the_methods_call_orientations_an_assumption_unless_they_were_stated():
    data = scaled(study(), 180)
    assumed, stated, colours = (
        fit(data, "mixture2p", intervals=False, **options)
        for options in ({}, {"unit": "degrees180"}, {"wheel": 180})
    )
    assert "We assumed that the angles are orientations." in assumed.methods()
    assert "assumed" not in stated.methods() and "rientation" not in colours.methods()
    assert colours["sd_degrees"] == pytest.approx(2 * np.array(stated["sd_degrees"]))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"wheel": "many"}, "a number above 0"),
        ({"wheel": 0}, "a number above 0"),
        ({"wheel": 180, "unit": "degrees"}, "not both"),
        ({"orientations": True}, "needs wheel="),
    ],
)
def test_a_wheel_that_makes_no_sense_says_why(options, cause):
    with pytest.raises(InputError, match=cause):
        read_trials(study(), **options)


@given(
    seed=st.integers(0, 10**6),
    turn=st.sampled_from([360, 180, 2 * np.pi]),
    guess=st.sampled_from([0, 0.5]),
)
def test_mirrored_responses_are_asked_about_and_can_be_stated(seed, turn, guess):
    frame = study(seed, guess=guess)
    data = scaled(frame.assign(response=2 * np.pi - frame.response), turn)
    assert offered(question(data)) == [{"direction": "opposite"}]
    errors = read_trials(data, direction="opposite").errors
    assert errors == pytest.approx(wrapped(frame.response - frame.target).values)


@given(seed=st.integers(0, 10**6), unit=st.sampled_from(["degrees180", "radians180"]))
def test_orientation_errors_that_were_never_wrapped_are_asked_about(seed, unit):
    frame = study(seed, sizes=(1,), trials=1000, guess=0.3)
    errors = (frame.response - frame.target).values
    data = {"error": errors * (90 / np.pi if unit == "degrees180" else 0.5)}
    assert {"unit": unit} in offered(question(data))
    assert read_trials(data, unit=unit).errors == pytest.approx(wrapped(errors))


@pytest.mark.parametrize("turn", [360, 180])
def test_a_filter_does_not_make_the_unit_open(turn):
    data = scaled(relative(study(kappa=40, guess=0)), turn)
    with pytest.warns(UserWarning, match="filter"):
        results = fit(data, "mixture2p", where="set_size=1", intervals=False)
    assert results.study.trials.period == turn


def test_responses_that_were_not_wrapped_are_read():
    frame = scaled(study(), 360)
    errors = wrapped(frame.response - frame.target, 360)
    trials = read_trials(frame.assign(response=frame.target + errors))
    assert np.degrees(trials.errors) == pytest.approx(errors.values)


@given(seed=st.integers(0, 10**6), turn=st.sampled_from([360, 2 * np.pi]))
def test_pure_guessing_is_read_without_a_question(seed, turn):
    assert read_trials(scaled(study(seed, trials=30, guess=1), turn)).period == 360


def test_a_few_fractions_of_a_turn_are_not_taken_for_radians():
    assert offered(question(scaled(study(people=1, trials=10), 1)))[0] == {"wheel": "1"}


@pytest.mark.parametrize("guess", [0, 0.1])
def test_targets_from_part_of_the_wheel_are_read(guess):
    frame = scaled(study(sizes=(1,), trials=400, guess=guess), 360)
    assert read_trials(frame[frame.target.between(70, 290)]).period == 360


@pytest.mark.parametrize("shift", [-90, 45, 180])
def test_responses_measured_from_another_zero_are_refused(shift):
    frame = scaled(study(), 360)
    frame["response"] = (frame.response + shift) % 360
    with pytest.raises(InputError, match="different zeros"):
        read_trials(frame)
    assert read_trials(frame, unit="degrees", trust_coding=True).size == len(frame)


def test_an_ordinary_bias_is_read():
    frame = scaled(study(), 360)
    assert read_trials(frame.assign(response=(frame.response + 15) % 360)).size == len(frame)


def test_offsets_without_their_sign_are_refused():
    frame = relative(study(people=4))
    with pytest.raises(InputError, match="lost their sign"):
        read_trials(frame.assign(**frame.filter(like="col_nt").abs()))


def test_trials_mirrored_to_put_the_non_target_on_one_side_are_read():
    frame = relative(study(sizes=(2,), trials=400))
    mirrored = frame.assign(error=frame.error * np.sign(frame.col_nt1), col_nt1=frame.col_nt1.abs())
    assert read_trials(mirrored).size == len(frame)


def test_errors_stored_as_target_minus_response_beside_positions_are_asked_about():
    frame = study(people=4)
    errors = wrapped(frame.pop("response") - frame.target)
    assert read_trials(frame.assign(error=errors)).size == len(frame)
    answer = offered(question(frame.assign(error=-errors)))[0]
    assert answer == {"non_target_coding": "positions", "direction": "opposite"}
    assert read_trials(frame.assign(error=-errors), **answer).errors == pytest.approx(errors.values)


@pytest.mark.parametrize("padding", [0, -1, 999])
def test_padding_is_not_counted_as_items(padding):
    frame = scaled(study(), 360).round()
    counted = read_trials(frame.drop(columns="set_size")).set_sizes
    assert counted.tolist() == frame.set_size.tolist()
    with pytest.raises(
        InputError, match=f"non_target_3 is {padding} in many rows".replace("-", "−")
    ):
        read_trials(frame.drop(columns="set_size").fillna(padding))
