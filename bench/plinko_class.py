"""Analysing a Plinko class: in the page, with the command and in Python."""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from bench.native import seconds
from bench.probes import longest, p95, python_megabytes, timed_messages
from cogscope.numerics.jobs import finish
from cogscope.numerics.transport import aligned_costs
from cogscope.plinko.analyses.contours import contour_histogram
from cogscope.plinko.analyses.whole_class import analyse
from cogscope.plinko.reading import read_results
from tests.browser.tab import downloaded, idle, python, until
from tests.plinko.files import lab_file, minimal_file, own_file, players, uploads, zipped

LAST_BEFORE_SHAPES = {"1": "figure-5b", "2": "figure-6d", "3": "real-board-b"}
_WATCH = """slot => {
    const marks = (window.marks = {});
    document.addEventListener("change", () => (marks.drop ??= performance.now()), true);
    new MutationObserver(() => {
        if (document.getElementById(`slot-${slot}`)) marks.most ??= performance.now();
        marks.all = performance.now();
    }).observe(document.getElementById("slot-main"), { childList: true, subtree: true });
}"""


def run(bench):
    distances(bench)
    for experiment in "123":
        native(bench, experiment)
    for experiment in "123":
        for people in (40, 266):
            in_page(bench, experiment, people)
        simulated(bench, experiment)
    other_inputs(bench)


def distances(bench):
    counts = np.array([contour_histogram(run.bars[0]) for run in players("1", 60, seed=5)])
    ring, sector = np.divmod(np.arange(36), 12)
    turn = abs(sector[:, None] - sector)
    ground = (abs(ring[:, None] - ring) + np.minimum(turn, 12 - turn)).astype(float)

    def with_scipy():
        points = [
            [
                np.repeat(np.arange(36), np.roll(h[:, ::way], k, 1).ravel())
                for way in (1, -1)
                for k in range(12)
            ]
            for h in counts
        ]
        least = []
        for a, b in combinations(points, 2):
            rows = ground[a[0]]
            least.append(min((c := rows[:, p])[linear_sum_assignment(c)].sum() for p in b))
        return least

    found = {}
    ours = seconds(lambda: found.update(ours=finish(aligned_costs(counts))), 2)
    theirs = seconds(lambda: found.update(theirs=with_scipy()), 2)
    assert found["ours"][np.triu_indices(len(counts), 1)].tolist() == found["theirs"]
    bench.report("Shape distances: SciPy's time over ours", theirs / ours, "x", at_least=3)


def native(bench, experiment):
    """Experiment 2 has no clustering. In the others its time counts per pair, so apart."""
    costs = []
    for people in (40, 400):
        files = [own_file(run) for run in players(experiment, people, seed=6)]
        stages = {"tree": 0.0, "rest": 0.0}
        last = time.process_time()

        def account(progress, stages=stages):
            nonlocal last
            now = time.process_time()
            stages["tree" if "shapes of" in progress.label else "rest"] += now - last
            last = now

        analyse(read_results(files[:3]))
        last = time.process_time()
        analyse(read_results(files), progress=account)
        tracemalloc.start()
        analyse(read_results(files))
        costs.append(
            (stages["rest"], stages["tree"] / people**2, tracemalloc.get_traced_memory()[1])
        )
        tracemalloc.stop()
        label = f"Experiment {experiment}, {people} people"
        bench.report(f"{label}: Python", sum(stages.values()), "s")
        bench.report(f"{label}: command, with every file", command(files), "s")
    (time1, pair1, memory1), (time10, pair10, memory10) = costs
    label = f"Experiment {experiment}, 10 times the people"
    bench.report(f"{label}: time, without clustering", time10 / time1, "x", at_most=12)
    bench.report(f"{label}: memory", memory10 / memory1, "x", at_most=12)
    if pair1:
        bench.report(f"{label}: clustering time a pair", pair10 / pair1, "x", at_most=1.2)


