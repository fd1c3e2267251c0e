"""One person's run is closed to the next. tests/browser has the ways of arriving at a page."""

import pytest

from cogscope.pages.kit.host import Host
from tests.pages.plinko.player import Player, tab_of

LINK = "experiment=2-classroom&condition=break"


@pytest.fixture
def bea():
    player = Player(LINK).begin("bea")
    player.type("speed", "instant")
    player.play(2)
    return player


@pytest.mark.parametrize("action", ["resume", "download", "delete"])
@pytest.mark.parametrize("typed", ["", "carl", "bea" + "x" * 80])
def test_a_saved_run_is_out_of_reach_once_its_code_has_left_the_box(bea, action, typed):
    run_id, rows = bea.page.run.header.run_id, bea.rows()
    carl = Player(LINK, tab_of(bea.host)).begin("BEA")
    carl.type("participant", typed)
    assert run_id not in carl.html()
    carl.click(action, run_id).click(action, run_id)
    assert (carl.page.run, carl.downloads()) == (None, {})
    assert Player(LINK, tab_of(bea.host)).resume("bea").rows() == rows


@pytest.mark.parametrize("link", [LINK, "", "experiment=1"])
def test_no_page_shows_an_earlier_code(bea, link):
    assert "bea" not in Player(link, tab_of(bea.host)).html()


def test_a_run_can_be_deleted_by_its_code(bea):
    run_id = bea.page.run.header.run_id
    again = Player(LINK, tab_of(bea.host)).begin("bea").click("delete", run_id)
    assert again.host.storage.keys()
    assert not again.click("delete", run_id).host.storage.keys()


def test_a_duplicated_tab_asks_and_so_does_its_reload(bea):
    twin = tab_of(bea.host)
    twin.tab_storage = bea.host.tab_storage
    assert Player(bea.fragment, twin).page.run is None
    assert Player(bea.fragment, tab_of(twin, reloaded=True)).page.run is None


def test_an_open_run_is_never_at_the_address_that_the_class_was_given(bea):
    assert bea.fragment != LINK
    copied = Player(bea.fragment).begin("carl")  # as from an instructor's address bar
    assert copied.fragment not in (LINK, bea.fragment)
    assert bea.page.shared(f"plinko.html#{bea.fragment}")[0] == f"plinko.html#{LINK}"
    assert bea.click("not_me").fragment == LINK


@pytest.mark.parametrize(("calm", "speed"), [(False, "normal"), (True, "instant")])
def test_the_next_person_starts_at_the_usual_speed(calm, speed):
    host = Host()
    host.reduced_motion = calm
    player = Player(LINK, host).begin("bea")
    player.type("speed", "slow")
    player.play(1)
    player.click("not_me").begin("carl").play(1)
    assert [row["speed"] for row in player.rows()] == [speed]


def test_a_page_that_the_browser_kept_alive_closes_its_run_unless_that_would_lose_it(bea):
    assert bea.click("restored").page.run is None
    bea.host.storage.refused = True
    assert bea.begin("carl").click("restored").page.run
