"""The results page says what a fit of the file says, and opens the model there."""

import re

import numpy as np
import pytest

from cogscope import fit
from tests.driver import Driver
from tests.pages.detection.recognition_task.player import Player, observer
from tests.pages.task_player import seeded_host

pytestmark = pytest.mark.filterwarnings("ignore:4 rows left out. practice")
UNEQUAL = {"formula": "sdratio ~ 1", "settings": {"threshold_type": "log_distance"}}
CASES = {
    "n_ratings=8": ("sdt_rating", UNEQUAL),
    "n_ratings=4&bias=payoffs&condition=late": ("sdt_rating", {"formula": "d ~ 1"}),
    "test=yes_no&bias=base_rates": ("sdt_yn", {"formula": "d ~ 1"}),
    "test=forced_choice&m=3": ("sdt_mafc", {}),
}


def played(link, number=1):
    player = Player(f"exposure=50&{link}", seeded_host(10 * number), f"s{number}", frame=100)
    return player.play(observer(player.page.run_state.design.options, number, location=1))


@pytest.fixture(scope="module", params=CASES)
def finished(request):
    return played(request.param), *CASES[request.param]


def test_the_screen_equals_the_fit_of_the_file(finished):
    player, model, further = finished
    for row in (*fit(player.file(), model), *fit(player.file(), model, **further)):
        said = f"{row['d']:.2f} {row['d_low']:.2f} to {row['d_high']:.2f}"
        assert said in player.text("estimates").replace("−", "-")


def test_each_link_opens_the_model_at_those_values(finished):
    player, model, further = finished
    pages = [Driver(*link).page for link in player.links()]
    assert not any(page.notice for page in pages)
    rows = fit(player.file(), model, intervals=False, **further)
    (row,) = (r for r in rows if not re.search("[27]5%|more", r.get("condition") or ""))
    for name in row.keys() & {"d", "criterion", "sdratio", "spacing", "delta1", "delta6"}:
        assert pages[-1].state[name] == pytest.approx(row[name], abs=1e-3)
    for name in {"m", "n_ratings"} & set(player.rows().columns):
        assert {int(page.state[name]) for page in pages} == set(player.rows()[name])


def test_the_roc_has_the_cumulative_rates():
    player = played("")
    rows = player.rows().query("practice == 0")
    points = player.view["roc"].marks[-1]
    for stimulus, rates in enumerate((points.x, points.y)):
        ratings = rows.query(f"stimulus == {stimulus}")["rating"]
        assert np.allclose(sorted(rates), [(ratings >= k).mean() for k in (6, 5, 4, 3, 2)])


def test_a_class_needs_no_settings_on_the_fitting_page():
    files = [Player("exposure=50", seeded_host(10), "s1").file()]  # before any trial
    files += [played("", number).file() for number in (1, 2, 3)]
    page = Driver("fit", "lab=detection")
    page.send("files", files=files)
    page.finish_work()
    assert page.page.study.complete and page.page.study.trials.weights.sum() == 3 * 108
