"""The page, from the link to the file."""

import re

import numpy as np
import pytest

from cogscope.memory import fit, read_trials
from cogscope.memory.models import MODEL_NAMES
from cogscope.memory.task.results import trials_of
from cogscope.pages.kit.host import Storage
from tests.driver import Driver
from tests.pages.memory.colour_task.player import Player, typical
from tests.pages.task_player import seeded_host

SHORT = "practice=0&set_sizes=1,4&trials=3"


@pytest.fixture(scope="module")
def finished():
    return Player().play(typical(np.random.default_rng(1)))


@pytest.mark.parametrize(("feature", "period"), [("colour", 360), ("orientation", 180)])
def test_the_file_holds_what_was_shown_and_answered(feature, period):
    player = Player(f"feature={feature}&practice=2&set_sizes=1,4&trials=3&condition=%3Dlate")
    shown = [player.answer(lambda items: items.values[0] + 10) for _ in range(8)][2:]
    rows = player.rows()
    assert len(rows) == 6 and set(rows["status"]) == {"complete"}
    assert set(rows["condition"]) == {"'=late"}
    assert np.allclose(rows["error_rad"], np.radians(10 * 360 / period))
    assert (
        rows[["exposure_frames", "delay_ms", "response_ms"]].values.tolist()
        == [[10, 1000, 1234]] * 6
    )
    for row, items in zip(rows.to_dict("records"), shown, strict=True):
        assert (row["target"], row["cue_position"]) == (items.values[0], items.hours[0] % 12 * 30)
        assert np.isnan(row["non_target_1"]) == (row["set_size"] == 1)
        for k in range(1, row["set_size"]):
            turn = np.exp(2j * np.pi * (items.values[k] - items.values[0]) / period)
            assert np.exp(1j * row[f"offset_{k}"]) == pytest.approx(turn)
            arc = np.cos(np.radians(row[f"position_{k}"] - row["cue_position"]))
            assert row[f"distance_{k}"] == pytest.approx(np.arccos(arc))
    read, own = read_trials(player.file()), trials_of(player.page.run_state)
    assert read.period == period
    for name in ("errors", "offsets", "distances"):
        turns = (np.exp(1j * np.nan_to_num(getattr(trials, name))) for trials in (read, own))
        assert np.allclose(*turns)


@pytest.mark.parametrize("model", MODEL_NAMES)
def test_every_model_can_be_fitted_to_the_file(finished, model):
    fitted = fit(finished.file(), model, intervals=False)
    assert sum(fitted["n"]) == 60 and np.isfinite(fitted["log_likelihood"]).all()


def test_the_results_agree_with_the_fit_of_the_file_and_open_the_model_there(finished):
    links = re.findall(r'href="mixture3p.html#(.*?)"', finished.html())
    for row, link in zip(fit(finished.file(), "mixture3p"), links, strict=True):
        said = f"{row['p_mem']:.0%} {row['p_mem_low']:.0%} to {row['p_mem_high']:.0%}"
        assert said in finished.text("estimates")
        model = Driver("mixture3p", link.replace("&amp;", "&")).page
        assert (model.notice, model.state["set_size"]) == ("", row["set_size"])
        assert model.state["p_mem"] == pytest.approx(row["p_mem"], abs=1e-3)
        assert model.state["kappa"] == pytest.approx(row["kappa"], rel=1e-3)
    errors = np.degrees(finished.rows().query("set_size == 6")["error_rad"].abs())
    assert f"with 6 items by {errors.mean():.0f}°" in finished.text("verdict")


