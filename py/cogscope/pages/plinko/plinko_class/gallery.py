"""Sorting priors by eye. It shows no name and no score, in an order that tells nothing."""

from functools import cache
from itertools import chain

import numpy as np

from cogscope.figures import Axis, Figure, bars
from cogscope.figures.html import Html, h
from cogscope.pages.kit.controls import button
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot
from cogscope.pages.plinko.plinko_class.kept_labels import prior_key
from cogscope.plinko.charts.slots import slot_axis, slot_name
from cogscope.plinko.cohort import Cohort
from cogscope.plinko.distributions import MAX_HEIGHT
from cogscope.plinko.labels import LABELS

KEYS = (*map(str, range(1, len(LABELS) + 1)), "0", "ArrowLeft", "ArrowRight")
_SHEET = 48  # thumbnails at a time
_SKETCHES = {
    "gaussian": "M1 19C12 19 13 2 20 2S28 19 39 19",
    "bimodal": "M1 19C6 19 6 3 10 3S15 17 20 17 26 3 30 3 34 19 39 19",
    "uniform": "M1 19V8H39V19",
    "jagged": "M1 19H5L7 5 9 19H16L18 10 20 19H24L26 2 28 19H33L35 9 37 19",
    "skewed": "M1 19C4 19 4 2 9 2S18 18 39 19",
    "trimodal": "M1 19C4 19 4 4 7 4S10 17 13 17 17 4 20 4 24 17 27 17 30 4 33 4 36 19 39 19",
}


class Gallery:
    def __init__(self, cohort: Cohort, labels: dict[str, str]) -> None:
        self.cohort, self.labels = cohort, labels
        self.order = sorted(
            range(len(cohort.runs)), key=lambda person: prior_key(cohort.runs[person])
        )
        self.place = self._next_unsorted(0) or 0
        self._tiles: dict[tuple[int, str, bool], Html] = {}

    @property
    def person(self) -> int:
        return self.order[self.place]

    def sort(self, label: str) -> View:
        """Label the prior on show, and go to the next that has none. No label clears it."""
        self.labels[self.cohort.names[self.person]] = label
        following = self._next_unsorted(self.place)
        return self.go(self.place + 1 if following is None else following)

    def go(self, place: int) -> View:
        self.place = min(max(place, 0), len(self.order) - 1)
        return self.view()

    def view(self) -> View:
        """Each thumbnail has a slot of its own, so that a key press redraws only two."""
        current, total = self._label(self.place), len(self.order)
        done = sum(map(bool, self.labels.values()))
        first = self.place // _SHEET * _SHEET
        places = range(first, min(first + _SHEET, total))
        return {
            "overlay": _frame(len(places)),
            "sorted": "All sorted." if done == total else f"{done:,} of {total:,} sorted.",
            "place": f"Prior {self.place + 1:,} of {total:,}",
            "labels": _choices(current),
            "prior": self._figure(),
            **{f"tile-{place - first}": self._tile(place) for place in places},
        }

    def _label(self, place: int) -> str:
        return self.labels.get(self.cohort.names[self.order[place]], "")

    def _next_unsorted(self, start: int) -> int | None:
        places = chain(range(start, len(self.order)), range(start))
        return next((place for place in places if not self._label(place)), None)

    def _figure(self) -> Figure:
        protocol, prior = self.cohort.protocol, self.cohort.runs[self.person].bars[0]
        title = f"Prior {self.place + 1:,} of {len(self.order):,}"
        marks = [bars(np.arange(1, len(prior) + 1), prior, 0.84, "blue", "Prior")]
        outline = ", ".join(
            f"{piece.mean():.0f}" for piece in np.array_split(prior, min(10, len(prior)))
        )
        summary = (
            f"{title}. Heights from left to right: {outline}. Tallest at "
            f"{slot_name(protocol, prior.argmax() + 1)}."
        )
        title = "What shape is this prior?" + " (simulated)" * self.cohort.simulated
        up = Axis(0, MAX_HEIGHT, "Bar height")
        return Figure(
            title, slot_axis(protocol), up, marks, summary, 320, flattest=0.55, legend=False
        )

    def _tile(self, place: int) -> Html:
        key = place, self._label(place), place == self.place
        if key not in self._tiles:
            prior = self.cohort.runs[self.order[place]].bars[0].tolist()
            outline = "M0 100" + "".join(f"V{100 - height:.0f}h1" for height in prior) + "V100z"
            label = key[1].capitalize()
            number = h("span.unseen", f"Prior {place + 1}: ")
            face = [_picture(outline, f"0 0 {len(prior)} 100"), number, label or "unsorted"]
            here, kind = "true" if key[2] else None, "sorted" if label else ""
            self._tiles[key] = button(face, "show_prior", place, kind, aria_current=here)
        return self._tiles[key]


@cache
def _frame(tiles: int) -> Html:
    moves = h(
        "div.row",
        button("Previous", "step", -1, data_repeats=True),
        button("Next", "step", 1, data_repeats=True),
        slot("place", "span"),
        button("Clear this label", "label", "", "quiet"),
    )
    advice = " Press 1 to 6, or choose a shape. Accuracy is hidden, so that it cannot sway you."
    sheet = (slot(f"tile-{tile}") for tile in range(tiles))
    return h(
        "div.stack",
        h("p", h("strong", slot("sorted", "span"), role="status"), advice),
        h(
            "div.columns",
            h("div.stack", slot("prior"), slot("labels"), moves),
            h("div.class-sheet", sheet, role="group", aria_label="Priors"),
        ),
    )


@cache
def _choices(current: str) -> Html:
    choices = (
        button(
            [_picture(_SKETCHES[label], "0 0 40 20"), label.capitalize(), " ", h("kbd", key)],
            "label",
            label,
            aria_pressed=str(label == current).lower(),
        )
        for key, label in enumerate(LABELS, 1)
    )
    return h("div.class-labels", choices, role="group", aria_label="Label")


def _picture(outline: str, box: str) -> Html:
    return h(
        "svg", h("path", d=outline), viewBox=box, preserveAspectRatio="none", aria_hidden="true"
    )
