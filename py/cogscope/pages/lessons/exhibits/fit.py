"""The fitting page's fit by hand, on simulated trials whose true values the lesson sets."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from cogscope.errors import InputError
from cogscope.inference.cell import CellFit
from cogscope.inference.fits import Fits
from cogscope.memory.models import LAB, get_model
from cogscope.memory.simulation import simulate
from cogscope.numerics.jobs import Job, finish
from cogscope.numerics.parameter import SEED, Parameter
from cogscope.numerics.streams import Stream
from cogscope.pages.fit.by_hand import ByHand, Hand
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.fields import Choice, Field
from cogscope.pages.kit.host import Host
from cogscope.pages.kit.page import Page, View
from cogscope.pages.lessons.exhibits.base import Exhibit, Measure
from cogscope.results.plan import make_plan
from cogscope.results.study import Study

_TRUTH = get_model("mixture3p")
_LABELS = {"p_mem": "target", "p_nt": "swap", "kappa": "precision"}
_STARTS = {"p_mem": 0.7, "p_nt": 0.0, "kappa": 10.0}
_DATA: tuple[Field, ...] = (
    Choice("model", "Fitted model", "mixture2p", {"mixture2p": "No swaps", "mixture3p": "Swaps"}),
    Parameter("trials", "Trials", 200, (20, 3000), (20, 3000), log_slider=True, whole=True),
    Parameter("set_size", "Set size", 4, (2, 8), (2, 8), step=1, whole=True),
    *(
        p._replace(name=f"true_{p.name}", meaning=f"True {_LABELS[p.name]}", start=_STARTS[p.name])
        for p in _TRUTH.parameters
    ),
    SEED._replace(meaning="Simulated participant", slider=(1, 30)),
)
_YOURS = tuple(
    p._replace(meaning=f"Your {_LABELS[p.name]}", start=_STARTS[p.name]) for p in _TRUTH.parameters
)


class SimulatedFit(ByHand):
    fields = (*_DATA, *_YOURS)
    _data: object = None

    def open(self, link: Mapping[str, str]) -> None:
        super().open(link)
        self.show()

    def view(self) -> View:
        return self.pane

    def check(self, state: Mapping[str, Any]) -> None:
        if rule := _TRUTH.conflict(_true_values(state)):
            raise InputError(rule)
        if state["model"] == "mixture3p" and (rule := _TRUTH.conflict(state)):
            raise InputError(rule)

    def on_set(self, event: Event) -> View | None:
        if self.is_hand_parameter(event.name) and self._data == self._wanted:
            return self.set_by_hand(event)
        super().on_set(event)
        self.show()
        return None

    def show(self) -> None:
        self.run("pane", self.showing())

    def showing(self) -> Job[None]:
        state = self.state
        if not self.study or self._data != self._wanted:
            sizes, random = np.full(state["trials"], state["set_size"]), Stream(state["seed"])
            trials = simulate(_TRUTH, _true_values(state), sizes, random)
            study = Study(trials, make_plan(LAB, state["model"]))
            yield from study.fitting()
            self.study, self._data = study, self._wanted
        yield from self.showing_hand(self.study)
        self.stale = True

    @property
    def _wanted(self) -> object:
        return [self.state[field.name] for field in _DATA]

    def taking(self, fits: Fits, cell: CellFit) -> Job[Hand]:
        """New data leave the sliders where they are."""
        yours = {field.name: self.state[field.name] for field in _YOURS}
        hand = yield from super().taking(fits, cell)
        self.state |= yours
        self.declared |= {field.name: field for field in _YOURS}
        return hand

    def row_name(self, trial: int) -> str:
        return str(trial + 1)


def _true_values(state: Mapping[str, Any]) -> dict[str, float]:
    return {name: state[f"true_{name}"] for name in _LABELS}


def _fitted(read: Callable[[Any, CellFit], float]) -> Callable[[Any], float]:
    return lambda page: read(page, page.hand.cell) if page.hand else math.nan


def _yours(page: Any, cell: CellFit) -> float:
    return finish(page.hand.score(page.hand.values(page.state)))


def _best(name: str) -> Measure:
    read = _fitted(lambda _, cell: cell.values.get(name, 0.0))
    return Measure(f"Best {name}", read, digits=1 if name == "kappa" else 2)


def _width(_: Any, cell: CellFit) -> float:
    low, high = cell.intervals["p_mem"]
    return high - low


class FitExhibit(Exhibit):
    measures = {
        "log_likelihood": Measure("Your log-likelihood", _fitted(_yours), digits=1),
        "below_best": Measure(
            "Below the best",
            _fitted(lambda page, cell: max(cell.log_likelihood - _yours(page, cell), 0)),
            digits=1,
        ),
        **{f"best_{name}": _best(name) for name in _LABELS},
        "interval_width": Measure("Width of p_mem’s 95% interval", _fitted(_width), digits=3),
        "aic": Measure("AIC", _fitted(lambda _, cell: cell.aic), digits=1),
    }

    def make_page(self, name: str, host: Host) -> Page:
        return SimulatedFit(host)

    def settable(self) -> list[str]:
        return [field.name for field in self.page.fields]


EXHIBIT = FitExhibit
