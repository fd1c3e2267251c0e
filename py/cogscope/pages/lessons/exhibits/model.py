"""Any of the model pages."""

from collections.abc import Mapping
from typing import Any

from cogscope.numerics.circular import UNIFORM
from cogscope.pages.kit.host import Host
from cogscope.pages.kit.page import Page
from cogscope.pages.kit.session import page_class
from cogscope.pages.lessons.exhibits.base import Exhibit, Quantity, percent


def _degrees(label: str, name: str) -> Quantity:
    return Quantity(label, lambda page: page.feature.degrees(getattr(page.expected, name)), "°", 1)


class ModelExhibit(Exhibit):
    page: Any
    extras = ("summary",)
    measures = {
        "peak": Quantity("Density at the target", lambda page: page.peak),
        "floor": Quantity("Floor", lambda page: page.shares.guess * UNIFORM, digits=3),
        "mean_error": _degrees("Mean error", "mean_absolute"),
        "circular_sd": _degrees("Circular SD", "circular_sd"),
        "within_20": percent("Within ±20°", lambda page: page.expected.share_within),
        "hits": percent("Target", lambda page: page.shares.target),
        "swaps": percent("Swaps", lambda page: page.shares.non_targets.sum()),
        "guesses": percent("Guesses", lambda page: page.shares.guess),
    }

    def __init__(self, name: str, settings: Mapping[str, str], host: Host) -> None:
        super().__init__(name, settings, host)
        self.page.opened = dict(self.page.state)

    def make_page(self, name: str, host: Host) -> Page:
        explorer: Any = page_class(name)

        class Guest(explorer):
            """Its dashed curves stay where the step began."""

            @property
            def start_values(self) -> dict[str, float]:
                return {name: self.opened[name] for name in self.model.start}

        return Guest(host)

    def label(self, name: str) -> str:
        return self.page.label(name) or super().label(name)


EXHIBIT = ModelExhibit
