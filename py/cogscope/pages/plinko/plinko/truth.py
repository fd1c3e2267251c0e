"""The true distribution of free play, as fields of the link."""

from collections.abc import Mapping
from typing import Any

from cogscope.numerics.parameter import SEED, Parameter
from cogscope.numerics.streams import Stream
from cogscope.pages.kit.fields import Choice, Field, Numbers, Toggle
from cogscope.plinko.distributions import MAX_HEIGHT, Distribution
from cogscope.plinko.fields import KINDS, NUMBERS
from cogscope.plinko.protocol import Protocol

BOARD = Protocol("free-play", (), sequence="personal")
_KINDS = ("normal", "mixture", "weibull", "uniform", "binomial", "opposite", "drawn")
_LABELS = {name: label for numbers in NUMBERS.values() for name, label in numbers.items()}


def _number(name: str, start: float, span: tuple[float, float], step: float) -> Parameter:
    return Parameter(name, _LABELS[name], start, span, span, step=step)


FIELDS: tuple[Field, ...] = (
    Choice("truth", "Shape", "normal", {k: KINDS[k] for k in _KINDS} | {"mystery": "A mystery"}),
    Toggle("show", "Show it", True),
    _number("mean", 14, (1, BOARD.slots), 0.5),
    _number("sd", 4, (0.5, 20), 0.1),
    _number("mean2", 30, (1, BOARD.slots), 0.5),
    _number("sd2", 2.5, (0.5, 20), 0.1),
    _number("weight", 0.5, (0.01, 0.99), 0.01),
    _number("scale", 6, (1, 40), 0.5),
    _number("shape", 1, (0.3, 10), 0.1),
    _number("right", 0.5, (0, 1), 0.01),
    Numbers(
        "heights",
        "Heights drawn by hand",
        (50,) * BOARD.slots,
        Parameter("A height", "", 0, (0, MAX_HEIGHT), (0, MAX_HEIGHT), whole=True),
        BOARD.slots,
    ),
    SEED,
)


def distribution_of(state: Mapping[str, Any]) -> Distribution:
    kind = state["truth"]
    if kind == "drawn":
        return Distribution(kind, state["heights"])
    if kind == "mystery":
        spans = ((3, 38), (1.5, 6), (3, 38), (1.5, 6), (0.25, 0.75))
        luck = Stream(state["seed"]).random(len(spans)).tolist()
        values = (
            round(low + u * (high - low), 2) for (low, high), u in zip(spans, luck, strict=True)
        )
        return Distribution("mixture", tuple(values))
    return Distribution(kind, tuple(state[name] for name in NUMBERS.get(kind, ())))
