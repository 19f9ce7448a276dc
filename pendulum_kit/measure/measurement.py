"""Columns of measured numbers, from a table or from a video."""

from collections.abc import Sequence
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from pendulum_kit.mechanics.motion import Array

from .headings import name_and_unit


class Measurement:
    """Columns of equal length: `data["x"]` by name, `data[1]` by place, and the times `data.t`.

    `t` is in seconds, and `time_column` names the column that it came from. The `columns` are as
    the file has them, with NaN for a gap. For each, `units` has its unit or "", and `quantities`
    has its heading in lower case without the unit. `faults` says why any of them cannot be used.
    """

    def __init__(
        self,
        columns: Sequence[str],
        values: ArrayLike,
        units: Sequence[str],
        *,
        time: int = 0,
        seconds: float = 1.0,
        faults: Sequence[str] = (),
    ) -> None:
        self.columns, self.time_column = list(columns), columns[time]
        self.units = dict(zip(columns, units, strict=True))
        self.quantities = {column: name_and_unit(column)[0] for column in columns}
        self._values = np.asarray(values, dtype=float)
        self._time, self._seconds = time, seconds
        self._unreadable = {place: fault for place, fault in enumerate(faults) if fault}

    @property
    def t(self) -> Array:
        """The times, in seconds."""
        return self[self._time] * self._seconds

    def between(self, start: float, end: float) -> "Measurement":
        """Return the rows from the time `start` up to the time `end`, in seconds."""
        part = copy(self)
        part._values = self._values[:, (start <= self.t) & (self.t < end)]
        if not len(part):
            raise ValueError(f"No time is between {start} and {end} in {self!r}.")
        return part

    def __getitem__(self, column: str | int) -> Array:
        if (place := place_of(column, self.columns)) in self._unreadable:
            raise ValueError(self._unreadable[place])
        return self._values[place].copy()  # So that `x *= 100` leaves the measurement alone.

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __len__(self) -> int:
        return self._values.shape[1]

    def __repr__(self) -> str:
        gaps = np.isnan(np.delete(self._values, list(self._unreadable), axis=0)).any(axis=0).sum()
        return (
            f"<{len(self)} rows, {gaps} with gaps; columns {', '.join(map(repr, self.columns))}; "
            f"times from {self.time_column!r}, {np.nanmin(self.t):g} to {np.nanmax(self.t):g} s>"
        )


def place_of(column: str | int, columns: Sequence[str]) -> int:
    """Find a column by its number, by its heading, or by its name in any letter case."""
    if isinstance(column, int | np.integer) and -len(columns) <= column < len(columns):
        return int(column) % len(columns)
    places = [place for place, heading in enumerate(columns) if heading == column] or [
        place for place, each in enumerate(columns) if name_and_unit(each)[0] == str(column).lower()
    ]
    if len(places) == 1:
        return places[0]
    problem = "Several columns are called" if places else "There is no column"
    choices = ", ".join(f"{place} {name!r}" for place, name in enumerate(columns))
    raise ValueError(f"{problem} {column!r}. Choose by number or by name from: {choices}.")
