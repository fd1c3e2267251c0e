import io
import zipfile

import pytest

from cogscope.pages.kit.host import Host, Storage
from cogscope.plinko import analyse
from cogscope.plinko.labels import LABELS
from tests.driver import Driver
from tests.plinko.files import own_file, players

RUNS = players("1-classroom", 12)


def dropped(runs=RUNS, host=None, finish=True):
    driver = Driver("plinko-class", host=host)
    driver.send("files", files=[own_file(run) for run in runs])
    if finish:
        driver.finish_work()
    return driver


def press(driver, *keys):
    for key in keys:
        driver.send("key", key=key, phase="key")
    driver.finish_work()


def shows(driver, runs, test, **settings):
    return analyse(runs, **settings).experiments[0][test].apa.split(", η")[
        0
    ] in driver.text().replace(" (", "(")


def work_until(driver, slot):
    while slot not in driver.view:
        assert driver.page.task
        driver.send("work")


@pytest.mark.parametrize(
    ("name", "figures"), [("1", (2, 3, 4, 5)), ("2", (6,)), ("3", (7, 8, 9, 10))]
)
def test_a_link_simulates_a_class_and_every_figure_says_so(name, figures):
    driver = Driver("plinko-class", f"simulate={name}&people=12")
    driver.finish_work()
    assert all(f"Figure {number} · simulated" in driver.text() for number in figures)
    driver.send("person", value="3")
    titles = [content.title for content in driver.view.values() if not isinstance(content, str)]
    assert len(titles) > 5 and all("(simulated)" in title for title in titles)


def test_a_new_measure_changes_the_tests_and_keeps_the_tree():
    driver = dropped()
    tree = driver.page.room.analysis.parts["prior_tree"]
    assert shows(driver, RUNS, "ANOVA: trial")
    driver.type("measure", "earth_movers")
    driver.finish_work()
    assert shows(driver, RUNS, "ANOVA: trial", measure="earth_movers")
    assert not shows(driver, RUNS, "ANOVA: trial")
    assert driver.page.room.analysis.parts["prior_tree"] is tree
    assert driver.fragment == "measure=earth_movers"


def test_files_and_settings_that_come_during_the_reading_are_not_lost():
    driver = dropped(RUNS[:6], finish=False)
    next(driver.page.task.job)
    driver.type("measure", "bhattacharyya")
    driver.send("files", files=[own_file(run) for run in RUNS[6:9]])
    driver.finish_work()
    driver.send("files", files=[own_file(run) for run in RUNS[9:]])
    driver.finish_work()
    assert shows(driver, RUNS, "ANOVA: trial", measure="bhattacharyya")


def test_real_files_replace_a_simulated_class():
    driver = Driver("plinko-class", "simulate=1&people=5")
    driver.finish_work()
    driver.send("files", files=[own_file(run) for run in RUNS])
    driver.finish_work()
    assert "imulated" not in driver.text() and "simulate" not in driver.fragment


def test_cancelling_shows_no_outdated_figure_and_the_analysis_can_go_on():
    driver = dropped()
    driver.type("measure", "jensen_shannon")
    driver.send("cancel")
    assert "figure-2b" not in driver.view and "Stopped" in driver.text()
    driver.send("resume")
    driver.finish_work()
    assert shows(driver, RUNS, "Accuracy by shape cluster", measure="jensen_shannon")


def test_clicking_a_dot_a_line_or_a_leaf_opens_that_person():
    driver = dropped()
    for slot in ("figure-2c", "figure-3a1", "figure-3-tree", "figure-5-final"):
        chart = driver.page.room.chart(slot)
        x, y = (chart.x[2], chart.y[2]) if chart.y.ndim == 1 else (20, chart.y[2, 19])
        driver.point(slot, "up", x, y)
        run = RUNS[chart.people[2]]
        assert f"The run of {run.participant} " in driver.text()
        assert driver.view["run-curve"].marks[-1].y == pytest.approx(run.accuracy())
        press(driver, "Escape")
        assert "run-curve" not in driver.view


def test_sorting_hides_names_feeds_figure_4_and_survives_a_reload():
    host = Host()
    driver = dropped(host=host)
    assert "No prior has been sorted" in driver.text()
    driver.send("gallery")
    assert not any(f"{run.participant} " in driver.text("overlay") for run in RUNS)
    labels = {}
    for place in range(12):
        heights = driver.view["prior"].marks[0].y1
        (run,) = [run for run in RUNS if (run.bars[0] == heights).all()]
        labels[run.participant] = LABELS[place % 6]
        press(driver, str(place % 6 + 1))
    assert "All sorted" in driver.text("overlay")
    press(driver, "Escape")
    assert shows(driver, RUNS, "Accuracy by label", labels=labels)
    assert shows(dropped(host=host), RUNS, "Accuracy by label", labels=labels)

    driver.send("save_labels")
    for action in ("labels", "files"):
        other = dropped()
        other.send(action, files=list(driver.downloads().items()))
        other.finish_work()
        assert shows(other, RUNS, "Accuracy by label without Other", labels=labels)


def test_labels_that_cannot_be_stored_guard_the_page_and_outlive_late_files():
    host = Host()
    host.storage = Storage(refused=True)
    driver = dropped(RUNS[:8], host)
    driver.send("gallery")
    press(driver, "1", "2", "3", "ArrowLeft", "0", "Escape")
    driver.send("files", files=[own_file(run) for run in RUNS[8:]])
    driver.finish_work()
    assert host.guarded and "left out of this figure: 10 people" in driver.text()
    driver.send("save_labels")
    assert not host.guarded


def test_a_download_covers_every_protocol_even_before_the_analysis_is_done():
    runs = [*RUNS, *players("3-classroom", 5, seed=2)]
    driver = dropped(runs, finish=False)
    work_until(driver, "figure-2a")
    driver.send("download", value="everything")
    driver.finish_work()
    archive = zipfile.ZipFile(io.BytesIO(driver.downloads()["plinko-analysis.zip"]))
    assert archive.read("statistics.csv").decode() == analyse(runs).statistics.to_csv()
    assert "Figure 10" in archive.read("report.html").decode()


def test_users_text_stays_text():
    hostile = "=<img src=x>"
    runs = [
        r._replace(participant=f"{hostile}{n}", condition=hostile * (1 + n % 2))
        for n, r in enumerate(RUNS)
    ]
    driver = dropped(runs)
    driver.send("person", value="0:1")
    assert hostile in driver.text() and "<img" not in driver.html()
    for kind in ("report", "participants", "trials"):
        driver.send("download", value=kind)
        driver.finish_work()
    report, *tables = driver.downloads().values()
    assert b"<img" not in report
    assert all(b",'=<img" in table and b",=" not in table for table in tables)


def test_a_refused_drop_leaves_the_class_as_it_was(monkeypatch):
    driver = dropped(RUNS[:5])
    monkeypatch.setattr("cogscope.plinko.layouts.record.MAX_RUNS", 8)
    driver.send("files", files=[own_file(run) for run in RUNS[5:]])
    driver.finish_work()
    assert "limit of 8 runs" in driver.page.notice and shows(driver, RUNS[:5], "ANOVA: trial")
    driver.send("download", value="statistics")
    driver.send("files", files=[own_file(RUNS[5])])
    driver.finish_work()
    assert shows(driver, RUNS[:6], "ANOVA: trial")
