from itertools import groupby

import numpy as np
import pytest

from cogscope.figures import Figure
from cogscope.pages.kit.fragment import write_fragment
from cogscope.pages.kit.host import Host
from cogscope.pages.plinko.plinko_setup.draft import STARTS
from cogscope.plinko import read_results
from cogscope.plinko.experiments import EXPERIMENTS
from cogscope.plinko.links import participant_link
from tests.browser.plinko_player import heights
from tests.pages.plinko.player import Player

TINY = "experiment=tiny&slots=5&block1=uniform&block1_trials=2"
TWO_BLOCKS = f"{TINY}&block2=binomial&block2_right=0.5&block2_trials=2&breaks=all"


def instant(fragment):
    host = Host()
    host.reduced_motion = True
    return Player(fragment, host)


@pytest.mark.parametrize(
    ("link", "order"),
    [
        ("1", "instructions trial confidence trial*49"),
        ("2&condition=continuous", "instructions trial*400"),
        ("2-classroom&condition=break", "instructions" + " trial*20 break" * 3 + " trial*20"),
        ("3", "instructions first_prior trial confidence trial*98 real_board debrief"),
        (
            "3-classroom&second_prior=staged",
            "instructions first_prior fault instructions trial confidence trial*39 real_board "
            "debrief",
        ),
    ],
)
def test_each_experiment_takes_its_steps_in_order(link, order):
    scenes = instant(f"experiment={link}").begin().play()
    runs = [(scene, len(list(same))) for scene, same in groupby(scenes)]
    assert " ".join(scene + f"*{count}" * (count > 1) for scene, count in runs) == order


@pytest.mark.parametrize("name", [name for name in STARTS if name != "2"])
def test_the_class_analysis_reads_back_exactly_what_was_played(name):
    player = instant(write_fragment(participant_link(STARTS[name]))).begin("=Zoë, 1")
    player.play(3)
    player.stroke((2, 90), (4, 5)).play()
    played = player.page.results.run
    (read,) = read_results(player.file())
    assert (read.participant, read.protocol) == ("=Zoë, 1", STARTS[name])
    for field in ("bars", "balls", "condition", "confidence", "first_prior", "real_board"):
        assert np.array_equal(getattr(read, field), getattr(played, field)), field


def test_a_row_holds_the_drawing_made_before_its_ball_and_the_time_it_took():
    player = Player(TINY).begin().proceed().stroke((1, 40), device="pen")
    player.now += 1234
    player.send("drop", time=player.now)
    player.stroke((2, 70), device="touch").settle()  # drawn while the first ball falls
    player.now += 500
    first, second = player.click("drop").rows()
    assert (heights(first, 5), heights(second, 5)) == ([40, 0, 0, 0, 0], [40, 70, 0, 0, 0])
    assert [(row["response_ms"], row["device"]) for row in (first, second)] == [
        ("1234", "pen"),
        ("500", "touch"),
    ]


def test_no_ball_falls_without_a_bar_or_while_one_is_falling_or_from_a_held_key():
    player = Player(TINY).begin().proceed().click("drop")
    assert "at least one bar" in player.text()
    player.stroke((1, 40)).send("key", key="Space", repeat=True)
    assert not player.page.session.trials
    for _ in range(3):
        player.send("key", key="Space")
    assert len(player.page.session.trials) == 1


def test_the_first_ball_stays_hidden_until_confidence_is_rated():
    player = Player("experiment=1").begin().proceed().stroke((1, 40)).click("drop")
    assert "balls" not in player.view
    player.type("confidence", "1.2")
    assert player.proceed().page.scene == "confidence"
    player.type("confidence", "0.8")
    assert player.proceed().view["balls"].summary == "Ball 1 landed in slot 28."
    assert player.rows()[0]["confidence"] == "0.8"


def test_the_last_ball_stays_in_sight_before_the_next_screen():
    player = instant(TINY).begin()
    player.play(1)
    player.send("drop")
    player.frame(16)
    player.frame(500)
    assert "Ball 2 landed" in player.view["balls"].summary
    player.frame(500)
    assert "Your results" in player.text()


@pytest.mark.parametrize("name", ["1-classroom", "2-classroom", "3-classroom"])
def test_nothing_is_given_away_before_the_last_ball(name):
    player, shown = instant(f"experiment={name}&condition=break"), ""
    for trials in (None, 0, 1, 20, 21, EXPERIMENTS[name].trials - 1):
        player.play(trials) if trials is not None else player.begin()
        figures = [figure for figure in player.view.values() if isinstance(figure, Figure)]
        shown += player.text() + " ".join(figure.summary for figure in figures)
    for word in ("similar", "accura", "distribution", "block", "narrow", "opposite", "uniform"):
        assert word not in shown.lower()


