"""Lesson 03: the Jacobian of a two-link arm. θ1 is from the +x axis, and θ2 is from link 1."""

from pendulum_kit.lessons.jacobian.scenes import *
