import numpy as np
import pandas as pd
import pytest
from formulaic import model_matrix
from hypothesis import given
from hypothesis import strategies as st

from cogscope.errors import InputError
from cogscope.modelling.design_matrix import aliased, design_matrix
from cogscope.modelling.formulas import parse_formula, parse_formulas

_RANDOM = np.random.default_rng(1)
COLUMNS = {
    "cue": _RANDOM.choice(["valid", "invalid", "none"], 200),
    "size": _RANDOM.choice([1, 2, 4, 10], 200),
    "age": _RANDOM.choice(["old", "young"], 200),
    "delay": _RANDOM.choice([0.5, 1, 3], 200),
    "rt": _RANDOM.uniform(0.2, 2, 200),
}


def ours(right):
    return design_matrix(parse_formula(f"y ~ {right}").terms, COLUMNS, ["size"], 200)


def theirs(right):
    frame = pd.DataFrame(COLUMNS).astype({"size": "category"})
    matrix = model_matrix(right.replace("factor(", "C("), frame)
    names = [n.replace("[T.", "").replace("[", "").replace("]", "") for n in matrix.columns]
    names = [name.replace("C(", "factor(").replace(".0", "") for name in names]
    return dict(zip(names, matrix.to_numpy().T, strict=True))


@pytest.mark.parametrize(
    "right",
    [
        "1",
        "cue",
        "0 + size",
        "size - 1",
        "cue * delay",
        "cue * age * size",
        "0 + cue * age",
        "0 + cue:age",
        "0 + delay + cue",
        "cue + cue:age",
        "cue / age",
        "cue:delay",
        "(cue + age + rt)^2",
        "cue * age - cue:age",
        "log(rt) * age",
        "factor(delay) * age",
        "0 + size + size:(cue * age)",
    ],
)
def test_design_matrices_equal_formulaics(right):
    matrix, expected = ours(right), theirs(right)
    assert sorted(matrix.names) == sorted(expected)
    for name, column in zip(matrix.names, matrix.values.T, strict=True):
        assert np.allclose(column, expected[name]), name


@given(
    st.lists(st.sets(st.sampled_from(list(COLUMNS)), min_size=1, max_size=3), max_size=4),
    st.booleans(),
)
def test_any_terms_span_the_same_space_as_formulaics(terms, intercept):
    right = " + ".join(
        ["1" if intercept or not terms else "0", *(":".join(sorted(t)) for t in terms)]
    )
    matrix, expected = ours(right).values, np.array(list(theirs(right).values())).T
    rank = np.linalg.matrix_rank
    assert rank(matrix) == rank(expected) == rank(np.hstack([matrix, expected]))
    assert matrix.shape[1] - len(aliased(matrix)) == rank(matrix)


def test_columns_stand_in_rs_order():
    # As printed by R's model.matrix(~ cue:age + cue + age + rt).
    assert ours("cue:age + cue + age + rt").names == [
        *("Intercept", "cuenone", "cuevalid", "ageyoung", "rt"),
        *("cuenone:ageyoung", "cuevalid:ageyoung"),
    ]
    levels = {"x": np.array(["b", "A", "a", "B"])}
    assert design_matrix(parse_formula("y ~ 0 + x").terms, levels, [], 4).names == [
        "xa",
        "xA",
        "xb",
        "xB",
    ]


@pytest.mark.parametrize(
    ("text", "tidy"),
    [
        ("a~b*c", "a ~ b + c + b:c"),
        ("a = -2.0", "a = -2"),
        ("a ~ `cue type`:as.factor(x) - 1", "a ~ 0 + `cue type`:factor(x)"),
        ("a ~ x + (0 + x || id)", "a ~ x + (0 + x || id)"),
        ("a ~ 0 + x + (1 | id)", "a ~ 0 + x + (1 | id)"),
    ],
)
def test_a_formula_prints_as_it_is_read(text, tidy):
    assert str(parse_formula(text)) == tidy
    assert parse_formulas(f"{tidy}; {tidy}\n") == [parse_formula(text)] * 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("kappa", "is not a formula"),
        ("kappa ~", "ends too soon"),
        ("kappa ~ 10", "To fix a value, use ="),
        ("kappa ~ 0", "nothing is left"),
        ("kappa = 1,500", "one number"),
        ("kappa ~ cue delay", "Join columns"),
        ("kappa ~ delay^2", "takes no power"),
        ("kappa ~ system(x)", "the functions are"),
        ("kappa ~ " + "(" * 400, "too many brackets"),
        ("kappa ~ " + "*".join("abcdefghijklmnop"), "more than 128 terms"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_formula(text)


@given(st.text("ab01+-*:/^()| `²", max_size=14))
def test_any_text_is_read_or_refused(right):
    try:
        formula = parse_formula(f"y ~ {right}")
    except InputError:
        return
    assert set(map(frozenset, parse_formula(str(formula)).terms)) == set(
        map(frozenset, formula.terms)
    )
