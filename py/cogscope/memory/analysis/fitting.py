"""`cogscope.memory.fit`."""

from typing import Any

from cogscope.memory.models import LAB
from cogscope.results.results import Results, fit_in


def fit(data: Any, *arguments: Any, **choices: Any) -> Results:
    return fit_in(LAB, data, *arguments, **choices)


fit.__doc__ = fit_in.__doc__
