"""Lesson 09's opening and labelled diagrams, which are drawn before the page derives anything."""

import numpy as np
import sympy as sp

from pendulum_kit import Formulas, Scene
from pendulum_kit.lessons.common.arm_drawing import ORIGIN, draw_arm
from pendulum_kit.lessons.common.pendulum_drawing import mark_angle, towards

from .blocks import draw_on_slope
from .scenes import CYCLE, ELBOW, L2, draw_four_bar, draw_piston

L3, L4 = sp.symbols("L3 L4")
PISTON = sp.Matrix([ELBOW[0] + sp.sqrt(L2**2 - ELBOW[1] ** 2), 0])
# The four-bar's tip is where the coupler's circle crosses the rocker's.
_dx, _dy = L4 - ELBOW[0], -ELBOW[1]
_along = (1 + (L2**2 - L3**2) / (_dx**2 + _dy**2)) / 2
_out = sp.sqrt(L2**2 / (_dx**2 + _dy**2) - _along**2)
_TIP = ELBOW + sp.Matrix([_along * _dx - _out * _dy, _along * _dy + _out * _dx])
POSES = Formulas(elbow=ELBOW, piston=PISTON, tip=_TIP)


def opening(crank: float = 0.4, rod: float = 1.2, ground: float = 0.8) -> Scene:
    scene = Scene(
        t=CYCLE / 1.5,
        description="On the left a crank drives a piston backwards and forwards. On the right a "
        "crank drives a four-bar, whose pen can draw a curve with one almost straight side.",
    )
    shaft, run = np.array([[-3.1], [0.6]]), POSES(theta1=CYCLE, L1=crank, L2=rod, L3=1, L4=ground)
    scene.ellipse(shaft[:, 0], (0.6, 0), (0, 0.6), color="blue", fill=True)
    draw_piston(scene, shaft + run.piston, 0.22)
    scene.line(shaft[:, 0], shaft + run.elbow, shaft + run.piston, color="grey", width=6)
    scene.dot(shaft[:, 0], size=6)
    scene.dot(shaft + run.elbow, size=5, color="blue")
    tip = POSES(theta1=CYCLE, L1=crank, L2=1, L3=1, L4=ground).tip
    pen = 2 * tip - run.elbow
    scene.path(*pen, color="red")
    scene.line(tip, pen, color="grey", width=6)
    draw_four_bar(scene, run.elbow, tip, (ground, 0))
    scene.dot(pen, color="red", size=5)
    scene.text((-2.5, -0.5), "A slider-crank", side="below")
    scene.text((0.5, -0.5), "A four-bar", side="below")
    return scene


def slider_crank_diagram() -> Scene:
    scene = Scene(
        description="A crank of length L1, at θ1 from the x axis, and a rod of length L2, at θ2 "
        "from the line of the crank. The rod's tip is pinned to a piston on the x axis."
    )
    pose = POSES(theta1=0.9, L1=1, L2=2.2, L3=1, L4=1)
    elbow, tip = pose.elbow, pose.piston
    scene.arrow(ORIGIN, (3.6, 0), color="ink", label="x")
    scene.arrow(ORIGIN, (0, 1.2), color="ink", label="y")
    draw_piston(scene, tip, 0.36)
    draw_arm(scene, elbow, tip)
    scene.angle(ORIGIN, 0, 0.9, radius=0.4, color="blue", label="θ₁")
    mark_angle(
        scene, elbow, 0.9, np.arcsin(-elbow[1] / 2.2) - 0.9, 0.35, color="orange", label="θ₂"
    )
    scene.text(0.75 * elbow - (0.03, -0.02), "crank, L₁", side="left")
    scene.text(elbow - (0.04, -0.08), "elbow", side="left", color="blue")
    scene.text((elbow + tip) / 2 + (0.1, 0.06), "rod, L₂", side="above")
    scene.text((0, -0.08), "crank's bearing", side="below")
    scene.text(tip - (0, 0.24), "piston, at the tip", side="below", color="orange")
    return scene


