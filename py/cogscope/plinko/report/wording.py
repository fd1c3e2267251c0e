"""Sentences that the page and the report share."""

from cogscope.plinko.analyses.curves import FEWEST_TRIALS
from cogscope.plinko.analyses.whole_class import Analysis
from cogscope.plinko.measures import MEASURES
from cogscope.plinko.published import PEOPLE

SIMULATED_NOTE = (
    "Simulated data. These players are Cogscope’s model learners with made-up priors, so the "
    "results say nothing about people."
)


def method(analysis: Analysis) -> str:
    measure, cohort = MEASURES[analysis.settings.measure], analysis.cohort
    band = "a 95% band across people"
    if analysis.settings.band == "pooled":
        band = "the paper’s 95% band, which treats a person’s trials as independent"
    text = (
        f"{measure.title} = {measure.formula}. {measure.meaning} Curves are loess with {band}; "
        f"each block has its own, and with under {FEWEST_TRIALS} trials they are trial means "
        "with t intervals."
    )
    if cohort.paper:
        text += f" The published results are from {PEOPLE[cohort.paper]} people"
        text += "." if cohort.protocol.name.isdigit() else ", who did the longer version."
    return text
