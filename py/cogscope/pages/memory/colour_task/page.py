"""The course of a run: welcome, rests, trials and results."""

from collections.abc import Collection, Mapping
from typing import Any

from cogscope.errors import InputError
from cogscope.figures import Figure
from cogscope.figures.html import Html, h
from cogscope.memory import colours
from cogscope.memory.task.design import Design
from cogscope.memory.task.displays import PLACES, draw_items
from cogscope.memory.task.results import FORMAT_VERSION, result_table
from cogscope.memory.task.run_state import HIDDEN, RunState
from cogscope.numerics.streams import Stream
from cogscope.pages.kit.controls import button
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.host import Host
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot
from cogscope.pages.memory.colour_task import screens, settings
from cogscope.pages.memory.colour_task.results import ResultsPage
from cogscope.pages.memory.colour_task.settings import (
    CONDITION,
    DESIGN_FIELDS,
    design_of,
    design_text,
)
from cogscope.pages.memory.colour_task.stage import Stage
from cogscope.pages.memory.colour_task.trial import KEYS, SUBMIT, Trial
from cogscope.pages.runs.page import PARTICIPANT, Outcome, RunPage
from cogscope.pages.runs.saving import Record, SavedRun
from cogscope.pages.runs.views import entrance, owner, run_bar

_SETTINGS = {field.name: field for field in (*DESIGN_FIELDS, CONDITION)}


