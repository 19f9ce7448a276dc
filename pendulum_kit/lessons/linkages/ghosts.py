"""The picture of one answer to each of lesson 09's exercises."""

from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Formulas, Scene
from pendulum_kit.lessons.common.arm_drawing import draw_arm

from .blocks import draw_on_slope
from .diagrams import PISTON, POSES
from .scenes import CYCLE, ELBOW, draw_four_bar, draw_piston, slider_crank, t

_RATES = {"elbow_velocity": ELBOW.diff(t), "velocity": PISTON.diff(t), "lever": PISTON[0].diff(t)}
_MOVING = Formulas(elbow=ELBOW, tip=PISTON, **_RATES)


def _piston(x: sp.Expr, y: float, speed: float, **values: Any) -> Scene:
    run = Formulas(tip=[x, y])(L1=0.2, e=y, **values)
    scene = Scene(run, speed=speed, description="A crank drives a piston along its slide.")
    draw_piston(scene, run.tip, 0.08)
    draw_arm(scene, ELBOW, run.tip)
    scene.plot("Position", x, unit="m", colors=["orange"])
    return scene


def raised(x: sp.Expr) -> Scene:
    return _piston(x, 0.12, 1, t=CYCLE, theta1=CYCLE + 0.8, L2=0.45)


def ruler(height: sp.Expr, *, theta1: float, **lengths: float) -> Scene:
    run = _MOVING(theta1=theta1 + CYCLE, theta1_dot=1, **lengths)
    run.s = run.tip[0]
    run.centre = np.array([run.s, run.evaluate(height)])
    scene = slider_crank(CYCLE, run)
    scene.note("Each green arrow should be at right angles to its line to C.")
    return scene


def longest(crank: sp.Expr) -> Scene:
    run = POSES(t=CYCLE, theta1=CYCLE + 0.8, L1=float(crank), L2=1.3, L3=0.7, L4=1.05)
    scene = Scene(run, description="A four-bar whose crank makes a revolution, if it can.")
    draw_four_bar(scene, run.elbow, run.tip, (1.05, 0))
    scene.note("A linkage is hidden wherever its loop cannot close.")
    return scene


def steady(speed: sp.Expr) -> Scene:
    rate = Formulas(rate=speed)(F=100, L1=0.2, L2=0.6, Q=6, b=1).rate
    return _piston(PISTON[0], 0, 0.3, t=CYCLE / 2, theta1=rate * CYCLE / 2, L2=0.6)


def uphill(acceleration: sp.Expr) -> Scene:
    times = np.linspace(0, 0.65, 60)  # until the block stops
    a = Formulas(a=acceleration)(m=2, g=9.8, alpha=0.35, mu_s=0.5, mu_k=0.3).a
    scene = Scene(t=times, speed=0.3, description="A block slides up a slope and stops.")
    draw_on_slope(scene, -4 * times + a * times**2 / 2, 0.35, 0.3)
    scene.plot("Velocity", -4 + a * times, unit="m/s", colors=["green"])
    return scene


def time_stuck(time: sp.Expr) -> Scene:
    times = np.linspace(0, 2, 121)
    end = Formulas(end=time)(m=1, g=9.8, k=20, u=0.2, mu_s=0.5, mu_k=0.3).end
    x = 0.049 + 0.2 * np.minimum(times, end)  # from the place at which the block sticks
    scene = Scene(t=times, description="The belt carries a stuck block, and stretches its spring.")
    scene.floor(0)
    scene.spring((-0.15, 0.04), (x - 0.04, 0.04), width=0.03)
    scene.box((x, 0.04), 0.08, 0.08, color="blue")
    forces = {"spring": 20 * x, "μs m g": 4.9}
    scene.plot("Force", forces, unit="N", colors=["red", "ink"], dashed=["μs m g"])
    scene.note("Each block is stopped after its time. The spring's force should then be μs m g.")
    return scene
