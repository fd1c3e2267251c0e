"""The page. Its sliders are those of the true model, and the imitators follow as a job."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cogscope.figures import Figure
from cogscope.figures.html import Html, h
from cogscope.memory import closest
from cogscope.memory import imitation as imitation_module
from cogscope.memory.imitation import CONFIDENCE, Imitation, Z, imitating
from cogscope.memory.models import MODEL_NAMES, Model
from cogscope.numerics.jobs import Job, finish
from cogscope.pages.explorer.base import panel_head, shared_model
from cogscope.pages.explorer.drawing import roomy_top
from cogscope.pages.explorer.sources import module_sources
from cogscope.pages.explorer.thumbnails import thumbnail
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.fields import Choice, Toggle
from cogscope.pages.kit.host import Host
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import code_block, slot
from cogscope.pages.memory.compare import figures, verdicts
from cogscope.pages.memory.compare.captions import caption
from cogscope.pages.memory.explorer.distribution import curve_of
from cogscope.pages.memory.explorer.programs import python_for_imitation
from cogscope.pages.memory.explorer.task import TASK_FIELDS, WheelPage

_TITLES = {name: shared_model(name).title for name in MODEL_NAMES}
TRUTH = Choice("model", "True model", "variable_precision", _TITLES)
IMITATOR = Choice("imitator", "Imitator", "mixture2p", _TITLES)
LOG = Toggle("log", "Magnify the tails (log axis)")
_SHARED = (IMITATOR, LOG, *TASK_FIELDS)
_DIFFERENCES = (0.01, 0.03, 0.1, 0.3, 1)


class ComparePage(WheelPage):
    wheel_height = 160

    def __init__(self, host: Host | None = None) -> None:
        super().__init__(host)
        self._found: dict[str, tuple[object, Imitation]] = {}  # with the truth that each is for
        self._declare(TRUTH.start, {})

    def model_for(self, state: Mapping[str, Any]) -> Model:
        return shared_model(state["model"])

    @property
    def imitator(self) -> str:
        """A model does not imitate itself."""
        wanted = self.state["imitator"], IMITATOR.start, TRUTH.start
        return next(name for name in wanted if name != self.state["model"])

    @property
    def shown(self) -> Imitation:
        """The chosen imitation, which may lag behind a moving slider."""
        name = self.imitator
        return self._found[name][1] if name in self._found else self.imitation(name)

    def imitation(self, name: str) -> Imitation:
        """For the truth as it is now, worked out at once if need be."""
        finish(self._imitating(name))
        return self._found[name][1]

    def open(self, link: Mapping[str, str]) -> None:
        if link.get("model") in MODEL_NAMES:
            self._declare(link["model"], {})
        super().open(link)
        self._follow()

    def set(self, name: str, value: Any) -> None:
        if name != "model":
            super().set(name, value)
        elif value != self.state["model"]:
            self._declare(value, {field.name: self.state[field.name] for field in _SHARED})

    def on_reset(self, event: Event) -> None:
        self._declare(TRUTH.start, {})

    def handle(self, event: Event) -> View | None:
        changed = super().handle(event)
        self._follow()
        return changed

    def view(self) -> View:
        model, values, display, feature = self.model, self.values, self.display(), self.feature
        truth = self.kept("truth", self._truth(), lambda: curve_of(model, values, display))
        name = self.imitator
        shown = self.shown
        tallest = max(truth.density.max(), shown.density.max())
        top = self.steady("density", roomy_top(tallest))
        reach = self.steady("difference", roomy_top(np.abs(shown.difference).max(), _DIFFERENCES))
        guess = float(model.weights(values, display).guess)
        view: View = {
            "main": self.kept("main", model, self._layout),
            "model": self.control("model"),
            "lesson": verdicts.lesson(model, guess, shared_model(name), shown),
            "distribution": figures.overlay_figure(truth, shown, feature, top, self.state["log"]),
            "log": self.control("log"),
            "difference": self.kept(
                "difference",
                (self._found[name][0], name, feature, reach),
                lambda: figures.difference_figure(shown, feature, reach),
            ),
            "imitators": self._table(),
            "code": self.lazily(
                "code", lambda: code_block("In Python, with Cogscope", self.code())
            ),
        }
        for parameter in model.parameters + model.fixed:
            view[parameter.name] = self.control(parameter.name, *caption(model, parameter))
        return view | self.task_views()

    def code(self) -> str:
        task = self.feature, self.offsets, self.display().distances
        return python_for_imitation(self.model, self.values, self.imitator, *task)

    def facts(self) -> dict[str, Any]:
        sources = module_sources([imitation_module.__name__, closest.__name__])
        names = {"trials_text": verdicts.trials_text, "confidence": CONFIDENCE, "z": Z}
        return {"at": self.at, "sources": sources, **names}

    def thumbnail(self) -> Figure:
        truth = curve_of(self.model, self.values, self.display())
        marks = figures.overlay_marks(truth, self.imitation(self.imitator), self.feature)
        return thumbnail(marks, (-120, 120), (0, 1.05 * truth.at_target))

    def _declare(self, name: str, kept: Mapping[str, Any]) -> None:
        """Take a model's parameters as fields, starting from a typical person's values."""
        model = shared_model(name)
        typical = (
            parameter._replace(start=round((low + high) / 2, 2))
            for parameter, (low, high) in zip(model.parameters, model.typical, strict=True)
        )
        self.fields = (TRUTH, *typical, *model.fixed, *_SHARED)
        self.declared = {field.name: field for field in self.fields}
        self.state = {field.name: field.start for field in self.fields} | {**kept, "model": name}
        self.refused, self._found = {}, {}
        self.cancel()

    def _truth(self) -> object:
        return self.model, self.values, self.display()

    def _behind(self) -> list[str]:
        truth = self._truth()
        others = (name for name in MODEL_NAMES if name != self.state["model"])
        return [name for name in others if self._found.get(name, (None,))[0] != truth]

    def _follow(self) -> None:
        if not self.task and self._behind():
            self.start(self._catching_up())

    def _catching_up(self) -> Job[None]:
        """A moving slider does not restart this, or the last imitators would never get a turn."""
        while behind := self._behind():
            for name in behind:
                yield from self._imitating(self.imitator)
                yield from self._imitating(name)

    def _imitating(self, name: str) -> Job[None]:
        truth = self._truth()
        if self._found.get(name, (None,))[0] != truth:
            job = imitating(shared_model(name), self.model, self.values, self.display())
            self._found[name] = truth, (yield from job)
            self.stale = True

    def _table(self) -> Html:
        def row(name: str) -> tuple[str, ...]:
            truth, found = self._found.get(name, (None, None))
            chosen = name == self.imitator
            return self.kept(
                f"row {name}",
                (truth, chosen),
                lambda: verdicts.imitator_row(shared_model(name), found, chosen),
            )

        rows = [row(name) for name in MODEL_NAMES if name != self.state["model"]]
        return self.kept("table", rows, lambda: verdicts.imitators_table(rows))

    def _layout(self) -> Html:
        sliders = map(slot, ("model", *self.model.start, "set_size"))
        truth = h("section.panel.stack.parameters", panel_head("The truth"), sliders)
        results = h(
            "div.results", slot("lesson"), slot("distribution"), slot("difference"), slot("log")
        )
        task = h("div.pair", slot("wheel"), h("div.stack", slot("feature"), slot("even")))
        others = h("div.stack.setting", slot("imitators"), task)
        code = h("div.explorer-more.extra", slot("code", lazy=True))
        return h("div.explorer.compare", truth, results, others, code)
