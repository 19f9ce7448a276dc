"""Lesson 10: turning frames, a tossed book and a spinning top."""

from pendulum_kit.lessons.spinning import sliders
from pendulum_kit.lessons.spinning.diagrams import (
    bead_diagram,
    book_diagram,
    frame_diagram,
    top_diagram,
)
from pendulum_kit.lessons.spinning.ghosts import opening
from pendulum_kit.lessons.spinning.scenes import spinning_top, tossed_book, two_views

__all__ = [
    "bead_diagram",
    "book_diagram",
    "frame_diagram",
    "opening",
    "sliders",
    "spinning_top",
    "top_diagram",
    "tossed_book",
    "two_views",
]
