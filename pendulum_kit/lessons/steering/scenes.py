"""Lesson 06's diagrams, scenes and sliders."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp
from ipywidgets import Dropdown
from scipy.interpolate import CubicSpline

from pendulum_kit import Scene, Slider
from pendulum_kit.lessons.common import arm_drawing as arm
from pendulum_kit.lessons.common.arm_drawing import ORIGIN, draw_arm, draw_ring, joints
from pendulum_kit.lessons.common.pendulum_drawing import towards
from pendulum_kit.lessons.steering.control import Controller, t, theta1, theta2, vx, vy

L1, L2, size = sp.symbols("L1 L2 size", positive=True)
elbow = L1 * towards(theta1)
tip = elbow + L2 * towards(theta1 + theta2)
J, _s = tip.jacobian([theta1, theta2]), sp.pi * t / 2
_INVERSE = J.adjugate() / (L1 * L2 * sp.sin(theta2))
_EXACT = Controller(rates=_INVERSE * sp.Matrix([vx, vy]), elbow=elbow, tip=tip)
_KNOT = size / 5 * sp.Matrix([sp.sin(_s) + 2 * sp.sin(2 * _s), sp.cos(_s) - 2 * sp.cos(2 * _s)])
START = {"theta1": np.radians(50), "theta2": np.radians(-120), **arm.LENGTHS}

target_sliders = {
    "X": Slider(value=1.1, min=-4, max=4, step=0.01, unit="m"),
    "Y": Slider(value=0.6, min=-4, max=4, step=0.01, unit="m"),
    "L1": arm.length(1),
    "L2": arm.length(0.8),
}
push_sliders = {"m1": arm.mass(0), "L1": arm.length(1), "theta1": arm.angle(50)}
push_sliders |= {"m2": arm.mass(0), "L2": arm.length(0.8), "theta2": arm.angle(-70)}
push_sliders |= {"push": Slider(value=30, min=0, max=100, unit="N")}
_ANGLES = {"theta1": arm.angle(50), "theta2": arm.angle(-120)}
_SIZE = Slider(value=0.7, min=0.05, max=1.5, step=0.01, unit="m")
opening_sliders = {"size": _SIZE, "L1": arm.length(1), "L2": arm.length(0.8)}


def curve_sliders(curves: Iterable[str], chosen: int = 1) -> dict[str, Any]:
    names = list(curves)
    menu = Dropdown(options=names, index=min(chosen, len(names) - 1), description="curve")
    return {"curve": menu, **_ANGLES, **opening_sliders}


def damping_sliders(curves: Iterable[str]) -> dict[str, Any]:
    damping = Slider(value=0.1, min=0.003, max=1, unit="m", label="λ", log=True)
    return curve_sliders(curves, 0) | {"size": replace(_SIZE, value=0.88), "damping": damping}


def opening(size: float = 0.7, **lengths: float) -> Scene:
    return drawing(_EXACT.follow(_KNOT, size=size, **START | lengths), draggable=False)


def diagram() -> Scene:
    description = (
        "The two links and the line of length r from the shoulder to the target make a triangle. "
        "That line is ahead of link 1 by the angle called lead."
    )
    scene, (_, tip) = arm.arm_diagram(0.3, 1.2, description), joints(0.3, 1.2)
    scene.line(ORIGIN, tip, width=1, dashed=True, label="r")
    scene.angle(ORIGIN, 0.3, math.atan2(tip[1], tip[0]), radius=0.85, label="lead")
    scene.text(tip + np.array([0.03, 0]), "target, at (X, Y)", side="right")
    return scene


def reaching(X: float, Y: float, L1: float, L2: float, poses: Sequence[Any]) -> Scene:
    """Show each pose that reaches a target, and mark it on a map of the two angles."""
    scene = arm.stage(
        max(L1 + L2, abs(X), abs(Y)),
        "A target, the ring that the arm can reach, and each pose that puts the tip on the target. "
        "A map of the two joint angles marks the same poses.",
    )
    circle = towards(np.linspace(0, 2 * np.pi, 121))
    ring = np.hstack([(L1 + L2) * circle, abs(L1 - L2) * circle[:, ::-1]])
    scene.path(*ring, width=0, color="grey", fill=True)
    draw_ring(scene, L1, L2)
    turn = (-210, 210)  # with room for a label at ±180°
    chart = scene.plot("θ₂", {}, unit="°", x_label="θ₁ (°)", limits=turn, x_limits=turn)
    chart.path(turn, (0, 0), dashed=True)
    names = []
    for pose, color, name in zip(poses, ["ink", "grey"], "AB", strict=False):
        draw_arm(scene, pose.elbow, pose.tip, color)
        scene.dot(pose.elbow, size=0, color=color, label=name)
        angles = math.remainder(math.degrees(pose.theta1), 360), math.degrees(pose.theta2)
        chart.dot(angles, size=6, color=color, label=name)
        names.append(f"{name} has θ₁ = {angles[0]:z.1f}°, θ₂ = {angles[1]:z.1f}°".replace("-", "−"))
    scene.dot(ORIGIN, size=6)
    scene.handle((X, Y), ("X", "Y"))
    if not poses:
        scene.note(
            f"No pose: the target is {math.hypot(X, Y):.3f} m from the shoulder, and the arm "
            f"reaches from {abs(L1 - L2):.2f} to {L1 + L2:.2f} m."
        )
    elif X == Y == 0:
        scene.note("Infinitely many poses: the folded arm can point anywhere. This is one of them.")
    else:
        scene.note(f"{'One pose' if len(poses) == 1 else 'Two poses'}. {'; '.join(names)}.")
    return scene


def _speed(run: Any) -> np.ndarray:
    return np.degrees(np.hypot(*run.rates))


def _pen(run: Any, description: str = "") -> Scene:
    """Show an arm drawing, with the curve that it was asked for."""
    points = np.hstack([np.zeros((2, 1)), run.elbow, run.tip, run.path])
    margin = 0.12 * (run.L1 + run.L2)
    x, y = [(row.min() - margin, row.max() + margin) for row in points]
    scene = Scene(t=run.t, description=description, x_limits=x, y_limits=y)
    draw_ring(scene, run.L1, run.L2)
    scene.path(*run.path[:, ::3], width=1, color="ink")
    scene.trail(run.tip, seconds=None)
    draw_arm(scene, run.elbow, run.tip)
    scene.dot(run.goal, size=2.5)
    return scene


def _plot_error(scene: Scene, run: Any, least_mm: float = 1) -> None:
    height = max(1100 * run.error.max(), least_mm)
    limits = (-0.05 * height, height)
    scene.plot("Tracking error", 1000 * run.error, unit="mm", colors=["ink"], limits=limits)


def _verdict(run: Any, name: str) -> str:
    if not run.ran_away:
        speed, miss = math.degrees(run.peak_speed), 1000 * run.worst_error
        error = "stays under 0.1" if miss < 0.1 else f"reaches {miss:.1f}"
        return f"The {name}'s joint speed peaks at {speed:.0f}°/s, and its error {error} mm."
    if len(run.t) == 1:
        return f"The {name} cannot start: its pose is singular, or very nearly. Bend the elbow."
    return f"The {name}'s joint speed passes 1000 rad/s at {run.t[-1]:.2f} s, so it is stopped."


def report(scene: Scene, run: Any, *, draggable: bool = True, **named: Any) -> None:
    """Add a handle for the start, and notes on the run's reach, and on it or the `named` runs."""
    if draggable:
        arm.add_tip_handle(scene, run)
    for name, each in named.items() or [("", run)]:
        scene.note(_verdict(each, f"{name} arm".strip()))
    distance = np.hypot(*run.path)
    beyond, within = distance.max() - run.L1 - run.L2, abs(run.L1 - run.L2) - distance.min()
    excesses = {"beyond the outer edge": beyond, "inside the inner edge": within}
    if found := [f"{1000 * d:.1f} mm {where}" for where, d in excesses.items() if d > 1e-7]:
        scene.note(f"The curve leaves the ring: it goes {' and '.join(found)}.")


