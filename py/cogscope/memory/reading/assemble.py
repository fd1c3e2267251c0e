"""Sifted sheets become one set of trials, in radians and relative to the target."""

from typing import NamedTuple

import numpy as np

from cogscope.memory.reading.coding import Sample, decode
from cogscope.memory.reading.evidence import thinned
from cogscope.memory.reading.options import Unit
from cogscope.memory.reading.places import Ring
from cogscope.memory.reading.rows import Part
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN
from cogscope.numerics.jobs import Job, Progress

_ROWS_A_STEP = 8_000
_SAMPLE = 4_000


class Pooled(NamedTuple):
    """The kept rows of all sheets, in radians. Errors and items are as the files code them."""

    errors: Array
    targets: Array | None
    set_sizes: Array | None
    items: Array | None
    distances: Array | None
    files: Array  # each trial's place among the sheets
    indices: Array  # and among its sheet's rows

    def sample(self) -> Sample:
        assert self.items is not None and self.set_sizes is not None
        rows = thinned(np.flatnonzero(self.set_sizes > 1), _SAMPLE)
        targets = None if self.targets is None else self.targets[rows]
        return Sample(self.errors[rows], targets, self.items[rows])


def drop_off_the_wheel(part: Part, unit: Unit) -> Job[None]:
    """Angles need not be wrapped, but beyond two turns they are codes such as 999."""
    used = dict(zip(part.columns.non_targets, part.used, strict=True))
    for column in part.columns.angles:
        yield Progress(1, "Testing the unit")
        outside = used.get(column, True) & (np.abs(part.sheet.numbers(column)) > 2 * unit.turn)
        part.sieve.drop(outside, f"an angle is too large for {unit.label}", column)


def pool(parts: list[Part], unit: Unit, mirrored: bool, rings: list[Ring | None]) -> Job[Pooled]:
    sign = -1 if mirrored else 1
    kept = [np.flatnonzero(part.sieve.kept) for part in parts]
    total, scale = sum(map(len, kept)), TURN / unit.turn
    sizes = [p.set_sizes[r] for p, r in zip(parts, kept, strict=True) if p.set_sizes is not None]
    set_sizes = np.concatenate(sizes) if sizes else None
    # A sheet of set size 1 needs no non-target columns.
    several = [part for part, size in zip(parts, sizes, strict=False) if size.max() > 1]
    shape = (total, 0 if set_sizes is None else int(set_sizes.max()) - 1)
    has_items = bool(sizes) and all(part.columns.non_targets for part in several)
    has_distances = has_items and all(part.columns.distances for part in several)
    errors = np.empty(total)
    targets = np.empty(total) if parts[0].columns.target else None
    items = np.empty(shape) if has_items else None
    distances = np.empty(shape) if has_distances else None
    done = 0
    for part, all_rows, ring in zip(parts, kept, rings, strict=True):
        columns, numbers = part.columns, part.sheet.numbers
        for start in range(0, len(all_rows), _ROWS_A_STEP):
            rows = all_rows[start : start + _ROWS_A_STEP]
            span = slice(done, done := done + len(rows))
            target = numbers(columns.target)[rows] if columns.target else 0
            if columns.error:
                errors[span] = sign * numbers(columns.error)[rows] * scale
            elif columns.response:
                errors[span] = (sign * numbers(columns.response)[rows] - target) * scale
            if targets is not None:
                targets[span] = target * scale
            if items is not None:
                items[span] = part.items(columns.non_targets, rows, shape[1]) * scale
            if distances is not None:
                distances[span] = part.items(columns.distances, rows, shape[1])
                if ring:
                    distances[span] = ring.distances(distances[span], numbers(ring.target)[rows])
            yield Progress(done / total, "Working out the errors")
    files = np.repeat(np.arange(len(parts), dtype=np.int32), [len(rows) for rows in kept])
    return Pooled(errors, targets, set_sizes, items, distances, files, np.concatenate(kept))


def decode_in_place(pooled: Pooled, coding: str) -> Job[None]:
    """Wrap the errors, and turn the items into offsets, without a second copy of a large file."""
    for start in range(0, len(pooled.errors), _ROWS_A_STEP):
        span = slice(start, start + _ROWS_A_STEP)
        if pooled.items is not None:
            targets = None if pooled.targets is None else pooled.targets[span]
            offsets = decode(coding, pooled.items[span], pooled.errors[span], targets)
            pooled.items[span] = _wrapped(offsets)
        pooled.errors[span] = _wrapped(pooled.errors[span])
        yield Progress(start / len(pooled.errors), "Working out the errors")


def _wrapped(angles: Array) -> Array:
    """Unlike `circular.wrap`, this leaves angles that are in range as they are, to the last bit."""
    return angles - TURN * np.rint(angles / TURN)
