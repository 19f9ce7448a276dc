"""Lesson 11: a real pendulum, filmed, followed and fitted."""

from pendulum_kit.lessons.real_pendulum.recordings import (
    PRACTICE_BOB,
    is_video,
    practice_double,
    practice_table,
    practice_video,
)
from pendulum_kit.lessons.real_pendulum.scenes import (
    circle,
    comparison,
    double_comparison,
    first_column,
    free_body,
    measured_angles,
    opening,
    residuals,
    set_up,
    sliders,
    valleys,
)
from pendulum_kit.lessons.real_pendulum.timing import stopwatch

__all__ = [
    "PRACTICE_BOB",
    "circle",
    "comparison",
    "double_comparison",
    "first_column",
    "free_body",
    "is_video",
    "measured_angles",
    "opening",
    "practice_double",
    "practice_table",
    "practice_video",
    "residuals",
    "set_up",
    "sliders",
    "stopwatch",
    "valleys",
]
