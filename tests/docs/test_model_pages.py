"""The manual's new model works, and links keep their meaning."""

import math
import re
import sys
from types import ModuleType

import numpy as np
import pytest

from cogscope.memory import models
from cogscope.memory.imitation import imitate
from tests.driver import Driver
from tests.memory.von_mises import von_mises
from tests.pages.memory.explorers.states import PAGES
from tests.project import STORED, manual

# What each stored link showed when it was made.
STORED_PEAKS = [1.004648, 0.739499, 0.709879, 0.487188, 1.263998, 1.057184, 0.725732, 5.704331]


def test_the_manuals_model_gets_a_page_and_a_fit(monkeypatch):
    section = manual("architecture").split("## Adding a model")[1]
    monkeypatch.setitem(models._CLASSES, "leaky", "leaky.Leaky")
    files = re.findall(r"`([\w/]+)\.py`,? ?[^*]*?```python\n(.*?)```", section, re.S)
    for path, code in files:
        module = ModuleType("cogscope." + path.replace("/", "."))
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(code, vars(module))

    driver = Driver("leaky", "keep=0.8&set_size=2&kappa=5&simulate=1")
    page = driver.page
    assert driver.view["weights"].summary == "Target 0.64. Guessing 0.36."
    assert page.peak == pytest.approx(0.64 * von_mises(0, 0, 5) + 0.36 / (2 * math.pi))
    found = imitate(page.model, page.model, page.values, page.display())
    assert found.values == pytest.approx(page.values, rel=1e-3)


def test_the_manual_names_every_field_and_its_links_open():
    section = manual("formats").split("### A model page")[1]
    section = section.split("###")[0]
    for page in PAGES:
        assert [name for name in Driver(page).page.declared if f"`{name}`" not in section] == []
    links = re.findall(r"^    ([\w-]+)\.html#(\S+)$", section, re.M)
    assert [Driver(*link).page.notice for link in links] == ["", ""]


def test_stored_links_show_what_they_always_did():
    text = (STORED / "pages-v1-links.txt").read_text()
    pages = [
        Driver(*link).page for link in re.findall(r"(\S+)\.html#(\S+)", text) if link[0] in PAGES
    ]
    assert [page.peak for page in pages[:8]] == pytest.approx(STORED_PEAKS, abs=1e-6)
    np.testing.assert_allclose(pages[0].sample[:3], [-2.4764, 1.747, 0.8633], atol=1e-4)
