"""Responses that run the wrong way. A negative d′ is far rarer than a swapped key or scale."""

import numpy as np

from cogscope.detection.measures import above_chance, mann_whitney, tables_by
from cogscope.detection.reading.columns import Columns, ReadOptions
from cogscope.detection.reading.tallies import Tally
from cogscope.detection.trials import RANKS, Counts
from cogscope.errors import InputError, Option
from cogscope.modelling.cells import PARTICIPANT, cell_codes, split
from cogscope.numerics.arrays import Array
from cogscope.numerics.tails import normal_tail
from cogscope.tables.options import names
from cogscope.tables.questions import Answer, Question, some

EVERYONE, CONFIDENCE = "all", "confidence"
_LEVEL = 0.01  # one-sided


def reversing(counts: Counts, options: ReadOptions) -> tuple[Counts, str]:
    """As the option `reverse` says, and a sentence on that."""
    chosen, said = list(names(options.reverse or ())), ""
    if not chosen:
        return counts, said
    places, size = counts.responses, counts.m if counts.kind == RANKS else counts.categories
    assert size is not None
    if CONFIDENCE in chosen:
        if counts.m is not None or counts.categories % 2:
            raise InputError(Option("reverse", CONFIDENCE), " needs an even number of ratings.")
        chosen.remove(CONFIDENCE)
        places = (size // 2 - 1 - places) % size
        said += " Confidence was then reversed within each answer."
    if chosen:
        people = counts.groups.get(PARTICIPANT, np.full(counts.size, "")).astype(str)
        known = {EVERYONE, *people.tolist()}
        if absent := [name for name in chosen if name not in known]:
            raise InputError(Option("reverse"), f": there is no participant {absent[0]!r}.")
        wanted = set(chosen)
        turned = np.array([person in wanted for person in people.tolist()]) ^ (EVERYONE in wanted)
        places = np.where(turned, size - 1 - places, places)
        said += f" The responses were then reversed for {some(chosen)}."
    weights = counts.weights[np.arange(counts.size) - counts.responses + places]
    return counts._replace(weights=weights), said


def doubt(counts: Counts, found: Tally, columns: Columns, options: ReadOptions) -> Question | None:
    """Is everyone, or anyone, reliably worse than chance?"""
    cells = cell_codes(counts, list(counts.columns))
    gain, variance = above_chance(counts, cells)
    keep = Answer("the coding is right", (Option("trust_coding", True),), doubted=True)

    def reverse(label: str, *more: str) -> Answer:
        now = names(options.reverse or ())
        either = [name for name in (*now, *more) if (name in now) != (name in more)]
        return Answer(label, (Option("reverse", ",".join(either)),))

    if _chance(gain.sum(), variance.sum()) < _LEVEL:
        answers = [reverse("the responses run the other way", EVERYONE), keep]
        if found.noise and found.signal:
            swap = Option("signal", found.noise), Option("noise", found.signal)
            answers.insert(1, Answer(f"the stimulus {found.noise} is the signal", swap))
        cause = f"As they are read, the responses are reliably worse than chance. {found.coding}"
        return Question("Is the coding reversed?", cause.strip(), answers)
    if PARTICIPANT in counts.groups:
        people = split(counts, [PARTICIPANT])
        owners = np.zeros(len(gain), int)
        owners[cells] = cell_codes(counts, [PARTICIPANT])
        chances = _chance(np.bincount(owners, gain), np.bincount(owners, variance))
        if odd := [
            str(people[k][0][PARTICIPANT]) for k in np.flatnonzero(chances * len(people) < _LEVEL)
        ]:
            without = Answer("leave them out", (Option("where", f"participant!={','.join(odd)}"),))
            cause = f"These participants are reliably worse than chance: {some(odd)}."
            answers = [reverse("yes, reverse their responses", *odd), without, keep]
            return Question("Were their keys the other way round?", cause, answers)
    if columns.rating and "confidence" in found.coding:
        halves = tables_by(counts, cells).reshape(len(gain), 2, 2, -1).swapaxes(1, 2)
        gain, variance = mann_whitney(halves)
        if _chance(gain.sum(), variance.sum()) < _LEVEL:
            cause = f"Answers with a higher {columns.rating} are reliably more often wrong."
            answers = [reverse("yes, the lowest is the surest", CONFIDENCE), keep]
            return Question("Does confidence run the other way?", cause, answers)
    return None


def _chance(gain: Array, variance: Array) -> Array:
    """Of so low a score from pure guessing."""
    return normal_tail(-gain / np.sqrt(np.maximum(variance, 1e-300)))
