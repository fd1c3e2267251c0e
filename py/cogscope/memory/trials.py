"""Continuous-report trials, in radians of the full circle and relative to the target."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from cogscope.modelling.cells import split
from cogscope.numerics.arrays import Array

if TYPE_CHECKING:
    from cogscope.tables.table import Table

STANDARD_GROUPS = ("participant", "set_size", "condition")


class Trials(NamedTuple):
    """One row a trial. A trial of set size n fills the first n - 1 columns; the rest are NaN."""

    errors: Array  # response minus target
    set_sizes: Array | None = None  # whole numbers; None where the data do not say
    offsets: Array | None = None  # (trials, largest set size - 1): non-target minus target
    distances: Array | None = None  # like `offsets`: how far each non-target stood from the target
    groups: Mapping[str, Array] = MappingProxyType({})  # participant, condition, any other column
    period: float = 360  # degrees in the task's own circle: 180 for orientations
    resolution: float = 0.0  # spacing of the possible responses (see `grid_step`); 0 if continuous
    weights: Array | None = None  # how many trials each row stands for, if not one
    resolutions: Array | None = None  # each trial's, where some conditions have a coarser grid

    @property
    def size(self) -> int:
        return len(self.errors)

    @property
    def columns(self) -> dict[str, Array]:
        """Everything that trials can be grouped by, `set_size` included."""
        sizes = {} if self.set_sizes is None else {"set_size": self.set_sizes}
        return {**self.groups, **sizes}

    @property
    def factors(self) -> list[str]:
        return [name for name in STANDARD_GROUPS if name in self.columns]

    @property
    def measurements(self) -> dict[str, Array]:
        """Errors, offsets and distances as columns, in bmm's layout."""
        columns = {"error_rad": self.errors}
        for prefix, matrix in (("offset", self.offsets), ("distance", self.distances)):
            if matrix is not None:
                columns |= {f"{prefix}_{place}": values for place, values in enumerate(matrix.T, 1)}
        return columns

    def to_csv(self) -> str:
        return self._table().to_csv()

    def to_pandas(self) -> Any:
        return self._table().to_pandas()

    def _table(self) -> "Table":
        from cogscope.tables.table import Table  # the explorers need trials, but no tables

        return Table(self.columns | self.measurements)

    def select(self, rows: Array | slice) -> "Trials":
        """The trials picked by a mask, row numbers or a slice."""
        arrays: dict[str, Any] = {
            name: value[rows] for name, value in self._asdict().items() if isinstance(value, Array)
        }
        groups = {name: column[rows] for name, column in self.groups.items()}
        return self._replace(groups=groups, resolution=self.resolution_of(rows), **arrays)

    def resolution_of(self, rows: Array | slice) -> float:
        """The finest among these trials."""
        if self.resolutions is None or not (own := self.resolutions[rows]).size:
            return self.resolution
        return float(own.min())

    def cells(self, by: Sequence[str]) -> list[tuple[dict[str, Any], Array]]:
        """Each combination of the columns' values that occurs, in order, with its row numbers."""
        return split(self, by)
