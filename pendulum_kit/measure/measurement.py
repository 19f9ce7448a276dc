"""Columns of measured numbers, from a table or from a video."""

from collections.abc import Mapping, Sequence
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from pendulum_kit.mechanics.motion import Array


class Measurement:
    """Columns of equal length: `data["x"]` by name, `data[1]` by place, and the times `data.t`.

    `columns` lists the names. A gap is NaN, and the units are those of the file.
    """

    def __init__(
        self,
        columns: Sequence[str],
        values: ArrayLike,
        *,
        time: int = 0,
        unreadable: Mapping[int, str] | None = None,
    ) -> None:
        self.columns = list(columns)
        self._values = np.asarray(values, dtype=float)
        self._time = time
        self._unreadable = unreadable or {}

    @property
    def t(self) -> Array:
        """The times."""
        return self[self._time]

    def __getitem__(self, column: str | int) -> Array:
        place = self._place(column)
        if place in self._unreadable:
            raise ValueError(self._unreadable[place])
        return self._values[place].copy()  # So that `x *= 100` leaves the measurement alone.

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __len__(self) -> int:
        return self._values.shape[1]

    def __repr__(self) -> str:
        gaps = np.isnan(np.delete(self._values, list(self._unreadable), axis=0)).any(axis=0).sum()
        return (
            f"<{len(self)} rows, {gaps} with gaps, from t = {np.nanmin(self.t):g} to "
            f"{np.nanmax(self.t):g}; columns {', '.join(map(repr, self.columns))}>"
        )

    def _place(self, column: str | int) -> int:
        count = len(self.columns)
        if isinstance(column, Integral) and -count <= column < count:
            return int(column) % count
        if isinstance(column, str) and self.columns.count(column) == 1:
            return self.columns.index(column)
        problem = "Several columns are called" if column in self.columns else "There is no column"
        choices = ", ".join(f"{place} {name!r}" for place, name in enumerate(self.columns))
        raise ValueError(f"{problem} {column!r}. Choose by number or by name from: {choices}.")
