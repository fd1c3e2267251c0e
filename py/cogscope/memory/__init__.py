"""Visual working memory: models of the colour-wheel task, their simulation and their fits."""

from typing import Any

from cogscope import lazy_name

_MODULES = {
    "MODEL_NAMES": "models",
    "get_model": "models",
    "Trials": "trials",
    "simulate": "simulation",
    "c_bessel2sqrtexp": "models.sdm",
    "c_sqrtexp2bessel": "models.sdm",
    "dmixture2p": "distributions",
    "rmixture2p": "distributions",
    "dmixture3p": "distributions",
    "rmixture3p": "distributions",
    "dimm": "distributions",
    "rimm": "distributions",
    "dsdm": "distributions",
    "rsdm": "distributions",
    "read_trials": "reading.sources",
    "fit": "analysis.fitting",
    "example": "analysis.examples",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    return lazy_name(__name__, _MODULES, name)


def __dir__() -> list[str]:
    return sorted(__all__)
