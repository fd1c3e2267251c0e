"""The colour task's settings, and their controls."""

from typing import Any

from cogscope.figures.html import Html
from cogscope.memory.task.design import LARGEST_SET, MOST_TRIALS, Design
from cogscope.numerics.parameter import Parameter
from cogscope.pages.kit.controls import control, number_field
from cogscope.pages.kit.fields import Choice, Numbers
from cogscope.pages.runs.design_page import DesignPage
from cogscope.pages.runs.settings import Settings, whole_number

_USUAL = Design()
_SIZE = Parameter("Each set size", "", 1, (1, LARGEST_SET), (1, LARGEST_SET), whole=True)
_NUMBERS = (
    whole_number(_USUAL, "trials", "Trials at each set size", 1, MOST_TRIALS),
    whole_number(_USUAL, "practice", "Practice trials", 0, 50),
    whole_number(_USUAL, "fixation", "Fixation (ms)", 100, 10_000),
    whole_number(_USUAL, "exposure", "Exposure (ms)", 10, 10_000),
    whole_number(_USUAL, "delay", "Delay (ms)", 0, 60_000),
    whole_number(_USUAL, "separation", "Minimum separation (°)", 0, 180),
)


def _design(set_sizes: tuple[int, ...], **others: Any) -> Design:
    return Design(set_sizes=tuple(sorted(set_sizes)), **others)


SETTINGS = Settings(
    _design,
    Choice("feature", "Remember", "colour", {"colour": "Colours", "orientation": "Orientations"}),
    (Numbers("set_sizes", "Set sizes", _USUAL.set_sizes, _SIZE, LARGEST_SET), *_NUMBERS),
    version="1",
)


def settings_form(page: DesignPage) -> Html:
    sizes = control(page, "set_sizes", note=f"From 1 to {LARGEST_SET}, with commas between them.")
    numbers = (number_field(page, field.name) for field in _NUMBERS)
    return page.settings_form((control(page, "feature"), sizes), numbers)
