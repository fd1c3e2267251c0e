"""Signal detection: models of yes/no answers, ratings, forced choices and ranks."""

from typing import Any

from cogscope import lazy_name

_MODULES = {
    "MODEL_NAMES": "models",
    "get_model": "models",
    "Counts": "trials",
    "dsdt_yn": "distributions",
    "rsdt_yn": "distributions",
    "dsdt_rating": "distributions",
    "rsdt_rating": "distributions",
    "dsdt_mafc": "distributions",
    "rsdt_mafc": "distributions",
    "dsdt_ranking": "distributions",
    "rsdt_ranking": "distributions",
    "read_trials": "analysis",
    "fit": "analysis",
    "example": "examples",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    return lazy_name(__name__, _MODULES, name)


def __dir__() -> list[str]:
    return sorted(__all__)
