"""The page that every colour-wheel model gets: the task, and the errors that it predicts."""

from collections.abc import Sequence

from cogscope.figures import Figure, Line
from cogscope.figures.html import Child, h
from cogscope.memory.expected import ErrorSummary, expected_summary, sample_summary
from cogscope.memory.models import Display, Values, Weights
from cogscope.numerics import circular
from cogscope.numerics.arrays import Array
from cogscope.numerics.streams import Stream
from cogscope.pages.explorer.drawing import roomy_top
from cogscope.pages.explorer.page import Explorer
from cogscope.pages.explorer.thumbnails import thumbnail
from cogscope.pages.kit.page import View
from cogscope.pages.kit.parts import slot
from cogscope.pages.memory.explorer import across, distribution, programs
from cogscope.pages.memory.explorer.distribution import Curve
from cogscope.pages.memory.explorer.programs import Bmm
from cogscope.pages.memory.explorer.summary import kappa_as_sd, summary_table
from cogscope.pages.memory.explorer.task import TASK_FIELDS, WheelPage
from cogscope.pages.memory.explorer.weights import weights_figure


class WheelExplorer(WheelPage, Explorer):
    """A subclass needs only `models`. Its `figures` fill its `panels` and `below`."""

    task_fields = TASK_FIELDS
    sourced = (circular.__name__,)
    weights_width = 560  # until the browser has measured it

    def in_bmm(self) -> Bmm | None:
        """The calls for R, where bmm has them."""
        return None

    def setting(self) -> Child:
        """The controls for the items."""
        hint = h("div.row.spread", h("span.note", "Drag a dot to move it."), slot("even"))
        return slot("feature"), slot("wheel"), hint, slot("set_size")

    # What the model says now. Prose and lessons take their numbers from these.

    @property
    def curve(self) -> Curve:
        return self.derived("curve", self._curve_at)

    @property
    def peak(self) -> float:
        return self.curve.at_target

    @property
    def shares(self) -> Weights:
        return self.derived("shares", lambda values: self.model.weights(values, self.display()))

    @property
    def expected(self) -> ErrorSummary:
        def summary(values: Values) -> ErrorSummary:
            return expected_summary(self.model, values, self.display(), self._window)

        return self.derived("expected", summary, self._window)

    def task_key(self) -> object:
        if not self.model.swaps:
            return self.state["set_size"]
        return self.offsets, self.distances(self.state["set_size"])

    def draw(self, values: Values, seed: int, count: int) -> Array:
        """Errors. They are drawn trial by trial, so that more trials add to a sample."""
        uniforms = self.kept(
            "uniforms", (seed, count), lambda: Stream(seed).random((count, 2)).T.copy()
        )
        return self.model.sample(values, uniforms, self.display())

    def kappa_example(self) -> str:
        doubled = self.values | {"kappa": 2 * self.state["kappa"]}
        return (
            f"Twice this gives a density of {self.model.density(doubled, 0, self.display()):.2f}."
        )

    def kappa_readout(self) -> tuple[Child, Child]:
        return "kappa as SD", kappa_as_sd(self.feature, self.state["kappa"])

    # The view.

    def view(self) -> View:
        view: View = {"across": self.lazily("across", self._across_figure)}
        if self.model.guesses:
            view["weights"] = self._weights_figure()
        return view | self._error_views() | super().view()

    def results(self) -> Child:
        panels = ("weights", *self.panels) if self.model.guesses else self.panels
        row = h("div.panels", map(slot, panels))
        return slot("distribution"), slot("peak"), row, slot("summary")

    def further(self) -> Sequence[str]:
        return "across", *self.below

    def r_code(self) -> str:
        bmm = self.in_bmm()
        return programs.r_program(self.model, bmm, self._trial()) if bmm else ""

    def python_code(self) -> str:
        if (bmm := self.in_bmm()) and not bmm.development:
            return programs.python_like_bmm(self.model, bmm, self._trial())
        return programs.python_for_any(self.model, self.values, self._trial())

    def thumbnail(self) -> Figure:
        curve = self.curve
        marks = distribution.component_marks(self.model, curve, self.feature, 0.42)
        marks.append(Line(curve.degrees(self.feature), curve.density))
        return thumbnail(marks, (-180, 180), (0, 1.05 * curve.density.max()))

    @property
    def _window(self) -> float:
        return self.feature.radians(distribution.WINDOW)

    def _curve_at(self, values: Values) -> Curve:
        return distribution.curve_of(self.model, values, self.display())

    def _trial(self) -> programs.Trial:
        draws = self.state["trials"], self.state["seed"]
        return programs.Trial(self.feature, self.offsets, self.display().distances, *draws)

    def _error_views(self) -> View:
        model, curve, feature = self.model, self.curve, self.feature
        start = self.at_start("curve", self._curve_at)
        tallest, bars, sampled = max(curve.density.max(), start.density.max()), None, None
        if self.state["simulate"]:
            errors = self.sample
            bars = distribution.bar_heights(errors)
            sampled = sample_summary(errors, self._window)
            tallest = max(tallest, bars.max())
        top = self.steady("density", roomy_top(tallest))
        readout = h("output", f"{curve.at_target:,.2f}", aria_live="off")
        return {
            "distribution": distribution.distribution_figure(
                model, curve, start, bars, feature, self.offsets, top
            ),
            "peak": h("p", "Density at the target ", readout),
            "summary": summary_table(feature, self.expected, sampled),
        }

    def _weights_figure(self) -> Figure:
        model, now, display = self.model, self.shares, self.display()
        key = model, display.distances
        start = self.kept("start shares", key, lambda: model.weights(self.start_values, display))
        return self.kept(
            "weights",
            (key, now.target, now.non_targets.tolist()),
            lambda: weights_figure(model, now, start, self.weights_width),
        )

    def _across_figure(self) -> Figure:
        model, feature, size = self.model, self.feature, self.state["set_size"]
        displays = [Display(across.OFFSETS[n], self.distances(n)) for n in across.SET_SIZES]

        def series(values: Values) -> across.Series:
            if model.guesses:
                return across.weight_series(model, [model.weights(values, d) for d in displays])
            return across.error_series(model, values, displays, feature)

        key = model, feature, displays
        start = self.kept("start across", key, lambda: series(self.start_values))
        axis = across.SHARES if model.guesses else across.error_axis(feature)
        return across.across_figure("Across set size", axis, series(self.values), start, size)


EXPLORER = WheelExplorer
