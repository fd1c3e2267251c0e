"""Fits of published data against the best likelihoods that mixtur and other searches found."""

import numpy as np

from cogscope.inference.fits import Fits
from cogscope.memory.models import get_model
from cogscope.memory.trials import Trials
from cogscope.numerics.circular import grid_step, wrap
from cogscope.numerics.jobs import finish
from tests.portable.files import records

MODELS = {"2_component": "mixture2p", "3_component": "mixture3p"}


def published(reference, name):
    """A published data set, read here so that these checks rest on the fitter alone."""
    rows = records(reference / "data" / f"{name}.csv")
    columns = {
        key: np.array([row[key].replace("NA", "nan") for row in rows], float) for key in rows[0]
    }

    def stacked(prefix):
        return np.array([columns[key] for key in columns if key.startswith(prefix)]).T

    groups = {"participant": columns["ID" if "ID" in columns else "id"].astype(int)}
    if "duration" in columns:
        groups["duration"] = columns["duration"].astype(int)
    if "dev_rad" in columns:
        errors, offsets, distances = columns["dev_rad"], stacked("col_nt"), stacked("dist_nt")
    else:
        unit = np.pi / 180 if columns["target"].max() > 7 else 1
        errors = wrap((columns["response"] - columns["target"]) * unit)
        offsets, distances = (stacked("non_target") - columns["target"][:, None]) * unit, None
    sizes = columns["set_size"].astype(int)
    return Trials(errors, sizes, offsets, distances, groups, resolution=grid_step(errors))


def compared(reference, name):
    """Each row of a table of reference fits, with our fit of the same cell."""
    trials, fitted = published(reference, name), {}
    for row in records(reference / "memory" / f"fits_{name}.csv"):
        wanted = {"participant": row["id"], "set_size": row["set_size"]}
        wanted["duration"] = row.get("condition", "all")
        key = {column: int(level) for column, level in wanted.items() if level != "all"}
        design = (MODELS.get(row["model"], row["model"]), *key)
        if design not in fitted:
            settings = {"averaging": "kappa"} if design[0] == "slots_averaging" else {}
            fits = Fits(get_model(design[0], **settings), trials, list(key))
            finish(fits.estimating())
            fitted[design] = {tuple(cell.key.values()): cell for cell in fits.cells}
        yield row, fitted[design][tuple(key.values())]


def reaches_every_best(reference, name, count):
    pairs = list(compared(reference, name))
    assert len(pairs) == count
    for row, cell in pairs:
        assert cell.n == int(row["n"])
        assert -0.001 <= cell.log_likelihood - float(row["best_LL"]) < 0.001, (row, cell)
        assert cell.converged, (row, cell)
        assert cell.n_parameters == int(row.get("n_parameters", cell.n_parameters))


def check_the_bays_fits(reference):
    reaches_every_best(reference, "bays2009_full", 480)


def check_the_oberauer_fits(reference):
    reaches_every_best(reference, "oberauer_2017", 342)


def check_the_interference_and_signal_fits(reference):
    reaches_every_best(reference, "oberauer_lin_2017", 684)
