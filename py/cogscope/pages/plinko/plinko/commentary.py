"""What the results say about a run, and how it stands beside the paper's means."""

from cogscope.figures import Mark, Points
from cogscope.figures.html import Html, h
from cogscope.figures.tabular import number, table
from cogscope.figures.wording import listed
from cogscope.plinko.charts.slots import event_noun
from cogscope.plinko.distributions import binomial
from cogscope.plinko.experiments import EXPERIMENTS, paper_number
from cogscope.plinko.measures import similarity
from cogscope.plinko.published import MEANS
from cogscope.plinko.run import Run

LEARNERS_ARE_OURS = (
    "These four learners are Cogscope’s own, not the paper’s: the paper fits no model. Each starts "
    "from your prior and sees what you saw. Which one behaves most like you?"
)
_PUBLISHED = {
    1: {
        f"{when} {kind}": MEANS[f"{when.capitalize()} drawing, {kind} reference"]
        for when in ("first", "final")
        for kind in ("smooth", "literal")
    },
    3: {
        "first smooth": MEANS["First drawing, uniform reference"],
        "final smooth": MEANS["Final drawing, uniform reference"],
        "priors": MEANS["Similarity of a person’s two priors"],
        "real board": MEANS["Real-board drawing to binomial"],
    },
}


def truth_told(run: Run) -> Html:
    """What the experiment kept back."""
    protocol, told = run.protocol, []
    noun = event_noun(protocol)
    if len(run.spans) > 1:
        changes = listed(span.start for span in run.spans[1:])
        told.append(f"The distribution changed after {noun}{'s' * (len(run.spans) > 2)} {changes}.")
        if protocol.break_trials(run.condition):
            told.append("Your breaks marked those changes.")
        elif protocol.breaks == "random":
            told.append("Some people get a break at each change. You did not.")
    if _against(run):
        told.append(f"The {noun}s favoured your low bars, so the reference is flat.")
    told.append("Similarity runs from 0, for no overlap, to 1, for the same shape.")
    return h("p", " ".join(told))


def references(run: Run) -> Html:
    noun = event_noun(run.protocol)
    smooth = f"is the shape behind the {noun}s, with the luck of the draw taken out."
    if _against(run):
        smooth = f"is flat here: any other drawing turns the {noun}s against it."
    literal = f"is the histogram of the {noun}s that you saw, with all its gaps and spikes."
    finding = "In the paper’s first experiment, people ended closer to the smooth one."
    return h(
        "section",
        h("h3", "Two ways to be right"),
        h("p", "The ", h("strong", "smooth reference"), f" {smooth}"),
        h("p", "The ", h("strong", "literal reference"), f" {literal}"),
        h("p", finding),
    )


def comparison(run: Run) -> Html:
    """The run's similarities, beside the paper's where it gives them."""
    protocol, experiment = run.protocol, paper_number(run.protocol)
    smooth, literal = run.accuracy("smooth"), run.accuracy("literal")
    target = "uniform" if _against(run) and len(protocol.blocks) == 1 else "smooth reference"
    rows = [("first smooth", f"Prior and {target}", smooth[0])]
    if len(run.spans) == 1:
        rows.append(("final smooth", f"Final drawing and {target}", smooth[-1]))
        if not _against(run):
            rows.append(("first literal", "Prior and literal reference", literal[0]))
            rows.append(("final literal", "Final drawing and literal reference", literal[-1]))
    else:
        for block, span in enumerate(run.spans):
            rows.append(
                ("", f"Final drawing: {protocol.block_title(block)}", smooth[span.stop - 1])
            )
    if run.first_prior is not None:
        rows.append(("priors", "Your two priors", similarity(run.first_prior, run.bars[0])))
    if run.real_board is not None:
        physical = similarity(run.real_board, binomial(protocol.slots))
        rows.append(("real board", "Real-board drawing and binomial", physical))
    published = _PUBLISHED.get(experiment or 0, {})
    header = ["Pair", "You", *(["Paper: mean (SD)"] if published else [])]
    cells = [
        [label, number(value), *([_mean(*published[key])] if key in published else [])]
        for key, label, value in rows
    ]
    return h("div.comparison", table("Angular similarity", header, cells), _paper_note(run))


def published_marks(run: Run) -> list[Mark]:
    """The paper's first and final means, where this run has the trials that they belong to."""
    experiment = paper_number(run.protocol)
    if experiment not in _PUBLISHED:
        return []
    means, marks = _PUBLISHED[experiment], []
    trials = {"first": 1, "final": EXPERIMENTS[str(experiment)].trials}
    trials = {when: trial for when, trial in trials.items() if trial <= len(run.balls)}
    for kind, colour, shape in (("smooth", "blue", "diamond"), ("literal", "red", "square")):
        if f"first {kind}" in means:
            heights = [means[f"{when} {kind}"][0] for when in trials]
            name = f"Paper’s mean, {kind}"
            marks.append(Points(list(trials.values()), heights, colour, name, shape, 5, True))
    return list(marks)


def lesson(run: Run) -> Html:
    """What to look for among the learners."""
    noun = event_noun(run.protocol)
    text = (
        f"Counting piles each {noun} on one spot, so its bars grow jagged. If smoothing is more "
        f"like you, you took each {noun} as news about its neighbours too. Raise what the prior is "
        "worth, and the learner clings to your first drawing."
    )
    if _against(run):
        text = (
            f"Each {noun} tends to fall where the bars are low. A learner raises its bars there, "
            "which fills the gaps, so every learner drifts toward flat bars, and none needs to "
            "notice the trick. A strong prior slows the drift."
        )
    elif len(run.spans) > 1:
        text = (
            "Look just after each dotted line. Counting and smoothing never forget, so the old "
            "shape lingers in the new block: that is carry-over. Forgetting lets it fade. The "
            "change-point learner drops it all at once, and sooner if it takes a break as a sign "
            "of change."
        )
    return h("section", h("h3", "What to look for"), h("p", text))


def _paper_note(run: Run) -> Html | None:
    experiment = paper_number(run.protocol)
    if experiment is None:
        return None
    if experiment == 2:
        text = (
            "The paper gives no means here. Its group with breaks ended the narrow and Weibull "
            "blocks more accurately than its group without."
        )
    else:
        trials = EXPERIMENTS[str(experiment)].trials
        text = f"The paper’s participants saw {trials} balls, and you saw {len(run.balls)}."
        text = text if len(run.balls) < trials else "One person can lie far from a mean."
    return h("p.note", text)


def _against(run: Run) -> bool:
    return any(block.distribution.kind == "opposite" for block in run.protocol.blocks)


def _mean(mean: float, sd: float | None) -> str:
    return number(mean) + (f" ({number(sd)})" if sd else "")
