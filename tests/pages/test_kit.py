from typing import ClassVar

from hypothesis import given
from hypothesis import strategies as st

from cogscope.errors import InputError
from cogscope.figures import Axis, Figure, Points
from cogscope.numerics.jobs import Progress
from cogscope.numerics.parameter import Parameter
from cogscope.pages.kit.controls import control
from cogscope.pages.kit.fields import Choice, Toggle, Words
from cogscope.pages.kit.page import Page
from cogscope.pages.kit.rehearsal import rehearse
from cogscope.pages.kit.session import Session

LOW = Parameter("low", "Low", 1, (0, 10), (0, 10))


class Example(Page):
    fields: ClassVar = (
        LOW,
        LOW._replace(name="high", start=2),
        Words("title", "Title"),
        Toggle("more", "More"),
        Choice("kind", "Kind", "a", {"a": "A", "b": "B"}),
    )

    def check(self, state):
        if state["low"] > state["high"]:
            raise InputError("low must not pass high.")

    def view(self):
        axis = Axis(0, 10, hidden=True)
        dot = Figure("Dot", axis, axis, [Points(self.state["low"], 5)], "", 100, action="press")
        return {name: control(self, name) for name in self.declared} | (
            {"dot": dot} if self.state["more"] else {}
        )

    def on_press(self, event):
        self.pressed = event.x, event.y

    def on_count(self, event):
        def job():
            yield Progress(0.5)
            if event.value:
                raise InputError(event.value)
            return 7

        self.start(job(), lambda result: self.set("high", result))


def opened(fragment=""):
    session = Session(Example(), fragment)
    return session, session.receive({"action": "draw"})


@given(st.text(st.characters(codec="utf-8"), max_size=50), st.floats(0, 2))
def test_state_survives_the_link(title, low):
    session, _ = opened()
    session.receive({"action": "set", "name": "title", "value": title})
    reply = session.receive({"action": "set", "name": "low", "value": repr(low)})
    assert opened(reply["fragment"])[0].page.state == session.page.state


def test_a_damaged_link_applies_what_is_valid_and_names_the_rest():
    session, reply = opened("low=5&high=6&kind=c&<b>=1")
    assert reply["fragment"] == "low=5&high=6"
    assert "kind must be one of a, b" in session.page.notice
    assert "&lt;b&gt;=1" in reply["slots"]["notice"]["html"]


def test_values_that_clash_in_a_link_keep_as_many_as_they_can():
    session, reply = opened("low=5&high=3&more=1")
    assert reply["fragment"] == "high=3&more=1"
    assert "low must not pass high" in session.page.notice


def test_a_refused_value_is_flagged_and_changes_nothing_else():
    session, _ = opened("more=1")
    reply = session.receive({"action": "set", "name": "low", "value": "3"})
    assert list(reply["slots"]) == ["low", "outdated"]
    assert "low must not pass high" in reply["slots"]["low"]["html"]
    assert 'value="3"' in reply["slots"]["low"]["html"]
    assert session.page.state["low"] == 1


def test_only_changed_parts_are_sent_and_a_dropped_slot_is_emptied():
    session, _ = opened("more=1")
    session.receive({"action": "resize", "widths": {"dot": 200}})
    assert list(
        session.receive({"action": "set", "name": "low", "value": "2"})["slots"]["dot"]
    ) == ["points"]
    assert session.receive({"action": "set", "name": "more", "value": "0"})["slots"]["dot"] is None


def test_a_pointer_arrives_in_data_coordinates():
    session, _ = opened("more=1")
    session.receive({"action": "resize", "widths": {"dot": 200}})
    session.receive({"action": "press", "name": "dot", "path": [(50, 10)]})
    assert session.page.pressed == (2.5, 9)


def test_a_job_ends_in_its_result_its_error_or_nothing():
    def after(value, *actions):
        session, _ = opened()
        assert session.receive({"action": "count", "value": value})["working"]
        for action in actions:
            reply = session.receive({"action": action})
        assert not reply["working"]
        return session.page.state["high"], session.page.notice

    assert after("", "work", "work") == (7, "")
    assert after("Too many.", "work", "work") == (2, "Too many.")
    assert after("", "cancel", "work") == (2, "")


def test_a_rehearsal_draws_and_then_moves_sliders():
    assert len(list(rehearse("imm", "set_size=8"))) > 10
    assert len(list(rehearse("index"))) == 1
