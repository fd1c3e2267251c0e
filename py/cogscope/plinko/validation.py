"""From text fields to a protocol, or to the reason at each field why there can be none."""

import math
import re
from collections.abc import Mapping

import numpy as np

from cogscope.figures.wording import significant
from cogscope.plinko import fields as rules
from cogscope.plinko.distributions import MAX_HEIGHT, Bins, Distribution
from cogscope.plinko.fields import CHOICES, Fields, ProtocolError
from cogscope.plinko.protocol import Block, Protocol

_USUAL = Protocol("", ())


def build_protocol(texts: Mapping[str, str]) -> Protocol:
    """Settings that do not apply keep their defaults, so that equal designs compare equal."""
    fields = Fields(texts)
    protocol = _wording(fields, read_board(fields))
    protocol = _procedure(fields, protocol._replace(blocks=_blocks(fields, protocol)))
    if fields.problems:
        raise ProtocolError(fields.problems)
    return protocol


def read_board(fields: Fields) -> Protocol:
    name = fields.line("experiment")
    if not name:
        fields.refuse("experiment", "Give the experiment a name.")
    slots = fields.whole("slots", "The number of slots", (2, rules.MAX_SLOTS), _USUAL.slots)
    display = fields.choice("display", CHOICES["display"])
    area = fields.whole("area", "The total area", (0, slots * MAX_HEIGHT // 2), 0)
    if 0 < area < slots:
        fields.refuse("area", f"An area under {slots} cannot give every slot a bar.")
    protocol = Protocol(name, (), slots, area=area, display=display)
    if display != "balls":
        protocol = protocol._replace(quantity=fields.line("quantity"))
        if not protocol.quantity:
            fields.refuse("quantity", "Say what is shown, such as “Film length (minutes)”.")
    if display == "numbers":
        return protocol._replace(
            low=fields.number("low", "The start", (-1e6, 1e6), _USUAL.low),
            width=fields.number("width", "The bin width", (0.001, 1e6), _USUAL.width),
        )
    if display == "labels":
        labels = fields.lines("labels")
        if len(labels) != slots:
            fields.refuse("labels", f"Give {slots} labels, one a line. There are {len(labels)}.")
        elif len(set(labels)) < slots:
            fields.refuse("labels", "Two slots have the same label.")
        elif max(map(len, labels)) > rules.MAX_LABEL:
            fields.refuse("labels", f"Use at most {rules.MAX_LABEL} characters in a label.")
        return protocol._replace(labels=labels)
    return protocol


def _wording(fields: Fields, protocol: Protocol) -> Protocol:
    questions = fields.lines("questions")
    if len(questions) > rules.MAX_QUESTIONS:
        fields.refuse("questions", f"Ask at most {rules.MAX_QUESTIONS} questions, one a line.")
    return protocol._replace(
        consent=fields.text("consent"),
        questions=questions,
        instructions=fields.text("instructions"),
        debrief=fields.text("debrief"),
    )


def _procedure(fields: Fields, protocol: Protocol) -> Protocol:
    breaks = fields.choice("breaks", CHOICES["breaks"])
    if breaks != "none" and len(protocol.blocks) == 1:
        fields.refuse("breaks", "Breaks come between blocks, and there is only one block.")
    real_board = fields.flag("real_board")
    if real_board and protocol.display != "balls":
        fields.refuse("real_board", "A drawing for a real board needs balls on a board.")
    protocol = protocol._replace(
        breaks=breaks,
        wipe=fields.flag("wipe") and breaks != "none",
        confidence=fields.flag("confidence"),
        second_prior=fields.choice("second_prior", CHOICES["second_prior"]),
        real_board=real_board,
        sequence=fields.choice("sequence", CHOICES["sequence"]),
    )
    if protocol.second_prior != "none":
        seconds = fields.whole("distraction", "The distraction", (0, 1_800), _USUAL.distraction)
        protocol = protocol._replace(distraction=seconds)
    if protocol.sequence == "fixed":
        protocol = protocol._replace(seed=fields.whole("seed", "The seed", (0, 2**32 - 1), 1))
    return protocol


def _blocks(fields: Fields, protocol: Protocol) -> tuple[Block, ...]:
    count = sum(bool(re.fullmatch(r"block\d+", name)) for name in fields.texts)
    if not 1 <= count <= rules.MAX_BLOCKS:
        fields.refuse("block1", f"An experiment needs from 1 to {rules.MAX_BLOCKS} blocks.")
        return ()
    if not fields.sound("slots", "low", "width"):
        return ()  # a block's numbers can be judged only against a sound board
    blocks: list[Block] = []
    for name in (f"block{number + 1}" for number in range(count)):
        if name not in fields.texts:
            fields.refuse(name, "This block is missing. Number the blocks from 1, with no gaps.")
            break
        distribution = _distribution(fields, name, protocol)
        listed = distribution.kind == "sequence"
        size = f"{name}_values" if listed else f"{name}_trials"
        trials = (
            len(distribution.values)
            if listed
            else fields.whole(size, "The number of trials", (1, rules.MAX_TRIALS))
        )
        blocks.append(Block(distribution, trials, fields.line(f"{name}_label")))
        if sum(block.trials for block in blocks) > rules.MAX_TRIALS:
            fields.refuse(size, f"All blocks together may have {rules.MAX_TRIALS:,} trials.")
            break
    return tuple(blocks)


def _distribution(fields: Fields, block: str, protocol: Protocol) -> Distribution:
    kind = fields.choice(block, rules.KINDS)
    if not fields.sound(block):
        return Distribution("uniform")
    if kind == "drawn":
        return Distribution(kind, _heights(fields, f"{block}_heights", protocol.slots))
    if kind == "sequence":
        return Distribution(kind, _sequence(fields, f"{block}_values", protocol))
    domains = _domains(protocol.bins)
    values = [
        fields.number(f"{block}_{name}", label, domains[name.removesuffix("2")])
        for name, label in rules.NUMBERS.get(kind, {}).items()
    ]
    return Distribution(kind, tuple(values))


def _domains(bins: Bins) -> dict[str, tuple[float, float]]:
    span = bins.slots * bins.width
    # Nothing is further from a flat prior than a single bar is, and any prior may be flat.
    least = 1 - math.acos(bins.slots**-0.5) / (math.pi / 2)
    spread = (round(bins.width / 10, 9), 10 * span)
    return {
        "mean": (bins.low, bins.low + span),
        "sd": spread,
        "weight": (0.01, 0.99),
        "scale": spread,
        "shape": (0.1, 50),
        "right": (0, 1),
        "similarity": (math.ceil(round(100 * least, 9)) / 100, 1),
    }


def _heights(fields: Fields, name: str, slots: int) -> tuple[float, ...]:
    heights = fields.numbers(name, whole=False)
    if not any(heights):
        fields.refuse(name, "Draw at least one bar.")
    elif len(heights) != slots:
        fields.refuse(name, f"Give {slots} heights, one a slot. There are {len(heights)}.")
    elif not 0 <= min(heights) <= max(heights) <= MAX_HEIGHT:
        fields.refuse(name, f"Heights run from 0 to {MAX_HEIGHT}.")
    elif max(heights) < 1e-6:
        fields.refuse(name, "The bars are too low. Scale them up.")
    return heights


def _sequence(fields: Fields, name: str, protocol: Protocol) -> tuple[float, ...]:
    numbers = protocol.display == "numbers"
    values = fields.numbers(name, whole=not numbers)
    if not values:
        fields.refuse(name, f"Paste at least one {'value' if numbers else 'slot number'}.")
    bins = protocol.bins
    edges = bins.edges
    slots = bins.slot_of(np.clip(values, edges[0] - bins.width, edges[-1] + bins.width))
    for place in np.flatnonzero((slots < 1) | (slots > bins.slots))[:1]:
        low, high, value = (significant(v, 10) for v in (edges[0], edges[-1], values[place]))
        room = f"{low} to below {high}" if numbers else f"1 to {bins.slots}"
        fields.refuse(name, f"Value {place + 1} is {value}; slots run from {room}.")
    return values
