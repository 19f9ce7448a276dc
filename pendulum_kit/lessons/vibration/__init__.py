"""Lesson 08: vibration and resonance."""

from . import sliders
from .diagrams import absorber_diagram, diagram, force_triangle, opening, record, road_diagram
from .scenes import absorbed, decay, forced, hammered, leaning, resonance, ride
