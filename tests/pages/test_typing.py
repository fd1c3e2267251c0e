"""A box that is typed in key by key ends as if its last text had been given at once."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogscope.errors import InputError
from cogscope.numerics.parameter import Parameter
from cogscope.pages.explorer.page import TRIALS
from cogscope.pages.kit.session import Session
from tests.driver import Driver
from tests.pages.test_kit import Example

KAPPA = Parameter("kappa", "", 5, (0, 1e5), (0.5, 100), log_slider=True)


def test_a_clash_waits_for_its_partner():
    page = Driver("mixture3p", "p_mem=0.6&p_nt=0.3")
    page.keys("p_mem", "0.8")
    assert page.page.state["p_mem"] == 0.6
    assert "results are still for p_mem = 0.6" in page.text("outdated")
    page.keys("p_nt", "0.1")
    assert (page.page.state["p_mem"], page.page.state["p_nt"]) == (0.8, 0.1)
    assert "p_mem=0.8" in page.fragment and "p_mem = 0.8" in page.text("code")
    assert not page.text("outdated")


def test_a_half_typed_partner_does_not_let_a_clash_through():
    page = Driver("mixture3p", "p_mem=0.6&p_nt=0.3")
    page.keys("p_mem", "0.8")
    page.keys("p_nt", "0.25")
    assert (page.page.state["p_mem"], page.page.state["p_nt"]) == (0.6, 0.25)
    assert list(page.page.refused) == ["p_mem"]
    page.slide("p_nt", 0.2)
    assert page.page.state["p_mem"] == 0.8


def test_a_refused_set_size_keeps_the_dragged_colours():
    page = Driver("mixture3p", "set_size=3&colours=40,-100")
    page.keys("set_size", "12")
    assert page.fragment == "set_size=3&colours=40,-100"
    page.send("revert")
    assert 'value="3"' in page.html("set_size") and not page.text("outdated")


@given(st.lists(st.tuples(st.sampled_from(["low", "high"]), st.text("0129.,x", max_size=3))))
def test_keys_leave_no_trace(entries):
    typed, pasted = Session(Example()), Session(Example())
    for name, text in entries:
        for end in range(len(text) + 1):
            typed.receive({"action": "set", "name": name, "value": text[:end], "phase": "input"})
        for session in (typed, pasted):
            session.receive({"action": "set", "name": name, "value": text, "phase": "change"})
        assert (typed.page.state, typed.page.refused) == (pasted.page.state, pasted.page.refused)
        assert typed.page.state["low"] <= typed.page.state["high"]


def test_two_values_that_suit_only_each_other_are_taken_together():
    class Twins(Example):
        def check(self, state):
            if state["high"] != state["low"] + 1:
                raise InputError("They must be one apart.")

    session = Session(Twins())
    for name, text in (("low", "5"), ("high", "6")):
        session.receive({"action": "set", "name": name, "value": text, "phase": "change"})
    assert session.page.link() == {"low": "5", "high": "6"} and not session.page.refused


@pytest.mark.parametrize(
    ("parameter", "text", "value"),
    [
        (KAPPA, "2,5", 2.5),
        (KAPPA, "0,125", 0.125),
        (KAPPA, "1.000", 1),
        (TRIALS, "1,000", 1000),
        (TRIALS, "10.000", 10_000),
        (TRIALS, "20 000", 20_000),
    ],
)
def test_numbers_as_people_type_them(parameter, text, value):
    assert parameter.parse(text) == value


def test_a_comma_that_could_mean_either_is_refused():
    with pytest.raises(InputError, match=r"Write 1500 or 1\.500"):
        KAPPA.parse("1,500")


def test_arrow_keys_cross_the_whole_trials_slider():
    page = Driver("mixture2p", "trials=10")
    seen = [10]
    for _ in range(90):
        page.send("nudge", name="trials", value="slider", key="ArrowRight")
        seen.append(page.page.state["trials"])
    assert seen == list(range(10, 101))


@given(st.floats(0.5, 100), st.booleans())
def test_a_step_always_moves_the_right_way(value, up):
    value = KAPPA.from_slider(KAPPA.to_slider(value))
    assert (KAPPA.stepped(value, up) - value) * (1 if up else -1) > 0


def test_arrow_keys_stop_at_a_limit():
    page = Driver("mixture3p", "p_mem=0.7&p_nt=0.3")
    page.send("nudge", name="p_mem", value="box", key="ArrowUp")
    assert page.page.state["p_mem"] == 0.7 and not page.page.refused


def test_nothing_is_fitted_while_a_setting_is_refused():
    page = Driver("fit", "example=colours&tcc=1")
    page.keys("rate", "-3")
    page.send("fit")
    assert "Mend the marked setting" in page.text("notice")


@pytest.mark.parametrize("tail", [".", ")", ").", "%3E", ",", "%E2%80%9D"])
@pytest.mark.parametrize(
    ("name", "fragment"),
    [
        ("plinko", "experiment=3&design=eNorTk3Oz0uJLyjKzC-yLS5JTE9NAQBONQe9&v=1"),
        ("plinko", "experiment=2&condition=break"),
        ("colour-task", "feature=orientation"),
        ("mixture3p", "kappa=2.5"),
    ],
)
def test_a_link_opens_with_the_end_of_its_sentence_stuck_to_it(name, fragment, tail):
    page, clean = Driver(name, fragment + tail), Driver(name, fragment)
    assert page.text() == clean.text() and not page.text("notice")


def test_a_text_in_a_link_keeps_its_own_full_stop():
    assert Session(Example(), "title=The+end.").page.state["title"] == "The end."
