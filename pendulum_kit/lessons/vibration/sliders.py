"""The sliders of each of lesson 08's experiments."""

from pendulum_kit import Slider

_BLOCK = {
    "m": Slider(value=2, min=0.5, max=10, step=0.1, unit="kg"),
    "k": Slider(value=200, min=20, max=500, step=1, unit="N/m"),
    "c": Slider(value=1.6, min=0, max=100, step=0.1, unit="N s/m"),
}
opening = _BLOCK | {"c": Slider(value=1.6, min=0, max=20, step=0.1, unit="N s/m")}
frequency = {"omega": Slider(value=8, min=2, max=20, step=0.05, unit="rad/s")}
release = _BLOCK | {
    "x": Slider(value=0.1, min=-0.2, max=0.2, step=0.01, unit="m", label="x(0)"),
    "v": Slider(value=0, min=-2, max=2, step=0.1, unit="m/s", label="v(0)"),
}
drive = _BLOCK | frequency | {"F": Slider(value=2, min=0.5, max=10, step=0.1, unit="N")}
car = {
    "m": Slider(value=300, min=200, max=600, step=10, unit="kg"),
    "k": Slider(value=20_000, min=10_000, max=50_000, step=500, unit="N/m"),
    "c": Slider(value=1200, min=200, max=5000, step=50, unit="N s/m"),
    "V": Slider(value=5, min=1, max=30, step=0.1, unit="m/s"),
    "wavelength": Slider(value=6, min=5, max=20, step=0.5, unit="m", label="λ"),
}
hammer = _BLOCK | {
    "J": Slider(value=1, min=0.1, max=3, step=0.1, unit="N s"),
    "delay": Slider(value=1, min=0.1, max=1.5, step=0.01, unit="s"),
}
absorber = {
    "m2": Slider(value=0.4, min=0.1, max=2, step=0.05, unit="kg"),
    "k2": Slider(value=20, min=5, max=200, step=1, unit="N/m"),
    "omega": Slider(value=10, min=2, max=20, step=0.05, unit="rad/s"),
}
pendulum = {
    "omega": Slider(value=2.5, min=1.5, max=4.5, step=0.025, unit="rad/s"),
    "theta": Slider(value=0, min=-170, max=170, unit="°", label="θ(0)"),
    "M": Slider(value=1.5, min=0.1, max=6, step=0.1, unit="N m"),
    "m": Slider(value=1, min=0.5, max=5, step=0.1, unit="kg"),
    "L": Slider(value=1, min=0.5, max=3, step=0.05, unit="m"),
}
