"""One model imitating another."""

from typing import Any

from cogscope.pages.lessons.exhibits.base import Exhibit, Quantity, percent


class CompareExhibit(Exhibit):
    page: Any
    extras = ("imitators",)
    measures = {
        "true_guesses": percent(
            "Guesses in truth", lambda page: page.model.weights(page.values, page.display()).guess
        ),
        "imitated_guesses": percent("Guesses as imitated", lambda page: page.shown.guess),
        "trials_needed": Quantity("Trials to tell apart", lambda page: page.shown.trials, digits=0),
    }

    def settle(self) -> None:
        """The measures need only one of the imitations."""
        self.page.imitation(self.page.imitator)

    def label(self, name: str) -> str:
        return "Truth:" if name in self.page.model.start else super().label(name)


EXHIBIT = CompareExhibit
