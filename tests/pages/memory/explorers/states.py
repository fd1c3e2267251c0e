"""The model pages, and links that between them reach every version and setting."""

from cogscope.pages.kit.session import page_class
from cogscope.pages.memory.explorer.page import WheelExplorer
from cogscope.sitegen.prose import read_sources

PAGES = [s.name for s in read_sources() if issubclass(page_class(s.name), WheelExplorer)]
_EVERYWHERE = ("", "set_size=1&trials=10", "feature=orientation&set_size=3&colours=24,-100&seed=9")
_OWN = {
    "mixture2p": ("p_mem=0.83&kappa=800", "p_mem=0&kappa=0"),
    "mixture3p": ("p_mem=0.05&p_nt=0.9&set_size=8", "p_mem=0.67&p_nt=0.33&kappa=0.5"),
    "imm": (
        "c=5&a=0.2&s=3&b=0.5&set_size=8&spacing=0.3",
        "version=bsc&arrangement=square&set_size=3&points=0,0.5,1,1,-0.25,0&colours=15,30",
        "version=abc&c=4&set_size=3&angles=10,10,90&colours=15,30",
    ),
    "sdm": ("c=200&kappa=100", "parametrization=bessel&c=2&kappa=0.4"),
    "slots": (
        "K=5.5&kappa=2",
        "version=averaging&K=7.3&set_size=2&kappa=1.5",
        "version=averaging&averaging=kappa&K=7.3&set_size=2&kappa=1.5",
    ),
    "variable-precision": ("tau=0", "kappa=3&tau=15", "kappa=0.01&tau=20"),
    "tcc": ("d=3&rate=0.6&trial=4", "d=0"),
}
STATES = [(page, link) for page in PAGES for link in (*_EVERYWHERE, *_OWN.get(page, ()))]


def mark(driver, slot, name):
    return next(m for m in driver.view[slot].marks if getattr(m, "name", "") == name)
