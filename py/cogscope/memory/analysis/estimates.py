"""The table of estimates, and their averages over participants."""

import math
from typing import Any

import numpy as np

from cogscope.inference.cell import CellFit
from cogscope.inference.fits import Fits
from cogscope.memory.analysis.design import Design, Measure
from cogscope.memory.analysis.naming import beside
from cogscope.memory.analysis.study import Study, usable
from cogscope.numerics.jobs import Job, Progress
from cogscope.numerics.links import LOG
from cogscope.tables.table import Table

_QUALITY = ("log_likelihood", "aic", "bic", "aicc", "n_parameters")
_NONE = (math.nan, math.nan)


def quantities(fits: Fits) -> list[str]:
    """The model's parameters, then what follows from them."""
    derived = dict.fromkeys(name for cell in fits.cells if usable(cell) for name in cell.derived)
    return [*(parameter.name for parameter in fits.model.parameters), *derived]


def estimate(cell: CellFit, name: str) -> float:
    return {**cell.derived, **cell.values}.get(name, math.nan) if usable(cell) else math.nan


def estimates_table(study: Study) -> Job[Table]:
    """One row a cell. With several models, a `model` column comes first."""
    names = dict.fromkeys(name for fits in study.fits.values() for name in quantities(fits))
    cells = [(model, cell) for model, fits in study.fits.items() for cell in fits.cells]
    factors = [name for name in study.factors if any(name in cell.key for _, cell in cells)]
    rows = []
    for model, cell in cells:
        results: dict[str, Any] = {"n": cell.n}
        for name in names:
            results[name] = estimate(cell, name)
            if study.plan.intervals:
                results[f"{name}_low"], results[f"{name}_high"] = cell.intervals.get(name, _NONE)
        results |= {name: getattr(cell, name) if usable(cell) else None for name in _QUALITY}
        results["flags"] = "; ".join(cell.all_flags) if usable(cell) else "not fitted"
        first = {"model": model} if len(study.plan.models) > 1 else {}
        rows.append(first | beside({name: cell.key.get(name) for name in factors}, first | results))
        yield Progress(len(rows) / len(cells), "Collecting the estimates")
    return Table.from_rows(rows)


def measures(fits: Fits) -> list[Measure]:
    """Each quantity over the cells."""
    on_logs = [parameter.name for parameter in fits.model.parameters if parameter.link is LOG]
    found = []
    for name in quantities(fits):
        values = np.array([estimate(cell, name) for cell in fits.cells])
        source = "kappa" if name == "sd_degrees" else name
        flags = np.array([cell.flags.get(source, "") for cell in fits.cells])
        ends = np.array([cell.intervals.get(name, _NONE) for cell in fits.cells])
        log, probability = source in on_logs, name.startswith("p_")
        found.append(
            Measure(name, values, log, ends, probability, flags == "unidentified", flags == "bound")
        )
    return found


def means_table(study: Study) -> Job[Table]:
    rows = []
    for model, fits in study.fits.items():
        design = Design([cell.key for cell in fits.cells])
        for measure in measures(fits):
            for mean in (yield from design.averaging(measure)):
                results = {"model": model, "parameter": measure.name, "participants": mean.people}
                results |= {"mean": mean.mean, "mean_low": mean.low, "mean_high": mean.high}
                results["kind"] = "median" if measure.log else "arithmetic"
                key = {n: mean.key.get(n) for n in study.factors if n != "participant"}
                rows.append({"model": model, "parameter": measure.name} | beside(key, results))
    return Table.from_rows(rows)
