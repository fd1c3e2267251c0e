"""The base of a page on which a participant does a task."""

import time
from bisect import bisect_left
from collections.abc import Mapping
from typing import NamedTuple

from cogscope.errors import InputError
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.fields import Words
from cogscope.pages.kit.fragment import read_fragment, write_fragment
from cogscope.pages.kit.host import Host
from cogscope.pages.kit.page import Page, Refusal
from cogscope.pages.runs.codes import MAX_CODE, clean_code, split_code
from cogscope.pages.runs.files import new_header, new_run_id, result_file
from cogscope.pages.runs.saving import Record, SavedRun, find_run, saved_runs
from cogscope.tables.table import Table

PARTICIPANT = Words("participant", "Participant code", longest=MAX_CODE)


class Outcome(NamedTuple):
    table: Table  # the task's own columns
    complete: bool


class RunPage(Page):
    """A task keeps all its progress as records, and can rebuild itself from them.

    Put `PARTICIPANT` among the fields and write `enter`, `outcome` and `progress_note`. In `open`,
    call `take_code` and then `offer`. Show `views.entrance` while `run` is None, and then
    `views.run_bar`. Pass each finished step to `record`.
    """

    task_name = ""
    format_version = 1

    def __init__(self, host: Host | None = None) -> None:
        super().__init__(host)
        self.run: SavedRun | None = None
        self.design = self.condition = self.linked_code = ""
        self.earlier: list[SavedRun] = []  # this design's runs in this browser
        self.deleting = ""  # the run whose deletion waits for a second click
        self.namesake: SavedRun | None = None  # an earlier run under the code just given
        self._downloaded = 0

    def enter(self, run: SavedRun) -> None:
        """Rebuild the page's state from a run's header and records; a new run has none."""
        raise NotImplementedError

    def outcome(self, run: SavedRun) -> Outcome:
        """The results of any run, from its header and records alone.

        Raise `InputError` if a record does not fit its step.
        """
        raise NotImplementedError

    def progress_note(self) -> str:
        """How far the current run has come, such as "12 of 50 trials"."""
        raise NotImplementedError

    def outdated(self) -> Mapping[str, str]:
        """A task's boxes set up a run, and change no result."""
        return {}

    def take_code(self, link: Mapping[str, str]) -> dict[str, str]:
        """Note the participant's code if the address has one, and return the rest of the link."""
        self.linked_code, rest = split_code(link, self.host.query)
        self.state["participant"] = self.linked_code
        return rest

    def shared(self, address: str) -> tuple[str, str]:
        base, _, fragment = address.partition("#")
        rest = write_fragment(split_code(read_fragment(fragment), {})[1])
        remark = "Whoever opens it starts a run of their own. Your code and results are not in it."
        return f"{base}#{rest}" if rest else base, remark

    def offer(self, design: str, condition: str = "") -> None:
        """Set the design that new runs get, and resume this tab's run if it has that design."""
        self.design, self.condition = design, condition
        self._list_earlier()
        mine = self.host.tab_storage.get(self._tab_key)
        for run in self.earlier:
            header = run.header
            same_link = condition == header.condition
            if header.run_id == mine and same_link and self.linked_code in ("", header.participant):
                self._resume(run)

    def record(self, record: Record) -> bool:
        """Save a step. False means that another tab was ahead, and `enter` has caught up."""
        run = self.run
        assert run
        if run.overtaken and run.safe:
            self._resume(run)
            self.notice = "This run went on in another tab. You are now at its latest step."
            return False
        if run.overtaken:  # each tab holds steps that the other lacks, so both are kept
            run = run.branch(new_run_id(self.host), len(run.records))
            self._hold(run)
        run.records.append(record)
        self._save()
        return True

    @property
    def elapsed_ms(self) -> int:
        assert self.run
        return round(1000 * (time.time() - self.run.header.started))

    @property
    def downloaded(self) -> bool:
        """Whether the last download holds every step so far."""
        return self.run is not None and len(self.run.records) == self._downloaded

    def discard(self) -> None:
        """Delete the current run for good."""
        assert self.run
        self.run.delete()
        self._let_go()

    def on_begin(self, event: Event) -> None:
        refusal = self.refused.get("participant")
        if refusal and refusal.typed.strip():
            return
        if not (code := clean_code(self.state["participant"])):
            self.refused["participant"] = Refusal("", "Type your code, or make one up.")
            self.host.focus("#field-participant")
            return
        self._list_earlier()
        same = (r for r in self.earlier if r.header.participant.casefold() == code.casefold())
        self.namesake = None if event.value == "anew" else next(same, None)
        if self.namesake:
            self.host.focus(".namesake button")
            return
        header = new_header(self.host, self.task_name, self.design, code, self.condition)
        run = SavedRun(self.host.storage, header)
        self._hold(run)
        self.enter(run)
        self._save()

    def on_resume(self, event: Event) -> None:
        self._resume(find_run(self.host.storage, event.value))

    def on_download(self, event: Event) -> None:
        run = find_run(self.host.storage, event.value) if event.value else self.run
        assert run
        if run is not self.run:
            run.load()
        self.host.download(*result_file(run.header, *self.outcome(run), self.format_version))
        if run is self.run:
            self._downloaded = len(run.records)
            self.host.guard_leaving(False)

    def on_copy_results(self, event: Event) -> None:
        """A frame that refuses storage may refuse downloads too, and cannot tell that it did."""
        assert self.run
        self.host.copy(
            result_file(self.run.header, *self.outcome(self.run), self.format_version)[1]
        )

    def on_delete(self, event: Event) -> None:
        """The first click asks, the second deletes, and one with no value keeps the run."""
        sure, self.deleting = event.value == self.deleting, event.value
        if not sure:
            self.host.focus(".deleting button" if event.value else ".run-start")
        elif self.run and self.run.header.run_id == event.value:
            self.discard()
        elif event.value:
            find_run(self.host.storage, event.value).delete()
            self._let_go()

    def on_leave(self, event: Event) -> None:
        """Go back to the entrance, for the next person."""
        if self.host.guarded:
            raise InputError("This run is not saved in the browser. Download the results first.")
        self._let_go()

    @property
    def _tab_key(self) -> str:
        return f"cogscope.current.{self.task_name}"

    def _list_earlier(self) -> None:
        runs = saved_runs(self.host.storage, self.task_name)
        self.earlier = [run for run in runs if run.header.design == self.design]

    def _resume(self, run: SavedRun) -> None:
        run.load()
        length = len(run.records)
        if damaged := not self._fits(run, length):
            misfit = bisect_left(range(length), True, key=lambda n: not self._fits(run, n))
            run = run.branch(new_run_id(self.host), max(misfit - 1, 0))
            self.notice = "Part of this run was damaged. A copy goes on from the last sound step."
        self._hold(run)
        self.enter(run)
        if damaged:
            self._save()

    def _fits(self, run: SavedRun, length: int) -> bool:
        try:
            self.outcome(run.branch(run.header.run_id, length))
        except InputError:
            return False
        return True

    def _hold(self, run: SavedRun) -> None:
        self.run, self.namesake, self.deleting, self._downloaded = run, None, "", 0
        self.host.tab_storage.set(self._tab_key, run.header.run_id)

    def _let_go(self) -> None:
        self.cancel()
        self.run, self.namesake, self.deleting, self.animating = None, None, "", False
        self.state["participant"] = self.linked_code
        self.host.tab_storage.remove(self._tab_key)
        self.host.guard_leaving(False)
        self.host.focus(".run-start")
        self._list_earlier()

    def _save(self) -> None:
        assert self.run
        self.run.save(self.progress_note())
        self.host.guard_leaving(not self.run.safe and not self.downloaded)
