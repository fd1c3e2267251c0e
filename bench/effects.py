"""How often the 5% tests of effects reject, in simulated studies with 20 trials a cell."""

from tests.results.simulated_studies import CROSSED, cued, fitted, rejection_rates, study

POOL, STUDIES = 2000, 1000  # each study draws its people from one pool of fitted people
BY = ["participant", "age", "cue", "set_size"]
_SHARES = ("p_mem", "p_guess")


def _main_effects(columns):
    return cued(0.5)(columns) - 0.5 * (columns["age"] == "old")


# The simulation, the fit, the sizes of the two groups, and the effects that are real.
SCENARIOS = {
    "no effect": ({}, {"right": CROSSED}, [(12, 12)], []),
    "default cells": ({}, {"by": BY}, [(4, 4), (8, 24)], []),
    "slope on delay": ({"sizes": [4]}, {"right": "age * cue + age * delay"}, [(12, 12)], []),
    "cue changes p_mem": (
        {"p_mem": cued(0.6), "sizes": [4]},
        {"by": BY},
        [(12, 12)],
        [(name, "cue") for name in _SHARES],
    ),
    "cue changes kappa": (
        {"kappa": cued(0.5), "sizes": [4]},
        {"by": BY},
        [(12, 12)],
        [("kappa", "cue")],
    ),
    "age and cue change p_mem": (
        {"p_mem": _main_effects, "sizes": [4]},
        {"by": BY},
        [(12, 12)],
        # Additive in the log odds of p_mem is not additive in those of what it leaves.
        [*((name, term) for name in _SHARES for term in ("age", "cue")), ("p_guess", "age:cue")],
    ),
    "20 trials against 80": ({"trials": 80, "rare": 20, "sizes": [4]}, {"by": BY}, [(12, 12)], []),
}


def run(bench):
    for name in ("mixture2p", "mixture3p"):
        for seed, (title, (truth, fit, groups, real)) in enumerate(SCENARIOS.items()):
            fits = fitted(name, study(name, POOL, seed=seed, **truth), **fit)
            for young, old in groups:
                rates = rejection_rates(fits, young, old, STUDIES)
                label = f"{name}, {title}, {young} + {old} people"
                null = {" ".join(key): 100 * rate for key, rate in rates.items() if key not in real}
                low, high = min(null, key=null.get), max(null, key=null.get)
                bench.report(f"{label}: lowest, {low}", null[low], "%", at_least=3)
                bench.report(f"{label}: highest, {high}", null[high], "%", at_most=7)
                for key in filter(rates.__contains__, real):
                    bench.report(f"{label}: real, {' '.join(key)}", 100 * rates[key], "%")
