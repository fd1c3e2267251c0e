"""What labels and ratings mean. Where a file leaves that open, the user is asked."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from cogscope.detection.reading.columns import Columns, ReadOptions
from cogscope.errors import InputError, Option
from cogscope.numerics.arrays import Array
from cogscope.tables.cells import is_missing, parse, simplify
from cogscope.tables.omissions import Sifted
from cogscope.tables.options import names
from cogscope.tables.questions import Answer, Question, some

Parts = Sequence[Sifted[Columns]]
MOST_RATINGS = 12


class Side(NamedTuple):
    option: str  # lists further labels
    meaning: str
    words: str


_ONE = "1 true t yes y old o signal s sn present target studied hit h"
_ZERO = "0 -1 false no n new noise absent lure foil distractor unstudied cr correctrejection"
_SIDES = {
    "stimulus": (
        Side("noise", "noise (new)", f"{_ZERO} fa falsealarm catch"),
        Side("signal", "signal (old)", f"{_ONE} miss"),
    ),
    "response": (
        Side("no", "“no” (new)", f"{_ZERO} miss"),
        Side("yes", "“yes” (old)", f"{_ONE} fa falsealarm"),
    ),
    "correct": (
        Side("", "wrong", "0 false f no n incorrect wrong error"),
        Side("", "right", "1 true t yes y correct right"),
    ),
}


class Coded(NamedTuple):
    codes: Array  # for each kept row, from 0
    labels: list[str]  # of each code, as the file has them


def key(label: str) -> str:
    """Equal for 1 and 1.0, and for Old and old."""
    number = parse(label, ".")
    return f"{number + 0:g}" if number == number else simplify(label) or label


def drop_blank(parts: Parts, role: str) -> None:
    for sieve, columns in parts:
        if column := getattr(columns, role):
            levels, codes = sieve.sheet.labels(column)
            blank = np.array(list(map(is_missing, levels)))[codes]
            sieve.drop(blank, f"the {role} cell is empty", column)


def labelled(parts: Parts, role: str) -> Coded:
    """The labels of a column in all the sheets, in order of appearance."""
    places: dict[str, int] = {}
    labels, pieces = list[str](), []
    for sieve, columns in parts:
        levels, codes = sieve.sheet.labels(getattr(columns, role))
        codes, own = codes[sieve.kept], np.zeros(len(levels), int)
        for code in np.flatnonzero(np.bincount(codes)).tolist():
            own[code] = places.setdefault(key(levels[code]), len(places))
            labels += [levels[code]] * (len(places) > len(labels))
        pieces.append(own[codes])
    return Coded(np.concatenate(pieces), labels)


def binary(parts: Parts, role: str, options: ReadOptions) -> Coded:
    """1 for signal, "yes" or right."""
    (codes, labels), sides = labelled(parts, role), _SIDES[role]
    stated = [names(getattr(options, side.option, None) or ()) for side in sides]
    given = {key(label): code for code, own in enumerate(stated) for label in own}
    if absent := given.keys() - map(key, labels):
        raise InputError(f"No {role} is {absent.pop()!r}. The labels are {some(labels, 12)}.")
    usual = {word: code for code, side in enumerate(sides) for word in side.words.split()}
    if len(labels) == 2 and len(given) == 1:
        usual = dict.fromkeys(map(key, labels), 1 - sum(given.values()))
    meanings = [(usual | given).get(key(label)) for label in labels]
    if None not in meanings:
        said = [
            ", ".join(own for own, meant in zip(labels, meanings, strict=True) if meant == code)
            for code in (0, 1)
        ]
        return Coded(np.array(meanings)[codes], said)
    label = labels[meanings.index(None)]
    place = _first(parts, role, {key(label)})
    if role == "correct" or len(labels) > MOST_RATINGS:
        either = " nor ".join(side.meaning for side in sides)
        raise InputError(f"{place}: {label[:30]!r} is neither {either}. Labels: {some(labels)}.")
    cause = f"The {role} has the labels {some(labels, MOST_RATINGS)} ({place})."
    if len(labels) == 2:
        answers = [Answer(own, (Option(sides[1].option, own),)) for own in labels]
        raise Question(f"Which {role} means {sides[1].meaning}?", cause, answers)
    answers = [
        Answer(side.meaning, (Option(side.option, ",".join([*own, label])),))
        for side, own in zip(sides, stated, strict=True)
    ]
    raise Question(
        f"What does the {role} {label} mean?", cause, [*answers, _without(parts, role, label)]
    )


def rated(parts: Parts, role: str, options: ReadOptions) -> Coded:
    """Each row's step on the scale, which may have steps that nobody used."""
    codes, labels = labelled(parts, role)
    scale = list(names(options.scale or ())) or _stated_scale(parts) or _scale(parts, role, labels)
    steps = {key(label): step for step, label in enumerate(scale)}
    if not 1 < len(steps) == len(scale) <= MOST_RATINGS:
        raise InputError(Option("scale"), f" lists from 2 to {MOST_RATINGS} different ratings.")
    if outside := set(map(key, labels)) - steps.keys():
        raise InputError(f"{_first(parts, role, outside)} is not on the scale {', '.join(scale)}.")
    return Coded(np.array([steps[key(label)] for label in labels])[codes], scale)


