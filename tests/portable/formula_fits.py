"""A fit with formulas, with its intervals, on data that are simulated here."""

import numpy as np

from cogscope.inference.formula_fits import fits_for
from cogscope.memory.models import get_model
from cogscope.memory.simulation import simulate
from cogscope.modelling.specification import specify
from cogscope.numerics.jobs import finish
from cogscope.numerics.streams import Stream


def check_a_power_law_of_precision_is_recovered():
    model, sizes = get_model("mixture3p"), np.resize([1, 2, 4, 8], 4000)
    values = {"p_mem": 0.7, "p_nt": 0.1, "kappa": 30 * sizes**-0.8}
    trials = simulate(model, values, sizes, Stream(1))
    fits = finish(fits_for(specify(model, "p_mem ~ 1; p_nt ~ 1; kappa ~ log(set_size)"), trials))
    finish(fits.estimating())
    finish(fits.profiling())
    truths = np.log(0.7 / 0.2), np.log(0.1 / 0.2), np.log(30), -0.8
    for found, truth in zip(fits.people[0].coefficients, truths, strict=True):
        width = found.high - found.low  # about four standard errors
        assert found.low < found.estimate < found.high and abs(found.estimate - truth) < width < 0.8
