"""Cells that hold a list of numbers, as jsPsych, PsychoPy, NumPy, R and MATLAB print them."""

import re
from collections.abc import Sequence

from cogscope.numerics.jobs import Job, Progress
from cogscope.tables.cells import JOINT, is_missing, is_number, simplify
from cogscope.tables.limits import Allowance
from cogscope.tables.sheet import Sheet

MAX_ITEMS = 100  # longer lists are recordings, such as the path of a mouse
# One number in round brackets is no list: accountants write negative numbers so.
_LIST = re.compile(
    r"\[([^\[\]]*)\]|array\(\[([^\[\]]*)\][^()]*\)|c\(([^()]*)\)|\(([^()]*,[^()]*|)\)"
)
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
_QUOTES = str.maketrans("", "", "'\"")


def list_items(cell: str) -> list[str] | None:
    """The texts of a list's items, or None if the cell holds no flat list."""
    match = _LIST.fullmatch((_NUMPY_SCALAR.sub(r"\1", cell) if "np." in cell else cell).strip())
    if not match:
        return None
    inside = match[match.lastindex or 1].translate(_QUOTES).strip()
    if ";" in inside:
        return inside.replace(",", ".").removesuffix(";").split(";")
    return inside.removesuffix(",").split(",") if "," in inside else inside.split()


def expand_lists(sheet: Sheet, allowance: Allowance) -> Job[None]:
    """Add numbered columns for each column of lists, after the file's own."""
    for column in list(sheet.columns):
        blocks = sheet.blocks(column)
        if not _holds_lists(blocks):
            continue
        expanded: list[list[str]] = []
        for block in blocks:
            rows = [_items(cell) for cell in block.split(JOINT)]
            if (width := max(map(len, rows))) > MAX_ITEMS:
                break
            padded = (row + [""] * (width - len(row)) for row in rows)
            expanded.append([JOINT.join(cells) for cells in zip(*padded, strict=True)])
            yield Progress(1, f"Reading {sheet.name}")
        else:
            width = max(1, *map(len, expanded))
            allowance.spend(sheet.name, "cells", width * len(sheet))
            sheet.add_items(column, _names(sheet, column, width), expanded)


def _items(cell: str) -> list[str]:
    items = list_items(cell)
    return [cell] if items is None else items


def _holds_lists(blocks: Sequence[str]) -> bool:
    """Whether lists of numbers are usual here. Rows of another kind may hold any text."""
    bracketed = [block for block in blocks if "[" in block or "(" in block]
    lists = others = 0
    for block in bracketed[:: 1 + len(bracketed) // 8]:
        cells = list(dict.fromkeys(block.split(JOINT)))
        for cell in cells[:: 1 + len(cells) // 100]:
            items = list_items(cell)
            if items is None:
                others += is_number(cell)
            elif all(is_number(item) or is_missing(item) for item in items[:MAX_ITEMS]):
                lists += 1
    # Some programs write a list of one as a bare number.
    return 4 * lists > others


def _names(sheet: Sheet, column: str, width: int) -> list[str]:
    """`lures_1`, unless that is taken, or would read as `lure11` after `lure1`."""
    taken, stem = set(map(simplify, sheet.columns)), column
    while simplify(stem)[-1:].isdigit() or any(
        simplify(f"{stem}{number}") in taken for number in range(1, width + 1)
    ):
        stem += "_item"
    return [f"{stem}_{number}" for number in range(1, width + 1)]
