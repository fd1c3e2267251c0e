"""Figures of the errors' summaries, across set size and condition."""

from typing import Any

from cogscope.figures import Figure
from cogscope.memory.analysis.summaries import SUMMARIES, Summaries
from cogscope.numerics.jobs import Job
from cogscope.results.charts.across import across_figure


def summary_figures(summaries: Summaries, person: Any = None) -> Job[dict[str, Figure]]:
    figures = {}
    for name, outcome in summaries.outcomes.items():
        job = across_figure(summaries.layout, outcome, SUMMARIES[name], person, "°")
        figures[name] = yield from job
    return figures
