"""What an exercise says about how its answers are judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .tree import PI, Node, number

_TURNS = {"degrees": number(360), "radians": number(2) * PI, None: None}
# Half a turn is a likely slip, and must not sit where rounding could send it either way.
_NEARLY_HALF = number(0.4871)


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

    def __post_init__(self) -> None:
        self.angles(np.array(self.angle).size)

    def angles(self, count: int) -> Sequence[str | None]:
        """Return the unit of each of `count` entries, or None if it is no angle."""
        units = [self.angle] * count if isinstance(self.angle, str | None) else self.angle
        if len(units) != count or not {*units} <= {*_TURNS}:
            raise ValueError(
                'angle must be "radians" or "degrees", or a list with one of those or None for '
                f"each of the {count} entries, got {self.angle!r}"
            )
        return units

    def turned(self, entries: Sequence[Node], targets: Sequence[Node]) -> Sequence[Node]:
        """Bring each entry that is an angle as near its target as whole turns can, if they may."""
        turned = list(entries)
        for index, unit in enumerate(() if self.has_angle_range else self.angles(len(targets))):
            if turn := _TURNS[unit]:
                share = Node("Add", (entries[index] - targets[index]) * turn**-1, _NEARLY_HALF)
                turned[index] -= Node("floor", share) * turn
        return turned
