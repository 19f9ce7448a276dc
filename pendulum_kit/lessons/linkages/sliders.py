"""The sliders of each of lesson 09's experiments."""

from pendulum_kit import Slider
from pendulum_kit.lessons.common.sliders import ranged

_link, _start = ranged(0.2, 2, "m", step=0.05), ranged(-180, 180, "°", label="start θ₁")


def _block(static: float, kinetic: float) -> dict[str, Slider]:
    return {
        "mu_s": Slider(value=static, min=0.05, max=1, step=0.01, label="μs"),
        "mu_k": Slider(value=kinetic, min=0.05, max=1, step=0.01, label="μk"),
        "m": Slider(value=1, min=0.5, max=5, unit="kg", log=True),
    }


opening = {
    "crank": Slider(value=0.4, min=0.2, max=0.55, step=0.01, unit="m"),
    "rod": Slider(value=1.2, min=0.6, max=1.5, step=0.01, unit="m"),
    "ground": Slider(value=0.8, min=0.6, max=1.4, step=0.01, unit="m"),
}
crank = {
    "L1": Slider(value=0.2, min=0.1, max=0.5, step=0.01, unit="m"),
    "L2": Slider(value=0.4, min=0.1, max=1, step=0.01, unit="m"),
    "theta1": _start(40),
}
four_bar = {"L1": _link(0.4), "L2": _link(1.1), "L3": _link(0.8), "L4": _link(1)} | {
    "theta1": _start(60),
    "along": Slider(value=0.5, min=-1, max=2, step=0.05),
    "out": Slider(value=0.4, min=-1, max=1, step=0.05),
}
engine = {
    "M": Slider(value=30, min=0.5, max=100, unit="kg", log=True),
    "m": Slider(value=2, min=0.5, max=5, unit="kg", log=True),
    "F": Slider(value=100, min=50, max=150, unit="N"),
    "L1": Slider(value=0.2, min=0.1, max=0.25, step=0.005, unit="m"),
    "L2": Slider(value=0.6, min=0.35, max=1, step=0.01, unit="m"),
    "theta1": _start(60),
}
slope = {"alpha": Slider(value=20, min=0, max=60, step=1, unit="°")} | _block(0.5, 0.3)
spring = {
    "x": Slider(value=0.21, min=0, max=0.3, step=0.01, unit="m", label="start x"),
    "k": Slider(value=98, min=10, max=150, unit="N/m"),
} | _block(0.25, 0.2)
belt = {
    "u": Slider(value=0.2, min=0.05, max=1, step=0.01, unit="m/s"),
    "k": Slider(value=20, min=10, max=100, unit="N/m"),
} | _block(0.5, 0.3)
