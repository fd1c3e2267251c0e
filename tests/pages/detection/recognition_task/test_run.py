"""The page, from the link to the file."""

import re

import numpy as np
import pytest
from scipy.stats import norm

from tests.pages.detection.recognition_task.player import Player, observer

SHORT = "practice=0&words=6&buffers=1&exposure=200"


def test_the_file_holds_what_was_shown_and_answered():
    player = Player("words=6&exposure=110&condition=%3Dlate", frame=1000 / 60)
    choices = [1 + n % 6 for n in range(16)]
    shown = [player.answer(lambda old, c=choice: c)[0] for choice in choices]
    rows = player.rows()
    assert rows["word"].tolist() == shown and rows["rating"].tolist() == choices
    assert rows["practice"].tolist() == [1] * 4 + [0] * 12 and set(rows["condition"]) == {"'=late"}
    assert rows["stimulus"].tolist() == [word in player.studied for word in shown]
    assert (rows["response"] == (rows["rating"] > 3)).all()
    assert (rows["correct"] == (rows["response"] == rows["stimulus"])).all()
    old = rows.query("stimulus == 1 and practice == 0")
    assert [player.studied[2:][int(n) - 1] for n in old["study_position"]] == old["word"].tolist()
    assert sorted(old["study_position"]) == [4, 5, 6, 7, 8, 9]
    assert set(old["exposure_frames"]) == {7} and set(old["exposure_ms"]) == {116.67}
    assert set(rows["response_ms"]) == {876} and set(rows["study_breaks"].dropna()) == {0}


def test_forced_choice_records_the_places():
    player = Player(f"{SHORT}&test=forced_choice&m=3")
    shown = [player.answer(lambda old: 2) for _ in range(6)]
    rows = player.rows()
    assert rows[["word_1", "word_2", "word_3"]].values.tolist() == shown
    assert rows["correct"].tolist() == [words[1] in player.studied for words in shown]
    assert sorted(rows["old_place"]) == [1, 1, 2, 2, 3, 3] and set(rows["m"]) == {3}


def test_a_block_says_its_base_rate_and_keeps_to_it():
    player, told = Player(f"{SHORT}&test=yes_no&bias=base_rates"), []
    player.play(lambda old: told.append(re.search(r"\d+%", player.text("reminder"))[0]) or 1)
    rows = player.rows()
    assert [f"{share} old" for share in told] == rows["condition"].tolist()
    assert rows.groupby("condition")["stimulus"].mean().tolist() == [0.25, 0.5, 0.75]


def test_points_follow_the_rule_that_was_shown():
    player, stakes = Player(f"{SHORT}&bias=payoffs"), []

    def always_old(old):
        on_old, on_new = map(int, re.findall(r"±(\d)", player.text("reminder")))
        stakes.append(on_old if old[0] else -on_new)
        return 4

    assert player.play(always_old).rows()["points"].tolist() == stakes
    assert "You scored 0 of 36 points" in player.text("verdict")


def test_a_double_press_or_a_held_key_answers_once_and_a_quick_answer_counts():
    player = Player(SHORT, frame=10)
    player.answer()
    pressed = player.time
    while player.time < pressed + 500:
        player.tick()
        player.key(1)
        player.send("answer", value="1", time=player.time, device="touch")
    player.watch()
    player.key(1, repeat=True)
    player.send("answer", value="1", time=player.time - 1, device="mouse")  # went down too soon
    assert len(player.rows()) == 1
    player.key(1, after=30)
    assert player.rows()["response_ms"].tolist() == [876, 30]


def test_no_key_hurries_the_study_list():
    player = Player(SHORT)
    word = player.watch()
    for key in (1, "Enter", "Space"):
        player.key(key)
    assert player.watch() == word and not player.page.run.records


@pytest.mark.parametrize("during", [True, False])
def test_a_reload_goes_on_with_the_list_and_drops_a_word_that_was_cut_short(during):
    first = Player(SHORT)
    first.study(3)
    cut = first.watch() if during else []
    again = first.reloaded()
    assert "Word 4 of 8" in again.text() and "goes on from where it stopped" in again.text()
    rows = again.play().rows()
    studied = first.studied + again.studied
    assert len(set(studied)) == 8 and not {*cut} & {*studied, *rows["word"]}
    old = rows.query("stimulus == 1").sort_values("study_position")
    assert old["word"].tolist() == studied[1:-1] and set(rows["study_breaks"]) == {1}
    assert old["study_after_break"].tolist() == [0, 0, 1, 0, 0, 0]
    assert old["study_hidden_attempts"].tolist() == [0, 0, during, 0, 0, 0]
    assert "stopped 1 time" in again.text()


