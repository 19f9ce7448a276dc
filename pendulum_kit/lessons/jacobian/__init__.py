"""What lesson 03's notebook uses. θ1 is from the +x axis, and θ2 is from link 1."""

from pendulum_kit import Formulas
from pendulum_kit.lessons.common import arm_drawing as arm
from pendulum_kit.lessons.jacobian.scenes import (
    animation,
    arrows,
    columns,
    diagram,
    ellipse,
    opening,
    opposite_turns,
)

__all__ = [
    "Formulas",
    "animation",
    "arrows",
    "columns",
    "diagram",
    "ellipse",
    "opening",
    "opposite_turns",
]

sliders = {
    "m1": arm.mass(2),
    "L1": arm.length(1),
    "theta1": arm.angle(70),
    "m2": arm.mass(1),
    "L2": arm.length(0.8),
    "theta2": arm.angle(-90),
    "omega1": arm.rate(30),
    "omega2": arm.rate(60),
}
joint_sliders = {name: sliders[name] for name in ("theta1", "theta2", "omega1", "omega2")}
pose_sliders = {name: sliders[name] for name in ("theta1", "theta2", "L1", "L2")}
