"""Lesson 04: shapes, frames and solid bodies. θ1 is from the x axis, and θ2 from bar 1."""

from pendulum_kit.lessons.common.rotations import numerical
from pendulum_kit.lessons.shapes_and_frames.diagrams import diagram, frames, free_bodies
from pendulum_kit.lessons.shapes_and_frames.example import MODELICA
from pendulum_kit.lessons.shapes_and_frames.part import bracket_file
from pendulum_kit.lessons.shapes_and_frames.scenes import *
