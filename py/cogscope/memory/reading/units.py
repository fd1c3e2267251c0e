"""Degrees or radians, a full circle or orientations: what the numbers themselves show."""

import math
from typing import NamedTuple

import numpy as np

from cogscope.errors import InputError, Message, Option
from cogscope.figures.wording import significant
from cogscope.memory.reading.options import INSISTING, UNITS, coding_question
from cogscope.memory.reading.rows import Part
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN
from cogscope.tables.questions import Question

_SAMPLE = 10_000
_RADIAN_LIMIT = 3 * math.pi  # unwrapped angles may stray beyond one turn
_ENOUGH = 16  # this many angles from a full circle fall in one half of it once in 2,000 files
_GROUP = 28  # the same for once in five million, as a file may have thousands of groups
_IF_SURE = Message("If they are right as they are, give ", INSISTING, ".")


class Angles(NamedTuple):
    """Samples of the file's numbers."""

    errors: Array
    positions: Array  # responses and targets
    items: Array


class Verdict(NamedTuple):
    unit: str
    question: Question | None = None


def judge_unit(parts: list[Part], given: str | None, trusted: bool) -> Verdict:
    """The unit to read with, and a question if the data contradict it or leave it open."""
    if given and trusted:
        return Verdict(given)
    _refuse_mixed_units(parts)
    angles = _gather(parts)
    everything = np.concatenate([angles.positions, angles.items, angles.errors])
    scale = "radians" if _small(everything) else "degrees"
    _refuse_mixed_groups(parts)
    _refuse_other_wheel(angles, UNITS[scale].turn, parts[0].sheet.name)
    possible, cause = _periods(angles, scale)
    if given is None:
        if len(possible) == 1 or not cause:
            return Verdict(possible[0])
        return Verdict(possible[0], coding_question(cause, "unit", possible))
    if given in possible or len(angles.errors) < 5:
        return Verdict(given)
    if not given.startswith(scale):
        cause = f"The angles run from {_extent(everything.min(), everything.max())}."
    cause += f" That does not fit {UNITS[given].label}."
    return Verdict(given, coding_question(cause, "unit", possible, assumed=given))


def _periods(angles: Angles, scale: str) -> tuple[list[str], str]:
    """The units that the data allow, the likeliest first, and the evidence if it matters."""
    full, half = scale, scale + "180"
    turn = UNITS[full].turn
    spread = angles.positions if angles.positions.size else angles.items
    if not angles.positions.size and len(set(spread.tolist())) < _ENOUGH:
        spread = spread[:0]
    values = spread if spread.size else angles.errors
    low, high = _ends(values, turn)
    span = (high - low) / turn
    found = f"The {'angles' if spread.size else 'errors'} run from {_extent(low, high)}"
    if np.all(values == np.round(values)) and high - low < (40 if spread.size else 13):
        cause = f"{found} in whole steps. If they number the response options, convert them."
        return ["degrees", "degrees180", *([] if scale == "degrees" else ["radians"])], cause
    if not angles.positions.size and _piles_up_opposite(angles.errors, turn):
        return [half, full], (
            "Errors pile up at half a turn, as they do for orientations that were not wrapped."
        )
    if span > 0.505 and angles.positions.size and _ignores_half_turns(angles.errors, turn):
        return [half, full], (
            "Responses lie opposite the target about as often as on it, as they do for "
            "orientations that were stored on a full circle."
        )
    if scale == "radians" and not spread.size and _tapers_past_half(angles.errors):
        return ["degrees", "degrees180", "radians"], (
            f"{found}: small errors in degrees, or radians that were not wrapped."
        )
    if span > 0.505:
        return [full], f"{found}, over more than half a circle."
    if not angles.positions.size and low >= 0 and not spread.size:
        return [full, half], f"{found}: absolute errors on a full circle, or orientations."
    reaches = np.abs(angles.errors).max() > 0.255 * turn and not angles.positions.size
    if reaches and _ends(np.abs(angles.errors), turn)[1] > 0.255 * turn:
        return [full], f"{found}, and errors go beyond a quarter of a circle."
    if spread.size >= _ENOUGH and span > 0.4:
        return [half], f"{found}, over just half a circle, as orientations do."
    cause = f"{found}, which leaves open whether the circle has 360° or 180°."
    # By convention radians are of the full circle, unless the errors stop dead at a quarter.
    near_edge = np.sum(np.abs(values) > 0.2 * turn) if not spread.size else 0
    fractions = spread.size >= _ENOUGH and low >= 0 and high <= 1
    return [full, half], cause if scale == "degrees" or near_edge >= 3 or fractions else ""


def _ends(values: Array, turn: float) -> tuple[float, float]:
    """The range, without codes such as 999 and without the odd slip among hundreds of values."""
    legal = values[np.abs(values) <= 2 * turn]
    ordered = np.sort(legal if legal.size else values)
    slips = len(ordered) // 1000 + (len(ordered) >= 400)
    return float(ordered[slips]), float(ordered[-1 - slips])


def _turns(errors: Array, turn: float) -> Array:
    """The size of each error, from 0 to half a turn."""
    return np.abs((errors / turn + 0.5) % 1 - 0.5)


def _ignores_half_turns(errors: Array, turn: float) -> bool:
    """A few opposite responses are usual for directions of motion, so they do not count."""
    size = _turns(errors, turn)
    far, near = np.sum(size > 0.45), np.sum(size < 0.05)
    return _piles_up_opposite(errors, turn) and bool(near / 2 < far < 2 * near)


