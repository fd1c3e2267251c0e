"""A trial's phases on displays of many rates."""

import numpy as np
import pytest

from cogscope.pages.runs.timing import Timeline


def shown(times, exposure, delay):
    timeline = Timeline({"fixation": 700, "items": exposure, "delay": delay}, "cue")
    next(time for time in times if timeline.advance(time) and timeline.phase == "cue")
    return np.array([timeline.lasted("items"), timeline.lasted("delay")]), timeline.frame_ms


@pytest.mark.parametrize("rate", [30, 59.94, 60, 75, 90, 120, 144, 240])
@pytest.mark.parametrize("wanted", [(100, 900), (500, 1000), (37, 0), (2000, 10_000)])
def test_durations_are_the_nearest_whole_number_of_frames(rate, wanted):
    frame = 1000 / rate
    times = 5000 + frame * np.arange(4000)
    exact, measured = shown(times, *wanted)
    assert measured == pytest.approx(frame)
    assert np.abs(exact - wanted).max() <= frame / 2 + 1e-6
    coarse, _ = shown(np.floor(times), *wanted)  # the clocks of Firefox and Safari
    assert np.abs(coarse - wanted).max() <= frame + 1


def test_dropped_frames_still_count_and_a_late_end_is_recorded():
    times = np.arange(400) * 20.0
    assert shown(np.delete(times, [3, 4, 9, 40, 41, 70]), 500, 1000)[0].tolist() == [500, 1000]
    assert shown(np.delete(times, [60, 61]), 500, 1000)[0].tolist() == [540, 1000]


def test_the_shortest_exposure_lasts_one_frame():
    assert shown(np.arange(100) * 40.0, 10, 0)[0].tolist() == [40, 0]
