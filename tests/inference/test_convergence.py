import pytest

from cogscope.inference import profiles
from cogscope.memory import MODEL_NAMES
from cogscope.numerics import newton
from tests.memory.fitting.simulated import fitted, people


@pytest.mark.parametrize("name", MODEL_NAMES)
@pytest.mark.parametrize("steps", [1, 3, 6])
def test_a_fit_that_stops_short_of_the_maximum_is_flagged(name, steps, monkeypatch):
    trials = people(name, 8, 200)
    full = fitted(name, trials)
    monkeypatch.setattr(newton, "_MOST_STEPS", steps)
    for cell, best in zip(fitted(name, trials), full, strict=True):
        assert best.converged
        if steps == 1 or cell.log_likelihood < best.log_likelihood - 1e-5:
            assert cell.all_flags[0] == "not converged" and "did not converge" in cell.notes[0]


def test_an_end_that_is_not_reached_is_flagged(monkeypatch):
    trials = people("mixture3p", 8, 100)
    full = fitted("mixture3p", trials, intervals=True)
    monkeypatch.setattr(profiles, "_MOST_STEPS", 1)
    cells = fitted("mixture3p", trials, intervals=True)
    assert all(cell.converged and cell.unconverged_intervals for cell in cells)
    for cell, best in zip(cells, full, strict=True):
        assert not best.unconverged_intervals
        for name, ends in cell.intervals.items():
            if ends != pytest.approx(best.intervals[name], rel=1e-3):
                assert f"{name} interval not converged" in cell.all_flags


def test_an_end_is_flagged_if_the_other_parameters_did_not_converge_there(monkeypatch):
    monkeypatch.setattr(newton, "_MOST_STEPS", 0)
    (cell,) = fitted("mixture2p", people("mixture2p", 1, 100), intervals=True)
    assert "p_mem" in cell.unconverged_intervals
