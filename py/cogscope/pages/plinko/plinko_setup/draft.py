"""A design being written: the text of every field, whether or not it makes sense yet."""

import re
from collections.abc import Mapping

from cogscope.plinko.distributions import Bins, Distribution
from cogscope.plinko.experiments import EXPERIMENTS, title
from cogscope.plinko.fields import MAX_BLOCKS, Fields, ProtocolError
from cogscope.plinko.links import protocol_fields, protocol_from_fields
from cogscope.plinko.protocol import Block, Protocol
from cogscope.plinko.validation import read_board

_FILMS = Protocol(
    "Film lengths",
    (Block(Distribution("normal", (110, 20)), 30),),
    slots=24,
    confidence=True,
    display="numbers",
    quantity="Film length (minutes)",
)
_FROM_PRIOR = Protocol(
    "Equal distance", (Block(Distribution("near_prior", (0.4,)), 50),), sequence="personal"
)
STARTS = {
    "plain": Protocol("My experiment", (Block(Distribution("normal", (20, 5)), 30),)),
    **EXPERIMENTS,
    "films": _FILMS,
    "distance": _FROM_PRIOR,
}
START_TITLES = {name: title(protocol) for name, protocol in STARTS.items()} | {
    "plain": "A plain design",
    "films": "Film lengths, with no balls",
    "distance": "The same distance from each prior",
}
_BLOCK_FIELD = r"block([1-9]\d?)(_\w+)?"


class Draft:
    def __init__(self, fields: Mapping[str, str]) -> None:
        base = EXPERIMENTS.get(fields.get("experiment", "").strip().lower(), Protocol("", ()))
        self.texts = protocol_fields(base) | dict(fields)
        if "block1" not in self.texts:
            self.texts["block1"] = "normal"
        self.protocol: Protocol | None = None
        self.problems: dict[str, str] = {}
        self.review()
        if self.protocol:  # a link may spell a choice otherwise than the form does
            self.texts |= protocol_fields(self.protocol)

    @property
    def blocks(self) -> int:
        return next((n for n in range(MAX_BLOCKS) if f"block{n + 1}" not in self.texts), MAX_BLOCKS)

    @property
    def board(self) -> Protocol:
        """The slots alone, with the usual values standing in for faulty ones."""
        board = read_board(Fields(self.texts))
        named = board.display != "labels" or len(board.labels) == board.slots
        return board._replace(area=0, display=board.display if named else "balls")

    def set(self, name: str, text: str) -> str:
        """Change a field. If that gives a published design a new name, the name is returned."""
        self.texts[name] = text
        if name == "labels" and (count := len(Fields(self.texts).lines(name))) > 1:
            self.texts["slots"] = str(count)
        if name == "display" and text != "balls":
            self.texts["real_board"] = "0"
        if re.fullmatch(r"block\d+", name):
            self._fill(name)
        return self.review(rename=name != "experiment")

    def arrange(self, order: list[int]) -> str:
        """Keep these blocks, counted from 1, in this order. One may come twice."""
        found = {name: re.fullmatch(_BLOCK_FIELD, name) for name in self.texts}
        texts = {name: text for name, text in self.texts.items() if not found[name]}
        for new, old in enumerate(order, 1):
            for name, match in found.items():
                if match and int(match[1]) == old:
                    texts[f"block{new}{match[2] or ''}"] = self.texts[name]
        self.texts = texts | ({"breaks": "none"} if len(order) == 1 else {})
        return self.review(rename=True)

    def review(self, rename: bool = False) -> str:
        published = EXPERIMENTS.get(self.texts["experiment"].strip().lower())
        if rename and published and self.blocks < len(published.blocks):
            return self._rename(published)
        try:
            self.protocol, self.problems = protocol_from_fields(self.texts), {}
        except ProtocolError as error:
            self.protocol, self.problems = None, error.problems
            if rename and published and "experiment" in error.problems:
                return self._rename(published)
        return ""

    def _rename(self, published: Protocol) -> str:
        self.texts["experiment"] = name = f"{title(published)}, changed"
        self.review()
        return name

    def _fill(self, block: str) -> None:
        """Give a block's other fields values that suit the board, where they have none."""
        for name, value in _suggested(self.board.bins).items():
            self.texts.setdefault(f"{block}_{name}", f"{value:.6g}")


def _suggested(bins: Bins) -> dict[str, float]:
    span = bins.slots * bins.width
    return {
        "trials": 30,
        "mean": bins.low + span / 2,
        "sd": span / 8,
        "mean2": bins.low + 0.8 * span,
        "sd2": span / 16,
        "weight": 0.5,
        "scale": span / 5,
        "shape": 1,
        "right": 0.5,
        "similarity": 0.5,
    }
