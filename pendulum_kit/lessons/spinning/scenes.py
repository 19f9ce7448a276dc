"""Lesson 10's moving scenes. The room's y axis is up."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from pendulum_kit import Motion, Scene, Shape
from pendulum_kit.lessons.common.arm_drawing import towards
from pendulum_kit.lessons.common.pendulum_drawing import Values

AXIS_COLORS = ["blue", "orange", "purple"]


def vectors(run: Motion, name: str) -> np.ndarray:
    """Return the fields name1, name2 and name3, with a row for each time."""
    return np.column_stack([getattr(run, f"{name}{index}") for index in (1, 2, 3)])


def _thinned(run: Motion, most: int = 961) -> Motion:
    """Return a fast run with no more samples than a picture needs."""
    return run.at(np.linspace(0, run.t[-1], most)) if len(run.t) > most else run


def with_sharp_points(run: Motion) -> Motion:
    """Add a sample wherever a top swings past the vertical, since its tilt has a corner there."""
    rise = run.H3 * run.e1 - run.H1 * run.e3  # in proportion to the axle's upward velocity
    (before,) = np.nonzero((rise[:-1] * rise[1:] < 0) & (np.abs(run.e2[1:]) > 0.9))
    share = rise[before] / (rise[before] - rise[before + 1])
    corners = run.t[before] + share * np.diff(run.t)[before]
    return run.at(np.union1d(run.t, corners)) if len(corners) else run


def scale_to(length: float, *sizes: ArrayLike) -> float:
    """Return the scale that draws the largest of some arrows this long. Rounding stays unseen."""
    return length / max(1e-9, *(np.abs(size).max() for size in sizes))


def draw_bead(scene: Scene, r: ArrayLike, along: np.ndarray, L: float, pivot: Any = 0) -> Any:
    """Draw the rod in the direction `along`, and return where its bead is."""
    bead = pivot + r * along
    scene.line(pivot - L * along, pivot + L * along, color="grey")
    scene.dot(pivot + 0 * along)
    scene.ball(bead, 0.06 * L)
    return bead


def two_views(run: Motion, values: Values) -> Scene:
    """Show the bead from the room and from the rod, with the forces that each observer needs."""
    L, angle = values["L"], values["Omega"] * run.t
    scene = Scene(
        t=run.t,
        speed=0.4,
        description="A bead on a turning rod, seen twice. From the room it spirals, pushed only "
        "by the rod. From the rod it moves in a line, with centrifugal and Coriolis arrows too.",
        x_limits=(-2.8 * L, 3.3 * L),
        y_limits=(-1.3 * L, 1.5 * L),
        trusted_until=lambda: run.trusted_until,
    )
    scale = scale_to(0.8 * L, run.N, run.coriolis, run.centrifugal)
    views = [("From the room", -1.45 * L, angle), ("From the rod", 1.35 * L, 0 * angle)]
    for title, x, rod_angle in views:
        pivot, across = np.array([[x], [0]]), towards(rod_angle + np.pi / 2)
        scene.text((x, 1.25 * L), title, side="above")
        scene.ellipse((x, 0), (L, 0), (0, L), dashed=True)
        to_door = L * towards(rod_angle - angle - np.pi / 2)
        scene.dot(pivot + to_door, color="grey")
        scene.text(pivot + 0.8 * to_door, "door", color="grey")
        bead = draw_bead(scene, run.r, towards(rod_angle), L, pivot)
        scene.trail(bead, seconds=None, color="blue")
        scene.arrow(bead, run.N * across, scale=scale, label="N")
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


def orientation(run: Motion) -> np.ndarray:
    """Return the book's R at each time, whose rows are the room's axes as the book sees them."""
    X, Y = vectors(run, "X"), vectors(run, "Y")
    return np.stack([X, Y, np.cross(X, Y)], axis=1)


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
    run = _thinned(run)
    scene = Scene(
        t=run.t,
        speed=0.5,
        description="A tossed book, with arrows for its angular velocity and angular momentum, "
        "beside plots of the first in the book's axes and the second in the room's.",
        trusted_until=lambda: run.trusted_until,
    )
    R, omega = orientation(run), vectors(run, "omega")
    moments = vectors(run, "I")[0]
    draw_book(scene, values, t=run.t, R=Rotation.from_matrix(R))
    reach = np.linalg.norm([values[edge] for edge in "abc"]) / 2
    room_omega, room_H = (np.einsum("nij,nj->ni", R, each) for each in (omega, moments * omega))
    for name, vector, length, color in [
        ("H", room_H, 1.5, "ink"),
        ("ω", room_omega, 1.15, "green"),
    ]:
        scale = scale_to(length * reach, np.linalg.norm(vector, axis=1))
        scene.arrow((0, 0, 0), tuple(vector.T), scale=scale, color=color, label=name)
    scene.arrow((0, 0, 0), tuple(R[:, :, 1].T), scale=0.9 * reach, color="orange", label="y′")
    scene.camera(grid=-1.1 * reach, elevation=0.25)
    in_book = dict(zip(["ω₁", "ω₂", "ω₃"], omega.T, strict=True))
    in_room = dict(zip(["Hx", "Hy", "Hz"], room_H.T, strict=True))
    scene.plot("ω in the book's axes", in_book, unit="rad/s", colors=AXIS_COLORS)
    scene.plot("H in the room's axes", in_room, unit="kg m²/s", colors=AXIS_COLORS)
    listed = "I₁, I₂ and I₃ are {:.3g}, {:.3g} and {:.3g} kg m²".format(*moments)
    if np.diff(np.sort(moments)).min() < 1e-9 * moments.max():
        scene.note(f"{listed}. With equal moments, there is no middle axis.")
    else:
        scene.note(f"{listed}, so the middle axis is {'xyz'[np.argsort(moments)[1]]}′.")
    return scene


def wheel_orientation(axle: np.ndarray, turned: np.ndarray) -> Rotation:
    """Return turns that lay x′ along the axle, and roll the wheel about it by `turned`."""
    # No one choice of spoke suits every direction of the axle. So take any at each time, and
    # roll back by however much the choice has twisted since the time before.
    spoke = np.cross(axle, np.eye(3)[np.abs(axle).argmin(axis=1)])
    spoke /= np.linalg.norm(spoke, axis=1, keepdims=True)
    third = np.cross(axle, spoke)
    twist = np.arctan2((spoke[:-1] * third[1:]).sum(axis=1), (spoke[:-1] * spoke[1:]).sum(axis=1))
    cos, sin = towards(turned + np.append(0, twist.cumsum()))[:, :, None]
    columns = [axle, cos * spoke + sin * third, cos * third - sin * spoke]
    return Rotation.from_matrix(np.stack(columns, axis=2))


def draw_top(run: Motion, values: Values) -> Scene:
    """Return the top on its pivot, with the path of its axle's tip."""
    scene = Scene(
        t=run.t,
        speed=0.4,
        description="A wheel spins on an axle with one end on a pivot. The other end leaves a "
        "trail as the axle swings round and nods.",
        trusted_until=lambda: run.trusted_until,
    )
    L, rho, axle = values["L"], values["rho"], vectors(run, "e")
    frame: dict[str, Any] = {"t": run.t, "R": wheel_orientation(axle, run.turned)}
    tip, thick = L + rho, 0.08 * rho
    wheel: dict[str, Any] = {"length": thick, "width": 2 * rho, "r_shape": (L - thick / 2, 0, 0)}
    paint: dict[str, Any] = {"width": 0.3 * rho, "r_shape": (L - 0.6 * thick, 0.7 * rho, 0)}
    scene.add(
        Shape("cylinder", length=tip, width=thick, color="silver", **frame),
        Shape("cylinder", color="dodgerblue", **wheel, **frame),
        Shape("cylinder", length=1.2 * thick, color="gold", **paint, **frame),
        Shape("sphere", length=2 * thick, r=(-thick, 0, 0), color="grey"),
    )
    scene.curve(*(tip * axle.T), color="orange", trail=True)
    scene.curve(0, [-tip, tip], 0, dashed=True, width=1)
    scene.camera(grid=-tip)
    return scene


