"""A figure is data: two axes and a list of marks. Painters turn it into pixels, SVG or a table."""

from cogscope.figures.figure import Figure, Panels, Rows
from cogscope.figures.marks import (
    Area,
    Handle,
    Heatmap,
    Line,
    Mark,
    Points,
    Rects,
    Ring,
    Segments,
    Text,
    bars,
)
from cogscope.figures.scales import Axis, categories, nice_ceiling, spanning

__all__ = [
    "Area",
    "Axis",
    "Figure",
    "Handle",
    "Heatmap",
    "Line",
    "Mark",
    "Panels",
    "Points",
    "Rects",
    "Ring",
    "Rows",
    "Segments",
    "Text",
    "bars",
    "categories",
    "nice_ceiling",
    "spanning",
]
