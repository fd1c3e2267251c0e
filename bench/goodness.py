"""How often the 5% check of goodness of fit rejects true and wrong models, and its speed."""

import numpy as np

from bench.native import seconds
from cogscope.memory import get_model, simulate
from tests.results.test_goodness import MIXTURE, check

SWAPS = {"p_mem": 0.6, "p_nt": 0.2, "kappa": 8}
NO_SWAPS = {"p_mem": 0.95, "p_nt": 0, "kappa": 8}
VARIABLE = {"kappa": 10, "tau": 15}
# What is simulated, people, trials a cell, what is fitted, its formulas, and the studies.
TRUE = {
    "one person": ("mixture2p", MIXTURE, 1, 100, "mixture2p", (), 300),
    "20 trials a cell": ("mixture2p", MIXTURE, 20, 20, "mixture2p", (), 300),
    "p_nt at 0": ("mixture3p", NO_SWAPS, 8, 30, "mixture3p", (), 200),
    "a formula": ("mixture2p", MIXTURE, 6, 40, "mixture2p", ["kappa ~ 1"], 200),
}
WRONG = {
    "swaps": ("mixture3p", SWAPS, 10, 100, "mixture2p", (), 30),
    "variable precision": ("variable_precision", VARIABLE, 10, 100, "mixture2p", (), 30),
}


def study(name, values, people, trials, seed=0):
    """Two set sizes, and people who differ in precision."""
    random, who = np.random.default_rng(seed), np.repeat(np.arange(people), 2 * trials)
    values = values | {"kappa": values["kappa"] * np.exp(random.normal(0, 0.3, people))[who]}
    made = simulate(get_model(name), values, np.tile(np.repeat([2, 6], trials), people), random)
    return made._replace(groups={"participant": who})


def rejected(scenario):
    *design, model, formulas, studies = scenario
    p = [check(model, study(*design, seed), formulas, seed).p[0] for seed in range(studies)]
    return 100 * np.mean(np.less(p, 0.05))


def run(bench):
    trials = study("mixture3p", SWAPS, 20, 300)
    taken = seconds(lambda: check("mixture3p", trials), repeats=1)
    bench.report("mixture3p, 20 people and 12,000 trials", taken, "s")
    for name, scenario in TRUE.items():
        bench.report(f"True model rejected: {name}", rejected(scenario), "%", at_most=8)
    for name, scenario in WRONG.items():
        bench.report(f"mixture2p rejected: {name}", rejected(scenario), "%", at_least=80)
