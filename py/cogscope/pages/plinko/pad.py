"""A surface on which bars are drawn, by pointer or by keys."""

from collections.abc import Sequence

import numpy as np

from cogscope.figures import Axis, Figure, Mark, Rects, Segments, Text, bars
from cogscope.figures.html import Html, h
from cogscope.pages.kit.event import Event
from cogscope.plinko.charts.slots import slot_axis, slot_name
from cogscope.plinko.distributions import MAX_HEIGHT
from cogscope.plinko.protocol import Protocol
from cogscope.plinko.sketch import Sketch

_RIGHT_BUTTON = 2
_MOVES = {"ArrowLeft": -1, "ArrowRight": 1, "Home": -1000, "End": 1000}
_NUDGES = {"ArrowUp": 1, "ArrowDown": -1}
_HEIGHTS = {str(digit): 10 * digit for digit in range(10)} | {"PageUp": MAX_HEIGHT, "Delete": 0}
KEYS = (*_MOVES, *_NUDGES, *_HEIGHTS, "Backspace", "Ctrl+z")
_HELP = {
    "← →": "choose a slot; with Shift, carry the bar’s height along",
    "↑ ↓": "raise or lower the bar by 5; with Shift, by 1",
    "0 to 9": "set the bar to 0, 10, … 90; Page Up sets 100",
    "Delete": "remove the bar, as a right click does",
    "Backspace": "clear all the bars",
    "Ctrl+Z": "undo",
}


class Pad:
    def __init__(
        self, protocol: Protocol, title: str, action: str, start: Sequence[int] = ()
    ) -> None:
        self.sketch = Sketch(protocol.slots, protocol.area, start)
        self.device = ""  # of the last edit
        self.protocol, self._title, self._action = protocol, title, action
        self._axis = slot_axis(protocol)
        self._slots = np.arange(1.0, protocol.slots + 1)

    def handle(self, event: Event) -> None:
        sketch = self.sketch
        self.device = "keyboard" if event.key else event.device or self.device
        if event.key:
            self._key(event.key, event.shift)
            return
        if event.phase == "down":
            if event.button == _RIGHT_BUTTON:
                sketch.erase(event.x)
            else:
                sketch.press(event.x, event.y)
        elif event.phase in ("move", "up"):
            for x, y in event.path:
                sketch.move(x, y)
        if event.phase in ("up", "cancel"):
            sketch.release()

    def figure(
        self, height: int, colour: str = "blue", more: Sequence[Mark] = (), prompt: str = ""
    ) -> Figure:
        """`more` is drawn over the bars, and `prompt` shows while there are none."""
        heights, cursor, protocol = self.sketch.bars, self.sketch.cursor, self.protocol
        end = protocol.slots + 0.5
        marks: list[Mark] = [
            Rects(self._slots - 0.46, self._slots + 0.46, 0.0, float(MAX_HEIGHT), "panel"),
            Segments(0.5, MAX_HEIGHT, end, MAX_HEIGHT, "faint"),
            bars(self._slots, heights, 0.84, colour, self._title),
            *more,
        ]
        at_cursor = f"{slot_name(protocol, cursor)}: {heights[cursor - 1]}"
        if self.device == "keyboard":
            marks.append(Rects(cursor - 0.5, cursor + 0.5, 0, MAX_HEIGHT, "ink", hollow=True))
        if self.device == "keyboard" or (self.sketch.drawing and protocol.display != "balls"):
            left = cursor > protocol.slots / 2
            place = (0.5, "start", 6) if left else (end, "end", -6)
            marks.append(Text(place[0], MAX_HEIGHT, at_cursor, "ink", *place[1:], dy=12))
        elif prompt and not any(heights):
            marks.append(Text((end + 0.5) / 2, MAX_HEIGHT * 0.88, prompt, "muted", size=15))
        summary = at_cursor if self.device == "keyboard" else self._summary(heights)
        up = Axis(0, MAX_HEIGHT + 3, "Height", hidden=True)
        return Figure(
            self._title,
            self._axis,
            up,
            marks,
            summary,
            height,
            legend=False,
            bare=True,
            action=self._action,
            pointer="drag",
            keys=KEYS,
        )

    def _key(self, key: str, shift: bool) -> None:
        sketch = self.sketch
        if key in _MOVES:
            sketch.step(_MOVES[key], carry=shift)
        elif key in _NUDGES:
            sketch.nudge(_NUDGES[key] * (1 if shift else 5))
        elif key in _HEIGHTS:
            sketch.set_height(_HEIGHTS[key])
        elif key == "Backspace":
            sketch.clear()
        elif key == "Ctrl+z":
            sketch.undo()

    def _summary(self, heights: Sequence[int]) -> str:
        if not (top := max(heights)):
            return "No bars yet. Drag across, or use the arrow keys."
        count, place = sum(map(bool, heights)), slot_name(self.protocol, heights.index(top) + 1)
        return f"{count} of {len(heights)} slots have bars. The tallest is {top}, at {place}."


def key_help(*more: tuple[str, str]) -> Html:
    pairs = (*_HELP.items(), *more)
    return h("dl.key-help", (h("div", h("dt", h("kbd", k)), h("dd", does)) for k, does in pairs))
