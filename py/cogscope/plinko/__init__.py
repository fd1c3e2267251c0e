"""Belief updating: the Plinko task, its model learners and the analysis of a class."""

from typing import Any

from cogscope import lazy_name

_MODULES = {"similarity": "measures", "read_results": "reading", "analyse": "analyses.whole_class"}
__all__ = ["analyse", "read_results", "similarity"]


def __getattr__(name: str) -> Any:
    return lazy_name(__name__, _MODULES, name)
