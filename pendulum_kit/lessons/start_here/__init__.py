"""Lesson 00: a simple pendulum, on which a student learns how the workbook works."""

from pendulum_kit.lessons.start_here.scenes import *
