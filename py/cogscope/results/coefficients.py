"""Each person's coefficients, on the link scale."""

from typing import Any

from cogscope.inference.formula_fits import FormulaFits, formula_fits
from cogscope.numerics.jobs import Job, Progress, stage
from cogscope.results.naming import beside
from cogscope.results.study import Study
from cogscope.tables.table import Table


def with_coefficients(study: Study, label: str, intervals: bool = False) -> Job[FormulaFits]:
    """A fit without formulas has none, so it is made again with its default cells as terms."""
    if isinstance(fits := study.fits[label], FormulaFits):
        return fits
    again = yield from formula_fits(study.variant(label).specification, study.trials, study.by)
    again.label = label
    yield from stage(again.estimating(), 0, 0.3 if intervals else 1)
    if intervals:
        yield from stage(again.profiling(), 0.3, 1)
    return again


def coefficients_table(study: Study) -> Job[Table]:
    """One row for each person and coefficient. With several models, a `model` column is first."""
    found, intervals = [], study.plan.intervals
    for done, label in enumerate(study.fits):
        span = done / len(study.fits), (done + 1) / len(study.fits)
        found.append((yield from stage(with_coefficients(study, label, intervals), *span)))
    columns = [n for n in study.columns if any(n in fits.people[0].key for fits in found)]
    rows = []
    for fits in found:
        first = {"model": fits.label} if len(study.plan.variants) > 1 or study.factor_tests else {}
        names = {p.name: p.linked_name or p.name for p in fits.model.parameters}
        for person in fits.people:
            key = {name: person.key.get(name) for name in columns}
            unconverged = not all(cell.converged for cell in person.cells)
            for each in person.coefficients:
                own: dict[str, Any] = {"parameter": names[each.parameter], "term": each.term}
                own |= {"link": fits.model.links[each.parameter].name, "estimate": each.estimate}
                own |= {"low": each.low, "high": each.high} if intervals else {}
                flags = ["not converged" * unconverged, each.flag]
                flags.append("interval not converged" * (not each.converged))
                own["flags"] = "; ".join(filter(None, flags))
                rows.append(first | beside(key, first | own))
            yield Progress(1, "Collecting the coefficients")
    return Table.from_rows(rows)
