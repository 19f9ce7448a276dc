"""A planar arm of two massless links, with point masses at the elbow and the tip.

`theta1` is measured from the +x axis, and `theta2` from link 1. The y axis points up.
"""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pendulum_kit import checks

from ..motion import Array


@dataclass(frozen=True, kw_only=True)
class TwoLinkArm:
    """An arm whose shoulder is at the origin. Angles are in radians, as numbers or arrays."""

    L1: float = 1.0  # m
    L2: float = 0.8  # m
    m1: float = 1.0  # kg
    m2: float = 1.0  # kg
    g: float = 9.8  # m/s²

    def __post_init__(self) -> None:
        checks.store(self, "L1 L2", checks.positive, "length in metres")
        checks.store(self, "m1 m2", checks.not_negative, "mass in kilograms")
        checks.store(self, "g", checks.not_negative, "acceleration in m/s²")

    def tip(self, theta1: ArrayLike, theta2: ArrayLike) -> Array:
        """Return the tip's position in metres: `x, y = arm.tip(theta1, theta2)`."""
        link1, link2 = self._links(theta1, theta2)
        return link1 + link2

    def jacobian(self, theta1: ArrayLike, theta2: ArrayLike) -> Array:
        """Return ∂(x, y)/∂(theta1, theta2). Arrays of angles give a stack of 2 × 2 matrices."""
        link1, link2 = self._links(theta1, theta2)
        (x, y), (x2, y2) = link1 + link2, link2
        return np.moveaxis(np.array([[-y, -y2], [x, x2]]), (0, 1), (-2, -1))

    def holding_torques(self, theta1: ArrayLike, theta2: ArrayLike) -> Array:
        """Return the shoulder's and the elbow's torque against gravity, in N m anticlockwise."""
        link1, link2 = self._links(theta1, theta2)
        elbow = self.m2 * self.g * link2[0]
        return np.array([(self.m1 + self.m2) * self.g * link1[0] + elbow, elbow])

    def inverse_kinematics(self, x: float, y: float) -> list[tuple[float, float]]:
        """Return each pose `(theta1, theta2)`, within ±π, that puts the tip at `(x, y)`.

        There are two inside the reachable ring, the one with positive `theta2` first, and one on
        either edge of it.
        """
        x, y = checks.number("x", x), checks.number("y", y)
        distance, inner, outer = math.hypot(x, y), abs(self.L1 - self.L2), self.L1 + self.L2
        rounding = 1e-12 * outer
        if not inner - rounding <= distance <= outer + rounding:
            raise ValueError(
                f"The target ({x:g}, {y:g}) is out of reach, {distance:.12g} m from the shoulder. "
                f"Choose one within the arm's reach of {inner:.12g} to {outer:.12g} m."
            )
        if distance <= rounding:
            raise ValueError(
                "With equal links, infinitely many poses put the tip on the shoulder. "
                f"Choose a target further out, within the arm's reach of {outer:.12g} m."
            )
        if distance >= outer - rounding:
            bends = [0.0]
        elif distance <= inner + rounding:
            bends = [math.pi]
        else:
            # The law of cosines in half-angle form, which keeps its digits near the edges.
            slack = math.sqrt((outer - distance) * (outer + distance))
            spread = math.sqrt((distance - inner) * (distance + inner))
            bends = [2 * math.atan2(slack, spread), -2 * math.atan2(slack, spread)]

        def shoulder(bend: float) -> float:
            lead = math.atan2(self.L2 * math.sin(bend), self.L1 + self.L2 * math.cos(bend))
            return math.remainder(math.atan2(y, x) - lead, math.tau)

        return [(shoulder(bend), bend) for bend in bends]

    def _links(self, theta1: ArrayLike, theta2: ArrayLike) -> tuple[Array, Array]:
        """Return each link as a vector."""
        first, bend = np.broadcast_arrays(_angles("theta1", theta1), _angles("theta2", theta2))
        link1, link2 = (np.array([np.cos(angle), np.sin(angle)]) for angle in (first, first + bend))
        return self.L1 * link1, self.L2 * link2


def _angles(name: str, value: ArrayLike) -> Array:
    with suppress(TypeError, ValueError):
        if np.isfinite(angles := np.asarray(value, dtype=float)).all():
            return angles
    raise ValueError(f"{name} must be a finite angle in radians, or an array, got {value!r}")
