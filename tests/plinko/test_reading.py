import io

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogscope.errors import InputError
from cogscope.plinko import analyse, read_results
from cogscope.plinko.cohort import cohorts
from cogscope.plinko.distributions import Distribution
from cogscope.plinko.experiments import EXPERIMENTS
from cogscope.plinko.layouts import record
from cogscope.plinko.protocol import Block, Protocol
from cogscope.tables.cells import JOINT, parse_small_integers
from tests.plinko.files import lab_file, minimal_file, own_file, players, zipped
from tests.project import STORED

FIRST, SECOND, THIRD = (players(f"{number}-classroom", 4) for number in "123")
CUSTOM = Protocol(
    "films",
    (Block(Distribution("normal", (5, 2)), 8), Block(Distribution("uniform"), 6)),
    slots=12,
    questions=("Age?",),
)


def same(read, written):
    assert len(read) == len(written)
    for ours, theirs in zip(read, written, strict=True):
        for field in (
            "participant",
            "condition",
            "confidence",
            "balls",
            "first_prior",
            "real_board",
        ):
            assert np.array_equal(getattr(ours, field), getattr(theirs, field)), field
        assert np.array_equal(ours.bars, theirs.bars)


def edited(file, row, column, text):
    """`row` as a spreadsheet numbers it."""
    rows = [line.split(",") for line in file[1].decode().splitlines()]
    rows[row - 1][rows[0].index(column)] = text
    return file[0], "\n".join(map(",".join, rows)).encode()


def with_lines(file, change):
    return file[0], "\n".join(change(file[1].decode().splitlines())).encode()


def cut(run, trials):
    return run._replace(bars=run.bars[:trials], balls=run.balls[:trials], real_board=None)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_own_and_minimal_files_give_back_the_runs(name):
    runs = players(name, 2)
    for source in (list(map(own_file, runs)), minimal_file(runs)):
        results = read_results(source)
        same(results.runs, runs)
        assert {run.protocol for run in results} == {EXPERIMENTS[name]}


def test_a_custom_protocol_and_its_answers_come_from_the_file():
    runs = [run._replace(answers=("=1+1",), participant="-x") for run in players(CUSTOM, 1)]
    (run,) = read_results(own_file(runs[0]))
    assert (run.protocol, run.answers, run.participant) == (CUSTOM, ("=1+1",), "-x")


def test_a_custom_name_without_a_protocol_is_analysed_by_what_its_rows_show():
    runs = players(CUSTOM, 4)
    results = read_results(minimal_file([*runs[:3], cut(runs[3], 9)]))
    same(results.runs, runs[:3])
    assert "9 of 14 trials" in results.left_out[0].note
    assert analyse(results).experiments[0]["ANOVA: trial"].df2 == 2


@pytest.mark.parametrize("name", "123")
@pytest.mark.parametrize("older", [False, True])
def test_the_labs_layout_is_recognised_and_scores_the_same(name, older):
    runs = players(name, 2)
    results = read_results(lab_file(run, older) for run in runs)
    for ours, theirs in zip(results, runs, strict=True):
        assert ours.accuracy() == pytest.approx(theirs.accuracy(), abs=1e-12)
        assert (ours.protocol.name, ours.condition) == (name, theirs.condition)
        assert older or np.array_equal(ours.bars, theirs.bars)
    assert ("peak of 100" in results.entries[0].note) == older
    assert analyse(results).experiments[0].finished


def test_a_lab_study_with_other_distributions_is_not_taken_for_experiment_2():
    (run,) = players("2", 1)
    (read,) = read_results(lab_file(run._replace(balls=run.balls[::-1])))
    assert (read.protocol.name, len(read.protocol.blocks)) == ("Lab study", 4)


def test_the_labs_three_experiments_are_told_apart_in_one_drop():
    runs = [*players("1", 1), *players("2", 3), *players("3", 2)]
    results = read_results(map(lab_file, runs))
    assert [run.protocol.name for run in results] == list("122233")


def test_none_is_a_condition_and_na_is_not():
    runs = [run._replace(condition=name) for run, name in zip(FIRST, ("none", "NA"), strict=False)]
    assert [run.condition for run in read_results(minimal_file(runs))] == ["none", ""]


