"""Lesson 09: the slider-crank, the four-bar, an engine with a flywheel, and dry friction."""

from . import sliders
from .blocks import belt, slope, spring
from .diagrams import block_diagram, four_bar_diagram, free_bodies, opening, slider_crank_diagram
from .scenes import drive, engine, four_bar, slider_crank
