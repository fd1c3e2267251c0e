import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cogscope.numerics.streams import Stream
from cogscope.pages.plinko.board import Board, Shape, flight_places, pegs_figure
from cogscope.plinko import similarity
from cogscope.plinko.balls import Balls, paths
from cogscope.plinko.distributions import Bins, Distribution, chances, near_prior
from cogscope.plinko.experiments import EXPERIMENTS
from cogscope.plinko.protocol import Block, Protocol

EDGES = np.arange(41) + 0.5
drawings = st.lists(st.integers(0, 100), min_size=40, max_size=40).filter(any)


@pytest.mark.parametrize(("name", "trials"), [("1", 50), ("1-classroom", 25)])
def test_the_first_experiment_has_the_papers_mean_and_sd(name, trials):
    balls = Balls(EXPERIMENTS[name]).block(0)
    assert (len(balls), balls.mean(), round(balls.std(ddof=1), 2)) == (trials, 18, 4.84)


@pytest.mark.parametrize(
    ("distribution", "below"),
    [
        (Distribution("normal", (3, 6)), stats.norm(3, 6).cdf(EDGES)),
        (
            Distribution("mixture", (9, 3, 27, 2, 0.3)),
            0.3 * stats.norm(9, 3).cdf(EDGES) + 0.7 * stats.norm(27, 2).cdf(EDGES),
        ),
        (Distribution("weibull", (12, 1.5)), stats.weibull_min(1.5, scale=12).cdf(EDGES - 0.5)),
        (Distribution("binomial", (0.4,)), stats.binom(39, 0.4).cdf(EDGES - 1)),
    ],
)
def test_tails_are_redrawn_and_never_piled_on_the_edge(distribution, below):
    expected = np.diff(below) / np.ptp(below)
    assert chances(distribution, Bins()) == pytest.approx(expected, abs=1e-12)
    balls = Balls(Protocol("x", (Block(distribution, 20_000),))).block(0)
    seen = np.cumsum(np.bincount(balls, minlength=41)[1:]) / len(balls)
    assert np.abs(seen - np.cumsum(expected)).max() < 1.95 / len(balls) ** 0.5


@pytest.mark.parametrize("bars", [[100] * 40, [100] * 20 + [50] * 10 + [0] * 10])
def test_opposite_balls_follow_the_room_above_the_bars(bars):
    source = Balls(Protocol("x", (Block(Distribution("opposite"), 2000),)), 5)
    bars = np.array(bars)
    counts = np.bincount([source.slot(t, bars, bars) for t in range(2000)], minlength=41)[1:]
    room = (100 - bars) if bars.min() < 100 else np.ones(40)
    assert not counts[room == 0].any()
    assert stats.chisquare(counts[room > 0], 2000 * room[room > 0] / room.sum()).pvalue > 0.001


def test_only_a_personal_sequence_differs_between_people():
    fixed = EXPERIMENTS["2"]
    personal = fixed._replace(sequence="personal")
    assert (Balls(fixed, 1).block(1) == Balls(fixed, 2).block(1)).all()
    assert (Balls(personal, 1).block(1) != Balls(personal, 2).block(1)).any()


@given(drawings, st.floats(0.11, 1))
def test_a_truth_can_be_placed_at_any_allowed_similarity_to_a_prior(prior, target):
    assert similarity(near_prior(np.array(prior), target), prior) == pytest.approx(target, abs=1e-9)


@given(st.integers(2, 200), st.integers(0, 999))
def test_every_path_is_one_that_a_real_ball_could_take(slots, seed):
    landings = np.arange(1, slots + 1)
    places = paths(landings, slots, Stream(seed))
    assert (places[:, 0] == (slots + 1) / 2).all()
    assert (np.abs(np.diff(places)) == 0.5).all()
    assert (places[:, -1] == landings).all()


@pytest.mark.parametrize("slots", [2, 7, 40])
def test_a_flight_is_unbroken_and_touches_a_peg_in_every_row(slots):
    shape = Shape(slots, 700, 310, 22)
    pegs = pegs_figure(shape).marks[-1]
    path = paths(np.array([2]), slots, Stream(1))
    x, y = flight_places(shape, path, np.linspace(0, 1, 100 * (slots + 4) + 1))
    assert np.abs(np.diff(x)).max() < 0.02
    assert np.abs(np.diff(y)).max() < 2
    gaps = np.hypot(x[:, None] - pegs.x, y[:, None] - shape.ball - shape.peg - pegs.y).min(axis=0)
    assert sorted(pegs.y[gaps < 1e-6]) == sorted(shape.rows)
    assert (x[-1], y[-1] < shape.cups) == (2, True)


def test_every_ball_of_a_shower_lands_once_whatever_the_frame_rate():
    landings = np.arange(100) % 7 + 1
    for step in (16, 900):
        board, now = Board(7), 0
        board.drop(paths(landings, 7, Stream(1)))
        while board.flying:
            board.advance(now := now + step, 1700)
        assert board.counts.tolist() == np.bincount(landings)[1:].tolist()


def test_presented_values_lie_in_their_bins():
    block = Block(Distribution("uniform"), 300)
    protocol = Protocol("x", (block,), 12, display="numbers", low=-0.3, width=0.1)
    source = Balls(protocol)
    slots = source.block(0)
    values = np.array([float(source.shown(t, slot)) for t, slot in enumerate(slots)])
    assert (np.floor(np.round(values * 10 + 3, 6)) + 1 == slots).all()
