"""The R script's names, designs and priors. With R installed, its own code is run."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from formulaic import model_matrix
from hypothesis import given
from hypothesis import strategies as st

from cogscope.memory import Trials, fit
from cogscope.results.r_design import RDesign
from tests.memory.reading.studies import study

FRAME = study(people=4, sizes=(1, 2, 4), trials=24)
FRAME = FRAME.assign(condition=["x", "y"] * 144, cue=["a", "a", "b", "b"] * 72, age=FRAME.id % 2)
EMPTY = FRAME.query("set_size != 4 or condition != 'y'")
DESIGNS = {
    "set size 1 with a condition": (FRAME, None, 6),
    "an empty cell": (EMPTY, None, 5),
    "three factors": (FRAME, "id,set_size,condition,cue", 12),
    "three factors with empty cells": (EMPTY, "id,set_size,condition,age", 10),
    "no set size": (FRAME, "id,cue,age", 4),
    "one cell": (FRAME, "id", 1),
}
# Stand-ins for bmm and brms that print each design's size and rank.
STAND_INS = """
library <- function(...) NULL
`::` <- function(package, name) get(as.character(substitute(name)))
bmf <- list
mixture3p <- function(...) NULL
default_prior <- function(...) list(nlpar = c("thetat", "thetant"))
set_prior <- function(...) list(list(...))
bmm <- function(formula, data, prior, ...) {
  for (each in formula) {
    fixed <- sub(" \\\\+ \\\\([^()]*(\\\\(.*\\\\))? \\\\|.*", "", deparse1(each[[3]]))
    x <- model.matrix(as.formula(paste("~", fixed)), data)
    own <- Filter(function(p) identical(c(p$nlpar, p$dpar), deparse(each[[2]])), prior)
    stopifnot(unlist(lapply(own, `[[`, "coef")) %in% c("", "Intercept", colnames(x)))
    cat("design", ncol(x), qr(x)$rank, "\\n")
  }
}
"""


def results_of(design):
    frame, by, _ = DESIGNS[design]
    return fit(frame, by=by, intervals=False)


@pytest.mark.parametrize("design", DESIGNS)
def test_the_design_has_full_rank_and_a_coefficient_for_each_cell(design):
    results = results_of(design)
    script = results.bmm_script()
    trials = results.table("cleaned-trials").to_pandas()[results.study.factors].astype(str)
    for name, parts in re.findall(r"trials\$(\w+) <- interaction\((.*), drop = TRUE", script):
        trials[name] = trials[re.findall(r"\$(\w+)", parts)].agg("_".join, axis=1)
    fixed = re.search(r"thetant ~ (.*?) \+ \([01] ", script)[1]
    matrix = model_matrix(fixed, trials)
    assert matrix.shape[1] == np.linalg.matrix_rank(matrix) == DESIGNS[design][2]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("design", DESIGNS)
def test_r_runs_the_script_and_finds_the_same_rank(design, tmp_path):
    results, cells = results_of(design), DESIGNS[design][2]
    (tmp_path / "cleaned-trials.csv").write_text(results.table("cleaned-trials").to_csv(), "utf-8")
    (tmp_path / "bmm.R").write_text(STAND_INS + results.bmm_script(), "utf-8")
    run = subprocess.run(["Rscript", "bmm.R"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert run.stdout.count(f"design {cells} {cells} ") == 3


@pytest.mark.filterwarnings("ignore:.*distance")
@pytest.mark.parametrize("by", [None, "id"])
def test_every_parameter_has_priors_for_all_its_coefficients_and_spreads(by):
    script = fit(FRAME, "all", by, intervals=False).bmm_script()
    blocks = script.split("formula <- bmf(")[1:]
    assert len(blocks) == 7  # bmm lacks the power law that variable precision competes with
    for block in blocks:
        assert "prior = priors" in block
        for name, first in re.findall(r"(\w+) ~ ([01])", block):
            kind = ', class = "Intercept"' if first == "1" else ""
            for rest in (kind, ', class = "sd"'):
                assert re.search(rf'prior_on\("{name}", "\w+\([\d., ]+\)"{rest}\)', block)


def test_users_names_are_kept_and_stay_text():
    name = 'x"); stop("'
    frame = FRAME.rename(columns={"cue": name, "age": "Age group"})
    script = fit(frame, by=[name, "Age group"], intervals=False).bmm_script()
    assert "kappa ~ 0 + x_stop:Age_group + " in script
    assert not any("stop(" in line.split("#")[0] for line in script.splitlines())


@given(
    st.lists(st.text() | st.sampled_from(["kappa", "if", "a b", "a_b", "set size"]), unique=True)
)
def test_any_names_become_distinct_and_legal(names):
    found = list(RDesign(Trials(np.zeros(1)), names, "kappa").names.values())
    assert len(set(found)) == len(names) and not {"kappa", "if"} & set(found)
    assert all(re.fullmatch(r"[A-Za-z][A-Za-z0-9.]*(_[A-Za-z0-9.]+)*", name) for name in found)