def test_a_hidden_test_trial_comes_again_and_is_marked():
    player = Player(SHORT)
    player.answer()
    seen = player.watch()
    player.send("visibility", value="hidden")
    assert "will come again" in player.text() and player.answer() == seen
    assert player.play().rows()["hidden_attempts"].tolist() == [0, 1] + [0] * 10


def test_a_pause_waits_for_the_word_on_the_screen():
    player = Player(SHORT)
    player.watch()
    player.key("Escape")
    player.study(1)
    assert "Paused" in player.text() and "Word 2 of 8" in player.text()
    player.study()
    seen = player.watch()
    player.key("Escape")
    assert player.answer() == seen and "Paused" in player.text()
    assert set(player.rows()["study_breaks"]) == {1}


def test_practice_gives_feedback():
    player = Player("test=yes_no")
    (word,) = player.answer(lambda old: 1 + old[0])
    assert player.text("prompt").startswith(f"Right. “{word}” was")
    player.key(1)
    assert len(player.rows()) == 1
    player.answer(lambda old: 2 - old[0])
    assert player.text("prompt").startswith("Wrong.")


def test_two_tabs_never_count_a_word_twice():
    first = Player(SHORT)
    second = first.reloaded()
    first.study(3)
    second.study(1)
    assert "another tab" in second.page.notice and "Word 4 of 8" in second.text()


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [("{", ""), ('"choice":1', '"choice":7'), ('"words":["', '"words":["x'), ("[876.0", "[NaN")],
)
def test_a_damaged_record_costs_only_the_trials_from_there_on(sound, damaged):
    player = Player(SHORT)
    for _ in range(3):
        player.answer()
    storage, key = player.page.host.storage, f"cogscope.run.{player.page.run.header.run_id}.10"
    storage.set(key, storage.get(key).replace(sound, damaged))
    again = player.reloaded()
    assert "damaged" in again.page.notice and "Trial 3 of 12" in again.text()


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("test=forced_choice&bias=payoffs", "cannot have"),
        ("bias=base_rates&words=50", "such as 54"),
        ("n_ratings=5", "4, 6, 8"),
        ("words=121", "from 2 to 120"),
        ("trials=9", "no setting"),
    ],
)
def test_an_impossible_link_is_refused(link, reason):
    assert reason in Player(link, code="").text()


def test_an_instructors_link_gives_the_same_design_and_fails_if_it_is_cut():
    form = Player(code="")
    for name, text in {"n_ratings": 8, "bias": "payoffs", "condition": "A & B"}.items():
        form.type(name, text)
    link = form.page.class_link.partition("#")[2]
    student = Player(link).page
    assert (student.run_state.design.options, student.condition) == (8, "A & B")
    assert all(Player(link[:end], code="").page.fault for end in range(1, len(link)))


def test_the_estimates_on_the_screen_are_the_textbook_ones():
    player = Player("test=yes_no&exposure=50").play(observer(2))
    noise, signal = norm.ppf(
        player.rows().query("practice == 0").groupby("stimulus").response.mean()
    )
    shown = re.findall(r"<strong>(.*?)<", player.view["estimates"].replace("−", "-"))
    assert shown == [f"{signal - noise:.2f}", f"{-noise:.2f}"]
    assert f"c = {-(signal + noise) / 2:.2f}" in player.text("meaning").replace("−", "-")
    player = Player("test=forced_choice&exposure=50").play(observer(2, location=1))
    d = np.sqrt(2) * norm.ppf(player.rows().query("practice == 0")["correct"].mean())
    assert f"{d:.2f}" in player.text("estimates")


@pytest.mark.parametrize(
    "link",
    ["words=2", "test=yes_no", "test=forced_choice&words=2", "bias=base_rates", "n_ratings=8"],
)
@pytest.mark.parametrize("kind", ["perfect", "contrary", "mindless"])
def test_short_perfect_and_mindless_runs_all_get_results(link, kind):
    player = Player(f"{SHORT}&{link}")
    top = player.page.run_state.design.options

    def choose(old):
        right = old.index(True) + 1 if old[1:] else top if old[0] else 1
        return {"perfect": right, "contrary": top + 1 - right, "mindless": 1}[kind]

    player.play(choose)
    assert not player.page.notice and "Open the model" in player.text()
    assert not re.search(r"\b(nan|inf|10\.00)\b|∞", player.text())
    if kind == "perfect":
        assert "or more" in player.text("estimates")
