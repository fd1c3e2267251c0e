"""The errors' summaries as tables to read, with rounded numbers. Exports keep every digit."""

import math
from collections.abc import Sequence

from cogscope.figures.html import Html
from cogscope.figures.tabular import number, table, true_minus
from cogscope.memory.analysis.summaries import SUMMARIES, Place, Summaries
from cogscope.results.naming import spoken


def summaries(found: Summaries, cells: Sequence[int]) -> Html:
    keys = found.layout.keys
    header = [*map(spoken, keys[0] or ["trials"]), "n", *SUMMARIES.values()]
    rows = [
        [
            *(keys[cell].values() or ["all"]),
            f"{len(found.rows[cell]):,}",
            *(number(outcome.values[cell], 1) + "°" for outcome in found.outcomes.values()),
        ]
        for cell in cells
    ]
    return table("Summaries of the errors", header, rows)


def places(people: Sequence[Place]) -> Html:
    header = ["participant", "Trials", "Mean error", "Against the group", "Rank", "Per extra item"]
    rows = [
        [
            place.participant,
            f"{place.n:,}",
            number(place.mean_absolute_error_degrees, 1) + "°",
            _signed(place.above_group_degrees),
            place.rank,
            _signed(place.degrees_per_item),
        ]
        for place in people
    ]
    return table("Each participant’s place; rank 1 has the smallest errors", header, rows)


def _signed(angle: float) -> str:
    return "–" if math.isnan(angle) else true_minus(f"{angle:+z.1f}°")
