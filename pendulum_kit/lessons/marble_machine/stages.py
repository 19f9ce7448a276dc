"""What the marble can meet, apart from the rail. x is to the right, y is up from the sand.

A `Plate` or a `Custom` stage pushes on the marble with a force. A `Pendulum`, and so a `Bell`, is a
body that collides with the marble and with other pendulums. Places are complex numbers, x + iy.
"""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from pendulum_kit import Shape, checks

from .rail import RADIUS

THICKNESS = 0.012  # m, of a plate
REACH = RADIUS + THICKNESS / 2  # from a plate's midline to the centre of a marble that touches it


@dataclass(frozen=True, kw_only=True, eq=False)
class Plate:
    """A smooth plate with rounded ends, centred on (x, y) and tilted anticlockwise."""

    x: float
    y: float
    length: float = 0.24
    tilt: float = 0.0
    c: float = 1e6  # N/m^n
    d: float = 8.0  # N s/m
    n: float = 1.5
    name: str = "plate"

    def __post_init__(self) -> None:
        checks.store(self, "x y tilt", checks.number)
        checks.store(self, "length", checks.positive, "length in metres")
        checks.store(self, "c", checks.positive, "stiffness in N/m^n")
        checks.store(self, "d", checks.not_negative, "damping in N s/m")
        checks.store(self, "n", partial(checks.at_least, 1), "exponent")

    @cached_property
    def _midline(self) -> tuple[complex, complex, float]:
        return complex(self.x, self.y), cmath.rect(1, self.tilt), self.length / 2

    def offset(self, place: Any) -> Any:
        """Return the step to a place from the nearest point of the plate's midline."""
        centre, along, half = self._midline
        local = (place - centre) / along
        clipped = (abs(local.real + half) - abs(local.real - half)) / 2  # np.clip is slower.
        return (local - clipped) * along

    def penetration(self, place: Any) -> Any:
        return REACH - abs(self.offset(place))


@dataclass(frozen=True, kw_only=True, eq=False)
class Custom:
    """A stage of your own: `force(x, y, vx, vy)` returns (Fx, Fy) on the flying marble.

    `shapes` are drawn with the machine. The force's work counts as a negative loss of energy.
    """

    force: Callable[[float, float, float, float], Any]
    shapes: Sequence[Shape] = ()
    name: str = "new stage"

    def __post_init__(self) -> None:
        if not callable(self.force):
            raise ValueError("force must be a function: pass its name, with no brackets after it")
        self.push(1.0, 0.5, 1.0, 0.0)

    def push(self, x: float, y: float, vx: float, vy: float) -> tuple[float, float]:
        result = self.force(x, y, vx, vy)
        try:
            fx, fy = map(float, result)
        except (TypeError, ValueError):
            raise ValueError(
                "a stage's force must return two numbers (Fx, Fy) everywhere, "
                f"but at x = {x:.3g}, y = {y:.3g} it gave {result!r:.40}"
            ) from None
        return fx, fy


@dataclass(frozen=True, kw_only=True, eq=False)
class Pendulum:
    """A smooth bob that hangs at rest at (x, y). `e` is the restitution when it is struck."""

    x: float
    y: float
    L: float = 0.3
    m: float = 0.05
    e: float = 0.9
    radius: float = 0.03
    name: str = "pendulum"

    def __post_init__(self) -> None:
        checks.store(self, "x", checks.number)
        checks.store(self, "L radius", checks.positive, "length in metres")
        checks.store(
            self, "y", partial(checks.at_least, 2 * RADIUS + self.radius), "height in metres"
        )
        checks.store(self, "m", checks.positive, "mass in kg")
        checks.store(self, "e", partial(checks.between, 0, 1))

    def place(self, theta: Any) -> Any:
        """Return the bob's centre at an angle from the downward vertical."""
        return self.x + 1j * (self.y + self.L - self.L * np.exp(1j * theta))

    def angles_of_contact(self, points: Any, reach: float) -> Any:
        """Return each angle at which the bob comes within `reach` of one of `points`."""
        offsets = 1j * (points - complex(self.x, self.y + self.L))  # real if below the pivot
        offsets = offsets[abs(abs(offsets) - self.L) < self.radius + reach]
        far = abs(offsets) + 1e-12
        cosine = (self.L**2 + far**2 - (self.radius + reach) ** 2) / (2 * self.L * far)
        spread = np.arccos(cosine.clip(-1, 1))
        return np.append(np.angle(offsets) - spread, np.angle(offsets) + spread)

    def can_reach(self, other: "Pendulum") -> bool:
        """Say whether a large enough swing would strike another bob that hangs at rest."""
        return bool(self.angles_of_contact(np.array([other.place(0)]), other.radius).size)


class Bell(Pendulum):
    """A pendulum that rings when it is struck."""

    @classmethod
    def beside(cls, pendulum: Pendulum, *, rise: float) -> "Bell":
        """Hang a bell where the pendulum's bob touches it on rising by `rise` metres."""
        rise = checks.between(0, pendulum.L, "rise, in metres,", rise)
        theta, radius = math.acos(1 - rise / pendulum.L), 0.045
        centre = pendulum.place(theta) + (pendulum.radius + radius) * np.exp(1j * theta)
        return cls(x=centre.real, y=centre.imag, L=0.11, m=0.06, e=0.7, radius=radius, name="bell")


Stage = Plate | Custom | Pendulum
