"""Densities and samplers under the names and arguments that the R package bmm gives them.

Angles are in radians, and densities per radian. Parameters may be arrays: they broadcast with
`x`, or give one value for each draw. Where `mu` lists items, the target comes first. `rng` is a
seed or a generator; without it every call gives new draws.
"""

from typing import Any

import numpy as np

from cogscope.errors import InputError
from cogscope.memory.models import Display, Model, get_model
from cogscope.memory.simulation import sample_each
from cogscope.numerics.arrays import Array, ArrayLike
from cogscope.numerics.circular import wrap
from cogscope.numerics.parameter import Parameter
from cogscope.numerics.streams import Rng, as_random

_MU = (0, 2, -1.5)
_DIST = (0, 0.5, 2)
_N = Parameter("n", "Number of draws.", 1, (0, 1e8), (0, 1e8), whole=True)


def dmixture2p(
    x: ArrayLike, mu: ArrayLike = 0, kappa: ArrayLike = 5, p_mem: ArrayLike = 0.6, log: bool = False
) -> Array:
    """The density of the two-parameter mixture."""
    return _density(get_model("mixture2p"), x, mu, Display(), log, kappa=kappa, p_mem=p_mem)


def rmixture2p(
    n: int, mu: ArrayLike = 0, kappa: ArrayLike = 5, p_mem: ArrayLike = 0.6, *, rng: Rng = None
) -> Array:
    """Draws from the two-parameter mixture."""
    return _draws(get_model("mixture2p"), n, mu, Display(), rng, kappa=kappa, p_mem=p_mem)


def dmixture3p(
    x: ArrayLike,
    mu: ArrayLike = _MU,
    kappa: ArrayLike = 5,
    p_mem: ArrayLike = 0.6,
    p_nt: ArrayLike = 0.2,
    log: bool = False,
) -> Array:
    """The density of the three-parameter mixture. With one item, the other weights share p_nt."""
    model = get_model("mixture3p")
    return _density(model, x, *_items(mu), log, kappa=kappa, p_mem=p_mem, p_nt=p_nt)


def rmixture3p(
    n: int,
    mu: ArrayLike = _MU,
    kappa: ArrayLike = 5,
    p_mem: ArrayLike = 0.6,
    p_nt: ArrayLike = 0.2,
    *,
    rng: Rng = None,
) -> Array:
    """Draws from the three-parameter mixture."""
    return _draws(get_model("mixture3p"), n, *_items(mu), rng, kappa=kappa, p_mem=p_mem, p_nt=p_nt)


def dimm(
    x: ArrayLike,
    mu: ArrayLike = _MU,
    dist: ArrayLike = _DIST,
    c: ArrayLike = 5,
    a: ArrayLike = 2,
    b: ArrayLike = 1,
    s: ArrayLike = 2,
    kappa: ArrayLike = 5,
    log: bool = False,
) -> Array:
    """The density of the full interference measurement model."""
    model = get_model("imm_full")
    return _density(model, x, *_items(mu, dist), log, c=c, a=a, b=b, s=s, kappa=kappa)


def rimm(
    n: int,
    mu: ArrayLike = _MU,
    dist: ArrayLike = _DIST,
    c: ArrayLike = 5,
    a: ArrayLike = 2,
    b: ArrayLike = 1,
    s: ArrayLike = 2,
    kappa: ArrayLike = 5,
    *,
    rng: Rng = None,
) -> Array:
    """Draws from the full interference measurement model, with the defaults of `dimm`."""
    return _draws(get_model("imm_full"), n, *_items(mu, dist), rng, c=c, a=a, b=b, s=s, kappa=kappa)


def dsdm(
    x: ArrayLike,
    mu: ArrayLike = 0,
    c: ArrayLike = 3,
    kappa: ArrayLike = 3.5,
    log: bool = False,
    parametrization: str = "sqrtexp",
) -> Array:
    """The density of the signal discrimination model."""
    model = get_model("sdm", parametrization=parametrization)
    return _density(model, x, mu, Display(), log, c=c, kappa=kappa)


def rsdm(
    n: int,
    mu: ArrayLike = 0,
    c: ArrayLike = 3,
    kappa: ArrayLike = 3.5,
    parametrization: str = "sqrtexp",
    *,
    rng: Rng = None,
) -> Array:
    """Draws from the signal discrimination model."""
    model = get_model("sdm", parametrization=parametrization)
    return _draws(model, n, mu, Display(), rng, c=c, kappa=kappa)


def _density(
    model: Model, x: ArrayLike, target: ArrayLike, display: Display, log: bool, **given: Any
) -> Array:
    values, x, target = model.check(given), _finite("x", x), _finite("mu", target)
    try:
        np.broadcast(x, target, *values.values())
    except ValueError:
        raise InputError("x and the parameters must be single numbers or equally long.") from None
    return (model.log_density if log else model.density)(values, x - target, display)[()]


def _draws(
    model: Model, n: int, target: ArrayLike, display: Display, rng: Rng, **given: Any
) -> Array:
    n, values, target = int(_N.check(n)), model.check(given), _finite("mu", target)
    for name, value in {**values, "mu": target}.items():
        if value.shape not in ((), (1,), (n,)):
            raise InputError(f"{name} must be one number, or one for each of the {n} draws.")
    random = as_random(rng)
    values = {
        name: value.reshape(()) if value.size == 1 else value for name, value in values.items()
    }
    # Draw by draw, as on the model pages, so that a seed gives the sample that they show.
    return wrap(target + sample_each(model, values, display, random.random((n, 2)).T))


def _items(mu: ArrayLike, dist: ArrayLike | None = None) -> tuple[Array, Display]:
    items = np.atleast_1d(_finite("mu", mu))
    if items.ndim > 1 or not items.size:
        raise InputError("mu must list the target and then any non-targets.")
    if dist is None:
        return items[0], Display(items[1:] - items[0])
    distances = np.atleast_1d(_finite("dist", dist))
    if distances.shape != items.shape or distances[0] != 0 or distances.min() < 0:
        raise InputError("dist must give each item of mu a distance of 0 or more, the target 0.")
    return items[0], Display(items[1:] - items[0], distances[1:])


def _finite(name: str, numbers: ArrayLike) -> Array:
    try:
        array = np.asarray(numbers, dtype=float)
    except (TypeError, ValueError):
        array = np.array(np.nan)
    if not np.isfinite(array).all():
        raise InputError(f"{name} must hold finite numbers only.")
    return array
