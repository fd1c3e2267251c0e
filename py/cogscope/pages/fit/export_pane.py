"""Downloads, the methods paragraph, and the same analysis as a command and in Python."""

import shlex
from typing import Any

from cogscope.figures.html import Html, h, join
from cogscope.memory.reading.options import NO_COLUMN, flag
from cogscope.numerics.jobs import Job, Progress
from cogscope.pages.fit.choices import SETTINGS, reading_options
from cogscope.pages.fit.desk import Desk
from cogscope.pages.kit.controls import button
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import code_block
from cogscope.results.exports import files_of
from cogscope.results.methods import methods_paragraph
from cogscope.results.plan import Plan
from cogscope.results.study import Study


def export_pane(page: Desk, study: Study) -> Job[View]:
    yield Progress(0)
    files = (
        h("li", button(name, "save", name), h("span", about))
        for name, about in files_of(study).items()
    )
    study = study.so_far()
    pane = join(
        h("p.fit-stop", study.shortfall) if study.shortfall else None,
        button("Save everything as a zip", "save", "zip", "primary"),
        h("ul.fit-downloads", files),
        h("div.fit-methods", code_block("Methods", methods_paragraph(study))),
        _programs(page, study) if study.variants else None,
    )
    return {"pane": pane}


def _programs(page: Desk, study: Study) -> Html:
    return join(
        h("h3", "Do the same without the browser"),
        code_block("Command line", shlex.join(command(page, study))),
        code_block("Python", python(page, study)),
    )


def command(page: Desk, study: Study) -> list[str]:
    example = page.state["example"]
    words = ["--example", example] if example else [_operand(name) for name in _files(page)]
    words += ["--model", ",".join(model.name for model in (v.model for v in study.variants))]
    for name, value in _choices(page, study).items():
        if name == "settings":
            words += [word for n, v in value.items() for word in ("--setting", f"{n}={v}")]
        elif name == "where":
            words += [f"--where={text}" for text in value]
        elif isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
        else:
            text = value if isinstance(value, str) else ",".join(value) or NO_COLUMN
            words += [f"{flag(name)}={text}"] if text.startswith("-") else [flag(name), text]
    return ["cogscope", "fit", *words, "--out", "results"]


def python(page: Desk, study: Study) -> str:
    example = page.state["example"]
    data = f"memory.example({example!r})" if example else repr(_files(page))
    arguments = [data, repr([model.name for model in (v.model for v in study.variants)])]
    arguments += [f"{name}={value!r}" for name, value in _choices(page, study).items()]
    call = "".join(f"    {argument},\n" for argument in arguments)
    return f"from cogscope import memory\n\nresults = memory.fit(\n{call})\nresults.save('results')"


def _files(page: Desk) -> list[str]:
    return page.names or ["your-data.csv"]


def _operand(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name


def _choices(page: Desk, study: Study) -> dict[str, Any]:
    """Those that differ from the defaults, under the names of `fit`'s arguments."""
    choices = reading_options(page.state, None).stated
    if page.by is not None:
        choices["by"] = page.by
    if not study.plan.intervals:
        choices["intervals"] = False
    if study.plan.criterion != Plan._field_defaults["criterion"]:
        choices["criterion"] = study.plan.criterion
    settings = {
        n: v for model in (v.model for v in study.variants) for n, v in model.settings.items()
    }
    if changed := {n: value for n, value in settings.items() if value != SETTINGS[n].start}:
        choices["settings"] = changed
    return choices
