"""Columns are found, and rows that cannot be used are left out and counted."""

import csv

import numpy as np
import pandas as pd
import pytest

from cogscope.errors import InputError
from cogscope.memory import read_trials
from cogscope.memory.reading.options import ReadOptions
from cogscope.memory.reading.sources import reading_sources
from cogscope.numerics.jobs import finish
from tests.memory.reading.studies import saved, scaled, study, task_file


def read(data, needs=("offsets", "distances"), **options):
    return finish(reading_sources(data, ReadOptions(**options), needs))


def with_cell(frame, row, column, value):
    frame = frame.astype({column: object})
    frame.loc[row, column] = value
    return frame


@pytest.mark.parametrize(
    "names",
    [
        ["Subject", "Set Size", "Response (deg)", "Target (deg)", "Lure 1", "Lure 2", "Lure 3"],
        ["PID", "setsize", "resp", "targ", "nt1", "nt2", "nt3"],
        [
            "participant",
            "N items",
            "reportedColour",
            "targetColour",
            *(f"distractor_{j}" for j in "123"),
        ],
    ],
)
def test_usual_names_are_recognised(names):
    frame = scaled(study(), 360)
    plain, renamed = read_trials(frame), read_trials(frame.set_axis(names, axis=1))
    np.testing.assert_array_equal(renamed.errors, plain.errors)
    np.testing.assert_array_equal(renamed.offsets, plain.offsets)
    assert list(renamed.columns) == ["participant", "set_size"]


def test_any_column_can_be_named():
    frame = study()
    odd = frame.set_axis(["wer", "last", "antwort", "ziel", "z1", "z2", "z3"], axis=1)
    with pytest.raises(InputError, match=r"Its columns are wer, last.*response= and target="):
        read_trials(odd)
    chosen = {"participant": "wer", "set_size": "last", "response": "antwort", "target": "ziel"}
    trials = read_trials(odd, **chosen, non_targets="z1,z2,z3")
    np.testing.assert_array_equal(trials.offsets, read_trials(frame).offsets)


def test_two_candidates_for_one_part_are_not_guessed_between():
    frame = study().rename(columns={"id": "subject"}).assign(subj_no=1)
    with pytest.raises(
        InputError, match=r"(?s)could each be the participant.*participant=.subject."
    ):
        read_trials(frame)


@pytest.mark.parametrize(
    ("column", "value", "reason"),
    [
        ("response", "", "the response is missing"),
        ("response", "timeout", "the response is not a number"),
        ("response", 999, "too large"),
        ("response", -1, "code for a missing value"),
        ("response", -99, "code for a missing value"),
        ("set_size", 2.5, "not a whole number"),
        ("non_target_1", "NA", "non-target is missing"),
        ("id", "", "the participant is missing"),
    ],
)
@pytest.mark.parametrize("turn", [2 * np.pi, 360, 180])
def test_one_bad_cell_costs_one_row_and_is_located(column, value, reason, turn):
    frame = scaled(study(), turn)
    with pytest.warns(UserWarning, match=f"1 row left out.*{reason}.*row 152, column {column}"):
        trials = read_trials(saved(with_cell(frame, 150, column, value)))
    np.testing.assert_array_equal(trials.errors, read_trials(frame.drop(150)).errors)


def test_a_fault_in_a_column_that_is_not_needed_costs_nothing():
    frame = with_cell(study(), 150, "non_target_1", "?")
    assert read(frame, needs=()).trials.size == 600
    assert read(frame).trials.size == 599


def test_padding_beyond_the_set_size_is_ignored():
    frame = study()
    np.testing.assert_array_equal(read_trials(frame.fillna(0)).offsets, read_trials(frame).offsets)


def test_set_sizes_are_counted_where_no_column_gives_them():
    frame = study()
    assert read_trials(frame.drop(columns="set_size")).set_sizes.tolist() == list(frame.set_size)


