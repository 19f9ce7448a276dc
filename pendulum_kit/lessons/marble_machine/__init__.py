"""Lesson 07: the parts from which its machine is built, and its pictures and sliders."""

from pendulum_kit.lessons.marble_machine.laws import Laws
from pendulum_kit.lessons.marble_machine.rail import Rail, arc, straight
from pendulum_kit.lessons.marble_machine.run import Run
from pendulum_kit.lessons.marble_machine.scenes import (
    animation,
    defaults,
    diagram,
    example,
    free_body,
    loop_animation,
    loop_sliders,
    oblique_blow,
    opening,
    sliders,
)
from pendulum_kit.lessons.marble_machine.stages import Bell, Custom, Pendulum, Plate
from pendulum_kit.lessons.marble_machine.story import timeline, verdict

__all__ = [
    "Bell", "Custom", "Laws", "Pendulum", "Plate", "Rail", "Run", "animation", "arc", "defaults",
    "diagram", "example", "free_body", "loop_animation", "loop_sliders", "oblique_blow",
    "opening", "sliders", "straight", "timeline", "verdict",
]  # fmt: skip
