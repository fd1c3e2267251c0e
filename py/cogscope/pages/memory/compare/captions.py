"""The words at a model's sliders, which are those of the model's own page."""

from cogscope.figures.html import Html, h, join
from cogscope.memory.models import Model
from cogscope.numerics.parameter import Parameter
from cogscope.pages.memory import imm, mixture2p, mixture3p, sdm, slots, tcc, variable_precision
from cogscope.pages.memory.explorer.page import WheelExplorer

_PAGES: dict[str, type[WheelExplorer]] = {
    name: module.PAGE
    for module in (imm, mixture2p, mixture3p, sdm, slots, tcc, variable_precision)
    for name in module.PAGE.models.values()
}


def caption(model: Model, parameter: Parameter) -> tuple[Html, str]:
    """A slider's label and note. A model that is not listed here gives its parameter's own."""
    page, name = _PAGES.get(model.name, WheelExplorer), parameter.name
    label = join(page.labels.get(name, parameter.label), " ", h("code", name))
    return label, page.meanings.get(name, parameter.meaning)
