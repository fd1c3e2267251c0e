"""The interference measurement model."""

from cogscope.pages.memory.imm.page import ImmPage

PAGE = ImmPage
