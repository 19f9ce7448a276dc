"""Lesson 06: steering the tip of the two-link arm. The angles are those of lesson 03."""

from pendulum_kit.lessons.steering.control import Controller
from pendulum_kit.lessons.steering.scenes import *
