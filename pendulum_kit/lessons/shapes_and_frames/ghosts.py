"""Pictures of one answer to each of lesson 04's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp
from scipy.spatial.transform import Rotation

from pendulum_kit import Formulas, Scene, Shape, System
from pendulum_kit.lessons.shapes_and_frames import example
from pendulum_kit.lessons.shapes_and_frames.example import BARS, EXAMPLE, t, theta1
from pendulum_kit.lessons.shapes_and_frames.scenes import animation

_TIMES = np.linspace(0, 4, 121)


def _aeroplane(**frame: Any) -> list[Shape]:
    """Return a simple aeroplane, with its nose along x′ and its fin along y′."""
    return [
        Shape("cone", length=1.8, width=0.3, r_shape=(-0.8, 0, 0), axes=True, **frame),
        Shape("box", length=0.4, width=0.04, height=1.8, r_shape=(-0.3, 0, 0), **frame),
        Shape("box", length=0.3, width=0.5, height=0.04, r_shape=(-0.8, 0.25, 0), **frame),
    ]


def baton(r_shape: Any) -> Scene:
    scene = Scene(Formulas()(t=_TIMES), description="A baton turns about its body's origin.")
    upright: dict[str, Any] = {"length_direction": (0, 1, 0), "width_direction": (1, 0, 0)}
    frame = {"r": (0, 1, 0), "R": sp.rot_ccw_axis3(sp.pi * t / 2), "axes": True}
    scene.add(Shape("cylinder", length=0.8, width=0.08, r_shape=r_shape, **upright | frame))
    return scene


def corner(point: Any) -> Scene:
    scene = Scene(description="The box, and a line from the world's origin to a point.")
    directions: dict[str, Any] = {"length_direction": (0, 0, 2), "width_direction": (1, 0, 1)}
    scene.add(Shape("box", length=2, width=1, height=0.3, r=(1, 0, 0), **directions))
    scene.line((0, 0, 0), point, color="orange", width=1.5)
    scene.ball(point, 0.05, color="orange")
    return scene


def beacon(in_body: Callable[..., Any]) -> Scene:
    scene = Scene(t=_TIMES, speed=0.5, description="An aeroplane circles near a beacon.")
    R = Rotation.from_euler("y", np.pi / 2 * _TIMES[:, None])
    r, p = R.apply((0, 1.2, 1)), (2.5, 1.0, -1.0)
    seen = [in_body(np.array(p), *pose) for pose in zip(r.copy(), R.as_matrix(), strict=True)]
    if np.size(seen) != r.size:
        raise ValueError("it is not three numbers")
    drawn = r + R.apply(np.array(seen, float).reshape(-1, 3))
    scene.add(*_aeroplane(t=_TIMES, r=r, R=R))
    scene.line(r, drawn, color="orange", width=1)
    scene.text(np.add(p, (0, 0.3, 0)), "beacon")
    scene.ball(drawn, 0.15, color="orange")
    scene.note("The ball is where the coordinates lead, along the aeroplane's axes.")
    return scene


def climb(R: Any) -> Scene:
    psi, alpha = np.interp(_TIMES, [0.3, 1.5], [0, 70]), np.interp(_TIMES, [1.8, 3], [0, 40])
    turns = Formulas()(t=_TIMES, psi=np.radians(psi), alpha=np.radians(alpha))
    scene = Scene(turns, description="An aeroplane turns, and then raises its nose.")
    scene.add(*_aeroplane(r=(0, 1.2, 0), R=R))
    scene.readout("ψ", psi, unit="°")
    scene.readout("α", alpha, unit="°")
    return scene


def single(acceleration: Any) -> Scene:
    symbols = [example.m1, example.L1, example.I1, example.g]
    system = System([theta1.diff(t, 2) - acceleration], parameters=symbols)
    run = system.simulate(m1=13.86, L1=0.5, I1=0.2929, g=9.8, duration=3)
    scene = Scene(run, speed=0.5, description="One bar swings from its end.")
    scene.add(BARS[0])
    scene.plot("Angle", {"θ₁": sp.deg(theta1)}, unit="°")
    return scene


def damper(moments: Any, b: float = 0.2) -> Scene:
    run = example.example_system(*moments).simulate(duration=4, b=b, tolerance=1e-8, **EXAMPLE)
    return animation(run, BARS, EXAMPLE)
