"""The sliders that several lessons share, so that a quantity has one range throughout."""

from pendulum_kit import Slider


def mass(value: float) -> Slider:
    return Slider(value=value, min=0.1, max=10, unit="kg", log=True)


def length(value: float) -> Slider:
    return Slider(value=value, min=0.1, max=3, unit="m")


def angle(degrees: float) -> Slider:
    return Slider(value=degrees, min=-180, max=180, unit="°")


def rate(value: float) -> Slider:
    return Slider(value=value, min=-10, max=10, unit="rad/s")


def gravity(value: float = 9.8) -> Slider:
    return Slider(value=value, min=1.6, max=25, unit="m/s²")
