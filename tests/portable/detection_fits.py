"""Fits of the detection models to published data, against the best that other programs found."""

import csv

import numpy as np

from cogscope.detection import Counts, get_model
from cogscope.inference.formula_fits import fits_for
from cogscope.modelling.specification import specify
from cogscope.numerics.jobs import finish

UNEQUAL = "sdratio ~ 1"


def _rows(path):
    with open(path) as file:
        return list(csv.DictReader(file))


def published(reference, name):
    rows = _rows(reference / "data" / f"{name}.csv")

    def numbers(*columns):
        return np.array([[float(row[column]) for column in columns] for row in rows]).T

    def groups(person, *condition):
        named = {"participant": np.array([person and row[person] for row in rows])}
        levels = np.array(["_".join(row[column] for column in condition) for row in rows])
        return named | ({"condition": levels} if condition else {})

    if name == "roc6":
        table = numbers(*(f"r{k}" for k in range(1, 7))).T
        return Counts.from_tables("ratings", table, *numbers("stimulus"), groups=groups("id"))
    if name.startswith("kellen"):
        table, own = numbers(*(f"rank{k}" for k in range(1, 5))).T, groups("id", "strength")
        if "_" not in rows[0]["id"]:
            own["participant"] = np.array([f"{row['study']}_{row['id']}" for row in rows])
        return Counts.from_tables("ranks", table, 1, *numbers("m"), own)
    if name.startswith("broeder"):
        yes, trials, stimuli = numbers("n_old", "n_trials", "stimulus")
        table = np.transpose([trials - yes, yes])
        return Counts.from_tables("yes_no", table, stimuli, groups=groups("id", "condition"))
    right, trials, m = numbers("n_correct", "n_trials", "m")
    own = {"condition": groups("", "task", "size", "contrast")["condition"]}
    return Counts.from_tables("choices", np.transpose([trials - right, right]), 1, m, own)


def fitted(name, data, *formulas, intervals=False, **settings):
    fits = finish(fits_for(specify(get_model(name, **settings), formulas), data))
    finish(fits.estimating())
    if intervals:
        finish(fits.profiling())
    return fits


def _reaches_the_best(reference, file, label, name, *formulas, **settings):
    data = published(reference, file)
    key, column = ("participant", "id") if "participant" in data.columns else ("condition",) * 2
    rows = _rows(reference / "decisions" / f"fits-{file}.csv")
    best = {row[column]: float(row["best_LL"]) for row in rows if row["model"] == label}
    # A search that the reference ended at its limit can be beaten, up to the saturated model.
    spare = {
        row[column]: 0.001 + float(row["best_G2"]) / 2 * bool(row["at_limit"])
        for row in rows
        if row["model"] == label
    }
    assert len(best) >= 40
    data = data.select(np.array([each in best for each in data.columns[key].tolist()]))
    found, unconverged = dict.fromkeys(best, 0.0), set()
    for cell in fitted(name, data, *formulas, **settings).cells:
        found[cell.key[key]] += cell.log_likelihood
        if not cell.converged:
            unconverged.add(cell.key[key])
    missed = {n: found[n] - best[n] for n in best if not -0.001 < found[n] - best[n] < spare[n]}
    # Only where the peak lies at the end of a scale may a search run out of steps.
    assert unconverged <= {row[column] for row in rows if row["model"] == label and row["at_limit"]}
    if settings.get("threshold_type") == "log_ratio":  # its ratios then become 0 over 0
        missed = {n: gap for n, gap in missed.items() if n not in unconverged or gap < -0.01}
    assert not missed, (label, settings, missed)


def check_yes_no_fits(reference):
    file = "broeder_schuetz_2009_e3"
    for dist in ("normal", "logistic", "gumbel_min", "gumbel_max"):
        _reaches_the_best(reference, file, f"sdt_ev_{dist}", "sdt_yn", "d ~ 1", dist=dist)
    for criteria in ("criterion ~ condition", "bias ~ condition"):
        _reaches_the_best(reference, file, "sdt_uv_normal", "sdt_yn", "d ~ 1", UNEQUAL, criteria)


def _free_thresholds(reference, rule):
    for label, formulas, settings in (
        ("free_ev_normal", [], {}),
        ("free_ev_gumbel_min", [], {"dist": "gumbel_min"}),
        ("free_uv_normal", [UNEQUAL], {}),
        ("free_dpsdt", ["Ro ~ 1"], {"version": "dpsdt"}),
        ("free_metad", [], {"version": "metad"}),
    ):
        settings["threshold_type"] = rule
        _reaches_the_best(reference, "roc6", label, "sdt_rating", *formulas, **settings)


def check_ratings_with_log_distances(reference):
    _free_thresholds(reference, "log_distance")


def check_ratings_with_log_ratios(reference):
    _free_thresholds(reference, "log_ratio")


def check_ratings_with_a_softmax(reference):
    _free_thresholds(reference, "softmax")


def check_ratings_with_one_spacing(reference):
    for rule in ("parsimonious", "equidistant"):
        for variance, formulas in (("ev", []), ("uv", [UNEQUAL])):
            label = f"{rule}_{variance}_normal"
            _reaches_the_best(
                reference, "roc6", label, "sdt_rating", *formulas, threshold_type=rule
            )


def check_forced_choice_fits(reference):
    file = "yssaad_knoblauch_2006_4afc"
    for dist in ("normal", "gumbel_min", "gumbel_max"):
        _reaches_the_best(reference, file, f"mafc_{dist}", "sdt_mafc", dist=dist)


def check_ranking_fits(reference):
    file = "kellen_klauer_2014_ranking"
    _reaches_the_best(reference, file, "ranking_gumbel_min", "sdt_ranking")
    _reaches_the_best(reference, file, "ranking_ev_normal", "sdt_ranking", dist="normal")
    _reaches_the_best(reference, file, "ranking_uv_normal", "sdt_ranking", UNEQUAL, dist="normal")
