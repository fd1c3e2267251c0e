"""What a criterion earns, given how common signals are and what each outcome is worth."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from cogscope.detection.noise import Noise
from cogscope.numerics.arrays import Array
from cogscope.numerics.parameter import Parameter

BASE_RATE = Parameter("base_rate", "Base rate of signals", 0.5, (0.001, 0.999), (0.05, 0.95))
PAYOFFS = tuple(
    Parameter(name, meaning, start, (-1e6, 1e6), (-10, 10), step=1)
    for name, meaning, start in (
        ("hit", "Hit", 1),
        ("miss", "Miss", -1),
        ("false_alarm", "False alarm", -1),
        ("correct_rejection", "Correct rejection", 1),
    )
)
RULE = "A hit must be worth more than a miss, and a correct rejection more than a false alarm."
_GRID = np.linspace(-1, 1, 129)


class Payoffs(NamedTuple):
    base_rate: float
    hit: float
    miss: float
    false_alarm: float
    correct_rejection: float

    @classmethod
    def of(cls, state: Mapping[str, Any]) -> "Payoffs":
        return cls(*(state[name] for name in cls._fields))

    @property
    def beta(self) -> float:
        """How many times likelier under signal the evidence must be for a yes to pay."""
        stakes = (self.correct_rejection - self.false_alarm) / (self.hit - self.miss)
        return stakes * (1 - self.base_rate) / self.base_rate

    def expected(self, false_alarms: Any, hits: Any) -> Any:
        """Points a trial."""
        signal = self.miss + hits * (self.hit - self.miss)
        noise = self.correct_rejection + false_alarms * (self.false_alarm - self.correct_rejection)
        return self.base_rate * signal + (1 - self.base_rate) * noise


def optimal(
    payoffs: Payoffs, noise: Noise, separation: float, sdratio: float
) -> tuple[float, float]:
    """The criterion that earns most, and what it earns. It is infinite if one answer always wins.

    The pay-off peaks where the ratio of the densities rises through beta. With unequal
    variances that peak may still be lower than always giving the same answer.
    """

    def excess(x: Array) -> Array:
        signal = noise.log_density((x - separation) / sdratio) - math.log(sdratio * payoffs.beta)
        return signal - noise.log_density(x)

    ends = [(payoffs.expected(1, 1), -math.inf), (payoffs.expected(0, 0), math.inf)]
    reach, peaks = min(noise.reach, 16), []
    grid = np.sort(np.concatenate([reach * _GRID, separation + sdratio * reach * _GRID]))
    above = excess(grid) > 0
    for place in np.flatnonzero(above[1:] & ~above[:-1]).tolist():
        low, high = grid[place : place + 2].tolist()
        fine = (low + high) / 2 + (high - low) / 2 * _GRID
        cut = float(np.interp(0, excess(fine), fine))
        rates = np.exp(noise.log_survival([cut, (cut - separation) / sdratio])).tolist()
        peaks.append((payoffs.expected(*rates), cut))
    earned, cut = max(peaks + ends, key=lambda option: option[0])
    return cut, earned
