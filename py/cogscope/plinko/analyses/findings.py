"""The result of one test in a common form, and its wording in APA style."""

from typing import NamedTuple

from cogscope.figures.tabular import bounded, p_text, true_minus
from cogscope.figures.wording import significant
from cogscope.numerics.anova import Contrast, Effect
from cogscope.numerics.inference import Correlation, TTest

_BOUNDED = ("r", "W", "GVF", "mean similarity", "share")  # at most 1, so with no leading zero
_EFFECTS = {"ges": "η²G", "d": "d", "epsilon": "ε"}


class Finding(NamedTuple):
    """The 95% interval belongs to `difference`, or to `value` where there is no difference."""

    test: str = ""
    statistic: str = ""
    value: float | None = None
    df1: float | None = None
    df2: float | None = None
    p: float | None = None
    difference: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    se: float | None = None
    effect: str = ""
    effect_size: float | None = None
    ss: float | None = None
    ss_error: float | None = None
    reason: str = ""  # why it could not be computed
    published: str = ""
    detail: bool = False  # a follow-up or an alternative, which a page may fold away

    @property
    def apa(self) -> str:
        if self.value is None:
            return f"Not computed. {self.reason}"
        df = ", ".join(f"{round(df, 2):g}" for df in (self.df1, self.df2) if df is not None)
        digits = 2 if self.p is not None or abs(self.value) >= 1 else 3
        value = decimal(self.value, digits + (abs(self.value) < 0.1 and self.p is None))
        value = bounded(self.value, digits) if self.statistic in _BOUNDED else value
        parts = [f"{self.statistic}{f'({df})' if df else ''} = {value}"]
        if self.p is not None:
            parts.append(p_text(self.p))
        elif self.se is not None:
            parts.append(f"SE = {significant(self.se, 2)}")
        if self.difference is not None:
            parts.append(f"difference {bounded(self.difference)}")
        if self.ci_low is not None and self.ci_high is not None:
            parts.append(f"95% CI [{bounded(self.ci_low)}, {bounded(self.ci_high)}]")
        if self.effect_size is not None:
            size = (decimal if self.effect == "d" else bounded)(self.effect_size, 2)
            parts.append(f"{_EFFECTS[self.effect]} = {size}")
        return ", ".join(parts)


class Mean(NamedTuple):
    """A score's mean and SD in a group. Each is None where there are too few people."""

    score: str
    n: int
    mean: float | None
    sd: float | None
    published: str = ""

    @property
    def apa(self) -> str:
        return ", ".join(filter(None, [f"n = {self.n:,}", mean_text(self.mean, self.sd)]))


def finding(result: Finding | Effect | TTest | Contrast | Correlation) -> Finding:
    match result:
        case Effect(ss, df1, ss_error, df2, ges):
            test = Finding("", "F", result.f, df1, df2, result.p, ss=ss, ss_error=ss_error)
            return test._replace(effect="ges", effect_size=ges)
        case TTest():
            difference, se, t, df, d = map(float, result)
            low, high = map(float, result.interval()[1:])
            return Finding("", "t", t, df, None, float(result.p), difference, low, high, se, "d", d)
        case Contrast(_, _, difference, low, high, q, p):
            return Finding("", "q", q, None, None, p, difference, low, high)
        case Correlation(r, _, df, p, low, high):
            return Finding("", "r", r, df, None, p, None, low, high)
    return result


def decimal(value: float, digits: int = 2) -> str:
    return true_minus(f"{value:z.{digits}f}")


def mean_text(mean: float | None, sd: float | None) -> str:
    parts = {"M": mean, "SD": sd}
    return ", ".join(f"{name} = {bounded(v)}" for name, v in parts.items() if v is not None)
