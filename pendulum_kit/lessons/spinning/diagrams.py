"""Lesson 10's labelled diagrams."""

import numpy as np

from pendulum_kit import Scene
from pendulum_kit.lessons.common.arm_drawing import ORIGIN
from pendulum_kit.lessons.common.pendulum_drawing import mark_angle, towards

from .scenes import draw_book
from .sliders import BOOK

QUARTER = np.pi / 2


def frame_diagram() -> Scene:
    scene = Scene(
        description="The axes x′ and y′ are turned by phi from the room's x and y. A vector u is "
        "fixed in them, and its tip moves round a circle with velocity omega cross u."
    )
    phi, bearing = 0.35, 0.7
    for angle, name in [(0, "x"), (QUARTER, "y")]:
        scene.arrow(ORIGIN, 1.4 * towards(angle), color="grey", label=name)
        scene.arrow(ORIGIN, 1.4 * towards(angle + phi), color="blue", label=f"{name}′")
    scene.angle(ORIGIN, 0, phi, radius=0.7, color="blue", label="φ")
    scene.path(*towards(np.linspace(0.45, 1.4, 30)), dashed=True, width=1)
    scene.arrow(ORIGIN, towards(bearing), color="ink", label="u")
    scene.arrow(towards(bearing), 0.45 * towards(bearing + QUARTER), color="green", label="ω × u")
    scene.dot(ORIGIN)
    scene.text((0.4, -0.1), "ω points along z, out of the page", side="below")
    return scene


def bead_diagram() -> Scene:
    scene = Scene(
        description="Seen from above, a rod turns anticlockwise at the rate Omega. The axis x′ "
        "lies along it. A bead is r from the pivot, and the rod pushes it along y′ with a force N."
    )
    along, across = towards(0.4), towards(0.4 + QUARTER)
    scene.line(-along, along, color="grey")
    scene.arrow(1.05 * along, 0.25 * along, color="ink", label="x′")
    scene.arrow(ORIGIN, 0.55 * across, color="ink", label="y′")
    mark_angle(scene, ORIGIN, 0, 0.4, 0.4, label="Ωt")
    scene.text(0.3 * along + 0.08 * across, "r", color="blue")
    scene.text(-0.5 * along + 0.08 * across, "L")
    scene.arrow(0.65 * along, 0.45 * across, label="N")
    scene.ball(0.65 * along, 0.05)
    scene.text(0.65 * along - 0.11 * across, "m", color="blue")
    scene.dot(ORIGIN)
    scene.text((0.3, -0.35), "Seen from above", side="below")
    return scene


def book_diagram() -> Scene:
    scene = Scene(
        description="A book with axes through its centre. Its edge a lies along x′, its edge b "
        "along y′, and its thickness c along z′."
    )
    centre = (0.3, BOOK["b"] / 2, 0)  # Clear of the room's axes.
    draw_book(scene, BOOK, r=centre)
    labels = ["x′, along edge a", "y′, along edge b", "z′, along edge c"]
    for axis, length, label in zip(np.eye(3), [0.22, 0.15, 0.25], labels, strict=True):
        scene.arrow(centre, tuple(axis * length), color="ink", label=label)
    scene.camera(azimuth=0.6)
    return scene


def top_diagram() -> Scene:
    scene = Scene(
        description="A wheel of radius rho sits on an axle, L from a pivot. The unit vector e "
        "points along the axle, theta from the upward vertical. The weight acts at the wheel's "
        "centre, and its moment about the pivot points into the page."
    )
    tilt = 0.9
    axle, rim = towards(QUARTER - tilt), 0.5 * towards(-tilt)
    scene.arrow(ORIGIN, (0, 1.2), color="grey", label="y")
    scene.arrow(ORIGIN, (1.6, 0), color="grey", label="x")
    scene.angle(ORIGIN, QUARTER - tilt, QUARTER, radius=0.3, label="θ")
    scene.line(ORIGIN, axle, color="grey", label="L")
    scene.line(axle - rim, axle + rim, color="blue", width=8)
    scene.text(axle - 0.55 * rim + 0.09 * axle, "ρ", color="blue")
    scene.arrow(axle, 0.55 * axle, color="ink", label="e")
    scene.arrow(axle, (0, -0.45), color="purple", label="mg")
    scene.dot(ORIGIN)
    scene.text(
        (0.7, -0.1), "The weight's moment about the pivot points into the page", side="below"
    )
    return scene
