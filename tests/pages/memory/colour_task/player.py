"""Plays the colour task natively, on a display of a chosen rate."""

import math

from tests.pages.task_player import TaskPlayer


class Player(TaskPlayer):
    def __init__(self, link="", host=None, code="p1"):
        super().__init__("colour-task", link, host, code)

    def reloaded(self):
        """The host of this tab's next page, if that comes by a reload."""
        self.page.host.reloaded = True
        return self.page.host

    def watch(self, until="cue", frame=1000 / 60):
        """Start a trial if none is running, and let frames pass."""
        if not self.page.trial or self.page.trial.answered:
            self.send("go")
        if not self.page.trial:
            self.send("go")
        while self.page.trial.timeline.phase != until:
            self.time += frame
            self.send("frame", time=self.time)
        return self.page.trial.items

    def touch(self, phase, degrees, radius=0.87, device="mouse", **details):
        x, y = (radius * part(math.radians(degrees)) for part in (math.sin, math.cos))
        return self.point("stage", phase, x, y, device=device, time=self.time, **details)

    def key(self, key, **details):
        return self.send("stage", name="stage", phase="key", key=key, time=self.time, **details)

    def answer(self, choose=lambda items: items.values[0]):
        items = self.watch(frame=50)
        turn = items.rotation if self.page.run_state.design.feature == "colour" else 0
        angle = choose(items) + turn
        self.time += 1234
        for phase in ("down", "up"):
            self.touch(phase, angle)
        return items


def typical(random):
    """Someone who is less precise, and swaps and guesses more, the more items there are."""

    def choose(items):
        size, luck = len(items.values), random.random()
        if luck < 0.05 * (size - 1):
            return int(random.integers(360))
        centre = items.values[-1 if luck > 1 - 0.04 * (size - 1) else 0]
        return centre + round(math.degrees(random.vonmises(0, 30 / size**0.7)))

    return choose
