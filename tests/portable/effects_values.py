"""Effects across people and within-person error bars, against closed forms."""

import numpy as np

from cogscope.inference.fits import Fits
from cogscope.memory import get_model, simulate
from cogscope.numerics.jobs import finish
from cogscope.numerics.streams import Stream
from cogscope.results.charts.models import parameter_figures
from cogscope.results.effects import finding_effects
from cogscope.results.effects_text import effects_section
from cogscope.results.error_bars import WITHIN


def check_an_effect_of_two_levels_is_a_paired_t_test():
    model, sizes = get_model("mixture2p"), np.resize([2, 4], 1600)
    trials = simulate(model, {"p_mem": 0.8, "kappa": 24 / sizes}, sizes, Stream(1))
    fits = Fits(model, trials._replace(groups={"participant": np.repeat(np.arange(8), 200)}))
    finish(fits.estimating())
    changes = np.diff(np.log([cell.values["kappa"] for cell in fits.cells]))[::2]
    found = finish(finding_effects(fits)).parameters[1].tests["set_size",]
    assert abs(found.f / (8 * changes.mean() ** 2 / changes.var(ddof=1)) - 1) < 1e-9
    assert "It falls from" in finish(effects_section(fits))
    assert all(WITHIN in figure.summary for figure in finish(parameter_figures(fits)).values())
