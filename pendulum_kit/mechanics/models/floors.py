"""What a ball can bounce on.

`penetration` is the overlap in metres, and `rate` is how fast it grows. Pushing is positive.
"""

from dataclasses import dataclass
from functools import partial
from typing import Protocol

from pendulum_kit import checks


class Floor(Protocol):
    """Any contact law. It is asked about one positive penetration at a time."""

    def force(self, penetration: float, rate: float) -> float:
        """Return the push in newtons."""


@dataclass(frozen=True, kw_only=True)
class ElastoGap:
    """A spring and damper that act only while two bodies overlap, as in Modelica's `ElastoGap`."""

    c: float = 1e4  # N/m^n
    d: float = 20.0  # N s/m
    n: float = 1.0

    def __post_init__(self) -> None:
        checks.store(self, "c", checks.positive, "stiffness in N/m^n")
        checks.store(self, "d", checks.not_negative, "damping in N s/m")
        checks.store(self, "n", partial(checks.at_least, 1), "exponent")

    def force(self, penetration: float, rate: float) -> float:
        """Return the push between the bodies in newtons, which is never negative."""
        if penetration <= 0:
            return 0.0
        spring, damper = self.c * penetration**self.n, self.d * rate
        # Capping the damper at the spring force keeps the contact from jumping or sticking.
        if damper > spring:
            return 2 * spring
        return 0.0 if damper < -spring else spring + damper


@dataclass(frozen=True, kw_only=True)
class Restitution:
    """An ideal floor, from which a ball leaves at once with `e` times the speed it arrived at."""

    e: float = 0.7

    def __post_init__(self) -> None:
        checks.store(self, "e", partial(checks.between, 0, 1))
