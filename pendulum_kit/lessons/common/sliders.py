"""The sliders that several lessons share, so that a quantity has one range throughout."""

from collections.abc import Callable
from typing import Any

from pendulum_kit import Slider


def ranged(low: float, high: float, unit: str, **options: Any) -> Callable[[float], Slider]:
    """Return a function that makes a slider with this range from its starting value."""
    return lambda value: Slider(value=value, min=low, max=high, unit=unit, **options)


mass = ranged(0.1, 10, "kg", log=True)
length = ranged(0.1, 3, "m")
angle = ranged(-180, 180, "°")
rate = ranged(-10, 10, "rad/s")
gravity = ranged(1.6, 25, "m/s²")
