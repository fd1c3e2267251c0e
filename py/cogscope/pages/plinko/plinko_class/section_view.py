"""A finished section as the slots of the page."""

from cogscope.figures.html import h, join
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot
from cogscope.plinko.report.section import Section, follow_up_title, means_table, tests_table


def section_view(section: Section) -> View:
    part, name = section.part, section.part.name
    eyebrow = section.label + " · simulated" * part.cohort.simulated
    head = join(
        h("p.eyebrow", eyebrow), h("h2", section.question), h("p.class-reading", section.reading)
    )
    rows = (
        h(
            "div.class-row",
            (
                h(
                    "div",
                    slot(section.chart_name(key)),
                    style=f"flex:{c.figure.width} 1 {c.figure.width}px",
                )
                for key, c in row.items()
            ),
        )
        for row in section.rows
    )
    folded = {"Means": means_table(part), follow_up_title(part): tests_table(part, detail=True)}
    body = h(
        "div.stack",
        rows,
        h("p.note", " ".join(section.notes)) if section.notes else None,
        tests_table(part, detail=False),
        (h("details", h("summary", title), more) for title, more in folded.items() if more),
    )
    figures = {slot_name: chart.figure for slot_name, chart in section.charts().items()}
    return {f"{name}-head": head, f"{name}-body": body, **figures}
