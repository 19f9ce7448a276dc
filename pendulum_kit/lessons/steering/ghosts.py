"""Lesson 06's answers, drawn beside the right ones."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Formulas, Scene
from pendulum_kit.lessons.common.arm_drawing import LENGTHS, ORIGIN, draw_arm, joints
from pendulum_kit.lessons.steering.control import Controller
from pendulum_kit.lessons.steering.scenes import pen, plot_error

theta1, theta2, t, X, Y, vx, vy = sp.symbols("theta1 theta2 t X Y vx vy", real=True)
L1, L2, k, v = sp.symbols("L1 L2 k v", positive=True)
elbow = L1 * sp.Matrix([sp.cos(theta1), sp.sin(theta1)])
tip = elbow + L2 * sp.Matrix([sp.cos(theta1 + theta2), sp.sin(theta1 + theta2)])

_START = {"theta1": np.radians(50), "theta2": np.radians(-120), **LENGTHS}


def mirror(answer: Callable[..., Any]) -> Scene:
    times = np.linspace(0, 4, 81)
    swing = np.sin(np.pi * times / 2)
    first, bend = 0.1 + 0.2 * swing, 0.8 - 0.4 * swing
    claimed = [np.ravel(answer(*pose, 1.0, 0.8)) for pose in zip(first, bend, strict=True)]
    scene = Scene(t=times, description="An arm, and your other pose, whose tip should meet it.")
    yours = Scene(t=times)
    corner, end = joints(first, bend)
    scene.line(ORIGIN, end, color="ink", width=1, dashed=True)
    draw_arm(scene, corner, end)
    draw_arm(yours, *joints(*np.array(claimed, float).T))
    scene.ghost(yours, label="your other pose")
    return scene


def _race(right: Any, claimed: Any, curve: Any, **constants: float) -> Scene:
    """Send two arms along a curve, one under each law for the joint rates."""
    ours, theirs = (
        Controller(rates=law, elbow=elbow, tip=tip).follow(curve, **_START, **constants)
        for law in (right, claimed)
    )
    scene = pen(ours, "An arm steered by the right law, and a pale one steered by yours.")
    yours = Scene(t=theirs.t)
    yours.path(*theirs.tip, color="orange")
    draw_arm(yours, theirs.elbow, theirs.tip)
    for each, run in [(scene, ours), (yours, theirs)]:
        plot_error(each, run, top=max(ours.error.max(), theirs.error.max()))
    scene.ghost(yours, label="yours")
    if theirs.ran_away:
        scene.note(f"Your joint rates ran away, and were stopped at {theirs.t[-1]:.2f} s.")
    return scene


def outwards(answer: Any, expected: Any) -> Scene:
    squared = L1**2 + L2**2 + 2 * L1 * L2 * sp.cos(theta2)
    # The shoulder turns just enough to keep the tip on its ray, whatever the elbow does.
    both = sp.Matrix([-L2 * (L2 + L1 * sp.cos(theta2)) / squared, 1])
    start = joints(_START["theta1"], _START["theta2"])[1]
    line = sp.Matrix(start / np.hypot(*start)) * v * t
    return _race(both * expected, both * answer, line, v=0.2)


def feedback(answer: Any, expected: Any) -> Scene:
    J = tip.jacobian([theta1, theta2])
    A = J.T * J + 0.2**2 * sp.eye(2)
    right, claimed = (A.LUsolve(J.T * command) for command in (expected, answer))
    circle = 0.4 * sp.Matrix([-sp.cos(sp.pi * t / 2), sp.sin(sp.pi * t / 2)])
    return _race(right, claimed, circle, k=5)


def wall(answer: Any, expected: Any) -> Scene:
    scene = Scene(description="A bent arm, with the force that its tip really exerts, and yours.")
    yours = Scene()
    corner, end = joints(0, np.pi / 2)
    draw_arm(scene, corner, end)
    scene.text(end + np.array([0.05, -0.03]), "peg", side="right")
    for each, force in [(scene, expected), (yours, answer)]:
        pushed = Formulas(F=force)(tau1=10, tau2=4, **LENGTHS).F
        each.arrow(end, pushed, scale=0.07, label="F")
    scene.ghost(yours, label="yours")
    scene.note("Drawn for τ₁ = 10 N m and τ₂ = 4 N m.")
    return scene
