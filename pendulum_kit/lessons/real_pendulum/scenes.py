"""Lesson 11's diagrams, scenes and sliders. What was measured is orange, and a model is blue."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from statistics import median_high

import numpy as np
import sympy as sp

from pendulum_kit import Motion, Scene, Slider
from pendulum_kit.lessons.common.pendulum_drawing import along, draw_rod, towards

from .columns import Data
from .recordings import LENGTH, G, omega, pendulum, true_swing
from .timing import CAMERA, between_frames

AGREEMENT = 5  # degrees: a prediction with a larger residual has failed
_K, _BETA = sp.symbols("k beta")

sliders = {
    "L": Slider(value=0.7, min=0.1, max=2, step=0.002, unit="m"),
    "theta": Slider(value=50, min=-180, max=180, unit="°"),
    "b": Slider(value=0.01, min=0, max=0.1, step=0.001, unit="N s/m"),
    "m": Slider(value=0.1, min=0.01, max=1, unit="kg", log=True),
}


def opening(L: float = LENGTH, theta: float = 0.87, b: float = 0.01, m: float = 0.1) -> Scene:
    times = np.arange(0, 10, 1 / 30)
    angles = true_swing().at(times).theta + np.random.default_rng(0).normal(0, 0.002, len(times))
    run = pendulum(_K, _BETA * omega).simulate(k=G / L, beta=b / m, theta=theta, duration=10)
    scene = comparison(run, times, angles, m)
    scene.note("The measurements are simulated. Yours can take their place.")
    return scene


def set_up() -> Scene:
    scene = Scene(
        description="What the camera should see: the pivot at (x0, y0), and the bob at (x, y) on "
        "a circle about it. L runs from the pivot to the bob's centre, at an angle theta from "
        "the downward vertical. A video counts pixels from its top left corner, with y down."
    )
    corner = (-1.35, 0.3)
    scene.line(corner, (1.35, 0.3), (1.35, -1.2), (-1.35, -1.2), corner, color="grey", width=1)
    scene.arrow(corner, (0.4, 0), color="ink")
    scene.arrow(corner, (0, -0.4), color="ink")
    scene.text((-0.95, 0.2), "pixel x")
    scene.text((-1.17, -0.08), "pixel y")
    scene.markers(*along(np.linspace(-0.9, 0.9, 25)), color="orange")
    bob = draw_rod(scene, (0, 0), 1, 0.7, ("L", "θ"), radius=0.4, color="blue")
    scene.dot((0, 0), label="pivot (x₀, y₀)")
    scene.ball(bob, 0.06, color="orange")
    scene.text(bob + np.array([0.2, -0.1]), "bob (x, y)", color="orange")
    return scene


def free_body() -> Scene:
    scene = Scene(
        description="Free-body diagram of the bob, moving towards larger angles. The tension is "
        "along the string, the weight is downwards, and friction is against the velocity."
    )
    theta = 0.6
    bob = draw_rod(scene, (0, 0), 1.3, theta, ("", "θ"), width=1, radius=0.4, color="blue")
    scene.dot((0, 0))
    scene.arrow(bob, -0.55 * along(theta), label="T")
    scene.arrow(bob, (0, -0.65), color="purple", label="mg")
    scene.arrow(bob, -0.4 * towards(theta), label="friction")
    scene.arrow(bob, 0.55 * towards(theta), color="green", label="v")
    scene.ball(bob, 0.07, color="blue")
    return scene


def first_column(data: Data) -> Scene:
    """Plot the first few measured columns of a table against its times."""
    scene = Scene(description="The table's first measured columns against time.")
    for place, name in [(p, n) for p, n in enumerate(data.columns) if n != data.time_column][:3]:
        with suppress(ValueError):  # It is a column of remarks.
            values = data[place]
            plot = scene.plot(name, {}, x=data.t, x_label="t (s)")
            plot.markers(data.t, values, color="orange", size=1.5)
    return scene


def circle(x: np.ndarray, y: np.ndarray, x0: float, y0: float) -> Scene:
    """Draw the bob's places, with y up, on the circle about the pivot that was found."""
    distances = np.hypot(x - x0, y - y0)
    radius, angles = distances.mean(), np.arctan2(x - x0, y0 - y)
    if distances.std() > 0.04 * np.ptp(x):
        raise ValueError(f"These positions do not lie on a circle below a pivot. {CAMERA}")
    arc = along(np.linspace(angles.min() - 0.15, angles.max() + 0.15, 60))
    scene = Scene(description="The bob's place in each frame, on an arc about the fitted pivot.")
    scene.markers((x - x0) / radius, (y - y0) / radius, color="orange", size=2)
    scene.line((0, 0), *arc.T, (0, 0), color="blue", width=1)
    scene.dot((0, 0), label="pivot (x₀, y₀)")
    scene.note(f"Radius {radius:.4g}, and RMS residual {distances.std():.2g}, in the file's units.")
    return scene


