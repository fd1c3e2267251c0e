"""What happens on fit.html when files arrive and choices change."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from cogscope.errors import InputError, worded
from cogscope.figures import Figure
from cogscope.figures.html import h
from cogscope.memory.analysis.examples import simulating
from cogscope.memory.reading.options import ROLES, WHEEL_OPTIONS, as_label
from cogscope.memory.reading.reader import reading
from cogscope.numerics.jobs import Job, stage
from cogscope.pages.fit import frame
from cogscope.pages.fit.answers import answering
from cogscope.pages.fit.by_hand import ByHand
from cogscope.pages.fit.choices import (
    ADD_FILES,
    ANSWERS,
    BY,
    LINKED,
    MODELS,
    OWN_GROUPING,
    READING,
    SETTINGS,
    chosen_plan,
    reading_options,
)
from cogscope.pages.fit.export_pane import export_pane
from cogscope.pages.fit.reading_pane import CANCELLED, STOP, reading_pane
from cogscope.pages.fit.result_panes import compare_pane, curves_pane, errors_pane, estimates_pane
from cogscope.pages.kit.controls import button
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.fields import Words
from cogscope.pages.kit.page import View
from cogscope.results.analysis import SIMULATED
from cogscope.results.charts.tables import FLAGS
from cogscope.results.exports import writing, writing_all
from cogscope.results.study import Study
from cogscope.tables import limits
from cogscope.tables.files import Files, Source, pasted, read_files
from cogscope.tables.marks import from_our_task
from cogscope.tables.options import TABLE_LABELS
from cogscope.tables.questions import Answer, Offer, Question
from cogscope.tables.zipping import zipping

_PANES = {
    "errors": errors_pane,
    "estimates": estimates_pane,
    "curves": curves_pane,
    "compare": compare_pane,
    "export": export_pane,
}
_BEFORE_A_FIT = ("reading", "errors")
_FOLLOWING_A_FIT = ("estimates", "compare", "curves", "export")
_PLANNING = (*MODELS, *SETTINGS, "intervals", OWN_GROUPING.name)
_VANISHING = (
    "example",
    "pasted",
    "answer",
    "offer",
    "unanswer",
    "read",
    "tab",
    "fit",
    "every_model",
)
_PAUSE = 0.5  # seconds between showings of the results so far, at least
_SHARE_FOR_SHOWING = 0.15  # of a fit's time, at most


class FitPage(ByHand):
    _typed = ""  # cells in the paste box
    _read_with: Sequence[object] = ()
    _next_showing = 0.0
    _refocus = False
    _arrived = False  # new files have not been read yet
    _unseen_outcome = False  # of the reading, since the choices last changed
    _to_reveal: Sequence[str] = ()

    def view(self) -> View:
        if not self.files:
            return frame.welcome(self)
        # A control that is about to vanish hands the focus to the tabs, once they are drawn.
        if self._refocus:
            self._refocus = False
            self.host.focus(".fit-tabs [aria-current]")
        for selector in self._to_reveal:
            self.host.reveal(selector)
        self._to_reveal = ()
        return frame.workspace(self) | self.pane

    def thumbnail(self) -> Figure:
        return frame.thumbnail()

    def facts(self) -> dict[str, Any]:
        return {"limits": limits, "flags": FLAGS}

    def open(self, link: Mapping[str, str]) -> None:
        super().open(link)
        if self.state["example"]:
            self.run("load", self._loading_example(self.state["example"]))

    def link(self) -> Mapping[str, str]:
        changed = [field for field in LINKED if self.state[field.name] != field.start]
        return {field.name: field.format(self.state[field.name]) for field in changed}

    @property
    def holds_files(self) -> bool:
        return self.files is not None and not self.state["example"]

    def handle(self, event: Event) -> View | None:
        self._refocus |= event.action in _VANISHING or (event.action == "files" and not self.files)
        return super().handle(event)

    def on_files(self, event: Event) -> None:
        self.run("load", self._loading(event.files, [name for name, _ in event.files]))

    def on_typed(self, event: Event) -> View:
        self._typed = event.value
        return {}

    def on_pasted(self, event: Event) -> None:
        if not (event.files or self._typed.strip()):
            raise InputError("Paste cells into the box first, with the row of column names.")
        self.run("load", self._loading(event.files or [pasted(self._typed)], []))

    def on_example(self, event: Event) -> None:
        self.state["view"] = "errors" if event.value == "class" else "reading"
        self.run("load", self._loading_example(event.value))

    def on_clear(self, event: Event) -> None:
        self.lanes.jobs.clear()
        self._forget_data()
        self.state |= {"example": "", "view": "reading"}
        self._typed = ""
        self.host.focus(".file-drop input")

    def on_set(self, event: Event) -> View | None:
        name, before = event.name, self.state.get(event.name)
        if name not in self.declared:
            return None
        if self.is_hand_parameter(name):
            return self.set_by_hand(event)
        is_reading = any(name == field.name for field in READING)
        if is_reading and isinstance(self.declared[name], Words) and event.phase == "input":
            return {}  # half a filter is no filter
        super().on_set(event)
        if self.state[name] == before:
            return None
        if is_reading:
            # The columns to group by are others once a column has another part.
            self.state[OWN_GROUPING.name] &= name not in ROLES
            self.changed = name
            self._read_afresh()
        elif name in _PLANNING or name.startswith(BY):
            self.changed = ""
            if name == OWN_GROUPING.name:
                self.declare_grouping()
            self.run("main", self._updating())
        else:
            if self.study:
                # Another ranking needs no new fit, and must not interrupt one.
                self.study.plan = self.study.plan._replace(criterion=self.state["criterion"])
            self.show()
        return None

    def on_answer(self, event: Event) -> None:
        if self.question:
            self._answer(self.question.title, self.question.answers[int(event.value)])

    def on_offer(self, event: Event) -> None:
        place, answer = map(int, event.value.split("."))
        if self.reading and isinstance(offer := self.reading.remarks[place], Offer):
            self._answer("", offer.answers[answer])

    def on_unanswer(self, event: Event) -> None:
        self.answered.pop(int(event.value)).undo(self.state)
        self.changed = ""
        self._read_afresh()

    def _answer(self, title: str, answer: Answer) -> None:
        # What the user insisted on before must not vouch for a new unit or coding.
        if any(option.name not in TABLE_LABELS for option in answer.options):
            self.state["trust_coding"] = False
        if any(option.name in WHEEL_OPTIONS for option in answer.options):
            self.state |= {name: self.declared[name].start for name in WHEEL_OPTIONS}
        self.answered.append(answering(self.state, title, answer))
        self.state[OWN_GROUPING.name] &= ROLES.keys().isdisjoint(dict(answer.options))
        self.changed, self.question = "", None
        self._read_afresh()

    def on_why(self, event: Event) -> None:
        self.host.focus(STOP)

    def on_another(self, event: Event) -> None:
        self.worked += 1
        self.show()

    def on_tab(self, event: Event) -> None:
        self.set("view", self.declared["view"].parse(event.value))
        self.show()

    def on_every_model(self, event: Event) -> None:
        self.state |= {name: not self.why_not(name) for name in MODELS}
        self.wanted |= event.value == "fit"
        self.run("main", self._updating())

    def on_fit(self, event: Event) -> None:
        self.require_valid()
        if self.state["view"] in _BEFORE_A_FIT or (self.study and self.study.complete):
            self.state["view"] = "estimates"
        if self.wanted and "main" in self.lanes.jobs:
            self.show()
        else:
            self.wanted = True
            self.run("main", self._updating())

    def on_cancel(self, event: Event) -> None:
        self.cancel()
        busy, self.lanes.jobs = self.lanes.jobs, {}
        if "main" in busy:
            self.wanted = False
            if not self.reading:
                self.fault = self.fault or CANCELLED
        if "pane" not in busy or len(busy) > 1:
            self.show()

    def on_read(self, event: Event) -> None:
        self._read_afresh()

    def on_save(self, event: Event) -> None:
        if self.study:
            self.require_valid()
            self.run("export", self._saving(self.study.so_far(), event.value))

    def showing(self) -> Job[None]:
        began, study = time.perf_counter(), self.study
        tab = self.state["view"] if study else "reading"
        if tab == "reading" or study is None:
            self.pane = yield from reading_pane(self)
            if self._unseen_outcome:
                # The pane changes its height, and neither cause nor effect may leave the screen.
                cause = [f".control:has(#field-{self.changed})"] if self.changed else []
                self._to_reveal, self._unseen_outcome = [STOP, *cause], False
        elif tab not in _BEFORE_A_FIT and not study.fits:
            prompt = h("p", "Choose models, then fit them."), button("Fit", "fit", kind="primary")
            self.pane = {
                "pane": "" if self.wanted and study.variants else h("div.fit-empty", prompt)
            }
        elif tab == "hand":
            yield from self.showing_hand(study)
        else:
            self.pane = yield from _PANES[tab](self, study)
        self.stale = True
        now = time.perf_counter()
        self._next_showing = now + max(_PAUSE, (now - began) / _SHARE_FOR_SHOWING)

    def _loading_example(self, name: str) -> Job[None]:
        source = yield from simulating(name)
        yield from self._loading([source], [], name)

    def _loading(self, sources: Sequence[Source], names: list[str], example: str = "") -> Job[None]:
        files = yield from stage(read_files(sources), 0, 0.5)
        if self.files and self.state[ADD_FILES.name] and not (example or self.state["example"]):
            files = Files(self.files.sheets + files.sheets, self.files.problems + files.problems)
            names = self.names + names
        elif not files.sheets:
            # What was on the page stays there.
            raise InputError(" ".join(problem.message for problem in files.problems[:3]))
        else:
            self._forget_data()
        self.files, self.names, self.notice = files, names, ""
        self.reading, self.study, self.changed = None, None, ""
        # These describe themselves, so there is nothing to check before a fit.
        ours = all(map(from_our_task, files.sheets))
        self._arrived = True
        self.wanted = ours or bool(example)
        self.state["example"] = example
        if not example:
            self.state["view"] = "errors" if ours else "reading"
        self.lanes.jobs.pop("pane", None)
        self.run("main", self._updating(0.5))

    def _forget_data(self) -> None:
        """Choices about one file must never be applied to the next."""
        self.files = self.reading = self.study = self.hand = None
        self.fault, self.worked, self.wanted, self.pane = "", 0, False, {"pane": ""}
        self.refused, self.question, self.answered = {}, None, []
        self.forget("pick_")
        self.forget(BY)
        fields = (*READING, *ANSWERS, OWN_GROUPING, ADD_FILES)
        self.declared |= {field.name: field for field in fields}
        self.state |= {field.name: field.start for field in fields}

    def _read_afresh(self) -> None:
        self.wanted = False
        self.run("main", self._updating())

    def _updating(self, start: float = 0) -> Job[None]:
        """Bring the reading and the study up to the choices, doing only what has changed."""
        if not self.files:
            return
        earlier, by = self.study, self.by
        options, plan = reading_options(self.state, by), chosen_plan(self.state, by)
        needs = plan.needs, plan.optional
        asked = options, None if self.reading and self.reading.serves_any_model else needs
        if not self.reading or asked not in self._read_with:
            self.reading = self.study = self.question = None
            self.fault = ""
            try:
                self.reading = yield from stage(reading(self.files, options, *needs), start, 1)
            except Question as question:
                self.question = question
            except InputError as error:
                self.fault = worded(error, as_label)
            else:
                self.question = self.reading.question
                self.host.announce(self.reading.summary)
            if (
                self._arrived
                and self.reading
                and any(isinstance(n, Offer) for n in self.reading.remarks)
            ):
                self.state["view"] = "reading"  # where the buttons are
            self._unseen_outcome, self._arrived = True, False
            self._read_with = [(options, needs), (options, None)]
        if self.reading and not self.reading.question:
            ticked = [name for name in MODELS if self.state[name]]
            self.state["mixture2p"] |= bool(ticked) and all(map(self.why_not, ticked))
            self.study = Study(self.reading, chosen_plan(self.state, by))
            if earlier:
                self.study.take_over(earlier)
        self.show()
        if self.study and self.study.variants and self.wanted:
            yield from self._fitting(self.study)

    def _fitting(self, study: Study) -> Job[None]:
        label = ""
        for progress in study.fitting():
            # Estimates are shown as soon as they are all there, however quickly that is.
            turned = progress.label.startswith("Intervals") and label.startswith("Fitting")
            live = self.state["view"] in _FOLLOWING_A_FIT or not self.pane["pane"]
            if live and (turned or time.perf_counter() > self._next_showing):
                self.show()
            label = progress.label
            yield progress
        if self.state["view"] not in _BEFORE_A_FIT:
            self.show()
        self.host.announce("The fit is finished.")

    def _saving(self, study: Study, file: str) -> Job[None]:
        if file != "zip":
            self.host.download(file, (yield from writing(study, file)))
            return
        files = yield from writing_all(study)
        packed = yield from stage(zipping(files), 1, 1)
        self.host.download(f"{SIMULATED * study.simulated}fits.zip", packed)
