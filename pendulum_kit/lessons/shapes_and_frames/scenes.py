"""Lesson 04's scenes in 3D, and their sliders."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from pendulum_kit import Motion, Scene, Shape, Slider
from pendulum_kit.lessons.common import sliders as shared
from pendulum_kit.lessons.shapes_and_frames import example
from pendulum_kit.lessons.shapes_and_frames.example import EXAMPLE, PIN, TIP, theta1, theta2
from pendulum_kit.lessons.shapes_and_frames.part import bracket_file

_STEEL = partial(Shape, "cylinder", color="silver", width=0.038, length_direction=(0, 0, 1))
_PINS = [_STEEL(length=0.11, r=(0, 0, -0.08)), _STEEL(length=0.14, r=(*PIN[:2], -0.04))]

_MASS = Slider(value=EXAMPLE["m1"], min=1, max=30, step=0.01, unit="kg")
sliders = {"m1": _MASS, "L1": shared.length(EXAMPLE["L1"]), "theta1": shared.angle(0)}
sliders |= {"m2": _MASS, "L2": shared.length(EXAMPLE["L2"]), "theta2": shared.angle(0)}
sliders["d"] = Slider(value=EXAMPLE["d"], min=0, max=2, unit="N m s/rad")
opening_sliders = {name: sliders[name] for name in ("theta1", "theta2", "L2")}
place_sliders = {
    "r_x": Slider(value=2.5, min=-3, max=3, step=0.1, unit="m", label="r, x"),
    "r_y": Slider(value=1.5, min=0, max=3, step=0.1, unit="m", label="r, y"),
    "shape_x": Slider(value=0.4, min=-1.5, max=1.5, step=0.1, unit="m", label="r_shape, x′"),
    "shape_y": Slider(value=0.8, min=-1.5, max=1.5, step=0.1, unit="m", label="r_shape, y′"),
}
direction_sliders = {
    name: Slider(value=0, min=-2, max=2, step=0.05, label=name)
    for name in ("length_y", "width_x", "width_y")
}
order_sliders = {
    "a": Slider(value=90, min=-180, max=180, unit="°", label="a, about x"),
    "b": Slider(value=90, min=-180, max=180, unit="°", label="b, about y"),
}


def gallery(shapes: Iterable[Shape]) -> Scene:
    scene = Scene(description="A box, sphere, cylinder, cone, pipe, beam, gearwheel and spring.")
    scene.add(*shapes)
    scene.camera(azimuth=0.5, elevation=0.6)
    return scene


def placement(box: Shape, r_shape: ArrayLike, frame: Mapping[str, Any]) -> Scene:
    """Show a turning box with arrows for r and r_shape, and the path of its centre."""
    r, R = np.asarray(frame["r"], float), Rotation.from_matrix(frame["R"])
    scene = Scene(
        t=frame["t"],
        description="A fixed arrow r leads to the body's origin. From there the arrow r_shape, "
        "which turns with the body, leads to a box. A dashed line is the path of the box's centre.",
    )
    scene.add(box)
    arrows = [(0 * r, r, "purple", "r", 0.1), (r, R.apply(r_shape), "orange", "r_shape", -0.55)]
    for tail, step, color, name, to_the_left in arrows:
        scene.arrow(tail, step, color=color)
        scene.text(tail + step / 2 + np.cross((0, 0, to_the_left), step), name, color=color)
    centre = R[0].inv().apply(box.vertices(frame["t"][0]).mean(axis=0) - r)
    scene.curve(*(r + R.apply(centre)).T, dashed=True)
    scene.note(f"The centre of the box is {np.linalg.norm(centre):.2f} m from the body's origin.")
    scene.camera(azimuth=0.35, elevation=0.2)
    return scene


def directions(box: Shape, along: ArrayLike, across: ArrayLike) -> Scene:
    """Show a box with an arrow for each of the two directions that it was given."""
    scene = Scene(description="A box, with arrows for its length_direction and width_direction.")
    first, second = (np.asarray(v) / np.linalg.norm(v) for v in (along, across))
    scene.add(box)
    scene.arrow((0, 0, 0), first, scale=2.7, color="purple", label="length_direction")
    scene.arrow((0, 0, 0), second, scale=2.2, color="orange", label="width_direction")
    scene.note(f"The two arrows are {np.degrees(np.arccos(first @ second)):.0f}° apart.")
    scene.camera(azimuth=0.7, elevation=0.5)
    return scene


def two_orders(t: ArrayLike, shapes: Iterable[Shape], one: np.ndarray, other: np.ndarray) -> Scene:
    """Show two turning bodies, and say how far apart their rotations end."""
    scene = Scene(t=t, description="Two aeroplanes make the same two turns, in opposite orders.")
    scene.add(*shapes)
    apart = np.degrees(Rotation.from_matrix(one[-1].T @ other[-1]).magnitude())
    scene.note(
        "Blue turns about x first, and orange about y first. "
        f"The gap at the end is {apart:.1f}°: a single turn of that size would line them up."
    )
    scene.camera(azimuth=0.4, elevation=0.35)
    return scene


def _on_a_stand(motion: Motion, shapes: Iterable[Shape], height: float) -> Scene:
    """Show the shapes with a post under the bracket, the two pins, and the trail of the tip."""
    scene = Scene(motion, description="A double pendulum of two solid bars swings from a post.")
    down: dict[str, Any] = {"length_direction": (0, -1, 0), "width_direction": (1, 0, 0)}
    post = _STEEL(length=height, width=0.07, r=(0, -0.116, -0.09), **down)
    scene.add(*shapes, post, *_PINS)
    scene.trail((*TIP[:2], 0.06))
    scene.camera(azimuth=0.5, elevation=0.2)
    return scene


def opening(**settings: float) -> Scene:
    values = EXAMPLE | settings
    run = example.example_system().simulate(duration=5, tolerance=1e-8, b=0, **values)
    bracket = Shape.from_dxf(bracket_file(), width_direction=(0, 0, -1), color="seagreen")
    return _on_a_stand(run, [bracket, *example.BARS], values["L1"] + values["L2"])


def animation(motion: Motion, shapes: Iterable[Shape], settings: Mapping[str, float]) -> Scene:
    """Show the shapes on a stand, beside the angles, the force at pin 2 and the energy."""
    scene = _on_a_stand(motion, shapes, settings["L1"] + settings["L2"])
    scene.plot("Angle", {"θ₁": sp.deg(theta1), "θ₂": sp.deg(theta2)}, unit="°")
    forces = {"upward": motion.F2y, "m₂g": example.m2 * example.g}
    scene.plot("Force at pin 2", forces, unit="N", colors=["red", "purple"], dashed=["m₂g"])
    energies = {"energy": motion.energy, "lost": motion.lost, "sum": motion.energy + motion.lost}
    scene.plot("Energy", energies, unit="J", colors=["blue", "grey", "ink"])
    scene.note(f"Pin 2's greatest upward force on bar 2 is {motion.peak('F2y').value:.0f} N.")
    return scene
