"""The three-parameter mixture."""

from cogscope.figures.html import Child
from cogscope.figures.tabular import number
from cogscope.figures.wording import equation
from cogscope.memory.models.mixture3p import thetas
from cogscope.pages.explorer.programs import Code
from cogscope.pages.memory.explorer.page import WheelExplorer
from cogscope.pages.memory.explorer.programs import Bmm


class Mixture3pPage(WheelExplorer):
    models = {"": "mixture3p"}
    labels = {"p_mem": "Target"}
    meanings = {
        "p_mem": "How often you report the target.",
        "p_nt": "How often you report another item.",
        "kappa": "How narrow every peak is.",
    }

    def example(self, name: str) -> str:
        p_mem, p_nt, others = self.state["p_mem"], self.state["p_nt"], len(self.offsets)
        if name == "kappa":
            return self.kappa_example()
        if not others:
            shared = f"With one item it becomes {self.shares.target:.2f}."
            return shared if name == "p_mem" else "With one item there is no other."
        if name == "p_mem":
            return "Guesses: " + equation("1 − {} − {}", lambda a, b: 1 - a - b, p_mem, p_nt)
        return "Each one: " + equation("{} ÷ {}", lambda p, n: p / n, p_nt, others)

    def conversions(self) -> list[tuple[Child, Child]]:
        thetat, thetant = map(float, thetas(self.values))
        return [("thetat", number(thetat)), ("thetant", number(thetant)), self.kappa_readout()]

    def in_bmm(self) -> Bmm:
        values: dict[str, float | str] = {**self.values}
        remark = ""
        if not self.offsets:
            # Given one item, bmm's density drops p_nt, where its fitted model shares it out.
            values |= {"p_mem": self.shares.target, "p_nt": 0}
            remark = "With one item, p_nt is shared out first."
        elif not self.shares.guess:
            # Written out, the two could leave a little less than nothing, which bmm cannot use.
            values["p_nt"] = Code(f"1 - {self.state['p_mem']:.10g}")
        return Bmm("mixture3p", values, ("thetat", "thetant", "kappa"), remark=remark)


PAGE = Mixture3pPage
