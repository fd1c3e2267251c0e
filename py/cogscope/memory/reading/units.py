"""The wheel's length and the responses' direction: every candidate is scored against the file.

A score is the log-likelihood of the numbers as they are stored, less a cost for whatever is unusual
about the candidate. Costs are in the same unit, so 7 means about one file in a thousand.
"""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cogscope.errors import InputError, Option
from cogscope.figures.wording import significant
from cogscope.memory.reading.columns import Columns
from cogscope.memory.reading.evidence import (
    CLEAR,
    DECISIVE,
    ends,
    levels,
    ordinary,
    peak_gain,
    thinned,
)
from cogscope.memory.reading.grounds import Ground
from cogscope.memory.reading.options import DIRECTIONS, IF_SURE, UNITS, Unit, insisting, wheel_unit
from cogscope.memory.reading.rows import Part
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN
from cogscope.tables.questions import Answer, Question

_SAMPLE = 3_000
_ENOUGH = 16  # distinct offsets; fewer are a design, and say nothing of the wheel
_LARGEST_BIAS = 0.5  # radians: well beyond the pull of a category or of the last trial
_TITLE = "What are the angles in this file?"
_IN_DEGREES = re.compile(r"deg|°|(?<![a-z])ori|orient|tilt", re.IGNORECASE)

# Costs
_HALF_IN_RADIANS = 6.0  # orientations in radians are usually stored doubled
_DIFFERENCES = 3.0  # errors that were never wrapped
_UNWRAPPED = 6.0  # positions beyond one turn
_TURNED = 10.0  # for another direction, and again for another zero
_UNFILLED = 12.0  # the items cover more or less than one turn
_SUPERHUMAN = 14.0
_OTHER_WHEEL = 18.0


class Angles(NamedTuple):
    """A sample of the file's numbers. Beside a column of errors there are no targets."""

    responses: Array  # or the errors
    targets: Array | None
    items: Array

    @property
    def whole(self) -> bool:
        values = np.concatenate([self.responses, self.items, *self.positions[1:]])
        return bool(np.all(values == np.round(values)))

    @property
    def positions(self) -> list[Array]:
        return [] if self.targets is None else [self.responses, self.targets]


class Candidate(NamedTuple):
    score: float
    unit: Unit
    direction: str  # one of DIRECTIONS, or "errors" for responses that are errors already
    zero: float  # where the errors gather, in turns, if that is far from 0
    spills: bool  # the numbers cover more than one turn
    covered: float  # the share of the wheel that the items cover


class Verdict(NamedTuple):
    unit: Unit
    ground: Ground
    question: Question | None = None


def judge_unit(
    parts: list[Part],
    stated: Unit | None,
    direction: str | None,
    all_columns: Callable[[Part], Columns],
) -> Verdict:
    """The unit to read with, and a question if the data contradict it or leave it open."""
    angles = _gather([(part, part.columns) for part in parts], filtered=True)
    if not angles.responses.size:
        return Verdict(stated or UNITS["degrees"], Ground.ASSUMED)
    ranked = _ranked(angles, stated, direction)
    best, wheels = ranked[0], _best_of_each_wheel(ranked)
    if stated:
        own = next(each for each in wheels if each.unit == stated)
        if best.score - own.score > DECISIVE:
            cause = f"{_evidence(angles, best)} That does not fit {stated.label}."
            answers = _answers([each for each in wheels if each is not own], angles.whole)
            doubted = insisting(stated.label, *stated.options)
            return Verdict(stated, Ground.STATED, Question(_TITLE, cause, [*answers, doubted]))
        return Verdict(stated, Ground.STATED, _turned(own, parts[0], direction))

    if _is_open(wheels):
        # Rows and columns that play no part in this fit were still measured on the same wheel.
        everything = _gather([(part, all_columns(part)) for part in parts], filtered=False)
        wider = _best_of_each_wheel(_ranked(everything, None, direction))
        agreed = [e for e in wheels if e.unit == wider[0].unit and best.score - e.score < DECISIVE]
        if agreed and not _is_open(wider):
            angles, wheels = everything, [wider[0]._replace(direction=agreed[0].direction)]
            best = wheels[0]
    unit = best.unit
    # No response can tell 180 degrees of orientation from 180 numbered colours.
    named = any(_IN_DEGREES.search(column) for column in parts[0].columns.angles)
    signed = any(values.min() < 0 for values in angles.positions)
    numbered = unit.turn == 180 and angles.whole and not (named or signed)
    folded = best.spills and unit.period == 180
    # Errors that stop at a quarter turn may be precise ones, or may have been trimmed.
    by_errors = unit.period == 180 and angles.targets is None and not angles.items.size
    if _is_open(wheels) or folded or by_errors or numbered or unit not in UNITS.values():
        cause = _evidence(angles, best)
        if _is_open(wheels) or (by_errors and not folded):
            cause += " That leaves the length of the wheel open."
        elif numbered and not folded:
            cause += " These may be degrees of orientation, or 180 numbered steps of a full circle."
        return Verdict(
            unit, Ground.ASSUMED, Question(_TITLE, cause, _answers(wheels, angles.whole))
        )
    # Where only the costs decide, as for precise errors in radians, the data have shown nothing.
    by_convention = unit.turn == TURN and _lead(wheels) < CLEAR + _HALF_IN_RADIANS
    ground = Ground.ASSUMED if by_convention else Ground.SHOWN
    return Verdict(unit, ground, _turned(best, parts[0], direction))


