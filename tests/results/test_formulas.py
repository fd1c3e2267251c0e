"""Formulas and variants, from what a user types to what is saved."""

import io
import math
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cogscope
from cogscope import memory
from cogscope.cli import main
from cogscope.errors import InputError
from cogscope.memory.models import LAB
from cogscope.modelling.specification import specify
from cogscope.results.plan import make_plan, parse_variants
from tests.memory.reading.studies import study

FRAME = study(people=3, sizes=(1, 2, 4), trials=40).rename(columns={"set_size": "Load"})
FRAME = FRAME.assign(**{"Cue type": ["valid", "none"] * 180, "delay": [2, 2, 10, 10] * 90})
FRAME["age"] = np.where(FRAME.id == FRAME.id.min(), "old", "young")


def fit(formula, model="mixture3p", **more):
    return cogscope.fit(FRAME, model, formula=formula, intervals=False, **more)


def stated(*arguments, **choices):
    variants = make_plan(LAB, *arguments, **choices).variants
    return {v.label: "; ".join(map(str, v.specification.stated)) for v in variants}


def test_a_column_goes_by_its_role_or_its_name_in_any_case():
    wanted = fit("kappa ~ log(set_size) + `Cue type`").to_csv()
    assert fit(["KAPPA ~ log(load) + cue_type"]).to_csv() == wanted
    trials = memory.read_trials(FRAME, groups="Cue type")
    again = memory.fit(trials, formula="kappa ~ log(Set_Size) + CUE.TYPE", intervals=False)
    assert again.to_csv() == wanted


def test_a_formula_goes_to_the_models_that_have_its_parameter():
    found = stated("mixture2p,sdm,tcc", formulas="kappa ~ 1; thetat = 2")
    assert found == {"mixture2p": "thetat = 2; kappa ~ 1", "sdm": "kappa ~ 1", "tcc": ""}


def test_a_variant_overrides_the_common_formulas():
    variants = parse_variants(["plain:", "cued: kappa ~ a:b; mu ~ 1"])
    assert stated("sdm", formulas="kappa ~ 1; c = 3", variants=variants) == {
        "plain": "c = 3; kappa ~ 1",
        "cued": "c = 3; kappa ~ a:b; mu ~ 1",
    }
    variants = {"one": "kappa ~ 1", "two": "kappa ~ a"}
    assert list(stated("sdm,tcc", variants=variants)) == ["sdm one", "sdm two", "tcc"]


def test_objects_of_one_model_stand_side_by_side():
    models = [memory.get_model("tcc", rate=rate) for rate in (1, 4)]
    results = fit(None, models).to_pandas()
    alone = fit(None, "tcc", settings={"rate": 4})
    assert list(results.query("model == 'tcc (2)'").d) == list(alone["d"])


@given(st.dictionaries(st.text(min_size=1).filter(str.strip), st.just("kappa ~ 1"), max_size=4))
def test_labels_are_unique(variants):
    labels = [v.label for v in make_plan(LAB, "sdm,mixture2p", variants=variants).variants]
    assert len(set(labels)) == len(labels) == 2 * max(len({v.strip() for v in variants}), 1)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--formula", "kapa ~ 1"], "It has p_mem, kappa, mu."),
        (["--formula", "K ~ 1", "--model", "sdm"], "none of these models has such a parameter"),
        (["--formula", "kappa ~ colour"], "colour"),
        (["--formula", "kappa ~ 1", "--formula", "kappa ~ delay"], "two formulas for kappa"),
        (["--formula", "kappa ~ set_size + log(load)"], "cannot tell log(set_size)"),
        (["--variant", "kappa ~ delay:load"], "needs a label and a colon"),
        (["--variant", "a: kappa ~ 1", "--variant", "a:"], "Two variants have the label 'a'"),
    ],
)
def test_bad_formulas_exit_with_their_cause(words, cause, tmp_path, capsys):
    FRAME.to_csv(file := tmp_path / "data.csv", index=False)
    assert main(["fit", str(file), "--model", "mixture2p", *words]) == 2
    out, err = capsys.readouterr()
    assert cause in err and not out


def test_a_class_is_not_a_model():
    with pytest.raises(InputError, match="name or a model object"):
        fit(None, type(memory.get_model("sdm")))


def test_variants_are_compared_with_whole_counts_of_parameters(tmp_path, capsys):
    FRAME.to_csv(file := tmp_path / "data.csv", index=False)
    words = ["fit", str(file), "--model=mixture2p", "--table=comparison", "--no-intervals"]
    assert main([*words, "--variant=cells:", "--variant=shared: kappa ~ 1"]) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col="model")
    assert table.n_parameters.to_dict() == pytest.approx({"cells": 3 * 6, "shared": 3 * 4})
    assert table.log_likelihood["cells"] > table.log_likelihood["shared"]


def test_coefficients_give_the_estimates_and_are_saved_only_with_formulas(tmp_path):
    results = fit("kappa ~ log(load)", "mixture2p")
    own = results.table("coefficients").to_pandas().query("parameter == 'kappa'")
    intercept, slope = own.estimate.to_numpy().reshape(3, 2).T[:, :, None]
    assert results["kappa"] == pytest.approx((np.exp(intercept) * [1, 2, 4] ** slope).ravel())
    results.save(tmp_path)
    assert (tmp_path / "coefficients.csv").exists()
    fit(None, "mixture2p").save(tmp_path)
    assert not (tmp_path / "coefficients.csv").exists()


