"""Which of the sheets are read together: those of a workbook, and files with other columns."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import TypeVar

from cogscope.errors import InputError, Option
from cogscope.tables.cells import simplify
from cogscope.tables.files import Problem
from cogscope.tables.options import ALL_SHEETS
from cogscope.tables.questions import Answer, Offer, Question, some
from cogscope.tables.roles import Columns
from cogscope.tables.sheet import Sheet

C = TypeVar("C", bound=Columns)
Found = list[tuple[Sheet, C]]  # sheets that hold trials, with their columns
DROP_REPEATS = Answer("count them once", (Option("repeats", "drop"),))
KEEP_REPEATS = Answer("count them each time", (Option("repeats", "keep"),), doubted=True)
_MOST_ANSWERS = 8


def are_few(count: int, total: int) -> bool:
    """Whether these are exceptions in a class, which need not hold up the rest."""
    return total - count >= max(2, 2 * count)


def named_sheets(sheets: Sequence[Sheet], wanted: str | None, notes: list[str]) -> list[Sheet]:
    """Of each workbook with several sheets, the one that the user chose."""
    if wanted is None:
        return list(sheets)
    books: dict[str, list[Sheet]] = {}
    for sheet in sheets:
        if sheet.tab:
            books.setdefault(_file(sheet), []).append(sheet)
    chosen = {book: _named(tabs, wanted) for book, tabs in books.items()}
    if not any(chosen.values()) and wanted != ALL_SHEETS:
        tabs = list(dict.fromkeys(sheet.tab for sheet in sheets if sheet.tab))
        known = f"The sheets are {some(tabs, 30)}." if tabs else "No file is a workbook."
        raise InputError(f"There is no sheet {wanted!r} with a table. {known}")
    others = {s for book, tabs in books.items() if tabs[1:] for s in tabs if s not in chosen[book]}
    if names := [sheet.name for sheet in sheets if sheet in others]:
        notes.append(f"Not read, since sheet {wanted} was chosen: {some(names)}.")
    return [sheet for sheet in sheets if sheet not in others]


def _named(tabs: list[Sheet], wanted: str) -> list[Sheet]:
    if exact := [sheet for sheet in tabs if sheet.tab == wanted]:
        return exact
    if wanted == ALL_SHEETS:
        return tabs
    alike = [sheet for sheet in tabs if simplify(sheet.tab) == simplify(wanted)]
    return alike[:1] or [sheet for sheet in tabs if str(sheet.tab_number) == wanted]


def _file(sheet: Sheet) -> str:
    return sheet.name.removesuffix(f" [{sheet.tab}]")


def one_sheet_each(found: Found[C], notes: list[str]) -> Found[C]:
    """Several sheets of trials may be a raw and a cleaned copy, or one for each person."""
    counts = Counter(_file(sheet) for sheet, _ in found if sheet.tab and _file(sheet) != sheet.name)
    books = [book for book, count in counts.items() if count > 1]
    if not books:
        return found
    tabs = [sheet for sheet, _ in found if _file(sheet) == books[0]]
    answers = [
        Answer(f"only {sheet.tab}, {len(sheet):,} rows", (Option("sheet", sheet.tab),))
        for sheet in tabs[:_MOST_ANSWERS]
    ]
    answers.append(Answer("all the sheets together", (Option("sheet", ALL_SHEETS),)))
    cause = f"{books[0]} has trials in {len(tabs)} sheets: {some([s.tab for s in tabs])}."
    if not are_few(len(books), len({_file(sheet) for sheet, _ in found})):
        raise Question("Which sheet should be read?", cause, answers)
    notes.append(Offer(f"{cause} Left out for now: {some(books)}.", answers))
    return [(sheet, columns) for sheet, columns in found if _file(sheet) not in books]


def without_results(found: Found[C], repeats: str | None, problems: list[Problem]) -> Found[C]:
    """A table of cleaned trials names its sources. Beside them, it would count each trial twice."""
    results = [s for s, _ in found if {"source_file", "source_row"}.issubset(s.columns)]
    names = {_last_part(sheet.name): sheet.name for sheet, _ in found if sheet not in results}
    if repeats == "keep" or not names:
        return found
    for sheet in results:
        sources = sheet.labels("source_file").levels
        message = f"{sheet.name} holds results for the trials in {some(sources)}."
        if repeats is None and names.keys().isdisjoint(map(_last_part, sources)):
            # The source may have been renamed, and its numbers are in another form.
            answers = [
                DROP_REPEATS._replace(label=f"yes, leave out {sheet.name}"),
                KEEP_REPEATS._replace(label="no, read them all", doubted=False),
            ]
            raise Question(f"Are those trials also in {some([*names.values()])}?", message, answers)
        problems.append(Problem(sheet.name, message))
    return [(sheet, columns) for sheet, columns in found if sheet not in results]


def _last_part(path: str) -> str:
    return re.split(r"[/\\]", re.sub(r" \[[^\]]*\]$", "", path))[-1]


def files_like(sheets: Sequence[Sheet], name: str | None, notes: list[str]) -> list[Sheet]:
    """The sheets that have the same header as the named one."""
    if name is None:
        return list(sheets)
    headers = {tuple(s.columns) for s in sheets if f"/{s.name}".endswith(f"/{name}")}
    if not headers:
        raise InputError(f"There is no file {name!r} among {some([s.name for s in sheets])}.")
    if others := [sheet.name for sheet in sheets if tuple(sheet.columns) not in headers]:
        notes.append(f"Not read, since their columns differ from those of {name}: {some(others)}.")
    return [sheet for sheet in sheets if tuple(sheet.columns) in headers]


def one_layout(
    found: Found[C], failed: Sequence[Sheet], problems: list[Problem], notes: list[str]
) -> Found[C]:
    """The sheets of the commonest layout. The others can be had on their own."""
    layouts: dict[Hashable, list[Sheet]] = {}
    for sheet, columns in found:
        layouts.setdefault(columns.layout, []).append(sheet)
    usual, *others = sorted(layouts.values(), key=len, reverse=True)
    if 2 * len(usual) <= len(found):
        cause = f"{usual[0].name} and {others[0][0].name} have different kinds of column."
        answers = _each_header([sheet for sheet, _ in found])
        raise Question("Which files should be read?", cause, answers)
    odd = [sheet for sheets in others for sheet in sheets]
    for sheet in odd:
        problems.append(
            Problem(sheet.name, f"{sheet.name} has other kinds of column than the rest.")
        )
    if answers := _each_header(odd + [s for s in failed if len(s) >= 10 and s.columns[1:]]):
        notes.append(Offer("Files in another format can be fitted on their own.", answers))
    kept = set(usual)
    return [(sheet, columns) for sheet, columns in found if sheet in kept]


def _each_header(sheets: Sequence[Sheet]) -> list[Answer]:
    headers: dict[Hashable, list[str]] = {}
    for sheet in sheets:
        headers.setdefault(tuple(sheet.columns), []).append(sheet.name)
    return [
        Answer(f"only {some(names, 2)}", (Option("like", names[0]),))
        for names in list(headers.values())[:_MOST_ANSWERS]
    ]
