"""The page's fields, and the plan and reading options that they stand for."""

from collections.abc import Mapping
from typing import Any

from cogscope.memory.analysis.examples import EXAMPLES
from cogscope.memory.models import LAB, MODEL_NAMES, get_model
from cogscope.memory.reading.options import CODINGS, DIRECTIONS, LABELS, ROLES, UNITS, ReadOptions
from cogscope.pages.kit.fields import Choice, Field, Toggle, Words
from cogscope.results.plan import CRITERIA, Plan, make_plan

MODELS = {name: get_model(name) for name in MODEL_NAMES}
TABS = {
    "reading": "Reading",
    "errors": "Errors",
    "estimates": "Estimates",
    "curves": "Curves",
    "compare": "Compare",
    "hand": "By hand",
    "export": "Export",
}
AUTOMATIC = {"": "Automatic"}

SETTINGS: dict[str, Field] = {p.name: p for model in MODELS.values() for p in model.fixed}
SETTINGS |= {
    name: Choice(name, name.capitalize(), options[0], {option: option for option in options})
    for model in MODELS.values()
    for name, options in model.choices.items()
}
# A link holds nothing about anyone's file: no name, column or filter.
LINKED: tuple[Field, ...] = (
    Choice("example", "Example", "", {"": "None"} | {n: e.title for n, e in EXAMPLES.items()}),
    Choice("view", "View", "reading", TABS),
    *(Toggle(name, model.title, name == "mixture3p") for name, model in MODELS.items()),
    Toggle("intervals", "Find 95% intervals", True),
    Choice("criterion", "Rank by", "aic", CRITERIA),
    *SETTINGS.values(),
)
READING: tuple[Field, ...] = (
    *(Words(role, label) for role, label in ROLES.items()),
    Choice(
        "unit", LABELS["unit"], "", AUTOMATIC | {name: unit.label for name, unit in UNITS.items()}
    ),
    Words("wheel", LABELS["wheel"]),
    Toggle("orientations", LABELS["orientations"]),
    Choice("direction", LABELS["direction"], "", AUTOMATIC | DIRECTIONS),
    Words("ring", LABELS["ring"]),
    Words("target_place", LABELS["target_place"]),
    Choice("non_target_coding", LABELS["non_target_coding"], "", AUTOMATIC | CODINGS),
    Toggle("trust_coding", LABELS["trust_coding"]),
    Words("where", LABELS["where"]),
    Words("missing", LABELS["missing"]),
)
# These have no controls: only the answer to a question sets them.
ANSWERS: tuple[Field, ...] = (
    *(Words(n, LABELS[n]) for n in ("genuine", "sheet", "like", "runs", "protocols", "repeats")),
    Toggle("all_rows", LABELS["all_rows"]),
)
OWN_GROUPING = Toggle("own_grouping", "Choose the grouping")
ADD_FILES = Toggle("add_files", "Add new files to these")
BY = "by_"  # begins the names of the grouping columns' ticks


def filters(text: str) -> list[str]:
    return [part.strip() for part in text.split(";") if part.strip()]


def reading_options(state: Mapping[str, Any], by: list[str] | None) -> ReadOptions:
    given = {field.name: state[field.name] for field in READING + ANSWERS if state[field.name]}
    where = filters(given.pop("where", ""))
    further = [name for name in by or () if name not in ROLES]
    return ReadOptions(**given, where=where, groups=further).checked()


def chosen_plan(state: Mapping[str, Any], by: list[str] | None) -> Plan:
    names = [name for name in MODELS if state[name]]
    if not names:
        return Plan(LAB, [], by, state["intervals"])
    settings = {setting: state[setting] for name in names for setting in MODELS[name].settings}
    plan = make_plan(LAB, names, by, state["intervals"], settings, state["criterion"])
    return plan._replace(lenient=True)
