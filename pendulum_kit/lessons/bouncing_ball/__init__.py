"""Lesson 02: the bouncing ball. Heights are of the ball's centre, and up is positive."""

from pendulum_kit.lessons.bouncing_ball.contact import *  # noqa: F403
from pendulum_kit.lessons.bouncing_ball.model import *  # noqa: F403
from pendulum_kit.lessons.bouncing_ball.scenes import *  # noqa: F403
