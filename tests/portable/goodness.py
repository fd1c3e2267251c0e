import numpy as np

from cogscope import memory
from cogscope.numerics.streams import Stream


def check_goodness_of_fit_and_its_figures():
    values = {"p_mem": 0.55, "p_nt": 0.35, "kappa": 10}
    trials = memory.simulate(
        memory.get_model("mixture3p"), values, np.resize([2, 4], 600), Stream(1)
    )
    results = memory.fit(trials, "mixture2p,mixture3p", intervals=False)
    p = {row["model"]: row["p"] for row in results.table("fit") if row["scope"] == "all"}
    assert p["mixture2p"] < 0.001 and p["mixture3p"] > 0.05
    drawn = {name: figure.to_svg() for name, figure in results.figures().items()}
    assert "Set size 4" in drawn["fit-errors"] and "Set size 4" in drawn["goodness-mixture2p-cells"]
