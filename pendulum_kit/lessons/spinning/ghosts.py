"""Lesson 10's opening, and the picture of one answer to each of its exercises."""

from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Formulas, Scene, System

from .scenes import X, Y, draw_top, e, omega, t, tossed_book, vector, with_sharp_points
from .sliders import WHEEL

x, y, V, s, Omega = sp.symbols("x y V s Omega", real=True)
m, g, k, L, L0, rho, I1, I2, I3 = sp.symbols("m g k L L0 rho I1 I2 I3", positive=True)
r, H = sp.Function("r")(t), vector("H")
DISC = {I3: m * rho**2 / 2, I1: m * rho**2 / 4 + m * L**2}
_TURN = sp.rot_ccw_axis3(Omega * t)[:2, :]  # from the rotating axes to the room's x and y
_LAWS = [H.diff(t) - (L * e).cross(sp.Matrix([0, -m * g, 0])), I1 * e.diff(t) - H.cross(e)]
_TOP = System(_LAWS, integrals={"turned": H.dot(e) / I3})


def ant(velocity: sp.Matrix) -> Scene:
    times, at = np.linspace(0, 4, 121), _TURN @ sp.Matrix([x, y, 0])
    run = Formulas(at=at)(t=times, x=0.4 * times - 0.8, y=-0.5, V=0.4, Omega=1)
    scene = Scene(run, speed=0.5, description="An ant walks on a turntable, with its velocity.")
    scene.ellipse((0, 0), (1, 0), (0, 1), fill=True)
    scene.arrow((0, 0), _TURN[:, 0], color="grey", label="x′")
    scene.arrow((0, 0), _TURN[:, 1], color="grey", label="y′")
    scene.path(*at, width=1)
    scene.arrow(at, _TURN @ velocity, scale=0.7, color="green", label="v")
    scene.dot(at, label="ant")
    return scene


def _bead(acceleration: sp.Expr, duration: float, **options: Any) -> Scene:
    system = System([sp.Eq(r.diff(t, 2), acceleration)], parameters=[m, k, L0, Omega], **options)
    run = system.simulate(m=0.2, k=1.5, L0=0.4, Omega=1.5, r=0.2, duration=duration)
    scene = Scene(run, description="A bead on a rotating rod, seen from the room.")
    scene.line(-_TURN[:, 0], _TURN[:, 0], color="grey")
    scene.trail(r * _TURN[:, 0], color="blue")
    scene.ball(r * _TURN[:, 0], 0.06)
    return scene


def motor(power: sp.Expr) -> Scene:
    scene = _bead(Omega**2 * r, 1.5, integrals={"work": power})
    gained = m * (r.diff(t) ** 2 + Omega**2 * (r**2 - 0.2**2)) / 2
    curves = {"work done": sp.Symbol("work"), "kinetic energy gained": gained}
    scene.plot("Energy", curves, unit="J", colors=["red", "green"])
    return scene


def spring(acceleration: sp.Expr) -> Scene:
    scene = _bead(acceleration, 6)
    scene.spring((0, 0), r * _TURN[:, 0])
    scene.plot("r", r, unit="m", limits=(-0.2, 1.2))
    return scene


@lru_cache(maxsize=4)
def _book(moment: sp.Expr) -> System:
    inertia = sp.diag(I1, I2, I3)
    euler = inertia @ omega.diff(t) + omega.cross(inertia @ omega) - sp.Matrix([0, 0, moment])
    return System([euler, *(axis.diff(t) + omega.cross(axis) for axis in (X, Y))])


def bearings(moment: sp.Expr, *, a: float, b: float, c: float) -> Scene:
    inertia = {"I1": (b**2 + c**2) / 24, "I2": (a**2 + c**2) / 24, "I3": (a**2 + b**2) / 24}
    start = {"omega1": 3, "omega2": 4, "X1": 0.8, "X2": -0.6, "Y1": 0.6, "Y2": 0.8}
    run = _book(moment).simulate(duration=4, **inertia, **start)
    scene = tossed_book(run, {"a": a, "b": b, "c": c})
    scene.notes[:] = ["The axle is vertical, along ω. The bearings make H go round it."]
    return scene


def _launch(theta: float, s: Any, p: Any = 0, *, L: float = WHEEL["L"], duration: float = 4) -> Any:
    """Run the top from a tilt `theta`. The spin and the rate of precession may be formulas."""
    top = {"m": 2, "g": 9.8, "L": L, "I1": 0.02 + 2 * L**2, "I3": 0.04}
    if isinstance(s + p, sp.Expr):
        s, p = Formulas(start=[s, p])(s=40, rho=WHEEL["rho"], **top).start
    cos, sin = np.cos(theta), np.sin(theta)
    along, across = top["I3"] * s, top["I1"] * p * sin
    start = {"H1": along * sin - across * cos, "H2": along * cos + across * sin}
    return _TOP.simulate(duration=duration, tolerance=1e-7, e1=sin, e2=cos, **top, **start)


def opening(s: float = 40, theta: float = np.pi / 3, L: float = WHEEL["L"]) -> Scene:
    return draw_top(_launch(theta, s, L=L, duration=6), WHEEL | {"L": L})


def precession(p: sp.Expr) -> Scene:
    return draw_top(with_sharp_points(_launch(np.pi / 2, 40, p)), WHEEL, tilts=(75, 105))


def least_spin(s: sp.Expr) -> Scene:
    run = _launch(np.radians(1), s)
    scene = draw_top(with_sharp_points(run), WHEEL, tilts=(0, 180))
    scene.note(f"The top starts 1° from upright, at {run.evaluate(H.dot(e) / I3)[0]:.3g} rad/s.")
    return scene
