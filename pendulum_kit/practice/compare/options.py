"""What an exercise says about how its answers are judged."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .tree import PI, Node, number

_TURNS = {"degrees": 360.0, "radians": 2 * math.pi, None: 0.0}
# Half a turn is a likely slip, and must not sit where rounding could send it either way.
_NEARLY_HALF = 0.4871


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `Exercise`, with symbols known by their names."""

    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    units: Mapping[str, Any] = field(default_factory=dict)
    declared: Mapping[str, Any] = field(default_factory=dict)  # the symbols that those two name
    definitions: Mapping[str, Any] = field(default_factory=dict)
    cases: Sequence[Any] | None = None
    up_to_factor: bool = False
    tolerance: float = 0.0
    angle: str | Sequence[str | None] | None = None
    has_angle_range: bool = False  # If so, whole turns make a difference.

    def angles(self, count: int) -> Sequence[str | None]:
        """Return the unit of each of `count` entries, or None if it is no angle."""
        units = [self.angle] * count if isinstance(self.angle, str | None) else self.angle
        if len(units) != count or not {*units} <= {*_TURNS}:
            raise ValueError(
                'angle must be "radians" or "degrees", or a list with one of those or None for '
                f"each of the {count} entries, got {self.angle!r}"
            )
        return units

    def turned(self, values: Any, targets: Any) -> Any:
        """Bring each row that is an angle as near to its target as whole turns can, if they may."""
        if self.angle is None or self.has_angle_range:
            return values
        turns = np.array([_TURNS[unit] for unit in self.angles(len(targets))])
        whole = np.floor((values - targets).T / turns + _NEARLY_HALF)
        return values - (turns * np.nan_to_num(whole, posinf=0, neginf=0)).T


def turned_tree(entry: Node, target: Node, unit: str | None) -> Node:
    """Do the same for one tree."""
    turn = number(360) if unit == "degrees" else number(2) * PI
    whole = Node("floor", Node("Add", (entry - target) * turn**-1, number(_NEARLY_HALF)))
    return entry - whole * turn if unit else entry
