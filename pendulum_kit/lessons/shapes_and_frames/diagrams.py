"""Lesson 04's labelled diagrams."""

import numpy as np

from pendulum_kit import Scene
from pendulum_kit.lessons.common.pendulum_drawing import mark_angle, towards


def frames() -> Scene:
    scene = Scene(
        description="The vector r leads from the world's origin to the body's. The body's axes x′ "
        "and y′ are turned by θ. From there, r_shape leads to the middle of one end of a box."
    )
    angle, r = 0.4, np.array([2.0, 0.6])
    ex, ey = towards(angle), towards(angle + np.pi / 2)
    start = r + 1.1 * ex + 0.75 * ey
    scene.arrow((0, 0), (1, 0), color="ink", label="x")
    scene.arrow((0, 0), (0, 1), color="ink", label="y")
    mark_angle(scene, r, 0, angle, 0.75, label="θ")
    scene.arrow(r, 1.2 * ex, color="red", label="x′")
    scene.arrow(r, 1.2 * ey, color="green", label="y′")
    scene.box(start + 0.7 * ex, 1.4, 0.5, angle=angle, color="blue")
    scene.arrow((0, 0), r, color="purple")
    scene.arrow(r, start - r, color="orange")
    scene.text(0.6 * r, "r", side="above", color="purple")
    scene.text(r + 0.6 * (start - r) + (-0.05, 0.05), "r_shape", side="left", color="orange")
    scene.text(start + 0.7 * ex, "shape", color="blue")
    scene.text((0, 0), "world", side="below")
    scene.text(r + np.array([0.1, -0.05]), "body", side="below")
    return scene


def diagram() -> Scene:
    scene = Scene(
        description="Two solid bars, with their centres of mass marked. Bar 1 turns about a damped "
        "pin at the origin, by θ1 from the x axis. Bar 2 is pinned to its end, at θ2 from bar 1.",
        x_limits=(-1.2, 2.9),
        y_limits=(-0.15, 1.8),
    )
    theta1, theta2 = 0.35, 0.6
    pin = 1.5 * towards(theta1)
    scene.arrow((0, 0), (1.4, 0), color="ink", label="x")
    scene.arrow((0, 0), (0, 0.8), color="ink", label="y")
    scene.arrow((-0.5, 1.4), (0, -0.5), color="purple", label="g")
    scene.line(pin, pin + 1.3 * towards(theta1), color="grey", width=1, dashed=True)
    for n, start, low, high, color in [
        ("₁", np.zeros(2), 0, theta1, "blue"),
        ("₂", pin, theta1, theta1 + theta2, "orange"),
    ]:
        centre = start + 0.75 * towards(high)
        scene.box(centre, 1.5, 0.16, angle=high, color=color)
        scene.angle(start, low, high, radius=1.1, color=color, label=f"θ{n}")
        scene.dot(start)
        scene.dot(centre, color=color)
        beside = centre + 0.3 * towards(high + np.pi / 2)
        scene.text(beside, f"m{n}, L{n}, I{n}", color=color)
    scene.text((-0.08, -0.05), "pin 1, with damper d", side="left")
    scene.text((pin[0] + 0.1, pin[1] - 0.1), "pin 2", side="below")
    return scene


def free_bodies() -> Scene:
    scene = Scene(
        description="Free-body diagrams. Bar 1 feels F1 and the damper's moment at pin 1, minus F2 "
        "at pin 2, and its weight. Bar 2 feels F2 at pin 2, and its weight. In each bar, a vector "
        "h leads from its first pin to its centre."
    )
    force = np.array([-0.3, 0.5])
    for n, start, angle, pull, color in [
        ("₁", np.zeros(2), 0.35, np.array([-0.15, 0.9]), "blue"),
        ("₂", np.array([2.7, 0]), 0.95, force, "orange"),
    ]:
        half = 0.75 * towards(angle)
        scene.box(start + half, 1.5, 0.16, angle=angle, color=color)
        scene.arrow(start, half, color=color)
        scene.text(start + 0.6 * half + 0.2 * towards(angle + np.pi / 2), f"h{n}", color=color)
        scene.arrow(start + half, (0, -0.7), color="purple", label=f"m{n}g")
        scene.arrow(start, pull, label=f"F{n}")
        scene.dot(start)
    scene.arrow(1.5 * towards(0.35), -force, label="−F₂")
    scene.dot(1.5 * towards(0.35))
    scene.angle((0, 0), 4.9, 2.3, radius=0.25, color="red")
    scene.arrow(0.25 * towards(2.5), 0.1 * towards(2.3 - np.pi / 2))
    scene.text((-0.3, -0.1), "damper", side="left", color="red")
    return scene
