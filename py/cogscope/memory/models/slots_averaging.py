"""Slots, where spare ones hold extra copies that are averaged (Zhang and Luck, 2008)."""

import numpy as np

from cogscope.memory.models.base import KAPPA, Values
from cogscope.memory.models.slots import K, Slots, SlotSearch
from cogscope.numerics.arrays import Array, ArrayLike
from cogscope.numerics.bessel import information, kappa_for_information
from cogscope.numerics.circular import log_von_mises


class _Search(SlotSearch):
    def kinks(self, set_sizes: tuple[int, ...]) -> list[float]:
        last = max(int(self.limits["K"][1]), set_sizes[-1])
        return sorted({last, *(k for size in set_sizes for k in range(size, last, size))})


class SlotsAveraging(Slots):
    name = "slots_averaging"
    title = "Slots with averaging"
    version = "slot_averaging"
    parameters = (K, KAPPA._replace(meaning="Precision of an item that is held in one slot."))
    # What adds up over an item's slots: Fisher information as in bmm, or kappa as in mixtur.
    choices = {"averaging": ("information", "kappa")}  # noqa: RUF012
    noise_parameters = ("K", "kappa")
    search = _Search
    effort = (3, 250)

    def kappa_with(self, values: Values, slots: ArrayLike) -> Array:
        """The precision of an item that has this many slots."""
        if self.settings["averaging"] == "kappa":
            return np.multiply(slots, values["kappa"])
        return kappa_for_information(np.multiply(slots, information(values["kappa"])[0]))

    def log_noise(self, values: Values, gap: Array, set_size: int) -> Array:
        each, kappa = np.broadcast_arrays(np.maximum(values["K"] / set_size, 1), values["kappa"])
        if each.max() == 1:
            return log_von_mises(gap, kappa)
        fewer, extra = np.divmod(each, 1)
        kappas = self.kappa_with({"kappa": kappa}, np.array([fewer, fewer + 1]))
        peaks = log_von_mises(np.zeros(()), kappas)
        gain = np.exp(peaks[1] - peaks[0] - (kappas[1] - kappas[0]) * gap)
        return peaks[0] - kappas[0] * gap + np.log(1 - extra + extra * gain)

    def width(self, values: Values, set_size: int) -> Array:
        return 1 / np.sqrt(1 + values["kappa"] * np.ceil(values["K"] / set_size))
