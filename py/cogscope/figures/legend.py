"""The key to a figure: one small sample of each named mark."""

from functools import lru_cache
from typing import NamedTuple

from cogscope.figures.drawing import DASHES, marker
from cogscope.figures.figure import Figure
from cogscope.figures.marks import Area, Line, Points, Rects, Segments

SAMPLE_WIDTH, SAMPLE_HEIGHT = 22, 14


class Entry(NamedTuple):
    name: str
    colour: str
    path: str
    stroke: float  # 0 for a filled sample
    dash: str = "solid"
    opacity: float = 1


def entries(figure: Figure) -> tuple[Entry, ...]:
    found: dict[str, Entry] = {}
    box = "M3 2h16v10h-16z"
    named = [mark for mark in figure.marks if getattr(mark, "name", "")] if figure.legend else []
    # A band goes by the sample of the curve or points that it belongs to.
    curves = {mark.name for mark in named if isinstance(mark, Line | Points)}
    for mark in named:
        match mark:
            case Line() | Segments():
                entry = Entry(mark.name, mark.colour, "M0 7h22", max(mark.width, 1.5), mark.dash)
            case Area() if mark.name not in curves:
                entry = Entry(mark.name, mark.colour, box, 0, opacity=mark.opacity)
            case Rects():
                entry = Entry(mark.name, mark.colour, box, mark.hollow, mark.dash, mark.opacity)
            case Points(colour=str(colour)):
                path = "M11 7" + marker(mark.shape, min(max(mark.radius, 3.5), 5))
                entry = Entry(mark.name, colour, path, 1.5 * mark.hollow)
            case _:
                continue
        found.setdefault(entry.name, entry)
    return tuple(found.values())


@lru_cache(maxsize=256)
def sample(entry: Entry, colour: str) -> str:
    """The entry's sample as an SVG element."""
    style = f"fill:{colour}"
    if entry.stroke:
        dash = " ".join(map(str, DASHES[entry.dash])) or "none"
        style = f"fill:none;stroke:{colour};stroke-width:{entry.stroke:g};stroke-dasharray:{dash}"
    return f'<path d="{entry.path}" style="{style};opacity:{entry.opacity}"/>'
