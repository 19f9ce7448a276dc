"""Lesson 08: vibration and resonance."""

from pendulum_kit.lessons.vibration import sliders
from pendulum_kit.lessons.vibration.diagrams import (
    absorber_diagram,
    diagram,
    force_triangle,
    opening,
    record,
    road_diagram,
)
from pendulum_kit.lessons.vibration.scenes import (
    absorbed,
    decay,
    forced,
    hammered,
    leaning,
    resonance,
    ride,
)

__all__ = [
    "absorbed",
    "absorber_diagram",
    "decay",
    "diagram",
    "force_triangle",
    "forced",
    "hammered",
    "leaning",
    "opening",
    "record",
    "resonance",
    "ride",
    "road_diagram",
    "sliders",
]
