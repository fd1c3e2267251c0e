"""Every row and person is accounted for, in a lab that knows nothing of angles."""

import io
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cogscope.errors import InputError
from cogscope.numerics.jobs import finish
from cogscope.tables.files import read_files
from cogscope.tables.given import as_sources
from cogscope.tables.options import TableOptions
from cogscope.tables.questions import Offer, Question
from cogscope.tables.roles import COMMON_ROLES, find_roles
from cogscope.tables.selection import selecting

ROLES = {**COMMON_ROLES, "stimulus": ("stimulus",), "response": ("response", "rt")}


@dataclass(frozen=True, kw_only=True)
class Options(TableOptions):
    stimulus: str | None = None
    response: str | None = None


class Columns(NamedTuple):
    participant: str | None
    condition: str | None
    stimulus: str | None
    response: str | None

    responses = property(lambda self: [self.response])
    stimuli = property(lambda self: [self.stimulus] if self.stimulus else [])
    factors = property(lambda self: {"participant": self.participant, "condition": self.condition})
    layout = property(lambda self: bool(self.stimulus))


def select(data, **given):
    options = Options.of(given)

    def find(sheet):
        columns = Columns(**find_roles(sheet, ROLES, options))
        if not columns.response:
            raise InputError(f"{sheet.name} has no responses.")
        return columns

    selection = finish(selecting(finish(read_files(as_sources(data))), options, find))
    selection.groups = finish(selection.grouping())
    selection.size = sum(source.sieve.kept.sum() for source in selection.sources)
    return selection


def asked(data, **options):
    with pytest.raises(Question) as raised:
        select(data, **options)
    return [dict(answer.options) for answer in raised.value.answers]


def offered(selection):
    offers = [note for note in selection.remarks if isinstance(note, Offer)]
    return [dict(answer.options) for offer in offers for answer in offer.answers]


def counts(selection, name="participant"):
    return pd.Series(selection.groups[name]).value_counts().to_dict()


def timed(seed=0, people=("a",), trials=120):
    random, size = np.random.default_rng(seed), len(people) * trials
    stimuli, times = random.integers(0, 200, size), random.lognormal(6.3, 0.3, size).round()
    return pd.DataFrame({"id": np.repeat(people, trials), "stimulus": stimuli, "rt": times})


def yes_no(seed=0, people=("a",), trials=200, correct=0.8):
    random, size = np.random.default_rng(seed), len(people) * trials
    old = np.tile(np.random.default_rng(0).random(trials) < 0.5, len(people))  # one order for all
    said = old == (random.random(size) < correct)
    words = {"stimulus": np.where(old, "old", "new"), "response": np.where(said, "yes", "no")}
    return pd.DataFrame({"id": np.repeat(people, trials), **words})


def csv(frame, name):
    return name, frame.to_csv(index=False).encode()


def book(name, **sheets):
    data = io.BytesIO()
    with pd.ExcelWriter(data) as writer:
        for tab, frame in sheets.items():
            frame.to_excel(writer, sheet_name=tab, index=False)
    return name, data.getvalue()


def run(seed, code, protocol="v=1&delay=1000", **columns):
    frame = timed(seed, [code], 30).assign(trial=range(1, 31), run_id=f"r{seed}", format_version=1)
    frame = frame.assign(started=f"2027-01-{seed + 1:02}", protocol=[protocol] + [""] * 29)
    return frame.assign(**columns)


def files(*frames):
    return [csv(frame, f"f{place}.csv") for place, frame in enumerate(frames)]


def test_columns_can_be_given_by_number():
    frame = (
        timed(people=["a", "b"]).set_axis(["wer", "reiz", "zeit"], axis=1).assign(x=[1, 2] * 120)
    )
    selection = select(frame, participant=1, response="3", where="4=2", groups=["4", "1"])
    assert counts(selection) == {"a": 60, "b": 60}
    assert list(selection.groups) == ["participant", "x"]
    with pytest.raises(InputError, match="no column '5'"):
        select(frame, response=5)


def test_numeric_groups_stay_numbers_however_they_are_written():
    frame = timed().assign(dose=["1e-3", "0.30000000000000004", "2"] * 40, code=["07", "7"] * 60)
    groups = select(frame, groups="dose,code").groups
    assert groups["dose"][:3].tolist() == [0.001, 0.1 + 0.2, 2]
    assert groups["code"][:2].tolist() == ["07", "7"]


def test_a_few_gaps_cost_their_rows_and_many_are_a_level():
    few, many = (
        select(timed().assign(soa=[None] * k + [5] * (120 - k)), groups="soa") for k in (2, 60)
    )
    assert counts(few, "soa") == {5: 118} and list(few.omissions) == ["soa is missing"]
    assert counts(many, "soa") == {"(blank)": 60, "5.0": 60}


