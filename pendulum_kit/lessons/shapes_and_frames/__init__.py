"""What lesson 04's notebook uses. θ1 is from the x axis, and θ2 from bar 1."""

from pendulum_kit import Slider
from pendulum_kit.lessons.common import sliders as shared
from pendulum_kit.lessons.common.rotations import numerical
from pendulum_kit.lessons.shapes_and_frames.diagrams import diagram, frames, free_bodies
from pendulum_kit.lessons.shapes_and_frames.example import EXAMPLE, MODELICA
from pendulum_kit.lessons.shapes_and_frames.part import bracket_file
from pendulum_kit.lessons.shapes_and_frames.scenes import (
    animation,
    directions,
    gallery,
    opening,
    placement,
    two_orders,
)

__all__ = [
    "MODELICA",
    "animation",
    "bracket_file",
    "diagram",
    "directions",
    "frames",
    "free_bodies",
    "gallery",
    "numerical",
    "opening",
    "placement",
    "two_orders",
]

_MASS = Slider(value=EXAMPLE["m1"], min=1, max=30, step=0.01, unit="kg")
sliders = {
    "m1": _MASS,
    "L1": shared.length(EXAMPLE["L1"]),
    "theta1": shared.angle(0),
    "m2": _MASS,
    "L2": shared.length(EXAMPLE["L2"]),
    "theta2": shared.angle(0),
    "d": Slider(value=EXAMPLE["d"], min=0, max=2, unit="N m s/rad"),
}
place_sliders = {
    "r_x": Slider(value=2.5, min=-3, max=3, step=0.1, unit="m", label="r, x"),
    "r_y": Slider(value=1.5, min=0, max=3, step=0.1, unit="m", label="r, y"),
    "shape_x": Slider(value=0.4, min=-1.5, max=1.5, step=0.1, unit="m", label="r_shape, x′"),
    "shape_y": Slider(value=0.8, min=-1.5, max=1.5, step=0.1, unit="m", label="r_shape, y′"),
}
direction_sliders = {
    name: Slider(value=0, min=-2, max=2, step=0.05, label=name)
    for name in ("length_y", "width_x", "width_y")
}
order_sliders = {
    "a": Slider(value=90, min=-180, max=180, unit="°", label="a, about x"),
    "b": Slider(value=90, min=-180, max=180, unit="°", label="b, about y"),
}
