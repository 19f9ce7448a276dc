"""Lesson 05: Lagrange's method, normal modes and chaos, on the double pendulum."""

from pendulum_kit.lessons.chaos.flips import FlipMap
from pendulum_kit.lessons.chaos.map_scene import flip_map
from pendulum_kit.lessons.chaos.scenes import *
