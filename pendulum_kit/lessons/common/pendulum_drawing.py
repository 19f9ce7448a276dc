"""What the lessons' diagrams share. A pendulum's angles are from the downward vertical."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Scene

Values = Mapping[str, float]

DOWN = -np.pi / 2  # The direction from which a pendulum's angles are measured.
EXAMPLE = {"m1": 2.0, "m2": 1.0, "L1": 1.0, "L2": 1.5, "g": 9.8}
START = {"theta1": np.pi / 6, "theta2": np.pi / 4}


def towards(angle: Any) -> Any:
    """Return the unit vector at an angle from the +x axis, as formulas if the angle is one."""
    if isinstance(angle, sp.Expr):
        return sp.Matrix([sp.cos(angle), sp.sin(angle)])
    return np.array([np.cos(angle), np.sin(angle)])


def along(angle: Any) -> Any:
    """Return the unit vector that points down a rod. `towards(angle)` points across the rod."""
    return towards(angle + DOWN)


def mark_angle(scene: Scene, at: Any, zero: float, angle: Any, radius: float, **style: str) -> None:
    """Mark an angle with an arc, from a dashed line in the direction `zero`."""
    (x, y), (right, up) = at, 1.6 * radius * towards(zero)
    scene.line(at, (x + right, y + up), color="grey", width=1, dashed=True)
    scene.angle(at, zero, zero + angle, radius=radius, **style)


def draw_rod(
    scene: Scene, top: Any, length: Any, angle: Any, labels: Any, width: float = 3, **arc: Any
) -> np.ndarray:
    """Draw a rod with `labels` for its length and its angle, and return its lower end."""
    end = np.add(top, [*length * along(angle)])
    mark_angle(scene, top, DOWN, angle, label=labels[1], **arc)
    scene.line(top, end, color="grey", width=width, label=labels[0])
    return end