def command(files):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "class.zip")
        source.write_bytes(zipped(files)[1])
        words = [sys.executable, "-m", "cogscope", "plinko", source, "--out", Path(folder, "out")]
        began = time.perf_counter()
        subprocess.run(words, check=True, capture_output=True)
        return time.perf_counter() - began


def drop(bench, files, experiment):
    """A new tab with the files analysed: seconds without and with clustering, and the freeze."""
    tab = bench.visit("plinko-class.html")
    tab.evaluate(_WATCH, LAST_BEFORE_SHAPES[experiment])
    with timed_messages(tab) as messages:
        tab.set_input_files(".file-drop input", uploads(files))
        until(tab, "window.marks.most")
        idle(tab)
    marks = tab.evaluate("marks")
    most, whole = ((marks[name] - marks["drop"]) / 1000 for name in ("most", "all"))
    return tab, most, whole, longest(messages)


def in_page(bench, experiment, people):
    label = f"Page, Experiment {experiment}, {people} files"
    files = [own_file(run) for run in players(experiment, people, seed=7)]
    tab, most, whole, freeze = drop(bench, files, experiment)
    if people > 40:
        bench.report(f"{label}: all but the clustering", most, "s", at_most=3)
    bench.report(f"{label}: complete", whole, "s", at_most=2 if people == 40 else 30)
    bench.report(f"{label}: longest freeze", freeze, "ms", at_most=100)
    with timed_messages(tab) as messages:
        began = time.perf_counter()
        tab.select_option("[name=measure]", "jensen_shannon")
        idle(tab)
        bench.report(f"{label}: another measure", time.perf_counter() - began, "s")
        tab.click(".class-bar summary")
        began = time.perf_counter()
        downloaded(tab, tab.locator("[data-action=download][value=everything]"))
        bench.report(f"{label}: every export", time.perf_counter() - began, "s")
    bench.report(f"{label}: longest freeze in those", longest(messages), "ms", at_most=100)
    if experiment == "1":
        tab.click("[data-action=gallery]")
        with timed_messages(tab) as messages:
            for key in "123456" * 6:
                tab.keyboard.press(key)
        bench.report(f"{label}: sorting a prior", p95([m[-1] for m in messages]), "ms", at_most=8)
    bench.close_tabs()


def simulated(bench, experiment):
    tab, label = bench.visit("plinko-class.html"), f"Page, simulating Experiment {experiment}"
    with timed_messages(tab) as messages:
        began = time.perf_counter()
        tab.click(f'[data-action=simulate][value="{experiment}"]')
        idle(tab)
        bench.report(f"{label}: complete", time.perf_counter() - began, "s", at_most=2)
    bench.report(f"{label}: longest freeze", longest(messages), "ms", at_most=100)
    bench.close_tabs()


def other_inputs(bench):
    def own_zip(runs):
        return zipped(map(own_file, runs))

    def lab_zip(runs):
        return zipped(map(lab_file, runs))

    for name, write, experiment, people in (
        ("one file", minimal_file, "2", 266),
        ("the lab's layout", lab_zip, "1", 40),
        ("the lab's layout", lab_zip, "2", 40),
        ("the lab's layout", lab_zip, "1", 266),
        ("a zip", own_zip, "2", 1000),
    ):
        label = f"Page, Experiment {experiment}, {people:,} people in {name}"
        tab, most, whole, freeze = drop(bench, [write(players(experiment, people, 8))], experiment)
        assert python(tab, "len(page.room.results)") == people
        if people == 266:
            bench.report(f"{label}: no clustering", most, "s", at_most=3)
        bench.report(f"{label}: complete", whole, "s", at_most={40: 2, 266: 30}.get(people))
        bench.report(f"{label}: freeze", freeze, "ms", at_most=100)
        if people == 1000:
            heap = python_megabytes(tab)
            bench.report(f"{label}: Python's memory", heap, "MB", at_most=1000)
        bench.close_tabs()
