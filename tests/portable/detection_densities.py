"""The detection models against their equations, evaluated to 25 digits or more."""

import csv
import math
from pathlib import Path

import numpy as np

from cogscope.detection import get_model
from cogscope.detection.thresholds import place_thresholds

FILES = ("sdt_yn", "sdt_rating", "sdt_mafc", "sdt_ranking", "sdt_thresholds")


def compared(name, row):
    def numbers(*columns):
        return [float(x) for column in columns for x in row[column].split(";") if x]

    if name == "sdt_thresholds":
        rule, own = row["threshold_type"], numbers("spacing", "deltas")
        found = place_thresholds(rule, int(row["K"]), float(row["criterion"]), own)
        return found, numbers("exact_thresholds")
    model = get_model(name, **{key: row[key] for key in ("dist", "version") if key in row})
    values = {key: float(row[key]) for key in ("d", "criterion", "sdratio") if key in row}
    design = {key: int(row[key]) for key in ("stimulus", "m") if key in row}
    if name == "sdt_rating":
        for key in ("Ro", "Rn"):
            if share := float(row[f"p_{key}"] or 0):
                values[key] = math.log(share / (1 - share))
        values["logmratio"] = math.log(float(row["mratio"] or 1))
        logs = model.log_ratings(values, np.array(numbers("thresholds")), design["stimulus"])
        return logs[int(row["rating"]) - 1], float(row["exact_log_p"])
    logs = model.log_probabilities(values, design)
    if name == "sdt_ranking":
        return logs[int(row["rank"]) - 1], float(row["exact_log_p"])
    outcomes = ("new", "old") if name == "sdt_yn" else ("error", "correct")
    return logs, numbers(*(f"exact_log_p_{each}" for each in outcomes))


def _agree(folder):
    for name in FILES:
        with open(folder / f"densities-{name}.csv") as file:
            rows = list(csv.DictReader(file))
        assert len(rows) >= 10
        for row in rows:
            found, exact = compared(name, row)
            assert (np.abs(found - np.array(exact)) < 1e-9 * np.maximum(np.abs(exact), 1)).all(), (
                row
            )


def check_some_exact_values():
    _agree(Path(__file__).parents[1] / "fixtures" / "detection")


def check_every_exact_value(reference):
    _agree(reference / "decisions")
