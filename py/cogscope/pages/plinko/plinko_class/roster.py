"""The roster: what was read, a page of rows at a time."""

from collections.abc import Mapping

from cogscope.figures.html import Child, Html, h
from cogscope.figures.tabular import table
from cogscope.pages.kit.controls import button
from cogscope.plinko.experiments import title
from cogscope.plinko.reading import LEFT_OUT, Entry, Results

ROWS = 50
_MOST_ALERTS = 5
_HEADER = ("Participant", "File", "Experiment", "Condition", "Status")


def alerts(results: Results) -> Html | None:
    """What the lecturer must know before trusting the figures."""
    shared = dict.fromkeys(e.note for e in results.entries if e.doubtful)
    lines = [f"Left out. {entry.note}" for entry in results.left_out] + list(shared)
    if not lines:
        return None
    more = [f"And {len(lines) - _MOST_ALERTS:,} more, in the roster."] * (len(lines) > _MOST_ALERTS)
    return h("ul.class-alerts", (h("li", line) for line in [*lines[:_MOST_ALERTS], *more]))


def roster(results: Results, places: Mapping[int, tuple[str, str]], start: int) -> Html:
    """`places` gives, under the id of each kept run, its name and the value that opens it."""
    order = {run: place for place, run in enumerate(places)}
    entries = sorted(
        results.entries,
        key=lambda e: (e.status != LEFT_OUT, not e.doubtful, order.get(id(e.run), -1)),
    )
    rows = [_row(entry, places) for entry in entries[start : start + ROWS]]
    turns = None
    if len(entries) > ROWS:
        last = (len(entries) - 1) // ROWS * ROWS
        turns = h(
            "div.row",
            button("Earlier rows", "roster", max(start - ROWS, 0), data_repeats=True),
            button("Later rows", "roster", min(start + ROWS, last), data_repeats=True),
            h("span.note", f"{start + 1:,} to {start + len(rows):,} of {len(entries):,}"),
        )
    return h("div.stack", table("Choose a participant to see their run", _HEADER, rows), turns)


def _row(entry: Entry, places: Mapping[int, tuple[str, str]]) -> list[Child]:
    run, note = entry.run, entry.note.removeprefix(entry.file).lstrip(":, ")
    note = f"it {note}" if entry.note.startswith(f"{entry.file} ") else note
    status = [entry.status.capitalize(), note and f": {note}"]
    if run is None:
        return ["–", entry.file, "", "", status]
    who: Child = run.participant or "–"
    if id(run) in places:
        name, value = places[id(run)]
        who = button(name, "person", value, "quiet")
    return [who, entry.file, title(run.protocol), run.condition, status]
