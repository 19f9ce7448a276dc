"""Pendulum Kit: the helpers behind an interactive mechanics workbook.

The names below are the public interface. Units are SI, and angles are radians.
"""

from pendulum_kit.display.explore import explore, figure, show
from pendulum_kit.display.slider import Slider
from pendulum_kit.mechanics.system import System
from pendulum_kit.scene.scene import Scene
from pendulum_kit.scene.shape import Shape

__all__ = [
    "Scene",
    "Shape",
    "Slider",
    "System",
    "explore",
    "figure",
    "show",
]
