"""Lesson 04's scenes in 3D."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from pendulum_kit import Motion, Scene, Shape
from pendulum_kit.lessons.common.arm_drawing import towards
from pendulum_kit.lessons.shapes_and_frames.example import (
    EXAMPLE,
    MODELICA,
    example_bars,
    example_system,
)
from pendulum_kit.lessons.shapes_and_frames.part import bracket_file

Values = Mapping[str, float]


def _arrow(
    vector: ArrayLike, color: str, shaft: str = "", tip: str = "", **frame: Any
) -> list[Shape]:
    """Return a solid arrow along a vector in a frame's axes, labelled on its shaft or its tip."""
    size = float(np.linalg.norm(vector))
    if size < 1e-9:
        return []
    along, head = np.asarray(vector) / size, min(0.25, size / 2)
    across = np.eye(3)[np.abs(along).argmin()]
    common = {"length_direction": along, "width_direction": across, "color": color, **frame}
    return [
        Shape("cylinder", length=size - head, width=0.05, **common),
        # A label stands clear of its whole shape, so the shaft's is carried by a bead inside it.
        Shape("sphere", length=0.04, r_shape=0.4 * size * along, label=shaft, **common),
        Shape("cone", length=head, width=0.15, r_shape=(size - head) * along, label=tip, **common),
    ]


def _as_rotation(R: Rotation | np.ndarray) -> Rotation:
    return R if isinstance(R, Rotation) else Rotation.from_matrix(R)


def gallery(shapes: Iterable[Shape]) -> Scene:
    scene = Scene(description="A box, sphere, cylinder, cone, pipe, beam, gearwheel and spring.")
    scene.add(*shapes)
    scene.camera(azimuth=0.5, elevation=0.6)
    return scene


def placement(box: Shape, r_shape: ArrayLike, frame: Mapping[str, Any]) -> Scene:
    """Show a turning box with arrows for r and r_shape, and the path of its centre."""
    r, R = np.asarray(frame["r"], float), _as_rotation(frame["R"])
    scene = Scene(
        t=frame["t"],
        description="A fixed arrow r leads to the body's origin. From there the arrow r_shape, "
        "which turns with the body, leads to a box. A dashed line is the path of the box's centre.",
    )
    scene.add(
        box,
        *_arrow(r, "orchid", "r"),
        *_arrow(r_shape, "orange", "r_shape", t=frame["t"], r=r, R=R),
    )
    centre = R[0].inv().apply(box.vertices(frame["t"][0]).mean(axis=0) - r)
    scene.curve(*(r + R.apply(centre)).T, dashed=True)
    scene.note(f"The centre of the box is {np.linalg.norm(centre):.2f} m from the body's origin.")
    scene.camera(azimuth=0.35, elevation=0.2)
    return scene


def directions(box: Shape, along: ArrayLike, across: ArrayLike) -> Scene:
    """Show a box with an arrow for each of the two directions that it was given."""
    scene = Scene(description="A box, with arrows for its length_direction and width_direction.")
    first, second = (np.asarray(v) / np.linalg.norm(v) for v in (along, across))
    scene.add(box, *_arrow(2.7 * first, "orchid", tip="length_direction"))
    scene.add(*_arrow(2.2 * second, "orange", tip="width_direction"))
    scene.note(f"The two arrows are {np.degrees(np.arccos(first @ second)):.0f}° apart.")
    scene.camera(azimuth=0.7, elevation=0.5)
    return scene


def two_orders(
    t: ArrayLike, shapes: Iterable[Shape], one: Rotation | np.ndarray, other: Rotation | np.ndarray
) -> Scene:
    """Show two turning bodies, and say how far apart their rotations end."""
    scene = Scene(t=t, description="Two aeroplanes make the same two turns, in opposite orders.")
    scene.add(*shapes)
    apart = np.degrees((_as_rotation(one[-1]).inv() * _as_rotation(other[-1])).magnitude())
    scene.note(
        "Blue turns about x first, and orange about y first. "
        f"The gap at the end is {apart:.1f}°: a single turn of that size would line them up."
    )
    scene.camera(azimuth=0.4, elevation=0.35)
    return scene


