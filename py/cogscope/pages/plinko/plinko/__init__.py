"""plinko.html: free play, or the experiment that the link describes."""

from cogscope.pages.plinko.plinko.free_play import FreePlay as PAGE

__all__ = ["PAGE"]
