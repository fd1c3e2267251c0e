"""The fitting page's fit by hand, on simulated trials whose true values the lesson sets."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from cogscope.errors import InputError
from cogscope.inference.cell import CellFit
from cogscope.inference.fits import Fits
from cogscope.memory.models import get_model
from cogscope.memory.simulation import simulate
from cogscope.numerics.jobs import Job, finish
from cogscope.numerics.parameter import SEED, Parameter
from cogscope.numerics.streams import Stream
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.fields import Choice, Field
from cogscope.pages.kit.host import Host
from cogscope.pages.kit.page import Page, View
from cogscope.pages.lessons.exhibits.base import Exhibit, Quantity
from cogscope.pages.memory.fit_panes.hand import WheelHand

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


class SimulatedFit(Page):
    fields = (*_DATA, *_YOURS)

    def __init__(self, host: Host | None = None) -> None:
        super().__init__(host)
        self.hand: WheelHand | None = None
        self.pane: View = {"pane": ""}
        self._data: object = None  # the settings from which the hand's trials came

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

    def limit(self, name: str, value: float) -> float:
        return self.hand.limit(name, value) if self.hand else value

    def on_set(self, event: Event) -> View | None:
        super().on_set(event)
        if self.hand and event.name in self.hand.fields and self._data == self._wanted:
            return self.hand.moved(self.pane, self.show)
        self.show()
        return None

    def on_revert(self, event: Event) -> None:
        super().on_revert(event)
        self.show()

    def on_surface(self, event: Event) -> View:
        return self.hand.moved(self.pane, self.show) if self.hand and self.hand.point(event) else {}

    def on_optimise(self, event: Event) -> View:
        if not self.hand:
            return {}
        self.hand.optimise()
        return self.hand.moved(self.pane, self.show)

    def show(self) -> None:
        self.start(self._showing())

    def _showing(self) -> Job[None]:
        """New data leave the sliders where they are."""
        state, wanted = self.state, self._wanted
        if not self.hand or self._data != wanted:
            sizes, random = np.full(state["trials"], state["set_size"]), Stream(state["seed"])
            trials = simulate(_TRUTH, _true_values(state), sizes, random)
            fits = Fits(get_model(state["model"]), trials)
            yield from fits.estimating()
            yield from fits.profiling()
            hand = WheelHand(self, fits.model, trials, fits.cells[0])
            yield from hand.preparing()
            self.hand, self._data = hand, wanted
        self.pane = yield from self.hand.showing()

    @property
    def _wanted(self) -> object:
        return [self.state[field.name] for field in _DATA]


def _true_values(state: Mapping[str, Any]) -> dict[str, float]:
    return {name: state[f"true_{name}"] for name in _LABELS}


def _fitted(read: Callable[[Any, CellFit], float]) -> Callable[[Any], float]:
    return lambda page: read(page, page.hand.cell) if page.hand else math.nan


def _yours(page: Any, cell: CellFit) -> float:
    return finish(page.hand.score(page.hand.values(page.state)))


def _best(name: str) -> Quantity:
    read = _fitted(lambda _, cell: cell.values.get(name, 0.0))
    return Quantity(f"Best {name}", read, digits=1 if name == "kappa" else 2)


def _width(_: Any, cell: CellFit) -> float:
    low, high = cell.intervals["p_mem"]
    return high - low


class FitExhibit(Exhibit):
    measures = {
        "log_likelihood": Quantity("Your log-likelihood", _fitted(_yours), digits=1),
        "below_best": Quantity(
            "Below the best",
            _fitted(lambda page, cell: max(cell.log_likelihood - _yours(page, cell), 0)),
            digits=1,
        ),
        **{f"best_{name}": _best(name) for name in _LABELS},
        "interval_width": Quantity("Width of p_mem’s 95% interval", _fitted(_width), digits=3),
        "aic": Quantity("AIC", _fitted(lambda _, cell: cell.aic), digits=1),
    }

    def make_page(self, name: str, host: Host) -> Page:
        return SimulatedFit(host)

    def settable(self) -> list[str]:
        return [field.name for field in self.page.fields]


EXHIBIT = FitExhibit
