"""Several runs under one participant code, and runs of a task with different settings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cogscope.errors import InputError, Option
from cogscope.numerics.arrays import Array
from cogscope.tables.marks import from_our_task
from cogscope.tables.omissions import Sifted
from cogscope.tables.options import TableOptions
from cogscope.tables.questions import Answer, Offer, Question, some
from cogscope.tables.roles import Columns, lookup
from cogscope.tables.sheet import Labels
from cogscope.tables.sheets import are_few


class _Run(NamedTuple):
    """One person's rows in one condition, from one run of our tasks or else from one sheet."""

    source: Sifted[Columns]
    rows: Array
    person: str
    cell: tuple[str, ...]  # the condition, and what else parts whole runs in the fit
    identity: str | int
    started: str


def _runs(sources: Sequence[Sifted[Columns]], options: TableOptions) -> Iterator[_Run]:
    for place, source in enumerate(sources):
        sheet, rows = source.sheet, np.flatnonzero(source.sieve.kept)
        ours = from_our_task(sheet)
        split = [lookup(sheet, name) for name in options.groups]
        further = [sheet.labels(c) for c in split if c and c not in source.columns.factors.values()]
        parting = [source.labels("participant"), source.labels("condition")]
        parting += [sheet.labels("run_id")] if ours else []
        codes = np.array([labels.codes[rows] for labels in parting])
        order = np.lexsort(codes)
        changes = np.flatnonzero(np.diff(codes[:, order]).any(axis=0)) + 1
        starts = sheet.labels("started") if ours and "started" in sheet.columns else None
        for own in np.split(rows[order], changes):
            person, *cell = (labels.levels[labels.codes[own[0]]] for labels in parting)
            identity = cell.pop() if ours else place
            for levels, places in further:
                cell.append("" if np.ptp(places[own]) else levels[places[own[0]]])
            started = starts.levels[starts.codes[own[0]]] if starts else ""
            yield _Run(source, own, person, tuple(cell), identity, started)


def settle_runs(
    sources: Sequence[Sifted[Columns]], options: TableOptions, notes: list[str]
) -> None:
    """One code on two runs may be one person twice, or two people."""
    if len(sources) == 1 and not from_our_task(sources[0].sheet):
        return
    cells: dict[object, dict[object, list[_Run]]] = {}
    people = set()
    for run in sorted(_runs(sources, options), key=lambda run: run.started):
        people.add(run.person or run.identity)
        if run.person:
            cells.setdefault((run.person, run.cell), {}).setdefault(run.identity, []).append(run)
    shared = [list(runs.values()) for runs in cells.values() if len(runs) > 1]
    if not shared:
        return
    codes = list(dict.fromkeys(runs[0][0].person for runs in shared))
    if options.runs == "pool":
        notes.append(f"Several runs have the same participant, and are pooled: {some(codes)}.")
    elif options.runs == "separate":
        numbered = [(n, run) for runs in shared for n, own in enumerate(runs, 1) for run in own]
        _relabel("participant", [(run, f"{run.person} (run {n})") for n, run in numbered])
        notes.append(f"Runs under one code count as different participants: {some(codes)}.")
    elif options.runs:
        surplus = slice(1, None) if options.runs == "first" else slice(-1)
        reason = f"only the {options.runs} run under each code is used"
        _drop([run for runs in shared for own in runs[surplus] for run in own], reason)
    else:
        files = list(dict.fromkeys(own[0].source.sheet.name for own in shared[0]))
        more = f" So have {some(codes[1:])}." if codes[1:] else ""
        cause = f"Participant {codes[0]} has {len(shared[0])} runs, in {some(files)}.{more}"
        answers = [
            Answer("count them as different people", (Option("runs", "separate"),)),
            Answer("pool each code's runs", (Option("runs", "pool"),)),
            Answer("use the first run", (Option("runs", "first"),)),
            Answer("use the last run", (Option("runs", "last"),)),
        ]
        if not are_few(len(codes), len(people)):
            raise Question("What should be done with runs under one code?", cause, answers)
        _drop([run for runs in shared for own in runs for run in own], "several runs share a code")
        notes.append(Offer(f"{cause} These runs are left out for now.", answers))


