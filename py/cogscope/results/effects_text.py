"""Effects across people as sentences and tables, for the page, the report and the methods."""

import math

from cogscope.figures.html import Child, Html, h
from cogscope.figures.tabular import bounded, number, p_text, table
from cogscope.figures.wording import counted, listed, significant
from cogscope.inference.fits import Fits
from cogscope.numerics.jobs import Job, Progress
from cogscope.numerics.repeated_measures import FTest, Term
from cogscope.results.effects import Contrast, Effects, ParameterEffects, finding_effects, ratio
from cogscope.results.naming import spoken

_LEVEL = 0.05
_MOST_CONTRASTS = 60
_READING = (
    "Each parameter is tested across people. “Clear” means p < .05; an effect that is not clear "
    "may still be real, so look at its interval. A × B asks whether the effect of A depends on B."
)
METHODS = (
    "Effects across participants were tested for each parameter by type III analyses of variance "
    "on its link scale, with Huynh–Feldt corrections and Holm’s adjustment among each term’s "
    "contrasts. Each probability was tested against its complement, as the log odds of its group "
    "means (delta method). For other parameters, estimates that were at a limit or undetermined "
    "were winsorised to the range of the rest; nobody was excluded for an extreme estimate. "
    "A parameter’s tests leave out anyone who lacks a condition that its terms need."
)


def effects_section(fits: Fits, heading: str = "h3") -> Job[Html]:
    """All that there is to show for one model's finished fits. `heading` is the headings' tag."""
    effects = yield from finding_effects(fits)
    parts: list[Child] = []
    if any(own.tests for own in effects.parameters):
        parts += [h("p", overview(effects)), h("p.note", _READING)]
    parts += [h("p.note", note) for note in effects.notes]
    for own in effects.parameters:
        label = fits.model.label(own.name)
        title = own.name if label == own.name else f"{label} ({own.name})"
        parts.append(h("section.stack", h(heading, title), _parameter(own)))
        yield Progress(1, "Testing effects")
    return h("div.stack.effects", parts)


def overview(effects: Effects) -> str:
    """Which parameters each factor changes."""
    interactions: dict[str, list[str]] = {}
    for own in effects.parameters:
        for term, test in own.tests.items():
            if term[1:] and test.p < _LEVEL:
                interactions.setdefault(_term(term), []).append(own.name)
    sentences = [f"For {spoken(n)}, there is {text}." for n, text in main_effects(effects).items()]
    for label, names in interactions.items():
        sentences.append(f"The interaction {label} is clear for {listed(names)}.")
    return " ".join(sentences)


def main_effects(effects: Effects) -> dict[str, str]:
    """For each factor, a phrase such as "a clear effect on a, but no clear one on b"."""
    tested: dict[str, dict[bool, list[str]]] = {}
    for own in effects.parameters:
        for term, test in own.tests.items():
            if len(term) == 1:
                names = tested.setdefault(term[0], {True: [], False: []})
                names[test.p < _LEVEL].append(own.name)
    phrases = {}
    for factor, names in tested.items():
        clear, unclear = names[True], names[False]
        text = f"a clear effect on {listed(clear)}" if clear else "no clear effect on "
        if unclear:
            text += ", but no clear one on " * bool(clear) + _either(unclear)
        phrases[factor] = text
    return phrases


def _parameter(own: ParameterEffects) -> list[Child]:
    parts: list[Child] = []
    if own.tests:
        parts += [h("p", _in_words(own)), _anova(own)]
    notes = list(own.notes)
    # An interaction is taken apart only where it is clear. Its own contrast has no `ends`.
    shown = [
        each
        for each in own.contrasts
        if len(each.term) < 2 or not any(each.ends) or own.tests[each.term].p < _LEVEL
    ][:_MOST_CONTRASTS]
    if shown:
        parts.append(_contrasts(own, shown))
    if len(shown) < len(own.contrasts):
        notes.append(f"The file effects.csv has all {len(own.contrasts):,} contrasts.")
    return [*parts, *(h("p.note", note) for note in notes)]


