"""What lesson 09's answers look like in motion, each beside the right one."""

from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Formulas, Scene
from pendulum_kit.lessons.common.arm_drawing import draw_arm, towards
from pendulum_kit.lessons.linkages.blocks import draw_on_slope
from pendulum_kit.lessons.linkages.diagrams import on_rocker, on_slide
from pendulum_kit.lessons.linkages.scenes import CYCLE, draw_four_bar, draw_piston

LONGEST = 0.45  # m
_ANGLE = CYCLE + 0.8
_ELBOW = 0.2 * towards(_ANGLE)


def _pair(description: str, t: np.ndarray = CYCLE, **frame: Any) -> tuple[Scene, Scene]:
    """Return a scene for the right answer, and its ghost for the student's."""
    scene, yours = Scene(t=t, description=description, **frame), Scene(t=t)
    scene.ghost(yours, label="yours")
    return scene, yours


def raised(answer: sp.Expr) -> Scene:
    scene, yours = _pair("A piston on a raised slide, and where your formula puts it.")
    tip = on_slide(_ELBOW, 0.45, 0.12)
    x = Formulas(x=answer)(theta1=_ANGLE, L1=0.2, L2=0.45, e=0.12).x
    draw_piston(scene, tip, 0.08)
    yours.box((x, 0.12), 0.11, 0.08, color="orange")
    for drawing, place in [(scene, tip[0]), (yours, x)]:
        draw_arm(drawing, _ELBOW, np.array([place, tip[1]]))
        drawing.plot("Position", place, unit="m", colors=["orange"])
    return scene


def ruler(answer: sp.Expr) -> Scene:
    scene, yours = _pair("The rod's true centre C, and yours.", y_limits=(-0.4, 0.6))
    tip = on_slide(_ELBOW, 0.4)
    draw_piston(scene, tip, 0.08)
    draw_arm(scene, _ELBOW, tip)
    theirs = Formulas(y=answer)(theta1=_ANGLE, s=tip[0], L1=0.2, L2=0.4).y
    for drawing, y in [(scene, tip[0] * np.tan(_ANGLE)), (yours, theirs)]:
        centre = (tip[0], np.where(np.abs(y) < 3, y, np.nan))
        drawing.line(_ELBOW, centre, tip, color="purple", width=1.5)
        drawing.dot(centre, color="purple", label="C")
        drawing.plot("Height of C", centre[1], unit="m", limits=(-1, 1), colors=["purple"])
    return scene


def longest(answer: sp.Expr) -> Scene:
    scene, yours = _pair("The four-bar with the longest crank that turns, and with yours.")
    for drawing, crank in [(scene, LONGEST), (yours, float(answer))]:
        elbow = crank * towards(_ANGLE)
        draw_four_bar(drawing, elbow, on_rocker(elbow, 1.3, 0.7, 1.05), np.array([1.05, 0]))
    scene.note("Your linkage vanishes wherever its loop cannot close.")
    return scene


def steady(right: sp.Expr, answer: sp.Expr) -> Scene:
    scene, yours = _pair("The engine at its steady speed, and at yours.", CYCLE / 2, speed=0.3)
    for drawing, formula in [(scene, right), (yours, answer)]:
        speed = Formulas(speed=formula)(F=100, L1=0.2, L2=0.6, Q=6, b=1).speed
        elbow = 0.2 * towards(speed * CYCLE / 2)
        draw_piston(drawing, on_slide(elbow, 0.6), 0.1)
        draw_arm(drawing, elbow, on_slide(elbow, 0.6))
        drawing.plot("Turns made", speed * CYCLE / (4 * np.pi), colors=["green"])
    return scene


def uphill(right: sp.Expr, answer: sp.Expr) -> Scene:
    found = Formulas(right=right, yours=answer)(m=2, g=9.8, alpha=0.35, mu_s=0.5, mu_k=0.3)
    times = np.linspace(0, 4 / found.right, 60)
    scene, yours = _pair("A block slides up a slope and stops, beside yours.", times, speed=0.3)
    for drawing, acceleration in [(scene, found.right), (yours, found.yours)]:
        draw_on_slope(drawing, -4 * times + acceleration * times**2 / 2, 0.35, 0.3)
        drawing.plot("Velocity", -4 + acceleration * times, unit="m/s", colors=["green"])
    return scene


def creak(right: sp.Expr, answer: sp.Expr) -> Scene:
    """Let the belt carry the block from where it grips, for the right time and for theirs."""
    found = Formulas(right=right, yours=answer)(m=1, g=9.8, k=20, u=0.2, mu_s=0.5, mu_k=0.3)
    times = np.linspace(0, 2, 121)
    scene, yours = _pair("The belt carries a stuck block for the true time, and for yours.", times)
    scene.floor(0)
    for drawing, time_stuck in [(scene, found.right), (yours, found.yours)]:
        x = 0.049 + 0.2 * np.minimum(times, time_stuck)
        drawing.spring((-0.15, 0.04), (x - 0.04, 0.04), width=0.03)
        drawing.box((x, 0.04), 0.08, 0.08, color="blue")
        forces = {"spring": 20 * x, "μs m g": 4.9}
        drawing.plot("Force", forces, unit="N", colors=["red", "ink"], dashed=["μs m g"])
    scene.note("Each block halts when its time is up. The spring should just have reached μs m g.")
    return scene
