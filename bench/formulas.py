"""Fits with formulas, natively and in the browser, against SciPy on the same likelihood."""

import numpy as np
from scipy import optimize

from bench.fitting import IN_BROWSER, send
from bench.native import seconds
from cogscope.inference.likelihood import Likelihood
from cogscope.inference.regression import Layout
from cogscope.modelling.cells import Cells
from cogscope.numerics.jobs import finish
from tests.browser.tab import python
from tests.inference.test_formula_fits import FORMULAS, fit, study, total
from tests.portable.memory_fits import published

OBERAUER = (
    "p_mem ~ set_size; p_nt ~ set_size; kappa ~ set_size",
    "kappa ~ log(set_size)",
    "p_mem ~ log(set_size); p_nt ~ 1; kappa ~ log(set_size)",
)
_TIMED = """
from cogscope.inference.formula_fits import fits_for
from cogscope.modelling.specification import specify
from cogscope.numerics.jobs import finish

def timed(formulas):
    marks = [time.perf_counter()]
    fits = finish(fits_for(specify(get_model("mixture3p"), formulas), trials))
    marks += [time.perf_counter() for _ in fits.estimating()]
    estimated = marks[-1]
    marks += [time.perf_counter() for _ in fits.profiling()]
    return f"{estimated - marks[0]} {marks[-1] - estimated} {np.diff(marks).max()}"
"""


def with_scipy(fits, person):
    """L-BFGS-B from one start, in our coordinates, with our likelihood prepared once."""
    model, data, (rows, owners, _) = fits.model, fits.trials, fits.predictors.patterns
    search, people = model.search(model, data), np.zeros(1, int)
    layout = Layout(fits.specification, fits.predictors.of, [person.patterns], search)
    own = np.isin(owners, person.patterns)
    cells = Cells(rows[own], owners[own] - person.patterns[0], len(person.patterns))
    likelihood = finish(Likelihood.preparing(model, data, cells))
    start = model.to_link(search.points[1])
    found = optimize.minimize(
        lambda point: -finish(likelihood.scoring(*layout.values(people, point[None]))).sum(),
        np.array([start[name] for name in layout.names])[layout.which],
        method="L-BFGS-B",
        bounds=np.concatenate(layout.box(people)).T,
    )
    return -found.fun


def oberauer(bench):
    trials, tab = published(bench.reference, "oberauer_lin_2017"), bench.visit("index.html")
    tab.evaluate("cogscope.need('more', 'files').then(() => {})")
    python(tab, IN_BROWSER + _TIMED)
    send(tab, trials)
    few = trials.select(trials.groups["participant"] % 5 == 1)  # SciPy would take minutes for all
    for formulas in OBERAUER:
        whole = seconds(lambda f=formulas: fit("mixture3p", f, trials))
        fits, best = fit("mixture3p", formulas, few), []
        ours = seconds(lambda f=formulas: fit("mixture3p", f, few))
        peer = seconds(lambda f=fits, b=best: b.extend(with_scipy(f, p) for p in f.people), 1)
        gaps = [theirs - total(p.cells) for theirs, p in zip(best, fits.people, strict=True)]
        bench.report(f"{formulas} ({len(fits.people[0].coefficients)} each)", 1000 * whole, "ms")
        bench.report("  times faster than SciPy, on every fifth person", peer / ours, at_least=10)
        bench.report("  most that SciPy's log-likelihood beats ours by", max(gaps), at_most=0.001)
        estimates, intervals, step = map(float, python(tab, f"timed({formulas!r})").split())
        bench.report("  in the browser", estimates, "s", at_most=2)
        bench.report("  its intervals", intervals, "s")
        bench.report("  longest step", 1000 * step, "ms", at_most=100)


def run(bench):
    if bench.reference:
        oberauer(bench)
    small, large = (study(count) for count in (10, 100))
    times = [seconds(lambda t=t: fit("mixture3p", FORMULAS, t), 1) for t in (small, large)]
    bench.report("A number that varies by trial, 6,000 trials", 1000 * times[0], "ms")
    bench.report("  60,000 trials against those", times[1] / times[0], at_most=12)
