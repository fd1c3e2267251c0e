"""What an experiment says to its participant. Nothing here may hint at a distribution too soon."""

import re

from cogscope.figures.html import Child, Html, h, join
from cogscope.figures.wording import counted
from cogscope.numerics.parameter import Parameter
from cogscope.pages.kit.controls import button, control
from cogscope.pages.kit.parts import slot
from cogscope.pages.runs.page import RunPage
from cogscope.pages.runs.views import deletion
from cogscope.plinko.charts.slots import event_noun
from cogscope.plinko.experiments import title
from cogscope.plinko.protocol import Protocol
from cogscope.plinko.session import Session, minutes

CONFIDENCE = Parameter("confidence", "Confidence", 0.5, (0, 1), (0, 1))


def broken_link(reason: str) -> Html:
    return _card(
        "This link cannot be run",
        h("p.problem", reason, role="alert"),
        h("p", "Ask whoever sent it for a fresh copy, or ", h("a", "play freely", href="#"), "."),
    )


def welcome(protocol: Protocol) -> Html:
    return join(
        _heading(title(protocol)),
        h(
            "p",
            f"This takes about {counted(minutes(protocol), 'minute')}, or longer if you redraw "
            "often. Your answers stay on this device. At the end you can see your results and "
            "download them.",
        ),
    )


def card(page: RunPage, session: Session) -> Html:
    """A step that has no board."""
    protocol, kind = session.protocol, session.step.kind

    def onward(label: str = "Continue", *others: Child) -> Html:
        return h("div.row", button(label, "proceed", kind, "primary"), others)

    if kind == "consent":
        choices = onward("I agree", button("I do not agree", "decline"))
        return _card("Before you start", _paragraphs(protocol.consent), choices)
    if kind == "questions":
        asked = enumerate(protocol.questions, 1)
        fields = [control(page, f"answer{number}", question) for number, question in asked]
        return _card(
            "A few questions", h("p", "You may leave any of them blank."), fields, onward()
        )
    if kind == "instructions":
        return _card("How to play", _instructions(protocol), onward())
    if kind == "confidence":
        question = "How sure are you that your bars show the true chances?"
        ends = h("span.ends", h("span", "0: Not confident"), h("span", "1: Very confident"))
        return _card(question, slot("rated"), control(page, "confidence", note=ends), onward())
    if kind == "break":
        return _card(
            "Take a break", h("p", "Press Space or Continue when you are ready."), onward()
        )
    if kind == "fault":
        wait = " While it restarts, please do a short reading task." * (protocol.distraction > 0)
        return _card("Sorry, the game has stopped", h("p", f"It has to restart.{wait}"), onward())
    assert page.run
    discard = deletion(page, page.run, "Discard my data")
    offer = "Now that you know this, you may discard your data. Nothing has been sent anywhere."
    choices = onward("Keep my data", discard)
    return _card("What this was about", _debrief(session), h("p", offer), choices)


def distraction() -> Html:
    task = h("p", "These are not real words. Read each one aloud, or under your breath.")
    return _card("A reading task", task, h("div.reading", slot("word")))


def lead(protocol: Protocol, scene: str, seen: int) -> Html:
    """The line above the board, and the progress so far."""
    noun = event_noun(protocol)
    says = "Change your bars if you want to."
    if scene == "real_board":
        says = "Last, imagine a real board with real pegs. Draw where its balls would land."
    elif scene == "trial" and not seen and protocol.second_prior == "open":
        says = f"Draw once more what you expect, as you see it now. Then the {noun}s begin."
    elif not seen:
        says = f"Draw where you expect the {noun}s to fall."
    count = f"{noun.capitalize()}s: {seen} of {protocol.trials}"
    bar = h("progress", value=seen, max=protocol.trials, aria_label="Progress")
    return h("div.lead", h("h2", says), h("p", bar, count))


def closing(session: Session) -> Html:
    if session.complete:
        return h("p", "You have finished. If this is for a class, hand in the downloaded file.")
    done = counted(len(session.trials), "trial")
    return h("p", f"You stopped after {done}, so your file is marked as partial.")


def _instructions(protocol: Protocol) -> list[Html]:
    noun = event_noun(protocol)
    if protocol.instructions:
        return _paragraphs(protocol.instructions)
    story = f"A ball drops through a field of pegs and lands in one of {protocol.slots} slots."
    if protocol.display != "balls":
        story = f"You will see {noun}s of this, one at a time: {protocol.quantity}."
    place = "slot" if protocol.display == "balls" else "bin"
    total = "Use as many as you like, but draw at least one."
    if protocol.area:
        total = "The total is fixed, so when you raise some bars the others shrink."
    points = (
        f"Show where you expect the next {noun} to fall by drawing bars. Drag across the {place}s "
        "with a mouse, a finger or a pen, or use the arrow keys.",
        f"A taller bar means a likelier {place}. No bar means that it cannot happen. {total}",
        f"You will see {counted(protocol.trials, noun)}. You may change your bars before each.",
    )
    return [h("p", story), h("ul", (h("li", point) for point in points))]


def _debrief(session: Session) -> list[Html]:
    """Whatever was hidden is owned up to, beside any text of the instructor's."""
    protocol, told = session.protocol, []
    noun, kinds = event_noun(protocol), {block.distribution.kind for block in protocol.blocks}
    if protocol.second_prior == "staged":
        told.append(
            "The fault at the start was staged, and we are sorry to have misled you. Nothing broke "
            "and your first drawing was kept. We wanted a second one that was not a copy of it."
        )
    if protocol.second_prior != "none":
        told.append(
            "Comparing two drawings, both made before any evidence, shows how stable a person’s "
            "first beliefs are."
            + " The reading task kept you from rehearsing the first."
            * (protocol.distraction > 0)
        )
    if "opposite" in kinds:
        told.append(
            f"The {noun}s were not neutral: the lower your bar, the likelier its place was. Only "
            "flat bars can be right in that game."
        )
    return [h("p", text) for text in told] + _paragraphs(protocol.debrief)


def _paragraphs(text: str) -> list[Html]:
    return [h("p.given", part.strip()) for part in re.split(r"\n\s*\n", text) if part.strip()]


def _heading(text: str) -> Html:
    return h("h2", text, tabindex=-1)


def _card(heading: str, *children: Child) -> Html:
    return h("section.step", _heading(heading), children)
