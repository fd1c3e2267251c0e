"""By-eye labels, kept in the browser as they are given, so that a reload loses none."""

import zlib

from cogscope.pages.kit.host import Storage
from cogscope.plinko.cohort import Cohort
from cogscope.plinko.labels import KNOWN
from cogscope.plinko.run import Run

_PREFIX = "cogscope.label.1."


def prior_key(run: Run) -> str:
    """Checksums, so that storage holds no code and no drawing."""
    prior = run.bars[0].tobytes()
    return f"{_PREFIX}{zlib.crc32(prior + run.participant.encode()):08x}{zlib.crc32(prior):08x}"


class KeptLabels:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._labels: dict[str, str] = {}
        self.at_risk = False  # the browser refused one, and they have not been saved since

    def of(self, cohort: Cohort) -> dict[str, str]:
        """Under each name, its label, which is empty if it was cleared."""
        stored, found = set(self._storage.keys()), {}
        for name, key in zip(cohort.names, map(prior_key, cohort.runs), strict=True):
            label = self._labels.get(key, self._storage.get(key) if key in stored else None)
            if label is not None and label in ("", *KNOWN):
                found[name] = label
        return found

    def keep(self, cohort: Cohort, person: int, label: str) -> None:
        key = prior_key(cohort.runs[person])
        self._labels[key] = label
        if not cohort.simulated:
            self.at_risk |= not self._storage.set(key, label)

    def keep_all(self, cohort: Cohort, labels: dict[str, str]) -> None:
        """Labels from a file, which is itself their safe copy."""
        for name, run in zip(cohort.names, cohort.runs, strict=True):
            if name in labels:
                self._labels[prior_key(run)] = labels[name]
