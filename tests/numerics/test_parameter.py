import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogscope.errors import InputError
from cogscope.numerics.parameter import Parameter

RATE = Parameter("rate", "", 1, (0, 1e6), (math.exp(-1), math.exp(5)), log_slider=True)


@given(st.floats(0, 1e6))
def test_a_value_survives_its_link(value):
    assert RATE.parse(RATE.format(value)) == value


@pytest.mark.parametrize("text", ["", "-1", "2e6", "nan", "inf", "1_0", "1,5,0", "0x1"])
def test_an_illegal_value_is_refused_with_the_rule(text):
    with pytest.raises(InputError, match="rate must be a number from 0 to 1,000,000"):
        RATE.parse(text)


def test_every_step_of_a_log_slider_stays_where_it_was_put():
    positions = np.round(np.arange(-1, 5.001, 0.01), 2)
    back = [RATE.to_slider(RATE.from_slider(position)) for position in positions]
    assert np.round(back, 2).tolist() == positions.tolist()
