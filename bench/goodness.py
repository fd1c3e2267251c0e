"""How often the 5% check of goodness of fit rejects true and wrong models, and its speed."""

import numpy as np

from bench.native import seconds
from tests.results.test_goodness import MIXTURE, check, study

STUDIES = 300
SWAPS = {"p_mem": 0.6, "p_nt": 0.2, "kappa": 8}
# What is simulated, people, trials a cell, what is fitted, and its formulas.
TRUE = {
    "one person": ("mixture2p", MIXTURE, 1, 100, "mixture2p", ()),
    "20 trials a cell": ("mixture2p", MIXTURE, 20, 20, "mixture2p", ()),
    "p_nt at 0": ("mixture3p", {"p_mem": 0.95, "p_nt": 0, "kappa": 8}, 8, 30, "mixture3p", ()),
    "a formula": ("mixture2p", MIXTURE, 6, 40, "mixture2p", ["kappa ~ 1"]),
}
WRONG = {
    "swaps": ("mixture3p", SWAPS, 10, 100, "mixture2p", ()),
    "variable precision": (
        "variable_precision",
        {"kappa": 10, "tau": 15},
        10,
        100,
        "mixture2p",
        (),
    ),
}


def rejected(scenario, studies):
    *design, model, formulas = scenario
    p = [check(model, study(*design, seed), formulas, seed).p[0] for seed in range(studies)]
    return 100 * np.mean(np.less(p, 0.05))


def run(bench):
    trials = study("mixture3p", SWAPS, 20, 300)
    taken = seconds(lambda: check("mixture3p", trials), repeats=1)
    bench.report("mixture3p, 20 people and 12,000 trials", taken, "s")
    for name, scenario in TRUE.items():
        bench.report(f"True model rejected: {name}", rejected(scenario, STUDIES), "%", at_most=8)
    for name, scenario in WRONG.items():
        bench.report(f"mixture2p rejected: {name}", rejected(scenario, 30), "%", at_least=80)
