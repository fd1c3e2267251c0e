"""The Plinko board of free play."""

import math
from collections.abc import Collection, Mapping

import numpy as np

from cogscope.figures.html import h, join
from cogscope.numerics.parameter import Parameter
from cogscope.pages.kit.controls import button
from cogscope.pages.kit.fields import Choice
from cogscope.pages.kit.host import Host
from cogscope.pages.kit.page import Page, View
from cogscope.pages.lessons.exhibits.base import Exhibit, Quantity
from cogscope.pages.lessons.exhibits.bells import SHAPES, bell, bell_fields
from cogscope.pages.plinko.pad import key_help
from cogscope.pages.plinko.plinko import truth
from cogscope.pages.plinko.plinko.free_play import FreePlay
from cogscope.pages.plinko.plinko.playing import SPEED
from cogscope.plinko.distributions import MAX_HEIGHT

_BARS = (
    *bell_fields(
        "bars", "your bars", Choice("bars", "Your bars", "none", {"none": "None"} | SHAPES)
    ),
    Parameter("bars_height", "Height of your bars", 80, (1, MAX_HEIGHT), (1, MAX_HEIGHT), step=1),
)
_HEIGHT = Parameter("height", "", 0, (0, MAX_HEIGHT), (0, MAX_HEIGHT), whole=True)
BAR_NAMES = {field.name for field in _BARS}


class LessonBoard(FreePlay):
    fields = (*FreePlay.fields, *_BARS)
    board_height, around_board, keeps_game = 250, (0, 0), False

    def open(self, link: Mapping[str, str]) -> None:
        super().open(link)
        if BAR_NAMES & link.keys():
            self._draw_bars()

    def follow(self, changed: Collection[str]) -> None:
        super().follow(changed)
        if BAR_NAMES & {*changed}:
            self._draw_bars()

    def _draw_bars(self) -> None:
        if self.state["bars"] == "none":
            self.pad.sketch.clear()
            return
        shape = bell("bars", self.state)
        heights = np.round(shape * (self.state["bars_height"] / shape.max()))
        self.pad.sketch.replace(heights.astype(int).tolist())


class PlinkoExhibit(Exhibit):
    page: LessonBoard
    extras = ("board", "drawing")
    measures = {
        "similarity": Quantity(
            "Similarity", lambda page: math.nan if page.score is None else page.score
        ),
    }

    def make_page(self, name: str, host: Host) -> Page:
        return LessonBoard(host)

    @property
    def drawing(self) -> str:
        return ",".join(map(str, self.page.pad.sketch.bars))

    def redraw(self, drawing: str) -> None:
        sketch, heights = self.page.pad.sketch, drawing.split(",")
        if len(heights) == sketch.slots:
            sketch.replace([int(_HEIGHT.parse(height)) for height in heights])

    def settable(self) -> list[str]:
        return [field.name for field in (*truth.FIELDS, SPEED, *_BARS)]

    def view(self) -> View:
        page = self.page
        return page.view() | page.kept("lesson parts", page.state["speed"], self._stages)

    def _stages(self) -> View:
        page = self.page
        table = button("Table of the bars", "figure", "table", "quiet", data_name="bars")
        keys = h("details", h("summary", "Keyboard and table"), key_help(), table)
        return {
            "board": join(page.play_area(), page.extras("drop a ball", ("bars", "balls"))),
            "drawing": join(page.stage(None), h("div.stage-extras", keys)),
        }


EXHIBIT = PlinkoExhibit
