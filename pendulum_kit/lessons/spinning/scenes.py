"""Lesson 10's moving scenes. The room's y axis is up."""

from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike
from scipy.integrate import cumulative_trapezoid
from scipy.spatial.transform import Rotation

from pendulum_kit import Motion, Scene, Shape
from pendulum_kit.lessons.common.pendulum_drawing import Values, towards

t = sp.Symbol("t")


def vector(name: str) -> sp.Matrix:
    return sp.Matrix([sp.Function(f"{name}{index}")(t) for index in (1, 2, 3)])


omega, X, Y, e, _H = map(vector, ["omega", "X", "Y", "e", "H"])
_R = sp.Matrix([X.T, Y.T, X.cross(Y).T])  # The rows are the room's axes, as the book sees them.
_INERTIA = sp.diag(*sp.symbols("I1 I2 I3"))
_ROOM_H = _R @ _INERTIA @ omega
_ARROWS = [("H", _ROOM_H, "ink"), ("ω", _R @ omega, "green"), ("y′", _R[:, 1], "orange")]
_TILT = sp.deg(sp.atan2(sp.sqrt(e[0] ** 2 + e[2] ** 2), e[1]))


def _scale_to(length: float, *sizes: ArrayLike) -> float:
    """Return the scale that draws the largest arrow this long, unless all are rounding errors."""
    return length / max(1e-9, *(np.abs(size).max() for size in sizes))


def two_views(run: Motion, values: Values) -> Scene:
    """Show the bead from the room and from the rod, with the forces that each observer needs."""
    L, angle = values["L"], values["Omega"] * run.t
    scene = Scene(
        run,
        speed=0.4,
        description="A bead on a rotating rod, seen twice. From the room it spirals, pushed only "
        "by the rod. From the rod it moves in a line, with centrifugal and Coriolis arrows too.",
        x_limits=(-2.8 * L, 3.3 * L),
        y_limits=(-1.3 * L, 1.5 * L),
    )
    scale = _scale_to(0.8 * L, run.N, run.coriolis, run.centrifugal)
    for observer, x, rod in [("room", -1.45 * L, angle), ("rod", 1.35 * L, 0 * angle)]:
        pivot, to_door = np.array([[x], [0]]), L * towards(rod - angle - np.pi / 2)
        bead = pivot + run.r * towards(rod)
        scene.text((x, 1.25 * L), f"From the {observer}", side="above")
        scene.ellipse((x, 0), (L, 0), (0, L), dashed=True)
        scene.dot(pivot + to_door, color="grey", label="door")
        scene.line(pivot - L * towards(rod), pivot + L * towards(rod), color="grey")
        scene.ball(bead, 0.06 * L)
        scene.trail(bead, seconds=None, color="blue")
        scene.arrow(bead, run.N * towards(rod + np.pi / 2), scale=scale, label="N")
    scene.arrow(bead, (0, run.coriolis), scale=scale, color="blue", label="Coriolis")
    scene.arrow(bead, (run.centrifugal, 0), scale=scale, color="ink", label="centrifugal")
    scene.readout("r", run.r, unit="m")
    scene.readout("N", run.N, unit="N")
    if run.events:
        scene.note(
            f"The bead reaches an end at {run.t[-1]:.2f} s, where r = {run.r[-1]:.3g} m. Seen "
            f"from the room, it is then moving at {abs(run.r_dot[-1]):.2f} m/s along the rod and "
            f"{abs(values['Omega']) * L:.2f} m/s across it."
        )
    else:
        scene.note(f"The bead is still on the rod after {run.t[-1]:g} s.")
    return scene


def draw_book(scene: Scene, values: Values, **frame: Any) -> None:
    """Draw a book with a blue front, an orange back and a dark spine, so that a flip shows."""
    a, b, c = values["a"], values["b"], values["c"]
    for color, width, height, y, z in [
        ("dodgerblue", b, 0.15 * c, 0, 0.425 * c),
        ("orange", b, 0.15 * c, 0, -0.425 * c),
        ("ivory", 0.9 * b, 0.7 * c, -0.05 * b, 0),
        ("midnightblue", 0.1 * b, 0.7 * c, 0.45 * b, 0),
    ]:
        size: dict[str, Any] = {"length": a, "width": width, "height": height}
        scene.add(Shape("box", r_shape=(-a / 2, y, z), color=color, specular=0, **size, **frame))


def tossed_book(run: Motion, values: Values) -> Scene:
    """Show the book with its ω and H, beside ω in its own axes and H in the room's."""
    scene = Scene(run, speed=0.5, description="A rotating book, with arrows and plots of ω and H.")
    moments = run.evaluate(_INERTIA.diagonal().T)[:, 0]
    draw_book(scene, values, R=_R)
    size = max(values[edge] for edge in "abc")
    for (name, arrow, color), length in zip(_ARROWS, [0.95, 0.75, 0.6], strict=True):
        scale = _scale_to(length * size, np.linalg.norm(run.evaluate(arrow), axis=0))
        scene.arrow((0, 0, 0), arrow, scale=scale, color=color, label=name)
    scene.plot("ω in the book's axes", {f"ω{'₁₂₃'[i]}": omega[i] for i in range(3)}, unit="rad/s")
    in_room = {"Hx": _ROOM_H[0], "Hy": _ROOM_H[1], "Hz": _ROOM_H[2]}
    scene.plot("H in the room's axes", in_room, unit="kg m²/s")
    listed = "I₁, I₂ and I₃ are {:.3g}, {:.3g} and {:.3g} kg m²".format(*moments)
    if np.diff(np.sort(moments)).min() < 1e-9 * moments.max():
        scene.note(f"{listed}. With equal moments, there is no intermediate axis.")
    else:
        scene.note(f"{listed}, so the intermediate axis is {'xyz'[np.argsort(moments)[1]]}′.")
    return scene


