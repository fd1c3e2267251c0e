"""Simulated studies with known effects, and how often each term comes out significant."""

from collections import Counter

import numpy as np
from scipy.special import expit

from cogscope.inference.formula_fits import fits_for
from cogscope.memory import get_model, simulate
from cogscope.modelling.specification import specify
from cogscope.numerics.jobs import finish
from cogscope.numerics.streams import Stream
from cogscope.results.group_model import group_model
from cogscope.results.person_values import person_values, terms_to_test

CROSSED = "age * cue * set_size + span * cue"


def study(name, people, trials=20, seed=1, p_mem=None, kappa=None, sizes=(3, 4, 6), rare=None):
    """Age and span differ between people; cue, set size and delay within them.

    `p_mem` and `kappa` turn the columns into an effect on the link scale. People differ in their
    averages and in their effects. `rare` is the count of trials in a cell with an invalid cue.
    """
    random = np.random.default_rng(seed)
    cells = [(size, cue) for size in sizes for cue in ("invalid", "valid")]
    counts = [rare or trials if cue == "invalid" else trials for _, cue in cells]
    cell = np.tile(np.repeat(np.arange(len(cells)), counts), people)
    person = np.repeat(np.arange(people), sum(counts))
    set_sizes, cue = (np.array(column)[cell] for column in zip(*cells, strict=True))
    groups = {
        "participant": person,
        "age": np.where(person % 2, "old", "young"),
        "cue": cue,
        "span": random.normal(5, 1, people).round(3)[person],
        "delay": random.uniform(0, 2, people * sum(counts)).round(2),
    }

    def linked(mean, spread, effect=None):
        own = random.normal(mean, spread, (people, 1)) + random.normal(0, 0.1, (people, len(cells)))
        return own[person, cell] + (effect(groups | {"set_size": set_sizes}) if effect else 0)

    values = {"p_mem": expit(linked(0.5, 0.5, p_mem)), "kappa": np.exp(linked(2.1, 0.3, kappa))}
    if name == "mixture3p":
        values["p_nt"] = expit(linked(-2.4, 0.3)) * (set_sizes > 1)
        values["p_mem"] = np.minimum(values["p_mem"], 1 - values["p_nt"])
    return simulate(get_model(name), values, set_sizes, Stream(seed))._replace(groups=groups)


def fitted(name, trials, right=None, by=None, formulas=()):
    """`right` is every parameter's formula."""
    model = get_model(name)
    formulas = [f"{p.name} ~ {right}" for p in model.parameters] if right else formulas
    fits = finish(fits_for(specify(model, formulas), trials, by))
    finish(fits.estimating())
    return fits


def rejection_rates(fits, young, old, studies, seed=1):
    """For each parameter and term, over studies that draw their people from these fits."""
    random, rejected = np.random.default_rng(seed), Counter()
    for name, terms in terms_to_test(fits).items():
        pool = person_values(fits, name, terms)
        half, everywhere = len(pool.people) // 2, np.ones(pool.values.shape[1], bool)
        for _ in range(studies):
            chosen = np.zeros((half, 2), bool)
            for group, count in enumerate((young, old)):
                chosen[random.choice(half, count, replace=False), group] = True
            analysis = group_model(pool.select(chosen.ravel(), everywhere)).analysis
            for term in analysis.terms[1:]:
                rejected[name, ":".join(term)] += analysis.test(term).p < 0.05
    return {key: count / studies for key, count in rejected.items()}


def cued(size):
    return lambda columns: size * (columns["cue"] == "valid")
