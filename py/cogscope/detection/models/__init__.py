"""The models by name. Each file holds one model and is imported only when that is asked for."""

from typing import Any

from cogscope.modelling.lab import Lab

LAB = Lab(
    "detection",
    "Signal detection",
    {
        "sdt_yn": "models.sdt_yn.SdtYn",
        "sdt_rating": "models.sdt_rating.SdtRating",
        "sdt_mafc": "models.sdt_mafc.SdtMafc",
        "sdt_ranking": "models.sdt_ranking.SdtRanking",
    },
)
MODEL_NAMES = tuple(LAB.models)


def get_model(name: str, **settings: float | str) -> Any:
    """A model, with any of its `fixed` parameters and `choices` set."""
    return LAB.model(name, **settings)
