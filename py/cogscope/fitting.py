"""`cogscope.fit`, for any lab."""

from typing import Any

from cogscope import labs
from cogscope.modelling.lab import Lab
from cogscope.results.plan import ALL, Models, chosen_models
from cogscope.results.results import Results, fit_in


def fit(data: Any, model: Models, *arguments: Any, lab: str = "", **choices: Any) -> Results:
    return fit_in(lab_for(model, lab), data, model, *arguments, **choices)


fit.__doc__ = fit_in.__doc__


def lab_for(models: Models, name: str = "") -> Lab:
    """The first model picks the lab. "all" means the first lab's, unless another is named."""
    first = next(iter(chosen_models(models)), ALL)
    if name or first == ALL:
        return labs.get_lab(name or labs.LAB_NAMES[0])
    return labs.lab_with(first) if isinstance(first, str) else labs.get_lab(first.lab)