def _lead(wheels: list[Candidate]) -> float:
    return wheels[0].score - wheels[1].score if wheels[1:] else math.inf


def _is_open(wheels: list[Candidate]) -> bool:
    return _lead(wheels) < CLEAR or wheels[0].covered < 0.4


def _best_of_each_wheel(ranked: list[Candidate]) -> list[Candidate]:
    first: dict[Unit, Candidate] = {}
    for candidate in ranked:
        first.setdefault(candidate.unit, candidate)
    return list(first.values())


def _ranked(angles: Angles, stated: Unit | None, direction: str | None) -> list[Candidate]:
    responses, targets, items = angles
    whole = angles.whole
    # Among errors, the odd large one is no slip: it may be the only guess, which shows the wheel.
    low, high = (responses.min(), responses.max()) if targets is None else ends(responses)
    ranges = [(low, high), *(ends(v) for v in angles.positions[1:] or [items] if v.size)]
    span = max(last - first for first, last in ranges)
    shown = ranges[-1][1] - ranges[-1][0] or span
    spread = levels(items if targets is None else targets)
    count = len(spread) if targets is not None or len(spread) >= _ENOUGH else 0
    largest = max(map(abs, (low, high) if targets is None else ends(responses - targets)))
    # Beside signed errors, offsets that are never negative may fill just one side of the wheel.
    unsigned = bool(targets is None and items.size and low < 0 <= items.min())
    finest = max(span / 300, 0.5 * whole, 1e-6)

    def storage(turn: float) -> tuple[float, bool]:
        """The log of the share of each response's density that falls on the number in the file."""
        edge, number = 0.505 * turn, len(responses)
        if targets is None and low >= 0 and high <= edge:
            return number * math.log(2), False  # absolute errors
        if (targets is not None or low >= 0) and high - low <= 2 * edge:
            return 0, False
        if largest <= edge:
            return (0, False) if targets is None else (-_UNWRAPPED, True)
        if targets is None and largest <= 2 * edge:  # one position less another, never wrapped
            shares = np.maximum(1 - np.abs(responses) / turn, 0.01)
            return float(np.log(shares).sum()) - _DIFFERENCES, True
        return number * math.log(turn / max(high - low, turn)) - 2 * _UNWRAPPED, True

    costs = dict.fromkeys(UNITS.values(), 0.0) | {UNITS["radians180"]: _HALF_IN_RADIANS}
    if stated:
        costs = {stated: 0.0} | {u: cost for u, cost in costs.items() if u.turn != stated.turn}
    reach = span if targets is not None or low >= 0 else max(span, 2 * largest)
    own = _own_length(reach, len(levels(responses)), whole)
    if own and all(abs(own / unit.turn - 1) > 0.015 for unit in costs):
        costs[wheel_unit(own)] = _OTHER_WHEEL

    ranked = []
    for unit, cost in costs.items():
        turn = unit.turn
        if span > 4.2 * turn and unit != stated and own:
            continue
        stored, spills = storage(turn)
        if spills and unit == UNITS["radians180"]:
            cost = 0  # these were plainly not prepared for a fit, so nor were they doubled
        covered = span * count / (count - 1) / turn if count > 1 and span else 1.0
        if count > 1:  # the chance that items from the whole wheel would have this range
            filled = shown * count / (count - 1) / turn
            misfit = min(abs(math.log(filled * sides)) for sides in (1, 1 + unsigned))
            cost += min(count * max(misfit - 0.02, 0), _UNFILLED)
        if unit != stated and count >= 4:
            cost += _UNFILLED * max(math.log2(0.5 / covered), 0)
        # Nobody is always within 3°, and nobody stores radians as whole numbers.
        superhuman = (
            turn >= 180 and largest < (7 if whole else 3.2) and len(responses) >= 5 and not count
        )
        cost += _SUPERHUMAN * (superhuman or (whole and turn in (TURN, math.pi)))
        base = stored - len(responses) * math.log(turn) - cost
        for way, errors in _errors(angles, direction).items():
            zero = _zero(errors * (TURN / turn)) if targets is not None else 0.0
            gain = peak_gain(errors - zero * turn, turn, finest)
            gain -= _TURNED * (bool(zero) + (way != (direction or "same")))
            ranked.append(Candidate(base + gain, unit, way, zero, spills, covered))
    return sorted(ranked, key=lambda candidate: -candidate.score)


