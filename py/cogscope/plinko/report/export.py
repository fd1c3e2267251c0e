"""The files that a class's analysis is saved as: a report, tidy tables and figures."""

import re

from cogscope.figures.html import Child, Html, h
from cogscope.figures.report import report
from cogscope.figures.svg import to_svg
from cogscope.figures.tabular import table
from cogscope.numerics.jobs import Job, Progress, stage
from cogscope.plinko.analyses.whole_class import Analysis, ClassAnalysis
from cogscope.plinko.published import SOURCE
from cogscope.plinko.reading import Results
from cogscope.plinko.report.charts import count
from cogscope.plinko.report.section import means_table, tests_table
from cogscope.plinko.report.sections import SECTIONS, section_of
from cogscope.plinko.report.wording import SIMULATED_NOTE, method

TITLE = "Plinko class analysis"
TABLES = ("statistics", "participants", "means", "trials", "roster")


def exporting(analysis: ClassAnalysis, results: Results) -> Job[dict[str, str]]:
    """The text of every file, under its path."""
    files = yield from stage(reporting(analysis, results), 0, 0.5)
    for done, name in enumerate(TABLES):
        share = 0.5 + done / 10, 0.6 + done / 10
        files[f"{name}.csv"] = yield from stage(tabling(name, analysis, results), *share)
    return files


def tabling(name: str, analysis: ClassAnalysis, results: Results) -> Job[str]:
    return (results.roster if name == "roster" else getattr(analysis, name)).writing_csv()


def reporting(analysis: ClassAnalysis, results: Results) -> Job[dict[str, str]]:
    """report.html, and each figure in it as a file of its own."""
    figures: dict[str, str] = {}
    body: list[Child] = []
    folders: set[str] = set()
    for done, experiment in enumerate(analysis.experiments):
        name = re.sub(r"[^a-z0-9]+", "-", experiment.cohort.title.lower())[:60].strip("-")
        while not name or name in folders:
            name = f"{name or 'experiment'}-{done + 1}"
        folders.add(name)
        share = done / len(analysis.experiments), (done + 1) / len(analysis.experiments)
        body += yield from stage(_experiment(experiment, f"figures/{name}-", figures), *share)
    body += _roster(results)
    yield Progress(1, "Writing the report")
    body.append(h("p.note", f"The analyses and the published results follow {SOURCE}."))
    simulated = all(experiment.cohort.simulated for experiment in analysis.experiments)
    return {"report.html": report(TITLE + " (simulated)" * simulated, body), **figures}


def _experiment(analysis: Analysis, prefix: str, figures: dict[str, str]) -> Job[list[Child]]:
    cohort, settings = analysis.cohort, analysis.settings
    body: list[Child] = [h("h2", f"{cohort.title}: {count(len(cohort.runs))}")]
    body += [h("p.flag", SIMULATED_NOTE)] * cohort.simulated
    body.append(h("p.note", method(analysis)))
    if settings.scale_priors:
        body.append(h("p.note", "Priors were scaled to a peak of 100 before comparing shapes."))
    parts = [part for part in analysis.reported if part.name in SECTIONS]
    for done, part in enumerate(parts):
        section, progress = section_of(part), Progress(done / len(parts), "Drawing the figures")
        body += [h("h3", f"{section.label}. {section.question}"), h("p", section.reading)]
        for row in section.rows:
            pictures = []
            for panel, chart in row.items():
                yield progress
                picture = figures[f"{prefix}{section.chart_name(panel)}.svg"] = to_svg(chart.figure)
                pictures.append(h("figure", Html(picture)))
            body.append(h("div.pictures", pictures))
        yield progress
        body += [h("p.note", " ".join(section.notes)), tests_table(part, detail=False)]
        body += [means_table(part), tests_table(part, detail=True)]
    return body


def _roster(results: Results) -> list[Child]:
    """Only what needs a look. roster.csv lists every run."""
    noted = [(entry.file, entry.status, entry.note) for entry in results.entries if entry.note]
    summary = f"Runs analysed: {len(results):,}. Left out: {len(results.left_out):,}."
    listing = table("Files with a note", ["File", "Status", "Note"], noted) if noted else None
    return [h("h2", "What was read"), h("p", summary), listing]
