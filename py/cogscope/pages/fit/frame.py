"""The page before there are data, and the controls and tabs around the pane once there are."""

import numpy as np

from cogscope.figures import Figure
from cogscope.figures.html import Child, Html, h
from cogscope.figures.thumbnails import shrunk
from cogscope.figures.wording import listed
from cogscope.memory.analysis.examples import EXAMPLES
from cogscope.memory.analysis.histograms import CURVE
from cogscope.memory.charts.errors import around_target
from cogscope.memory.predictions import predicted
from cogscope.memory.simulation import simulate
from cogscope.memory.trials import STANDARD_GROUPS
from cogscope.numerics.circular import TURN
from cogscope.numerics.parameter import Parameter
from cogscope.numerics.streams import Stream
from cogscope.pages.fit.choices import ADD_FILES, BY, MODELS, OWN_GROUPING, SETTINGS, TABS
from cogscope.pages.fit.desk import Desk
from cogscope.pages.kit.controls import button, control, file_drop, number_field
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot
from cogscope.results.naming import spoken

_ACCEPT = ".csv,.tsv,.txt,.tab,.dat,.xlsx,.xlsm,.mat,.zip"


def thumbnail() -> Figure:
    model, values = MODELS["mixture2p"], {"p_mem": 0.7, "kappa": 4}
    trials = simulate(model, values, np.ones(300, int), Stream(3))
    histogram = around_target(trials._replace(resolution=TURN / 21))
    curve = histogram.curve(predicted(model, values, trials, CURVE), "blue", "")
    return shrunk(histogram.under([curve]))._replace(legend=False, bare=True)


def welcome(page: Desk) -> View:
    prompt = [
        h("b", "Drop files here, or choose them"),
        h("small", "CSV, text, xlsx, MemToolbox’s .mat or a zip. They stay in your browser."),
    ]
    box = h("textarea", id="fit-cells", rows=3, data_action="typed", data_paste="pasted")
    paste = h(
        "div.fit-paste",
        h("label", "Or paste cells, with their column names", for_="fit-cells"),
        box,
        button("Read these cells", "pasted"),
    )
    examples = [
        h("li", button([h("b", example.title), h("small", example.about)], "example", name))
        for name, example in EXAMPLES.items()
    ]
    own = h("section", h("h2", "Your data"), file_drop("files", prompt, _ACCEPT), paste)
    simulated = h("section", h("h2", "Simulated examples"), h("ul.fit-examples", examples))
    return {"main": h("div.fit", h("div.fit-welcome", own, simulated), slot("progress"))}


def workspace(page: Desk) -> View:
    results = h("div.fit-results", slot("tabs", "nav"), slot("progress"), slot("pane"))
    main = h("div.fit.fit-workspace", h("div.fit-side", slot("data"), slot("plan")), results)
    return {"main": main, "data": _data(page), "plan": _plan(page), "tabs": _tabs(page)}


def _data(page: Desk) -> Html:
    assert page.files
    sheets = page.files.sheets
    name = sheets[0].name if len(sheets) == 1 else f"{len(sheets):,} files"
    return h(
        "section",
        h("div.fit-heading", h("h2", "Data"), button("Clear", "clear", kind="quiet")),
        h("p.fit-file", h("b.fit-simulated", "Simulated") if page.state["example"] else None, name),
        file_drop("files", "Drop or choose other files", _ACCEPT),
        None if page.state["example"] else control(page, ADD_FILES.name),
    )


def _plan(page: Desk) -> Html:
    study = page.study
    ready = bool(study and study.variants)
    busy = "main" in page.lanes.jobs and page.wanted
    finished = bool(study and ready and study.complete)
    settings = {name for model in MODELS if page.state[model] for name in MODELS[model].settings}
    label = "See the estimates" if finished else "Fitting…" if busy else "Fit"
    return h(
        "section",
        h("div.fit-heading", h("h2", "Models"), button("All", "every_model", kind="quiet")),
        h("div.fit-models", (_model(page, name) for name in MODELS)),
        button(label, "fit", kind="" if finished else "primary", disabled=not ready),
        h("div", _held_up() if page.blocked else None),
        (h("p.note", reason) for reason in _reasons(page)),
        control(page, "intervals"),
        _own_grouping(page),
        h("div.fit-grouping", _grouping(page)),
        (_setting(page, name) for name in SETTINGS if name in settings),
    )


def _held_up() -> Html:
    return h("p.note", "These data cannot be fitted yet. ", button("See why", "why", kind="quiet"))


def _flag(value: bool) -> str | None:
    return "true" if value else None


def _model(page: Desk, name: str) -> Html:
    refused = bool(page.why_not(name))
    ticked = page.state[name] and not refused
    box = h(
        "input", type="checkbox", name=name, checked=ticked, disabled=refused, autocomplete="off"
    )
    return h("label.tick", box, name, title=MODELS[name].title)


def _reasons(page: Desk) -> list[str]:
    """Models that lack the same thing share a sentence."""
    lacking: dict[str, list[str]] = {}
    for name in MODELS:
        if reason := page.why_not(name):
            lacking.setdefault(reason.removeprefix(f"{name} needs "), []).append(name)
    return [
        f"{listed(names)} need{'' if names[1:] else 's'} {what}" for what, names in lacking.items()
    ]


def _usual(page: Desk) -> str:
    standard = [n for n in page.grouping_columns if n in STANDARD_GROUPS]
    if not standard:
        return "One fit to all the trials."
    text = f"One fit for each {' × '.join(map(spoken, standard))}."
    spanning = any(page.state[name] and model.spans_set_sizes for name, model in MODELS.items())
    return text + " Slots and the IMM span set sizes." * (spanning and "set_size" in standard)


def _own_grouping(page: Desk) -> Child:
    if page.by is not None:
        return control(page, OWN_GROUPING.name)
    return control(page, OWN_GROUPING.name, note=_usual(page)) if page.reading else None


def _grouping(page: Desk) -> Child:
    ticks = [name for name in page.declared if name.startswith(BY) and page.by is not None]
    return [control(page, name, spoken(page.declared[name].meaning)) for name in ticks]


def _setting(page: Desk, name: str) -> Html:
    field = SETTINGS[name]
    if isinstance(field, Parameter):
        return number_field(page, name, name, field.meaning)
    owner = next(model.name for model in MODELS.values() if name in model.settings)
    return control(page, name, f"{name} ({owner})")


def _tabs(page: Desk) -> Html:
    current = page.state["view"] if page.study else "reading"
    tabs = (
        button(
            label,
            "tab",
            name,
            aria_current=_flag(name == current),
            disabled=not page.study and name != "reading",
        )
        for name, label in TABS.items()
    )
    return h("div.fit-tabs", tabs, role="group", aria_label="What to show")