def test_a_lab_file_that_stops_early_is_incomplete_even_at_fifty_trials():
    whole, short = players("2", 2)
    torn = with_lines(lab_file(short), lambda lines: lines[: 1 + 50 * 40 + 17])
    results = read_results(lab_file(whole), torn)
    assert len(results) == 1
    assert "50 of 400 trials" in results.left_out[0].note


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda lines: lines[:45] + lines[46:], "trial 2 has no row for slot 5"),
        (lambda lines: [*lines, lines[45]], "trial 2, slot 5 is also on row"),
        (lambda lines: [line.replace("Ball Position", "x") for line in lines], "Ball Position"),
    ],
)
def test_a_damaged_lab_file_is_named(change, reason):
    assert reason in read_results(with_lines(lab_file(FIRST[0]), change)).left_out[0].note


@pytest.mark.parametrize(
    ("column", "text", "reason"),
    [
        ("b7", "-3", "row 4, column b7: a bar must be a number from 0 to 100, not “-3”"),
        ("b7", "101", "not “101”"),
        ("b7", "", "not an empty cell"),
        ("b40", "tall", "not “tall”"),
        ("ball", "41", "row 4, column ball"),
        ("ball", "0", "from 1 to 40"),
        ("trial", "2.5", "a trial must be a whole number"),
        ("trial", "30", "trial 3 is missing"),
        ("trial", "2", "trial 2 is also on row 3"),
        ("drawing", "sketch", "trial, first_prior or real_board"),
        ("format_version", "2", "newer Cogscope"),
        ("protocol", "experiment=x", "more than one protocol"),
    ],
)
def test_a_damaged_file_is_named_with_its_cell_and_the_rest_go_on(column, text, reason):
    damaged = edited(own_file(FIRST[0]), 4, column, text)
    results = read_results(damaged, map(own_file, FIRST[1:]))
    same(results.runs, FIRST[1:])
    (entry,) = results.left_out
    assert entry.note.startswith(damaged[0]) and reason in entry.note


@pytest.mark.parametrize("text", ["55", "quite sure", "#VALUE!"])
def test_an_unreadable_rating_costs_only_the_rating(text):
    results = read_results(edited(own_file(FIRST[0]), 2, "confidence", text))
    same(results.runs, [FIRST[0]._replace(confidence=None)])
    (entry,) = results.entries
    assert entry.doubtful and "row 2, column confidence" in entry.note and text in entry.note


@pytest.mark.parametrize("name", ["1", "3", "1-classroom", "2-classroom", "3-classroom"])
def test_without_an_experiment_column_the_rows_tell(name):
    runs = players(name, 3)
    lines = [line.split(b",") for line in minimal_file(runs)[1].splitlines()]
    results = read_results(("a.csv", b"\n".join(b",".join([a, *rest]) for a, _, *rest in lines)))
    same(results.runs, runs)
    assert {run.protocol for run in results} == {runs[0].protocol}
    assert "Taken for Experiment" in results.entries[0].note


def test_one_persons_fault_spares_the_others_in_the_same_file():
    blank = FIRST[0]._replace(bars=FIRST[0].bars * (np.arange(25) != 5)[:, None])
    results = read_results(minimal_file([blank, *FIRST[1:]]))
    same(results.runs, FIRST[1:])
    assert "row 7: every bar is 0" in results.left_out[0].note


def test_foreign_empty_and_unfinished_files_are_named():
    files = [("marks.csv", b"name,mark\nA,3\n"), ("empty.csv", b""), ("essay.pdf", b"%PDF")]
    files += [own_file(cut(FIRST[1], trials)) for trials in (0, 10)]
    files += [own_file(cut(THIRD[0], 40)), own_file(FIRST[0])]
    results = read_results(
        zipped([(f"{place}/{name}", data) for place, (name, data) in enumerate(files)])
    )
    same(results.runs, FIRST[:1])
    notes = " ".join(entry.note for entry in results.left_out)
    for reason in ("marks.csv is not a Plinko", "is empty", "essay.pdf", "0 of 25", "10 of 25"):
        assert reason in notes
    assert "no real_board drawing" in notes
    assert len(results.roster) == len(files)


def test_a_run_counts_once_however_it_is_repeated():
    run = FIRST[0]
    copies = [own_file(run), minimal_file([run]), own_file(run._replace(participant="friend"))]
    results = read_results(own_file(cut(run, 10)), own_file(run), copies)
    same(results.runs, [run])
    assert ["duplicate" in entry.note for entry in results.left_out] == [False, True, True, True]
    assert "All of it is in" in results.left_out[0].note


