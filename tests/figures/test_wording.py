from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogscope.figures.wording import equation, significant
from tests.driver import Driver

PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1000, "1,000"),
        (999.9, "1,000"),
        (12345.6, "12,346"),
        (-0.25, "−0.25"),
        (-0.0, "0"),
        (0.0000123456, "0.0000123"),
        (2.5e-9, "2.5 × 10⁻⁹"),
        (1e18, "1 × 10¹⁸"),
        (float("inf"), "∞"),
    ],
)
def test_numbers_are_written_as_in_a_textbook(value, text):
    assert significant(value, 3) == text


@given(st.floats(-1e300, 1e300, allow_subnormal=False), st.integers(1, 10))
def test_a_number_reads_back_to_the_digits_asked_for(value, digits):
    text = significant(value, digits)
    read = float(text.replace(" × 10", "e").translate(PLAIN))
    assert "e" not in text and abs(read - value) <= 0.501 * 10 ** (1 - digits) * abs(value)


@given(st.floats(0, 0.5), st.floats(0, 0.5))
def test_a_shown_sum_adds_up(first, second):
    text = equation("1 − {} − {}", lambda a, b: 1 - a - b, first, second)
    _, _, a, _, b, sign, result = text.split()
    miss = abs(1 - Fraction(a) - Fraction(b) - Fraction(result))
    assert miss <= (1e-12 if sign == "=" else 0.005 + 1e-11)
    assert float(result) == pytest.approx(1 - first - second, abs=0.00501)


@pytest.mark.parametrize(
    ("page", "link", "shown"),
    [
        ("mixture3p", "p_mem=0.335&p_nt=0.335", "1 − 0.335 − 0.335 = 0.33"),
        ("mixture3p", "p_mem=0.337&p_nt=0.337", "1 − 0.337 − 0.337 ≈ 0.33"),
        ("slots", "K=1000", "1,000 ÷ 4 = 250.00"),
    ],
)
def test_pages_show_sums_that_a_reader_can_check(page, link, shown):
    assert shown in Driver(page, link).text()