def _in_words(own: ParameterEffects) -> str:
    sentences = []
    for term, test in own.tests.items():
        if len(term) > 1 or test.p >= _LEVEL:
            continue
        shown = [each for each in own.contrasts if each.term == term]
        text = f"It changes with {_term(term)}"
        if shown and not term:
            text = f"On average it is {significant(shown[0].natural[1], 3)}, which differs from 0"
        elif shown:
            largest = max(shown, key=lambda each: abs(each.test.difference))
            start, end = (
                f"{_value(own, value)} ({spoken(place)})"
                for value, place in zip(largest.natural, largest.ends, strict=True)
            )
            text = f"It {'rises' if largest.test.difference > 0 else 'falls'} from {start} to {end}"
        sentences.append(f"{text}: {_f_text(test)}.")
    if sentences:
        return " ".join(sentences)
    if any(test.p < _LEVEL for test in own.tests.values()):
        return "No effect is clear on average, but an interaction is."
    return "No effect is clear in these data."


def _anova(own: ParameterEffects) -> Html:
    rows = (
        (
            _term(term),
            number(test.f),
            _df(test),
            _p(test.p),
            bounded(test.partial_eta_squared),
        )
        for term, test in own.tests.items()
    )
    people = counted(own.people, "person", "people")
    caption = f"Analysis of variance for {own.name} ({own.scale.replace('_', ' ')} scale, {people})"
    return table(caption, ("Effect", "F", "df", "p", "Partial η²"), rows)


def _contrasts(own: ParameterEffects, shown: list[Contrast]) -> Html:
    def row(contrast: Contrast) -> list[str]:
        ends = [float(end) for end in contrast.test.interval()]
        start, end = (_value(own, value) for value in contrast.natural)
        change = "–" if math.isnan(contrast.natural[0]) else f"{start} → {end}"
        if contrast.label.startswith("per unit") and change != "–":
            change += f" ({spoken(contrast.ends[0])} to {contrast.ends[1].split()[-1]})"
        ratios = [_with_interval(list(map(ratio, ends)))] if own.has_ratios else []
        sizes = number(contrast.test.d), _p(contrast.p_holm)
        return [spoken(contrast.label), change, _with_interval(ends), *ratios, *sizes]

    name = "Odds ratio" if own.link.ends == (0, 1) else "Ratio"
    header = ["Contrast", own.name, f"Difference in {own.scale.replace('_', ' ')}"]
    header += [*[name] * own.has_ratios, "Cohen’s d", "p (Holm)"]
    caption = f"Contrasts for {own.name}, with 95% intervals"
    return table(caption, header, map(row, shown))


def _with_interval(ends: list[float]) -> str:
    """With enough digits to tell the ends apart, as a slope for each millisecond needs."""
    width = ends[2] - ends[1]
    digits = min(max(2, 1 - math.floor(math.log10(width))), 9) if 0 < width < math.inf else 2
    value, low, high = (number(end, digits) if end < 1e6 else significant(end, 2) for end in ends)
    return f"{value} [{low},\N{NO-BREAK SPACE}{high}]"


def _value(own: ParameterEffects, value: float) -> str:
    return number(value, 3) if own.link.ends == (0, 1) else significant(value, 3)


def _f_text(test: FTest) -> str:
    return f"F({_df(test)}) = {number(test.f)}, {p_text(test.p)}".replace(" ", "\N{NO-BREAK SPACE}")


def _df(test: FTest) -> str:
    both = (f"{df:.2f}".removesuffix(".00") for df in (test.df1, test.df2))
    return ",\N{NO-BREAK SPACE}".join(both)


def _p(p: float) -> str:
    return p_text(p).removeprefix("p ").removeprefix("= ").replace(" ", "\N{NO-BREAK SPACE}")


def _term(term: Term) -> str:
    return " × ".join(map(spoken, term)) or "Mean against 0"


def _either(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} or {names[-1]}" if names[1:] else names[0]