def test_two_runs_under_one_code_are_both_kept_and_pointed_out():
    twins = [run._replace(participant="ann") for run in FIRST[:2]]
    for source in (map(own_file, twins), minimal_file([cut(twins[1], 7), *twins])):
        results = read_results(source)
        same(results.runs, twins)
        assert sum("share the code ann" in entry.note for entry in results.entries) == 2
        assert analyse(results).participants["participant"] == ["ann (1)", "ann (2)"]


def test_two_people_who_never_touched_the_same_flat_bars_are_both_kept():
    flat = [run._replace(bars=np.full((25, 40), 100.0)) for run in FIRST[:2]]
    assert len(read_results(minimal_file(flat))) == 2


def test_different_protocols_are_never_pooled():
    wiped = players(EXPERIMENTS["2-classroom"]._replace(wipe=True), 2, seed=2)
    reworded = players(EXPERIMENTS["2-classroom"]._replace(consent="Yes?"), 1, seed=3)
    other_balls = [run._replace(balls=run.balls[::-1]) for run in FIRST[:1]]
    runs = [*FIRST, *players("1", 3, seed=4), *SECOND, *wiped, *reworded]
    results = read_results(map(own_file, runs), minimal_file(other_balls))
    assert {cohort.title: len(cohort.runs) for cohort in cohorts(results)} == {
        "Experiment 2, classroom version, bars kept at breaks": 5,
        "Experiment 1, classroom version, Cogscope’s balls": 4,
        "Experiment 1": 3,
        "Experiment 2, classroom version, bars wiped at breaks": 2,
        "Experiment 1, classroom version, other balls": 1,
    }


def test_files_that_a_spreadsheet_has_saved_read_the_same():
    name, data = minimal_file(THIRD)
    german = data.decode().upper().replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    book = openpyxl.Workbook()
    book.active.append(["Week 3"])
    for line in data.decode().splitlines():
        book.active.append(
            [float(c) if c.replace(".", "").isdigit() else c for c in line.split(",")]
        )
    book.save(saved := io.BytesIO())
    same(read_results(("class.xlsx", saved.getvalue())).runs, THIRD)
    shouted = [run._replace(participant=run.participant.upper()) for run in THIRD]
    same(read_results((name, german.encode("utf-16"))).runs, shouted)


@given(st.randoms())
def test_the_order_of_rows_changes_nothing(random):
    def shuffled(lines):
        return [lines[0], *random.sample(lines[1:], len(lines) - 1)]

    same(cohorts(read_results(with_lines(minimal_file(THIRD[:2]), shuffled)))[0].runs, THIRD[:2])


@given(st.integers(2, 40), st.integers(0, 56), st.text('0123456789.-e nNa,"', max_size=6))
def test_no_edit_of_a_cell_crashes_or_loses_another_file(row, column, text):
    file = own_file(THIRD[0])
    columns = file[1].decode().splitlines()[0].split(",")
    results = read_results(
        edited(file, row, columns[column % len(columns)], text), own_file(THIRD[1])
    )
    same(results.runs[-1:], THIRD[1:2])
    assert len(results) == 2 or results.left_out


@given(
    st.lists(st.text("0123456789", max_size=4) | st.sampled_from(["1.5", "-1", "é"]), min_size=1)
)
def test_the_quick_parser_agrees_with_int_or_declines(cells):
    parsed = parse_small_integers(JOINT.join(cells))
    if all(cell.isdigit() and len(cell) < 4 for cell in cells):
        assert parsed.tolist() == list(map(int, cells))
    else:
        assert parsed is None


def test_too_many_runs_are_refused(monkeypatch):
    monkeypatch.setattr(record, "MAX_RUNS", 3)
    for source in (minimal_file(FIRST), list(map(own_file, FIRST))):
        with pytest.raises(InputError, match="limit of 3 runs"):
            read_results(source)


def test_the_result_files_of_every_format_version_open():
    results = read_results(STORED.glob("plinko-*.csv"))
    assert len(results) >= 3
    assert all("incomplete" in entry.note for entry in results.left_out)
    assert all(experiment.finished for experiment in analyse(results).experiments)