def test_the_replay_tells_hits_swaps_and_guesses_apart():
    noise = iter([2, -3, 5, -1] * 5)
    player = Player("practice=0&set_sizes=2&trials=20&separation=180")
    for trial in range(1, 21):
        player.answer(lambda items, n=trial: items.values[n == 7] + next(noise) + 90 * (n == 9))
    player.finish_work()
    assert player.view["overview"].summary == "Likely hit: 18. Likely swap: 1. Likely guess: 1."
    player.point("overview", "up", 7.2, 0)
    assert "Likely swap" in player.view["replay"].summary
    player.send("play")
    for time in (0, 1300, 2600):
        player.send("frame", time=time)
    assert player.view["replay"].summary.startswith("Trial 9") and player.page.animating
    assert "Likely guess" in player.view["replay"].summary


@pytest.mark.parametrize("link", ["trials=1&set_sizes=1", "trials=10&set_sizes=1,8"])
@pytest.mark.parametrize("choose", [lambda items: items.values[0], lambda items: 5])
def test_short_perfect_and_mindless_runs_all_get_results(link, choose):
    player = Player(f"practice=0&{link}").play(choose)
    assert not player.page.notice and "Replay your trials" in player.text()
    assert not re.search(r"\b(nan|inf)\b", player.text())
    assert ("at least 10 trials" in player.text()) == ("trials=1&" in link)


def test_a_class_needs_no_settings_on_the_fitting_page():
    files = []
    for number in range(4):
        player = Player(host=seeded_host(1000 * number), code=f"s{number}")
        if not number:
            files.append(player.file())  # before any trial
            for _ in range(9):
                player.answer()
            files.append(player.file())
        files.append(player.play(typical(np.random.default_rng(number))).file())
    page = Driver("fit")
    page.send("files", files=files)
    page.finish_work()
    assert page.page.study.complete and page.page.study.trials.size == 240
    page.type("pick_participant", "s2")
    page.finish_work()
    figures = [f for f in page.view.values() if not isinstance(f, str) and f.x.label == "Set size"]
    names = {getattr(mark, "name", "") for mark in figures[0].marks}
    assert {"Participant s2", "Mean, within-person 95% interval"} <= names


@pytest.mark.parametrize("phase", ["fixation", "items", "delay", "cue"])
def test_a_trial_that_was_hidden_is_marked_and_replaced(phase):
    player = Player(SHORT)
    lost = player.watch(phase)
    player.send("visibility", value="hidden")
    assert not player.page.animating and "replaced" in player.text()
    again = player.answer()
    assert again != lost and len(again.values) == len(lost.values)
    assert player.play().rows()["hidden_attempts"].tolist() == [1, 0, 0, 0, 0, 0]


def test_nothing_is_saved_or_sent_during_a_trial_but_its_three_pictures():
    player = Player(SHORT)
    player.send("go")
    player.page.host.storage.set = None
    replies = [player.send("frame", time=10.0 * frame) for frame in range(221)]
    assert [list(reply["slots"]) for reply in replies if reply["slots"]] == [["stage"]] * 3
    assert not any(reply["working"] for reply in replies) and not replies[-1]["animating"]


def test_only_a_deliberate_click_answers():
    player = Player(SHORT)
    player.watch("delay")
    player.touch("down", 90)
    player.watch()
    player.touch("up", 90)
    player.key("Enter")
    player.touch("hover", 90)
    player.key("Enter", repeat=True)
    for radius, details in ((0.1, {}), (0.87, {"button": 2}), (0.87, {"device": "touch"})):
        for phase in ("down", "up"):
            player.touch(phase, 45, radius, **details)
    assert not player.page.run_state.answers
    for phase in ("down", "up"):
        player.touch(phase, 0, 0, device="touch")
    (answer,) = player.page.run_state.answers
    assert (answer.response + answer.items.rotation) % 360 == 45


def test_a_pause_waits_for_the_answer_once_the_items_were_seen():
    player = Player(SHORT)
    items = player.watch("items")
    player.key("Escape")
    assert player.answer() == items and "Paused" in player.text()
    player.watch("fixation")
    player.send("pause")
    assert "Paused" in player.text() and not player.page.animating


