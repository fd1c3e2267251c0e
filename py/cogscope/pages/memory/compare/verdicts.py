"""What the imitations come to, in words and in a table."""

import math
from collections.abc import Mapping

from cogscope.figures.html import Html, h
from cogscope.figures.tabular import table
from cogscope.memory.imitation import Imitation
from cogscope.memory.models import Model
from cogscope.pages.kit.parts import readouts

_MOST_TRIALS = 1_000_000


def trials_text(trials: float) -> str:
    if trials > _MOST_TRIALS:
        return "never" if math.isinf(trials) else "millions"
    return f"{float(f'{math.ceil(trials):.2g}'):,.0f}"


def values_text(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {_rounded(value)}" for name, value in values.items())


def lesson(truth: Model, guess: float, imitator: Model, imitation: Imitation) -> Html:
    """The guess rates side by side: the one that there is, and the one that a fit would report."""
    real = f"{guess:.0%}" if truth.guesses else "none"
    reported = f"{imitation.guess:.0%}" if imitator.guesses else "none"
    return readouts(
        ("True guess rate", real),
        ("Fitted guess rate", reported),
        ("Trials to tell apart", trials_text(imitation.trials)),
    )


def imitator_row(model: Model, imitation: Imitation | None, chosen: bool) -> tuple[str, ...]:
    radio = h("input", type="radio", name="imitator", value=model.name, checked=chosen)
    found = h("small", values_text(imitation.values) if imitation else "…")
    name = h("label.tick", radio, h("span", model.title, found))
    if not imitation:
        return name, "…", "…"
    guess = f"{imitation.guess:.0%}" if model.guesses else "none"
    return name, guess, trials_text(imitation.trials)


def imitators_table(rows: list[tuple[str, ...]]) -> Html:
    return table("The closest version of each other model", ("Imitator", "Guesses", "Trials"), rows)


def _rounded(value: float) -> str:
    if value >= 10_000:
        return "huge"
    value = round(value, 4)  # so that the search's last digits cannot round equal values apart
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"
