"""What the non-target columns are measured from: every coding is scored against the file.

Swaps put responses near a non-target, but only if the columns are decoded rightly. A coding's score
is the log-likelihood of the responses and the displays that it implies.
"""

import math
from typing import NamedTuple

import numpy as np

from cogscope.errors import InputError, Message, Option
from cogscope.memory.reading.columns import Columns
from cogscope.memory.reading.evidence import CLEAR, DECISIVE, display_gain, find_misses
from cogscope.memory.reading.grounds import Ground
from cogscope.memory.reading.options import CODINGS, NO_NON_TARGETS, insisting
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, Progress
from cogscope.tables.questions import Answer, Question

_FROM_RESPONSE = ("response-minus-item", "item-minus-response")
_NO_SWAPS = 0.005  # a rate that rounds to 0.00
_TITLE = "What are the non-targets in this file?"
# Two more candidates, which no coding names.
_MIRRORED = "positions, beside errors of the other sign"
_UNSIGNED = "offsets without their sign"


class Sample(NamedTuple):
    """Trials with non-targets, in radians but not decoded."""

    errors: Array
    targets: Array | None
    items: Array


class Score(NamedTuple):
    evidence: float
    swaps: float  # the rate that a fit would find


def decode(coding: str, items: Array, errors: Array, targets: Array | None) -> Array:
    """Non-target minus target, not yet wrapped."""
    if coding == "positions":
        assert targets is not None
        return items - targets[:, None]
    if coding in _FROM_RESPONSE:
        return errors[:, None] + (-items if coding == "response-minus-item" else items)
    return -items if coding == "reversed" else items


def usual_coding(name: str, columns: Columns, stated: str | None) -> str:
    """The stated coding, or else the one that the columns' names suggest."""
    if stated == "positions" and not columns.target:
        raise InputError(
            f"{name}: non-targets that are positions on the wheel need a target column. "
            "Add one, or name it with ",
            Option("target"),
            ".",
        )
    return stated or ("positions" if columns.target and not columns.named_as_offsets else "offsets")


def judge_coding(
    sample: Sample, name: str, columns: Columns, taken: str, stated: bool, mirrored: bool
) -> Job[tuple[Ground, Question | None]]:
    """The grounds for the coding that was `taken`, or a question with the candidates ranked."""
    ground = Ground.STATED if stated else Ground.ASSUMED
    errors, targets, items = sample
    if not errors.size:
        return ground, None
    if len(errors) >= 20 and errors.min() >= 0 and errors.max() <= math.pi + 0.01:
        raise InputError(
            f"{name}: no error is negative. Swaps cannot be found from absolute errors. "
            "Use signed errors, or ",
            NO_NON_TARGETS,
            ".",
        )
    scores = yield from _scoring(sample, bool(columns.error))
    ranked = sorted(scores, key=lambda coding: -round(scores[coding].evidence, 6))
    rival = next(coding for coding in ranked if coding != taken)
    lead = scores[taken].evidence - scores[rival].evidence
    if lead > CLEAR and not stated:
        return Ground.SHOWN, None
    if rival == _UNSIGNED and lead < -DECISIVE:
        raise InputError(
            f"{name}: no non-target is negative, yet large errors land on both sides of the "
            "target at their distance. They have lost their sign. Use signed offsets, or ",
            NO_NON_TARGETS,
            ".",
        )

    signed = np.mean(items[~np.isnan(items)] < 0) > 0.1
    # Positions beside a target column, and in its range, are hard to mean in any other way.
    plain = taken == "positions" and targets is not None and not (signed and targets.min() >= 0)
    like_offsets = columns.named_as_offsets and (signed or errors.min() >= 0)
    immaterial = max(score.swaps for score in scores.values()) < _NO_SWAPS
    if stated or plain or (taken == "positions" and len(errors) < 20):
        if lead > -(DECISIVE if stated else CLEAR + 1):
            return ground, None
    elif like_offsets and immaterial and lead > -CLEAR:
        return ground, None

    def answer(coding: str) -> Answer:
        if coding == _MIRRORED:
            label = f"positions, and {columns.error} is "
            label += "response minus target" if mirrored else "target minus response"
            direction = Option("direction", "same" if mirrored else "opposite")
            return Answer(label, (Option("non_target_coding", "positions"), direction))
        return Answer(CODINGS[coding], (Option("non_target_coding", coding),))

    ranked = [coding for coding in ranked if coding != _UNSIGNED]
    best = scores[ranked[0]].evidence
    answers = [answer(coding) for coding in ranked if best - scores[coding].evidence <= DECISIVE]
    if best - scores[taken].evidence > DECISIVE:
        answers.append(insisting(CODINGS[taken], *answer(taken).options))
    if best - scores[taken].evidence > CLEAR:
        cause: str = (
            f"The non-targets were taken as {CODINGS[taken]}, but the responses are explained "
            f"far better if they are {answers[0].label}."
        )
    elif targets is None and not like_offsets:
        cause = Message(
            "The non-targets may be positions on the wheel, and too few large errors land on them "
            "to show otherwise. Positions need a target column: add one, or name it with ",
            Option("target"),
            ".",
        )
    else:
        cause = (
            "Too few responses are swaps to show how the non-targets are measured, and the swap "
            "rate depends on it."
        )
        # Chance orders candidates that are this close, so the usual one leads.
        if best - scores[taken].evidence < 1:
            answers.sort(key=lambda each: each != answer(taken))
    return ground, Question(_TITLE, cause, answers)


def _scoring(sample: Sample, error_column: bool) -> Job[dict[str, Score]]:
    errors, targets, items = sample
    misses, scores, near = find_misses(errors), {}, {}
    as_stored = display_gain(items)

    def score(nearness: Array, display: float) -> Score:
        gain, rate = misses.swap_gain(nearness)
        return Score(gain + display, rate)

    for coding in list(CODINGS)[targets is None :]:
        yield Progress(1, "Testing the coding")
        offsets = decode(coding, items, errors, targets)
        display = as_stored if coding in ("offsets", "reversed") else display_gain(offsets)
        near[coding] = misses.near(errors[:, None] - offsets)
        if coding == "positions":
            display = max(display, as_stored)  # the rule may be one about the wheel itself
            if error_column:
                scores[_MIRRORED] = score(misses.near(errors[:, None] + offsets), display)
        scores[coding] = score(near[coding], display)
    if not np.any((items < 0) | (items > math.pi + 0.01)):
        scores[_UNSIGNED] = score((near["offsets"] + near["reversed"]) / 2, as_stored - CLEAR)
    return scores
