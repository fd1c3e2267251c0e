import numpy as np
import pytest

from cogscope.plinko import read_results
from tests.pages.plinko.player import Player, tab_of


def test_the_score_follows_the_bars():
    player = Player("truth=uniform").stroke((1, 30), (10, 30))
    assert player.text("score").endswith("0.33")  # a quarter of the slots: 60 degrees
    assert "60 degrees" in player.view["angle"].summary
    assert player.stroke((1, 30), (40, 30)).text("score").endswith("1.00")


def test_a_drawn_truth_gets_the_balls_and_goes_in_the_link():
    player = Player().stroke((1, 0), (40, 0), slot="truth").stroke((7, 60), slot="truth")
    player = Player(player.fragment).stroke((1, 30)).click("drop", 100)
    assert player.page.board.counts[6] == 100
    assert player.text("count") == "Balls 100"


def test_choosing_a_shape_again_after_drawing_redraws_the_truth():
    player = Player()
    start = player.page.truth_pad.sketch.bars
    player.stroke((30, 90), slot="truth").type("truth", "normal")
    assert player.page.truth_pad.sketch.bars == start


def test_a_mystery_is_hidden_until_it_is_shown():
    player = Player()
    player.type("truth", "mystery")
    player = Player(player.fragment)
    assert "True distribution" not in [getattr(m, "name", "") for m in player.view["bars"].marks]
    player.type("show", "1")
    assert "True distribution" in [getattr(m, "name", "") for m in player.view["bars"].marks]


def test_a_game_through_every_shape_downloads_as_a_run_and_has_results():
    player = Player().stroke((1, 30), (20, 80))
    kinds = player.page.declared["truth"].options
    for kind in kinds:
        player.type("truth", kind)
        player.click("drop", 3)
    (run,) = read_results(player.file())
    assert [block.trials for block in run.protocol.blocks] == [3] * len(kinds)
    player.click("results")
    assert np.array_equal(run.accuracy(), player.page.results.run.accuracy())
    assert "bars" in player.click("back").view


def test_a_ball_takes_its_time_after_a_look_at_the_results():
    player = Player().stroke((1, 30)).click("drop", 1).click("results").click("back")
    player.send("drop", value="1")
    player.frame(60_000)
    assert player.page.board.flying == 1


def test_a_full_game_says_so_and_can_be_emptied():
    player = Player("speed=instant").stroke((1, 30))
    for _ in range(21):
        player.click("drop", 100)
    assert "2,000 balls" in player.text("hint")
    assert player.click("restart").click("drop", 1).text("count") == "Balls 1"


@pytest.mark.parametrize("fragment", ["sd=0", "truth=x", "truth=drawn&heights=0,0", "mean=1e9"])
def test_a_bad_link_is_named_and_the_board_still_works(fragment):
    player = Player(fragment)
    assert "ignored" in player.page.notice
    assert player.stroke((1, 30)).click("drop", 1).text("count") == "Balls 1"


def test_back_and_a_reload_give_the_same_game_and_it_goes_on_with_the_same_balls():
    player = Player().stroke((1, 30), (20, 80)).click("drop", 100)
    player.type("truth", "opposite")
    player.stroke((5, 99)).click("drop", 7).stroke((30, 40))
    board_link = player.fragment
    player.click("results")
    assert Player(player.fragment, tab_of(player.host, reloaded=True)).page.results
    again = Player(board_link, tab_of(player.host, reloaded=True))
    assert again.page.pad.sketch.bars == player.page.pad.sketch.bars
    assert again.page.board.counts.tolist() == player.page.board.counts.tolist()
    assert again.click("drop", 9).file() == player.click("back").click("drop", 9).file()


def test_a_game_stays_in_its_tab_and_out_of_a_shared_link():
    player = Player("truth=uniform").stroke((1, 30)).click("drop", 1).click("results")
    assert player.page.shared(f"plinko.html#{player.fragment}")[0] == "plinko.html#truth=uniform"
    other = Player(player.fragment, tab_of(player.host))
    assert (other.text("count"), other.page.notice) == ("Balls 0", "")
    assert other.fragment == "truth=uniform"
