"""The colour wheel's own parts of fit.html."""

from cogscope.pages.memory.fit_panes.panes import WheelPanes

PANES = WheelPanes()
