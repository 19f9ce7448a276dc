"""Lesson 09: the slider-crank, the four-bar, an engine with a flywheel, and dry friction."""

from pendulum_kit.lessons.linkages import sliders
from pendulum_kit.lessons.linkages.blocks import belt, slope, spring
from pendulum_kit.lessons.linkages.diagrams import (
    block_diagram,
    four_bar_diagram,
    free_bodies,
    opening,
    slider_crank_diagram,
)
from pendulum_kit.lessons.linkages.scenes import drive, engine, four_bar, slider_crank

__all__ = [
    "belt",
    "block_diagram",
    "drive",
    "engine",
    "four_bar",
    "four_bar_diagram",
    "free_bodies",
    "opening",
    "slider_crank",
    "slider_crank_diagram",
    "sliders",
    "slope",
    "spring",
]
