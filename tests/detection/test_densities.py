import csv

import numpy as np
import pytest
from scipy import special

from cogscope.numerics.normal import log_normal_tail
from tests.detection.exact import FILES, compared


@pytest.mark.parametrize("name", FILES)
def test_every_exact_value(reference, name):
    with open(reference / "decisions" / f"densities-{name}.csv") as file:
        for row in csv.DictReader(file):
            found, exact = compared(name, row)
            np.testing.assert_allclose(found, exact, rtol=1e-9, atol=1e-9, err_msg=str(row))


def test_the_normal_tail_agrees_with_scipy_however_far_out():
    z = np.concatenate([np.linspace(-40, 40, 20001), np.geomspace(40, 1e9, 200)])
    np.testing.assert_allclose(log_normal_tail(z), special.log_ndtr(-abs(z)), rtol=2e-13)
