"""Lesson 09: the slider-crank, the four-bar, an engine with a flywheel, and dry friction."""

from pendulum_kit.lessons.linkages.blocks import (
    belt,
    belt_sliders,
    slope,
    slope_sliders,
    spring,
    spring_sliders,
)
from pendulum_kit.lessons.linkages.diagrams import (
    block_diagram,
    four_bar_diagram,
    free_bodies,
    opening,
    slider_crank_diagram,
)
from pendulum_kit.lessons.linkages.scenes import (
    crank_sliders,
    drive,
    engine,
    engine_sliders,
    four_bar,
    four_bar_sliders,
    slider_crank,
)

__all__ = [
    "belt",
    "belt_sliders",
    "block_diagram",
    "crank_sliders",
    "drive",
    "engine",
    "engine_sliders",
    "four_bar",
    "four_bar_diagram",
    "four_bar_sliders",
    "free_bodies",
    "opening",
    "slider_crank",
    "slider_crank_diagram",
    "slope",
    "slope_sliders",
    "spring",
    "spring_sliders",
]