def _stated_scale(parts: Parts) -> list[str]:
    """A column `n_ratings` tells of ratings that nobody used."""
    stated = [p.sheet.numbers(c)[p.sieve.kept] for p in parts if (c := p.sheet.find("n_ratings"))]
    sizes = [n for n in range(2, MOST_RATINGS + 1) if any((own == n).any() for own in stated)]
    if sizes[1:]:
        raise InputError(f"Scales of {sizes[0]} and {sizes[1]} ratings must be fitted apart.")
    return [str(step + 1) for step in range(sum(sizes))]


def _scale(parts: Parts, role: str, labels: list[str]) -> list[str]:
    numbers = sorted(parse(label, ".") for label in labels)
    if odd := [label for label in labels if not parse(label, ".").is_integer()]:
        cause = f"{_first(parts, role, {key(odd[0])})}: {odd[0][:30]!r} is not a whole number."
        if len(odd) > 1:
            raise InputError(cause, " List the ratings, lowest first, with ", Option("scale"), ".")
        raise Question("Is that a rating?", cause, [_without(parts, role, odd[0])])
    used = [int(number) for number in numbers]
    step = int(np.gcd.reduce(np.diff(used))) if len(used) > 2 and used[-1] > MOST_RATINGS else 1
    start = 1 if step == 1 and 1 < used[0] < MOST_RATINGS else used[0]
    whole = range(start, max(used[-1], start + 1) + 1, step)
    # Programs write 0, -1, 9 or 99 where there was no response.
    stray = used[-1] if used[-1] > 8 and used[1:] and used[-1] - used[-2] > 2 * step else None
    if used[0] <= 0 < used[-1] and used[1] > 0 and step == 1 and (used[0] or used[-1] % 2 == 0):
        stray = used[0]
    if stray is not None:
        real = Option("scale", ",".join(map(str, used)))
        answers = [_without(parts, role, str(stray)), Answer("it is a rating", (real,))]
        cause = f"The ratings are {some(list(map(str, used)), MOST_RATINGS)}."
        raise Question(f"Does {stray} stand for no response?", cause, answers)
    if whole[MOST_RATINGS + (used[0] < 0) :]:
        raise InputError(
            f"The ratings run from {used[0]} to {used[-1]}, and a scale may have {MOST_RATINGS} "
            "steps. Group them into fewer."
        )
    return [str(number) for number in whole if number or number in used]


def _without(parts: Parts, role: str, label: str) -> Answer:
    rule = Option("where", f"{getattr(parts[0].columns, role)}!={label}")
    return Answer("leave those rows out", (rule,))


def _first(parts: Parts, role: str, keys: Collection[str]) -> str:
    """Where one of these labels first stands."""
    for sieve, columns in parts:
        levels, codes = sieve.sheet.labels(column := getattr(columns, role))
        if (rows := np.array([key(level) in keys for level in levels])[codes] & sieve.kept).any():
            return sieve.sheet.where(int(rows.argmax()), column)
    raise LookupError(keys)
