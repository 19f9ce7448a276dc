"""Lesson 02: the bouncing ball. Heights are of the ball's centre, and up is positive."""

from pendulum_kit.lessons.bouncing_ball.contact import *
from pendulum_kit.lessons.bouncing_ball.model import *
from pendulum_kit.lessons.bouncing_ball.scenes import *
