"""Slots, with and without averaging."""

from cogscope.pages.memory.slots.page import SlotsPage

PAGE = SlotsPage