def drawing(run: Any, *, draggable: bool = True, error_axis_mm: float = 1) -> Scene:
    """Show an arm following a curve, beside its joint rates and its tracking error."""
    scene = _pen(run, "An arm draws a curve, beside plots of its joint rates and tracking error.")
    shoulder, elbow = np.degrees(run.rates)
    # A runaway leaves the plot, or its last sample would flatten all that came before.
    top = 10 * np.median(_speed(run))
    limits = (-top, top) if run.ran_away and 0 < top < np.inf else None
    scene.plot("Joint rate", {"ω₁": shoulder, "ω₂": elbow}, unit="°/s", limits=limits)
    _plot_error(scene, run, error_axis_mm)
    report(scene, run, draggable=draggable)
    return scene


def comparison(damped: Any, exact: Any) -> Scene:
    """Show a damped arm, with the exact one as its ghost."""
    scene = _pen(
        damped,
        "A damped arm and a pale, exact one draw the same curve, beside plots of their joint "
        "speed and tracking error.",
    )
    ghost = Scene(t=exact.t)
    draw_arm(ghost, exact.elbow, exact.tip)
    # However high the exact arm's spike, the damped arm's curve must stay readable.
    ours = max(_speed(damped).max(), 1)
    room = 1.5 if exact.ran_away else 6
    top = 1.05 * np.fmax(ours, np.minimum(_speed(exact).max(), room * ours))
    for each, run in [(scene, damped), (ghost, exact)]:
        each.plot("Joint speed |ω|", _speed(run), unit="°/s", colors=["green"], limits=(0, top))
        _plot_error(each, run)
    scene.ghost(ghost, label="no damping")
    report(scene, damped, damped=damped, exact=exact)
    return scene


