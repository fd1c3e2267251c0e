"""Saving, resuming and codes, which every task shares, as Plinko uses them."""

import pytest

from cogscope.pages.kit.fragment import read_fragment
from cogscope.pages.kit.host import Host, Storage
from cogscope.pages.runs.codes import split_code
from tests.pages.plinko.player import Player, tab_of

LINK = "experiment=3-classroom&distraction=45"


def started(trials, code="p1", host=None, link=LINK):
    player = Player(link, host).begin(code)
    player.play(trials)
    return player


def test_a_reload_at_any_step_resumes_there_with_the_same_bars():
    link = (
        "experiment=x&slots=5&block1=opposite&block1_trials=2&block2=uniform&block2_trials=2"
        "&breaks=all&confidence=1&second_prior=staged&distraction=0&real_board=1&consent=Yes"
    )
    player, scenes = Player(link).begin(), []
    while True:
        before = player.page.scene, player.page.pad.sketch.bars, player.rows()
        player = Player(link, tab_of(player.host, reloaded=True))
        assert (player.page.scene, player.page.pad.sketch.bars, player.rows()) == before
        scenes.append(player.page.scene)
        if scenes[-1] == "done":
            break
        if "bars" in player.view:
            player.stroke((len(scenes) % 5 + 1, 10 + len(scenes))).click("drop")
        else:
            player.proceed()
    assert len(scenes) == 14


def test_after_a_closed_tab_the_same_code_is_offered_its_run():
    first = started(5)
    second = Player(LINK, tab_of(first.host)).begin("P1")
    assert "5 of 40 trials" in second.text()
    assert second.click("resume", second.page.own_runs[0].header.run_id).rows() == first.rows()


@pytest.mark.parametrize(("code", "choice"), [("p2", ""), ("p1", "anew")])
def test_two_people_at_one_computer_keep_their_own_runs(code, choice):
    first = started(5)
    second = Player(LINK, tab_of(first.host)).begin(code)
    if choice:
        second.click("begin", choice)
    second.play(3)
    first.play(7)
    for player in (first, second):
        third = Player(LINK, tab_of(first.host)).begin(player.page.run.header.participant)
        assert third.rows(player.page.run.header.run_id) == player.rows()
    assert (len(first.rows()), len(second.rows())) == (8, 4)


def test_a_link_with_another_code_does_not_resume_the_tabs_run():
    first = started(2)
    assert Player(f"{LINK}&participant=p2", tab_of(first.host, True)).page.scene == "entrance"
    assert Player("experiment=1", tab_of(first.host, True)).page.scene == "entrance"


def test_a_tab_that_fell_behind_catches_up_and_overwrites_nothing():
    first = started(2)
    second = Player(LINK, tab_of(first.host, reloaded=True))
    second.play(6)
    first.stroke((9, 99)).click("drop")
    assert "another tab" in first.page.notice
    assert first.rows() == second.rows()
    assert len(first.rows()) == 7


def test_steps_that_two_tabs_made_apart_are_both_kept():
    first = started(2)
    second = Player(LINK, tab_of(first.host, reloaded=True))
    first.host.storage.refused = True
    first.play(3)
    first.host.storage.refused = False
    second.play(5)
    first.play(4)
    notes = [run.note for run in Player(LINK, tab_of(first.host)).begin().page.own_runs]
    assert sorted(notes) == ["4 of 40 trials", "5 of 40 trials"]


def test_without_storage_the_task_runs_and_guards_until_the_download():
    host = Host()
    host.storage = host.tab_storage = Storage(refused=True)
    player = started(3, host=host)
    assert host.guarded
    assert "not saving" in player.text()
    player.rows()
    assert not host.guarded
    player.play()
    assert "Download the results first" in player.click("leave").page.notice
    assert player.click("copy_results").host.requests[-1] == ("copy", player.file()[1].decode())
    assert len(player.rows()) == 42
    assert player.click("leave").page.scene == "entrance"


@pytest.mark.parametrize("mishap", ["full", "emptied"])
def test_storage_is_brought_up_to_date_after_a_mishap(mishap):
    player = started(2)
    storage = player.host.storage
    storage.refused = mishap == "full"
    if mishap == "emptied":
        player.page.run.delete()
    player.play(4)
    assert player.host.guarded == storage.refused
    storage.refused = False
    player.play(5)
    assert Player(LINK, tab_of(player.host, reloaded=True)).rows() == player.rows()


def test_a_file_says_whether_it_is_partial_even_before_any_drawing():
    player = Player(LINK).begin("a/b")
    for trials, rows, status in ((0, 1, "partial"), (3, 4, "partial"), (None, 42, "complete")):
        player.play(trials)
        name, _ = player.file()
        assert name.startswith("plinko-a-b-r")
        assert ("partial" in name) == (status == "partial")
        assert [row["status"] for row in player.rows()] == [status] * rows


@pytest.mark.parametrize("damage", ["{", '{"step":"trial","ball":99}', "[]"])
def test_a_damaged_record_costs_only_the_steps_from_there_on(damage):
    player = started(5)
    run_id = player.page.run.header.run_id
    player.host.storage.set(f"cogscope.run.{run_id}.7", damage)
    player.host.storage.set("cogscope.run.other", "{")
    resumed = Player(LINK, tab_of(player.host, reloaded=True))
    assert [row["ball"] for row in resumed.rows()] == [row["ball"] for row in player.rows()[:4]]
    resumed.stroke((3, 77)).play()
    assert [row["b3"] for row in resumed.rows()[4:-1]] == ["77"] * 37


def test_free_play_links_to_a_saved_design():
    player = started(1)
    link = Player("", tab_of(player.host)).html("saved").split("#")[1].split('"')[0]
    found = Player(link.replace("&amp;", "&"), tab_of(player.host))
    assert "1 of 40 trials" in found.begin().text()


@pytest.mark.parametrize(
    ("fragment", "query", "code"),
    [
        ("experiment=1&participant=+a++b+", "", "a b"),
        ("experiment=1", "PROLIFIC_PID=5f&STUDY_ID=9", "5f"),
        ("experiment=1?PROLIFIC_PID=5f&STUDY_ID=9&SESSION_ID=3", "", "5f"),
        ("experiment=1&survey_code=30039", "", "30039"),
        ("experiment=1&survey_code=%SURVEY_CODE%", "", ""),
        ("experiment=1", "PROLIFIC_PID={{%PROLIFIC_PID%}}", ""),
    ],
)
def test_a_code_is_taken_from_wherever_a_recruiting_site_puts_it(fragment, query, code):
    assert split_code(read_fragment(fragment), read_fragment(query)) == (code, {"experiment": "1"})


@pytest.mark.parametrize(("code", "reason"), [("  ", "Type your code"), ("x" * 81, "at most 80")])
def test_a_missing_or_overlong_code_is_refused_at_its_field(code, reason):
    player = Player(LINK).begin(code)
    assert reason in player.page.refused["participant"].reason
    assert player.page.run is None
