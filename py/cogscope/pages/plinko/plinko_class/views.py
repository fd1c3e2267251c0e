"""The HTML of the page: its start, the bar over the results, and each section's frame."""

from typing import TYPE_CHECKING

from cogscope.figures.html import Child, Html, h, join
from cogscope.pages.kit.controls import button, control, file_drop, number_field
from cogscope.pages.kit.parts import slot
from cogscope.pages.plinko.plinko_class.roster import alerts
from cogscope.plinko.analyses.whole_class import Analysis
from cogscope.plinko.report.charts import count
from cogscope.plinko.report.sections import SECTIONS
from cogscope.plinko.report.wording import SIMULATED_NOTE, method

if TYPE_CHECKING:
    from cogscope.pages.plinko.plinko_class.page import ClassPage

_EXPERIMENTS = {
    "1": ("Priors and learning", "Figures 2 to 5"),
    "2": ("Change and carry-over", "Figure 6"),
    "3": ("Stability of priors", "Figures 7 to 10"),
}
DOWNLOADS = {
    "report": "Report (HTML)",
    "statistics": "Tests (CSV)",
    "participants": "Scores of each person (CSV)",
    "trials": "Scores on each trial (CSV)",
    "everything": "Everything, with the figures (zip)",
}


def start(page: "ClassPage") -> Html:
    prompt = [
        h("strong", "Drop the class’s result files here"),
        h(
            "span.note",
            "CSV, TSV or xlsx files, or the zip from your course site. They stay on this computer.",
        ),
    ]
    choices = (
        button(
            [h("strong", f"Simulate Experiment {key}"), h("span", topic), h("span.note", figures)],
            "simulate",
            key,
        )
        for key, (topic, figures) in _EXPERIMENTS.items()
    )
    simulating = h(
        "section.panel.stack",
        h("h2", "No files yet?"),
        h("p", "Simulate a class of model learners, and see the whole analysis."),
        h("div.class-choices", choices),
        number_field(page, "people"),
    )
    nothing = (
        h("p", h("strong", "No complete run has been read.")) if page.room.results.entries else None
    )
    reading = h(
        "div.stack",
        file_drop("files", prompt),
        slot("progress"),
        nothing,
        alerts(page.room.results),
    )
    return h("div.stack.class-start", h("div.columns", reading, simulating), _roster(page))


def results(page: "ClassPage") -> Html:
    analysis, names = page.room.analysis, page.room.section_names
    cohort = analysis.cohort
    others: Child = None
    if len(page.room.analyses) > 1:
        choices = (
            button(
                f"{other.cohort.title} ({len(other.cohort.runs):,})",
                "cohort",
                place,
                aria_pressed=str(other is analysis).lower(),
            )
            for place, other in enumerate(page.room.analyses)
        )
        others = h("div.row", h("span", "Different protocols are analysed apart:"), choices)
    flag = None
    if cohort.simulated:
        again = button("Simulate again", "reseed", kind="quiet") if page.state["simulate"] else None
        flag = h("p.class-flag", SIMULATED_NOTE, " ", again)
    settings = h(
        "div.class-settings",
        control(page, "measure"),
        control(page, "band"),
        h("p.note", method(analysis)),
    )
    return h(
        "div.class-results",
        _bar(analysis, names),
        h("div.stack", others, flag, alerts(page.room.results), _roster(page), settings),
        (_section_frame(page, name) for name in names),
    )


def overlay(title: str, actions: Child = None) -> Html:
    """A view of its own over the results, which keep their place."""
    close = button("Back to the class", "close", kind="primary")
    head = h(
        "div.class-head",
        h("h2", title, id="overlay-title", tabindex=-1),
        h("div.row", actions, close),
    )
    return h(
        "div.class-overlay",
        h("div", head, slot("overlay")),
        role="dialog",
        aria_modal="true",
        aria_labelledby="overlay-title",
    )


def label_files() -> Html:
    chooser = h("input.unseen", type="file", data_action="labels")
    return join(
        button("Save labels", "save_labels"), h("label.class-chooser", "Load labels", chooser)
    )


def _bar(analysis: Analysis, names: list[str]) -> Html:
    cohort = analysis.cohort
    numbers = {kind.name: kind.figure for kind in analysis.kinds}
    jumps = (h("a", h("b", numbers[n]), " ", SECTIONS[n][0], href=f"#section-{n}") for n in names)
    items = (button(label, "download", key) for key, label in DOWNLOADS.items())
    return h(
        "div.class-bar",
        h("h2", f"{cohort.title} · {count(len(cohort.runs))}", id="class-title", tabindex=-1),
        h("nav", jumps, aria_label="Figures"),
        h(
            "div.row",
            h("details.menu", h("summary", "Download"), h("div", items)),
            button("Start again", "clear", kind="quiet"),
        ),
        slot("progress"),
    )


def _roster(page: "ClassPage") -> Html | None:
    read = page.room.results
    if not read.entries:
        return None
    summary = f"Roster: {len(read):,} analysed, {len(read.left_out):,} left out"
    more = file_drop("files", "Add more files") if page.room.analyses else None
    return h("details.class-roster", h("summary", summary), h("div.stack", slot("roster"), more))


def _section_frame(page: "ClassPage", name: str) -> Html:
    controls: Child = None
    if name in ("shapes", "pairs"):
        controls = [
            number_field(page, "cluster_size", note="0 chooses a size."),
            control(page, "scale_priors"),
        ]
    elif name == "by_eye":
        controls = [button("Sort the priors", "gallery", kind="primary"), label_files()]
    elif name == "accuracy_classes":
        controls = number_field(page, "classes")
    head = h("div.class-head", slot(f"{name}-head"), controls and h("div.class-controls", controls))
    body: Child = slot(f"{name}-body")
    if name not in page.room.sections:
        going_on = None if page.task else button("Finish the analysis", "resume")
        title = h("h2", SECTIONS[name][0])
        head = h(
            "div.row", title, h("span.note", "Working…" if page.task else "Stopped."), going_on
        )
        body = None
    return h("section.section.class-section", head, body, id=f"section-{name}", tabindex=-1)