def test_a_list_in_a_filter_is_not_also_one_number():
    frame = timed(people=[1, 200, 1200], trials=30).assign(soa=["0,5", "1,5"] * 45)
    assert counts(select(frame, where=["id=1,200", "soa=0,5"])) == {1: 15, 200: 15}


def test_a_filter_needs_to_match_in_one_file_only():
    assert counts(select(files(timed(1, "a"), timed(2, "b")), where="id!=b")) == {"a": 120}


@pytest.mark.parametrize(
    ("name", "people", "order"),
    [
        ("SubjIdx", [0, 1], "shuffled"),
        ("kod", ["P1", "P2", "P3"], "shuffled"),
        ("wer", ["ann", "bo"], "in turn"),
        ("nr", [11, 12, 17], "by trial"),
    ],
)
def test_a_column_that_looks_like_people_is_asked_about(name, people, order):
    frame = timed(people=people).rename(columns={"id": name})
    if order == "shuffled":
        frame = frame.sample(frac=1, random_state=0)
    elif order == "by trial":
        frame = frame.assign(trial=frame.index % 120).sort_values(["trial", "rt"])
    answers = asked(frame)
    assert counts(select(frame, **answers[0])) == dict.fromkeys(people, 120)
    assert counts(select(frame, **answers[1]), "condition") == dict.fromkeys(people, 120)
    assert select(frame, **answers[-1]).groups == {}
    assert list(select(frame, groups=name).groups) == [name]


def test_blocks_and_random_factors_are_not_taken_for_people():
    side = np.random.default_rng(0).choice(["left", "right"], 120)
    frame = timed().drop(columns="id").assign(block=np.arange(120) // 40, side=side)
    assert select(frame).size == 120


@pytest.mark.parametrize("kind", ["buttons", "slider", "plugin"])
def test_rows_of_another_kind_are_asked_about(kind):
    trials, random = timed().assign(part="main"), np.random.default_rng(1)
    others = {
        "buttons": timed(5).assign(part="sure", rt=random.integers(1, 5, 120)),
        "slider": trials.assign(part="sure", rt=random.integers(0, 60, 120)),
        "plugin": timed(5, trials=3).assign(part="html-button-response"),
    }
    frame = pd.concat([trials, others[kind]]).sort_index(kind="stable")
    answers = asked(frame)
    assert answers[0] == {"where": "part=main"}
    assert select(frame, **answers[0]).size == 120
    assert answers[-1] == {"all_rows": True}


@pytest.mark.parametrize("value", [-1, 0, 555, 2000])
def test_a_pile_at_any_value_is_asked_about(value):
    frame = timed(people=["a", "b", "c"], trials=200)
    frame.loc[::15, "rt"] = value
    missing, genuine = asked(frame)
    assert select(frame, **missing).size == np.sum(frame.rt != value)
    assert select(frame, **genuine).size == 600
    assert select(frame, missing=value).size == np.sum(frame.rt != value)


def test_a_narrow_peak_is_no_pile_but_a_spike_on_it_is():
    random = np.random.default_rng(0)
    values = np.where(
        random.random(900) < 0.2, random.uniform(-180, 180, 900), random.normal(0, 4, 900)
    )
    frame = pd.DataFrame({"response": 2 * np.round(values / 2)})
    assert select(frame).size == 900
    assert asked(pd.concat([frame, pd.DataFrame({"response": [0] * 700})]))[0] == {"missing": "0"}


def test_one_person_s_pile_is_found_in_a_large_class():
    frame = timed(people=range(200), trials=60)
    frame.loc[:19, "rt"] = 540
    assert asked(frame)[0] == {"missing": "540"}


def test_a_code_that_no_response_has_is_an_error():
    with pytest.raises(InputError, match="matches nothing"):
        select(timed(), missing="-1")


@pytest.mark.parametrize("order", ["appended", "sorted", "part", "thrice", "one"])
def test_trials_that_stand_twice_in_a_file_count_once(order):
    frame = timed(people=["a", "b"])
    numbered = frame.assign(trial=frame.index % 120)
    doubled = {
        "appended": pd.concat([frame, frame]),
        "sorted": pd.concat([frame, frame[:120]]).sort_values("rt"),
        "part": pd.concat([frame[:50], frame]),
        "thrice": pd.concat([frame] * 3),
        "one": pd.concat([numbered, numbered[7:8]]),
    }[order]
    selection = select(doubled)
    assert counts(selection) == {"a": 120, "b": 120}
    assert select(doubled, **offered(selection)[0]).size == len(doubled)


@pytest.mark.parametrize(
    "copy",
    [
        lambda frame: frame[:40],
        lambda frame: frame.sample(frac=0.8, random_state=0),
        lambda frame: frame[frame.id == "b"].drop(columns="id"),
        lambda frame: frame[:120].assign(note="late").rename(columns={"rt": "response"}),
    ],
)
def test_a_file_that_repeats_another_s_trials_is_left_out(copy):
    frame = timed(people=["a", "b"])
    selection = select(files(copy(frame), frame))
    assert counts(selection) == {"a": 120, "b": 120}
    assert selection.problems == [("f0.csv", "f0.csv repeats trials that are in f1.csv.")]


def test_a_copy_under_another_code_is_left_out_with_a_way_back():
    selection = select(files(timed(), timed().assign(id="z")))
    assert counts(selection) == {"a": 120}
    assert offered(selection) == [{"repeats": "keep"}]


def test_repeated_choices_are_a_question():
    doubled = pd.concat([yes_no()] * 2)
    assert select(doubled, **asked(doubled)[0]).size == 200


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([yes_no, timed]), st.booleans(), st.booleans())
def test_honest_data_lose_no_row_and_raise_no_question(seed, make, apart, in_order):
    frames = [make(seed + k, [f"p{k}"]) for k in range(6)]
    if in_order:
        frames = [frame.sort_values(list(frame.columns)) for frame in frames]
    selection = select(files(*frames) if apart else pd.concat(frames))
    assert selection.size == sum(map(len, frames))


