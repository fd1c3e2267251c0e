"""The page: capacity, the sharing of slots, and precision across set size."""

import numpy as np

from cogscope.figures import Axis, Figure
from cogscope.figures.html import Child
from cogscope.figures.wording import equation
from cogscope.memory.models import Values
from cogscope.memory.models.slots_averaging import SlotsAveraging
from cogscope.numerics.arrays import Array
from cogscope.numerics.bessel import scaled_bessel
from cogscope.pages.explorer.drawing import roomy_top
from cogscope.pages.explorer.thumbnails import thumbnail
from cogscope.pages.kit.page import View
from cogscope.pages.memory.explorer.across import SET_SIZES, across_figure
from cogscope.pages.memory.explorer.page import WheelExplorer
from cogscope.pages.memory.explorer.programs import Bmm
from cogscope.pages.memory.explorer.summary import WIDEST_SD, sd_text
from cogscope.pages.memory.slots.sharing import sharing_figure, sharing_marks

_HELD = "Answers from memory"


class SlotsPage(WheelExplorer):
    models = {"slots": "slots", "averaging": "slots_averaging"}
    labels = {
        "version": "Spare slots are",
        "version=slots": "Unused",
        "version=averaging": "Averaged",
        "averaging": "What adds up over slots",
        "averaging=information": "Information",
        "averaging=kappa": "kappa (mixtur)",
    }
    meanings = {"K": "How many slots you have on average.", "kappa": "How precise one slot is."}
    panels = ("sharing",)
    below = ("spread",)
    weights_width = 170

    def memory_sds(self, values: Values) -> Array:
        """The circular SD of the answers that come from memory, at each set size."""
        fewer, extra = np.divmod(np.maximum(values["K"] / np.array(SET_SIZES), 1), 1)
        kappas = np.full((2, len(SET_SIZES)), values["kappa"])
        if isinstance(self.model, SlotsAveraging):
            kappas = self.model.kappa_with(values, np.array([fewer, fewer + 1]))
        lengths = scaled_bessel(kappas)[1]
        length = (1 - extra) * lengths[0] + extra * lengths[1]
        return np.sqrt(np.abs(2 * np.log(np.maximum(length, 1e-300))))

    def example(self, name: str) -> str:
        if name == "kappa":
            return self.kappa_example()
        capacity, size = self.state["K"], self.state["set_size"]
        return "For each item: " + equation("{} ÷ {}", lambda k, n: k / n, capacity, size)

    def conversions(self) -> list[tuple[Child, Child]]:
        sd = float(self.memory_sds(self.values)[self.state["set_size"] - 1])
        return [self.kappa_readout(), ("SD when held", sd_text(self.feature, sd))]

    def in_bmm(self) -> Bmm | None:
        if self.model.settings.get("averaging") == "kappa":
            return None
        version = {"version": "slot_averaging" if self.state["version"] == "averaging" else "slot"}
        values = self.values | {"set_size": self.state["set_size"]} | version
        return Bmm("mixture2p", values, ("K", "kappa"), version, development=True)

    def figures(self) -> View:
        key = self.state["K"], self.state["set_size"], self.state["version"] == "averaging"
        return {
            "sharing": self.kept("sharing", key, lambda: sharing_figure(*key)),
            "spread": self.lazily("spread", self._spread_figure),
        }

    def _spread_figure(self) -> Figure:
        def degrees(values: Values) -> Array:
            return np.minimum(self.memory_sds(values), WIDEST_SD) * self.feature.degrees(1)

        now, key = degrees(self.values), (self.model, self.feature)
        start = self.kept("start spread", key, lambda: degrees(self.start_values))
        axis = Axis(0, self.steady("spread", roomy_top(now.max(), (40, 80))), "SD", suffix="°")
        series = {_HELD: now}, {_HELD: start}
        return across_figure("Spread across set size", axis, *series, self.state["set_size"])

    def thumbnail(self) -> Figure:
        return thumbnail(sharing_marks(3, 5, False, 6), (0.5, 5.5), (0.22, 0.85))
