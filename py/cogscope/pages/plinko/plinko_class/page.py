"""The state of the class page, and what each control does to it."""

from collections.abc import Collection, Mapping
from typing import Any

from cogscope.errors import InputError
from cogscope.figures import Figure
from cogscope.figures.html import join
from cogscope.figures.thumbnails import shrunk
from cogscope.numerics.jobs import Job, Progress, finish, stage
from cogscope.numerics.parameter import SEED, Parameter
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.fields import Choice, Toggle
from cogscope.pages.kit.host import Host
from cogscope.pages.kit.page import Page, View
from cogscope.pages.plinko.plinko_class import gallery, views
from cogscope.pages.plinko.plinko_class.classroom import NEW_SECTION, SETTINGS, Classroom
from cogscope.pages.plinko.plinko_class.gallery import Gallery
from cogscope.pages.plinko.plinko_class.kept_labels import KeptLabels
from cogscope.pages.plinko.plinko_class.person import person_view
from cogscope.plinko.analyses.settings import BANDS, CLASSES, CLUSTER_SIZE
from cogscope.plinko.analyses.whole_class import analyse
from cogscope.plinko.experiments import EXPERIMENTS
from cogscope.plinko.labels import LABELS, labels_in, labels_table, load_labels
from cogscope.plinko.layouts.record import MAX_RUNS
from cogscope.plinko.measures import MEASURES
from cogscope.plinko.published import SOURCE
from cogscope.plinko.reading import KEPT, Entry, Results, finding, sorting_out
from cogscope.plinko.report.sections import section_of
from cogscope.plinko.simulation import simulate_class
from cogscope.tables.limits import MAX_BYTES

PEOPLE = Parameter("people", "People in the class", 40, (1, 2_000), (2, 300), step=1, whole=True)


