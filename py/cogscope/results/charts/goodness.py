"""The check of goodness of fit as a table, as figures and in words."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cogscope.figures import Figure, Mark, Points, Rects, Rows, Segments, categories, spanning
from cogscope.figures.tabular import number, p_text
from cogscope.figures.wording import counted
from cogscope.results.goodness import LEVEL, Goodness, predicted_quantile, root_gaps
from cogscope.results.naming import beside, cell_name
from cogscope.tables.table import Table

_MOST_CELLS = 32  # in a figure


def goodness_table(checks: Mapping[str, Goodness]) -> Table:
    """For each model, a row for all its trials, and then one for each cell if there are several."""
    rows = []
    for name, check in checks.items():
        columns = {
            "trials": np.append(check.trials.sum(), check.trials).tolist(),
            "discrepancy": check.discrepancies[0].tolist(),
            "simulated_median": check.simulated(0.5).tolist(),
            "simulated_limit": check.simulated(1 - LEVEL).tolist(),
            "p": check.p.tolist(),
            "p_holm": [None, *check.adjusted.tolist()],
        }
        keys = [dict.fromkeys(check.cells[0]), *(check.cells if check.cells[1:] else ())]
        for place, key in enumerate(keys):
            own: dict[str, Any] = {"model": name, "scope": "cell" if place else "all"}
            row = beside(key, own | {column: each[place] for column, each in columns.items()})
            rows.append(own | row)
    return Table.from_rows(rows)


def verdict(name: str, check: Goodness) -> str:
    p = float(check.p[0])
    numbers = (
        f"the discrepancy is {number(check.discrepancies[0, 0], 0)}, against about "
        f"{number(check.simulated(0.5)[0], 0)} in studies simulated from the model ({p_text(p)})"
    )
    if p >= LEVEL:
        return (
            f"These {counted(int(check.trials.sum()), 'trial')} show no misfit of “{name}”: "
            f"{numbers}. That does not prove the model right."
        )
    cells = ""
    if check.cells[1:] and (failed := int((check.adjusted < LEVEL).sum())):
        worst = cell_name(check.cells[int(check.p[1:].argmin())])
        cells = f" The misfit shows in {failed} of {len(check.cells)} cells, most clearly {worst}."
    return f"These data depart from “{name}”: {numbers}.{cells} {_largest_gap(check)}"


def _largest_gap(check: Goodness) -> str:
    """Over all cells, or in one of them if that is clearer: gaps in different cells may cancel."""
    observed, expected = (
        np.vstack([counts[0].sum(axis=0), counts[0]]) for counts in (check.observed, check.expected)
    )
    gaps = np.abs(root_gaps(observed, expected))
    cell, place = divmod(int(gaps.argmax()), gaps.shape[1])
    where = f" for {cell_name(check.cells[cell - 1])}" if cell else ""
    return (
        f"The clearest gap is at “{_bin_names(check)[place]}”{where}, with "
        f"{counted(round(observed[cell, place]), 'response')} where the model expects about "
        f"{number(expected[cell, place], 0)}."
    )


def _bin_names(check: Goodness) -> list[str]:
    return [f"{each.quantity}: {label}" for each in check.binnings for label in each.labels]


def goodness_figure(name: str, check: Goodness) -> Figure:
    """Each discrepancy as a multiple of the model's usual one, with the range that it allows."""
    shown = np.zeros(1, int)
    if check.cells[1:]:
        shown = np.append(shown, 1 + np.sort(np.argsort(check.p[1:])[:_MOST_CELLS]))
    names = ["All trials", *map(cell_name, check.cells)]
    labels = [names[place][:1].upper() + names[place][1:] for place in shown[::-1]]
    usual = np.maximum(check.simulated(0.5), 1e-9)
    real, limit = (
        (v / usual)[shown[::-1]] for v in (check.discrepancies[0], check.simulated(1 - LEVEL))
    )
    failed = (np.append(check.p[0], check.adjusted) < LEVEL)[shown[::-1]]
    rows = np.arange(len(shown))
    marks: list[Mark] = [
        Rects(0.0, limit, rows - 0.3, rows + 0.3, "grey", "95% of simulated studies", 0.3),
        Segments(1, -0.5, 1, len(rows) - 0.5, "grey", dash="dotted"),
    ]
    for own, colour, series, shape in (
        (~failed, "blue", "Data", "circle"),
        (failed, "red", "Data, with significant misfit (Holm)", "diamond"),
    ):
        if own.any():
            marks.append(Points(real[own], rows[own], colour, series, shape, 4.5))
    x = spanning(np.append(real, limit), "Discrepancy ÷ that of a typical simulation", zero=True)
    summary = verdict(name, check)
    if len(check.cells) > _MOST_CELLS:
        summary += f" The {_MOST_CELLS} cells that fit worst are drawn."
    table: list[Rows] = [
        {"series": "Data", "Cell": labels[::-1], x.label: real[::-1], "95% limit": limit[::-1]}
    ]
    height, y = 60 + 24 * len(rows), categories(labels, quantity="Cell")
    return Figure(f"Goodness of fit: {name}", x, y, marks, summary, height, table=lambda: table)


def bins_figure(name: str, check: Goodness) -> Figure:
    """Where the misfit lies: observed minus expected counts in every bin, over all cells."""
    gaps = (check.observed - check.expected).sum(axis=1)[:, ::-1] * (100 / check.trials.sum())
    labels = _bin_names(check)[::-1]
    low, high = (predicted_quantile(gaps[1:], share) for share in (LEVEL / 2, 1 - LEVEL / 2))
    rows = np.arange(len(labels))
    marks: list[Mark] = [
        Rects(low, high, rows - 0.3, rows + 0.3, "grey", "95% of simulated studies", 0.3),
        Segments(0, -0.5, 0, len(rows) - 0.5, "grey", dash="dotted"),
        Points(gaps[0], rows, "blue", "Data", radius=4.5),
    ]
    x = spanning([low, high, gaps[0]], "Observed minus expected (% of trials)", zero=True)
    columns = {"Bin": labels, x.label: gaps[0], "low": low, "high": high}
    table: list[Rows] = [{"series": "Data"} | {n: values[::-1] for n, values in columns.items()}]
    y, height = categories(labels, quantity="Bin"), 60 + 24 * len(rows)
    title = f"Data minus prediction: {name}"
    return Figure(title, x, y, marks, _largest_gap(check), height, table=lambda: table)
