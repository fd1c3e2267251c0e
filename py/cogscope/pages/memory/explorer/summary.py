"""Errors in three numbers: those that a model expects, and those of a sample."""

import math
from functools import lru_cache

from cogscope.figures.html import Html, escape
from cogscope.figures.tabular import table
from cogscope.memory.expected import ErrorSummary
from cogscope.numerics.circular import k2sd
from cogscope.pages.memory.explorer.distribution import WINDOW
from cogscope.pages.memory.explorer.feature import Feature

# Nearer to uniform, the SD grows without limit and means little.
WIDEST_SD = math.radians(140)
_TABLE = table(
    "The errors in three numbers",
    ("Errors", "Mean |error|", "Circular SD", f"Within ±{WINDOW}°"),
    [(name, "{}", "{}", "{}") for name in ("Expected", "Sample")],
)


def sd_text(feature: Feature, radians: float) -> str:
    if radians > WIDEST_SD:
        return f"> {feature.degrees(WIDEST_SD):.0f}°"
    return f"{feature.degrees(radians):.1f}°"


@lru_cache(maxsize=1)
def kappa_as_sd(feature: Feature, kappa: float) -> str:
    return sd_text(feature, float(k2sd(kappa)))


def summary_table(feature: Feature, expected: ErrorSummary, sample: ErrorSummary | None) -> Html:
    def cells(errors: ErrorSummary) -> tuple[str, ...]:
        mean = f"{feature.degrees(errors.mean_absolute):.1f}°"
        return mean, escape(sd_text(feature, errors.circular_sd)), f"{errors.share_within:.1%}"

    return Html(_TABLE.format(*cells(expected), *(cells(sample) if sample else "–––")))
