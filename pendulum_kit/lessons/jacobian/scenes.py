"""Lesson 03's sliders, diagrams and scenes. A ``run`` holds the values of the page's formulas."""

from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Formulas, Scene
from pendulum_kit.lessons.common import arm_drawing as arm
from pendulum_kit.lessons.common.arm_drawing import ORIGIN, draw_arm, joints, towards
from pendulum_kit.lessons.common.peaks import peak

_VELOCITY_SCALE = 0.6  # Metres drawn for each m/s.

sliders = {"m1": arm.mass(2), "L1": arm.length(1), "theta1": arm.angle(70)}
sliders |= {"m2": arm.mass(1), "L2": arm.length(0.8), "theta2": arm.angle(-90)}
sliders |= {"omega1": arm.rate(30), "omega2": arm.rate(60)}
joint_sliders = {name: sliders[name] for name in ("theta1", "theta2", "omega1", "omega2")}
pose_sliders = {name: sliders[name] for name in ("theta1", "theta2", "L1", "L2")}

_ANGLES, _RATES = sp.symbols("theta1:3"), sp.Matrix(sp.symbols("omega1:3"))
_ELBOW = sp.Matrix([sp.cos(_ANGLES[0]), sp.sin(_ANGLES[0])])
_TIP = _ELBOW + 0.8 * _ELBOW.subs(_ANGLES[0], sum(_ANGLES))
_J = _TIP.jacobian(_ANGLES)
_ARM = Formulas(elbow=_ELBOW, tip=_TIP, J=_J, velocity=_J * _RATES)


def opening(
    theta1: float = 1.2, theta2: float = -1.6, omega1: float = 0.5, omega2: float = 1
) -> Scene:
    """Show an arm whose joints swing about these angles, with these greatest rates."""
    t, slow, fast = np.linspace(0, 12, 361), np.pi / 6, np.pi / 3
    shoulder = {
        "theta1": theta1 + omega1 / slow * np.sin(slow * t),
        "omega1": omega1 * np.cos(slow * t),
    }
    elbow = {
        "theta2": theta2 + omega2 / fast * np.sin(fast * t),
        "omega2": omega2 * np.cos(fast * t),
    }
    return arrows(t, _ARM(**shoulder, **elbow, **arm.LENGTHS))


def diagram() -> Scene:
    scene = Scene(
        description="Link 1, of length L1, runs from the shoulder to the elbow at an angle θ1 from "
        "the x axis. Link 2, of length L2, runs on to the tip at an angle θ2 from link 1.",
        x_limits=(-0.3, 1.7),
        y_limits=(-0.05, 1.2),
    )
    theta1, theta2 = 0.45, 0.8
    elbow, tip = joints(theta1, theta2)
    scene.arrow(ORIGIN, (0.9, 0), color="ink", label="x")
    scene.arrow(ORIGIN, (0, 0.6), color="ink", label="y")
    scene.line(elbow, 1.55 * elbow, color="grey", width=1, dashed=True)
    scene.angle(ORIGIN, 0, theta1, radius=0.45, color="blue", label="θ₁")
    scene.angle(elbow, theta1, theta1 + theta2, radius=0.35, color="orange", label="θ₂")
    scene.line(ORIGIN, elbow, color="grey", label="L₁")
    scene.line(elbow, tip, color="grey", label="L₂")
    draw_arm(scene, elbow, tip)
    scene.text((-0.03, 0), "shoulder", side="left")
    scene.text(elbow + np.array([0.06, -0.02]), "elbow", side="below")
    scene.text(tip + np.array([0.03, 0]), "tip, at (x, y)", side="right")
    return scene


def opposite_turns() -> Scene:
    t = np.linspace(0, 3, 61)
    turn = np.radians(30 * t)
    scene = Scene(t=t, description="The shoulder turns one way, and the elbow the other as fast.")
    for earlier in turn[::15]:
        scene.line(ORIGIN, *joints(earlier, 1 - earlier), color="grey", width=1, dashed=True)
    draw_arm(scene, *joints(turn, 1 - turn))
    angles = {"θ₁": turn, "θ₂": 1 - turn, "θ₁ + θ₂": np.ones_like(t)}
    degrees = {name: np.degrees(values) for name, values in angles.items()}
    scene.plot("Angle", degrees, unit="°", colors=["blue", "orange", "ink"])
    return scene


def columns(pose: Any) -> Scene:
    """Show each column of J as an arrow, tangent to the circle that its joint swings the tip on."""
    scene = Scene(
        description="Column 1 of J is tangent to a circle about the shoulder, and column 2 is "
        "tangent to a circle about the elbow. Both circles pass through the tip."
    )
    scene.line(ORIGIN, pose.tip, color="blue", width=1, dashed=True)
    draw_arm(scene, pose.elbow, pose.tip)
    for n, (centre, color) in enumerate([(np.zeros(2), "blue"), (pose.elbow, "orange")]):
        x, y = pose.tip - centre
        arc = np.hypot(x, y) * towards(np.arctan2(y, x) + np.linspace(-0.6, 0.8, 40))
        scene.path(*(centre[:, None] + arc), color=color, dashed=True)
        scene.arrow(pose.tip, pose.J[:, n], color=color, label=f"column {n + 1}")
    return scene


