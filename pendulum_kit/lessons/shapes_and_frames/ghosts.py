"""Lesson 04's ghosts: what each of a student's answers looks like, beside the right one."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp
from scipy.spatial.transform import Rotation

from pendulum_kit import Formulas, Motion, Scene, Shape, System
from pendulum_kit.lessons.common.rotations import about_z
from pendulum_kit.lessons.common.trial import add_trial
from pendulum_kit.lessons.shapes_and_frames.example import (
    EXAMPLE,
    INERTIA,
    example_bars,
    example_system,
)

_TIMES = np.linspace(0, 4, 121)


def _numbers(answer: Any) -> np.ndarray:
    return np.array(answer, dtype=float).reshape(3)


def _ball(at: Any, diameter: float, **more: Any) -> Shape:
    return Shape("sphere", length=diameter, r=at, r_shape=(-diameter / 2, 0, 0), **more)


def _dart(**frame: Any) -> list[Shape]:
    """Return a simple aeroplane, with its nose along x′ and its fin along y′."""
    tail = (-0.8, 0, 0)
    return [
        Shape("cone", length=1.8, width=0.3, r_shape=tail, axes=True, **frame),
        Shape("box", length=0.4, width=0.04, height=1.8, r_shape=(-0.3, 0, 0), **frame),
        Shape("box", length=0.3, width=0.5, height=0.04, r_shape=(-0.8, 0.25, 0), **frame),
    ]


def baton(answer: Any) -> Scene:
    scene = Scene(t=_TIMES, description="A baton spins about its centre, and yours beside it.")
    yours = Scene(t=_TIMES)
    R = about_z(np.pi / 2 * _TIMES)
    common: dict[str, Any] = {"length_direction": (0, 1, 0), "width_direction": (1, 0, 0)}
    common |= {"length": 0.8, "width": 0.08, "t": _TIMES, "r": (0, 1, 0), "R": R}
    scene.add(Shape("cylinder", r_shape=(0, -0.4, 0), axes=True, **common))
    yours.add(Shape("cylinder", r_shape=_numbers(answer), color="orange", **common))
    # Ghosts are not framed, so this circle makes room for the likely wrong ones.
    scene.curve(*(R.apply((0.9, 0, 0)) + np.array(common["r"])).T, width=0.5, dashed=True)
    scene.ghost(yours, label="yours")
    return scene


def corner(right: Any, answer: Any) -> Scene:
    scene, yours = Scene(description="The box, and a ball at the point that you gave."), Scene()
    directions: dict[str, Any] = {"length_direction": (0, 0, 2), "width_direction": (1, 0, 1)}
    scene.add(Shape("box", length=2, width=1, height=0.3, r=(1, 0, 0), **directions))
    point = _numbers(answer)
    scene.add(_ball(point, 0.08, color="orange", label="yours"))
    if not np.allclose(point, right, atol=0.01):
        scene.add(_ball(right, 0.08, color="silver", label="the corner"))
    yours.curve(*np.column_stack([np.zeros(3), point]), color="orange")
    scene.ghost(yours, label="yours")
    return scene


def beacon(answer: Callable[..., Any]) -> Scene:
    scene = Scene(
        t=_TIMES,
        speed=0.5,
        description="An aeroplane circles near a beacon. A pale ball sits in the aeroplane's "
        "frame at the coordinates that your function returns.",
    )
    heading, p = np.pi / 2 * _TIMES, np.array([2.5, 1.0, -1.0])
    r = np.column_stack([np.sin(heading), np.full_like(heading, 1.2), np.cos(heading)])
    R = Rotation.from_euler("y", heading[:, None])
    poses = zip(r.copy(), R.as_matrix(), strict=True)
    results = [np.array(answer(p.copy(), *pose), dtype=float) for pose in poses]
    scene.add(*_dart(t=_TIMES, r=r, R=R), _ball(p, 0.25, color="gold", label="beacon"))
    yours = Scene(t=_TIMES)
    if all(result.size == 3 and np.isfinite(result).all() for result in results):
        seen = r + R.apply(np.reshape(results, (-1, 3)))
        yours.add(_ball(seen, 0.4, t=_TIMES, color="orange"))
        scene.curve(*seen.T, color="orange", dashed=True)
        scene.note("The pale ball is where your coordinates lead, along the aeroplane's axes.")
    else:
        scene.note("Your function does not return three numbers, so there is no point to draw.")
    scene.ghost(yours, label="yours")
    return scene


def climb(answer: Any) -> Scene:
    scene = Scene(
        t=_TIMES, description="An aeroplane turns and raises its nose, and so does yours."
    )
    psi = np.interp(_TIMES, [0.3, 1.5], [0, np.radians(70)])
    alpha = np.interp(_TIMES, [1.8, 3], [0, np.radians(40)])
    r = np.array([0, 1.2, 0])
    scene.add(*_dart(t=_TIMES, r=r, R=Rotation.from_euler("YZ", np.column_stack([psi, alpha]))))
    scene.readout("ψ", np.degrees(psi), unit="°")
    scene.readout("α", np.degrees(alpha), unit="°")
    matrices = np.moveaxis(Formulas(R=answer)(psi=psi, alpha=alpha).R, -1, 0)
    yours = Scene(t=_TIMES)
    try:
        yours.add(*_dart(t=_TIMES, r=r, R=matrices, color="orange"))
    except ValueError:
        scene.note("Your matrix is not a rotation: it would stretch or mirror the aeroplane.")
    scene.ghost(yours, label="yours")
    return scene


def single(right: Any, answer: Any) -> Scene:
    """Swing one bar of the example, by each of two formulas for its angular acceleration."""
    t = sp.symbols("t")
    theta1, values = sp.Function("theta1")(t), {**EXAMPLE, "I1": INERTIA}

    def system(formula: Any) -> System:
        known = {s: values[s.name] for s in formula.free_symbols if s.name in values}
        return System(equations=[theta1.diff(t, 2) - formula.subs(known)], coordinates=[theta1])

    def draw(motion: Motion) -> Scene:
        scene = Scene(t=motion.t, speed=0.5, description="The real bar swings beside yours.")
        R = about_z(motion.theta1)
        scene.add(Shape("box", length=values["L1"], width=values["w"], t=motion.t, R=R))
        scene.plot("Angle", {"θ₁": np.degrees(motion.theta1)}, unit="°")
        return scene

    return add_trial(draw(system(right).simulate(duration=3)), system(answer), draw, duration=3)


def damper(right: Any, answer: Any) -> Scene:
    """Swing the example with each of two pairs of further moments."""

    def system(moments: Any) -> System:
        column, values = sp.Matrix(moments), {**EXAMPLE, "b": 0.2}
        known = {s: values[s.name] for s in column.free_symbols if s.name in values}
        return example_system(column.subs(known))

    def draw(motion: Motion) -> Scene:
        scene = Scene(
            t=motion.t,
            description="The pendulum with a second damper, and yours.",
            trusted_until=lambda: motion.trusted_until,
        )
        scene.add(*example_bars(motion))
        scene.plot("Angle", {"θ₂": np.degrees(motion.theta2)}, unit="°", colors=["orange"])
        scene.plot("Energy", motion.energy, unit="J", colors=["ink"])
        return scene

    return add_trial(draw(system(right).simulate(duration=4)), system(answer), draw, duration=4)
