"""plinko-setup.html: design an experiment and get its link."""

from cogscope.pages.plinko.plinko_setup.page import Setup as PAGE

__all__ = ["PAGE"]
