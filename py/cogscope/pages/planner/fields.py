"""The planner's settings. Some exist only for one model, or start where its parameter suggests."""

import re
from typing import NamedTuple

from cogscope.errors import InputError
from cogscope.figures import nice_ceiling
from cogscope.memory.models import MODEL_NAMES, get_model
from cogscope.memory.planning.design import LARGEST_SET, MOST_SET_SIZES
from cogscope.memory.planning.precision import FEWEST_TRIALS
from cogscope.memory.planning.significance import suited_test
from cogscope.numerics.parameter import SEED, Parameter
from cogscope.pages.kit.fields import Choice, Field, Numbers


class Span(NamedTuple):
    """One value, or a range written as "5 to 15"."""

    name: str
    meaning: str
    start: tuple[float, float]
    each: Parameter

    def parse(self, text: str) -> tuple[float, float]:
        parts = re.split(r"\s*(?:to|\.\.|–|(?<=[\d ])-)\s*", text.strip().lower())
        if len(parts) > 2 or "," in text:
            raise InputError(f"Write one number, or a range such as {self.format(self.start)}.")
        ends = sorted(self.each.parse(part) for part in parts)
        return ends[0], ends[-1]

    def format(self, value: tuple[float, float]) -> str:
        return " to ".join(map(self.each.format, dict.fromkeys(value)))


class Models(NamedTuple):
    name: str
    meaning: str
    start: tuple[str, ...]

    def parse(self, text: str) -> tuple[str, ...]:
        names = set(text.replace(",", " ").split())
        if not names <= set(MODEL_NAMES):
            raise InputError(f"{self.name} must be among {', '.join(MODEL_NAMES)}.")
        if len(names) < 2:
            raise InputError("A comparison needs at least two models.")
        return tuple(name for name in MODEL_NAMES if name in names)

    def format(self, value: tuple[str, ...]) -> str:
        return ",".join(value)


def _whole(name: str, meaning: str, start: int, low: int, high: int) -> Parameter:
    return Parameter(name, meaning, start, (low, high), (low, high), step=1, whole=True)


MODEL = Choice("model", "Model", "mixture3p", {n: get_model(n).title for n in MODEL_NAMES})
QUESTION = Choice(
    "question",
    "What to find out",
    "recovery",
    {"recovery": "Recovery", "trials": "Trials needed", "power": "Power", "models": "Models"},
)
_SHARED = (
    MODEL,
    QUESTION,
    _whole("trials", "Trials per set size", 80, FEWEST_TRIALS, 2000),
    _whole("repeats", "Simulations", 500, 20, 5000),
    _whole("participants", "Participants", 20, 2, 500),
    SEED,
    Choice(
        "people",
        "Compared",
        "same",
        {"same": "Within people", "other": "Between"},
    ),
    Parameter("alpha", "Test level", 0.05, (0.0001, 0.5), (0.0001, 0.5)),
    Parameter("goal", "Power wanted", 0.8, (0.5, 0.99), (0.5, 0.99)),
    Choice("criterion", "Judged by", "aic", {"aic": "AIC", "bic": "BIC"}),
)


def fields_for(model_name: str, focus: str | None) -> tuple[Field, ...]:
    """`focus` is the parameter whose precision or power is wanted; by default, the first."""
    model = get_model(model_name)
    spans = {
        p.name: Span(
            p.name, p.meaning, ends, p._replace(domain=p.fit_bounds or p.domain, above_low=False)
        )
        for p, ends in zip(model.parameters, model.typical, strict=True)
    }
    first = next(iter(spans))
    focused = spans.get(focus or first, spans[first])
    low, high = focused.start
    step = float(f"{nice_ceiling((high - low) / 4):.3g}")
    sizes = (1, 2, 4, 6) if model.spans_set_sizes else (4,)
    each_size = _whole("Each set size", "", 4, 1, LARGEST_SET)
    rivals = {model_name, "mixture2p", "mixture3p", "variable_precision"}
    return (
        *_SHARED,
        *spans.values(),
        Numbers("set_sizes", "Set sizes", sizes, each_size, MOST_SET_SIZES),
        Choice("focus", "Parameter", first, {name: name for name in spans}),
        Parameter("margin", "Margin wanted (±)", step, (1e-4, 1e4), (1e-4, 1e4), log_slider=True),
        Parameter("difference", "Difference", step / 2, (-1e4, 1e4), (-1e4, 1e4), log_slider=True),
        Choice("test", "Test", suited_test(focused.each), {"t": "t test", "ranks": "Ranks"}),
        Models("rivals", "Models to compare", tuple(n for n in MODEL_NAMES if n in rivals)),
    )
