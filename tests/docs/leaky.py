"""Run by test_model_pages.py, in a package that has the manual's new model."""

import math

import numpy as np
import pytest

import cogscope
from cogscope import memory
from cogscope.memory.imitation import imitate
from tests.driver import Driver
from tests.memory.von_mises import von_mises

driver = Driver("leaky", "keep=0.8&set_size=2&kappa=5&simulate=1")
page = driver.page
assert driver.view["weights"].summary == "Target 0.64. Guessing 0.36."
assert page.peak == pytest.approx(0.64 * von_mises(0, 0, 5) + 0.36 / (2 * math.pi))
found = imitate(page.model, page.model, page.values, page.display())
assert found.values == pytest.approx(page.values, rel=1e-3)

sizes, random = np.repeat([2, 6], 2000), np.random.default_rng(1)
trials = memory.simulate(page.model, {"keep": 0.8, "kappa": 10}, sizes, random)
results = cogscope.fit(trials, page.model, formula="keep ~ 1")
assert results["keep"] == pytest.approx([0.8, 0.8], abs=0.02)
assert "We fitted leaky (Leaky memory) to all trials at once" in results.methods()
assert "# Leaky memory\n# bmm has no such model." in results.bmm_script()
results.save("saved")

driver = Driver("fit", "example=orientations&view=estimates&leaky=1&mixture3p=0&intervals=0")
driver.finish_work()
assert "Estimates of leaky" in driver.text()

driver = Driver("planner", "model=leaky&repeats=20&trials=20&set_sizes=1,3")
driver.finish_work()
assert "20 of 20" in driver.text() and "keep" in driver.text("answer")
