"""Lists of items that hold the target, places given as distances, and columns with odd names."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogscope.errors import InputError
from cogscope.memory import fit, read_trials
from tests.memory.reading.studies import offered, question, relative, scaled, study, wrapped


def with_every_item(frame, seed, target):
    """Columns item1, item2, … in which the target has a random place."""
    random = np.random.default_rng(seed)
    others = frame.filter(regex="non_target|col_nt")
    rows = [
        np.insert(row, random.integers(size), value)
        for row, size, value in zip(others.values, frame.set_size, target, strict=True)
    ]
    items = pd.DataFrame(rows).rename(columns=lambda place: f"item{place + 1}")
    return pd.concat([frame.drop(columns=others.columns), items], axis=1)


@given(
    seed=st.integers(0, 10**6),
    counted=st.booleans(),
    as_offsets=st.booleans(),
    sizes=st.sampled_from([(1, 2, 4), (5,), (2, 3)]),
)
def test_the_target_among_the_items_is_not_a_non_target(seed, counted, as_offsets, sizes):
    frame = study(seed, sizes=sizes, swap=0.3)
    frame = relative(frame) if as_offsets else scaled(frame, 360).round()
    data = with_every_item(frame, seed, np.zeros(len(frame)) if as_offsets else frame.target)
    coding = {"non_target_coding": "offsets" if as_offsets else "positions"}
    data = data.drop(columns="set_size") if counted else data
    trials = read_trials(data, non_targets="item*", **coding)
    assert trials.set_sizes.tolist() == frame.set_size.tolist()
    expected = read_trials(frame, **coding).offsets
    np.testing.assert_array_equal(np.sort(trials.offsets), np.sort(expected))


def test_a_row_whose_items_lack_the_target_is_left_out():
    frame = study()
    data = with_every_item(frame, 0, frame.target)
    data.loc[250, "target"] = 1.0
    with pytest.warns(UserWarning, match="1 row left out: the target is not among the items"):
        assert read_trials(data, non_targets="item*").size == 599


def on_a_ring(seed, ring, step, first, name="where"):
    frame = study(seed, sizes=(4,))
    random = np.random.default_rng(seed)
    places = np.array([random.permutation(ring)[:4] for _ in frame.id])
    apart = np.abs(places[:, 1:] - places[:, :1])
    stored = first + step * places
    frame["probe_loc"] = stored[:, 0]
    frame[[f"{name}{k}" for k in (1, 2, 3)]] = stored[:, 1:]
    return frame, np.minimum(apart, ring - apart) * 2 * np.pi / ring


@given(
    seed=st.integers(0, 10**6),
    layout=st.sampled_from([(13, 1, 1), (8, 1, 0), (8, 45, 0), (12, 30, -180)]),
    name=st.sampled_from(["where", "lure_position", "dist_nt"]),
)
def test_places_are_asked_about_and_become_distances(seed, layout, name):
    frame, distances = on_a_ring(seed, *layout, name)
    answer = offered(question(frame, distances=f"{name}*"))[0]
    assert answer == {"ring": str(layout[0] * layout[1])}
    assert read_trials(frame, distances=f"{name}*", **answer).distances == pytest.approx(distances)


def test_true_distances_beside_the_target_s_place_are_read_as_they_are():
    frame, distances = on_a_ring(0, 13, 1, 1)
    for values in (distances, np.rint(distances * 13 / (2 * np.pi))):
        frame[["where1", "where2", "where3"]] = values
        assert read_trials(frame, distances="where*").distances == pytest.approx(values)


def test_places_need_the_target_s_place():
    frame, distances = on_a_ring(0, 13, 1, 1, "slot")
    frame = frame.rename(columns={"probe_loc": "ort"})
    assert "target_place=" in str(question(frame, distances="slot*"))
    trials = read_trials(frame, distances="slot*", ring=13, target_place="ort")
    assert trials.distances == pytest.approx(distances)


@pytest.mark.parametrize("name", ["diff", "Abweichung", "miss_by"])
@pytest.mark.parametrize("turn", [360, 2 * np.pi])
def test_the_only_angle_in_a_file_is_the_error(name, turn):
    frame = scaled(relative(study(sizes=(1,), guess=0.2)), turn).assign(rt=np.arange(300, 500))
    trials = read_trials(frame.rename(columns={"error": name}))
    np.testing.assert_array_equal(trials.errors, read_trials(frame).errors)


def test_other_signed_numbers_are_not_taken_for_the_error():
    frame = study(sizes=(1,))
    errors = wrapped(frame.response - frame.target)
    for data in ({"a": errors, "b": -errors}, {"a": wrapped(frame.target)}, {"z_rt": errors}):
        with pytest.raises(InputError, match="no error column"):
            read_trials(pd.DataFrame(data))


def test_spare_columns_need_no_choice():
    frame = study()
    errors = wrapped(frame.response - frame.target)
    spare = frame.assign(deviation=errors, recallErr=errors.abs())
    assert read_trials(spare).errors == pytest.approx(errors.values)
    spare = spare.assign(resp=0, report=0).drop(columns="response")
    assert read_trials(spare, error="deviation").errors == pytest.approx(errors.values)


@pytest.mark.parametrize(
    ("change", "fitted", "cause"),
    [
        (lambda f: f.drop(columns="non_target_3"), False, "The non-targets were not read"),
        (lambda f: f.assign(dist_1="?", dist_2="?", dist_3="?")[200:300], True, "distances were"),
        (lambda f: f.assign(dist_1=1), True, "The distances were not read"),
    ],
)
def test_all_models_passes_over_those_whose_columns_cannot_be_read(change, fitted, cause):
    data = change(study(people=1))
    with pytest.warns(UserWarning) as notes:
        models = set(fit(data, "all", intervals=False)["model"])
    assert "mixture2p" in models and "imm_full" not in models
    assert ("mixture3p" in models) == fitted
    assert any(cause in str(note.message) for note in notes)
    with pytest.raises(InputError):
        fit(data, "imm_full")
