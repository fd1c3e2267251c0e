"""From the page's state to the study that answers its question."""

from collections.abc import Mapping
from typing import Any

from cogscope.errors import InputError
from cogscope.figures.wording import significant
from cogscope.memory.models import get_model
from cogscope.memory.planning.confusion import Confusion
from cogscope.memory.planning.design import Design
from cogscope.memory.planning.power import Contrast, Power
from cogscope.memory.planning.precision import Precision
from cogscope.memory.planning.recovery import Recovery
from cogscope.memory.planning.study import Study

MOST_TRIALS = 50_000_000


class Impossible(InputError):
    """A study that cannot be run, and the field that is the easiest way out."""

    def __init__(self, field: str, reason: str) -> None:
        super().__init__(reason)
        self.field = field


def recipe(state: Mapping[str, Any]) -> tuple[Any, ...]:
    """A kind of study and its arguments. Equal recipes give equal results."""
    ranges = {p.name: state[p.name] for p in get_model(state["model"]).parameters}
    sizes = tuple(sorted(set(state["set_sizes"])))
    design = Design(state["model"], ranges, sizes, state["trials"], state["seed"])
    question, repeats = state["question"], state["repeats"]
    if question == "power":
        chosen = (state[name] for name in ("focus", "difference", "participants"))
        paired = state["people"] == "same"
        return Power, design, Contrast._make([*chosen, paired, state["test"]]), repeats
    if question == "models":
        return Confusion, design, state["rivals"], repeats
    return Recovery if question == "recovery" else Precision, design, repeats


def new_study(state: Mapping[str, Any]) -> Study:
    """Or an error that says why this study cannot be run."""
    kind, design, *more = recipe(state)
    if not design.set_sizes:
        raise Impossible("set_sizes", "Give at least one set size.")
    _check_people(design, {})
    focus = state["focus"]
    if (
        kind in (Power, Precision)
        and not design.applies()[:, list(design.ranges).index(focus)].any()
    ):
        raise Impossible("focus", f"{focus} cannot be estimated from set size 1 alone.")
    if kind is Power:
        _check_people(design, {focus: state["difference"]})
    study = kind(design, *more)
    if (trials := study.total * study.trials_each) > MOST_TRIALS:
        raise Impossible(
            "repeats",
            f"That would mean fitting {trials:,} trials, and the limit is {MOST_TRIALS:,}. "
            "Fewer simulations would make room.",
        )
    return study


def _check_people(design: Design, shifts: Mapping[str, float]) -> None:
    model = design.model
    where = "In the second condition, " if shifts else "For some people, "
    for end in (0, 1):
        values = {name: ends[end] + shifts.get(name, 0) for name, ends in design.ranges.items()}
        try:
            model.check(values)
        except InputError as error:
            shown = ", ".join(f"{name} = {significant(value)}" for name, value in values.items())
            field = "difference" if shifts else next(iter(values))
            raise Impossible(field, f"{where}values would reach {shown}. But {error}") from None