def measured_angles(times: np.ndarray, angles: np.ndarray) -> Scene:
    scene = Scene(description="The measured angle against time, one dot for each frame.")
    plot = scene.plot("Angle", {}, x=times, x_label="t (s)", unit="°")
    plot.markers(times, np.degrees(angles), color="orange", size=1.5, label="measured")
    return scene


def comparison(run: Motion, times: np.ndarray, angles: np.ndarray, m: float = 0.1) -> Scene:
    """Swing a model beside the measured pendulum, over the measured points."""
    times, angles = times[times <= run.t[-1]], angles[times <= run.t[-1]]
    scene = Scene(
        t=run.t,
        description="The model's pendulum in blue swings beside the measured one in orange. "
        "Plots show both angles against time, and the difference between them.",
    )
    real, model = along(between_frames(run.t, times, angles)), along(run.theta)
    scene.line((0, 0), real, color="orange", width=1)
    scene.ball(real, 0.085, color="orange")
    scene.line((0, 0), model, color="blue", width=1.5)
    scene.ball(model, 0.073 * m ** (1 / 6), color="blue")  # never hiding the measured bob
    scene.dot((0, 0))
    plot = scene.plot("Angle", {"model": np.degrees(run.theta)}, unit="°", colors=["blue"])
    plot.markers(times, np.degrees(angles), color="orange", size=2.2, label="measured")
    misses = np.degrees(angles - np.interp(times, run.t, run.theta))
    scene.plot("Residual: measured − model", {}, unit="°").markers(times, misses, size=1.2)
    scene.readout("RMS residual", _rms(misses), unit="°")
    scene.note("Both strings are drawn 1 m long.")
    return scene


def valleys(ks: np.ndarray, runs: Sequence[Motion], times: np.ndarray, angles: np.ndarray) -> Scene:
    """Plot the RMS residual against k, over the first 2 s and over the whole recording."""
    misses = np.degrees([angles - np.interp(times, run.t, run.theta) for run in runs])
    curves = {"first 2 s": _rms(misses[:, times <= 2]), f"all {times[-1]:.0f} s": _rms(misses)}
    scene = Scene(
        description="The RMS residual against k. Over 2 s it has one wide valley. Over the whole "
        "recording it has one narrow valley, with shallow minima on both sides."
    )
    scene.plot("RMS residual", curves, x=ks, x_label="k (1/s²)", unit="°", colors=["green", "blue"])
    return scene


def residuals(times: np.ndarray, misses: Mapping[str, np.ndarray], cut: float) -> Scene:
    """Plot each law's residuals, which are a prediction from the time `cut` on."""
    scene = Scene(
        description="The residuals of each friction law against time. A dashed line divides the "
        "part that was fitted from the part that is predicted."
    )
    curves = {name: np.degrees(miss) for name, miss in misses.items()}
    # The axis suits the better laws, so the curve of the worst one may leave the plot.
    top = 1.05 * median_high(np.abs(curve).max() for curve in curves.values())
    plot = scene.plot("Residual", curves, x=times, x_label="t (s)", unit="°", limits=(-top, top))
    plot.line((cut, -top), (cut, top), color="grey", width=1, dashed=True)
    for name, curve in curves.items():
        fitted, unseen = _rms(curve[times < cut]), _rms(curve[times >= cut])
        scene.note(f"{name.capitalize()}: RMS {fitted:.2f}° fitted, {unseen:.2f}° unseen.")
    return scene


def double_comparison(
    run: Motion, times: np.ndarray, theta1: np.ndarray, theta2: np.ndarray
) -> Scene:
    """Swing a predicted double pendulum beside the measured one, and say how long they agree."""
    scene = Scene(
        t=run.t,
        speed=0.5,
        description="The predicted double pendulum in blue swings over the measured one in orange, "
        "beside plots of the lower bar's angle and of the larger of the two residuals.",
    )
    real = [between_frames(run.t, times, angles) for angles in (theta1, theta2)]
    predicted = run.theta1, run.theta2
    for (upper, lower), colour, width in (real, "orange", 9), (predicted, "blue", 3):
        scene.line((0, 0), along(upper), along(upper) + along(lower), color=colour, width=width)
    scene.dot((0, 0))
    plot = scene.plot("θ₂", {"predicted": np.degrees(run.theta2)}, unit="°", colors=["blue"])
    plot.markers(times, np.degrees(theta2), color="orange", size=1, label="measured")
    then = run.at(times)
    miss = np.degrees(np.fmax(abs(theta1 - then.theta1), abs(theta2 - then.theta2)))
    plot = scene.plot("Larger residual", {f"{AGREEMENT}°": AGREEMENT}, unit="°", log=True)
    plot.markers(times, miss.clip(min=0.01), size=1)
    beyond = times[miss > AGREEMENT]
    lasts = f"for {beyond[0]:.1f} s" if beyond.size else f"for all {times[-1]:.1f} s"
    scene.note(f"Both angles stay within {AGREEMENT}° of the measurements {lasts}.")
    scene.note("Only the angles are to scale: each bar is drawn 1 m long.")
    return scene


def _rms(values: np.ndarray) -> np.ndarray:
    return np.sqrt(np.mean(values**2, axis=-1))
