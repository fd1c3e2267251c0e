"""colour-task.html: be the participant in a continuous-reproduction experiment."""

from cogscope.pages.memory.colour_task.page import ColourTask as PAGE

__all__ = ["PAGE"]