def four_bar_diagram() -> Scene:
    scene = Scene(
        description="A crank L1, a coupler L2 and a rocker L3, whose pivot is L4 along the x "
        "axis. A diagonal d runs from the elbow to the pivot, at an angle ψ from the horizontal. "
        "The coupler is at an angle γ from the diagonal."
    )
    pose = POSES(theta1=1.9, L1=1, L2=2.4, L3=1.8, L4=2.2)
    elbow, tip, pivot = pose.elbow, pose.tip, np.array([2.2, 0])
    psi, coupler = (np.angle(complex(*end - elbow)) for end in (pivot, tip))
    scene.line(elbow, pivot, color="ink", width=1.5, dashed=True)
    draw_four_bar(scene, elbow, tip, pivot)
    scene.angle(ORIGIN, 0, 1.9, radius=0.25, color="blue", label="θ₁")
    mark_angle(scene, elbow, 0, psi, 0.58, label="ψ")
    scene.angle(elbow, psi, coupler, radius=1.15, color="orange", label="γ")
    scene.text(0.3 * elbow + 0.7 * pivot + (0, 0.03), "d", side="above")
    scene.text(elbow / 2 - (0.06, 0), "crank, L₁", side="left")
    scene.text((elbow + tip) / 2 + (-0.1, 0.08), "coupler, L₂", side="left")
    scene.text((tip + pivot) / 2 + (0.06, 0), "rocker, L₃", side="right")
    scene.text(pivot / 2, "ground, L₄", side="below")
    scene.text(np.add(pivot, (0.08, 0)), "pivot", side="right")
    scene.text(np.add(tip, (0.08, 0)), "tip", side="right", color="orange")
    scene.text(elbow - (0.08, 0), "elbow", side="left", color="blue")
    return scene


def free_bodies() -> Scene:
    scene = Scene(
        description="Free-body diagrams. The flywheel feels the rod's tension T at the elbow, the "
        "bearing's force Bx and By, and the load. The piston feels T, the slide's N and the steam."
    )
    pose = POSES(theta1=1.1, L1=0.7, L2=2.8, L3=1, L4=1)
    elbow, tip, rod = pose.elbow, pose.piston, (pose.piston - pose.elbow) / 2.8
    scene.ellipse(ORIGIN, (1, 0), (0, 1), color="blue", fill=True)
    scene.line(ORIGIN, elbow, color="grey", width=6)
    scene.line(elbow + 1.2 * rod, tip - 1.2 * rod, color="grey", label="rod")
    scene.box(tip, 0.5, 0.36, color="orange")
    scene.arrow(elbow, 0.95 * rod, label="T")
    scene.arrow(tip, -0.95 * rod, label="T")
    scene.arrow(tip, (0, 0.7), color="purple", label="N")
    scene.arrow(tip, (0.9, 0), color="ink", label="steam")
    scene.arrow(ORIGIN, (0.55, 0), color="blue", label="Bx")
    scene.arrow(ORIGIN, (0, 0.55), color="blue", label="By")
    scene.angle(ORIGIN, 2.4, 3.4, radius=1.15, label="load")
    scene.arrow(1.15 * towards(3.35), 0.2 * towards(3.45 + np.pi / 2), color="ink")
    scene.text((0, -0.3), "flywheel, M", side="below", color="blue")
    scene.text(tip - (0, 0.25), "piston, m", side="below", color="orange")
    scene.text((2.6, -0.9), "Each arrow shows the direction that counts as positive.")
    return scene


def block_diagram() -> Scene:
    scene = Scene(
        description="A block on a surface that slopes down at α and moves downhill at speed u. "
        "x is downhill. The block feels its weight, a normal force N, friction f and a spring."
    )
    alpha = 0.35
    down, normal = towards(-alpha), towards(np.pi / 2 - alpha)
    centre = draw_on_slope(scene, 0, alpha, 1)
    wall = -2.5 * down
    scene.line(wall, wall + normal, width=4)
    scene.spring(wall + normal / 2, centre - down / 2, width=0.3)
    scene.text(centre - 1.5 * down + 0.2 * normal, "k", side="above")
    scene.arrow(centre, (0, -1.25), color="purple", label="mg")
    scene.arrow(centre, 1.2 * normal, label="N")
    scene.arrow(centre, 1.3 * down, label="f")
    scene.arrow(1.4 * down + 1.2 * normal, down, color="ink", label="x")
    scene.arrow(0.5 * down - 0.2 * normal, 0.7 * down, color="green", label="u")
    scene.angle(3 * down, np.pi - alpha, np.pi, radius=0.9, label="α")
    return scene