def with_sharp_points(run: Motion, most: int = 961) -> Motion:
    """Resample a top, adding each instant at which it passes the vertical: a corner in its tilt."""
    rise = run.H3 * run.e1 - run.H1 * run.e3  # in proportion to the axle's upward velocity
    (before,) = np.nonzero((rise[:-1] * rise[1:] < 0) & (np.abs(run.e2[1:]) > 0.9))
    share = rise[before] / (rise[before] - rise[before + 1])
    corners = run.t[before] + share * np.diff(run.t)[before]
    times = np.linspace(0, run.t[-1], most) if len(run.t) > most else run.t
    return run.at(np.union1d(times, corners)) if len(corners) or len(run.t) > most else run


def wheel_orientation(axle: np.ndarray, turned: np.ndarray) -> Rotation:
    """Return rotations that lay x′ along the axle, and roll the wheel about it by `turned`."""
    x, y, z = axle.T
    bearing = np.unwrap(np.arctan2(-z, x))
    # Going round the vertical already turns the wheel about its axle, at y times that rate.
    roll = turned - cumulative_trapezoid(y, bearing, initial=0)
    return Rotation.from_euler("YZX", np.c_[bearing, np.arctan2(y, np.hypot(x, z)), roll])


def draw_top(run: Motion, values: Values, tilts: tuple[float, float] | None = None) -> Scene:
    """Return the top with the path of its axle's tip, and a plot of its tilt between `tilts`."""
    description = "A wheel spins on a pivoted axle, whose tip leaves a trail as it goes round."
    scene = Scene(run, speed=0.4, description=description)
    L, rho, axle = values["L"], values["rho"], run.evaluate(e).T
    frame: dict[str, Any] = {"t": run.t, "R": wheel_orientation(axle, run.turned)}
    tip, thick = L + rho, 0.08 * rho
    for color, length, width, at in [
        ("silver", tip, thick, (0, 0, 0)),  # the axle
        ("dodgerblue", thick, 2 * rho, (L - thick / 2, 0, 0)),  # the wheel
        ("gold", 1.2 * thick, 0.3 * rho, (L - 0.6 * thick, 0.7 * rho, 0)),  # a spot of paint
    ]:
        scene.add(Shape("cylinder", length=length, width=width, r_shape=at, color=color, **frame))
    scene.ball((0, 0, 0), thick, color="grey")
    scene.trail(tip * axle)
    scene.curve(0, [-tip, tip], 0, dashed=True, width=1)
    scene.camera(grid=-tip)
    if tilts:
        scene.plot("Tilt", _TILT, unit="°", limits=tilts, colors=["orange"])
    return scene


def spinning_top(run: Motion, values: Values) -> Scene:
    """Show the top with its angular momentum and the moment on it, beside its tilt."""
    start, end = run.t.take(run.tilt.argmax() + np.array([-1, 1]), mode="clip")
    least, most = np.degrees([run.tilt.min(), run.peak("tilt", start=start, end=end).value])
    drawn, tip = with_sharp_points(run), values["L"] + values["rho"]
    scene = draw_top(drawn, values, (max(least - 2, -0.5), most + 2))  # A steady tilt looks flat.
    H, M = drawn.evaluate(_H), np.array([drawn.M1, drawn.M2, drawn.M3])
    H_size, M_size = np.linalg.norm(H, axis=0), np.linalg.norm(M, axis=0)
    H_arrow = H * _scale_to(1.3 * tip, H_size)
    scene.arrow((0, 0, 0), H_arrow, color="ink", label="H")
    scene.arrow(H_arrow, M, scale=_scale_to(0.5 * tip, M_size), label="M")
    scene.readout("H", H_size, unit="kg m²/s")
    scene.readout("M", M_size, unit="N m")
    off_vertical = np.hypot(run.e1, run.e3)
    if off_vertical.max() < 1e-9:
        scene.note("The axle is exactly vertical, so the weight has no moment. Try 1° away.")
        return scene
    scene.note(f"The greatest tilt is {most:.1f}°.")
    bearing = np.unwrap(np.arctan2(-run.e3, run.e1))
    # An axle that passes through the vertical, or very near it, has no bearing that we can follow.
    if off_vertical.min() > 1e-9 and np.abs(np.diff(bearing)).max() < 1:
        mean = (bearing[-1] - bearing[0]) / run.t[-1]
        scene.note(f"The axle goes round the vertical at an average of {mean:z.2f} rad/s.")
    return scene