class ClassPage(Page):
    fields = (
        Choice("simulate", "Simulated experiment", "", {name: name for name in ("", *EXPERIMENTS)}),
        PEOPLE,
        SEED,
        Choice("measure", "Measure", "angular", {key: m.title for key, m in MEASURES.items()}),
        Choice("band", "95% band", "people", BANDS),
        CLUSTER_SIZE,
        Toggle("scale_priors", "Scale each prior to a peak of 100"),
        CLASSES,
    )

    def __init__(self, host: Host | None = None) -> None:
        super().__init__(host)
        self.room = Classroom(Results())
        self.gallery: Gallery | None = None
        self._person: tuple[str, View] | None = None
        self._came_from = "h1"  # gets the focus back when the gallery or a person's run closes
        self._labels = KeptLabels(self.host.storage)
        self._waiting: list[tuple[str, bytes]] = []  # dropped, and not yet read
        self._loading: Job[None] | None = None  # brings in a class, unless it is closed

    def open(self, link: Mapping[str, str]) -> None:
        super().open(link)
        if self.state["simulate"]:
            self._load(self._simulating())

    def view(self) -> View:
        self.keys = ("Escape", *gallery.KEYS) if self.gallery else ("Escape",) * bool(self._person)
        view: View = {"roster": self.room.roster}
        if not self.room.analyses:
            return view | {"main": views.start(self)}
        for _, slots in self.room.sections.values():
            view |= slots
        over = None
        if self.gallery:
            over = views.overlay("Sort the priors by eye", views.label_files())
            view |= self.gallery.view()
        elif self._person:
            over = views.overlay(f"The run of {self._person[0]}")
            view |= self._person[1]
        return view | {"main": join(views.results(self), over)}

    def facts(self) -> dict[str, Any]:
        return {"measures": MEASURES, "source": SOURCE, "runs": MAX_RUNS, "size": MAX_BYTES}

    def thumbnail(self) -> Figure:
        runs, _ = finish(simulate_class(EXPERIMENTS["1-classroom"], 16, seed=1))
        figure = section_of(analyse(runs).experiments[0].parts["learning"]).rows[0]["b"].figure
        return shrunk(figure)

    @property
    def holds_files(self) -> bool:
        return not self.state["simulate"] and bool(self._loading or self.room.results.entries)

    def follow(self, changed: Collection[str]) -> None:
        if any(name in SETTINGS for name in changed):
            self._update()

    def on_files(self, event: Event) -> None:
        self._waiting += event.files
        if self.state["simulate"] or not (self.task and self._loading):
            self.state["simulate"] = ""
            self._load(self._reading())

    def on_simulate(self, event: Event) -> None:
        if "people" not in self.refused:
            self.state["simulate"] = self.declared["simulate"].parse(event.value)
            self._load(self._simulating())

    def on_reseed(self, event: Event) -> None:
        self.state["seed"] = (self.state["seed"] + 1) % 2**32
        self._load(self._simulating())

    def on_clear(self, event: Event) -> None:
        self.room = Classroom(Results())
        self.on_cancel(event)
        self.host.focus(".file-drop input")

    def on_cancel(self, event: Event) -> None:
        self.cancel()
        self._waiting, self._loading = [], None
        if self.room.analyses:
            self.room.drop_outdated()
        else:
            self.state["simulate"] = ""

    def on_resume(self, event: Event) -> None:
        self._update()

    def on_cohort(self, event: Event) -> None:
        self._choose(int(event.value))

    def on_roster(self, event: Event) -> None:
        self.room.turn_roster(int(event.value))

    def on_pick(self, event: Event) -> None:
        person = self.room.chart(event.name).person_at(event.x, event.y, self.widths[event.name])
        if person is not None:
            self._open_person(person, f"#slot-{event.name}")

    def on_person(self, event: Event) -> None:
        """The value is a person's place, after their cohort's where that may be another."""
        cohort, _, person = event.value.rpartition(":")
        if cohort:
            self._choose(int(cohort))
        self._open_person(int(person), f'#slot-roster [value="{event.value}"]')

    def on_close(self, event: Event) -> None:
        sorting, self.gallery, self._person = self.gallery, None, None
        self.host.focus(self._came_from)
        if sorting:
            self._update()

    def on_key(self, event: Event) -> View | None:
        if event.key == "Escape":
            self.on_close(event)
            return None
        if event.key.startswith("Arrow"):
            return self.on_step(event._replace(value="1" if event.key == "ArrowRight" else "-1"))
        return (
            {}
            if event.repeat
            else self.on_label(event._replace(value=("", *LABELS)[int(event.key)]))
        )

    def on_gallery(self, event: Event) -> None:
        self.gallery = Gallery(self.room.analysis.cohort, self.room.labels[self.room.chosen])
        self._came_from = "[data-action=gallery]"
        self.host.focus("#overlay-title")

    def on_label(self, event: Event) -> View:
        assert self.gallery
        self._labels.keep(self.gallery.cohort, self.gallery.person, event.value)
        self.host.guard_leaving(self._labels.at_risk)
        return self.gallery.sort(event.value)

    def on_step(self, event: Event) -> View:
        assert self.gallery
        return self.gallery.go(self.gallery.place + int(event.value))

    def on_show_prior(self, event: Event) -> View:
        assert self.gallery
        return self.gallery.go(int(event.value))

    def on_save_labels(self, event: Event) -> None:
        labels = labels_table(self.room.analysis.cohort, self.room.labels[self.room.chosen])
        self._save("labels.csv", labels.to_csv())
        self._labels.at_risk = False
        self.host.guard_leaving(False)

    def on_labels(self, event: Event) -> None:
        cohort = self.room.analysis.cohort
        if not (loaded := labels_in(cohort, load_labels(event.files))):
            raise InputError(f"{event.files[0][0]} has no label for anyone in this experiment.")
        self._labels.keep_all(cohort, loaded)
        self.room.labels[self.room.chosen] |= loaded
        self._update()

    def on_download(self, event: Event) -> None:
        if self.task and self._loading:
            raise InputError("The class is still being read. Try again when its figures show.")
        self.require_valid()
        self._loading = None
        self._work(self._downloading(event.value))

    def _downloading(self, kind: str) -> Job[None]:
        self._save(*(yield from self.room.downloading(kind)))

    def _save(self, name: str, content: str | bytes) -> None:
        simulated = self.room.analysis.cohort.simulated
        self.host.download(f"plinko-{'simulated-' * simulated}{name}", content)

    def _reading(self) -> Job[None]:
        found = before = self.room.found
        while self._waiting:
            files, self._waiting = self._waiting, []
            found = yield from stage(finding(files, found), 0, 0.9)
            room = Classroom((yield from stage(sorting_out(found), 0.9, 1)), found)
            yield Progress(1, "Sorting the class")
        yield from self._entering(room, fresh=found.labels != before.labels)

    def _simulating(self) -> Job[None]:
        protocol = EXPERIMENTS[self.state["simulate"]]
        runs, labels = yield from simulate_class(protocol, self.state["people"], self.state["seed"])
        entries = [Entry("(simulated)", KEPT, run=run) for run in runs]
        yield from self._entering(Classroom(Results(entries, labels)), fresh=False)

    def _entering(self, room: Classroom, fresh: bool) -> Job[None]:
        results = room.results
        room.take_labels(self._labels, fresh)
        self.room, self._loading = room, None
        self.gallery = self._person = None
        self.host.announce(f"Runs analysed: {len(results)}. Left out: {len(results.left_out)}.")
        if self.room.analyses:
            computing = self.room.computing(self.state)
            yield Progress(0, NEW_SECTION)
            yield from computing

    def _load(self, job: Job[None]) -> None:
        self.room.drop_outdated()  # the class on show stays if the new one is refused
        self._loading = job
        self._work(job)

    def _update(self) -> None:
        # A class that is still loading takes up the settings when it arrives.
        if self.room.analyses and not (self.task and self._loading):
            self._loading = None
            self._work(self.room.computing(self.state))

    def _work(self, job: Job[None]) -> None:
        """Run a job in stretches that each add one section: drawing several would freeze."""

        def stretch() -> Job[bool]:
            for progress in job:
                if progress.label == NEW_SECTION:
                    return True
                yield progress
            return False

        def go_on(more: bool) -> None:
            if more:
                progress = self.progress
                self.start(stretch(), go_on)
                self.progress = progress

        self.start(stretch(), go_on)

    def _choose(self, cohort: int) -> None:
        if cohort != self.room.chosen:
            self.room.choose(cohort)
            self._update()

    def _open_person(self, person: int, came_from: str) -> None:
        if not self._person:
            self._came_from = came_from
            self.host.focus("#overlay-title")
        analysis = self.room.analysis
        self._person = analysis.cohort.names[person], person_view(analysis, person)
