"""A planned detection experiment: yes/no answers, ratings, forced choices or ranks."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np

from cogscope.detection.models import MODEL_NAMES, get_model
from cogscope.detection.models.sdt_rating import N_RATINGS
from cogscope.detection.trials import CHOICES, RANKS, RATINGS, YES_NO, Counts
from cogscope.modelling.lab import Lab
from cogscope.modelling.model import Model
from cogscope.numerics.parameter import Parameter
from cogscope.numerics.streams import Random
from cogscope.planning.paradigm import CountParadigm, Levels
from cogscope.planning.scenario import Scenario

_SIGNALS = Parameter("signals", "Signal trials (%)", 50, (5, 95), (5, 95), step=1, whole=True)
_M = Parameter("Each number", "number of alternatives", 4, (2, 12), (2, 12), whole=True)
_ALTERNATIVES = Levels(
    "m", "Alternatives", (4,), _M, 4, "For example 2, 4, 8. They share the trials, and one fit."
)
# Each form's model and ending, the words for it, its settings, and what it frees.
_FORMS: tuple[tuple[str, str, str, dict[str, str], str], ...] = (
    ("sdt_yn", "logistic", "logistic", {"dist": "logistic"}, ""),
    ("sdt_rating", "uv", "unequal variance", {}, "sdratio"),
    ("sdt_rating", "gumbel", "Gumbel", {"dist": "gumbel_min"}, ""),
    ("sdt_rating", "dpsdt", "dual process", {"version": "dpsdt"}, "Ro"),
    ("sdt_mafc", "gumbel", "Gumbel", {"dist": "gumbel_max"}, ""),
    ("sdt_ranking", "normal", "normal", {"dist": "normal"}, ""),
    ("sdt_ranking", "uv", "unequal variance", {"dist": "normal"}, "sdratio"),
)
_TYPICAL = {"sdratio": (1.1, 1.5), "Ro": (-1.5, 0.0)}


class DetectionParadigm(CountParadigm):
    first_model = "sdt_yn"
    usual_rivals = (*MODEL_NAMES, *(f"{name}_{ending}" for name, ending, *_ in _FORMS))
    assumptions = (
        "Trials are counted for each person, signal and noise together. Thresholds follow the "
        "parsimonious rule. One criterion, or one number of alternatives in a forced choice, fits "
        "every distribution equally well, so those models tie."
    )

    def models(self, lab: Lab) -> dict[str, Model]:
        """Each kind of response has one model, so its forms are what a study tells apart."""
        models = {}
        for name, plain in super().models(lab).items():
            models[name] = plain
            for _, ending, words, settings, freed in (form for form in _FORMS if form[0] == name):
                model = copy.copy(get_model(name, **settings).freeing([freed]))
                model.name, model.title = f"{name}_{ending}", f"{model.title}, {words}"
                ranges = zip(model.parameters, model.typical, strict=True)
                model.typical = tuple(_TYPICAL.get(p.name, usual) for p, usual in ranges)
                models[model.name] = model
        return models

    def comparable(self, model: Model, other: Model) -> bool:
        return model.needs == other.needs

    def fields(self, model: Model) -> list[Parameter | Levels]:
        fields: dict[str, list[Parameter | Levels]] = {
            YES_NO: [_SIGNALS],
            RATINGS: [_SIGNALS, N_RATINGS],
        }
        return fields.get(model.needs[0], [_ALTERNATIVES])

    def alternatives(self, scenario: Scenario) -> list[Mapping[str, Any]]:
        return [{"m": (4,)}] if scenario.design.get("m") == (2,) else []

    def layout(self, scenario: Scenario, people: int, random: Random) -> Counts:
        kind, design, trials = scenario.model.needs[0], scenario.design, scenario.trials
        if kind in (CHOICES, RANKS):
            m, stimuli = np.tile(design["m"], people), np.ones(people * len(design["m"]))
            totals = np.diff(np.linspace(0, trials, len(design["m"]) + 1).round())
            categories = m.max() if kind == RANKS else 2
        else:
            signals = min(max(round(trials * design["signals"] / 100), 1), trials - 1)
            m, stimuli = None, np.tile([0, 1], people)
            totals, categories = np.array([trials - signals, signals]), design.get("n_ratings", 2)
        counts = np.zeros((stimuli.size, categories))
        counts[:, 0] = np.tile(totals, people)
        groups = {"participant": np.repeat(np.arange(people), totals.size)}
        return Counts.from_tables(kind, counts, stimuli, m, groups)


PLANNING = DetectionParadigm()