def test_filters_keep_the_rows_that_pass_them_all():
    frame = study().assign(rt=np.arange(600), block=["a", "B", "c"] * 200)
    result = read(frame, where=["rt<300", "block=A,b", "set_size!=2"])
    assert result.indices.tolist() == list(
        frame.query("rt < 300 and block != 'c' and set_size != 2").index
    )
    assert sum(omission.count for omission in result.omissions) == 600 - result.trials.size


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("rt", "not understood"),
        ("id<x", "needs a number"),
        ("x=1", "no column"),
        ("id>9", "No trials"),
        ("id=1,9", "id is never '9'. Its values are 1, 2"),
        ("id!=1 2", "matches nothing"),
        ("id=1, set_size=4", "holds several"),
        ("id<2 & set_size=4", "needs a number"),
    ],
)
def test_a_bad_filter_says_why(where, cause):
    with pytest.raises(InputError, match=cause):
        read_trials(study(), where=where)


def test_files_without_a_participant_column_are_one_person_each():
    files = [saved(study(seed, people=1).drop(columns="id"), f"p{seed}.csv") for seed in (1, 2)]
    result = read([*files, ("copy.csv", files[0][1]), ("notes.txt", b"Ran on Monday")])
    assert sorted(set(result.trials.groups["participant"])) == ["p1", "p2"]
    assert sorted(problem.name for problem in result.problems) == ["copy.csv", "notes.txt"]


def test_codes_keep_their_leading_zeros_and_numbers_sort_as_numbers():
    def people(codes):
        trials = read_trials(study().assign(id=np.repeat(codes, 300)))
        return [key["participant"] for key, _ in trials.cells(["participant"])]

    assert people(["10", "9"]) == [9, 10]
    assert people(["007", "7"]) == ["007", "7"]


def test_colour_task_files_lose_practice_hidden_trials_and_earlier_downloads():
    result = read([task_file(1, "part.csv", 10), task_file(1, "a.csv"), task_file(2, "b.csv")])
    assert pd.Series(result.trials.groups["participant"]).value_counts().tolist() == [21, 21]
    assert [problem.name for problem in result.problems] == ["part.csv"]


def test_colour_task_files_of_different_kinds_are_not_pooled_silently():
    with pytest.raises(InputError, match="Fit one kind at a time"):
        read([task_file(1, "a.csv"), task_file(2, "b.csv", unit="degrees180")])


def test_a_way_of_writing_numbers_that_is_not_understood_stops():
    errors = [f"({-error})" if error < 0 else error for error in range(-170, 171, 5)]
    with pytest.raises(InputError, match=r"row 2, column error: '\(170\)' is not a plain number"):
        read_trials({"error": errors})


def test_labels_that_differ_only_in_their_spelling():
    labels = ["Zo\u00eb", "Zoe\u0308", "zo\u00eb."] * 200
    result = read(study().assign(condition=labels))
    assert len(set(result.trials.groups["condition"])) == 2
    assert "kept apart" in result.notes[0]


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_r_s_tables_with_row_names(separator):
    frame = study()
    how = {"sep": separator, "na_rep": "NA", "index_label": False, "quoting": csv.QUOTE_NONNUMERIC}
    text = frame.rename(index=lambda row: str(row + 1)).to_csv(**how)
    trials = read_trials(("r.txt", text.encode()))
    np.testing.assert_array_equal(trials.offsets, read_trials(frame).offsets)


def test_a_set_size_that_leaves_out_the_target_stops():
    frame = study(sizes=(2, 4))
    with pytest.raises(InputError, match=r"set size 3 hold 3 non-targets.*set_size='none'"):
        read_trials(frame.assign(set_size=frame.set_size - 1))


@pytest.mark.parametrize("labels", [["low", "high"], ["SS2", "SS4"]])
def test_set_sizes_given_as_labels_name_the_options(labels):
    with pytest.raises(InputError, match="set_size='none' and condition='set_size'"):
        read_trials(study().assign(set_size=labels * 300))


@pytest.mark.parametrize("name", ["Participant Private ID", "workerId", "PROLIFIC_PID", "Name"])
def test_participants_of_online_studies_are_found(name):
    assert set(read_trials(study().rename(columns={"id": name})).groups["participant"]) == {1, 2}


def test_files_of_one_name_go_by_what_differs_in_their_paths():
    paths = [f"week.zip/Student {k}1_assignsubmission_file_/data.csv" for k in (1, 2)]
    files = [saved(study(k, people=1).drop(columns="id"), path) for k, path in enumerate(paths)]
    assert set(read(files).trials.groups["participant"]) == {"Student 11", "Student 21"}
