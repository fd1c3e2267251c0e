"""What other programs save gives the trials of a plain file."""

import numpy as np
import pytest

from cogscope.errors import InputError
from cogscope.memory import read_trials
from tests.memory.reading.studies import scaled, study
from tests.tables.test_formats import mat

FRAME = scaled(study(people=1, trials=150), 360).round()
ITEMS = FRAME.filter(like="non_target")


def from_target(angles):
    return (angles.sub(FRAME.target, axis=0).to_numpy() + 180) % 360 - 180


FIELDS = {
    "errors": from_target(FRAME.response),
    "n": FRAME.set_size.to_numpy(),
    "distractors": from_target(ITEMS).T,
}
LISTS = FRAME.drop(columns=ITEMS.columns).assign(
    lures=[str(row[~np.isnan(row)].tolist()) for row in ITEMS.to_numpy()]
)
FILES = {
    "flat.mat": mat(FIELDS),
    "nested.mat": mat({"data": FIELDS}, do_compression=True),
    "jspsych.csv": LISTS.to_csv(index=False).encode(),
    "psychopy.csv": LISTS.assign(response=[[x] for x in FRAME.response]).to_csv().encode(),
}


def assert_plain(found):
    plain = read_trials(FRAME)
    np.testing.assert_array_equal(found.set_sizes, plain.set_sizes)
    for part in ("errors", "offsets"):
        ours, wanted = (np.exp(1j * getattr(trials, part)) for trials in (found, plain))
        np.testing.assert_allclose(ours, wanted, atol=1e-9)


@pytest.mark.parametrize("name", FILES)
def test_no_options_are_needed(name):
    assert_plain(read_trials((name, FILES[name])))


@pytest.mark.parametrize("given", ["hues", "hues*", "hues_*"])
def test_a_column_of_lists_is_named_as_a_whole(given):
    assert_plain(read_trials(LISTS.rename(columns={"lures": "hues"}), non_targets=given))


def test_memtoolbox_distractors_need_no_swaps_to_prove_their_coding():
    short = {name: values[..., -60:] for name, values in FIELDS.items()}
    trials = read_trials(("a.mat", mat(short)))
    np.testing.assert_allclose(
        np.sin(trials.offsets), np.sin(np.radians(short["distractors"].T)), atol=1e-9
    )
    other = {f"lure{n}": row for n, row in enumerate(short["distractors"], 1)}
    with pytest.raises(InputError, match="non_target_coding"):
        read_trials({"error": short["errors"], **other})


def test_two_structs_are_not_pooled_unasked():
    file = "a.mat", mat({"pilot": FIELDS | {"errors": FIELDS["errors"][::-1]}, "main": FIELDS})
    with pytest.raises(InputError, match="2 sheets"):
        read_trials(file)
    with pytest.warns(UserWarning, match="pilot"):
        assert_plain(read_trials(file, sheet="main"))


def test_without_a_header_columns_go_by_number():
    table = FRAME[["id", "set_size", "target", "response", *ITEMS]]
    file = "a.dat", table.to_csv(sep=" ", header=False, index=False, na_rep="NaN").encode()
    with pytest.raises(InputError, match="no header, so its columns go by number"):
        read_trials(file)
    roles = {"participant": "1", "set_size": "2", "target": "3", "response": "4"}
    assert_plain(read_trials(file, **roles, non_targets="5,6,7"))


def test_n_is_the_set_size_only_beside_errors():
    fields = {"Errors": FIELDS["errors"], "N": FIELDS["n"]}
    np.testing.assert_array_equal(read_trials(fields).set_sizes, FRAME.set_size)
    counted = {"error": FIELDS["errors"], "n": 1 + np.arange(len(FRAME))}
    assert read_trials(counted).set_sizes is None