def test_a_reload_goes_on_from_the_same_trial_with_new_items():
    player = Player(SHORT)
    player.answer()
    seen = player.watch()
    again = Player(player.fragment, player.reloaded())
    assert "Trial 2 of 6" in again.text() and again.file()[0].endswith("-partial.csv")
    assert again.watch() != seen
    assert len(again.play().rows()) == 6
    assert "saved runs with other settings" in Player("", player.page.host, code="").text()


def test_two_tabs_never_count_a_trial_twice():
    first = Player(SHORT)
    second = Player(SHORT, first.reloaded())
    first.answer()
    first.answer()
    second.answer()
    assert "another tab" in second.page.notice and "Trial 3 of 6" in second.text()


@pytest.mark.parametrize(
    "damage", ["{", '{"step":"trial"}', '"values":[999', '"response":"x","_":']
)
def test_a_damaged_record_costs_only_the_trials_from_there_on(damage):
    player = Player(SHORT)
    for _ in range(3):
        player.answer()
    storage, key = player.page.host.storage, f"cogscope.run.{player.page.run.header.run_id}.2"
    name = re.match(r'"\w+":\[?', damage)
    storage.set(key, storage.get(key).replace(name[0], damage) if name else damage)
    again = Player(SHORT, player.reloaded())
    assert "damaged" in again.page.notice and "Trial 3 of 6" in again.text()


def test_a_run_can_be_finished_and_downloaded_where_nothing_can_be_saved():
    host = seeded_host()
    host.storage = Storage(refused=True)
    player = Player(SHORT, host).play()
    assert host.guarded and "not saving" in player.text()
    assert len(player.rows()) == 6 and not host.guarded


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("separation", "61", "at most 60°"),
        ("set_sizes", "2, 2", "each set size once"),
        ("set_sizes", "", "at least one"),
        ("set_sizes", "9", "from 1 to 8"),
        ("trials", "700", "at most 2,000"),
        ("exposure", "0", "from 10 to 10,000"),
    ],
)
def test_an_impossible_design_is_refused_at_its_field_and_in_a_link(name, text, reason):
    form = Player(code="")
    form.type(name, text)
    assert reason in form.page.refused[name].reason and "no link" in form.text()
    form.type("participant", "p")
    form.send("begin")
    assert form.page.run is None
    linked = Player(f"{name}={text}", code="")
    assert reason in linked.text() and "Participant code" not in linked.text()


def test_a_refused_value_is_taken_once_another_field_makes_room():
    form = Player(code="")
    form.type("separation", 90)
    form.type("set_sizes", "4 2")
    assert not form.page.refused and form.page.state["separation"] == 90


def test_an_instructors_link_gives_the_same_design_and_fails_if_it_is_cut():
    form = Player(code="")
    for name, text in {"feature": "orientation", "delay": 250, "condition": "A & B"}.items():
        form.type(name, text)
    link = form.page.class_link.partition("#")[2]
    student = Player(f"{link}&PROLIFIC_PID=abc", code="")
    assert (student.page.design, student.page.condition) == (form.page.design, "A & B")
    assert student.page.linked_code == "abc"
    assert all(Player(link[:end], code="").page.fault for end in range(1, len(link)))


def test_leaving_in_mid_trial_marks_the_trial():
    player = Player(SHORT)
    player.watch()
    player.send("not_me")
    player.type("participant", "p1")
    player.send("begin")
    player.send("resume", value=player.page.own_runs[0].header.run_id)
    assert player.play().rows()["hidden_attempts"].tolist() == [1, 0, 0, 0, 0, 0]


def test_one_persons_choice_of_tilted_bars_is_not_passed_on():
    player = Player(SHORT, code="")
    player.send("feature", value="orientation")
    for code, feature in (("bea", "orientation"), ("carl", "colour")):
        player.type("participant", code)
        player.send("begin")
        assert player.page.run_state.design.feature == feature
        player.send("not_me")
