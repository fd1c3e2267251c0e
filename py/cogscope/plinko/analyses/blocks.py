"""Figure 6: how each condition follows the changes from block to block."""

import numpy as np

from cogscope.numerics.anova import mixed
from cogscope.numerics.arrays import Array
from cogscope.numerics.inference import holm, two_sample_t
from cogscope.numerics.jobs import Job, Progress, stage
from cogscope.plinko.analyses.curves import Curve, learning_curve
from cogscope.plinko.analyses.findings import Finding, finding
from cogscope.plinko.analyses.part import MOST_TUKEY_GROUPS, Groups, Part, attempt
from cogscope.plinko.cohort import EVERYONE, NO_CONDITION, Cohort
from cogscope.plinko.measures import normalised
from cogscope.plinko.protocol import Protocol

MOST_DRAWN = 6  # conditions


class Medians(Part):
    """For each condition, the median of the normalised bars at each trial and slot."""

    name, doing, experiments, uses = "medians", "Finding the median drawings", (2,), ()

    @classmethod
    def applies(cls, cohort: Cohort) -> bool:
        return Blocks.applies(cohort)

    def computing(self) -> Job[None]:
        groups = [(name, who) for name, who in self.cohort.conditions().items() if len(who)]
        groups = groups[:MOST_DRAWN]
        self.maps: dict[str, Array] = {}
        for done, (name, who) in enumerate(groups):
            job = _median([self.cohort.runs[person].bars for person in who.tolist()])
            self.maps[name] = yield from stage(job, done / len(groups), (done + 1) / len(groups))


class Blocks(Part):
    name, doing, figure, experiments = "blocks", "Comparing blocks and conditions", "6", (2,)
    uses = ("measure", "band")

    @classmethod
    def applies(cls, cohort: Cohort) -> bool:
        return cohort.paper not in (1, 3) or 1 < len(cohort.conditions()) <= MOST_TUKEY_GROUPS

    def computing(self) -> Job[None]:
        protocol, scores = self.cohort.protocol, self.earlier["scores"].smooth
        self.groups, self.maps = self.cohort.conditions(), self.earlier["medians"].maps
        # Each block is smoothed alone, or the fall after a change would seem to begin before it.
        self.curves: dict[str, list[Curve]] = {name: [] for name in self.maps}
        for name in self.maps:
            for span in protocol.spans:
                job = learning_curve(
                    scores[self.groups[name], span], self.settings.band, span.start + 1
                )
                self.curves[name].append((yield from job))
        titles = block_titles(protocol)
        finals = scores[:, [span.stop - 1 for span in protocol.spans]]
        for block, title in enumerate(titles):
            self.columns[f"block{block + 1}_final"] = finals[:, block]
            for name, who in list(self.groups.items())[:MOST_TUKEY_GROUPS]:
                self.describe(f"Final accuracy, {title}, {name}", finals[who, block])
            yield Progress(1)
        # A missing condition is a missing value, and not a condition of its own.
        known = {name: who for name, who in self.groups.items() if name != NO_CONDITION}
        if len(titles) > 1:
            self._anova(finals, known if any(map(len, known.values())) else self.groups)
        if len(known) == 2:
            yield from self._two_groups(titles, finals, known)
        elif len(known) > 2:
            for title, values in zip(titles, finals.T, strict=True):
                yield from self.comparing(f"Condition: {title}", values, known)

    def _anova(self, finals: Array, groups: Groups) -> None:
        result = attempt(mixed, [finals[who] for who in groups.values() if len(who)])
        effects = {"condition": 0, "block": 1, "condition × block": 2}
        if list(groups) == [EVERYONE]:
            effects = {"block": 1}
        lone = "It needs at least 2 conditions with people in them, and has 1."
        for name, place in effects.items():
            self.add(f"ANOVA: {name}", result if isinstance(result, str) else result[place] or lone)
        if isinstance(result, str) or finals.shape[1] < 3:
            return
        for name, place in effects.items():
            if place and (effect := result[place]):
                corrected = finding(effect.corrected(result.epsilon))
                corrected = corrected._replace(effect="epsilon", effect_size=result.epsilon)
                self.add(f"ANOVA, Greenhouse–Geisser: {name}", corrected, detail=True)
        sphericity: Finding | str = (
            "It needs more people than blocks, with scores that vary in each."
        )
        if result.mauchly:
            sphericity = Finding(statistic="W", value=result.mauchly[0], p=result.mauchly[1])
        self.add("Mauchly’s test of sphericity", sphericity, detail=True)

    def _two_groups(self, titles: list[str], finals: Array, groups: Groups) -> Job[None]:
        pair, samples = " vs ".join(groups), [finals[who].T for who in groups.values()]
        for welch in (False, True):
            for title, first, second in zip(titles, *samples, strict=True):
                test = f"{pair}{', Welch' * welch}: {title}"
                self.add(test, attempt(two_sample_t, first, second, welch=welch), detail=welch)
                yield Progress(1)
        pooled = self.findings[-2 * len(titles) : -len(titles)]
        tested = {title: f for title, f in zip(titles, pooled, strict=True) if f.p is not None}
        if len(tested) > 1:
            for title, p in zip(tested, holm([f.p or 0 for f in tested.values()]), strict=True):
                adjusted = Finding("", "t", tested[title].value, tested[title].df1, p=float(p))
                self.add(f"{pair}, Holm: {title}", adjusted, detail=True)


def block_titles(protocol: Protocol) -> list[str]:
    titles = [protocol.block_title(block) for block in range(len(protocol.blocks))]
    return [f"{t} ({k})" if titles.count(t) > 1 else t for k, t in enumerate(titles, 1)]


def _median(drawings: list[Array]) -> Job[Array]:
    people, (trials, slots) = len(drawings), drawings[0].shape
    medians = np.empty((trials, slots))
    # Many trials are gathered at once, as that costs a step a person, and few are parted at once.
    gathered, step = 1 + 400_000 // (people * slots), 1 + 30_000 // (people * slots)
    for start in range(0, trials, gathered):
        stack = np.array([bars[start : start + gathered] for bars in drawings])
        for first in range(0, stack.shape[1], step):
            shares = normalised(stack[:, first : first + step]).transpose(1, 2, 0)
            parted = np.partition(np.ascontiguousarray(shares), people // 2)
            middle = (parted[..., : (people + 1) // 2].max(axis=-1) + parted[..., people // 2]) / 2
            medians[start + first : start + first + len(middle)] = middle
            yield Progress((start + first) / trials)
    return medians
