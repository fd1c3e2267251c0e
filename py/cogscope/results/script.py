"""An R script that fits the same models to the same design with bmm, hierarchically."""

import math
import re
from typing import NamedTuple

import numpy as np

from cogscope.figures.wording import listed
from cogscope.modelling.model import BmmModel, Model
from cogscope.modelling.specification import Specification
from cogscope.numerics.arrays import distinct
from cogscope.numerics.links import SOFTMAX
from cogscope.numerics.parameter import Parameter
from cogscope.results.naming import spoken
from cogscope.results.r_design import RDesign, Terms, legal_name
from cogscope.results.study import Study
from cogscope.tables.table import guard

TRIALS_FILE = "cleaned-trials.csv"
# Stan takes no infinite constant. These are as good, and their exponentials can still be added.
_LOWEST, _HIGHEST = -100.0, 20.0
_PRIOR_FUNCTION = """\
# Priors are on the link scale. brms knows a parameter as `nlpar` or as `dpar`, depending on the
# model and the version of bmm, so this looks it up among the current model's `defaults`.
prior_on <- function(parameter, prior, class = "b", coef = "") {
  if (!parameter %in% defaults$nlpar) {
    brms::set_prior(prior, class = class, coef = coef, dpar = parameter)
  } else if (class == "Intercept") {
    brms::set_prior(prior, class = "b", coef = "Intercept", nlpar = parameter)
  } else {
    brms::set_prior(prior, class = class, coef = coef, nlpar = parameter)
  }
}"""
_LEVELS_FUNCTION = """\
# The coefficients of a factor's own levels, as brms spells them.
levels_of <- function(parameter, factor) {
  own <- defaults$coef[defaults$nlpar == parameter | defaults$dpar == parameter]
  unique(own[startsWith(own, factor) & !grepl(":", own)])
}"""


class _Entry(NamedTuple):
    """An estimated parameter."""

    parameter: Parameter
    name: str  # in bmm
    terms: Terms


def bmm_script(study: Study) -> str:
    trials, analysis = study.trials, study.analysis
    names = [n for v in study.variants for p in v.model.declared for n in (p.name, p.linked_name)]
    taken = "|".join([analysis.r_taken, *map(re.escape, names)])
    factors = [*trials.factors, *(study.by or ())]
    design, fits, used = RDesign(trials, factors, taken, analysis.r_leading), [], set()
    for label, specification in study.variants:
        name = legal_name(f"fit_{label}")
        while name in used:
            name += "_again"
        used.add(name)
        fits += ["", *_fit(study, design, label, specification, name)]
    lines = [
        f"# Hierarchical fits with bmm. Run this in the folder that holds {TRIALS_FILE}.",
        '# It needs install.packages("bmm"), and Stan as bmm\'s documentation describes.',
        "library(bmm)",
        "",
        f'saved <- read.csv("{TRIALS_FILE}", colClasses = "character", check.names = FALSE,',
        '                  na.strings = "", encoding = "UTF-8")',
        *analysis.r_trials(study),
        *_columns(study, design),
        "",
        _PRIOR_FUNCTION,
        *[_LEVELS_FUNCTION] * any("coef = levels_of(" in line for line in fits),
    ]
    return "\n".join([*lines, *fits]) + "\n"


def _columns(study: Study, design: RDesign) -> list[str]:
    lines = []
    for made, kind in ((design.names, "factor"), (design.numbers, "")):
        for name, own in made.items():
            values = f"saved[[{study.columns.index(name) + 1}]]"
            # As text, 10 would come before 2 and become the baseline.
            if not kind or study.trials.columns[name].dtype.kind in "iuf":
                values = f"as.numeric({values})"
            remark = "" if own == name else f'  # "{_printable(guard(name))}"'
            lines.append(f"trials${own} <- {f'{kind}({values})' if kind else values}{remark}")
    for name, own in design.copies.items():
        lines += [
            f"# bmm allows {name} only as a first term, so elsewhere this copy stands for it.",
            f"trials${own} <- trials${name}",
        ]
    for factors, name in design.combined.items():
        columns = ", ".join(f"trials${factor}" for factor in factors)
        lines += [
            "# Some combinations have no trials. This factor has a level for each of the others.",
            f'trials${name} <- interaction({columns}, drop = TRUE, sep = "_")',
        ]
    return lines


