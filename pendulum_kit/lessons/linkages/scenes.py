"""Lesson 09's linkages in motion. Angles are as for the arm of lesson 03."""

from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Motion, Scene
from pendulum_kit.lessons.common.arm_drawing import ORIGIN, draw_arm
from pendulum_kit.lessons.common.pendulum_drawing import towards

t, L1, L2, T, N, B_x, B_y = sp.symbols("t L1 L2 T N B_x B_y")
_crank, _joint = sp.Function("theta1")(t), sp.Function("theta2")(t)
ELBOW, _ROD = L1 * towards(_crank), towards(_crank + _joint)
_TIP, _PULL = ELBOW + L2 * _ROD, T * _ROD
CYCLE = np.linspace(0, 2 * np.pi, 241)  # in seconds, and in radians
_OFF_FLAT = 1e-4  # rad; in a pose that is exactly flat, the formulas give 0/0
_ROUNDING = 1e-6


def draw_piston(scene: Scene, tip: np.ndarray, size: float) -> None:
    """Draw a piston, on a slide that is long enough for its travel."""
    x, y = tip
    ends = [np.nanmin(x) - size, np.nanmax(x) + size]
    edges = np.nanmean(y) + 0.56 * size * np.array([1, 1, -1, -1])
    scene.path([*ends, *ends[::-1]], edges, width=0.5, fill=True)
    scene.box((x, y), 1.4 * size, size, color="orange")


def draw_four_bar(scene: Scene, elbow: Any, tip: Any, pivot: Any) -> None:
    scene.line(ORIGIN, pivot, color="grey", width=1)
    scene.line(pivot, tip, color="grey", width=6)
    scene.dot(pivot, size=6)
    draw_arm(scene, elbow, tip)


def _draw_centre(scene: Scene, centre: np.ndarray, points: list[np.ndarray], size: float) -> None:
    # C goes to infinity on one side and returns on the other, so hide it while it is far away.
    centre = np.where(np.hypot(*centre) < 30 * size, centre, np.nan)
    for point in points:
        scene.line(point, centre, color="purple", width=1, dashed=True)
    scene.dot(centre, color="purple", label="C")


def slider_crank(times: np.ndarray, run: Any) -> Scene:
    """Show the slider-crank with its velocities, its centre and its coefficient, `run.lever`."""
    if run.L2 <= run.L1:
        raise ValueError("For a full revolution, the rod L₂ must be longer than the crank L₁.")
    reach = run.L1 + run.L2
    scene = Scene(
        t=times,
        description="A crank drives a piston. Dashed lines join the elbow and the piston to the "
        "rod's instantaneous centre C, beside plots of its position and velocity coefficient.",
        x_limits=(-1.5 * run.L1, 1.2 * reach),
        y_limits=(-max(1.5 * run.L1, 0.4 * reach), 0.8 * reach),
    )
    scene.ellipse(ORIGIN, (run.L1, 0), (0, run.L1), dashed=True)
    draw_piston(scene, run.tip, 0.13 * reach)
    draw_arm(scene, run.elbow, run.tip)
    _draw_centre(scene, run.centre, [run.elbow, run.tip], reach)
    scene.arrow(run.elbow, run.elbow_velocity, color="green")
    scene.arrow(run.tip, run.velocity, color="green")
    scene.readout("θ₁", np.degrees(run.theta1), unit="°")
    places = {"piston": run.tip[0], "L₂ + L₁ cos θ₁": run.L2 + run.elbow[0]}
    axes: dict[str, Any] = {"unit": "m", "x": np.degrees(run.theta1), "x_label": "θ₁ (°)"}
    scene.plot("Position", places, colors=["orange", "grey"], dashed=[*places][1:], **axes)
    scene.plot("Velocity coefficient", run.lever, colors=["green"], **axes)
    return scene


def drive(theta1: float, limits: np.ndarray) -> dict[str, Any]:
    """Return one cycle of a crank whose angle, either side of +x, must lie between two limits.

    It starts at `theta1`, or at the nearest limit if it cannot get there.
    """
    low, high = limits
    passes_right, passes_left = low < _ROUNDING, high > np.pi - _ROUNDING
    if passes_right and passes_left:
        return {"theta1": theta1 + _OFF_FLAT + CYCLE, "theta1_dot": 1, "side": 1}
    first = -high if passes_right else low
    last = 2 * np.pi - low if passes_left else high
    middle, swing = np.copysign((first + last) / 2, theta1), (last - first) / 2
    phase = np.arccos(np.clip((middle - theta1) / swing, -1, 1)) + _OFF_FLAT + CYCLE
    rate = swing * np.sin(phase)
    return {"theta1": middle - swing * np.cos(phase), "theta1_dot": rate, "side": np.sign(rate)}