def price(runs: Sequence[Any]) -> Scene:
    """Plot each run's peak joint speed against its worst tracking error."""
    scene = Scene(description="Peak joint speed falls as the worst tracking error grows with λ.")
    errors, peaks = np.transpose([(1000 * r.worst_error, np.degrees(r.peak_speed)) for r in runs])
    frame: dict[str, Any] = {"limits": (0, 1.15 * max(peaks)), "x_limits": (0, 1.15 * max(errors))}
    across: dict[str, Any] = {"x": errors, "x_label": "Worst tracking error (mm)"}
    plot = scene.plot("Peak joint speed", peaks, unit="°/s", colors=["green"], **across, **frame)
    for run, error, speed in zip(runs, errors, peaks, strict=True):
        plot.dot((error, speed), label=f"λ = {run.damping:g} m")
    return scene


def pushing(t: np.ndarray, run: Any, limit: float) -> Scene:
    """Show a push that turns round the tip, the force ellipse, and the torques that resist it."""
    reach, J = run.L1 + run.L2, run.J[..., 0]
    elbow, tip = run.elbow[:, 0], run.tip[:, 0]
    x, y = np.transpose([ORIGIN, elbow, tip - 0.5 * reach, tip + 0.5 * reach])
    scene = Scene(
        t=t,
        description="A push turns round the tip of a still arm, within or beyond the ellipse of "
        "pushes that the motors can resist. Plots show the torques, their size and its limit.",
        x_limits=(x.min(), x.max()),
        y_limits=(y.min(), y.max()),
    )
    scale = 0.16 * reach**2 / limit
    if abs(np.linalg.det(J)) > 1e-9:
        scene.path(*(tip[:, None] + scale * run.bearable), color="red", fill=True)
        key = "The force ellipse is shaded, and the velocity ellipse is dashed."
    else:
        key = "This pose is singular: a push along the arm adds no torque, however hard it is."
    scene.ellipse(tip, *0.4 * J.T, color="green", dashed=True)
    draw_arm(scene, elbow, tip)
    scene.mass(elbow, run.m1)
    scene.mass(tip, run.m2)
    scene.arrow(tip, (run.P_x, run.P_y), scale=scale, label="P")
    arm.add_tip_handle(scene, run)
    tau1, tau2 = run.torques.round(9)
    effort = np.hypot(tau1, tau2)
    scene.plot("Torque", {"τ₁": tau1, "τ₂": tau2}, unit="N m")
    curves = {"|τ|": effort, "limit": limit}
    scene.plot("Effort", curves, unit="N m", colors=["ink", "red"], dashed=["limit"])
    share = np.mean(CubicSpline(t, effort**2)(np.linspace(t[0], t[-1], 10_000)) <= limit**2)
    some = f"about {np.clip(share, 0.01, 0.99):.0%} of directions"
    directions = {0: "no direction", 1: "every direction"}.get(share, some)
    scene.note(f"The motors can resist this push from {directions}. {key}")
    return scene
