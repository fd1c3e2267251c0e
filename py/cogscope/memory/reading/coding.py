"""What the non-target columns are measured from, and whether the data agree.

Swaps put large errors near a non-target, but only if the columns are decoded rightly. So each
coding is scored by how much nearer the large errors lie to their own trial's non-targets than to
those of other trials.
"""

import math
from typing import NamedTuple

import numpy as np

from cogscope.errors import InputError, Message, Option
from cogscope.memory.reading.options import CODINGS, INSISTING, NO_NON_TARGETS, coding_question
from cogscope.numerics.arrays import Array
from cogscope.numerics.circular import TURN, wrap
from cogscope.numerics.jobs import Job, Progress
from cogscope.tables.questions import Question

_NEAR = 0.6  # radians: about two SDs of a remembered colour
_CLEAR = 3.3  # a z score that chance gives once in 2,000 files
_OTHERS = 10
_SMALL_SAMPLE = 0.5  # added to a variance, so that two or three coincidences prove nothing
_HINT = 2.4
_LARGEST_BIAS = 0.5  # radians: well beyond the pull of a category or of the last trial
_FROM_RESPONSE = ("response-minus-item", "item-minus-response")


class Sample(NamedTuple):
    """Trials with non-targets, in radians but not decoded, in order of set size and condition."""

    errors: Array
    targets: Array | None
    items: Array
    strata: Array  # equal for trials of the same kind


def decode(coding: str, items: Array, errors: Array, targets: Array | None) -> Array:
    """Non-target minus target, not yet wrapped."""
    if coding == "positions":
        assert targets is not None
        return items - targets[:, None]
    if coding in _FROM_RESPONSE:
        return errors[:, None] + (-items if coding == "response-minus-item" else items)
    return -items if coding == "reversed" else items


def judge_coding(
    sample: Sample, assumed: str, given: bool, named_as_offsets: bool, remarks: list[str]
) -> Job[Question | None]:
    """A question if the data clearly favour another coding, or leave a doubtful one open."""

    def ask(cause: str, *answers: str) -> Question:
        return coding_question(cause, "non_target_coding", answers, assumed)

    errors, targets, items, _ = sample
    if not errors.size:
        return None
    scores = {}
    for coding in dict.fromkeys([assumed, *list(CODINGS)[targets is None :]]):
        scores[coding] = _score(sample, coding)
        yield Progress(1, "Testing the coding")
        if scores[assumed] > 3 * _CLEAR:  # beyond doubt, so the others need no score
            break
    best = max(scores, key=scores.__getitem__)
    meant = f"The non-targets were taken as {CODINGS[assumed]}, but"
    if scores[best] > _CLEAR and scores[assumed] < scores[best] / 2:
        if best in _FROM_RESPONSE:
            answers = sorted(_FROM_RESPONSE, key=lambda coding: _crowding(sample, coding))
            cause = f"{meant} they are near 0 when the error is large: they follow the response."
            return ask(cause, *answers)
        return ask(f"{meant} large errors land on them only if they are {CODINGS[best]}.", best)
    if assumed in ("offsets", "reversed"):
        offsets = decode(assumed, items, errors, targets)
        if _z(_nearness(errors, -offsets) - _nearness(errors, offsets)) > _CLEAR:
            other = "offsets" if assumed == "reversed" else "reversed"
            return ask(
                f"{meant} large errors land on their mirror images: the sign is reversed.", other
            )
    if scores[best] > _HINT and scores[assumed] < 1:
        remarks.append(
            f"Check that the non-targets are {CODINGS[assumed]}. The data hint at "
            f"{CODINGS[best]}, but too few errors are swaps to be sure."
        )
    if given or scores[assumed] > _CLEAR:
        return None
    values = items[~np.isnan(items)]
    signed = np.mean(values < 0) > 0.1
    if assumed == "positions" and targets is not None and signed and targets.min() >= 0:
        if len(errors) >= 20:
            return ask(f"{meant} they can be negative, and targets cannot.", "offsets", "reversed")
    elif assumed == "offsets" and (not named_as_offsets or (not signed and errors.min() < 0)):
        cause = (
            "The errors are measured from the target, but the non-targets look like positions on "
            "the wheel, and large errors do not land on them. "
        )
        if targets is not None:
            return coding_question(cause.strip(), "non_target_coding", ["positions", "offsets"])
        cause += "Positions need a target column: add one, or name it with "
        asked = Message(cause, Option("target"), ". Are they offsets after all?")
        return coding_question(asked, "non_target_coding", ["offsets"])
    return None


def refuse_unusable(sample: Sample, offsets: Array, name: str, columns: tuple[str, ...]) -> None:
    """Faults that no choice of coding mends."""
    if len(sample.errors) < 20:
        return
    if sample.errors.min() >= 0 and sample.errors.max() <= math.pi + 0.01:
        raise InputError(
            f"{name}: no error is negative. Swaps cannot be found from absolute errors. "
            "Use signed errors, or ",
            NO_NON_TARGETS,
            ".",
        )
    if np.mean(np.abs(wrap(offsets[:, 0])) < 1e-4) > 0.9:
        raise InputError(
            f"{name}: column {columns[0]} repeats the target. Name the true non-targets with ",
            Option("non_targets"),
            ".",
        )
    # One-sided offsets may be the design, but then swaps land on that side alone.
    unsigned = not np.any((sample.items < 0) | (sample.items > math.pi + 0.01))
    if unsigned and min(_score(sample, "offsets"), _score(sample, "reversed")) > _CLEAR:
        raise InputError(
            f"{name}: no non-target is negative, yet large errors land on both sides of the "
            "target at their distance. They have lost their sign. "
            "Use signed offsets, or ",
            NO_NON_TARGETS,
            ".",
        )