class ColourTask(ResultsPage, RunPage):
    fields = (PARTICIPANT, *_SETTINGS.values())
    task_name, format_version = "colour-task", FORMAT_VERSION

    def __init__(self, host: Host | None = None) -> None:
        super().__init__(host)
        self.run_state = RunState(Design(), 0)
        self.trial: Trial | None = None
        self.pausing = False  # after the trial in progress
        self.was_hidden = False
        self._assigned = False  # the address is an instructor’s link, and stays as it is
        self._given_feature = ""  # before a participant chose the other; the next gets it back

    # The link and the settings.

    def open(self, link: Mapping[str, str]) -> None:
        try:
            given = self.take_code(link)
            settings.check_version(given)
            if unknown := sorted(given.keys() - {"v", *_SETTINGS}):
                raise InputError(f"The task has no setting “{unknown[0][:40]}”.")
            parsed = {n: field.parse(given[n]) for n, field in _SETTINGS.items() if n in given}
            self.check(self.state | parsed)
        except InputError as error:
            self.fault = str(error)
            return
        self.state |= parsed
        self._assigned = "v" in given
        self._offer()

    def link(self) -> Mapping[str, str] | None:
        if self.fault:
            return None
        if self._assigned:
            return super().link()
        changed = {n: f for n, f in _SETTINGS.items() if self.state[n] != f.start}
        code = {"participant": self.linked_code} if self.linked_code else {}
        return self.marked({n: field.format(self.state[n]) for n, field in changed.items()} | code)

    def check(self, state: Mapping[str, Any]) -> None:
        design_of(state).check()

    def follow(self, changed: Collection[str]) -> None:
        if _SETTINGS.keys() & changed:
            self._assigned = False
            self._offer()

    def on_set(self, event: Event) -> View | None:
        super().on_set(event)
        return self.replay_slots() if event.name == "trial" else None

    def on_feature(self, event: Event) -> None:
        self._given_feature = self._given_feature or self.state["feature"]
        """From a button, far from the setting's own control."""
        self.on_set(event._replace(name="feature"))
        if self.declined:
            raise InputError(self.declined.pop("feature"))

    def on_usual(self, event: Event) -> None:
        self.state |= {name: field.start for name, field in _SETTINGS.items()}
        self.fault, self.refused, self._assigned = "", {}, False
        self._given_feature = ""
        self._offer()

    def on_copy(self, event: Event) -> View:
        self.host.copy(settings.shared_link(self))
        return {}

    def on_begin(self, event: Event) -> None:
        if settings.unsettled(self):
            self.require_valid()
        super().on_begin(event)

    def _offer(self) -> None:
        self.offer(design_text(design_of(self.state)), self.state[CONDITION.name].strip())

    # The run.

    def enter(self, run: SavedRun) -> None:
        self.run_state, self.was_hidden = _replayed(run), False
        self._rest()

    def outcome(self, run: SavedRun) -> Outcome:
        run_state = _replayed(run)
        return Outcome(result_table(run_state, run.header.condition), run_state.complete)

    def progress_note(self) -> str:
        return f"{len(self.run_state.tests):,} of {self.run_state.design.total:,} trials"

    def interrupt(self) -> None:
        # As with a reload, the file must show that a display was seen and not answered.
        if self.run and self.trial and not self.trial.answered:
            self._keep(HIDDEN)
        self.trial = None

    def let_go(self) -> None:
        super().let_go()
        if feature := self._given_feature:
            self._given_feature = ""
            self.on_set(Event("set", feature, "feature"))

    def on_go(self, event: Event) -> View | None:
        """From a rest, or from a practice trial's feedback."""
        if self.run and not self.trial and not self.run_state.complete:
            self._next_trial()
        elif self.trial and self.trial.answered:
            self._go_on()
        return None

    def on_frame(self, event: Event) -> View | None:
        if self.run_state.complete:
            return super().on_frame(event)
        if not self.trial or not self.trial.timeline.advance(event.time):
            return {}
        self.animating = not self.trial.asking
        return self._stage_slots()

    def on_stage(self, event: Event) -> View | None:
        trial = self.trial
        if event.key == "Escape":
            return {} if event.repeat else self.on_pause(event)
        if not trial:
            return {}
        before = trial.choice, trial.device
        if not trial.hear(event, self._stage):
            return {} if (trial.choice, trial.device) == before else self._stage_slots()
        if trial.answered:
            self._go_on()
            return None
        practice = self.run_state.practising
        if self._keep(trial.answer(event.time, self.elapsed_ms).record()):
            trial.answered = practice
            if not practice:
                self._go_on()
        return None

    def on_key(self, event: Event) -> View | None:
        if self.trial:
            return self.on_stage(event)
        return {} if event.repeat else self.on_go(event)

    def on_pause(self, event: Event) -> View | None:
        """Once its items have been seen a trial must be answered, or hard ones could be dodged."""
        if not self.trial:
            return {}
        if self.trial.answered or self.trial.timeline.phase == "fixation":
            self._rest()
            return None
        self.pausing = not self.pausing
        self.host.focus("#slot-stage .surface")
        return {"pause": self._pause_button()}

    def on_visibility(self, event: Event) -> View | None:
        if event.value != "hidden" or not self.trial or self.trial.answered:
            return {}
        if self._keep(HIDDEN):
            self._rest()
            self.was_hidden = True
        return None

    def on_results(self, event: Event) -> None:
        self.show_results(self.run_state)

    def _keep(self, record: Record) -> bool:
        self.run_state.add(record)
        return self.record(record)

    def _go_on(self) -> None:
        run_state = self.run_state
        block_ends = not run_state.practising and len(run_state.tests) % run_state.design.block == 0
        if run_state.complete or block_ends or self.pausing:
            self._rest()
        else:
            self._next_trial()

    def _next_trial(self) -> None:
        # A fresh seed, so that a reload never gives a second look at the same items.
        design, random = self.run_state.design, Stream(self.host.new_seed())
        self.trial = Trial(design, draw_items(design, self.run_state.set_size, random))
        self.animating, self.was_hidden = True, False
        self.host.focus("#slot-stage .surface")

    def _rest(self) -> None:
        self.trial, self.animating, self.pausing = None, False, False
        self.host.focus("#your-results" if self.run_state.complete else "#go-on")
        if self.run_state.complete:
            self.show_results(self.run_state)

    # The view.

    def view(self) -> View:
        playing = self.run and not self.run_state.complete
        self.keys = () if not playing else KEYS if self.trial else SUBMIT
        if self.fault:
            return {"main": screens.broken_link(self.fault)}
        if self.run is None:
            return self._welcome()
        if self.run_state.complete:
            return self.results_view(owner(self), run_bar(self, finished=True))
        trial = self.trial
        top = owner(self), h("div.task-top", slot("counter"), slot("pause"))
        stage = slot("stage") if trial else screens.rest(self.run_state, self.was_hidden)
        below = slot("prompt") if trial else run_bar(self)
        return {
            "main": h("div.colour-task.running", top, h("div.task-stage", stage), below),
            "counter": screens.counter(self.run_state, trial),
            "pause": self._pause_button(),
            **self._stage_slots(),
        }

    def resized(self) -> View:
        if self.run is None:
            return {} if self.fault else screens.example_slots(design_of(self.state), self.widths)
        return self.replay_slots() if self.run_state.complete else self._stage_slots()

    def thumbnail(self) -> Figure:
        return screens.example(Stage("colour", 80))[2]._replace(height=80)

    def facts(self) -> dict[str, Any]:
        return {"design": Design(), "colours": colours, "places": PLACES}

    @property
    def _stage(self) -> Stage:
        return Stage(self.run_state.design.feature, self.widths.get("stage", 600))

    def _stage_slots(self) -> View:
        if not self.trial:
            return {}
        prompt = screens.prompt(self.trial, self.run_state.practising)
        return {"stage": self.trial.figure(self._stage), "prompt": prompt}

    def _pause_button(self) -> Html:
        label = "Pausing after this trial" if self.pausing else "Pause"
        return button(label, "pause", kind="quiet") if self.trial else Html()

    def _welcome(self) -> View:
        design = design_of(self.state)
        saved = self.kept(
            "saved",
            self.design,
            lambda: screens.other_designs(self.host.storage, self.task_name, self.design),
        )
        way_in = entrance(self), screens.other_version(design, self._assigned), saved
        return screens.welcome(design, self.widths, way_in, settings.settings_form(self))


def _replayed(run: SavedRun) -> RunState:
    return RunState(settings.read_design(run.header.design), run.header.seed, run.records)