def four_bar(run: Any, theta1: float) -> Scene:
    """Show the four-bar drawing its coupler curve, and say whether it meets Grashof's condition."""
    pivot = run.pivot[:, 0]
    x, y = np.column_stack([ORIGIN, pivot, run.elbow, run.tip, run.pen])
    size = np.nanmax(np.hypot(x, y))
    scene = Scene(
        t=CYCLE,
        description="A four-bar draws a coupler curve, beside plots of its diagonal, between the "
        "limits that the coupler and rocker can span, and of the crank's and rocker's angles.",
        x_limits=(np.nanmin(x) - 0.1 * size, np.nanmax(x) + 0.1 * size),
        y_limits=(np.nanmin(y) - 0.1 * size, np.nanmax(y) + 0.2 * size),
    )
    scene.path(*run.pen, color="red")
    scene.line(run.elbow, run.pen, run.tip, color="blue", width=2, fill=True)
    draw_four_bar(scene, run.elbow, run.tip, pivot)
    _draw_centre(scene, run.centre, [run.elbow, run.tip], size)
    scene.arrow(run.pen, run.pen_velocity, scale=0.6, color="green")
    scene.dot(run.pen, color="red", label="pen")
    spans = {"d": run.d, "L₂ + L₃": run.L2 + run.L3, "|L₂ − L₃|": abs(run.L2 - run.L3)}
    scene.plot("Diagonal", spans, unit="m", colors=["ink", "red", "blue"], dashed=[*spans][1:])
    rocker = np.unwrap(np.arctan2(*(run.tip - run.pivot)[::-1]))
    angles = {"crank": np.degrees(run.theta1), "rocker": np.degrees(rocker)}
    scene.plot("Angle", angles, unit="°", colors=["blue", "orange"])
    scene.note(_grashof({"crank": run.L1, "coupler": run.L2, "rocker": run.L3, "ground": run.L4}))
    scene.note(f"The crank {'can only rock' if np.ptp(run.side) else 'makes full revolutions'}.")
    if abs(run.theta1[0] - theta1) > 10 * _OFF_FLAT:
        wanted, limit = np.degrees([theta1, run.theta1[0]])
        scene.note(f"It cannot reach θ₁ = {wanted:.0f}°, so it starts at its limit, {limit:.1f}°.")
    return scene


def _grashof(links: dict[str, float]) -> str:
    shortest, second, third, longest = sorted(links.values())
    sums = f"Shortest + longest = {shortest + longest:.2f} m; the other two, {second + third:.2f} m"
    spare = second + third - shortest - longest
    if abs(spare) < _ROUNDING:
        return f"{sums}. The links can all lie in line, and can then move on in two ways."
    if spare < 0:
        return f"{sums}. Grashof's condition is not met."
    name = min(links, key=lambda name: links[name])
    return f"{sums}. Grashof's condition is met, and the shortest link is the {name}."


def engine(run: Motion, *, R: float, **_: float) -> Scene:
    """Show the engine with the forces at its joints, beside its speed and its energy balance."""
    scene = Scene(
        run,
        speed=0.5,
        description="Steam drives a piston, a rod and a flywheel. Arrows show the forces on the "
        "piston and the flywheel, beside plots of the speed, the forces and the energy.",
        x_limits=(-1.3 * R, L1 + L2 + 0.25),
        y_limits=(-1.3 * R, 1.3 * R),
    )
    scene.ellipse(ORIGIN, (R, 0), (0, R), color="blue", fill=True)
    draw_piston(scene, run.evaluate(_TIP), 0.1)
    scene.line(ORIGIN, ELBOW, _TIP, color="grey", width=2)  # Thin, to let the arrows show.
    scale = 0.22 / max(1, np.abs([run.steam, run.T]).max())
    scene.arrow((_TIP[0], -0.09), (run.steam, 0), scale=scale, color="ink", label="F")
    scene.arrow(_TIP, (0, N), scale=scale, color="purple", label="N")
    scene.arrow(_TIP, _PULL, scale=-scale)
    scene.arrow(ELBOW, _PULL, scale=scale, label="T")
    scene.arrow(ORIGIN, (B_x, B_y), scale=scale, color="blue", label="B")
    scene.plot("Crank speed", run.theta1_dot, unit="rad/s", colors=["green"])
    scene.plot("Joint forces", {"T": run.T, "N": run.N}, unit="N", colors=["red", "purple"])
    energies = {"supplied": run.supplied, "used": run.used, "kinetic": run.kinetic}
    scene.plot("Energy", energies, unit="J", colors=["blue", "grey", "green"])
    scene.note(_fate(run))
    return scene


def _fate(run: Motion) -> str:
    moving = np.flatnonzero(np.abs(run.theta1_dot) > _ROUNDING)
    gap = np.degrees(np.arcsin(abs(np.sin(run.theta1[-1]))))
    if not moving.size:
        return "The engine cannot start. The steam's torque is less than the friction torque."
    if moving[-1] < len(run.t) - 1:
        return f"The engine stalls at {run.t[moving[-1] + 1]:.2f} s, {gap:.0f}° from a dead centre."
    turns = (run.theta1[-1] - run.theta1[0]) / (2 * np.pi)
    return f"The crank has made {turns:.2f} revolutions by the end, and is still turning."
