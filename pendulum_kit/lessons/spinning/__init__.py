"""Lesson 10: turning frames, a tossed book and a spinning top."""

from pendulum_kit.lessons.spinning.diagrams import (
    bead_diagram,
    book_diagram,
    frame_diagram,
    top_diagram,
)
from pendulum_kit.lessons.spinning.ghosts import opening
from pendulum_kit.lessons.spinning.scenes import (
    bead_sliders,
    book_sliders,
    spinning_top,
    top_sliders,
    tossed_book,
    two_views,
)

__all__ = [
    "bead_diagram",
    "bead_sliders",
    "book_diagram",
    "book_sliders",
    "frame_diagram",
    "opening",
    "spinning_top",
    "top_diagram",
    "top_sliders",
    "tossed_book",
    "two_views",
]
