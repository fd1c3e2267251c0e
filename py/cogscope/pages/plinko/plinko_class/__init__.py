"""plinko-class.html: a class's result files in, the paper's figures and tests out."""

from cogscope.pages.plinko.plinko_class.page import ClassPage as PAGE

__all__ = ["PAGE"]
