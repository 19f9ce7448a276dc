"""Lesson 11: a real pendulum, recorded and fitted."""

from .recordings import PRACTICE_BOB, is_video, practice_double, practice_table, practice_video
from .scenes import *
from .swing import check_g, free_swing
from .timing import stopwatch
