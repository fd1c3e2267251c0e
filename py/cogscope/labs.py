"""The labs whose models can be fitted and planned for. Nothing else lists them."""

from importlib import import_module

from cogscope.errors import InputError
from cogscope.modelling.lab import Lab

LAB_NAMES = ("memory",)


def get_lab(name: str) -> Lab:
    if name not in LAB_NAMES:
        raise InputError(f"There is no lab {name!r}. Labs: {', '.join(LAB_NAMES)}.")
    return import_module(f"cogscope.{name}.models").LAB


def lab_with(model: str) -> Lab:
    """A model's name picks its lab."""
    labs = list(map(get_lab, LAB_NAMES))
    for lab in labs:
        if model in lab.models:
            return lab
    known = ", ".join(name for lab in labs for name in lab.models)
    raise InputError(f"There is no model {model!r}. Models: {known}.")
