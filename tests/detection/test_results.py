"""What a fit of detection data gives, through the command, Python and the page."""

import io
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import cogscope
from cogscope import detection, memory
from cogscope.cli import main
from cogscope.detection.examples import EXAMPLES
from tests.detection.test_reading import FRAME, OLD, YES
from tests.driver import Driver
from tests.project import STORED

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_a_perfect_score_has_an_open_interval_and_the_corrected_measures():
    (row,) = cogscope.fit({"hits": [20], "misses": [0], "fa": [3], "cr": [27]}, "sdt_yn")
    hits, alarms = stats.norm.ppf([20.5 / 21, 3.5 / 31])
    assert row["d_high"] == np.inf and row["flags"].startswith("d ")
    assert row["d_corrected"] == pytest.approx(hits - alarms, abs=1e-9)
    assert row["c_corrected"] == pytest.approx(-(hits + alarms) / 2, abs=1e-9)
    assert (row["hits_observed"], row["false_alarms_observed"]) == (1, 0.1)


def test_the_observed_area_is_mann_and_whitneys():
    (row,) = detection.fit(FRAME, "sdt_rating", "none", intervals=False)
    u = stats.mannwhitneyu(FRAME.rating[OLD], FRAME.rating[~OLD]).statistic
    assert row["auc_observed"] == pytest.approx(u / OLD.sum() / (~OLD).sum(), abs=1e-12)


@pytest.mark.parametrize(("m", "right"), [(2, 30), (4, 40), (8, 3)])
def test_the_corrected_d_of_forced_choices(m, right):
    (row,) = cogscope.fit({"n_correct": [right], "n_trials": [40]}, "sdt_mafc", m=m)
    d, normal = row["d_corrected"], stats.norm
    share = integrate.quad(lambda x: normal.pdf(x - d) * normal.cdf(x) ** (m - 1), -12, 16)[0]
    assert share == pytest.approx((right + 0.5) / 41, abs=1e-8)


@pytest.mark.parametrize("data", [FRAME, FRAME.assign(response=YES)])
def test_ratings_serve_as_answers(data):
    (row,) = detection.fit(data, "sdt_yn", "none")
    wanted = stats.norm.ppf(YES[OLD].mean()) - stats.norm.ppf(YES[~OLD].mean())
    assert row["d"] == pytest.approx(wanted, abs=1e-4)


def test_ranks_serve_as_forced_choices():
    (row,) = cogscope.fit({"rank1": [30], "rank2": [10]}, "sdt_mafc")
    assert row["d"] == pytest.approx(2**0.5 * stats.norm.ppf(0.75), abs=1e-4)


def test_a_forced_choice_model_asks_for_m():
    data = {"stimulus": ["left", "right"] * 2, "response": ["left", "right", "left", "left"]}
    with pytest.raises(ValueError, match="How many alternatives"):
        cogscope.fit(data, "sdt_mafc")
    assert cogscope.fit(data, "sdt_mafc", m=2)["correct_observed"] == [0.75]


def test_the_figures_set_the_data_beside_the_prediction():
    results = cogscope.fit({"hits": [40], "misses": [10], "fa": [5], "cr": [45]}, "sdt_yn")
    figures = results.figures()
    for name, wanted in (("fit-roc", [0.1, 0.8]), ("fit-zroc", stats.norm.ppf([0.1, 0.8]))):
        points = [mark for mark in figures[name].figures[0].marks if mark.name]
        assert len(points) == 2
        for mark in points:
            assert [*mark.x, *mark.y] == pytest.approx(wanted, abs=1e-4)


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_saved_table_gives_the_same_fit_and_r_reads_it(name, tmp_path):
    model = EXAMPLES[name].model
    results = cogscope.fit(detection.example(name), model, intervals=False)
    results.save(tmp_path)
    again = cogscope.fit(tmp_path / "cleaned-trials.csv", model, intervals=False)
    assert again["log_likelihood"] == pytest.approx(results["log_likelihood"], abs=1e-6)
    assert "log-linear" in results.methods() and "d_corrected" in results.report()
    if shutil.which("Rscript"):
        reading = results.bmm_script().split("library(bmm)")[1].split("# Priors")[0]
        code = reading + "write.csv(trials, stdout(), row.names = FALSE)"
        run = subprocess.run(["Rscript", "-"], input=code.encode(), cwd=tmp_path, stdout=-1)
        saved = pd.read_csv(tmp_path / "cleaned-trials.csv")
        pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(run.stdout)), saved, check_like=True)


def test_a_column_that_parts_the_rows_gets_a_legal_name_in_r():
    data = {"a); b": ["x", "y"], "n_correct": [30, 35], "n_trials": [40, 40]}
    assert "d ~ 0 + a_b" in cogscope.fit(data, "sdt_mafc", m=2).bmm_script()


def test_the_check_of_fit_finds_unequal_variance():
    def p(**choices):
        results = detection.fit(detection.example(), "sdt_rating", intervals=False, **choices)
        results.check_fit()
        return next(iter(results.study.checks.values())).p[0]

    assert p() < 0.01 < p(formula="sdratio ~ 1")


