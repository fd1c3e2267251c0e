"""The results page gives intervals from as few as ten trials. They must still be honest."""

import numpy as np
import pytest

from cogscope.inference.fits import Fits
from cogscope.memory.models import get_model
from cogscope.memory.simulation import simulate
from cogscope.memory.task.design import Design
from cogscope.numerics.jobs import finish
from cogscope.numerics.streams import Stream
from cogscope.pages.memory.colour_task.review import FEWEST

RUNS = 300


@pytest.mark.parametrize("count", [FEWEST, Design().trials])
@pytest.mark.parametrize(
    ("size", "p_mem", "p_nt", "kappa"), [(1, 0.98, 0, 25), (3, 0.82, 0.08, 12), (6, 0.5, 0.2, 7)]
)
def test_intervals_hold_the_truth_about_as_often_as_they_say(count, size, p_mem, p_nt, kappa):
    model, truth = get_model("mixture3p"), {"p_mem": p_mem, "p_nt": p_nt, "kappa": kappa}
    trials = simulate(model, truth, np.full(count * RUNS, size), Stream(size))
    trials = trials._replace(
        errors=np.radians(np.round(np.degrees(trials.errors))),
        groups={"participant": np.repeat(np.arange(RUNS), count)},
        resolution=np.radians(1),
    )
    fits = Fits(model, trials)
    finish(fits.estimating())
    finish(fits.profiling())
    truth["p_guess"] = 1 - p_mem - p_nt
    for name in truth.keys() - ({"p_nt"} if size == 1 else set()):
        low, high = np.array([cell.intervals[name] for cell in fits.cells]).T
        assert np.mean((low <= truth[name]) & (truth[name] <= high)) >= 0.92, name
