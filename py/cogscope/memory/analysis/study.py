"""One set of trials, and the models fitted to it."""

from copy import copy

from cogscope.errors import InputError, Message, Option
from cogscope.figures.wording import listed
from cogscope.inference.cell import CellFit
from cogscope.inference.fits import Fits
from cogscope.memory.analysis.plan import Plan
from cogscope.memory.reading.reader import Reading
from cogscope.memory.trials import STANDARD_GROUPS, Trials
from cogscope.numerics.jobs import Job, Progress, stage

SIMULATED = "simulated-"  # how the name of an example's file begins
_ADVICE = Message(
    " If a file has them under other names, use ",
    Option("set_size"),
    ", ",
    Option("non_targets"),
    " or ",
    Option("distances"),
    ".",
)
_SHARE_FOR_ESTIMATES = 0.3  # of the time, when intervals follow


class Study:
    """`fits` fills while `fitting` runs. All models see the same trials."""

    def __init__(self, source: Reading | Trials, plan: Plan) -> None:
        self.reading = source if isinstance(source, Reading) else None
        self.trials = source.trials if isinstance(source, Reading) else source
        self.by = plan.by
        if plan.by is not None and self.reading:
            self.by = self.reading.group_names(plan.by)
        self.plan = plan
        self.fits: dict[str, Fits] = {}
        self.profiled: set[str] = set()
        self.passed_over: list[str] = []
        self.shortfall = ""  # what a copy made by `so_far` lacks
        self.models = []
        for model in plan.models:
            reason = model.unsupported(self.trials)
            if reason is None:
                self.models.append(model)
            elif plan.lenient:
                self.passed_over.append(reason)
            else:
                raise InputError(reason, _ADVICE if self.reading else "")

    def take_over(self, earlier: "Study") -> None:
        """Keep the fits that an earlier study has finished, where nothing about them differs."""
        same = earlier.trials is self.trials and earlier.by == self.by
        done = earlier.finished if same else {}
        if not self.plan.intervals:
            done = {name: fits for name, fits in done.items() if not _has_intervals(fits)}
        for model in self.models:
            if model.name in done and done[model.name].model.settings == model.settings:
                self.fits[model.name] = done[model.name]
        self.profiled = earlier.profiled & self.fits.keys()

    def so_far(self) -> "Study":
        """The models that are finished by now. Whatever a page saves comes from this."""
        study = copy(self)
        study.fits = fits = self.finished
        study.models = [model for model in self.models if model.name in fits]
        if self.complete:
            return study
        intervals = any(map(_has_intervals, fits.values()))
        study.plan = self.plan._replace(models=study.models, intervals=intervals)
        study.shortfall = "The fit is not complete."
        if unfinished := [model.name for model in self.models if model.name not in fits]:
            study.shortfall += f" Not finished, and so left out: {listed(unfinished)}."
        if self.plan.intervals and (lacking := [n for n in fits if n not in self.profiled]):
            study.shortfall += f" Intervals are missing for {listed(lacking)}."
        return study

    def fitting(self) -> Job[None]:
        """Every model's estimates, and only then the intervals, which take longer."""
        share = _SHARE_FOR_ESTIMATES if self.plan.intervals else 1
        new = [model for model in self.models if model.name not in self.fits]
        for place, model in enumerate(new):
            label, start = f"Fitting {model.name}", share * place / len(new)
            yield Progress(start, label)
            fits = self.fits[model.name] = Fits(model, self.trials, self.by)
            yield from stage(fits.estimating(), start, start + share / len(new), label)
        self.fits = {model.name: self.fits[model.name] for model in self.models}
        names = [name for name in self.fits if self.plan.intervals and name not in self.profiled]
        for place, name in enumerate(names):
            start, stop = (share + (1 - share) * k / len(names) for k in (place, place + 1))
            yield from stage(self.fits[name].profiling(), start, stop, f"Intervals for {name}")
            self.profiled.add(name)

    @property
    def complete(self) -> bool:
        wanted = len(self.models) if self.plan.intervals else 0
        return len(self.finished) == len(self.models) and len(self.profiled) >= wanted

    @property
    def factors(self) -> list[str]:
        """The columns that describe the design, in the order of the results."""
        columns = self.trials.columns
        standard = [name for name in STANDARD_GROUPS if name in columns]
        return list(dict.fromkeys([*standard, *(self.by or ())]))

    @property
    def simulated(self) -> bool:
        return bool(self.reading and self.reading.parts[0].sheet.name.startswith(SIMULATED))

    @property
    def finished(self) -> dict[str, Fits]:
        return {n: fits for n, fits in self.fits.items() if all(c.done for c in fits.cells)}

    @property
    def estimated(self) -> dict[str, Fits]:
        """Without the models for which no cell could be fitted."""
        return {n: fits for n, fits in self.finished.items() if any(map(usable, fits.cells))}


def _has_intervals(fits: Fits) -> bool:
    return any(cell.intervals for cell in fits.cells)


def usable(cell: CellFit) -> bool:
    return cell.done and not cell.problem
