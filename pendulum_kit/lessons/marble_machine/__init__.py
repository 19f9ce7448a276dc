"""Lesson 07: the parts from which its machine is built, and its pictures and sliders."""

from pendulum_kit.lessons.marble_machine.laws import Laws
from pendulum_kit.lessons.marble_machine.rail import Rail, arc, straight
from pendulum_kit.lessons.marble_machine.run import Run
from pendulum_kit.lessons.marble_machine.scenes import *
from pendulum_kit.lessons.marble_machine.stages import Bell, Custom, Pendulum, Plate
from pendulum_kit.lessons.marble_machine.story import timeline, verdict
