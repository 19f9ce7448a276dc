"""What lesson 02's notebook uses. Heights are of the ball's centre, and up is positive."""

from pendulum_kit import Slider
from pendulum_kit.lessons.bouncing_ball.contact import slow_motion
from pendulum_kit.lessons.bouncing_ball.model import Ball, Floor
from pendulum_kit.lessons.bouncing_ball.scenes import (
    animation,
    animation_3d,
    beside_ideal,
    beside_solver,
    diagram,
    opening,
)
from pendulum_kit.lessons.common import sliders as shared

__all__ = [
    "Ball",
    "Floor",
    "animation",
    "animation_3d",
    "beside_ideal",
    "beside_solver",
    "diagram",
    "opening",
    "slow_motion",
]

sliders = {
    "m": Slider(value=1, min=0.01, max=10, unit="kg", log=True),
    "radius": Slider(value=0.1, min=0.01, max=0.5, step=0.01, unit="m"),
    "g": shared.gravity(),
    "gap": Slider(value=0.9, min=0, max=5, step=0.01, unit="m"),
    "speed": Slider(value=0.7, min=0, max=10, step=0.1, unit="m/s"),
    "angle": Slider(value=0, min=-90, max=90, unit="°"),
    "c": Slider(value=1e4, min=1e3, max=1e9, unit="N/mⁿ", log=True),
    "d": Slider(value=20, min=0, max=1000, step=1, unit="N s/m"),
    "n": Slider(value=1, min=1, max=2, step=0.05),
}
contact_sliders = {
    **{name: sliders[name] for name in ("c", "d", "n", "m")},
    "speed": Slider(value=4.2, min=0.1, max=10, step=0.1, unit="m/s"),
}
solver_sliders = {
    "c": Slider(value=1e8, min=1e3, max=1e9, unit="N/m", log=True),
    "tolerance": Slider(value=1e-3, min=1e-10, max=1e-3, log=True),
}
