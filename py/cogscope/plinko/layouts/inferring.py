"""The protocol of a run whose file does not hold one."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from cogscope.numerics.arrays import Array
from cogscope.numerics.jobs import Job, Progress
from cogscope.plinko.balls import Balls
from cogscope.plinko.distributions import Distribution, reference
from cogscope.plinko.experiments import EXPERIMENTS, title
from cogscope.plinko.fields import MAX_BLOCKS
from cogscope.plinko.layouts.record import Record
from cogscope.plinko.protocol import Block, Protocol

_UNNAMED = "Lab study"
_OWN_BALLS = "The file names no distribution, so the smooth reference is the balls’ normal curve."


class _Shape(NamedTuple):
    name: str
    slots: int
    blocks: tuple[int, ...]

    def begins(self, other: "_Shape") -> bool:
        """Whether a run of the other shape, stopped early, would have this one."""
        done = self.blocks[:-1]
        return (
            self[:2] == other[:2]
            and sum(self.blocks) < sum(other.blocks)
            and other.blocks[: len(done)] == done
            and self.blocks[-1] <= other.blocks[len(done)]
        )


def with_protocols(records: list[Record]) -> Job[list[Record]]:
    """Go by the experiment's name, or else by what the file and its fellows look like."""
    settled = list(records)
    shapes: dict[_Shape, list[int]] = {}
    spellings: dict[str, str] = {}
    for place, record in enumerate(records):
        if record.fault or record.run.protocol.blocks:
            continue
        number = re.sub(r"^exp(eriment)?\W*|[.,]0$", "", record.experiment.casefold())
        if number in EXPERIMENTS:
            settled[place] = _as_named(record, EXPERIMENTS[number])
        else:
            name = spellings.setdefault(record.experiment.casefold(), record.experiment)
            blocks = record.blocks if len(record.blocks) <= MAX_BLOCKS else (len(record.run.balls),)
            shapes.setdefault(_Shape(name, record.run.bars.shape[1], blocks), []).append(place)
        yield Progress(0)
    designs: dict[_Shape, tuple[Protocol, list[Record]]] = {}
    for shape in sorted(shapes, key=lambda shape: -sum(shape.blocks)):
        longer = [design for other, design in designs.items() if shape.begins(other)]
        rest = {}
        for place in shapes[shape]:
            # A run with the first balls of a longer one is that experiment, broken off.
            if whole := next((p for p, runs in longer if _opens(records[place], runs[0])), None):
                settled[place] = _as_inferred(records[place], whole)
            else:
                rest[place] = records[place]
            yield Progress(0)
        if own := list(rest.values()):
            # Where balls are personal, only the number of longer runs can show that.
            likely = (p for p, runs in longer if len(runs) >= len(own) and _personal(runs))
            protocol = _recognised(shape, own) or next(likely, None) or _custom(shape, own)
            if protocol.trials == sum(shape.blocks):
                designs[shape] = protocol, own
            for place, record in rest.items():
                settled[place] = _as_inferred(record, protocol)
    return settled


def _as_named(record: Record, protocol: Protocol) -> Record:
    run = record.run
    if len(run.balls) and run.bars.shape[1] != protocol.slots:
        fault = f"{title(protocol)} has {protocol.slots} slots, and {run.participant}’s run has"
        return record._replace(fault=f"{record.file}: {fault} {run.bars.shape[1]}.")
    ours = _our_balls(protocol)[: len(run.balls)] if protocol.sequence == "fixed" else run.balls
    if not np.array_equal(ours, run.balls):
        # Only here is the reference a stated distribution, which other balls could contradict.
        whole = protocol.name == "2" and len(run.balls) == protocol.trials
        if whole and not _drawn_from(protocol, run.balls):
            return record._replace(
                fault=f"{record.file}: the balls of {run.participant} do not come from the "
                f"distributions of {title(protocol)} in their order. A different design needs a "
                "name of its own in the experiment column, and a column called block."
            )
        protocol = protocol._replace(sequence="personal")
    return record._replace(run=run._replace(protocol=protocol))


def _as_inferred(record: Record, protocol: Protocol) -> Record:
    note = _OWN_BALLS
    if protocol.name in EXPERIMENTS:
        note = f"Taken for {title(protocol)}. To say otherwise, add a column called Experiment."
    return record._replace(run=record.run._replace(protocol=protocol), notes=(*record.notes, note))


@cache
def _our_balls(protocol: Protocol) -> Array:
    return np.concatenate([Balls(protocol).block(block) for block in range(len(protocol.blocks))])


def _opens(short: Record, long: Record) -> bool:
    return np.array_equal(short.run.balls, long.run.balls[: len(short.run.balls)])


def _personal(records: list[Record]) -> bool:
    """Whether these runs could each have had balls of their own."""
    return 2 * len({record.run.balls.tobytes() for record in records}) > len(records)


def _recognised(shape: _Shape, records: list[Record]) -> Protocol | None:
    """The paper's experiment that nameless runs match in their lengths and their balls."""
    runs = [record.run for record in records]
    rated = any(run.confidence is not None for run in runs)
    primed = any(run.first_prior is not None for run in runs)
    boarded = any(run.real_board is not None for run in runs)
    for name, protocol in EXPERIMENTS.items():
        sizes = (protocol.trials,), tuple(block.trials for block in protocol.blocks)
        if shape.name or shape.slots != protocol.slots or shape.blocks not in sizes:
            continue
        if primed or boarded:
            if primed and boarded and protocol.real_board:
                return protocol
            continue
        if protocol.sequence == "fixed" and all(
            np.array_equal(run.balls, _our_balls(protocol)) for run in runs
        ):
            return protocol
        # The original lab ran only the full versions, with balls of its own.
        protocol = protocol._replace(sequence="personal", confidence=rated)
        if name == "3" and _personal(records):
            return protocol._replace(second_prior="none", real_board=False)
        if name == "1" or (name == "2" and _drawn_from(protocol, runs[0].balls)):
            return protocol
    return None


def _drawn_from(protocol: Protocol, balls: Array) -> bool:
    slots = np.arange(1, protocol.slots + 1)
    for block, span in zip(protocol.blocks, protocol.spans, strict=True):
        chances = reference(block.distribution, protocol.bins)
        mean = chances @ slots
        sd = np.sqrt(chances @ (slots - mean) ** 2)
        if abs(balls[span].mean() - mean) > 1 + sd / 3 or not 0.6 < balls[span].std() / sd < 1.5:
            return False
    return True


def _custom(shape: _Shape, records: list[Record]) -> Protocol:
    runs = [record.run for record in records]
    return Protocol(
        shape.name or _UNNAMED,
        tuple(Block(Distribution("sequence"), max(trials, 1)) for trials in shape.blocks),
        shape.slots,
        confidence=any(run.confidence is not None for run in runs),
        second_prior="open" if any(run.first_prior is not None for run in runs) else "none",
        real_board=any(run.real_board is not None for run in runs),
        sequence="personal",
    )