def _piles_up_opposite(errors: Array, turn: float) -> bool:
    size = _turns(errors, turn)
    far, before = int(np.sum(size > 0.45)), int(np.sum((size > 0.35) & (size <= 0.4)))
    return bool(far > 2 * before and far - before > 3.5 * math.sqrt(far + before))


def _tapers_past_half(errors: Array) -> bool:
    """Radians that were not wrapped would gather again at a whole turn."""
    turns = np.abs(errors) / TURN
    past, whole = np.sum((turns > 0.51) & (turns < 0.7)), np.sum(np.abs(turns - 0.9) < 0.1)
    return bool(errors.min() < 0 and past > max(2 * whole, 2, len(errors) / 100))


def _small(values: Array) -> bool:
    """Whether these could be radians. Codes for a missing value, such as 999, do not count."""
    size = np.abs(values)
    legal = size[(size <= 720) & (size != 99)]
    return bool(np.mean((legal if legal.size else size) > _RADIAN_LIMIT) < 0.03)


def _thinned(values: Array, count: int) -> Array:
    return values[:: 1 + len(values) // count]


def _refuse_mixed_units(parts: list[Part]) -> None:
    seen: dict[bool, str] = {}
    for part in parts:
        for column in part.columns.angles:
            values = _thinned(part.values(column), 1000)
            if len(values) >= 20 and np.any(values != values[0]):
                # Precise errors in degrees are small too, but then they are seldom all within π.
                if column == part.columns.error and math.pi < np.abs(values).max() < 99:
                    continue
                seen.setdefault(_small(values), f"{part.sheet.name}, column {column}")
    if len(seen) == 2:
        raise InputError(
            f"{seen[True]} looks like radians, but {seen[False]} looks like degrees. "
            "Convert them to one unit. ",
            _IF_SURE,
        )


def _refuse_mixed_groups(parts: list[Part]) -> None:
    """One file, participant or condition in another unit would vanish among the rest."""
    seen: dict[str, dict[str, str]] = {"file": {}, "participant": {}, "condition": {}}
    for part in parts:
        columns, sheet = part.columns, part.sheet
        rows = _thinned(np.flatnonzero(part.sieve.kept), 5 * _SAMPLE)
        names = filter(None, [columns.error] if columns.error else columns.angles[:2])
        angles = np.stack([sheet.numbers(name)[rows] for name in names])
        if unit := _evident_unit(angles):
            seen["file"].setdefault(unit, sheet.name)
        for role in ("participant", "condition"):
            if column := getattr(columns, role):
                levels, codes = sheet.labels(column)
                codes = codes[rows]
                for code in np.flatnonzero(np.bincount(codes) >= _GROUP).tolist():
                    if unit := _evident_unit(angles[:, codes == code]):
                        seen[role].setdefault(unit, f"{sheet.name}, {role} {levels[code]}")
    for found in seen.values():
        if len(found) > 1:
            both = [f"{where} looks like {UNITS[unit].label}" for unit, where in found.items()]
            raise InputError(
                f"{both[0]}, but {both[1]}. Convert them to one unit, or fit them apart, with ",
                Option("where"),
                " if they share a file. ",
                _IF_SURE,
            )


def _evident_unit(angles: Array) -> str | None:
    """From a row of errors, or rows of responses and targets. None unless beyond doubt."""
    if len(set(angles[-1, :1000].tolist())) < _GROUP:
        return None
    if len(angles) == 1:  # errors do not show the period, and precise ones are small in any unit
        if np.abs(angles).max() <= math.pi + 0.01:
            return "radians"
        return "degrees" if np.mean(np.abs(angles) > _RADIAN_LIMIT) > 0.3 else None
    scale = "radians" if _small(angles) else "degrees"
    turn = UNITS[scale].turn
    (low, high), (first, last) = _ends(angles.ravel(), turn), _ends(angles[-1], turn)
    if last - first > 0.6 * turn:
        return scale
    return scale + "180" if last - first > 0.4 * turn and high - low <= 0.505 * turn else None


def _refuse_other_wheel(angles: Angles, turn: float, name: str) -> None:
    """On a wheel of, say, 256 steps, near misses across its seam differ by almost its length."""
    if len(angles.errors) < 60 or len(set(angles.positions.tolist())) < 40:
        return
    low, high = _ends(angles.positions, turn)
    span = (high - low) / turn
    if span > 0.88 or 0.44 < span <= 0.505:
        return
    size = np.abs(angles.errors) / (high - low)
    across, before = np.sum(np.abs(size - 0.96) < 0.06), np.sum(np.abs(size - 0.78) < 0.06)
    if across > max(2, 2 * before):
        raise InputError(
            f"{name}: the angles run from {_extent(low, high)}, and responses pass from one end "
            "to the other as if that were the whole wheel. Convert them to degrees. ",
            _IF_SURE,
        )


def _gather(parts: list[Part]) -> Angles:
    errors, positions, items = [np.zeros(0)], [np.zeros(0)], [np.zeros(0)]
    count = 1 + _SAMPLE // len(parts)
    for part in parts:
        columns = part.columns
        if columns.error:
            errors.append(_thinned(part.values(columns.error), count))
        elif columns.response and columns.target:
            pair = [_thinned(part.values(c), count) for c in (columns.response, columns.target)]
            positions += pair
            errors.append(pair[0] - pair[1])
        items += [_thinned(part.values(column), count // 4 + 1) for column in columns.non_targets]
    return Angles(*map(np.concatenate, (errors, positions, items)))


def _extent(low: float, high: float) -> str:
    return f"{significant(low, 4)} to {significant(high, 4)}"
