"""A methods paragraph for exactly what was done, and the works that it cites."""

from cogscope import __version__
from cogscope.figures.wording import counted, listed
from cogscope.inference.fits import Fits
from cogscope.memory.analysis.comparison import compare
from cogscope.memory.analysis.naming import spoken
from cogscope.memory.analysis.plan import CRITERIA
from cogscope.memory.analysis.study import Study, usable
from cogscope.memory.models.resolution import is_binned
from cogscope.numerics.arrays import distinct

_WORKS = {
    "Zhang & Luck, 2008": (
        ("mixture2p", "slots", "slots_averaging"),
        "Zhang, W., & Luck, S. J. (2008). Discrete fixed-resolution representations in visual "
        "working memory. Nature, 453, 233–235.",
    ),
    "Bays et al., 2009": (
        ("mixture3p",),
        "Bays, P. M., Catalao, R. F. G., & Husain, M. (2009). The precision of visual working "
        "memory is set by allocation of a shared resource. Journal of Vision, 9(10), 7.",
    ),
    "Oberauer & Lin, 2017": (
        ("imm_abc", "imm_bsc", "imm_full"),
        "Oberauer, K., & Lin, H.-Y. (2017). An interference model of visual working memory. "
        "Psychological Review, 124(1), 21–59.",
    ),
    "Oberauer, 2023": (
        ("sdm",),
        "Oberauer, K. (2023). Measurement models for visual working memory: A factorial model "
        "comparison. Psychological Review, 130(3), 841–852.",
    ),
    "van den Berg et al., 2012": (
        ("variable_precision",),
        "van den Berg, R., Shin, H., Chou, W.-C., George, R., & Ma, W. J. (2012). Variability in "
        "encoding precision accounts for visual short-term memory limitations. Proceedings of the "
        "National Academy of Sciences, 109(22), 8780–8785.",
    ),
    "Schurgin et al., 2020": (
        ("tcc",),
        "Schurgin, M. W., Wixted, J. T., & Brady, T. F. (2020). Psychophysical scaling reveals a "
        "unified theory of visual memory strength. Nature Human Behaviour, 4(11), 1156–1172.",
    ),
}


def methods_paragraph(study: Study) -> str:
    sentences, estimated = _data(study), study.estimated
    if not estimated:
        return " ".join([*sentences, "No model was fitted."])
    groupings: dict[tuple[str, ...], list[str]] = {}
    for fits in estimated.values():
        groupings.setdefault(tuple(fits.cells[0].key), []).append(_cited(fits))
    for by, models in groupings.items():
        how = f"separately for each {listed(map(spoken, by))}" if by else "to all trials together"
        sentences.append(f"We fitted {listed(models)} {how}.")
    sentences += _estimation(study)
    if any(_several_people(fits) for fits in estimated.values()):
        sentences.append(MEANS)
    if len(study.finished) > 1:
        sentences += _comparison(study)
    return " ".join(sentences)


MEANS = (
    "Group averages include every participant with a fit. Probabilities have means with 95% t "
    "intervals. Other quantities have medians, with distribution-free 95% intervals where there "
    "are at least six participants."
)


def _several_people(fits: Fits) -> bool:
    return len({cell.key.get("participant") for cell in fits.cells if usable(cell)}) > 1


def _estimation(study: Study) -> list[str]:
    cells = [cell for fits in study.finished.values() for cell in fits.cells]
    fitted = list(filter(usable, cells))
    sentences = [
        f"Parameters were estimated by maximum likelihood with Cogscope {__version__}; a peak with "
        "an SD under 3° of the full circle that rested on fewer than ten trials was not accepted."
    ]
    if any(is_binned(study.trials.resolution_of(cell.rows)) for cell in fitted):
        sentences.append("Responses on a coarse grid each counted as the whole of their bin.")
    if profiled := [n for n, f in study.finished.items() if any(c.intervals for c in f.cells)]:
        which = "" if len(profiled) == len(study.estimated) else f" of {listed(profiled)}"
        sentences.append(f"Intervals for single fits{which} are 95% profile-likelihood intervals.")
    counts = {
        "the model was not significantly better than pure guessing (likelihood-ratio test, 5% "
        "level); any of these with a very wide peak was reported as guessing, with its maximised "
        "log-likelihood": sum(cell.guessing for cell in fitted),
        "an estimate lay at a bound, was not identified or had a rival peak": sum(
            bool(cell.flags) for cell in fitted
        ),
        "the search did not converge": sum(not cell.converged for cell in fitted),
        "the search for an end of an interval did not converge": sum(
            bool(cell.unconverged_intervals) for cell in fitted
        ),
    }
    total = counted(len(fitted), "fit")
    sentences += [f"In {count:,} of {total} {what}." for what, count in counts.items() if count]
    if failed := len(cells) - len(fitted):
        sentences.append(f"No fit was possible in {failed:,} of {len(cells):,} cases.")
    return sentences


def _comparison(study: Study) -> list[str]:
    comparison = compare(study)
    if not comparison.people:
        return ["The models were not compared, since no participant had a fit of every one."]
    totals = "total log-likelihood, parameters and trials"
    source = f"each participant’s {totals}, and then summed"
    return [
        "Models were compared on the same trials by AIC, AICc and BIC, computed from "
        f"{source if comparison.people[1:] else f'the {totals}'}.",
        f"They are ranked by {CRITERIA[comparison.criterion]}.",
        *comparison.notes,
    ]


def references(study: Study) -> list[str]:
    works = [text for models, text in _WORKS.values() if study.estimated.keys() & set(models)]
    return sorted(works, key=str.casefold)


def _cited(fits: Fits) -> str:
    model = fits.model
    source = next(short for short, (models, _) in _WORKS.items() if model.name in models)
    settings = [
        f"{n} = {v if isinstance(v, str) else format(v, '.12g')}" for n, v in model.settings.items()
    ]
    return f"{model.name} ({'; '.join([model.title, *settings, source])})"


def _data(study: Study) -> list[str]:
    trials, reading = study.trials, study.reading
    text = f"We analysed {trials.size:,} {'simulated ' * study.simulated}trials"
    if "participant" in trials.groups:
        people = len(trials.cells(["participant"]))
        text += f" from {counted(people, 'participant')}"
    if trials.set_sizes is not None:
        sizes = distinct(trials.set_sizes)
        text += f" at set size{'s' * (len(sizes) > 1)} {listed(sizes)}"
    sentences = [f"{text}."]
    if reading:
        sentences.append(reading.interpretation.methods)
        if reading.omissions:
            reasons = "; ".join(f"{each.reason}: {each.count:,}" for each in reading.omissions)
            total = sum(each.count for each in reading.omissions)
            sentences.append(f"We left out {counted(total, 'row')} ({reasons}).")
    if trials.period != 360:
        sentences.append(
            "Orientations were doubled to fill the circle; errors and SDs are given in the "
            "original degrees."
        )
    return sentences
