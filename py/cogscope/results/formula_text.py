"""What a fit with formulas was, in sentences, for the notes, the report and the methods."""

from cogscope.figures.wording import listed
from cogscope.inference.formula_fits import FormulaFits
from cogscope.modelling.cells import PARTICIPANT
from cogscope.modelling.design_matrix import is_factor, levels_of
from cogscope.modelling.formulas import Formula, Variable, parse_formula
from cogscope.results.naming import spoken


def written(formula: Formula) -> str:
    """As people write it: `a * b`, not its three terms."""
    variables = dict.fromkeys(variable for term in formula.terms for variable in term)
    if variables and len(formula.terms) == 2 ** len(variables):
        text = f"{formula.parameter} ~ {' * '.join(map(str, variables))}"
        if parse_formula(text) == formula:
            return text
    return str(formula)


def fitted_as(fits: FormulaFits) -> str:
    """Follows "fitted", and accounts for every parameter."""
    specification, links = fits.specification, fits.model.links
    parts = []
    for formula in specification.stated:
        name = links[formula.parameter].name if formula.value is None else ""
        link = name and f" ({spoken(name)} link)"
        parts.append(f"{written(formula._replace(person_effects=()))}{link}")
    if others := [name for name in specification.estimated if name not in specification.formulas]:
        columns = fits.predictors.of[others[0]].within.columns
        cells = f" for each {listed(map(spoken, columns))}" if columns else ""
        parts.append(f"one value of {listed(others)}{cells}")
    whose = "each participant’s" if PARTICIPANT in fits.predictors.between else "all"
    return f"to {whose} trials at once, with {'; '.join(parts)}"


def coding(fits: FormulaFits) -> list[str]:
    """How the formulas' columns were taken."""
    data, between, sentences = fits.trials, fits.predictors.between, []
    formulas = fits.specification.formulas.values()
    variables = dict.fromkeys(v for formula in formulas for term in formula.terms for v in term)
    within = [variable for variable in variables if variable.column not in between]
    factors = [v for v in within if is_factor(v, data.columns, data.factors)]
    if factors:
        firsts = [f"{v.column} (first level {_first(fits, v)})" for v in factors]
        sentences.append(
            f"Taken as factors, with R’s default coding: {listed(dict.fromkeys(firsts))}."
        )
    if numbers := [variable for variable in within if variable not in factors]:
        sentences.append(f"Taken as numbers, with slopes: {listed(map(str, numbers))}.")
    if varying := list(dict.fromkeys(v.column for v in numbers if v.column not in fits.by)):
        sentences.append(f"A cell’s estimates are those at its mean {listed(varying)}.")
    if constant := list(dict.fromkeys(v.column for v in variables if v.column in between)):
        sentences.append(
            f"Constant within a participant, and so no part of their own fit: {listed(constant)}."
        )
    return sentences


def _first(fits: FormulaFits, variable: Variable) -> object:
    return levels_of(fits.trials.columns[variable.column])[0][0]


def formula_notes(fits: FormulaFits) -> list[str]:
    label = fits.label if fits.label == fits.model.name else f"“{fits.label}”"
    notes = [" ".join([f"{label} was fitted {fitted_as(fits)}.", *coding(fits)])]
    if any(formula.person_effects for formula in fits.specification.formulas.values()):
        notes.append(f"{fits.label}: the terms with | play no part here, but bmm.R has them.")
    return notes
