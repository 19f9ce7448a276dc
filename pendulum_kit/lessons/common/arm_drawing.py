"""What lessons 03 and 06 share: the two-link arm's picture, its sliders, and dragging its tip."""

import math
from typing import Any

import numpy as np

from pendulum_kit import Scene, TwoLinkArm
from pendulum_kit.lessons.common.pendulum_drawing import mark_angle, towards
from pendulum_kit.lessons.common.sliders import ranged

ORIGIN = (0.0, 0.0)
LENGTHS = {"L1": 1.0, "L2": 0.8}
_ANGLE_STEP = 0.1  # degrees: fine enough for a dragged tip to stay under the pointer

mass, length = ranged(0, 10, "kg"), ranged(0.1, 2, "m")
angle, rate = ranged(-180, 180, "°", step=_ANGLE_STEP), ranged(-180, 180, "°/s")


def joints(theta1: Any, theta2: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return the elbow and the tip of the kit's own arm, for diagrams and ghosts."""
    elbow = LENGTHS["L1"] * towards(theta1)
    return elbow, elbow + LENGTHS["L2"] * towards(theta1 + theta2)


def stage(reach: float, description: str, t: np.ndarray | None = None) -> Scene:
    """Return a scene framed on all that the arm can reach, so that dragging does not move it."""
    limits = (-1.05 * reach, 1.05 * reach)
    return Scene(t=t, description=description, x_limits=limits, y_limits=limits)


def draw_arm(scene: Scene, elbow: np.ndarray, tip: np.ndarray, color: str = "grey") -> None:
    scene.line(ORIGIN, elbow, tip, color=color, width=6)
    scene.dot(ORIGIN, size=6)
    scene.dot(elbow, size=5, color="blue")
    scene.dot(tip, size=5, color="orange")


def arm_diagram(theta1: float, theta2: float, description: str) -> Scene:
    """Return the arm on its axes, with its lengths and its angles marked."""
    scene, (elbow, tip) = Scene(description=description), joints(theta1, theta2)
    scene.arrow(ORIGIN, (1.1, 0), color="ink", label="x")
    scene.arrow(ORIGIN, (0, 0.6), color="ink", label="y")
    scene.angle(ORIGIN, 0, theta1, radius=0.6, color="blue", label="θ₁")
    mark_angle(scene, elbow, theta1, theta2, 0.25, color="orange", label="θ₂")
    scene.line(ORIGIN, elbow, color="grey", label="L₁")
    scene.line(elbow, tip, color="grey", label="L₂")
    draw_arm(scene, elbow, tip)
    return scene


def draw_ring(scene: Scene, L1: float, L2: float) -> None:
    """Draw the two edges of the ring that the tip can reach."""
    for radius in (abs(L1 - L2), L1 + L2):
        scene.ellipse(ORIGIN, (radius, 0), (0, radius), dashed=True)


def add_tip_handle(scene: Scene, run: Any) -> None:
    """Let the tip's first position be dragged. The elbow stays on its side, and within reach."""
    arm = TwoLinkArm(L1=run.L1, L2=run.L2)
    side = -1 if np.ravel(run.theta2)[0] < 0 else 1

    def angles(x: float, y: float) -> tuple[float, float]:
        nearest = min(max(math.hypot(x, y), abs(arm.L1 - arm.L2), 1e-6), arm.L1 + arm.L2)
        poses = arm.inverse_kinematics(*nearest * towards(math.atan2(y, x)))
        theta1, theta2 = np.degrees(poses[0] if side > 0 else poses[-1]).tolist()
        # Only the sign of θ2 remembers the elbow's side, so a drag stops a step short of straight.
        return theta1, side * max(abs(theta2), _ANGLE_STEP)

    scene.handle(run.tip[:, 0], ("theta1", "theta2"), convert=angles)