def _fit(
    study: Study, design: RDesign, label: str, specification: Specification, fit: str
) -> list[str]:
    model, defaults = specification.model, specification.model.default_settings
    held = specification.held | {
        name: float(model.links[name].inverse(value))
        for name, value in specification.held_on_link.items()
    }
    settings = defaults | model.settings | {n: held[n] for n in held if n in defaults}
    lines = [f"# {_printable(model.title if label == model.name else f'{model.title}: {label}')}"]
    if not (bmm := model.bmm_model(settings)):
        return [*lines, "# bmm has no such model."]
    if reason := study.analysis.unsupported_in_bmm(model, study.trials):
        return [*lines, f"# {reason}"]
    names = {p.name: bmm.names.get(p.name, p.linked_name or p.name) for p in model.declared}
    by = model.default_by(study.trials) if study.by is None else study.by
    entries = [
        _Entry(p, names[p.name], design.terms(f) if f else design.cell_terms(by))
        for p in model.parameters
        if names[p.name] and p.name in specification.estimated
        for f in [specification.formulas.get(p.name)]
    ]
    if not entries:
        return [*lines, "# bmm can estimate none of the parameters that are free here."]
    formulas = [*bmm.constants, *(f"{each.name} ~ {each.terms}" for each in entries)]
    formulas += _constants(specification, names)
    changed = [n for n, v in settings.items() if v != defaults[n] and not names.get(n)]
    priors = [prior for each in entries for prior in _priors(study, model, each)]
    return [
        *lines,
        *bmm.before,
        *_warnings(study, specification, bmm, entries, changed),
        "formula <- bmf(",
        ",\n".join(f"  {formula}" for formula in formulas),
        ")",
        f"model <- {bmm.call}",
        "defaults <- brms::default_prior(formula, data = trials, model = model)",
        "priors <- c(",
        ",\n".join(f"  {prior}" for prior in priors),
        ")",
        f"{fit} <- bmm(",
        "  formula = formula, data = trials, model = model, prior = priors, chains = 4, cores = 4",
        ")",
        f"print(summary({fit}))",
    ]


def _constants(specification: Specification, names: dict[str, str]) -> list[str]:
    """Fixed values, on the link scale."""
    model, held = specification.model, specification.held
    shares = [name for name, link in model.links.items() if link is SOFTMAX]
    others = [name for name in shares if name not in held]
    linked = model.to_link(held) | specification.held_on_link
    # A setting that bmm treats as a parameter is a constant there too.
    defaults = model.default_settings
    changed = {n: v for n, v in model.settings.items() if n in model.links and v != defaults[n]}
    lines = []
    for name, exact in (linked | model.to_link(changed)).items():
        value = float(np.nan_to_num(exact, nan=_LOWEST, neginf=_LOWEST, posinf=_HIGHEST))
        if not names[name]:
            continue
        if name in shares and name in held and others and math.isfinite(exact):
            # A fixed share has no fixed log odds while the other shares move.
            rest = " + ".join(f"exp({names[other]})" for other in others)
            lines.append(f"{names[name]} ~ {value!r} + log(1 + {rest})")
        else:
            lines.append(f"{names[name]} = {value!r}".removesuffix(".0"))
    return lines


def _warnings(
    study: Study,
    specification: Specification,
    bmm: BmmModel,
    entries: list[_Entry],
    changed: list[str],
) -> list[str]:
    lines, leading = [], study.analysis.r_leading
    if lacking := [name for name in specification.estimated if bmm.names.get(name) == ""]:
        lines.append(f"# bmm cannot estimate {listed(lacking)}, so here that stays fixed.")
    if ignored := [name for name in changed if name not in bmm.uses]:
        lines.append(f"# bmm has only the default of this model's setting {listed(ignored)}.")
    for each in entries:
        idle = _idle_levels(study, specification.model, each.parameter)
        if idle and leading in each.terms.fixed and each.terms.fixed != f"0 + {leading}":
            where = f"{spoken(leading)} {listed(idle)}"
            lines.append(f"# No trial at {where} bears on {each.name}: do not interpret it there.")
    return lines


def _idle_levels(study: Study, model: Model, parameter: Parameter) -> list[int]:
    """The levels of the leading factor at which a parameter plays no part."""
    column, strata = study.trials.columns.get(study.analysis.r_leading), model.strata(study.trials)
    if column is None or strata is None:
        return []
    return [
        level
        for level in distinct(column).tolist()
        if parameter.name in model.absent(tuple(distinct(strata[column == level]).tolist()))
    ]


def _priors(study: Study, model: Model, entry: _Entry) -> list[str]:
    """bmm 1.2 leaves some coefficients flat, and one that no trial bears on then drifts off."""
    parameter, name, terms = entry
    main, effects, spread = parameter.priors
    arguments = [f'"{effects}"'] if terms.has_effects else []
    if terms.intercept:
        arguments.append(f'"{main}", class = "Intercept"')
    elif not terms.has_effects:
        arguments.append(f'"{main}"')
    elif terms.first and terms.first == study.analysis.r_leading:
        idle = _idle_levels(study, model, parameter)  # bmm itself fixes those
        levels = [n for n in distinct(study.trials.columns[terms.first]).tolist() if n not in idle]
        numbers = ", ".join(f"{level:g}" for level in levels)
        arguments.append(f'"{main}", coef = paste0("{terms.first}", c({numbers}))')
    elif terms.first:
        arguments.append(f'"{main}", coef = levels_of("{name}", "{terms.first}")')
    if terms.random:
        arguments.append(f'"{spread}", class = "sd"')
    return [f'prior_on("{name}", {rest})' for rest in arguments]


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
