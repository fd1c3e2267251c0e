"""Excel workbooks."""

import io
import warnings
from collections.abc import Iterator
from typing import Any

from cogscope.errors import InputError
from cogscope.numerics.jobs import Job, stage
from cogscope.tables.cells import cell_text
from cogscope.tables.grid import build_sheet
from cogscope.tables.header import HEAD_ROWS, Row
from cogscope.tables.limits import Allowance, TooLarge
from cogscope.tables.sheet import Sheet


def read_workbook(name: str, data: bytes, allowance: Allowance) -> Job[list[Sheet]]:
    """Every visible worksheet that holds a table."""
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except Exception:  # openpyxl lets through whatever its parsers raise
        raise _damaged(name) from None
    tabs = [tab for tab in book.worksheets if tab.sheet_state == "visible"]
    sheets, refusals = [], []
    for done, tab in enumerate(tabs):
        title = name if len(tabs) == 1 else f"{name} [{tab.title}]"
        expected = tab.max_row or HEAD_ROWS
        job = build_sheet(title, _rows(name, tab), allowance, expected)
        try:
            sheets.append((yield from stage(job, done / len(tabs), (done + 1) / len(tabs))))
            sheets[-1].tab, sheets[-1].tab_number = tab.title, done + 1
        except (TooLarge, _Damaged):
            raise
        except InputError as refusal:
            refusals.append(refusal)
    if not sheets:
        raise refusals[0] if refusals else InputError(f"{name} is empty.")
    if any(sheet.headed and len(sheet.columns) > 1 for sheet in sheets):
        sheets = [sheet for sheet in sheets if sheet.headed]  # the others are side calculations
    if len(sheets) == 1:
        sheets[0].name = name
    return sheets


class _Damaged(InputError):
    """Unlike a worksheet of notes, damage spoils the whole workbook."""


def _damaged(name: str) -> InputError:
    return _Damaged(f"{name} is a damaged workbook. Open it and save it again, or save it as CSV.")


def _rows(name: str, tab: Any) -> Iterator[Row]:
    tab.reset_dimensions()  # some programs write a wrong size, which would cut the data short
    try:
        for values in tab.iter_rows(values_only=True):
            row = ["" if value is None else cell_text(value) for value in values]
            while row and not row[-1]:
                row.pop()
            yield row
    except Exception:
        raise _damaged(name) from None
