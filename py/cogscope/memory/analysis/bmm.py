"""An R script that fits the same models to the same design with bmm, hierarchically."""

from cogscope.figures.wording import listed
from cogscope.memory.analysis.r_design import RDesign, Terms
from cogscope.memory.models import Model, get_model
from cogscope.numerics.arrays import distinct
from cogscope.results.study import Study
from cogscope.tables.table import guard

TRIALS_FILE = "cleaned-trials.csv"
_ERROR = 'resp_error = "error_rad"'
_SIZE = 'set_size = "set_size"'
_ITEMS = f"{_ERROR}, nt_features = offsets, {_SIZE}"
_PLACES = f"{_ITEMS}, nt_distances = distances"
# For each model, bmm's call and bmm's names for its parameters.
_MODELS = {
    "mixture2p": (f"mixture2p({_ERROR})", "thetat kappa"),
    "mixture3p": (f"mixture3p({_ITEMS})", "thetat thetant kappa"),
    "imm_abc": (f'imm({_ITEMS}, version = "abc")', "c a kappa"),
    "imm_bsc": (f'imm({_PLACES}, version = "bsc")', "c s kappa"),
    "imm_full": (f'imm({_PLACES}, version = "full")', "c a s kappa"),
    "sdm": (f"sdm({_ERROR})", "c kappa"),
    "slots": (f'mixture2p({_ERROR}, {_SIZE}, version = "slot")', "K kappa"),
    "slots_averaging": (f'mixture2p({_ERROR}, {_SIZE}, version = "slot_averaging")', "K kappa"),
    "variable_precision": (f"mixture2p({_ERROR}, variable_precision = TRUE)", "kappa tau"),
    "tcc": (f"tcc({_ERROR}, similarity = similarity)", "d"),
}
_UNRELEASED = ("slots", "slots_averaging", "variable_precision", "tcc")
# On the link scale: for the value of a cell, for a difference, and for the SD between people.
_WEIGHT = ("logistic(0, 1)", "normal(0, 2.5)", "exponential(1)")
_ACTIVATION = ("normal(0, 1)", "normal(0, 1)", "exponential(1)")
_PRIORS = {
    "kappa": ("normal(2, 1)", "normal(0, 1)", "exponential(1)"),
    "thetat": _WEIGHT,
    "thetant": _WEIGHT,
    "c": _ACTIVATION,
    "a": _ACTIVATION,
    "s": _ACTIVATION,
    "sdm kappa": ("student_t(5, 1.75, 0.75)", "normal(0, 1)", "exponential(1)"),
    "sdm c": ("student_t(5, 2, 0.75)", "normal(0, 1)", "exponential(1)"),
    "K": ("normal(1, 0.5)", "normal(0, 0.3)", "exponential(2)"),
    "tau": ("normal(0, 1)", "normal(0, 0.5)", "exponential(2)"),
    "d": ("normal(0.5, 1)", "normal(0, 1)", "exponential(1)"),
}
_OF_NON_TARGETS = ("thetant", "a", "s")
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


