"""What the counts say without a fit: rates, the corrected d′ and c, and the area under the ROC."""

from collections.abc import Callable, Sequence

import numpy as np

from cogscope.detection.models.sdt_mafc import SdtMafc
from cogscope.detection.noise import NOISES
from cogscope.detection.trials import RANKS, Counts
from cogscope.modelling.cells import Cells
from cogscope.numerics.arrays import Array

ABOUT = (
    "Columns marked corrected or observed come straight from the counts. The corrected ones assume "
    "equal normal distributions, and add 0.5 to each count so that a rate of 0 or 1 has a finite "
    "value (the log-linear rule; Hautus, 1995)."
)


def tables_by(counts: Counts, codes: Array, rows: Array | slice = slice(None)) -> Array:
    """Of shape (codes, 2, categories): noise, then signal. There is a code for each of `rows`."""
    size = counts.categories
    places = (2 * codes + counts.stimuli[rows]) * size + counts.responses[rows]
    sums = np.bincount(places, counts.weights[rows], 2 * size * (codes.max(initial=-1) + 1))
    return sums.reshape(-1, 2, size)


def shares(tables: Array) -> Array:
    """Along the last axis, or NaN where there are no trials."""
    with np.errstate(invalid="ignore"):
        return tables / tables.sum(axis=-1, keepdims=True)


def roc_points(tables: Array) -> tuple[Array, Array]:
    """False-alarm and hit rates at each threshold, from the strictest."""
    with np.errstate(invalid="ignore"):
        sums = np.cumsum(tables[..., ::-1], axis=-1)
        rates = sums[..., :-1] / sums[..., -1:]
    return rates[..., 0, :], rates[..., 1, :]


def z_score(rates: Array) -> Array:
    """NaN for a rate of 0 or 1."""
    return _inverse(lambda z: NOISES["normal"].log_between(z[None]), rates)


def measures(counts: Counts, cells: Sequence[Array]) -> dict[str, Array]:
    if not cells:
        return {}
    rows, owners, _ = Cells.of(cells)
    tables = tables_by(counts, owners, rows)
    totals = np.where(tables.sum(axis=2) > 0, tables.sum(axis=2), np.nan)
    if counts.m is not None:
        right, m = tables[:, 1, 0 if counts.kind == RANKS else 1], counts.m[rows]
        firsts = np.array([counts.m[cell[0]] for cell in cells])
        mixed = np.bincount(owners, m != firsts[owners]) > 0
        rates = np.where(mixed, np.nan, (right + 0.5) / (totals[:, 1] + 1))
        d = _inverse(lambda d: SdtMafc().log_probabilities({"d": d}, {"m": firsts})[::-1], rates)
        return {"correct_observed": right / totals[:, 1], "d_corrected": d}
    # The middle rating of an odd scale counts half to each side.
    yes = tables @ np.clip(np.arange(counts.categories) + 1 - counts.categories / 2, 0, 1)
    alarms, hits = z_score((yes + 0.5) / (totals + 1)).T
    return {
        "hits_observed": yes[:, 1] / totals[:, 1],
        "false_alarms_observed": yes[:, 0] / totals[:, 0],
        "d_corrected": hits - alarms,
        "c_corrected": -(hits + alarms) / 2 + 0.0,
        "auc_observed": 0.5 + mann_whitney(tables)[0] / totals.prod(axis=1),
    }


def mann_whitney(tables: Array) -> tuple[Array, Array]:
    """U less its value by chance, and its variance then, with ties."""
    both, sizes = tables.sum(axis=-2), tables.sum(axis=-1)
    n = both.sum(axis=-1)
    centred = np.cumsum(both, axis=-1) - (both + n[..., None]) / 2
    spread = (both * centred**2).sum(axis=-1) / np.maximum(n * (n - 1), 1)
    return (tables[..., 1, :] * centred).sum(axis=-1), sizes.prod(axis=-1) * spread


def above_chance(counts: Counts, codes: Array) -> tuple[Array, Array]:
    """For each code, a score that guessing makes 0 on average, and its variance then."""
    if counts.m is None:
        # Weighted as van Elteren has it, so that a large cell does not drown the rest.
        tables = tables_by(counts, codes)
        (gain, variance), n = mann_whitney(tables), tables.sum(axis=(1, 2)) + 1
        return gain / n, variance / n**2
    m, score = counts.m, counts.responses
    gain, variance = score - 1 / m, (m - 1) / m**2
    if counts.kind == RANKS:
        gain, variance = (m - 1) / 2 - score, (m**2 - 1) / 12
    return np.bincount(codes, gain * counts.weights), np.bincount(codes, variance * counts.weights)


def _inverse(logs: Callable[[Array], Array], rates: Array) -> Array:
    """Where a rising probability meets each rate. `logs` has it and its complement, as logs."""
    inside = (rates > 0) & (rates < 1)
    wanted = np.where(inside, rates, 0.5)
    odds, x = np.log(wanted / (1 - wanted)), np.zeros(rates.shape)
    for _ in range(30):  # Newton's method, on the log odds, which are nearly straight
        here, near = (np.subtract(*logs(x + nudge)) - odds for nudge in (0, 1e-5))
        x = x - np.clip(1e-5 * here / (near - here), -2, 2)
        if np.all(np.abs(here) < 1e-9):
            break
    return np.where(inside, x, np.nan)
