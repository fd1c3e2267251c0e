"""One person's run, shown over the class's results."""

from cogscope.figures import Figure
from cogscope.figures.html import Child, h
from cogscope.figures.tabular import bounded
from cogscope.pages.kit.controls import button
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import readouts, slot
from cogscope.plinko.analyses.whole_class import Analysis
from cogscope.plinko.charts import run_figures
from cogscope.plinko.charts.slots import slot_axis

_MOST_BLOCKS = 8


def person_view(analysis: Analysis, person: int) -> View:
    cohort, measure = analysis.cohort, analysis.settings.measure
    run = cohort.runs[person]
    figures: dict[str, Figure] = {
        "run-curve": run_figures.curve_figure(run, measure),
        "run-map": run_figures.run_heat_figure(run)._replace(height=240),
    }
    blocks = range(min(len(run.spans), _MOST_BLOCKS))
    drawings = {
        f"run-block-{block + 1}": run_figures.drawings_figure(run, block) for block in blocks
    }
    if run.first_prior is not None or run.real_board is not None:
        drawings["run-others"] = _other_drawings(analysis, person)
    facts: list[tuple[Child, Child]] = [("Condition", run.condition)] * bool(run.condition)
    if run.confidence is not None:
        facts.append(("Confidence", bounded(run.confidence)))
    for part in analysis.reported:
        for name, values in part.columns.items():
            if (value := values[person]) not in (None, ""):
                text = bounded(value) if isinstance(value, float) else str(value)
                text = ("no", "yes")[value] if name == "same_cluster" else text
                facts.append((name.replace("_", " ").replace("block", "block ").capitalize(), text))
    people = len(cohort.runs)
    whole = h(
        "div.stack",
        h(
            "div.row",
            button(
                "Previous person",
                "person",
                (person - 1) % people,
                id="previous-person",
                data_repeats=True,
            ),
            button(
                "Next person", "person", (person + 1) % people, id="next-person", data_repeats=True
            ),
        ),
        readouts(*facts),
        h("div.columns", map(slot, figures)),
        h("div.class-blocks", map(slot, drawings)),
    )
    mark = " (simulated)" * cohort.simulated
    return {"overlay": whole} | {
        n: f._replace(title=f.title + mark) for n, f in (figures | drawings).items()
    }


def _other_drawings(analysis: Analysis, person: int) -> Figure:
    run = analysis.cohort.runs[person]
    drawings = {
        "First prior": run.first_prior,
        "Prior on trial 1": run.bars[0],
        "Real board": run.real_board,
    }
    looks = zip(
        drawings.items(), ("purple", "orange", "green"), ("dashed", "solid", "dotted"), strict=True
    )
    drawn = [
        (heights, tint, name, dash) for (name, heights), tint, dash in looks if heights is not None
    ]
    marks = [run_figures.share_line(*line) for line in drawn]
    peaks = "; ".join(f"{name} at slot {heights.argmax() + 1}" for heights, _, name, _ in drawn)
    axes = slot_axis(run.protocol), run_figures.share_axis(*(line[0] for line in drawn))
    return Figure("Drawings outside the trials", *axes, marks, f"Tallest bars: {peaks}.", 220)
