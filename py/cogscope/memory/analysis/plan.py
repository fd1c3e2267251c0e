"""Every choice about what is fitted. The page, the command and Python share them."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from cogscope.errors import InputError, Option
from cogscope.memory.models import MODEL_NAMES, Model, get_model
from cogscope.tables.cells import parse
from cogscope.tables.options import NO_COLUMN, names

ALL = "all"
CRITERIA = {"aic": "AIC", "aicc": "AICc", "bic": "BIC"}
Settings = Mapping[str, float | str]


class Plan(NamedTuple):
    models: Sequence[Model]
    by: Sequence[str] | None = None  # None leaves each model its own grouping
    intervals: bool = True
    lenient: bool = False  # pass over models that the data cannot support
    criterion: str = "aic"  # ranks the models

    @property
    def needs(self) -> set[str]:
        return {need for model in self.models for need in model.needs}

    @property
    def optional(self) -> set[str]:
        """The needs that some of the models can do without, if the others may be passed over."""
        spared = {need for need in self.needs for model in self.models if need not in model.needs}
        return spared if self.lenient else set()


def make_plan(
    model: str | Sequence[str],
    by: str | Sequence[str] | None = None,
    intervals: bool = True,
    settings: Settings = MappingProxyType({}),
    criterion: str = "aic",
) -> Plan:
    """Each setting goes to those of the models that have it."""
    if criterion not in CRITERIA:
        raise InputError(Option("criterion"), f" must be one of {', '.join(CRITERIA)}.")
    chosen = tuple(dict.fromkeys(name.lower() for name in names(model)))
    if not chosen:
        raise InputError(f"Choose a model: {', '.join(MODEL_NAMES)}, or {ALL}.")
    plain = [get_model(name) for name in (MODEL_NAMES if chosen == (ALL,) else chosen)]
    known = dict.fromkeys(name for each in plain for name in each.settings)
    for name in settings:
        if name not in known:
            raise InputError(
                f"There is no setting {name!r} here. Settings: {', '.join(known) or 'none'}."
            )
    models = [
        get_model(each.name, **{n: value for n, value in settings.items() if n in each.settings})
        for each in plain
    ]
    grouping = None if by is None else [name for name in names(by) if name != NO_COLUMN]
    return Plan(models, grouping, intervals, chosen == (ALL,), criterion)


def parse_setting(text: str) -> tuple[str, float | str]:
    name, sign, value = (part.strip() for part in text.partition("="))
    if not sign:
        raise InputError(f"The setting {text!r} needs a value, as in n_options=180.")
    number = parse(value, ".")
    return name, number if number == number else value
