"""Lesson 05: Lagrange's method, normal modes and chaos, on the double pendulum."""

from pendulum_kit.lessons.chaos.flips import FlipMap
from pendulum_kit.lessons.chaos.many import release
from pendulum_kit.lessons.chaos.scenes import (
    diagram,
    fan,
    fan_sliders,
    flip_map,
    mode_sliders,
    modes,
    opening,
    separations,
    trust,
)

__all__ = [
    "FlipMap",
    "diagram",
    "fan",
    "fan_sliders",
    "flip_map",
    "mode_sliders",
    "modes",
    "opening",
    "release",
    "separations",
    "trust",
]
