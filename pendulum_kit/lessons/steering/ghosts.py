"""Pictures of one answer to each of lesson 06's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Formulas, Scene
from pendulum_kit.lessons.common.arm_drawing import LENGTHS, ORIGIN, draw_arm, joints
from pendulum_kit.lessons.steering.control import Controller, t, theta2
from pendulum_kit.lessons.steering.scenes import L1, L2, START, J, drawing, elbow, tip

k, v = sp.symbols("k v", positive=True)


def mirror(other_pose: Callable[..., Any]) -> Scene:
    times = np.linspace(0, 4, 81)
    given = np.array([[0.1], [0.8]]) + np.outer([0.2, -0.4], np.sin(np.pi * times / 2))
    found = np.array([np.ravel(other_pose(*pose, 1.0, 0.8)) for pose in given.T], float)
    scene = Scene(t=times, description="An arm, and its other pose, whose tip should meet it.")
    scene.line(ORIGIN, joints(*given)[1], color="ink", width=1, dashed=True)
    draw_arm(scene, *joints(*given), "ink")
    draw_arm(scene, *joints(*found.T))
    return scene


def _steered(rates: Any, curve: Any, **constants: float) -> Scene:
    run = Controller(rates=rates, elbow=elbow, tip=tip).follow(curve, **START, **constants)
    return drawing(run, draggable=False, error_axis_mm=100)


def outwards(elbow_rate: Any) -> Scene:
    # The shoulder turns just enough to keep the tip on its ray, whatever the elbow does.
    shoulder = -L2 * (L2 + L1 * sp.cos(theta2)) / (L1**2 + L2**2 + 2 * L1 * L2 * sp.cos(theta2))
    ray = sp.Matrix(Formulas()(**START).evaluate(tip)).normalized()
    return _steered(sp.Matrix([shoulder, 1]) * elbow_rate, ray * v * t, v=0.2)


def feedback(command: Any, k: float = 5) -> Scene:
    rates = (J.T * J + 0.1**2 * sp.eye(2)).LUsolve(J.T * command)
    return _steered(rates, (0.22 * t, 0), k=k)


def wall(force: Any) -> Scene:
    run = Formulas()(theta1=0, theta2=np.pi / 2, tau1=10, tau2=4, **LENGTHS)
    scene = Scene(run, description="A bent arm, with the force that its tip exerts on a peg.")
    draw_arm(scene, elbow, tip)
    scene.text((1.05, 0.77), "peg", side="right")
    scene.arrow(tip, force, scale=0.07, label="F")
    scene.note("Drawn for τ₁ = 10 N m and τ₂ = 4 N m.")
    return scene
