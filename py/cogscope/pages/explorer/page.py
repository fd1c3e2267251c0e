"""The page that every model gets: task, parameters, figures, simulation and live code."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from cogscope.figures import Figure, Line
from cogscope.figures.html import Child, Html, h, join
from cogscope.memory.expected import ErrorSummary, expected_summary, sample_summary
from cogscope.memory.models import Display, Model, Values, Weights
from cogscope.numerics.arrays import Array
from cogscope.numerics.parameter import SEED, Parameter
from cogscope.numerics.streams import Stream
from cogscope.pages.explorer import across, distribution, programs
from cogscope.pages.explorer.distribution import Curve
from cogscope.pages.explorer.programs import Bmm
from cogscope.pages.explorer.sources import model_sources
from cogscope.pages.explorer.summary import kappa_as_sd, summary_table
from cogscope.pages.explorer.task import TASK_FIELDS, WheelPage, panel_head, shared_model
from cogscope.pages.explorer.thumbnails import thumbnail
from cogscope.pages.explorer.weights import weights_figure
from cogscope.pages.kit.controls import button
from cogscope.pages.kit.event import Event
from cogscope.pages.kit.fields import Choice, Field, Toggle
from cogscope.pages.kit.host import Host
from cogscope.pages.kit.page import Result, View
from cogscope.pages.kit.parts import code_block, readouts, slot

SIMULATE = Toggle("simulate", "Simulate an experiment")
TRIALS = Parameter("trials", "Trials", 1000, (10, 100_000), (10, 100_000), True, whole=True)
_R, _PYTHON = "In R, with bmm", "In Python, with Cogscope"
_NOT_IN_BMM = h("p.note", "The R package bmm has no call for these settings.")


class Explorer(WheelPage):
    """A subclass needs only `models`. The rest of the first section adds to the page."""

    models: ClassVar[Mapping[str, str]]  # each value of `version`, and the model that it names
    labels: ClassVar[Mapping[str, str]] = {}  # for fields and options
    meanings: ClassVar[Mapping[str, str]] = {}  # shorter than the parameters' own
    more_fields: tuple[Field, ...] = ()
    panels: tuple[str, ...] = ()  # slots under the distribution, for `figures` to fill
    below: tuple[str, ...] = ()  # and any that follow "Across set size"
    weights_width = 560  # until the browser has measured it

    def example(self, name: str) -> str:
        """A parameter's effect at the present values, short enough for one line."""
        return ""

    def conversions(self) -> list[tuple[Child, Child]]:
        """The same values on other scales."""
        return []

    def figures(self) -> View:
        """The model's own figures."""
        return {}

    def in_bmm(self) -> Bmm | None:
        """The calls for R, where bmm has them."""
        return None

    def actions(self) -> Child:
        """Buttons under the parameters."""

    def setting(self) -> Child:
        """The controls for the items."""
        hint = h("div.row.spread", h("span.note", "Drag a dot to move it."), slot("even"))
        return slot("feature"), slot("wheel"), hint, slot("set_size")

    def __init__(self, host: Host | None = None) -> None:
        versions = [shared_model(name) for name in self.models.values()]
        choices = {"version": tuple(self.models)} if len(versions) > 1 else {}
        choices |= {name: options for m in versions for name, options in m.choices.items()}
        own: dict[str, Field] = {name: self._choice(name, keys) for name, keys in choices.items()}
        for parameter in (p for model in versions for p in model.parameters + model.fixed):
            own.setdefault(parameter.name, parameter)
        self._own = tuple(own)
        self.fields = (*own.values(), *TASK_FIELDS, *self.more_fields, SIMULATE, TRIALS, SEED)
        super().__init__(host)
        self._captions = {name: self._caption(name) for name in own}

    # What the model says now. Prose and lessons take their numbers from these.

    @property
    def start_values(self) -> Values:
        return self.model.start

    @property
    def curve(self) -> Curve:
        return self._derived("curve", distribution.curve_of)

    @property
    def peak(self) -> float:
        return self.curve.at_target

    @property
    def shares(self) -> Weights:
        return self._derived("shares", Model.weights)

    @property
    def expected(self) -> ErrorSummary:
        return self._derived("expected", expected_summary, self._window)

    @property
    def sample(self) -> Array:
        return self._derived("sample", self._draw, self.state["seed"], self.state["trials"])

    def _derived(self, name: str, compute: Callable[..., Result], *more: object) -> Result:
        """`compute(model, values, display, *more)`, kept until something that it reads changes."""
        model, values, display = self.model, self.values, self.display()
        key = model, values, display if model.swaps else display.set_size, more
        return self.kept(name, key, lambda: compute(model, values, display, *more))

    def _draw(self, model: Model, values: Values, display: Display, seed: int, n: int) -> Array:
        # Trial by trial, so that more trials add to a sample and do not replace it.
        uniforms = self.kept("uniforms", (seed, n), lambda: Stream(seed).random((n, 2)).T.copy())
        return model.sample(values, uniforms, display)

    def kappa_example(self) -> str:
        doubled = self.values | {"kappa": 2 * self.state["kappa"]}
        return (
            f"Twice this gives a density of {self.model.density(doubled, 0, self.display()):.2f}."
        )

    def kappa_readout(self) -> tuple[Child, Child]:
        return "kappa as SD", kappa_as_sd(self.feature, self.state["kappa"])

    def facts(self) -> dict[str, Any]:
        sources = model_sources(map(shared_model, self.models.values()))
        return {"start": self.values, "at": self.at, "sources": sources}

    # Changes.

    def model_for(self, state: Mapping[str, Any]) -> Model:
        name = self.models[state.get("version") or next(iter(self.models))]
        return shared_model(name, *(state[choice] for choice in shared_model(name).choices))

    def set(self, name: str, value: Any) -> None:
        super().set(name, value)
        if name in ("trials", "seed"):
            self.state["simulate"] = True

    def on_resample(self, event: Event) -> None:
        self.set("seed", self.host.new_seed() % 1_000_000)

    # The view.

    def view(self) -> View:
        model, values, conversions = self.model, self.values, self.conversions()
        view: View = {
            "main": self.kept("main", None, self._layout),
            "conversions": readouts(*conversions) if conversions else "",
            "simulate": self.control("simulate"),
            "trials": self.control("trials"),
        }
        for name in self._own:
            if name in values:
                view[name] = self.control(name, *self._captions[name])
                view[f"{name}-example"] = self.example(name)
            elif name == "version" or name in model.choices:
                view[name] = self.control(name)
        if model.guesses:
            view["weights"] = self._weights_figure()
        view["across"] = self.lazily("across", self._across_figure)
        view["code"] = self.lazily("code", self._listings)
        return view | self.task_views() | self._error_views() | self.figures()

    def code(self) -> dict[str, str]:
        model, bmm, state = self.model, self.in_bmm(), self.state
        distances = self.display().distances
        trial = programs.Trial(
            self.feature, self.offsets, distances, state["trials"], state["seed"]
        )
        code = {_R: programs.r_program(model, bmm, trial)} if bmm else {}
        if bmm and not bmm.development:
            return code | {_PYTHON: programs.python_like_bmm(model, bmm, trial)}
        return code | {_PYTHON: programs.python_for_any(model, self.values, trial)}

    def thumbnail(self) -> Figure:
        curve = self.curve
        marks = distribution.component_marks(self.model, curve, self.feature, 0.42)
        marks.append(Line(curve.degrees(self.feature), curve.density))
        return thumbnail(marks, (-180, 180), (0, 1.05 * curve.density.max()))

    @property
    def _window(self) -> float:
        return self.feature.radians(distribution.WINDOW)

    def _choice(self, name: str, options: Sequence[str]) -> Choice:
        named = {option: self.labels.get(f"{name}={option}", option) for option in options}
        return Choice(name, self.labels.get(name, name.capitalize()), options[0], named)

    def _caption(self, name: str) -> tuple[Html, Html]:
        """A parameter's label, and the note under its slider."""
        meaning = self.meanings.get(name, self.declared[name].meaning)
        label = join(self.labels.get(name), " ", h("code", name))
        return label, join(meaning, slot(f"{name}-example"))

    def _layout(self) -> Html:
        parameters = h(
            "section.panel.stack.parameters",
            panel_head("Parameters"),
            map(slot, (*self._own, "conversions")),
            self.actions(),
        )
        panels = ("weights", *self.panels) if self.model.guesses else self.panels
        results = h(
            "div.results",
            slot("distribution"),
            slot("peak"),
            h("div.panels", map(slot, panels)),
            slot("summary"),
        )
        simulation = h(
            "section.stack.simulation",
            slot("simulate"),
            slot("trials"),
            button("New sample", "resample", data_repeats=True),
        )
        setting = h("div.stack.setting", h("section.stack.task", self.setting()), simulation)
        below = h(
            "div.explorer-more",
            h("div.stack", (slot(name, lazy=True) for name in ("across", *self.below))),
            h("div.extra", slot("code", lazy=True)),
        )
        return h("div.explorer", parameters, results, setting, below)

    def _error_views(self) -> View:
        model, curve, feature, display = self.model, self.curve, self.feature, self.display()
        start = self.kept(
            "start",
            (model, display if model.swaps else display.set_size),
            lambda: distribution.curve_of(model, self.start_values, display),
        )
        tallest, bars, sampled = max(curve.density.max(), start.density.max()), None, None
        if self.state["simulate"]:
            errors = self.sample
            bars = distribution.bar_heights(errors)
            sampled = sample_summary(errors, self._window)
            tallest = max(tallest, bars.max())
        top = self.steady("density", distribution.roomy_top(tallest))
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

    def _listings(self) -> Html:
        code = self.code()
        listings = [code_block(title, text) for title, text in code.items()]
        return h("div.stack", None if _R in code else _NOT_IN_BMM, listings)
