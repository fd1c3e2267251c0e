"""The picture of slots being dealt out to the items, one each and round again."""

import math

import numpy as np

from cogscope.figures import Axis, Figure, Mark, Points, Rects, Segments, Text
from cogscope.figures.wording import significant
from cogscope.pages.memory.explorer.weights import PANEL_HEIGHT

_ROOM, _MOST_DRAWN = 13, 40  # the slider's whole range fits in the first
_TOP, _BOTTOM, _ITEMS = 0.83, 0.67, 0.31


def deal(capacity: float, set_size: int, averaging: bool) -> list[tuple[int | None, float]]:
    """For each slot, its item if it has one, and the share of trials on which the slot exists."""
    count = math.ceil(capacity)
    used = count if averaging else min(count, set_size)
    # An item's slots lie side by side, so that the lines to them do not cross.
    items = sorted(slot % set_size for slot in range(used))
    shares = [1.0] * count
    last = count - 1 if used < count else len(items) - 1 - items[::-1].index((used - 1) % set_size)
    shares[last] = capacity - (count - 1)
    return list(zip([*items, *[None] * (count - used)], shares, strict=True))


def slots_held(capacity: float, set_size: int, averaging: bool) -> list[float]:
    held = [0.0] * set_size
    for item, share in deal(capacity, set_size, averaging):
        if item is not None:
            held[item] += share
    return held


def sharing_marks(capacity: float, set_size: int, averaging: bool, room: int) -> list[Mark]:
    items, shares = np.array(deal(capacity, set_size, averaging)[:_MOST_DRAWN], float).T
    step = set_size / max(len(items), room)
    middles = (set_size + 1) / 2 + (np.arange(len(items)) - (len(items) - 1) / 2) * step
    left, wide, used = middles - 0.42 * step, 0.84 * step, ~np.isnan(items)
    filled = left + wide * shares
    colours = ["blue" if held else "grey" for held in slots_held(capacity, set_size, averaging)]
    return [
        Segments(middles[used], _BOTTOM, items[used] + 1, _ITEMS, "blue", width=1.25),
        Rects(left[used], filled[used], _BOTTOM, _TOP, "blue", opacity=0.75),
        Rects(left[~used], filled[~used], _BOTTOM, _TOP, "grey", opacity=0.25),
        Rects(left, left + wide, _BOTTOM, _TOP, "ink", hollow=True),
        Points(range(1, set_size + 1), _ITEMS, colours, radius=9, outline="paper"),
    ]


def sharing_figure(capacity: float, set_size: int, averaging: bool) -> Figure:
    held = slots_held(capacity, set_size, averaging)
    counts = [significant(round(count, 2), 3) for count in held]
    spare = capacity - sum(held)
    unused = f", {significant(spare, 3)} of them unused" if spare > 1e-9 else ""
    caption = f"{significant(capacity, 3)} slots{unused}"
    marks = [
        *sharing_marks(capacity, set_size, averaging, _ROOM),
        *(Text(item, _ITEMS, count, dy=20, size=12) for item, count in enumerate(counts, 1)),
        Text((set_size + 1) / 2, _TOP, caption, "muted", dy=-13, size=12),
        Text((set_size + 1) / 2, _ITEMS, "Slots for each item", "muted", dy=38, size=12),
    ]
    summary = f"{caption}. On average the items get {', '.join(counts)}."
    axes = Axis(0.5, set_size + 0.5, "Item", hidden=True), Axis(0, 1, "Slots", hidden=True)
    title = "One way to share the slots"
    figure = Figure(title, *axes, marks, summary, PANEL_HEIGHT, width=374, legend=False)
    return figure._replace(table=lambda: [Points(range(1, set_size + 1), held, name="Slots held")])
