"""Short programs in R and Python that give the density and the sample that a page shows."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cogscope.memory.models import Model
from cogscope.pages.explorer.programs import (
    Arguments,
    Code,
    bmm_fit,
    literal,
    number_list,
    python_call,
    r_call,
)
from cogscope.pages.memory.explorer.feature import COLOUR, Feature

_DOUBLED = "# Orientations are doubled, so that they fill the circle."
_IMPORTS = "from numpy import array, pi", "from cogscope.memory.models import Display, get_model"


class Bmm(NamedTuple):
    """How the R package bmm spells a model at the present values."""

    name: str  # the model's function; with d or r in front, its density or its sampler
    values: Arguments
    formula: Sequence[str]  # the parameters that a fit estimates
    options: Arguments = {}  # for the model's function
    density_only: Arguments = {}
    distances: Sequence[float] | None = None  # of the non-targets, if the density takes them
    setup: Sequence[str] = ()  # lines of R that the values need
    after: str = ""  # R that turns the result into a density per radian
    remark: str = ""
    development: bool = False  # released versions lack it, and so does cogscope.memory


class Trial(NamedTuple):
    """What the programs are told about the task."""

    feature: Feature
    offsets: Sequence[float]  # degrees around the wheel
    distances: Sequence[float]
    draws: int
    seed: int


def r_program(model: Model, bmm: Bmm, trial: Trial) -> str:
    lines = ["# Needs the development version of bmm."] if bmm.development else []
    lines += ["library(bmm)", "", *_remarks(bmm, trial), *bmm.setup]
    vectors = _vectors(model, bmm, trial)
    lines += [f"{name} <- c({numbers}){unit}" for name, (numbers, unit) in vectors.items()]
    items, values = _two_rows(model, bmm, vectors)
    columns = f"1:{max(len(trial.offsets), 1)}"
    described: list[Arguments] = [{"resp_error": "error"}]
    if model.swaps:
        described.append({"nt_features": Code(f'paste0("offset_", {columns})')})
    if "distances" in model.needs:
        described.append({"nt_distances": Code(f'paste0("distance_", {columns})')})
    sized = {"set_size": "set_size"} if "set_sizes" in model.needs else {}
    lines += [
        r_call(f"d{bmm.name}", {"x": 0, **items, **bmm.density_only}, values) + bmm.after,
        r_call(f"errors <- r{bmm.name}", {"n": trial.draws, **items}, values),
        "",
        "# To fit your own trials, one a row, in radians:",
        *bmm_fit(bmm.name, bmm.formula, *described, {**sized, **bmm.options}),
    ]
    return "\n".join(lines)


def python_like_bmm(model: Model, bmm: Bmm, trial: Trial) -> str:
    vectors = _vectors(model, bmm, trial)
    lines = ["from numpy import array, pi"] if vectors else []
    lines += [f"from cogscope.memory import d{bmm.name}, r{bmm.name}", "", *_remarks(bmm, trial)]
    lines += [f"{name} = array([{numbers}]){unit}" for name, (numbers, unit) in vectors.items()]
    items, values = _two_rows(model, bmm, vectors)
    draws = {"n": trial.draws, "rng": trial.seed}
    lines += [
        python_call(f"density = d{bmm.name}", {"x": 0, **items}, values),
        python_call(f"errors = r{bmm.name}", {**draws, **items}, values),
        "print(density)",
    ]
    return "\n".join(lines)


def python_for_any(model: Model, values: Arguments, trial: Trial) -> str:
    distances = trial.distances if "distances" in model.needs else None
    lines = [
        *_IMPORTS,
        "from cogscope.numerics.streams import Stream",
        "",
        *_model_and_display(model, values, trial.feature, trial.offsets, distances),
        "density = model.density(values, 0, display)",
        f"uniforms = Stream({trial.seed}).random(({trial.draws}, 2)).T",
        "errors = model.sample(values, uniforms, display)",
        "print(density)",
    ]
    return "\n".join(lines)


def python_for_imitation(
    model: Model,
    values: Arguments,
    imitator: str,
    feature: Feature,
    offsets: Sequence[float],
    distances: Sequence[float],
) -> str:
    lines = [
        *_IMPORTS,
        "from cogscope.memory.imitation import imitate",
        "",
        *_model_and_display(model, values, feature, offsets, distances),
        f'closest = imitate(get_model("{imitator}"), model, values, display)',
        "print(closest.values, closest.guess, closest.trials)",
    ]
    return "\n".join(lines)


def _model_and_display(
    model: Model,
    values: Arguments,
    feature: Feature,
    offsets: Sequence[float],
    distances: Sequence[float] | None,
) -> list[str]:
    chosen = "".join(f', {name}="{model.settings[name]}"' for name in model.choices)
    given = ", ".join(f'"{name}": {literal(value)}' for name, value in values.items())
    degrees, unit = _angles(feature, offsets)
    places = "" if distances is None else f", distances=[{number_list(distances)}]"
    return [
        f'model = get_model("{model.name}"{chosen})',
        f"values = {{{given}}}",
        *([] if feature is COLOUR else [_DOUBLED]),
        f"offsets = array([{degrees}]){unit}",
        f"display = Display(offsets{places})",
    ]


def _two_rows(model: Model, bmm: Bmm, vectors: Iterable[str]) -> tuple[Arguments, Arguments]:
    """The arguments that stay as they are while a slider moves, and the parameters."""
    values = {name: bmm.values[name] for name in model.start if name in bmm.values}
    others = {name: value for name, value in bmm.values.items() if name not in values}
    return {**{name: Code(name) for name in vectors}, **others}, values


def _remarks(bmm: Bmm, trial: Trial) -> list[str]:
    doubled = [] if trial.feature is COLOUR else [_DOUBLED]
    return [*doubled, f"# {bmm.remark}"] if bmm.remark else doubled


def _vectors(model: Model, bmm: Bmm, trial: Trial) -> dict[str, tuple[str, str]]:
    """Each list of items that the functions take: its numbers, and what scales them."""
    vectors = {"mu": _angles(trial.feature, (0, *trial.offsets))} if model.swaps else {}
    if bmm.distances is not None:
        vectors["dist"] = number_list((0, *bmm.distances)), ""
    return vectors


def _angles(feature: Feature, offsets: Sequence[float]) -> tuple[str, str]:
    degrees = number_list([offset * feature.scale for offset in offsets])
    return degrees, f" * pi / {180 * feature.scale:g}"
