"""Lesson 07: the parts from which its machine is built, and its pictures and sliders."""

from .laws import Laws
from .rail import Rail, arc, straight
from .run import Run
from .scenes import *
from .stages import Bell, Custom, Pendulum, Plate
from .story import timeline, verdict
