"""The unit that a file gives for its own angles."""

from collections.abc import Sequence

from cogscope.errors import InputError
from cogscope.memory.reading.options import UNITS
from cogscope.numerics.arrays import distinct
from cogscope.tables.cells import simplify
from cogscope.tables.omissions import Sieve


def stated_unit(sieves: Sequence[Sieve]) -> str | None:
    """The unit that a `unit` column gives for all the rows in use, if there is one."""
    files: dict[str | None, str] = {}
    for sieve in sieves:
        column = sieve.sheet.find("unit")
        if column is None:
            files[None] = sieve.sheet.name
            continue
        levels, codes = sieve.sheet.labels(column)
        for code in distinct(codes[sieve.kept]):
            unit = simplify(levels[code])
            files.setdefault(unit if unit in UNITS else None, sieve.sheet.name)
    units = [unit for unit in files if unit]
    if len(units) > 1:
        first, second = units[:2]
        raise InputError(
            f"{files[first]} is in {UNITS[first].label}, but {files[second]} is in "
            f"{UNITS[second].label}. Fit one kind at a time, with the filter unit={first}."
        )
    return units[0] if units and None not in files else None
