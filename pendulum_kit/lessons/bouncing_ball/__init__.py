"""Lesson 02: the bouncing ball. Heights are of the ball's centre, and up is positive."""

from pendulum_kit.lessons.bouncing_ball.model import Ball, Floor
from pendulum_kit.lessons.bouncing_ball.scenes import *