@pytest.mark.parametrize(
    ("file", "model", "options", "known", "rows"),
    [
        ("broeder_schuetz_2009_e3", "sdt_yn", ["--formula", "d ~ 1"], "sdt_ev_normal", 200),
        ("kellen_klauer_2014_ranking", "sdt_ranking", [], "ranking_gumbel_min", 90),
        ("yssaad_knoblauch_2006_4afc", "sdt_mafc", [], "mafc_normal", 48),
        ("roc6", "sdt_rating", ["--setting", "threshold_type=softmax"], "free_ev_normal", 459),
    ],
)
def test_real_files(file, model, options, known, rows, reference, capsys):
    path = reference / "data" / f"{file}.csv"
    assert main(["fit", str(path), "--model", model, "--no-intervals", *options]) == 0
    found = pd.read_csv(io.StringIO(capsys.readouterr().out))
    best = pd.read_csv(reference / "decisions" / f"fits-{file}.csv").query("model == @known")
    assert len(found) == rows
    assert found.log_likelihood.sum() == pytest.approx(best.best_LL.sum(), abs=0.001 * len(best))


def dropped(fragment, *files):
    driver = Driver("fit", fragment)
    driver.send("files", files=[(name, text.encode()) for name, text in files])
    driver.finish_work()
    return driver


def press(driver, action, value):
    driver.send(action, value=value)
    driver.finish_work()
    return driver.text()


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_tab_shows_every_example(name):
    driver = Driver("fit", f"lab=detection&example={name}&intervals=0")
    driver.finish_work()
    texts = {tab: press(driver, "tab", tab) for tab in driver.page.tabs}
    assert not driver.page.notice
    assert f"Estimates of {EXAMPLES[name].model}" in texts["estimates"]
    assert "d_corrected" in texts["estimates"] and "d corrected" in texts["observed"]


def test_the_page_asks_and_takes_the_answer():
    driver = dropped("lab=detection", ("a.csv", FRAME.assign(rating=7 - FRAME.rating).to_csv()))
    assert "Is the coding reversed?" in driver.text()
    assert "reversed for all" in press(driver, "answer", "0")
    press(driver, "fit", "")
    assert all(cell.values["d"] > 1 for cell in driver.page.study.fits["sdt_rating"].cells)


@pytest.mark.parametrize(
    ("wrong", "right", "file"),
    [("memory", "detection", detection.example), ("detection", "memory", memory.example)],
)
def test_the_page_offers_the_lab_that_a_file_suits(wrong, right, file):
    assert "another lab" not in dropped(f"lab={right}", file()).text()
    driver = dropped(f"lab={wrong}", file())
    assert "another lab" in driver.text()
    assert "another lab" not in press(driver, "lab", right)
    assert driver.page.lab.name == right and driver.page.study


def test_the_page_fits_the_model_and_setting_that_it_shows():
    driver = dropped("lab=detection", detection.example("ranks"))
    assert driver.page.ticked == ["sdt_ranking"] and "That is gumbel_min." in driver.text()
    driver.send("files", files=[("a.csv", detection.example("payoffs").text.encode())])
    driver.finish_work()
    assert driver.page.ticked == ["sdt_yn"] and "That is normal." in driver.text()
    driver.type("dist", "gumbel_min")
    driver.send("files", files=[("b.csv", detection.example().text.encode())])
    driver.finish_work()
    (variant,) = driver.page.study.variants
    assert (variant.label, variant.model.settings["dist"]) == ("sdt_rating", "gumbel_min")


def test_a_setting_that_the_model_lacks_stops_nothing():
    driver = dropped("lab=detection&dist=logistic", detection.example("ranks"))
    assert driver.page.study.variants[0].model.settings["dist"] == "gumbel_min"
    driver.type("dist", "logistic")
    assert "dist must be gumbel_min or normal" in press(driver, "tab", "formulas")


def test_a_link_keeps_the_formula_of_a_version():
    link = "lab=detection&example=ratings&intervals=0&version=dpsdt&view=estimates"
    driver = Driver("fit", f"{link}&formulas=sdt_rating: Ro ~ 1")
    driver.finish_work()
    assert not driver.page.notice and "p_Ro" in driver.text()


@pytest.mark.parametrize("design", ["ratings", "base-rates", "payoffs", "forced-choice"])
def test_a_class_opens_on_its_responses(design):
    run = pd.read_csv(STORED / f"recognition-task-v1-{design}.csv", dtype=str)
    files = [
        (f"{name}.csv", run.assign(participant=name, run_id=f"r{name}").to_csv(index=False))
        for name in ("ann", "bo", "cy")
    ]
    driver = dropped("lab=detection", *files)
    assert driver.page.tab == "observed" and driver.page.study.complete
    assert ("responses" if design == "forced-choice" else "roc") in driver.view
    assert driver.page.study.trials.weights.sum() == 3 * (run.practice == "0").sum()
    assert "Switch to Signal detection" in dropped("", *files).text()
