"""Lesson 08's experiments. Each draws a run of the page's equations beside the page's formulas."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Formulas, Motion, Scene

from .drawing import CM, DEPTH, TOP, block_scene, draw_absorber, draw_force, travel

Values = Mapping[str, Any]
t, m, L = sp.symbols("t m L")
theta = sp.Function("theta")(t)
_BOB = (L * sp.sin(theta), -L * sp.cos(theta))
_BY_NAME = Formulas()  # It takes a value for each symbol, and can then evaluate any formula.


def evaluate(formula: sp.Expr, values: Values, **changes: Any) -> Any:
    return _BY_NAME(**{**values, **changes}).evaluate(formula)[()]


def _response(scene: Scene, title: str, curves: Values, values: Values, **axes: Any) -> Any:
    """Plot formulas against the driving frequency, with a ring on the last one that sets it."""
    *_, last = curves.values()
    span = np.linspace(2, 20, 361)
    heights = evaluate(last, values, omega=span)
    peaks = np.flatnonzero((heights[1:-1] > heights[:-2]) & (heights[1:-1] >= heights[2:]))
    span = np.union1d(span, np.linspace(span[peaks], span[peaks + 2], 61))  # Peaks can be narrow.
    series = {name: evaluate(each, values, omega=span) for name, each in curves.items()}
    plot = scene.plot(title, series, x=span, x_label="ω (rad/s)", colors=["grey", "blue"], **axes)
    plot.handle((values["omega"], evaluate(last, values)), "omega")
    return plot


def decay(run: Motion) -> Scene:
    size = travel(np.hypot(run.x[0], run.v[0] / run.omega_n[0]))  # the same for any damper
    scene = block_scene(run, "A block on a spring and a damper is released.", size, speed=0.5)
    scene.plot("Displacement", CM * run.x, unit="cm")
    scene.plot("Velocity", run.v, unit="m/s", x=CM * run.x, x_label="x (cm)")
    zeta = run.zeta[0]
    kind = "underdamped" if zeta < 1 else "overdamped"
    kind = "undamped" if zeta == 0 else "critically damped" if f"{zeta:.4g}" == "1" else kind
    scene.note(f"ωₙ = {run.omega_n[0]:.3g} rad/s and ζ = {zeta:.4g}: {kind}.")
    return scene


def _driven_scene(run: Motion) -> Scene:
    scene = block_scene(run, "A force drives a block on a spring and a damper.", travel(run.x))
    draw_force(scene, run.x, run.push / np.abs(run.push).max(), travel(run.x))
    return scene


def forced(run: Motion, values: Values, amplitude: sp.Expr, lag: sp.Expr) -> Scene:
    """Show a driven run, split into the steady state of the formulas and the rest."""
    scene = _driven_scene(run)
    curves = {"x": CM * run.x, "force ÷ k": CM * run.push / values["k"]}
    scene.plot("Displacement", curves, unit="cm", colors=["blue", "red"])
    X, phi = evaluate(amplitude, values), evaluate(lag, values)
    if not X < 1e6:  # Rounding can turn a division by zero into a huge number.
        scene.note("With no damping, at the natural frequency, there is no steady state.")
        return scene
    steady = X * np.cos(values["omega"] * run.t - phi)
    parts = {"steady state": CM * steady, "transient": CM * (run.x - steady)}
    scene.plot("Its two parts", parts, unit="cm", colors=["grey", "orange"])
    scene.note(f"By the formulas, X = {CM * X:.2f} cm and φ = {np.degrees(phi):.0f}°.")
    if values["c"] == 0:
        scene.note("With no damping, the transient never decays.")
    return scene


def resonance(run: Motion, values: Values, formulas: Sequence[sp.Expr], dots: Sequence) -> Scene:
    """Show a run beside the amplitude and lag formulas, and `dots`: frequencies, heights, lags."""
    scene = _driven_scene(run)
    axes = [("Amplitude", "cm", CM), ("Phase lag", "°", 180 / np.pi)]
    for (title, unit, scale), formula, measured in zip(axes, formulas, dots[1:], strict=True):
        plot = _response(scene, title, {"formula": scale * formula}, values, unit=unit)
        plot.markers(dots[0], scale * np.asarray(measured), color="blue", size=2, label="runs")
    scene.readout("x", CM * run.x, unit="cm")
    return scene


def ride(run: Motion, values: Values, road: sp.Expr, transmissibility: sp.Expr) -> Scene:
    """Show a corner of a car, from a camera that travels with it."""
    size, wheel = max(0.15, travel(run.x - run.y)), 0.2
    scene = block_scene(run, "A car's body rides on a wheel over a wavy road.", size, 0.5, run.y)
    ground = -DEPTH * size - 2 * wheel
    ahead = np.linspace(-1.2, 1.2, 9)
    heights = ground + evaluate(road, values, t=run.t + ahead[:, None] / values["V"])
    scene.line(*zip(ahead, heights, strict=True), color="ink")
    scene.ball((0, ground + wheel + run.y), wheel, color="grey")
    scene.arrow((0.5, run.x), (0.5, 0), color="green", label="V")
    curves = {"body x": CM * run.x, "road y": CM * run.y}
    scene.plot("Height", curves, unit="cm", colors=["blue", "grey"])
    span, ratio = np.linspace(1, 30, 361), evaluate(transmissibility, values)
    curve = evaluate(transmissibility, values, V=span)
    plot = scene.plot("Transmissibility", curve, x=span, x_label="V (m/s)")
    plot.path(span[[0, -1]], [1, 1], dashed=True, width=1)
    plot.handle((values["V"], ratio), "V")
    scene.note(f"By the formula, the body's steady amplitude is {ratio:.2f} times the road's.")
    if run.peak(lambda part: -part.road_push).value > 0:
        scene.note("In this run the road pulls the wheel down. A real wheel would leave the road.")
    return scene


def hammered(run: Motion, strikes: Sequence[float]) -> Scene:
    size = travel(run.x)
    scene = block_scene(run, "A hammer strikes a block twice from above.", size, speed=0.5)
    lift = np.minimum(np.abs(np.subtract.outer(strikes, run.t)).min(axis=0) / 0.15, 1)
    head = (1 - lift) * run.x + (TOP + 0.4 + 1.6 * lift) * size
    scene.line((0, head), (2.4 * size, 2 * size), color="grey", width=4)
    scene.box((0, head), 0.5 * size, 0.8 * size, color="red")
    scene.plot("Displacement", CM * run.x, unit="cm")
    scene.plot("Velocity", sp.Function("x")(t).diff(t), unit="m/s", colors=["green"])
    reach = CM * run.peak(lambda part: abs(part.x), start=strikes[-1]).value
    scene.note(f"From the second impulse to the end of the run, |x| is at most {reach:.2f} cm.")
    return scene


def absorbed(run: Motion, values: Values, alone: sp.Expr, together: sp.Expr) -> Scene:
    """Show the block with its absorber, beside its amplitude without and with it."""
    size = travel(run.x, (run.x2 - run.x) / 2)
    scene = block_scene(run, "A small block on a spring stands on the driven block.", size)
    draw_absorber(scene, run.x, run.x2, size)
    draw_force(scene, run.x, np.cos(values["omega"] * run.t), size)
    curves = {"absorber x₂": CM * run.x2, "block x": CM * run.x}
    scene.plot("Displacement", curves, unit="cm", colors=["orange", "blue"])
    curves = {"alone": CM * alone, "with absorber": CM * together}
    _response(scene, "Block's amplitude", curves, values, unit="cm")
    before, after = (evaluate(each, values) for each in curves.values())
    scene.note(f"By the formula, the steady amplitude is {after:.2f} cm; alone, {before:.2f} cm.")
    return scene


def leaning(run: Motion, values: Values, linear: sp.Expr, swept: Values, dots: Sequence) -> Scene:
    """Show a driven pendulum. `dots`, found for `swept`, are frequencies and two sets of swings."""
    description = "A torque drives a pendulum, whose resonance peak bends to low frequencies."
    frame = (-1.1 * values["L"], 1.1 * values["L"])
    scene = Scene(run, speed=2, description=description, x_limits=frame, y_limits=frame)
    scene.trail(_BOB, seconds=0.6, color="blue")
    scene.line((0, 0), _BOB, color="grey", width=2)
    scene.mass(_BOB, m)
    scene.plot("Angle", np.degrees(run.theta), unit="°")
    span = np.linspace(1.5, 4.5, 361)
    curve = {"linear": np.degrees(evaluate(linear, values, omega=span))}
    hanging = 2 * np.pi * round(run.theta[-1] / (2 * np.pi))  # It may have made whole turns.
    swing = np.degrees(run.peak(lambda part: abs(part.theta - hanging), start=run.t[-1] - 5).value)
    top = min(1.5 * max(curve["linear"].max(), swing), 210)  # with room for the ring at 180°
    plot = scene.plot(
        "Amplitude", curve, unit="°", x=span, x_label="ω (rad/s)", limits=(0, top), colors=["grey"]
    )
    if all(np.isclose(values[name], value) for name, value in swept.items()):
        plot.markers(dots[0], np.degrees(dots[2]), color="orange", size=3.5, label="high start")
        plot.markers(dots[0], np.degrees(dots[1]), color="blue", size=2, label="low start")
    else:
        scene.note("The dots are hidden, because they were found for other values.")
    plot.handle((values["omega"], min(swing, 180)), "omega")
    fate = "goes over the top, at 180°" if swing > 180 else f"swings out to {swing:.0f}°"
    scene.note(f"In the last 5 s it {fate}, which the ring marks.")
    return scene
