"""Lesson 10: rotating frames, a tossed book and a spinning top."""

from . import sliders
from .diagrams import bead_diagram, book_diagram, frame_diagram, top_diagram
from .ghosts import opening
from .scenes import spinning_top, tossed_book, two_views
