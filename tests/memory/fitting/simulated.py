import numpy as np

from cogscope.inference.fits import Fits
from cogscope.memory import get_model, simulate
from cogscope.numerics.jobs import finish
from cogscope.numerics.streams import Stream

# Values away from every bound.
TYPICAL = {
    "mixture2p": {"p_mem": 0.7, "kappa": 8},
    "mixture3p": {"p_mem": 0.6, "p_nt": 0.2, "kappa": 10},
    "imm_abc": {"c": 3, "a": 0.4, "kappa": 10},
    "imm_bsc": {"c": 3, "s": 1.2, "kappa": 10},
    "imm_full": {"c": 4, "a": 0.5, "s": 1.5, "kappa": 12},
    "sdm": {"c": 4, "kappa": 4},
    "slots": {"K": 2.8, "kappa": 10},
    "slots_averaging": {"K": 2.8, "kappa": 6},
    "variable_precision": {"kappa": 10, "tau": 12},
    "tcc": {"d": 2.5},
}


def people(name, count, n, values=None, seed=1):
    """`count` participants of `n` trials each, at the set sizes that suit the model."""
    model = get_model(name)
    sizes = np.tile(np.resize([1, 2, 4, 6] if model.spans_set_sizes else [4], n), count)
    trials = simulate(model, values or TYPICAL[name], sizes, Stream(seed))
    return trials._replace(groups={"participant": np.repeat(np.arange(count), n)})


def fitted(name, trials, by=None, intervals=False):
    fits = Fits(get_model(name), trials, by)
    finish(fits.estimating())
    if intervals:
        finish(fits.profiling())
    return fits.cells