def test_faultless_students_are_not_each_other_s_copies():
    assert select(files(*(yes_no(people=[p], correct=1) for p in "abc"))).size == 600


def test_a_workbook_s_sheet_is_chosen():
    raw = timed()
    data = book("w.xlsx", notes=pd.DataFrame({"x": [1]}), raw=raw, cleaned=raw[raw.rt < 600])
    assert asked(data) == [{"sheet": "raw"}, {"sheet": "cleaned"}, {"sheet": "all"}]
    assert select(data, sheet="Cleaned").size == select(data, sheet=3).size == sum(raw.rt < 600)
    assert select(data, sheet="all").size == 120
    with pytest.raises(InputError, match="The sheets are notes, raw, cleaned"):
        select(data, sheet="tidy")


def test_sheets_can_be_people():
    data = book("w.xlsx", ann=timed(1).drop(columns="id"), bo=timed(2).drop(columns="id"))
    assert counts(select(data, sheet="all")) == {"ann": 120, "bo": 120}


@pytest.mark.parametrize("merged", [False, True])
def test_two_runs_under_one_code_are_not_pooled_unasked(merged):
    runs = run(2, "a")[:20], run(1, "a")
    data = pd.concat(runs) if merged else files(*runs)
    results = [counts(select(data, **answer)) for answer in asked(data)]
    assert results == [{"a (run 1)": 30, "a (run 2)": 20}, {"a": 50}, {"a": 30}, {"a": 20}]


def test_other_programs_files_under_one_code_are_not_pooled_unasked():
    assert {"runs": "pool"} in asked(files(timed(1), timed(2)))


def test_runs_in_different_conditions_need_no_question():
    data = files(run(1, "a", "delay=1", condition="x"), run(2, "a", "delay=9", condition="y"))
    assert counts(select(data), "condition") == {"x": 30, "y": 30}


def test_different_settings_are_not_pooled_unasked():
    data = files(run(1, "a"), run(2, "b", "v=1&delay=9000"))
    separate, first, second, pool = (select(data, **answer) for answer in asked(data))
    assert counts(separate, "condition") == {"delay=1000": 30, "delay=9000": 30}
    assert (counts(first), counts(second), pool.size) == ({"a": 30}, {"b": 30}, 60)


def test_a_class_s_few_odd_files_do_not_stop_the_rest():
    odd = [run(10, "s0"), run(11, "late", "v=1&delay=5"), timed(12, ["x"]).drop(columns="stimulus")]
    data = files(*(run(k, f"s{k}") for k in range(6)), *odd)
    selection = select(data)
    assert counts(selection) == {f"s{k}": 30 for k in range(1, 6)}
    assert sum(omission.count for omission in selection.omissions.values()) == 90
    for answer in ({"like": "f8.csv"}, {"protocols": "pool"}, {"runs": "last"}):
        assert answer in offered(selection)
    assert counts(select(data, like="f8.csv")) == {"x": 120}
    assert select(data, protocols="pool", runs="last").size == 7 * 30
