"""Lesson 03's sliders and pictures. A ``run`` holds the values of the page's formulas."""

from typing import Any

import numpy as np
import sympy as sp
from scipy.interpolate import CubicSpline

from pendulum_kit import Formulas, Scene, System
from pendulum_kit.lessons.common import arm_drawing as arm
from pendulum_kit.lessons.common.arm_drawing import ORIGIN, draw_arm, joints
from pendulum_kit.lessons.common.pendulum_drawing import towards

sliders = {"m1": arm.mass(2), "L1": arm.length(1), "theta1": arm.angle(70)}
sliders |= {"m2": arm.mass(1), "L2": arm.length(0.8), "theta2": arm.angle(-90)}
sliders |= {"omega1": arm.rate(30), "omega2": arm.rate(60)}
joint_sliders = {name: sliders[name] for name in ("theta1", "theta2", "omega1", "omega2")}
pose_sliders = {name: sliders[name] for name in ("theta1", "theta2", "L1", "L2")}

_T = np.linspace(0, 5, 151)  # the times of the exercises' pictures
_ANGLES = sp.Matrix([sp.Function(name)(sp.Symbol("t")) for name in ("theta1", "theta2")])
_ELBOW, _TIP = towards(_ANGLES[0]), towards(_ANGLES[0]) + 0.8 * towards(sum(_ANGLES))
_J = _TIP.jacobian(_ANGLES)
_ARM = Formulas(elbow=_ELBOW, tip=_TIP, J=_J, velocity=_J * sp.Matrix(sp.symbols("omega1 omega2")))


def opening(
    theta1: float = 1.2, theta2: float = -1.6, omega1: float = 0.5, omega2: float = 1
) -> Scene:
    """Show an arm whose joints swing about these angles, with these greatest rates."""
    t, slow, fast = np.linspace(0, 12, 361), np.pi / 6, np.pi / 3
    swing1, swing2 = omega1 / slow * np.sin(slow * t), omega2 / fast * np.sin(fast * t)
    rates = {"omega1": omega1 * np.cos(slow * t), "omega2": omega2 * np.cos(fast * t)}
    return arrows(t, _ARM(theta1=theta1 + swing1, theta2=theta2 + swing2, **rates, **arm.LENGTHS))


def diagram() -> Scene:
    description = (
        "Link 1, of length L1, runs from the shoulder to the elbow at an angle θ1 from the x axis. "
        "Link 2, of length L2, runs on to the tip at an angle θ2 from link 1."
    )
    scene, (elbow, tip) = arm.arm_diagram(0.45, 0.8, description), joints(0.45, 0.8)
    scene.text((-0.03, 0), "shoulder", side="left")
    scene.text(elbow + np.array([0.06, -0.02]), "elbow", side="below")
    scene.text(tip + np.array([0.03, 0]), "tip, at (x, y)", side="right")
    return scene


def opposite_turns() -> Scene:
    t, turn = np.linspace(0, 3, 61), np.linspace(0, np.pi / 2, 61)
    scene = Scene(t=t, description="The shoulder turns one way, and the elbow the other as fast.")
    for earlier in turn[::15]:
        scene.line(ORIGIN, *joints(earlier, 1 - earlier), color="grey", width=1, dashed=True)
    draw_arm(scene, *joints(turn, 1 - turn))
    angles = {"θ₁": np.degrees(turn), "θ₂": np.degrees(1 - turn), "θ₁ + θ₂": np.degrees(1)}
    scene.plot("Angle", angles, unit="°", colors=["blue", "orange", "ink"])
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
        arc = complex(*pose.tip - centre) * np.exp(1j * np.linspace(-0.6, 0.8, 40))
        scene.path(centre[0] + arc.real, centre[1] + arc.imag, color=color, dashed=True)
        scene.arrow(pose.tip, pose.J[:, n], color=color, label=f"column {n + 1}")
    return scene


def _shares(t: np.ndarray, run: Any, rest: str, scale: float = 0) -> Scene:
    """Show each column of J times its rate, head to tail, to a `scale` or to suit the picture."""
    reach, speed = run.L1 + run.L2, np.hypot(*run.velocity)
    text = f"A two-link arm. An arrow for each joint's share adds up to the tip's velocity, {rest}."
    scene = arm.stage(1.1 * reach, text, t)
    scene.path(*run.tip, width=1)
    # The handle is on an outline of the first pose, which stays still and so is easy to catch.
    scene.line(ORIGIN, run.elbow[:, 0], run.tip[:, 0], color="grey", width=1, dashed=True)
    arm.add_tip_handle(scene, run)
    draw_arm(scene, run.elbow, run.tip)
    greatest = max(map(np.max, [speed, reach * abs(run.omega1), run.L2 * abs(run.omega2), reach]))
    scale = scale or 0.8 * reach / greatest
    shoulder, elbow = run.J[:, 0] * run.omega1, run.J[:, 1] * run.omega2
    scene.arrow(run.tip, shoulder, scale=scale, color="blue")
    scene.arrow(run.tip + scale * shoulder, elbow, scale=scale, color="orange")
    scene.arrow(run.tip, run.velocity, scale=scale, color="green", label="v")
    scene.plot("Tip speed", speed, unit="m/s", colors=["green"]).dot((0, 0), size=0)  # shows zero
    return scene


