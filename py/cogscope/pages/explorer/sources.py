"""The files behind a model, for "See the Python". The build compiles these same files."""

import sys
from collections.abc import Iterable

from cogscope.modelling.model import Model


def model_sources(models: Iterable[Model], more: Iterable[str]) -> dict[str, str]:
    """The text of each model's own module, then of those that it builds on."""
    lines = [type(model).__mro__ for model in models]
    # The most basic classes come last, also where a page has several models.
    kinds = [kind for line in lines for kind in line[: line.index(Model) - 1]]
    kinds += [line[line.index(Model) - 1] for line in lines]
    return module_sources([*(kind.__module__ for kind in kinds), *more])


def module_sources(names: Iterable[str]) -> dict[str, str]:
    sources = {}
    for name in names:
        with open(str(sys.modules[name].__file__), encoding="utf-8") as file:
            sources[f"{name.replace('.', '/')}.py"] = file.read().rstrip()
    return sources
