"""The words around the task: the welcome, the rests and the line under the stage."""

from cogscope.figures import Figure
from cogscope.figures.html import Child, Html, h, join
from cogscope.figures.wording import counted
from cogscope.memory.task.design import Design
from cogscope.memory.task.displays import Items
from cogscope.memory.task.run_state import RunState
from cogscope.pages.kit.controls import button
from cogscope.pages.kit.fragment import read_fragment, write_fragment
from cogscope.pages.kit.host import Storage
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot
from cogscope.pages.memory.colour_task.settings import about
from cogscope.pages.memory.colour_task.stage import Stage
from cogscope.pages.memory.colour_task.trial import Trial
from cogscope.pages.runs.saving import saved_runs

_EXAMPLE = Items((25, 150, 260), (2, 6, 9), 40)
_PANEL_WIDTH = 200


def example(stage: Stage) -> list[Figure]:
    """The three moments of a trial."""
    items, cross, feature = _EXAMPLE, stage.cross(), stage.feature
    answer = [*stage.wheel(items), *stage.cue(items), *stage.items([32], items.hours[:1])]
    moments = (
        ("Study", cross + stage.items(*items[:2]), f"Three {feature}s stand around a cross."),
        ("Wait", cross, "Only the cross is left."),
        ("Report", answer + stage.pointer(items, 32), "One place is ringed, inside a wheel."),
    )
    return [stage.figure(*moment)._replace(width=_PANEL_WIDTH) for moment in moments]


def welcome(design: Design, widths: dict[str, float], way_in: Child, below: Child) -> View:
    feature = design.feature
    things = "coloured discs" if feature == "colour" else "tilted bars"
    most = max(design.set_sizes)
    count = f"{'Up to ' * (len(design.set_sizes) > 1)}{most} {things} appear"
    captions = (
        ("Study.", f"{count if most > 1 else f'One {things[:-1]} appears'} for a moment."),
        ("Wait.", f"Hold the {feature}s in mind."),
        ("Report.", f"Pick the {feature} that was in the ring."),
    )
    panels = (
        h("li", slot(f"example-{n}"), h("p", h("strong", title), " ", text))
        for n, (title, text) in enumerate(captions)
    )
    practice = f"{design.practice} for practice, then " * bool(design.practice)
    length = (
        f"About {about(design)}: {practice}{counted(design.total, 'trial')}. "
        "Be as exact as you can, and guess when you must. At the end you see your results."
    )
    main = h("div.colour-welcome", h("ol.moments", panels), h("div", h("p", length), way_in))
    return {"main": h("div.colour-task", main, below)} | example_slots(design, widths)


def example_slots(design: Design, widths: dict[str, float]) -> View:
    figures = example(Stage(design.feature, widths.get("example-0", _PANEL_WIDTH)))
    return {f"example-{n}": figure for n, figure in enumerate(figures)}


def other_version(design: Design, assigned: bool) -> Html | None:
    """An instructor's choice of feature is set aside only for those who cannot do it."""
    if design.feature == "colour":
        label = "Use tilted bars instead"
        note = "Are some colours hard for you to tell apart? "
        return h("p.note", note, button(label, "feature", "orientation", "quiet"))
    back = button("Use colours instead", "feature", "colour", "quiet")
    return None if assigned else h("p.note", back)


def other_designs(storage: Storage, task: str, design: str) -> Html:
    """The way back to a saved run for someone who has lost its link."""
    texts = dict.fromkeys(run.header.design for run in saved_runs(storage, task))
    links = []
    for fields in (read_fragment(text) for text in texts if text != design):
        label = f"{fields.get('feature')}s at set sizes {fields.get('set_sizes')}"
        label += f", {fields.get('trials')} trials each"
        links.append(h("li", h("a", label, href=f"#{write_fragment(fields)}")))
    intro = h("p", "This browser also has saved runs with other settings:")
    return h("div.other-designs", intro, h("ul", links)) if links else Html()


def broken_link(reason: str) -> Html:
    advice = "Ask whoever sent it for a new one. Other settings would not give them usable data."
    usual = button("Use the usual settings instead", "usual")
    return h(
        "div.stack.measure",
        h("h2", "This link cannot be run"),
        h("p.problem", reason, role="alert"),
        h("p", advice),
        h("p", usual),
    )


def rest(run_state: RunState, hidden: bool) -> Html:
    """What stands in the stage's place between blocks."""
    design, done = run_state.design, len(run_state.tests)
    text: Child = "Go on when you are ready."
    title = "Paused"
    if hidden:
        text = "The page was out of sight, so that trial will be replaced by a new one."
    elif not run_state.answers:
        title = "First, some practice" if design.practice else "Ready?"
        text = "Keep your eyes on the cross while the items are shown."
    elif not run_state.practising and not done:
        title = "Now for the real trials"
        text = "From here on you get no feedback, and each trial follows the last at once."
    elif done and done % design.block == 0:
        title = "Take a short rest"
        text = f"That is {done:,} of {design.total:,}. Go on when you are ready."
    go = button("Continue", "go", kind="primary", id="go-on")
    return h("div.rest", h("h2", title), h("p", text), go, _ways())


def _ways() -> Html:
    left, right, up, down, shift, enter, escape = (
        h("kbd", key) for key in ("←", "→", "↑", "↓", "Shift", "Enter", "Esc")
    )
    keys = [left, " ", right, " turn, ", up, " ", down, " jump, ", shift, " for fine steps, "]
    return h(
        "dl.ways",
        h("div.by-touch", h("dt", "Touch"), h("dd", "Slide along the wheel, then tap OK.")),
        h("div.by-mouse", h("dt", "Mouse"), h("dd", "Move along the wheel, then click.")),
        h("div.by-keys", h("dt", "Keys"), h("dd", keys, enter, " answers, ", escape, " pauses.")),
    )


def counter(run_state: RunState, trial: Trial | None) -> Html:
    design = run_state.design
    number = len(run_state.answers) + (not (trial and trial.answered))
    label = f"Practice {number} of {design.practice}"
    if number > design.practice:
        label = f"Trial {number - design.practice:,} of {design.total:,}"
    share = round(len(run_state.answers) / len(run_state.order), 3)
    return join(h("span", label), h("progress", value=share, aria_label="Trials done"))


def prompt(trial: Trial | None, practising: bool) -> Html:
    """Once practice is over, nothing but the stage changes during a trial."""
    if trial and trial.answered:
        said = f"T marks the right {trial.design.feature}."
        return join(h("span", said), button("Next", "go", kind="primary"))
    if trial and trial.asking and practising:
        return h("span", f"Which {trial.design.feature} was in the bold ring?")
    return Html()
