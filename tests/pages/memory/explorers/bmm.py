"""Runs a page's R program against bmm's documented signatures, with SciPy for the densities.

Arguments can only be given by name, and one that bmm lacks is an error. `development` records
whether the program used anything that released versions do not have.
"""

import re

import numpy as np
from scipy import integrate, special, stats

from tests.memory.von_mises import information, kappa_for, von_mises


def run_r(program):
    """The density that the program prints, and the record of its other calls."""
    bmm = Bmm()
    names = {name: getattr(bmm, name) for name in dir(bmm) if not name.startswith("_")}
    names |= {"c": lambda *parts: np.array(parts, float), "pi": np.pi, "TRUE": True}
    names |= {"paste0": lambda stem, counts: [f"{stem}{n}" for n in counts], "my_data": None}
    python = program.replace("library(bmm)", "").replace("<-", "=").replace(" ~ 1", "=1")
    python = re.sub(r"\b1:(\d+)", r"range(1, \1 + 1)", python)
    exec(re.sub(r"^(d\w+\()", r"density = \1", python, flags=re.M), names)
    return names["density"], bmm


class Bmm:
    development = False

    def dmixture2p(
        self, *, x, kappa, p_mem=0.6, tau=None, K=3, set_size=None, version="simple", vp_nodes=81
    ):
        self.development |= tau is not None or version != "simple"
        if version == "slot_averaging":
            fewer, extra = divmod(K / set_size, 1)
            kappas = np.array([kappa_for(m * information(kappa)) for m in (fewer, fewer + 1)])
            return von_mises(x, 0, kappas) @ (1 - extra, extra)
        p_mem = {"simple": p_mem, "slot": min(1, K / (set_size or 1))}[version]
        memory = von_mises(x, 0, kappa)
        if tau:
            gamma = stats.gamma(information(kappa) / tau, scale=tau)
            assert vp_nodes % 2 == 1
            assert gamma.args[0] >= 60 / vp_nodes
            memory = integrate.quad(lambda q: von_mises(x, 0, kappa_for(gamma.ppf(q))), 0, 1)[0]
        return p_mem * memory + (1 - p_mem) / (2 * np.pi)

    def dmixture3p(self, *, x, mu, kappa, p_mem, p_nt):
        assert p_mem + p_nt <= 1
        assert 1 - p_mem - p_nt >= 0
        target, *others = von_mises(x, mu, kappa)
        swaps = sum(p_nt / len(others) * other for other in others)
        return p_mem * target + swaps + (1 - p_mem - p_nt) / (2 * np.pi)

    def dimm(self, *, x, mu, dist, c, a, b, s, kappa):
        weights = c * np.exp(-s * dist) + a
        return (weights @ von_mises(x, mu, kappa) + b / (2 * np.pi)) / (weights.sum() + b)

    def dsdm(self, *, x, c, kappa, parametrization):
        height = c * np.sqrt(kappa / (2 * np.pi))
        if parametrization == "bessel":
            height = c / (2 * np.pi * special.i0e(kappa))
        curve = np.exp(height * np.expm1(kappa * (np.cos(x + np.arange(20_000) * np.pi / 1e4) - 1)))
        return curve[0] / (2 * np.pi * curve.mean())

    def tcc_similarity(self, *, shape, kappa, n_options=360):
        assert shape == "laplace"
        falling = np.exp(-kappa * np.linspace(0, np.pi, n_options // 2 + 1))
        return (falling - falling[-1]) / (1 - falling[-1])

    def dtcc(self, *, x, d, similarity, n_options):
        assert (x, n_options) == (0, 360)
        self.development = True
        others = d * np.concatenate([similarity[1:], similarity[1:-1]])
        z = np.linspace(-4, d + 8, 2000)
        wins = stats.norm.pdf(z - d) * np.exp(special.log_ndtr(z[:, None] - others).sum(axis=1))
        return integrate.trapezoid(wins, z)

    def rmixture2p(self, *, n, kappa, p_mem=0.6, tau=0, K=3, set_size=None, version="simple"):
        self.n = n

    def rmixture3p(self, *, n, mu, kappa, p_mem, p_nt):
        self.n = n

    def rimm(self, *, n, mu, dist, c, a, b, s, kappa):
        self.n = n

    def rsdm(self, *, n, c, kappa, parametrization):
        self.n = n

    def rtcc(self, *, n, d, similarity, n_options):
        self.n = n

    def mixture2p(
        self, *, resp_error, set_size=None, version="simple", variable_precision=False, vp_nodes=81
    ):
        assert (set_size is None) == (version == "simple")
        weight = "thetat" if version == "simple" else "K"
        return {"kappa", weight} | ({"tau"} if variable_precision else set())

    def mixture3p(self, *, resp_error, nt_features, set_size):
        return {"kappa", "thetat", "thetant"}

    def imm(self, *, resp_error, nt_features, set_size, version, nt_distances=None):
        assert len(nt_distances or ()) == (0 if version == "abc" else len(nt_features))
        return {"kappa", *{"full": "cas", "bsc": "cs", "abc": "ca"}[version]}

    def sdm(self, *, resp_error):
        return {"c", "kappa"}

    def tcc(self, *, resp_error, similarity, n_options):
        return {"d"}

    def bmf(self, **parameters):
        return set(parameters)

    def bmm(self, *, formula, data, model):
        self.fits_every_parameter = formula == model
