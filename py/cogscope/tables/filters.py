"""Filters on rows, written as `duration=100,500`, `block!=1` or `rt<5000`."""

import operator
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cogscope.errors import InputError
from cogscope.numerics.arrays import Array
from cogscope.tables.cells import parse
from cogscope.tables.questions import some
from cogscope.tables.sheet import Sheet

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Filter(NamedTuple):
    text: str
    column: str
    relation: str
    value: str

    def keeping(self, columns: Sequence[tuple[Sheet, str]]) -> list[Array]:
        """The rows of each sheet that pass. A value that no sheet has is a mistake."""
        if self.numeric:
            numbers = [sheet.numbers(column) for sheet, column in columns]
            if all(np.isnan(own).all() for own in numbers):
                raise InputError(f"The filter {self.text!r} compares a column without numbers.")
            return [_ORDERS[self.relation](own, parse(self.value, ".")) for own in numbers]
        labels = [sheet.labels(column) for sheet, column in columns]
        keys = {level: _key(level) for own in labels for level in own.levels}
        wanted = self._wanted(keys)
        unwanted = self.relation == "!="
        return [
            np.array([(keys[level] in wanted) != unwanted for level in levels])[codes]
            for levels, codes in labels
        ]

    @property
    def numeric(self) -> bool:
        return self.relation in _ORDERS

    def _wanted(self, keys: Mapping[str, str | float]) -> set[str | float]:
        """Commas part a list, unless only the whole is a value, as with 0,5 or "red, dim"."""
        known, values = set(keys.values()), self.value.split(",")
        if len(values) > 1 and not values[-1].strip():
            values.pop()
        absent = [value.strip() for value in values if _key(value) not in known]
        if not absent:
            return set(map(_key, values))
        if _key(self.value) in known:
            return {_key(self.value)}
        if re.search("[<>=]", self.value):
            raise InputError(f"The filter {self.text!r} holds several. Give each on its own.")
        raise InputError(
            f"The filter {self.text!r} matches nothing: {self.column} is never {absent[0]!r}. "
            f"Its values are {some(list(keys), 12)}. Put commas between several."
        )


def parse_filter(text: str) -> Filter:
    match = re.fullmatch(r"([^<>=!]+)(<=|>=|!=|==?|<|>)(.*)", text.strip())
    if not match:
        raise InputError(
            f"The filter {text!r} is not understood. Write a column, one of = != < <= > >=, and "
            "a value, such as duration=100,500 or rt<5000."
        )
    column, relation, value = (part.strip() for part in match.groups())
    if relation in _ORDERS and np.isnan(parse(value, ".")):
        raise InputError(f"The filter {text!r} needs a number after {relation}, and no more.")
    return Filter(text.strip(), column, relation, value)


def _key(text: str) -> str | float:
    text = text.strip().strip("\"'")
    number = parse(text, ".")
    return text.casefold() if np.isnan(number) else number
