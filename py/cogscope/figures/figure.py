"""The description of one figure, and of several that belong together."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from cogscope.figures.marks import Mark
from cogscope.figures.scales import Axis

Rows = dict[str, Any]  # columns that broadcast against each other; the first is "series"


class Figure(NamedTuple):
    """A figure takes the width it is given. Never change one after a view has returned it.

    Its table and CSV are read off the named marks, by the axes. Where marks are stacked, shifted,
    clipped or laid out as a picture, `table` gives what they stand for: other marks, or rows.
    """

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    summary: str  # what it shows now, in a sentence or two, for those who cannot see it
    height: int = 260
    aspect: float = 0  # height over width, for shapes that must not stretch; `height` then caps it
    flattest: float = 0  # on narrow screens, shrink to this height over width
    width: int = 640  # for exports, and for the copy that shows until Python is ready
    right: int = 0  # pixels kept free for labels at the ends of curves
    legend: bool = True
    bare: bool = False  # no visible title or menu: a game board, a thumbnail
    action: str = ""  # the page's handler for pointer and key events
    pointer: str = ""  # "click", "drag", or "hover" (drag, and moves with no button down)
    keys: tuple[str, ...] = ()
    table: Callable[[], Sequence[Mark | Rows]] | None = None  # called only when it is asked for

    def size(self, width: float) -> tuple[float, float]:
        """Width and height in pixels when `width` is on offer."""
        if not self.aspect:
            return width, min(self.height, round(width * self.flattest) or self.height)
        width = min(width, self.height / self.aspect)
        return width, width * self.aspect

    def to_svg(self) -> str:
        """A standalone document."""
        from cogscope.figures.svg import to_svg  # which is built on this class

        return to_svg(self)

    def _repr_svg_(self) -> str:
        return self.to_svg()


class Panels(NamedTuple):
    """Figures of one size in a grid, under one title and over one legend. None leaves a gap."""

    title: str
    figures: Sequence[Figure | None]
    columns: int
    summary: str

    def to_svg(self) -> str:
        """A standalone document."""
        from cogscope.figures.svg import panels_svg  # which is built on this class

        return panels_svg(self)

    def _repr_svg_(self) -> str:
        return self.to_svg()
