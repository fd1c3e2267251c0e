"""How well one model can imitate another, when every trial shows the same display."""

import math
from typing import NamedTuple

import numpy as np

from cogscope.memory.closest import closest
from cogscope.memory.models import Display, Model, Values
from cogscope.memory.trials import Trials
from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, finish

# Responses are whole degrees, as on a real wheel.
ERRORS = np.radians(np.arange(-179.0, 181))
CONFIDENCE, Z = 0.95, 1.6448536269514722
# Less than this is what the search leaves undone, and no difference between the models.
_SAME = 1e-8
_SAME_SHARE = 1e-3


class Imitation(NamedTuple):
    values: dict[str, float]
    guess: float  # the share of responses that the imitator puts down to guessing
    density: Array  # at ERRORS
    difference: Array  # from the truth's density
    divergence: float  # Kullback-Leibler, in nats a trial
    trials: float  # until the truth has the higher likelihood in CONFIDENCE of experiments


def imitating(imitator: Model, truth: Model, values: Values, display: Display) -> Job[Imitation]:
    true_logs = truth.log_density(values, ERRORS, display)
    log_shares = _log_shares(true_logs)
    shares, start = np.exp(log_shares), None
    if "distances" in imitator.needs:
        # These models cost the most for each error, so their starts race on every fifth degree.
        pooled = np.roll(shares, -2).reshape(-1, 5).sum(axis=1)
        start = (yield from closest(imitator, _grid(ERRORS[4::5], pooled, display))).values
    found = yield from closest(imitator, _grid(ERRORS, shares, display), start)

    logs = imitator.log_density(found.values, ERRORS, display)
    evidence = log_shares - _log_shares(logs)  # that one response gives for the truth
    divergence = float(shares @ evidence)
    trials = math.inf
    if divergence > _SAME:
        # The summed evidence of many trials is roughly normal.
        trials = max(Z**2 * float(shares @ (evidence - divergence) ** 2) / divergence**2, 1)
    guess, density = float(imitator.weights(found.values, display).guess), np.exp(logs)
    true_guess = float(truth.weights(values, display).guess)
    if divergence <= _SAME and abs(guess - true_guess) < _SAME_SHARE:
        # Or 37.5% and 37.4999% would be rounded apart.
        guess = true_guess
    difference = density - np.exp(true_logs)
    return Imitation(found.values, guess, density, difference, max(divergence, 0), trials)


def imitate(imitator: Model, truth: Model, values: Values, display: Display) -> Imitation:
    """The imitator's closest version. The display needs both offsets and distances."""
    return finish(imitating(imitator, truth, values, display))


def _grid(errors: Array, shares: Array, display: Display) -> Trials:
    offsets, distances = (np.tile(part, (errors.size, 1)) for part in display)
    sizes = np.full(errors.size, display.set_size)
    return Trials(errors, sizes, offsets, distances, weights=shares)


def _log_shares(logs: Array) -> Array:
    logs = logs - logs.max()
    return logs - math.log(np.exp(logs).sum())
