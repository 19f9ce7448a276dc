"""What lesson 06's notebook uses. The angles are those of lesson 03."""

from collections.abc import Iterable

from ipywidgets import Dropdown, ValueWidget

from pendulum_kit import Formulas, Slider
from pendulum_kit.lessons.common import arm_drawing as arm
from pendulum_kit.lessons.steering.control import Controller
from pendulum_kit.lessons.steering.scenes import (
    comparison,
    diagram,
    drawing,
    opening,
    price,
    pushing,
    reaching,
)

__all__ = [
    "Controller",
    "Formulas",
    "comparison",
    "diagram",
    "drawing",
    "opening",
    "price",
    "pushing",
    "reaching",
]

_LENGTHS = {"L1": arm.length(1), "L2": arm.length(0.8)}
_START = {"theta1": arm.angle(50), "theta2": arm.angle(-120)}

target_sliders = {
    "X": Slider(value=1.1, min=-4, max=4, step=0.01, unit="m"),
    "Y": Slider(value=0.6, min=-4, max=4, step=0.01, unit="m"),
    **_LENGTHS,
}
push_sliders = {
    "m1": arm.mass(0),
    "L1": arm.length(1),
    "theta1": arm.angle(50),
    "m2": arm.mass(0),
    "L2": arm.length(0.8),
    "theta2": arm.angle(-70),
    "push": Slider(value=30, min=0, max=100, unit="N"),
}


def _size(metres: float) -> Slider:
    return Slider(value=metres, min=0.05, max=1.5, step=0.01, unit="m")


def _menu(curves: Iterable[str], index: int) -> Dropdown:
    names = list(curves)
    chosen = names[min(index, len(names) - 1)]
    return Dropdown(options=names, value=chosen, description="curve", layout={"width": "auto"})


def curve_sliders(curves: Iterable[str]) -> dict[str, Slider | ValueWidget]:
    return {"curve": _menu(curves, 1), **_START, "size": _size(0.7), **_LENGTHS}


def damping_sliders(curves: Iterable[str]) -> dict[str, Slider | ValueWidget]:
    damping = Slider(value=0.1, min=0.003, max=1, unit="m", label="λ", log=True)
    menu = _menu(curves, 0)
    return {"curve": menu, **_START, "size": _size(0.88), **_LENGTHS, "damping": damping}