def _draw_stand(scene: Scene, motion: Motion, values: Values) -> None:
    """Draw the post under the bracket, the two pins, and the trail of bar 2's far end."""
    pin = values["L1"] * towards(motion.theta1)
    tip = pin + values["L2"] * towards(motion.theta1 + motion.theta2)
    post = values["L1"] + values["L2"]
    steel: dict[str, Any] = {"width": 0.038, "length_direction": (0, 0, 1), "color": "silver"}
    down: dict[str, Any] = {"length_direction": (0, -1, 0), "width_direction": (1, 0, 0)}
    scene.add(
        Shape("cylinder", length=post, width=0.07, r=(0, -0.116, -0.09), color="silver", **down),
        Shape("cylinder", length=0.11, r=(0, 0, -0.08), **steel),
        Shape("cylinder", length=0.14, t=motion.t, r=(*pin, -0.04), **steel),
    )
    scene.curve(tip[0], tip[1], 0.06, color="orange", width=1, trail=True)
    scene.camera(azimuth=0.5, elevation=0.2)


def opening() -> Scene:
    motion = example_system().simulate(theta1=0.1, theta2=0.3, duration=8)
    scene = Scene(
        t=motion.t,
        description="Two solid bars swing from a bracket on a post.",
        trusted_until=lambda: motion.trusted_until,
    )
    bracket = Shape.from_dxf(bracket_file(), width_direction=(0, 0, -1), color="seagreen")
    scene.add(bracket, *example_bars(motion))
    _draw_stand(scene, motion, EXAMPLE)
    return scene


def _plot_pin_force(scene: Scene, motion: Motion, weight: float) -> None:
    """Plot the force with a dot at its true peak, which can fall between two samples."""
    forces, peak = {"upward": motion.F2y, "m₂g": weight}, motion.peak("F2y")
    plot = scene.plot(
        "Pin 2's force on bar 2", forces, unit="N", colors=["red", "purple"], dashed=["m₂g"]
    )
    plot.dot((peak.t, peak.value), color="red", size=3)
    is_steady, top = np.ptp(motion.F2y) < 1e-6, f"{peak.value:.0f} N"
    course = f"stays at {top}" if is_steady else f"peaks at {top}, at {peak.t:.2f} s"
    scene.note(f"In this run, pin 2's upward force {course}.")


def animation(motion: Motion, shapes: Iterable[Shape], settings: Values) -> Scene:
    """Show the shapes on a stand, beside the angles, the force at pin 2 and the energy."""
    scene = Scene(
        t=motion.t,
        description="A double pendulum of two solid bars, beside plots of both angles, the force "
        "of pin 2 on bar 2, and the energy against time.",
        trusted_until=lambda: motion.trusted_until,
    )
    scene.add(*shapes)
    _draw_stand(scene, motion, settings)
    angles = {"θ₁": np.degrees(motion.theta1), "θ₂": np.degrees(motion.theta2)}
    plot = scene.plot("Angle", angles, unit="°")
    start = {**EXAMPLE, "theta1": 0, "theta2": 0}
    if all(start.get(name) == value for name, value in settings.items()):
        for time, *row in MODELICA:
            for angle in row:
                plot.dot((time, np.degrees(angle)), size=3)
        scene.note("The dots are Modelica's results for these settings, with one damper, at pin 1.")
    _plot_pin_force(scene, motion, settings["m2"] * EXAMPLE["g"])
    change = motion.energy - motion.energy[0]
    energies = {"E − E(0)": change, "lost": motion.lost, "sum": change + motion.lost}
    ledger = {name: energy.round(9) for name, energy in energies.items()}  # or rest plots as noise
    scene.plot("Energy", ledger, unit="J", colors=["blue", "grey", "ink"])
    return scene
