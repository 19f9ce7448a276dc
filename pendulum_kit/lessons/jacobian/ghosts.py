"""The pictures of lesson 03's exercises. Each draws one answer."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Formulas, Scene, System
from pendulum_kit.lessons.common.arm_drawing import LENGTHS, ORIGIN, draw_arm, joints, towards

_T = np.linspace(0, 5, 151)


def bend(degrees: Any) -> Scene:
    scene = Scene(description="An arm whose link 1 is at 70°, with the angle at its elbow.")
    shoulder, bent = np.radians([70, float(degrees)])
    elbow, tip = joints(shoulder, bent)
    scene.line(elbow, 1.5 * elbow, color="grey", width=1, dashed=True)
    scene.angle(elbow, shoulder, shoulder + bent, radius=0.25, color="orange", label="θ₂")
    draw_arm(scene, elbow, tip)
    return scene


def _moving(points: list[np.ndarray], velocity: np.ndarray) -> Scene:
    """Draw a linkage, with the velocity that an answer gives to its tip."""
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


def belt(velocity: Callable[..., Any]) -> Scene:
    phi1, phi2 = 0.2 + 0.4 * _T, 1.8 - 0.7 * _T
    values = [np.ravel(velocity(*pose, 0.4, -0.7)) for pose in zip(phi1, phi2, strict=True)]
    return _moving(list(joints(phi1, phi2 - phi1)), np.array(values, float).T)


def wrist(J: Any) -> Scene:
    angles = {"theta1": 0.1 + 0.25 * _T, "theta2": 1.2 - 0.5 * _T, "theta3": 0.9 * _T - 1.5}
    elbow, hand = joints(angles["theta1"], angles["theta2"])
    velocity = Formulas(v=J * sp.Matrix([0.25, -0.5, 0.9]))(**angles, L3=0.5, **LENGTHS).v
    return _moving([elbow, hand, hand + 0.5 * towards(sum(angles.values()))], velocity)


def bar(torques: Any) -> Scene:
    """Release an arm whose motors give these torques, and whose joints have friction."""
    pose = {"theta1": -0.9, "theta2": 0.35}
    motors = Formulas(torques=torques)(M=2, m1=0, m2=0, g=9.8, **pose, **LENGTHS).torques
    t = sp.Symbol("t")
    angles = sp.Matrix([sp.Function(name)(t) for name in pose])
    elbow, link = (sp.Matrix([sp.cos(angle), sp.sin(angle)]) for angle in (angles[0], sum(angles)))
    centre, tip = elbow + 0.4 * link, elbow + 0.8 * link
    force = 2 * (centre.diff(t, 2) + sp.Matrix([0, 9.8]))
    spin = 2 * 0.8**2 / 12 * sp.diff(sum(angles), t, 2) * sp.ones(2, 1)
    balance = centre.jacobian(angles).T * force + spin + angles.diff(t) - sp.Matrix(motors)
    run = System(list(balance)).simulate(duration=5, **pose)
    reach: dict[str, Any] = {"x_limits": (-1.9, 1.9), "y_limits": (-1.9, 1.9)}
    scene = Scene(
        run, description="An arm with a heavy link, released with its motors on.", **reach
    )
    scene.line(elbow, tip, color="orange", width=12)
    draw_arm(scene, elbow, tip)
    scene.vector(centre, (0, -1), color="purple", label="Mg")
    return scene
