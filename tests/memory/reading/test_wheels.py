"""Angles whose range looks ordinary, but which would give a plausible wrong fit."""

import numpy as np
import pandas as pd
import pytest

from cogscope.errors import InputError
from cogscope.memory import read_trials
from cogscope.memory.reading.options import CodingQuestion
from tests.memory.reading.studies import relative, saved, scaled, study, wrapped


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
        read_trials(files)


def test_conditions_with_targets_in_half_of_the_wheel_are_no_orientations():
    frame = scaled(study(), 360)
    assert read_trials(frame.assign(condition=frame.target < 180)).period == 360


def test_orientations_stored_on_a_full_circle_are_asked_about():
    frame = study()
    bars = scaled(frame, 180)
    for seed, column in enumerate(["response", "target"]):
        bars[column] += 180 * np.random.default_rng(seed).integers(0, 2, len(bars))
    with pytest.raises(CodingQuestion) as raised:
        read_trials(bars)
    assert raised.value.answers[0] == "degrees180"
    errors = read_trials(bars, unit="degrees180").errors
    assert errors == pytest.approx(wrapped(frame.response - frame.target).values)


def test_some_opposite_responses_to_motion_are_no_orientations():
    frame = scaled(study(), 360)
    frame.loc[::7, "response"] = (frame.response + 180) % 360
    assert read_trials(frame).period == 360


@pytest.mark.parametrize("turn", [1, 100, 240, 256])
def test_a_wheel_of_another_length_is_refused(turn):
    with pytest.raises(InputError, match="as if that were the whole wheel"):
        read_trials(scaled(study(), turn))


def test_a_few_fractions_of_a_turn_are_not_taken_for_radians():
    with pytest.raises(CodingQuestion):
        read_trials(scaled(study(people=1, trials=10), 1))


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


def test_errors_stored_as_target_minus_response_beside_positions_are_refused():
    frame = study(people=4)
    errors = wrapped(frame.pop("response") - frame.target)
    assert read_trials(frame.assign(error=errors)).size == len(frame)
    with pytest.raises(InputError, match="column error is target minus response"):
        read_trials(frame.assign(error=-errors))


@pytest.mark.parametrize("padding", [0, -1, 999])
def test_padding_is_not_counted_as_items(padding):
    frame = scaled(study(), 360).round()
    counted = read_trials(frame.drop(columns="set_size")).set_sizes
    assert counted.tolist() == frame.set_size.tolist()
    with pytest.raises(
        InputError, match=f"non_target_3 is {padding} in many rows".replace("-", "−")
    ):
        read_trials(frame.drop(columns="set_size").fillna(padding))