@pytest.mark.parametrize(("wipe", "kept"), [("0", True), ("1", False)])
def test_a_break_keeps_the_bars_unless_it_is_set_to_wipe_them(wipe, kept):
    player = Player(f"{TWO_BLOCKS}&wipe={wipe}").begin()
    player.play(2)
    player.send("key", key="Space", time=player.now + 100)
    assert player.page.scene == "break"
    player.send("key", key="Space", time=player.now + 2000)
    assert (player.page.scene, any(player.page.pad.sketch.bars)) == ("trial", kept)


def test_conditions_are_assigned_evenly_and_a_mistyped_one_is_refused():
    host = Host()
    host.new_seed = iter(range(1000)).__next__
    conditions = []
    for number in range(100):
        player = Player("experiment=2", host).begin(f"p{number}")
        conditions.append(player.page.session.condition)
        player.page.discard()
    assert 35 < conditions.count("break") == 100 - conditions.count("continuous") < 65
    assert "must be break or continuous" in Player("experiment=2&condition=brake").text()
    assert "“conditon”" in Player("experiment=2&conditon=break").page.notice


def test_non_words_come_one_a_second_and_wait_while_the_tab_is_hidden():
    player = Player(f"{TINY}&second_prior=open&distraction=3").begin().proceed().stroke((1, 40))
    player.send("drop")
    words = []
    for passed in [0, *[100] * 10, 60_000, *[100] * 17]:
        player.frame(passed)
        words.append(player.text("word"))
    assert len(set(words)) == 3
    player.frame(100)
    assert (player.page.scene, any(player.page.pad.sketch.bars)) == ("trial", False)


def test_stopping_early_still_owns_up_to_the_staged_fault_and_offers_to_discard():
    player = Player("experiment=3-classroom&second_prior=staged&debrief=Thanks").begin()
    player.play(3)
    player.click("stop", "ask").click("stop", "yes")
    assert all(part in player.text() for part in ("was staged", "not neutral", "Thanks"))
    run_id = player.page.run.header.run_id
    assert player.click("delete", run_id).host.storage.keys()
    assert not player.click("delete", run_id).host.storage.keys()


@pytest.mark.parametrize("trials", [0, 1, 2, 21])
def test_a_stopped_run_shows_what_there_is(trials):
    player = instant("experiment=2-classroom").begin()
    player.play(trials)
    player.click("stop", "yes")
    assert "marked as partial" in player.text()
    assert ("curve" in player.view) == (trials > 0)
    assert {row["status"] for row in player.rows()} == {"partial"}


def test_declining_consent_keeps_nothing():
    player = Player(f"{TINY}&consent=May we?").begin().click("decline")
    assert (player.host.storage.keys(), player.page.scene) == ([], "entrance")


def test_text_from_a_link_or_a_participant_stays_text():
    markup = "<b>x</b>"
    fields = dict.fromkeys(("experiment", "consent", "questions", "instructions"), markup)
    fields |= {"debrief": markup, "block1_label": markup, "condition": "@sum"}
    fields |= {"display": "labels", "quantity": markup, "slots": "2", "labels": f"{markup}\n=1+1"}
    player = Player(f"{TINY}&{write_fragment(fields)}")
    pages = [player.html(), player.begin(markup).html(), player.proceed().html()]
    player.type("answer1", "=2+2")
    pages += [player.proceed().html(), player.proceed().html()]
    player.play(2)
    pages += [player.html(), player.proceed().html()]
    assert all("<b>" not in page and "&lt;b&gt;" in page for page in pages)
    rows = player.rows()
    assert (rows[0]["answer1"], rows[0]["condition"]) == ("'=2+2", "'@sum")
    assert {row["shown"] for row in rows} <= {markup, "'=1+1"}


def test_results_compare_with_the_paper_and_fit_the_learners():
    player = instant("experiment=1").begin()
    player.play()
    run = player.page.results.run
    cosine = run.bars[0] @ np.bincount(run.balls, minlength=41)[1:]
    cosine /= np.linalg.norm(run.bars[0]) * np.linalg.norm(np.bincount(run.balls))
    assert f"literal reference {1 - 2 / np.pi * np.arccos(cosine):.2f} 0.42 (0.15)" in player.text()
    assert "not the paper’s" in player.text()
    assert player.page.results.followed["counting"].match < 0.7
    player.click("fit").finish_work()
    # This player never redrew, which a learner imitates by all but ignoring the balls.
    assert player.page.state["counting_strength"] == 1000
    assert min(one.match for one in player.page.results.followed.values()) > 0.95


def test_the_replay_plays_to_the_end_and_the_scrubber_picks_a_trial():
    player = instant("experiment=1-classroom").begin()
    player.play()
    assert player.click("replay").page.state["trial"] == 25
    player.slide("trial", 4)
    assert "On trial 4 " in player.view["replay"].summary
    assert "slot 10." in player.view["replay"].summary
