"""Lesson 01: the double pendulum, from free-body diagrams to its motion."""

from pendulum_kit.lessons.double_pendulum.scenes import *
