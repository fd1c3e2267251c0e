"""A lab: a family of models of one kind of data, and where the rest of its code is."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, NamedTuple

from cogscope.errors import InputError
from cogscope.modelling.model import Model


class Lab(NamedTuple):
    """Code is named as "module.NAME" within the lab's package, and loads when it is asked for."""

    name: str
    title: str
    models: Mapping[str, str]
    analysis: str = "analysis.ANALYSIS"  # reads files and draws data: see `results`
    planning: str = "planning.PLANNING"  # describes planned experiments: see `planning`

    def module(self, path: str) -> str:
        return f"cogscope.{self.name}.{path.rpartition('.')[0]}"

    def load(self, path: str) -> Any:
        return getattr(import_module(self.module(path)), path.rpartition(".")[2])

    def model(self, name: str, **settings: float | str) -> Model:
        """With any of its `fixed` parameters and `choices` set."""
        if name not in self.models:
            raise InputError(f"There is no model {name!r}. Models: {', '.join(self.models)}.")
        return self.load(self.models[name])(**settings)
