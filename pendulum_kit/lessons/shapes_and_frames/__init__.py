"""Lesson 04's diagrams, scenes and sliders. θ1 is from the x axis, and θ2 from bar 1."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from pendulum_kit.display.slider import Slider
from pendulum_kit.lessons.common import sliders as shared
from pendulum_kit.lessons.common.arm_drawing import towards
from pendulum_kit.lessons.common.rotations import about_z
from pendulum_kit.lessons.shapes_and_frames.part import bracket_file as bracket_file
from pendulum_kit.mechanics.motion import Motion
from pendulum_kit.mechanics.system import System
from pendulum_kit.scene.scene import Scene
from pendulum_kit.scene.shape import Shape

Values = Mapping[str, float]

# The example MultiBody.Examples.Elementary.DoublePendulum of the Modelica Standard Library 4.0.0,
# and rows of t, θ1 and θ2 from the Modelica Association's reference results for it.
EXAMPLE = {"m1": 13.86, "m2": 13.86, "L1": 0.5, "L2": 0.5, "w": 0.06, "d": 0.1, "g": 9.80665}
MODELICA = [
    (0.5, -1.51169, -0.55282),
    (1.0, -2.91566, -0.51522),
    (1.5, -1.48885, 1.36458),
    (2.0, -0.03597, -0.90409),
    (2.5, -2.20479, -0.98536),
    (3.0, -2.31793, -1.73649),
]
INERTIA = EXAMPLE["m1"] * (EXAMPLE["L1"] ** 2 + EXAMPLE["w"] ** 2) / 12

_MASS = Slider(value=EXAMPLE["m1"], min=1, max=30, step=0.01, unit="kg")
sliders = {
    "m1": _MASS,
    "L1": shared.length(EXAMPLE["L1"]),
    "theta1": shared.angle(0),
    "m2": _MASS,
    "L2": shared.length(EXAMPLE["L2"]),
    "theta2": shared.angle(0),
    "d": Slider(value=EXAMPLE["d"], min=0, max=2, unit="N m s/rad"),
}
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


def _arrow(vector: ArrayLike, color: str, label: str, **frame: Any) -> list[Shape]:
    """Return a solid arrow from a frame's origin along a vector in that frame's axes."""
    size = float(np.linalg.norm(vector))
    if size < 1e-9:
        return []
    along, head = np.asarray(vector) / size, min(0.25, size / 2)
    across = np.eye(3)[np.abs(along).argmin()]
    common = {"length_direction": along, "width_direction": across, "color": color, **frame}
    return [
        Shape("cylinder", length=size - head, width=0.05, **common),
        Shape(
            "cone", length=head, width=0.15, r_shape=(size - head) * along, label=label, **common
        ),
    ]


def gallery(shapes: Iterable[Shape]) -> Scene:
    scene = Scene(description="A box, sphere, cylinder, cone, pipe, beam, gearwheel and spring.")
    scene.add(*shapes)
    scene.camera(azimuth=0.5, elevation=0.6)
    return scene


def frames() -> Scene:
    scene = Scene(
        description="The vector r leads from the world's origin to the body's. The body's axes x′ "
        "and y′ are turned by θ. From there, r_shape leads to the middle of one end of a box."
    )
    angle, r = 0.4, np.array([2.0, 0.6])
    ex, ey = towards(angle), towards(angle + np.pi / 2)
    start = r + 1.1 * ex + 0.75 * ey
    for origin, axis, name in [((0, 0), (1, 0), "x"), ((0, 0), (0, 1), "y")]:
        scene.arrow(origin, axis, color="ink", label=name)
    scene.line(r, r + 1.1 * towards(0), color="grey", width=1, dashed=True)
    scene.angle(r, 0, angle, radius=0.75, label="θ")
    scene.arrow(r, 1.2 * ex, color="red", label="x′")
    scene.arrow(r, 1.2 * ey, color="green", label="y′")
    _outline(scene, start, angle, 1.4, 0.5, "blue")
    scene.arrow((0, 0), r, color="purple")
    scene.arrow(r, start - r, color="orange")
    scene.text(0.6 * r, "r", side="above", color="purple")
    scene.text(r + 0.6 * (start - r) + (-0.05, 0.05), "r_shape", side="left", color="orange")
    scene.text(start + 0.7 * ex, "shape", color="blue")
    scene.text((0, 0), "world", side="below")
    scene.text(r + np.array([0.1, -0.05]), "body", side="below")
    return scene


def _outline(
    scene: Scene, start: np.ndarray, angle: float, length: float, width: float, color: str
) -> None:
    along, side = length * towards(angle), width / 2 * towards(angle + np.pi / 2)
    corners = [start - side, start + along - side, start + along + side, start + side]
    scene.line(*corners, corners[0], color=color, width=2)


def placement(box: Shape, r_shape: ArrayLike, frame: Mapping[str, Any]) -> Scene:
    """Show a turning box with arrows for r and r_shape, and the path of its centre."""
    r, R = np.asarray(frame["r"], float), frame["R"]
    scene = Scene(
        t=frame["t"],
        description="A fixed arrow r leads to the body's origin. From there the arrow r_shape, "
        "which turns with the body, leads to a box. A dashed line is the path of the box's centre.",
    )
    scene.add(box, *_arrow(r, "orchid", "r"), *_arrow(r_shape, "orange", "r_shape", **frame))
    centre = R[0].inv().apply(box.vertices(frame["t"][0]).mean(axis=0) - r)
    scene.curve(*(r + R.apply(centre)).T, dashed=True)
    scene.note(f"The centre of the box is {np.linalg.norm(centre):.2f} m from the body's origin.")
    scene.camera(azimuth=0.35, elevation=0.2)
    return scene


def directions(box: Shape, along: ArrayLike, across: ArrayLike) -> Scene:
    """Show a box with an arrow for each of the two directions that it was given."""
    scene = Scene(description="A box, with arrows for its length_direction and width_direction.")
    first, second = (np.asarray(v) / np.linalg.norm(v) for v in (along, across))
    scene.add(box, *_arrow(2.7 * first, "orchid", "length_direction"))
    scene.add(*_arrow(1.5 * second, "orange", "width_direction"))
    scene.note(f"The two arrows are {np.degrees(np.arccos(first @ second)):.0f}° apart.")
    scene.camera(azimuth=0.7, elevation=0.5)
    return scene


def two_orders(t: ArrayLike, shapes: Iterable[Shape], one: Rotation, other: Rotation) -> Scene:
    """Show two turning bodies, and say how far apart their rotations end."""
    scene = Scene(t=t, description="Two aeroplanes make the same two turns, in opposite orders.")
    scene.add(*shapes)
    apart = np.degrees((one[-1].inv() * other[-1]).magnitude())
    scene.note(
        "Blue turns about x first, and orange about y first. "
        f"The gap at the end is {apart:.1f}°: one turn of that size would line them up."
    )
    scene.camera(azimuth=0.4, elevation=0.35)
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
        _outline(scene, start, high, 1.5, 0.16, color)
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
        _outline(scene, start, angle, 1.5, 0.16, color)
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


def example_system(moments: Any = (0, 0)) -> System:
    """Return the example as a mass matrix and forcing, with further moments on the two bars."""
    t = sp.symbols("t")
    theta1, theta2 = sp.Function("theta1")(t), sp.Function("theta2")(t)
    m, L, d, g = (EXAMPLE[name] for name in ("m1", "L1", "d", "g"))
    angles = sp.Matrix([theta1, theta1 + theta2])
    rates, link = angles.diff(t), m * L**2 / 2
    mass = sp.diag(INERTIA + 5 * m * L**2 / 4, INERTIA + m * L**2 / 4)
    mass[0, 1] = mass[1, 0] = link * sp.cos(theta2)
    levers = sp.diag(3, 1) * m * g * L / 2
    forcing = link * sp.sin(theta2) * sp.Matrix([rates[1] ** 2, -(rates[0] ** 2)])
    forcing += sp.Matrix(moments) - levers * angles.applyfunc(sp.cos) - sp.Matrix([d * rates[0], 0])
    energy = rates.dot(mass * rates) / 2 + sum(levers * angles.applyfunc(sp.sin))
    return System(
        equations=mass * rates.diff(t) - forcing,
        coordinates=[theta1, theta2],
        outputs={"energy": energy},
    )


def example_bars(motion: Motion) -> list[Shape]:
    """Return the example's two bars, moving as in ``motion``."""
    L, w = EXAMPLE["L1"], EXAMPLE["w"]
    R1, R2 = about_z(motion.theta1), about_z(motion.theta1 + motion.theta2)
    bar: dict[str, Any] = {"length": L, "width": w, "t": motion.t}
    return [
        Shape("box", R=R1, **bar),
        Shape("box", r=R1.apply((L, 0, 0)), R=R2, r_shape=(0, 0, w), color="orange", **bar),
    ]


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
    scene = Scene(t=motion.t, description="Two solid bars swing from a bracket on a post.")
    bracket = Shape.from_dxf(bracket_file(), width_direction=(0, 0, -1), color="seagreen")
    scene.add(bracket, *example_bars(motion))
    _draw_stand(scene, motion, EXAMPLE)
    return scene


def animation(motion: Motion, shapes: Iterable[Shape], settings: Values) -> Scene:
    """Show the shapes on a stand, beside the angles, the force at pin 2 and the energy."""
    scene = Scene(
        t=motion.t,
        description="A double pendulum of two solid bars, beside plots of both angles, the force "
        "of pin 2 on bar 2, and the energy against time.",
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
        scene.note("These are the settings of Modelica's example. The dots are its results.")
    forces = {"upward": motion.F2y, "m₂g": settings["m2"] * EXAMPLE["g"]}
    scene.plot("Pin 2's force on bar 2", forces, unit="N", colors=["red", "purple"], dashed=["m₂g"])
    change = motion.energy - motion.energy[0]
    ledger = {"E − E(0)": change, "lost": motion.lost, "sum": change + motion.lost}
    scene.plot("Energy", ledger, unit="J", colors=["blue", "grey", "ink"])
    return scene
