"""Lesson 03's answers, drawn beside the right ones."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Formulas, Motion, Scene, System
from pendulum_kit.lessons.common.arm_drawing import LENGTHS, ORIGIN, draw_arm, joints, towards
from pendulum_kit.lessons.common.trial import add_trial

_T = np.linspace(0, 5, 151)


def bend(degrees: Any) -> Scene:
    scene, yours = Scene(description="The arm as described, and a pale one with your θ2."), Scene()
    shoulder = np.radians(70)
    elbow, tip = joints(shoulder, np.radians(-95))
    scene.line(elbow, 1.5 * elbow, color="grey", width=1, dashed=True)
    scene.angle(elbow, shoulder, np.radians(-25), radius=0.25, color="orange", label="θ₂")
    draw_arm(scene, elbow, tip)
    draw_arm(yours, *joints(shoulder, np.radians(float(degrees))))
    scene.ghost(yours, label="yours")
    return scene


def _velocities(points: list[np.ndarray], answer: np.ndarray) -> Scene:
    """Draw a linkage, with the velocity that its tip really has and the one that was claimed."""
    scene = Scene(t=_T, description="A moving arm with its tip's true velocity arrow, and yours.")
    yours, tip = Scene(t=_T), points[-1]
    scene.path(*tip, width=1)
    scene.line(ORIGIN, *points, color="grey", width=6)
    scene.dot(ORIGIN, size=6)
    for point in points:
        scene.dot(point, size=5, color="orange" if point is tip else "blue")
    for drawing, velocity in [(scene, np.gradient(tip, _T, axis=1, edge_order=2)), (yours, answer)]:
        drawing.arrow(tip, velocity, scale=0.7, color="green")
        parts = {"vx": velocity[0], "vy": velocity[1]}
        drawing.plot("Tip velocity", parts, unit="m/s", colors=["green", "ink"])
    scene.ghost(yours, label="yours")
    return scene


def telescope(answer: Any) -> Scene:
    r, phi = 0.6 + 0.25 * _T, 0.2 + 0.5 * _T
    claimed = Formulas(v=answer * sp.Matrix([0.25, 0.5]))(r=r, phi=phi).v
    scene = _velocities([r * towards(phi)], claimed)
    scene.note("The arrow is J times the rates of r and ϕ, which should be the tip's velocity.")
    return scene


def belt(answer: Callable[..., Any]) -> Scene:
    phi1, phi2 = 0.2 + 0.4 * _T, 1.8 - 0.7 * _T
    claimed = [np.ravel(answer(*pose, 0.4, -0.7)) for pose in zip(phi1, phi2, strict=True)]
    return _velocities(list(joints(phi1, phi2 - phi1)), np.array(claimed, float).T)


def wrist(answer: Any) -> Scene:
    rates = [0.25, -0.5, 0.9]
    theta1, theta2, theta3 = np.array([[0.1], [1.2], [-1.5]]) + np.outer(rates, _T)
    elbow, hand = joints(theta1, theta2)
    claimed = Formulas(v=answer * sp.Matrix(rates))(
        theta1=theta1, theta2=theta2, theta3=theta3, L3=0.5, **LENGTHS
    )
    return _velocities([elbow, hand, hand + 0.5 * towards(theta1 + theta2 + theta3)], claimed.v)


def bar(answer: Any) -> Scene:
    """Let go of an arm whose motors give the claimed torques, and whose joints have friction."""
    pose = {"theta1": -0.9, "theta2": 0.35}
    torques = Formulas(torques=answer)(M=2, m1=0, m2=0, g=9.8, **pose, **LENGTHS).torques
    t = sp.Symbol("t")
    angles = sp.Matrix([sp.Function(name)(t) for name in pose])
    rates, slope = angles.diff(t), angles[0] + angles[1]
    centre = sp.Matrix([f(angles[0]) + 0.4 * f(slope) for f in (sp.cos, sp.sin)])
    force = 2 * (centre.diff(t, 2) + sp.Matrix([0, 9.8]))
    spin = 2 * 0.8**2 / 12 * slope.diff(t, 2) * sp.ones(2, 1)
    balance = centre.jacobian(angles).T * force + spin + rates - sp.Matrix(torques)

    def draw(motion: Motion) -> Scene:
        scene = Scene(t=motion.t)
        draw_arm(scene, *joints(motion.theta1, motion.theta2))
        return scene

    scene = Scene(t=_T, description="An arm held still, and a pale one driven by your torques.")
    elbow, tip = joints(*pose.values())
    scene.line(elbow, tip, color="orange", width=12)
    draw_arm(scene, elbow, tip)
    scene.arrow((elbow + tip) / 2, (0, -0.4), color="purple", label="Mg")
    system = System(equations=list(balance), coordinates=list(angles))
    return add_trial(scene, system, draw, duration=5, **pose)