def _draw_sum(scene: Scene, run: Any, scale: float) -> None:
    """Draw each column of J times its rate, head to tail, and the velocity that they add up to."""
    shoulder, elbow = run.J[:, 0] * run.omega1, run.J[:, 1] * run.omega2
    scene.arrow(run.tip, shoulder, scale=scale, color="blue")
    scene.arrow(run.tip + scale * shoulder, elbow, scale=scale, color="orange")
    scene.arrow(run.tip, run.velocity, scale=scale, color="green", label="v")


def _moving(t: np.ndarray, run: Any, plots: str) -> Scene:
    reach, speed = run.L1 + run.L2, np.hypot(*run.velocity)
    scene = arm.stage(
        1.1 * reach,
        "A two-link arm turns. An arrow for each joint's share adds up to "
        f"the tip's velocity, beside plots of {plots}.",
        t,
    )
    scene.path(*run.tip, width=1)
    # The handle is on an outline of the first pose, which stays still and so is easy to catch.
    scene.line(ORIGIN, arm.first(run.elbow), arm.first(run.tip), color="grey", width=1, dashed=True)
    arm.add_tip_handle(scene, run)
    draw_arm(scene, run.elbow, run.tip)
    longest = np.max(
        [speed.max(), reach * np.abs(run.omega1).max(), run.L2 * np.abs(run.omega2).max(), reach]
    )
    _draw_sum(scene, run, 0.8 * reach / longest)
    scene.plot(
        "Tip speed", speed, unit="m/s", colors=["green"], limits=(0, 1.1 * speed.max() + 0.01)
    )
    return scene


def arrows(t: np.ndarray, run: Any) -> Scene:
    """Show the moving arm with its velocity arrows, beside the tip's speed and J's entries."""
    scene = _moving(t, run, "the tip's speed and the four entries of J")
    (j11, j12), (j21, j22) = run.J
    entries = {"∂x/∂θ₁": j11, "∂x/∂θ₂": j12, "∂y/∂θ₁": j21, "∂y/∂θ₂": j22}
    scene.plot("J", entries, unit="m", colors=["blue", "orange"], dashed=["∂y/∂θ₁", "∂y/∂θ₂"])
    scene.note("Blue is the shoulder's share of the velocity v, and orange is the elbow's.")
    return scene


def ellipse(t: np.ndarray, run: Any) -> Scene:
    """Show an arm in one pose, while its joint rates go round a circle."""
    J, tip, determinant = run.J[..., 0], arm.first(run.tip), run.determinant[0]
    scene = arm.stage(
        1.1 * (run.L1 + run.L2),
        "An arm in a fixed pose. As the joint rates go round a circle, the tip's velocity goes "
        "round an ellipse. Plots show the two rates and the tip's speed.",
        t,
    )
    arm.draw_ring(scene, run.L1, run.L2)
    scene.ellipse(tip, *_VELOCITY_SCALE * J.T, color="green", fill=True)
    draw_arm(scene, arm.first(run.elbow), tip)
    _draw_sum(scene, run, _VELOCITY_SCALE)
    arm.add_tip_handle(scene, run)
    scene.readout("det J", round(determinant, 9) + 0, unit="m²")
    fastest, slowest = np.linalg.svd(J, compute_uv=False)
    scene.plot("Joint rate", {"ω₁": run.omega1, "ω₂": run.omega2}, unit="rad/s")
    speed = np.hypot(*run.velocity)
    scene.plot("Tip speed", speed, unit="m/s", colors=["green"], limits=(0, 1.1 * fastest + 0.01))
    if slowest < 1e-9:
        scene.note("This pose is singular: the ellipse has collapsed to a line.")
    else:
        remark = "This pose is very nearly singular. " if slowest < fastest / 100 else ""
        scene.note(f"{remark}The tip's speed runs from {slowest:#.3g} to {fastest:#.3g} m/s.")
    return scene


def animation(t: np.ndarray, run: Any) -> Scene:
    """Show the loaded arm, beside the tip's speed, det J and the holding torques."""
    scene = _moving(t, run, "the tip's speed, the determinant of J and the holding torques")
    for point, mass, n in [(run.elbow, run.m1, "₁"), (run.tip, run.m2, "₂")]:
        scene.mass(point, mass)
        scene.vector(point, (0, -mass), color="purple", label=f"m{n}g")
    scene.plot("det J", run.determinant.round(9), unit="m²", colors=["ink"])
    shoulder, elbow = run.holding.round(9)
    scene.plot("Holding torque", {"τ₁": shoulder, "τ₂": elbow}, unit="N m")
    hardest = [abs(max(peak(t, torque), peak(t, -torque))) for torque in (shoulder, elbow)]
    scene.note(
        f"Holding these poses takes up to {hardest[0]:.1f} N m at the shoulder "
        f"and {hardest[1]:.1f} N m at the elbow."
    )
    return scene
