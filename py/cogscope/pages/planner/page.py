"""The planner's state and layout. Any change starts the study that it calls for."""

from collections.abc import Collection, Mapping
from typing import Any

from cogscope.errors import InputError
from cogscope.figures import Figure
from cogscope.figures.html import Html, h
from cogscope.figures.thumbnails import shrunk
from cogscope.memory.models import MODEL_NAMES, get_model
from cogscope.memory.planning.study import Study
from cogscope.numerics.jobs import finish
from cogscope.pages.kit.controls import button, control, number_field
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.host import Host
from cogscope.pages.kit.page import Page, Refusal, View
from cogscope.pages.kit.parts import slot
from cogscope.pages.planner import confusion, power, precision, recovery
from cogscope.pages.planner.fields import MODEL, QUESTION, fields_for
from cogscope.pages.planner.studies import MOST_TRIALS, Impossible, new_study, recipe

_ANSWERS: dict[str, Any] = {
    "recovery": recovery.answer,
    "trials": precision.answer,
    "power": power.answer,
    "models": confusion.answer,
}


class _Block(Refusal):
    """Marks an accepted value with which the chosen question cannot run."""


class Planner(Page):
    def __init__(self, host: Host | None = None) -> None:
        self.fields = fields_for(MODEL.start, None)
        super().__init__(host)
        self._blocked: str | None = None  # the field that keeps the chosen question from running

    @property
    def study(self) -> Study:
        """Each question keeps its results until its own settings change."""
        return self.kept(
            f"study {self.state['question']}", recipe(self.state), lambda: new_study(self.state)
        )

    def open(self, link: Mapping[str, str]) -> None:
        model = link.get("model", "")
        self._declare(model if model in MODEL_NAMES else MODEL.start, link.get("focus"), {})
        super().open(link)
        self._run()

    def check(self, state: Mapping[str, Any]) -> None:
        if not self._blocked:
            new_study(state)

    def set(self, name: str, value: Any) -> None:
        """These three choices are never refused: the field to mend may only show after them."""
        if name in ("model", "focus"):
            self._change_fields(name, value)
        elif name == "question":
            self.state[name], self.refused = value, {}
        else:
            super().set(name, value)

    def follow(self, changed: Collection[str]) -> None:
        self._run()

    def outdated(self) -> Mapping[str, str]:
        """No answer is shown at all."""
        return {}

    def on_rival(self, event: Event) -> None:
        names = set(self.state["rivals"]) ^ {event.value}
        self.on_set(Event("set", ",".join(names), "rivals"))
        if not self._blocked and (refusal := self.refused.pop("rivals", None)):
            self._run()
            raise InputError(refusal.reason)  # the buttons go back by themselves

    def on_set_sizes(self, event: Event) -> None:
        self.on_set(Event("set", event.value, "set_sizes"))

    def on_reset(self, event: Event) -> None:
        self._declare(MODEL.start, None, {"question": self.state["question"]})
        self.refused = {}
        self._run()

    def on_resample(self, event: Event) -> None:
        self.on_set(Event("set", str(self.host.new_seed() % 1_000_000), "seed"))

    def on_resume(self, event: Event) -> None:
        self._run()

    def on_download(self, event: Event) -> None:
        """Writing a long table takes the study's turn, which then goes on."""
        name = f"planner-{self.state['question']}.csv"
        running = self.task is not None

        def save(text: str) -> None:
            self.host.download(name, text)
            if running:
                self._run()

        self.start(self.study.table().writing_csv(), save)

    def view(self) -> View:
        view: View = {
            "main": self.kept("main", None, _layout),
            "design": self._design(),
            "options": self._options(),
        }
        if self.refused:
            return view | {"answer": h("p", "Change the marked setting to run this study.")}
        answer = _ANSWERS[self.state["question"]](self.study, self.state)
        return view | {"status": self._status()} | answer

    def thumbnail(self) -> Figure:
        study: Any = new_study(self.state | {"repeats": 80})
        finish(study.running())
        return shrunk(recovery.estimates_figure(study, 0))

    def facts(self) -> dict[str, Any]:
        return {"most_trials": f"{MOST_TRIALS:,}"}

    def _declare(self, model: str, focus: str | None, kept: Mapping[str, Any]) -> None:
        self.fields = fields_for(model, focus)
        self.declared = {field.name: field for field in self.fields}
        self.state = {field.name: field.start for field in self.fields} | {**kept, "model": model}

    def _change_fields(self, name: str, value: str) -> None:
        """Settings on the old model's or parameter's scale start afresh."""
        lost = {"focus", "margin", "difference", "test"}
        if name == "model":
            lost |= {p.name for p in get_model(self.state["model"]).parameters}
        kept = {
            k: v for k, v in self.state.items() if k not in lost and v != self.declared[k].start
        }
        chosen = {"model": self.state["model"], **kept, name: value}
        self._declare(chosen["model"], chosen.get("focus"), chosen)
        self.refused = {}

    def _run(self) -> None:
        self.cancel()
        self.refused = {n: old for n, old in self.refused.items() if not isinstance(old, _Block)}
        try:
            study, self._blocked = self.study, None
        except Impossible as error:
            name = self._blocked = error.field
            text = self.declared[name].format(self.state[name])
            self.refused.setdefault(name, _Block(text, str(error)))
            return
        if not (study.finished or self.refused):
            self.start(study.running(lambda: setattr(self, "stale", True)))

    def _design(self) -> Html:
        model = get_model(self.state["model"])
        meanings = (h("p", h("b", p.name), " ", p.meaning) for p in model.parameters)
        grouping = "One fit spans them." if model.spans_set_sizes else "Each is fitted alone."
        return h(
            "section.panel.stack",
            h("div.row.spread", h("h2.eyebrow", "Design"), button("Reset", "reset", kind="quiet")),
            control(self, "model"),
            h("p.note", "True values: one number for everyone, or a range that people span."),
            h("div.inline", (control(self, p.name, p.name) for p in model.parameters)),
            h("details.note", h("summary", "What these mean"), meanings),
            h("div.inline", control(self, "set_sizes", note=f"For example 2, 4, 6. {grouping}")),
            (number_field(self, name) for name in ("trials", "repeats", "seed")),
            button("New random numbers", "resample", data_repeats=True),
        )

    def _options(self) -> Html:
        question = self.state["question"]
        options: list[Html] = []
        if question == "trials":
            options = [control(self, "focus"), number_field(self, "margin")]
        elif question == "power":
            names = "difference", "participants", "alpha", "goal"
            numbers = (number_field(self, name) for name in names)
            options = [
                control(self, "focus"),
                *numbers,
                control(self, "people"),
                control(self, "test"),
            ]
        elif question == "models":
            options = [self._rivals(), control(self, "criterion")]
        return h(
            "div.stack",
            control(self, QUESTION.name),
            h("div.options", options) if options else None,
        )

    def _rivals(self) -> Html:
        buttons = (
            button(
                name,
                "rival",
                name,
                aria_pressed=str(name in self.state["rivals"]).lower(),
                title=title,
            )
            for name, title in MODEL.options.items()
        )
        refusal = self.refused.get("rivals")
        return h(
            "fieldset.rivals",
            h("legend", self.declared["rivals"].meaning),
            h("div.row", buttons),
            h("p.problem", refusal.reason, role="alert") if refusal else None,
        )

    def _status(self) -> Html:
        study = self.study
        repeats = self.state["repeats"]
        count = f"{study.done * repeats // study.total:,} of {repeats:,} simulations"
        stopped = not (self.task or study.finished)
        return h(
            "div.row",
            h("span.note", count, ", stopped" if stopped else ""),
            button("Continue", "resume", kind="primary") if stopped else None,
            button("Download CSV", "download", disabled=not study.done),
        )


def _layout() -> Html:
    status = h("div.row.spread.status", slot("status"), slot("progress"))
    return h(
        "div.planner.beside",
        slot("design"),
        h("div.stack", slot("options"), status, slot("answer")),
    )
