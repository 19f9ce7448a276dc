"""Lesson 01: the double pendulum, from free-body diagrams to its motion."""

from pendulum_kit.lessons.double_pendulum.scenes import (
    animation,
    diagram,
    directions,
    drag_sliders,
    free_bodies,
    opening,
    sliders,
    state_plot,
)

__all__ = [
    "animation",
    "diagram",
    "directions",
    "drag_sliders",
    "free_bodies",
    "opening",
    "sliders",
    "state_plot",
]
