"""Which entries of an answer are angles, and so are the same after a whole turn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from pendulum_kit.practice.compare.tree import PI, Node, number

_TURN = {"degrees": number(360), "radians": number(2) * PI}
# Half a turn is a likely slip, and must not sit where rounding could send it either way.
_NEARLY_HALF = Fraction(4871, 10000)
_SIZE = {"degrees": 360.0, "radians": 2 * math.pi, None: 0.0}


@dataclass(frozen=True)
class Angles:
    """One unit for the whole answer, or one for each entry. None stands for no angle."""

    units: str | Sequence[str | None] | None = None

    def __post_init__(self) -> None:
        if not set(np.ravel(np.array(self.units, dtype=object))) <= set(_SIZE):
            raise ValueError(
                'angle must be "radians" or "degrees", or a list with one of those or None for '
                f"each entry, got {self.units!r}"
            )

    def each(self, count: int) -> Sequence[str | None]:
        """Return the unit of each of `count` entries."""
        if self.units is None or isinstance(self.units, str):
            return [self.units] * count
        if len(self.units) != count:
            raise ValueError(f"angle must list all {count} entries, got {self.units!r}")
        return self.units

    def nearest_trees(self, entries: Sequence[Node], targets: Sequence[Node]) -> list[Node]:
        """Move each angle by whole turns, to as near its target as it can come."""
        moved = list(entries)
        for index, unit in enumerate(self.each(len(targets))):
            if unit:
                turns = (entries[index] - targets[index]) * _TURN[unit] ** -1
                whole = Node("floor", Node("Add", turns, number(_NEARLY_HALF)))
                moved[index] = entries[index] - whole * _TURN[unit]
        return moved

    def nearest_values(self, values: Any, targets: Any) -> Any:
        """Do the same for arrays that have a row for each entry."""
        if self.units is None:
            return values
        moved = np.array(values, dtype=float)
        for index, unit in enumerate(self.each(len(targets))):
            if unit:
                turns = np.floor(
                    (moved[index] - targets[index]) / _SIZE[unit] + float(_NEARLY_HALF)
                )
                moved[index] -= _SIZE[unit] * np.nan_to_num(turns)
        return moved