def _own_length(span: float, count: int, whole: bool) -> float:
    """The wheel that the numbers would just fill, as a round number if one is near."""
    if count < 3 or span <= 0:
        return 0
    if whole and count > span / 2:
        return span if span % 10 == 0 or (span % 2 == 0 and span > 12) else span + 1
    length = span * count / (count - 1)
    rounded = [10.0 ** round(math.log10(length))]
    rounded += [float(f"{length:.{digits}g}") for digits in (1, 2, 3, 4)]
    return next(r for r in rounded if abs(r / length - 1) < max(4 / count, 0.002))


def _errors(angles: Angles, direction: str | None) -> dict[str, Array]:
    responses, targets, _ = angles
    if targets is None:
        return {direction or "same": responses}
    return {"same": responses - targets, "opposite": -responses - targets, "errors": responses}


def _zero(errors: Array) -> float:
    """The errors' mean direction in turns, or 0 if chance or an ordinary bias explains it."""
    sine, cosine = np.sin(errors).sum(), np.cos(errors).sum()
    centre, rayleigh = math.atan2(sine, cosine), (sine**2 + cosine**2) / len(errors)
    # The standard error of a mean direction is at most about 1 / sqrt(2 × Rayleigh's statistic).
    beyond = rayleigh > 10 and abs(centre) > _LARGEST_BIAS + 4 / math.sqrt(2 * rayleigh)
    return centre / TURN if beyond else 0.0


def _turned(best: Candidate, part: Part, stated: str | None) -> Question | None:
    """What to ask if the errors are not the plain difference of response and target."""
    taken, response = stated or "same", part.columns.response
    if best.direction == "errors" and best.zero:  # a favourite response, which is only guessing
        return None
    if best.zero:
        opposite = ", and to run in opposite directions" * (best.direction == "opposite")
        raise InputError(
            f"{part.sheet.name}: the responses gather {abs(best.zero):.0%} of a turn away from the "
            f"targets, so the two seem to have different zeros{opposite}. Measure both alike. ",
            IF_SURE,
        )
    if best.direction == taken:
        return None
    if best.direction == "errors":
        cause = "The responses gather at 0 whatever the target, so they seem to be errors already."
        answer = Answer(f"{response} holds errors", (Option("error", response),))
    else:
        ways = "in opposite directions" if best.direction == "opposite" else "the same way"
        cause = f"Responses land on the targets only if the two run round the wheel {ways}."
        answer = Answer(DIRECTIONS[best.direction], (Option("direction", best.direction),))
    doubted = insisting(DIRECTIONS[taken], *best.unit.options, Option("direction", taken))
    return Question("How are the responses measured?", cause, [answer, doubted])


def _evidence(angles: Angles, best: Candidate) -> str:
    low, high = ends(np.concatenate(angles.positions or [angles.responses]))
    what = "errors" if angles.targets is None else "angles"
    found = f"The {what} run from {significant(low, 4)} to {significant(high, 4)}"
    if best.spills and best.unit.period == 180:
        return f"{found} and gather again half a circle away, as unwrapped orientations do."
    if best.unit not in UNITS.values():
        return f"{found}, and the responses behave as if that were the whole wheel."
    return f"{found}."


def _answers(wheels: list[Candidate], whole: bool) -> list[Answer]:
    """Best first. A usual unit is always among them, to insist on if the data speak against it."""
    answers = []
    for candidate in wheels:
        unit, behind = candidate.unit, wheels[0].score - candidate.score
        if behind <= DECISIVE:
            units = [unit]
            if unit.turn == 180 and whole:
                units.append(wheel_unit(180))
            elif unit not in UNITS.values() and not behind:
                units.append(wheel_unit(unit.turn, orientations=True))
            answers += [Answer(each.label, each.options) for each in units]
        elif unit in UNITS.values() and not any(answer.doubted for answer in answers):
            answers.append(insisting(unit.label, *unit.options))
    return answers


def _gather(sources: list[tuple[Part, Columns]], filtered: bool) -> Angles:
    """From the rows in use, or from every row."""
    count = 1 + _SAMPLE // len(sources)
    pairs, items = [], [np.zeros(0)]
    for part, columns in sources:
        numbers = part.sheet.numbers
        rows = thinned(np.flatnonzero(part.sieve.kept | (not filtered)), count)
        names = [columns.error] if columns.error else [columns.response, columns.target]
        pairs.append(np.stack([numbers(name or "")[rows] for name in names]))
        for column in columns.non_targets if columns.error else ():
            items.append(
                thinned(part.values(column) if filtered else numbers(column), count // 4 + 1)
            )
    pair, others = np.concatenate(pairs, axis=1), np.concatenate(items)
    pair = pair[:, np.all([ordinary(row) for row in pair], axis=0)]
    return Angles(pair[0], pair[1] if len(pair) > 1 else None, others[ordinary(others)])
