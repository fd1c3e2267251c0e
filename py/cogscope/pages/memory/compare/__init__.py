"""One model is the truth, and every other imitates it as well as it can."""

from cogscope.pages.memory.compare.page import ComparePage

PAGE = ComparePage
