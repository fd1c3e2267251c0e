"""The model across people for one parameter: who and what enters it, and why anything does not."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from cogscope.figures.wording import counted, listed, percent
from cogscope.modelling.design_matrix import MAX_COLUMNS, design_matrix, levels_of
from cogscope.modelling.formulas import Variable
from cogscope.numerics.arrays import Array
from cogscope.numerics.inference import Undefined
from cogscope.numerics.repeated_measures import (
    Coded,
    RepeatedMeasures,
    Side,
    Term,
    patterns,
    with_margins,
)
from cogscope.results.link_scores import Scores, log_odds_of_means, winsorised
from cogscope.results.person_values import PersonValues, named_terms, variable_names

_NAMED = 6  # people or conditions in a note
_FEW_TRIALS = 50
_MANY_DOUBTFUL = 0.2


class GroupModel(NamedTuple):
    analysis: RepeatedMeasures
    scores: Scores
    notes: list[str]
    sources: dict[str, Variable]  # what the analysis's variables are made from


class _Coding(NamedTuple):
    variables: dict[str, Coded]
    terms: list[Term]
    notes: list[str]

    def side(self, rows: int) -> Side:
        return Side(self.variables, with_margins(self.terms), rows)


def group_model(found: PersonValues) -> GroupModel:
    """Raises `Undefined` where nothing can be tested."""
    terms = named_terms(found.terms)
    found, notes = _usable(found, terms)
    people, conditions = found.values.shape
    within = _coded(found, found.within, conditions, terms)
    between = _coded(found, found.between, people, within.terms)
    if found.link.ends == (0, 1):
        scores = log_odds_of_means(found.values, _groups(found), found.trials)
        if scores.moved:
            notes.append(
                "A group’s mean is so near 0 or 1 that its log odds are poorly known. Differences "
                "from it may be larger than shown."
            )
    else:
        scores = winsorised(found.values, found.doubtful, found.link)
        if scores.moved:
            notes.append(
                f"{counted(scores.moved, 'estimate')} at a limit or undetermined counted as the "
                "most extreme of the other estimates."
            )
    notes += _on_bias(found)
    analysis = RepeatedMeasures(scores.values, within.variables, between.variables, between.terms)
    sources = {name: variable for variable, name in variable_names(found.terms).items()}
    return GroupModel(analysis, scores, [*notes, *within.notes, *between.notes], sources)


def _on_bias(found: PersonValues) -> list[str]:
    """Maximum likelihood is biased in small samples, and not equally in all conditions."""
    counts = np.sum(~np.isnan(found.values), axis=0)
    typical, doubtful = found.trials.sum(axis=0) / counts, found.doubtful.sum() / counts.sum()
    if typical.min() < min(_FEW_TRIALS, typical.max() / 2):
        cause = "Some conditions have few trials and others many more"
    elif doubtful > _MANY_DOUBTFUL:
        cause = f"{percent(doubtful)} of the estimates are at a limit or undetermined"
    else:
        return []
    return [
        f"{cause}. Such estimates can be more biased in one condition than in another, so trust "
        "a small difference less than its p suggests."
    ]


def _usable(found: PersonValues, terms: list[Term]) -> tuple[PersonValues, list[str]]:
    """Without the conditions that most people lack, and then the people who lack too much."""
    present, notes = ~np.isnan(found.values), []
    everyone, anywhere = np.ones(len(present), bool), present.any(axis=0)
    if not anywhere.any():
        raise Undefined("It has no estimates.")
    groups = _groups(found)
    members = groups == np.flatnonzero(np.bincount(groups) > 1)[:, None]
    common = (2 * present.sum(axis=0) > len(present)) & (members @ present).all(axis=0)
    options = [anywhere, common] if common.any() and (common != anywhere).any() else [anywhere]
    complete, kept = max(
        ((_complete(found.select(everyone, each), terms), each) for each in options),
        key=lambda option: ((option[0].sum() - 1) * (option[1].sum() - 1), option[0].sum()),
    )
    if complete.sum() < 2:
        raise Undefined("Fewer than two people have an estimate in every condition.")
    kept = kept & present[complete].any(axis=0)
    for lost, reason in ((~anywhere, "it has no estimate"), (anywhere & ~kept, "many lack it")):
        if lost.any():
            names = [_named(found.within, place) for place in np.flatnonzero(lost).tolist()]
            notes.append(f"Left out because {reason} there: {_some(names)}.")
    if not complete.all():
        missing = [found.people[place] for place in np.flatnonzero(~complete)]
        who = f"participant{'s' * (len(missing) > 1)} {_some(missing)}"
        notes.append(f"Left out for lack of an estimate in some condition: {who}.")
    return found.select(complete, kept), notes


def _complete(found: PersonValues, terms: list[Term]) -> Array:
    """The people whose values identify every within-person term."""
    people, conditions = found.values.shape
    side, complete = _coded(found, found.within, conditions, terms).side(conditions), []
    for alike, columns in patterns(~np.isnan(found.values)):
        complete += alike if side.identified(columns) else []
    return np.bincount(np.array(complete, int), minlength=people) > 0


def _coded(
    found: PersonValues, columns: Mapping[str, Array], rows: int, terms: list[Term]
) -> _Coding:
    """One side's variables. Factors that are not fully crossed become a single one."""
    variables: dict[str, Coded] = {}
    factors: dict[str, Array] = {}
    renamed: dict[str, str] = {}
    notes = []
    for variable, name in variable_names(found.terms).items():
        if variable.column not in columns:
            continue
        levels, codes = levels_of(columns[variable.column])
        if len(levels) < 2:
            renamed[name] = ""
        elif variable in found.factors:
            if len(levels) > MAX_COLUMNS:
                raise Undefined(f"{name} has more than {MAX_COLUMNS} levels.")
            variables[name], factors[name] = Coded.factor(levels, codes), columns[variable.column]
        else:
            variables[name] = Coded.number(_numbers(variable, columns, rows))
    coding = _Coding(variables, _renamed(terms, renamed), [])
    if len(factors) > 1 and not _identified(coding, rows):
        joint = " and ".join(factors)
        labels = np.array([_named(factors, row) for row in range(rows)])
        variables = {name: coded for name, coded in variables.items() if name not in factors}
        variables[joint] = Coded.factor(*levels_of(labels))
        notes.append(
            f"Not every combination of {listed(factors)} occurs, so their effects cannot be "
            "separated. The combinations that occur are compared instead."
        )
        return _Coding(variables, _renamed(coding.terms, dict.fromkeys(factors, joint)), notes)
    return coding


