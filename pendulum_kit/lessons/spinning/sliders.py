"""The sliders of each of lesson 10's experiments."""

from pendulum_kit import Slider
from pendulum_kit.lessons.common import sliders as shared

BOOK = {"m": 0.5, "a": 0.24, "b": 0.16, "c": 0.04}
WHEEL = {"m": 2, "L": 0.15, "rho": 0.2}

opening = {
    "s": Slider(value=40, min=-40, max=40, step=1, unit="rad/s", label="spin"),
    "theta": Slider(value=60, min=10, max=170, unit="°", label="tilt"),
    "L": Slider(value=WHEEL["L"], min=0.05, max=0.3, step=0.01, unit="m"),
}
bead = {
    "m": shared.mass(0.2),
    "L": Slider(value=1, min=0.5, max=2, unit="m"),
    "Omega": Slider(value=1.5, min=-3, max=3, step=0.1, unit="rad/s", label="Ω"),
    "r": Slider(value=0.2, min=0, max=0.45, step=0.01, unit="m", label="start r"),
    "r_dot": Slider(value=0, min=-2, max=2, step=0.01, unit="m/s", label="start ṙ"),
}
book = {
    **{edge: Slider(value=BOOK[edge], min=0.02, max=0.3, step=0.01, unit="m") for edge in "abc"},
    "omega1": shared.rate(0.1),
    "omega2": shared.rate(6),
    "omega3": shared.rate(0.1),
    "m": shared.mass(BOOK["m"]),
    "lean": shared.angle(0),
}
top = {
    "theta": Slider(value=60, min=0, max=180, unit="°", label="tilt θ"),
    "s": Slider(value=40, min=-80, max=80, unit="rad/s", label="spin s"),
    "p": Slider(value=0, min=-5, max=5, step=0.01, unit="rad/s", label="start p"),
    "m": shared.mass(WHEEL["m"]),
    "L": Slider(value=WHEEL["L"], min=0.05, max=0.3, step=0.01, unit="m"),
    "rho": Slider(value=WHEEL["rho"], min=0.05, max=0.3, step=0.01, unit="m", label="ρ"),
}
