"""Filters on rows, written as `duration=100,500`, `block!=1` or `rt<5000`."""

import operator
import re
from typing import NamedTuple

import numpy as np

from cogscope.errors import InputError
from cogscope.numerics.arrays import Array
from cogscope.tables.cells import parse
from cogscope.tables.sheet import Sheet

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Filter(NamedTuple):
    text: str
    column: str
    relation: str
    value: str

    def keeps(self, sheet: Sheet, column: str) -> Array:
        if self.relation in _ORDERS:
            return _ORDERS[self.relation](sheet.numbers(column), parse(self.value, "."))
        levels, codes = sheet.labels(column)
        wanted = {_key(value) for value in (*self.value.split(","), self.value)}
        matches = np.array([_key(level) in wanted for level in levels])[codes]
        return ~matches if self.relation == "!=" else matches

    @property
    def numeric(self) -> bool:
        return self.relation in _ORDERS


def parse_filter(text: str) -> Filter:
    match = re.fullmatch(r"([^<>=!]+)(<=|>=|!=|==?|<|>)(.*)", text.strip())
    if not match:
        raise InputError(
            f"The filter {text!r} is not understood. Write a column, one of = != < <= > >=, and "
            "a value, such as duration=100,500 or rt<5000."
        )
    column, relation, value = (part.strip() for part in match.groups())
    if relation in _ORDERS and np.isnan(parse(value, ".")):
        raise InputError(f"The filter {text!r} needs a number after {relation}.")
    return Filter(text.strip(), column, relation, value)


def _key(text: str) -> str | float:
    text = text.strip().strip("\"'")
    number = parse(text, ".")
    return text.casefold() if np.isnan(number) else number