def test_notes_methods_and_report_account_for_every_parameter():
    results = fit(None, variants={"<b>": "kappa ~ delay + cue_type; p_nt = 0.1"})
    said = (
        "to each participant’s trials at once, with p_nt = 0.1; kappa ~ delay + `Cue type` "
        "(log link); one value of p_mem for each set size."
    )
    assert said in results.notes[0] and said in results.methods()
    assert "Cue type (first level none). Taken as numbers, with slopes: delay." in results.methods()
    assert "p_nt = 0.1" in results.report() and "“&lt;b&gt;”" in results.report()


def test_the_script_has_the_formulas():
    script = fit("kappa ~ cue_type * age; p_mem ~ log(load); p_nt = 0; mu ~ 1").bmm_script()
    for line in (
        "kappa ~ Cue_type + age + Cue_type:age + (Cue_type || participant)",
        "thetat ~ log(set_size_number) + (log(set_size_number) || participant)",
        "thetant = -100",
        "mu1 ~ 1 + (1 | participant)",
        'prior_on("mu1", "normal(0, 0.5)", class = "Intercept")',
    ):
        assert f"  {line}" in script
    script = fit("c = 5; mu ~ 1; kappa ~ 1 + (1 | delay)", "sdm").bmm_script()
    assert f"  c = {math.log(5)}\n" in script and "  mu ~ 1 + " in script
    assert "kappa ~ 1 + (1 | delay)," in script and "trials$delay <- factor(" in script


def test_a_fixed_share_stays_fixed_in_the_script():
    code = re.search(r"thetant ~ (.*)", fit("p_nt = 0.2").bmm_script())[1]
    for thetat in (-1, 2):
        odds = math.exp(eval(code, {"log": math.log, "exp": math.exp, "thetat": thetat}))
        assert odds / (1 + odds + math.exp(thetat)) == pytest.approx(0.2)


@pytest.mark.parametrize("name", memory.MODEL_NAMES)
def test_every_model_states_what_the_reports_need(name):
    model = memory.get_model(name)
    assert model.citation.short.endswith(re.search(r"\((\d{4})\)", model.citation.reference)[1])
    assert all(model.label(p.name) != p.name for p in model.declared)
    assert specify(model).model.bmm_model(model.settings).call.endswith(")")


# Stand-ins for bmm and brms. They hold bmm's rule on set size, and write kappa's design matrix.
STAND_INS = """
library <- function(...) NULL
`::` <- function(package, name) get(as.character(substitute(name)))
bmf <- list
mixture3p <- function(...) NULL
fixed <- function(f) as.formula(paste("~", sub(" \\\\+ \\\\(.*\\\\|.*", "", deparse1(f[[3]]))))
default_prior <- function(formula, data, ...) {
  coef <- colnames(model.matrix(fixed(formula[[3]]), data))
  data.frame(coef = coef, nlpar = "kappa", dpar = "")
}
set_prior <- function(..., coef, nlpar = "") {
  if (nlpar == "kappa") stopifnot(length(coef) > 0, coef %in% c("", "Intercept", defaults$coef))
}
bmm <- function(formula, data, prior, ...) {
  own <- fixed(formula[[3]])
  stopifnot(all.vars(formula[[3]][[3]]) %in% names(data))
  stopifnot(!("set_size" %in% all.vars(own) && attr(terms(own), "intercept")))
  write.csv(model.matrix(own, data), "design.csv", row.names = FALSE)
}
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize(
    "right",
    [
        "cue_type * set_size",
        "0 + cue_type + log(set_size)",
        "factor(delay) + as.numeric(set_size)",
        "delay:set_size",
        "0 + cue_type:set_size",
        "cue_type + cue_type:set_size",
    ],
)
def test_r_builds_a_design_that_holds_the_fitted_values_and_no_more(right, tmp_path):
    results = fit(f"kappa ~ {right}")
    (tmp_path / "cleaned-trials.csv").write_text(results.table("cleaned-trials").to_csv(), "utf-8")
    (tmp_path / "bmm.R").write_text(STAND_INS + results.bmm_script(), "utf-8")
    run = subprocess.run(["Rscript", "bmm.R"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    design, fits = pd.read_csv(tmp_path / "design.csv").to_numpy(), results.study.fits["mixture3p"]
    ours = fits.predictors.of["kappa"].matrix.values
    rows = np.empty((len(design), ours.shape[1]))
    rows[fits.predictors.patterns.rows] = ours[fits.predictors.patterns.owners]
    assert design.shape[1] == ours.shape[1] == np.linalg.matrix_rank(np.hstack([design, rows]))
    assert np.linalg.matrix_rank(design) == ours.shape[1]


def test_a_pooled_fit_with_a_term_for_people_belongs_to_no_one():
    results = fit("kappa ~ 0 + id", "mixture2p", by="none")
    assert "participant" not in results.table("coefficients")
    assert "to all trials at once" in results.methods()
    assert "kappa ~ 0 + participant\n" in results.bmm_script()