def arrows(t: np.ndarray, run: Any) -> Scene:
    """Show the moving arm with its velocity arrows, beside the tip's speed and J's entries."""
    scene = _shares(t, run, "beside plots of the tip's speed and the four entries of J")
    (j11, j12), (j21, j22) = run.J
    entries = {"∂x/∂θ₁": j11, "∂x/∂θ₂": j12, "∂y/∂θ₁": j21, "∂y/∂θ₂": j22}
    scene.plot("J", entries, unit="m", colors=["blue", "orange"], dashed=["∂y/∂θ₁", "∂y/∂θ₂"])
    scene.note("Blue is the shoulder's share of the velocity v, and orange is the elbow's.")
    return scene


def ellipse(t: np.ndarray, run: Any) -> Scene:
    """Show an arm in one pose, while its joint rates go round a circle."""
    J, scale = run.J[..., 0], 0.6  # metres drawn for each m/s
    scene = _shares(t, run, "which goes round an ellipse as the rates go round a circle", scale)
    arm.draw_ring(scene, run.L1, run.L2)
    scene.ellipse(run.tip[:, 0], *scale * J.T, color="green", fill=True)
    scene.plot("Joint rate", {"ω₁": run.omega1, "ω₂": run.omega2}, unit="rad/s")
    scene.readout("det J", round(run.determinant[0], 9) + 0, unit="m²")
    fastest, slowest = np.linalg.svd(J, compute_uv=False)
    remark = "This pose is very nearly singular. " if slowest < fastest / 100 else ""
    speeds = f"{remark}The tip's speed runs from {slowest:#.3g} to {fastest:#.3g} m/s."
    scene.note(speeds if slowest > 1e-9 else "This pose is singular, so the ellipse is a line.")
    return scene


def animation(t: np.ndarray, run: Any) -> Scene:
    """Show the loaded arm, beside the tip's speed, det J and the holding torques."""
    scene = _shares(t, run, "beside plots of the tip's speed, det J and the holding torques")
    for point, mass, n in [(run.elbow, run.m1, "₁"), (run.tip, run.m2, "₂")]:
        scene.mass(point, mass)
        scene.vector(point, (0, -mass), color="purple", label=f"m{n}g")
    scene.plot("det J", run.determinant.round(9), unit="m²", colors=["ink"])
    torques = dict(zip(("τ₁", "τ₂"), run.holding.round(9), strict=True))
    scene.plot("Holding torque", torques, unit="N m")
    # The greatest torques may lie between two samples.
    one, two = abs(CubicSpline(t, run.holding.T)(np.linspace(t[0], t[-1], 10_000))).max(axis=0)
    torque = f"{one:.1f} N m at the shoulder and {two:.1f} N m at the elbow"
    scene.note(f"Holding these poses takes up to {torque}.")
    return scene


def bend(degrees: Any) -> Scene:
    description = "An arm whose link 1 is at 70°, with the angle at its elbow."
    return arm.arm_diagram(np.radians(70), np.radians(float(degrees)), description)


def _moving(points: list[np.ndarray], velocity: np.ndarray) -> Scene:
    """Draw a linkage, with the velocity that an exercise's answer gives to its tip."""
    scene = Scene(t=_T, description="A moving arm, with an arrow for its tip's velocity.")
    scene.path(*points[-1], width=1)
    scene.line(ORIGIN, *points, color="grey", width=6)
    scene.dot(ORIGIN, size=6)
    scene.vector(points[-1], velocity, color="green", label="v")
    parts = {"vx": velocity[0], "vy": velocity[1]}
    scene.plot("Tip velocity", parts, unit="m/s", colors=["green", "ink"])
    return scene


def telescope(J: Any) -> Scene:
    r, phi = 0.6 + 0.25 * _T, 0.2 + 0.5 * _T
    return _moving([r * towards(phi)], Formulas(v=J * sp.Matrix([0.25, 0.5]))(r=r, phi=phi).v)


def belt(velocity: Any) -> Scene:
    phi1, phi2 = 0.2 + 0.4 * _T, 1.8 - 0.7 * _T
    values = [np.ravel(velocity(*pose, 0.4, -0.7)) for pose in zip(phi1, phi2, strict=True)]
    return _moving(list(joints(phi1, phi2 - phi1)), np.array(values, float).T)


def wrist(J: Any) -> Scene:
    angles = {"theta1": 0.1 + 0.25 * _T, "theta2": 1.2 - 0.5 * _T, "theta3": 0.9 * _T - 1.5}
    elbow, hand = joints(angles["theta1"], angles["theta2"])
    velocity = Formulas(v=J * sp.Matrix([0.25, -0.5, 0.9]))(**angles, L3=0.5, **arm.LENGTHS).v
    return _moving([elbow, hand, hand + 0.5 * towards(sum(angles.values()))], velocity)


def bar(torques: Any) -> Scene:
    """Release an arm whose motors give these torques, and whose joints have friction."""
    pose = {"theta1": -0.9, "theta2": 0.35}
    motors = Formulas(torques=torques)(M=2, m1=0, m2=0, g=9.8, **pose, **arm.LENGTHS).torques
    t, centre = sp.Symbol("t"), (_ELBOW + _TIP) / 2
    force = 2 * (centre.diff(t, 2) + sp.Matrix([0, 9.8]))
    spin = 2 * 0.8**2 / 12 * sp.diff(sum(_ANGLES), t, 2) * sp.ones(2, 1)
    balance = centre.jacobian(_ANGLES).T * force + spin + _ANGLES.diff(t) - sp.Matrix(motors)
    run = System(balance).simulate(duration=5, **pose)
    scene = arm.stage(1.8, "An arm with a heavy link, released with its motors on.", run.t)
    elbow, tip = joints(run.theta1, run.theta2)
    scene.line(elbow, tip, color="orange", width=12)
    draw_arm(scene, elbow, tip)
    scene.arrow((elbow + tip) / 2, (0, -0.6), color="purple", label="Mg")
    return scene
