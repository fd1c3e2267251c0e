import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogscope.memory import get_model
from cogscope.numerics.links import IDENTITY, LOG, LOGIT, TAN_HALF


@pytest.mark.parametrize("link", [IDENTITY, LOG, LOGIT, TAN_HALF])
@given(x=st.floats(-8, 8))
def test_a_link_undoes_its_inverse_and_knows_its_slope(link, x):
    assert link.forward(link.inverse(x)) == pytest.approx(x, abs=1e-9)
    slope = (link.inverse(x + 1e-5) - link.inverse(x - 1e-5)) / 2e-5
    assert link.jacobian(x) == pytest.approx(slope, rel=1e-5)
    assert (link.inverse(-np.inf), link.inverse(np.inf)) == link.ends


def test_shares_are_log_odds_against_what_they_leave():
    model = get_model("mixture3p")
    linked = model.to_link({"p_mem": 0.6, "p_nt": 0.3, "kappa": 1.0})
    assert linked == pytest.approx({"p_mem": np.log(6), "p_nt": np.log(3), "kappa": 0})
    assert model.from_link(linked, {}) == pytest.approx({"p_mem": 0.6, "p_nt": 0.3, "kappa": 1})
    assert model.from_link({"p_mem": 0.0}, {"p_nt": 0.2})["p_mem"] == pytest.approx(0.4)