def bmm_script(study: Study) -> str:
    trials, design = study.trials, RDesign(study.trials, study.factors)
    has_items = trials.offsets is not None and trials.offsets.size > 0
    fits, models = [], [get_model(v.model.name, **v.model.settings) for v in study.variants]
    for model in models:
        by = model.default_by(trials) if study.by is None else study.by
        if model.swaps and not has_items:
            fits += ["", f"# In bmm {model.name} needs non-targets, and these trials have none."]
        else:
            sizes = distinct(trials.columns["set_size"]).tolist() if "set_size" in by else []
            fits += ["", *_fit(model, design.terms(by), sizes)]
    lines = [
        f"# Hierarchical fits with bmm. Run this in the folder that holds {TRIALS_FILE}.",
        '# It needs install.packages("bmm"), and Stan as bmm\'s documentation describes.',
        "library(bmm)",
        "",
        f'saved <- read.csv("{TRIALS_FILE}", colClasses = "character", check.names = FALSE,',
        '                  na.strings = "", encoding = "UTF-8")',
        "trials <- data.frame(error_rad = as.numeric(saved$error_rad))",
    ]
    for place, (name, own) in enumerate(design.names.items(), 1):
        values = "as.integer(saved$set_size)" if name == "set_size" else f"saved[[{place}]]"
        remark = "" if own == name else f"  # {_quoted(guard(name))}"
        lines.append(f"trials${own} <- factor({values}){remark}")
    for factors, name in design.combined.items():
        columns = ", ".join(f"trials${factor}" for factor in factors)
        lines += [
            "# Some combinations have no trials. This factor has a level for each of the others.",
            f'trials${name} <- interaction({columns}, drop = TRUE, sep = "_")',
        ]
    for need, prefix in (("offsets", "offset"), ("distances", "distance")):
        if has_items and any(need in model.needs for model in models):
            lines += [
                f'{need} <- paste0("{prefix}_", 1:{getattr(trials, need).shape[1]})',
                f"trials[{need}] <- lapply(saved[{need}], as.numeric)",
            ]
    return "\n".join([*lines, "", _PRIOR_FUNCTION, *fits]) + "\n"


def _fit(model: Model, terms: Terms, set_sizes: list[int]) -> list[str]:
    call, parameters = _MODELS[model.name]
    formulas = [f"  {name} ~ {terms}" for name in parameters.split()]
    lines = [f"# {model.title}"]
    if model.name in _UNRELEASED:
        lines.append("# This model needs a version of bmm later than 1.4.1.")
    if model.name == "variable_precision":
        formulas.insert(0, "  thetat = 20")
        lines.append("# thetat is fixed so high that there is no guessing.")
    if model.name == "tcc":
        lines.append(f'similarity <- tcc_similarity("laplace", kappa = {model.settings["rate"]!r})')
    elif model.settings != type(model)().settings:
        lines.append(
            f"# bmm has only the default of this model's setting {listed(model.settings)}."
        )
    idle = [name for name in parameters.split() if name in _OF_NON_TARGETS]
    if idle and set_sizes[:1] == [1] and terms.fixed not in ("1", "0 + set_size"):
        lines.append(f"# Set size 1 has no non-targets: do not interpret {listed(idle)} there.")
    priors = [
        f"  {prior}"
        for name in parameters.split()
        for prior in _priors(model, name, terms, set_sizes)
    ]
    return [
        *lines,
        "formula <- bmf(",
        ",\n".join(formulas),
        ")",
        f"model <- {call}",
        "defaults <- brms::default_prior(formula, data = trials, model = model)",
        "priors <- c(",
        ",\n".join(priors),
        ")",
        f"fit_{model.name} <- bmm(",
        "  formula = formula, data = trials, model = model, prior = priors, chains = 4, cores = 4",
        ")",
        f"print(summary(fit_{model.name}))",
    ]


def _priors(model: Model, name: str, terms: Terms, set_sizes: list[int]) -> list[str]:
    """bmm 1.2 leaves some coefficients flat, and one that no trial bears on then drifts off."""
    main, effects, spread = _PRIORS.get(f"{model.name} {name}", _PRIORS[name])
    if terms.fixed == "1":
        arguments = [f'"{main}", class = "Intercept"']
    elif terms.has_effects:
        # bmm itself fixes the non-targets' parameters at set size 1.
        sizes = ", ".join(str(int(n)) for n in set_sizes if n > 1 or name not in _OF_NON_TARGETS)
        arguments = [f'"{effects}"', f'"{main}", coef = paste0("set_size", c({sizes}))']
    else:
        arguments = [f'"{main}"']
    if terms.random:
        arguments.append(f'"{spread}", class = "sd"')
    return [f'prior_on("{name}", {rest})' for rest in arguments]


def _quoted(text: str) -> str:
    return '"' + "".join(letter if letter.isprintable() else " " for letter in text) + '"'