def spinning_top(run: Motion, values: Values) -> Scene:
    """Show the top with its angular momentum and the moment on it, beside its tilt."""
    drawn = with_sharp_points(_thinned(run))
    scene = draw_top(drawn, values)
    H, M = vectors(drawn, "H"), vectors(drawn, "M")
    tip = values["L"] + values["rho"]
    H_arrow = H * scale_to(1.3 * tip, np.linalg.norm(H, axis=1))
    M_scale = scale_to(0.5 * tip, np.linalg.norm(M, axis=1))
    scene.arrow((0, 0, 0), tuple(H_arrow.T), color="ink", label="H")
    scene.arrow(tuple(H_arrow.T), tuple(M.T), scale=M_scale, label="M")
    scene.readout("H", np.linalg.norm(H, axis=1), unit="kg m²/s")
    scene.readout("M", np.linalg.norm(M, axis=1), unit="N m")
    tilt = np.degrees(drawn.tilt)
    limits = (max(tilt.min() - 2, -0.5), tilt.max() + 2)  # A steady tilt must look steady.
    scene.plot("Tilt", tilt, unit="°", limits=limits, colors=["orange"])
    off_vertical = np.hypot(run.e1, run.e3)
    if off_vertical.max() < 1e-9:
        scene.note("The axle is exactly vertical, so the weight has no moment. Try 1° away.")
        return scene
    scene.note(f"The greatest tilt is {np.degrees(run.peak('tilt').value):.1f}°.")
    bearing = np.unwrap(np.arctan2(-run.e3, run.e1))
    # An axle that passes through the vertical, or all but, has no bearing that can be followed.
    if off_vertical.min() > 1e-9 and np.abs(np.diff(bearing)).max() < 1:
        mean = round((bearing[-1] - bearing[0]) / run.t[-1], 2) + 0
        scene.note(f"The axle goes round the vertical at an average of {mean:.2f} rad/s.")
    return scene
