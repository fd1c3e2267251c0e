"""Read a class's result files into runs, with a roster of what was kept and what was not."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from cogscope.errors import InputError
from cogscope.numerics.jobs import Job, Progress, finish, stage
from cogscope.plinko.experiments import title
from cogscope.plinko.labels import Labels, label_column, read_labels
from cogscope.plinko.layouts.drawings import has_drawings, read_drawings
from cogscope.plinko.layouts.inferring import with_protocols
from cogscope.plinko.layouts.record import Record, check_count
from cogscope.plinko.layouts.slots import has_slots, read_slots
from cogscope.plinko.run import Run
from cogscope.tables.files import Source, read_files
from cogscope.tables.given import as_sources
from cogscope.tables.limits import TooLarge
from cogscope.tables.sheet import Sheet
from cogscope.tables.table import Table

KEPT, LEFT_OUT, LABELS_READ, ROW_SKIPPED = "kept", "left out", "labels", "row skipped"
MAX_ROWS = 4_000_000  # the lab's layout has 40 rows a trial


class Entry(NamedTuple):
    """A line of the roster: a run, or a file that gave none."""

    file: str
    status: str
    note: str = ""
    run: Run | None = None
    doubtful: bool = False  # nothing was left out for it, but it needs a look


class Found(NamedTuple):
    """What files hold, before their runs are compared with each other."""

    records: Sequence[Record] = ()
    others: Sequence[Entry] = ()
    labels: Labels = MappingProxyType({})


class Results:
    """The complete runs, which iterating gives, and the roster of everything that was read."""

    def __init__(self, entries: Sequence[Entry] = (), labels: Labels | None = None) -> None:
        self.entries, self.labels = list(entries), labels or {}
        self.runs = [entry.run for entry in entries if entry.run and entry.status == KEPT]
        self.left_out = [entry for entry in entries if entry.status == LEFT_OUT]

    def __iter__(self) -> Iterator[Run]:
        return iter(self.runs)

    def __len__(self) -> int:
        return len(self.runs)

    def __repr__(self) -> str:
        return f"<Results: {len(self.runs):,} kept, {len(self.left_out):,} left out>"

    @property
    def roster(self) -> Table:
        runs = [entry.run for entry in self.entries]
        return Table(
            {
                "file": [entry.file for entry in self.entries],
                "participant": [run.participant if run else "" for run in runs],
                "experiment": [title(run.protocol) if run else "" for run in runs],
                "condition": [run.condition if run else "" for run in runs],
                "trials": [len(run.balls) if run and run.protocol.blocks else None for run in runs],
                "status": [entry.status for entry in self.entries],
                "note": [entry.note for entry in self.entries],
            }
        )


def read_results(*sources: Any) -> Results:
    """Read files, folders, zips, (name, bytes) pairs or data frames, one by one or in lists.

    What cannot be used is listed in `left_out` with its reason. Only sizes past a limit raise.
    """
    return finish(sorting_out(finish(finding(as_sources(*sources)))))


def finding(sources: Iterable[Source], before: Found | None = None) -> Job[Found]:
    """Add what these files hold to what was found before."""
    before = before or Found()
    sheets, problems = yield from stage(read_files(sources, MAX_ROWS), 0, 0.6, "Reading the files")
    records, labels = list(before.records), dict(before.labels)
    others = [*before.others, *(Entry(name, LEFT_OUT, message) for name, message in problems)]
    count = len(sheets)
    for done in range(count):
        sheet = sheets.pop(0)  # its cells are not needed again
        share = 0.6 + 0.4 * done / count, 0.6 + 0.4 * (done + 1) / count, "Checking the drawings"
        try:
            if has_drawings(sheet) or has_slots(sheet):
                read = read_drawings if has_drawings(sheet) else read_slots
                records += yield from stage(read(sheet), *share)
                check_count(sheet.name, len(records))
                others += _skipped(sheet)
            elif label_column(sheet):
                labels |= (new := read_labels(sheet))
                others.append(Entry(sheet.name, LABELS_READ, f"{len(new):,} labels were read."))
            else:
                raise InputError(
                    f"{sheet.name} is not a Plinko result: it has no columns b1, b2 and so on, "
                    "and none called Slot Number."
                )
        except TooLarge:
            raise
        except InputError as error:
            others.append(Entry(sheet.name, LEFT_OUT, str(error)))
    return Found(records, others, labels)


def sorting_out(found: Found) -> Job[Results]:
    """Leave out the damaged, the incomplete and the repeated, and point out shared codes."""
    records = yield from with_protocols(list(found.records))
    entries: list[Entry] = []
    kept: dict[object, Record] = {}
    finished = {r.run.run_id: r.file for r in records if not r.fault and r.run.complete}
    for done, record in enumerate(records):
        run, notes, doubtful = record.run, list(record.notes), record.doubtful
        fault = record.fault or _wrong_length(record, finished)
        if not fault:
            content = _content(run)
            keys = [(content, run.participant.casefold()), (content, "id", run.run_id or done)]
            if twin := next((kept[key] for key in keys if key in kept), None):
                fault = (
                    f"{record.file}: the run of {run.participant} is a duplicate of "
                    f"{twin.run.participant} in {twin.file}."
                )
            else:
                if (like := kept.setdefault(content, record)) is not record and _revised(run):
                    notes.insert(
                        0, f"{run.participant} drew exactly what {like.run.participant} did."
                    )
                    doubtful = True
                kept |= dict.fromkeys(keys, record)
        status, note = LEFT_OUT if fault else KEPT, fault or " ".join(notes)
        entries.append(Entry(record.file, status, note, run, doubtful and not fault))
        yield Progress(done / len(records), "Looking for duplicates")
    return Results([*_shared_codes(entries), *found.others], found.labels)


def _skipped(sheet: Sheet) -> list[Entry]:
    rows = [skipped for skipped in sheet.skipped if "comment" not in skipped.reason]
    more = f" Nor were {len(rows) - 1:,} more rows." if rows[1:] else ""
    note = f"{sheet.name}, row {rows[0].row} was not read: {rows[0].reason}.{more}" if rows else ""
    return [Entry(sheet.name, ROW_SKIPPED, note, doubtful=True)] if rows else []


def _wrong_length(record: Record, finished: dict[str, str]) -> str:
    run, protocol = record.run, record.run.protocol
    if run.complete:
        return ""
    start, trials = f"{record.file}: the run of {run.participant}", len(run.balls)
    if trials > protocol.trials:
        return (
            f"{start} has {trials:,} trials, and {title(protocol)} has {protocol.trials:,}. "
            "A different design needs a name of its own in the experiment column."
        )
    lacks = f"it has {trials:,} of {protocol.trials:,} trials"
    if trials == protocol.trials:
        first = protocol.second_prior != "none" and run.first_prior is None
        lacks = f"it has no {'first_prior' if first else 'real_board'} drawing"
    later = (
        f" All of it is in {finished[run.run_id]}." if run.run_id and run.run_id in finished else ""
    )
    return f"{start} is incomplete: {lacks}.{later}"


def _content(run: Run) -> int:
    """Equal for runs with the same drawings, even after a spreadsheet has rounded them."""
    drawings = (run.bars, run.first_prior, run.real_board)
    rounded = (drawing.round(6).tobytes() for drawing in drawings if drawing is not None)
    return hash((run.protocol.name, run.protocol.blocks, run.balls.tobytes(), *rounded))


def _revised(run: Run) -> bool:
    return bool((run.bars != run.bars[0]).any())


def _shared_codes(entries: list[Entry]) -> Iterator[Entry]:
    keys = [
        (e.run.participant.casefold(), e.run.protocol.name) if e.run and e.status == KEPT else None
        for e in entries
    ]
    counts = Counter(keys)
    for entry, key in zip(entries, keys, strict=True):
        if entry.run and key and counts[key] > 1:
            note = f"{counts[key]} different runs share the code {entry.run.participant}."
            entry = entry._replace(
                note=f"{note} None was dropped. {entry.note}".strip(), doubtful=True
            )
        yield entry
