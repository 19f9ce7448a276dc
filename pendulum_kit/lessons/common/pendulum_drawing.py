"""What the lessons' diagrams share. A pendulum's angles are from the downward vertical."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pendulum_kit import Scene

Values = Mapping[str, float]

DOWN = -np.pi / 2  # The direction from which a pendulum's angles are measured.
EXAMPLE = {"m1": 2.0, "m2": 1.0, "L1": 1.0, "L2": 1.5, "g": 9.8}
START = {"theta1": np.pi / 6, "theta2": np.pi / 4}


def along(angle: ArrayLike) -> np.ndarray:
    """Return the unit vector that points down a rod."""
    return np.array([np.sin(angle), -np.cos(angle)])


def across(angle: float | np.ndarray) -> np.ndarray:
    """Return the unit vector at right angles to a rod, in the direction of growing angle."""
    return np.array([np.cos(angle), np.sin(angle)])


def mark_angle(scene: Scene, at: Any, zero: float, angle: Any, radius: float, **style: str) -> None:
    """Mark an angle with an arc, from a dashed line in the direction `zero`."""
    (x, y), (right, up) = at, 1.6 * radius * across(zero)
    scene.line(at, (x + right, y + up), color="grey", width=1, dashed=True)
    scene.angle(at, zero, zero + angle, radius=radius, **style)
