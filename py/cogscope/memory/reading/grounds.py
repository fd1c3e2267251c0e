"""How a file's angles were read, and on what grounds."""

from enum import Enum
from typing import NamedTuple

from cogscope.figures.wording import significant
from cogscope.memory.reading.options import CODINGS, Unit


class Ground(Enum):
    STATED = "stated"  # by the user, or by the file itself
    SHOWN = "shown"  # by the data
    ASSUMED = "assumed"  # as the usual thing, with nothing against it


class Interpretation(NamedTuple):
    unit: Unit
    unit_ground: Ground
    mirrored: bool = False  # as the user stated
    coding: str | None = None
    coding_ground: Ground = Ground.ASSUMED
    lists_target: bool = False  # as the data showed
    ring: float | None = None  # as the user stated

    @property
    def period_ground(self) -> Ground:
        """The data can show how long a wheel is, but not that its values are orientations."""
        guessed = self.unit.period == 180 and self.unit_ground is Ground.SHOWN
        return Ground.ASSUMED if guessed else self.unit_ground

    @property
    def assumptions(self) -> list[str]:
        assumed = []
        if self.unit_ground is Ground.ASSUMED:
            assumed.append(f"the angles are in {self.unit.label}")
        elif self.period_ground is Ground.ASSUMED:
            assumed.append("the angles are orientations")
        if self.coding and self.coding_ground is Ground.ASSUMED:
            assumed.append(f"the non-targets are {CODINGS[self.coding]}")
        return assumed

    @property
    def methods(self) -> str:
        """Sentences for a methods paragraph, in which an assumption is called one."""
        said = []
        if self.unit_ground is Ground.STATED:
            said.append(f"Angles were recorded in {self.unit.label}.")
        elif self.period_ground is Ground.SHOWN:
            said.append(f"Angles were read as {self.unit.label}, as their values indicated.")
        elif self.unit_ground is Ground.SHOWN:
            said.append(f"The angles repeated after {significant(self.unit.turn)} units.")
        if self.mirrored:
            said.append("The direction of the responses was reversed to match the targets’.")
        if self.lists_target:
            said.append("The target was removed from each trial’s list of items.")
        if self.coding and self.coding_ground is Ground.STATED:
            said.append(f"Non-targets were recorded as {CODINGS[self.coding]}.")
        elif self.coding and self.coding_ground is Ground.SHOWN:
            coding = CODINGS[self.coding]
            said.append(f"Non-targets were read as {coding}, which explained the responses best.")
        if self.ring:
            ring = significant(self.ring)
            said.append(f"Distances, in radians, were derived from places on a ring of {ring}.")
        if self.assumptions:
            said.append(f"We assumed that {' and that '.join(self.assumptions)}.")
        return " ".join(said)