def refuse_reversed_errors(sample: Sample, name: str, column: str) -> None:
    """Beside positions, an error column must be response minus target: no coding undoes that."""
    if not sample.errors.size:
        return
    mirrored = _score(sample._replace(errors=-sample.errors), "positions")
    if mirrored > _CLEAR and _score(sample, "positions") < mirrored / 2:
        raise InputError(
            f"{name}: large errors land on the non-targets only if column {column} is target minus "
            "response. Reverse its sign, or name a column of responses with ",
            Option("response"),
            ".",
        )


def refuse_unrelated(errors: Array, targets: Array, name: str) -> None:
    """Responses that ignore the target, though another reading of them would not."""
    responses = errors + targets
    centre = math.atan2(np.sin(errors).sum(), np.cos(errors).sum())
    concentration = _concentration(errors)
    # The standard error of a mean direction is at most about 1 / sqrt(2 × concentration).
    if concentration > 15 and abs(centre) > _LARGEST_BIAS + 4 / math.sqrt(2 * concentration):
        raise InputError(
            f"{name}: the responses gather {abs(centre) / TURN:.0%} of a turn away from the "
            "targets, so the two seem to have different zeros. Measure both from the same point. "
            "If they are, give ",
            INSISTING,
            ".",
        )
    if concentration < 3 and _concentration(targets) < 5:
        if _concentration(responses) > 15 and np.mean(np.cos(responses)) > 0.3:
            raise InputError(
                f"{name}: the responses gather at 0 whatever the target, so they seem to be "
                "errors already. Name that column with ",
                Option("error"),
                ".",
            )
        if _concentration(responses + targets) > 15:
            raise InputError(
                f"{name}: responses and targets run round the wheel in opposite directions. "
                "Measure both the same way."
            )


def _concentration(angles: Array) -> float:
    """Rayleigh's statistic, which is about 1 for angles without a preferred direction."""
    return float(np.sin(angles).sum() ** 2 + np.cos(angles).sum() ** 2) / len(angles)


def _closeness(angles: Array) -> Array:
    """1 at 0, falling to 0 at `_NEAR`; 0 for NaN."""
    return np.fmax(1 - np.abs(angles - TURN * np.rint(angles / TURN)) / _NEAR, 0)


def _largeness(errors: Array) -> Array:
    """0 for an error that may well be a hit, rising to 1 for one that cannot be."""
    return np.clip((np.abs(wrap(errors)) - _NEAR / 2) / _NEAR, 0, 1)


def _nearness(errors: Array, offsets: Array) -> Array:
    """How near each response is to its non-targets, counting only errors too large for a hit."""
    return _largeness(errors) * _closeness(errors[:, None] - offsets).sum(axis=1)


def _score(sample: Sample, coding: str) -> float:
    """A z score against what the displays of other trials of the same kind would give."""
    errors, targets, items, strata = sample
    starts, stops = (np.searchsorted(strata, strata, side) for side in ("left", "right"))
    if coding in _FROM_RESPONSE:
        # Here a swap leaves an item near 0, so the test is one of correlation.
        pair = np.stack([_largeness(errors), _closeness(items).sum(axis=1)])
        sums = np.concatenate([np.zeros((2, 1)), pair.cumsum(axis=1)], axis=1)
        large, near = pair - (sums[:, stops] - sums[:, starts]) / (stops - starts)
        return float(large @ near / math.sqrt((large @ large) * np.mean(near**2) + _SMALL_SAMPLE))
    offsets = decode(coding, items, errors, targets)
    rows = np.flatnonzero(_largeness(errors))
    places, starts, sizes = rows - starts[rows], starts[rows], (stops - starts)[rows]
    # Neighbouring trials may share a display, so the others are spread over the whole stratum.
    others = (starts + (places + sizes * k // (_OTHERS + 1)) % sizes for k in range(_OTHERS + 1))
    own, *rest = (_nearness(errors[rows], offsets[other]) for other in others)
    variance = np.var(rest, axis=0, ddof=1).sum() * (1 + 1 / _OTHERS)
    return float((own - np.mean(rest, axis=0)).sum() / math.sqrt(variance + _SMALL_SAMPLE))


def _z(gains: Array) -> float:
    return float(gains.sum() / math.sqrt(np.sum(gains**2) + 1e-9))


def _crowding(sample: Sample, coding: str) -> float:
    """Displays seldom put a non-target right on the target, so less is likelier."""
    return float(
        _closeness(2 * wrap(decode(coding, sample.items, sample.errors, None)).clip(-1, 1)).sum()
    )