def _identified(coding: _Coding, rows: int) -> bool:
    # Counted first, since factors that are far from crossed would make a huge matrix.
    widths = {name: coded.values.shape[1] for name, coded in coding.variables.items()}
    own = with_margins([tuple(name for name in term if name in widths) for term in coding.terms])
    width = sum(np.prod([widths[name] for name in term]) for term in own)
    return bool(width <= rows) and coding.side(rows).identified()


def _renamed(terms: list[Term], names: Mapping[str, str]) -> list[Term]:
    return [tuple(dict.fromkeys(filter(None, (names.get(n, n) for n in term)))) for term in terms]


def _numbers(variable: Variable, columns: Mapping[str, Array], rows: int) -> Array:
    return design_matrix([(variable,)], columns, (), rows).values[:, 0]


def _groups(found: PersonValues) -> Array:
    """Each person's combination of the between-person factors."""
    names = {variable.column for variable in found.factors} & found.between.keys()
    keys = [tuple(found.between[n][i] for n in names) for i in range(len(found.people))]
    places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    return np.array([places[key] for key in keys])


def _named(columns: Mapping[str, Array], row: int) -> str:
    return ", ".join(f"{name} {level_name(column[row])}" for name, column in columns.items())


def level_name(level: Any) -> str:
    return level if isinstance(level, str) else f"{level}".removesuffix(".0")


def _some(names: list[Any]) -> str:
    more = f"; and {len(names) - _NAMED:,} more" if names[_NAMED:] else ""
    return "; ".join(map(str, names[:_NAMED])) + more
