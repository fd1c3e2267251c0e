"""The colour task: shown durations, the live preview and the results, in the browser."""

import io
import time

import numpy as np
import pandas as pd

from bench.probes import longest, report_redraws, slide, slowed, timed_messages
from tests.browser import colour_observer as observer
from tests.browser.tab import begin, downloaded, idle, python, ready

# Untimed trials go straight into the saved run.
_FILL = """
from cogscope.memory.task.displays import draw_items
from cogscope.memory.task.run_state import Answer
from cogscope.numerics.streams import Stream
while not page.run_state.complete:
    random = Stream(len(page.run_state.answers))
    items = draw_items(page.run_state.design, page.run_state.set_size, random)
    luck, *noise = random.random(5).tolist()
    response = items.values[-(luck < 0.15)] + round((360 if luck > 0.8 else 20) * (sum(noise) - 2))
    page.keep(Answer(items, 1 + response % 360, 500, 1000, 16.7, 2000, 0, "mouse").record())
"""


def run(bench):
    _durations(bench, "Durations", 100, 1)
    _durations(bench, "Durations, 4 times slower", 20, 4)
    _results(bench, "60 trials", "")
    _results(bench, "2,000 trials", "set_sizes=1,2,3,4,5,6,7,8&trials=250")


def _durations(bench, label, count, slowdown):
    wanted = {"exposure_ms": 100, "delay_ms": 200}
    tab = bench.visit(
        f"colour-task.html#set_sizes=8&trials={count}&practice=0&fixation=200&exposure=100&delay=200"
    )
    begin(tab)
    observer.await_cue(tab)
    if slowdown == 1:
        report_redraws(bench, tab, "Preview", lambda: _sweep(tab))
    with slowed(tab, slowdown), timed_messages(tab) as times:
        for trial in range(count):
            observer.await_cue(tab)
            observer.click_at(tab, 37 * trial)
    idle(tab)
    file = downloaded(tab, tab.get_by_role("button", name="Download results"))[1]
    rows = pd.read_csv(io.BytesIO(file))
    misses = (rows[list(wanted)] - pd.Series(wanted)).abs().max(axis=1)
    # The shortest frame of the run, so that a slow trial cannot widen its own allowance.
    within = np.mean(misses <= rows["frame_ms"].min() + 0.2)
    bench.report(f"{label}: within one frame, of {count} trials", 100 * within, "%", at_least=99)
    bench.report(f"{label}: largest miss", misses.max(), "ms")
    frames = [ms for action, _, ms in times if action == "frame"]
    bench.report(f"{label}: longest work in a frame", max(frames), "ms")
    bench.close_tabs()


def _sweep(tab):
    spots = [observer.spot(tab, 3 * step) for step in range(120)]
    with timed_messages(tab) as times:
        for spot in spots:
            tab.mouse.move(*spot)
    return [ms for *_, ms in times]


def _results(bench, label, link):
    tab = bench.visit(f"colour-task.html#{link}")
    begin(tab)
    python(tab, _FILL)
    tab.reload()
    ready(tab)
    idle(tab)
    began = time.perf_counter()
    with timed_messages(tab) as times:
        tab.evaluate("cogscope.send({ action: 'results' })")
        idle(tab)
    bench.report(f"Results of {label}", time.perf_counter() - began, "s")
    bench.report(f"Results of {label}: longest freeze", longest(times), "ms", at_most=100)
    report_redraws(bench, tab, f"Replay of {label}", lambda: slide(tab, "#slider-trial", 90))
    bench.close_tabs()
