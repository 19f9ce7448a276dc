"""Lesson 06's sliders."""

from collections.abc import Iterable
from typing import Any

from ipywidgets import Dropdown

from pendulum_kit import Slider
from pendulum_kit.lessons.common.arm_drawing import angle, length, mass

target_sliders = {
    "X": Slider(value=1.1, min=-4, max=4, step=0.01, unit="m"),
    "Y": Slider(value=0.6, min=-4, max=4, step=0.01, unit="m"),
    "L1": length(1),
    "L2": length(0.8),
}
push_sliders = {"m1": mass(0), "L1": length(1), "theta1": angle(50)}
push_sliders |= {"m2": mass(0), "L2": length(0.8), "theta2": angle(-70)}
push_sliders |= {"push": Slider(value=30, min=0, max=100, unit="N")}


def curve_sliders(curves: Iterable[str], chosen: int = 1, metres: float = 0.7) -> dict[str, Any]:
    names = list(curves)
    menu = Dropdown(options=names, index=min(chosen, len(names) - 1), description="curve")
    size = Slider(value=metres, min=0.05, max=1.5, step=0.01, unit="m")
    start = {"theta1": angle(50), "theta2": angle(-120)}
    return {"curve": menu, **start, "size": size, "L1": length(1), "L2": length(0.8)}


def damping_sliders(curves: Iterable[str]) -> dict[str, Any]:
    damping = Slider(value=0.1, min=0.003, max=1, unit="m", label="λ", log=True)
    return curve_sliders(curves, 0, 0.88) | {"damping": damping}