def settle_protocols(
    sources: Sequence[Sifted[Columns]], options: TableOptions, notes: list[str]
) -> None:
    """Runs with different settings measure different things, unless a condition parts them."""
    ours = [source for source in sources if from_our_task(source.sheet)]
    known = {run: text for source in ours for run, text in _protocols(source)}
    protocols: dict[frozenset[str], list[_Run]] = {}
    for run in _runs(ours, options):
        if fields := known.get(run.identity):
            protocols.setdefault(fields, []).append(run)
    # Numbered by how common they are, and then by their text, whatever the order of the files.
    ranked = sorted(protocols, key=lambda own: (-_count(protocols[own]), sorted(own)))
    how, numbers = options.protocols, [str(n) for n in range(1, len(ranked) + 1)]
    if how not in (None, "pool", "separate", *numbers):
        raise InputError(
            Option("protocols"), f" must be one of {some(['separate', 'pool', *numbers])}."
        )
    if len(ranked) < 2:
        return
    common = frozenset.intersection(*ranked)
    names = {own: ", ".join(sorted(own - common)) or "the usual settings" for own in ranked}
    said = [f"{names[own]} in {protocols[own][0].source.sheet.name}" for own in ranked]
    cause = f"The runs come from different settings of the task: {'; '.join(said[:6])}."
    cells = [cell for own in ranked for cell in {run.cell for run in protocols[own]}]
    if how == "pool":
        notes.append(f"{cause} They are analysed together.")
    elif how == "separate":
        labelled = [(run, names[own]) for own in ranked for run in protocols[own]]
        _relabel("condition", [(r, ", ".join(filter(None, (r.cell[0], n)))) for r, n in labelled])
    elif how or len(set(cells)) < len(cells):
        chosen = ranked[int(how or 1) - 1]
        others = [run for own in ranked if own != chosen for run in protocols[own]]
        if how is None:
            answers = [Answer("make each a condition", (Option("protocols", "separate"),))]
            answers += [
                Answer(f"only {names[own]}", (Option("protocols", number),))
                for number, own in zip(numbers[:6], ranked, strict=False)
            ]
            answers.append(Answer("pool them", (Option("protocols", "pool"),)))
            if not are_few(_count(others), _count(others) + _count(protocols[chosen])):
                raise Question("What should be done with the different settings?", cause, answers)
            files = list(dict.fromkeys(run.source.sheet.name for run in others))
            notes.append(
                Offer(f"{cause} Left out for now: {some(files)}.", answers[:1] + answers[2:])
            )
        _drop(others, f"the task's settings are not {names[chosen]}")


def _protocols(source: Sifted[Columns]) -> Iterator[tuple[str | int, frozenset[str]]]:
    """A run's first row has its settings, as the fields of a link."""
    runs, (texts, codes) = source.sheet.labels("run_id"), source.sheet.labels("protocol")
    for row in np.flatnonzero(np.array(list(map(bool, texts)))[codes]).tolist():
        fields = texts[codes[row]].split("&")
        yield (
            runs.levels[runs.codes[row]],
            frozenset(f for f in fields if not f.startswith("condition=")),
        )


def _count(runs: Sequence[_Run]) -> int:
    return len({run.identity for run in runs})


def _drop(runs: Sequence[_Run], reason: str) -> None:
    for run in runs:
        run.source.sieve.drop_places(run.rows, reason)


def _relabel(role: str, labelled: Sequence[tuple[_Run, str]]) -> None:
    for run, label in labelled:
        relabelled = run.source.sieve.relabelled
        if role not in relabelled:
            levels, codes = run.source.labels(role)
            relabelled[role] = Labels(list(levels), codes.copy())
        relabelled[role].codes[run.rows] = len(relabelled[role].levels)
        relabelled[role].levels.append(label)
