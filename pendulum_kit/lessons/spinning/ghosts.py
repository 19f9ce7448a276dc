"""Lesson 10's opening picture, and its answers in motion, each beside the right one."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Formulas, Motion, Scene, Shape, System
from pendulum_kit.lessons.common.arm_drawing import stage, towards
from pendulum_kit.lessons.common.pendulum_drawing import Values
from pendulum_kit.lessons.common.trial import add_trial
from pendulum_kit.lessons.spinning import scenes
from pendulum_kit.lessons.spinning.sliders import BOOK, WHEEL

t, Omega = sp.symbols("t Omega", real=True)
m, g, k, L, L0, rho, I1, I2, I3 = sp.symbols("m g k L L0 rho I1 I2 I3", positive=True)
r = sp.Function("r")(t)


def _vector(name: str) -> sp.Matrix:
    return sp.Matrix([sp.Function(f"{name}{index}")(t) for index in (1, 2, 3)])


omega = _vector("omega")

_AXIAL = WHEEL["m"] * WHEEL["rho"] ** 2 / 2
_TOP = {**WHEEL, "g": 9.8, "I1": _AXIAL / 2 + WHEEL["m"] * WHEEL["L"] ** 2, "I3": _AXIAL}


def ant(right: sp.Matrix, answer: sp.Matrix) -> Scene:
    times = np.linspace(0, 4, 121)
    values: dict[str, Any] = {"x": 0.4 * times - 0.8, "y": -0.5, "V": 0.4, "Omega": 1}
    along, across = towards(times), towards(times + np.pi / 2)
    at = values["x"] * along + values["y"] * across
    scene = Scene(t=times, speed=0.5, description="The ant's true velocity arrow, and yours.")
    yours = Scene(t=times)
    scene.ellipse((0, 0), (1, 0), (0, 1), fill=True)
    scene.arrow((0, 0), along, color="grey", label="x′")
    scene.arrow((0, 0), across, color="grey", label="y′")
    scene.path(*at, width=1)
    for drawing, velocity in [(scene, right), (yours, answer)]:
        vx, vy, _ = Formulas(v=velocity)(**values).v
        drawing.arrow(at, vx * along + vy * across, scale=0.7, color="green", label="v")
    scene.dot(at, label="ant")
    scene.ghost(yours, label="yours")
    return scene


def _bead(acceleration: Any, **options: Any) -> System:
    equation = sp.Eq(r.diff(t, 2), acceleration)
    return System(equations=[equation], coordinates=[r], parameters=[m, k, L0, Omega], **options)


def _draw_bead(run: Motion) -> Scene:
    scene = stage(1.05, "A bead on a turning rod, seen from the room.", run.t)
    scene.trail(scenes.draw_bead(scene, run.r, towards(1.5 * run.t), 1), color="blue")
    return scene


_BEAD = {"m": 0.2, "k": 1.5, "L0": 0.4, "Omega": 1.5, "r": 0.2}


def motor(answer: sp.Expr) -> Scene:
    kinetic = m * (r.diff(t) ** 2 + Omega**2 * r**2) / 2
    system = _bead(Omega**2 * r, outputs={"kinetic": kinetic}, integrals={"work": answer})
    run = system.simulate(duration=1.5, **_BEAD)
    scene, yours = _draw_bead(run), Scene(t=run.t)
    scene.plot("Kinetic energy", run.kinetic, unit="J", colors=["green"])
    yours.plot("Kinetic energy", run.kinetic[0] + run.work, unit="J", colors=["green"])
    scene.ghost(yours, label="your power, integrated")
    return scene


def spring(right: sp.Expr, answer: sp.Expr) -> Scene:
    def draw(run: Motion) -> Scene:
        scene = _draw_bead(run)
        scene.spring((0, 0), run.r * towards(1.5 * run.t))
        scene.plot("r", run.r, unit="m", limits=(-0.2, 1.2))
        return scene

    run = _bead(right).simulate(duration=6, **_BEAD)
    return add_trial(draw(run), _bead(answer), draw, duration=6, **_BEAD)


def bearings(right: sp.Expr, answer: sp.Expr) -> Scene:
    X, Y, inertia = _vector("X"), _vector("Y"), sp.diag(I1, I2, I3)

    def book(moment: Any) -> System:
        euler = inertia @ omega.diff(t) + omega.cross(inertia @ omega) - sp.Matrix([0, 0, moment])
        still = [axis.diff(t) + omega.cross(axis) for axis in (X, Y)]
        return System(equations=[euler, *still], states=[omega, X, Y], parameters=[I1, I2, I3])

    def draw(run: Motion) -> Scene:
        scene = Scene(t=run.t, speed=0.5, description="A book turns on a slanting axle.")
        scenes.draw_book(scene, BOOK, t=run.t, R=scenes.orientation(run))
        scene.curve(0, [-0.2, 0.2], 0, color="ink")
        rates = {"ω₁": run.omega1, "ω₂": run.omega2, "ω₃": run.omega3}
        scene.plot("ω", rates, unit="rad/s", limits=(-8, 8), colors=scenes.AXIS_COLORS)
        return scene

    values = {"I1": 0.00113, "I2": 0.00247, "I3": 0.00347, "omega1": 3, "omega2": 4}
    values |= {"X1": 0.8, "X2": -0.6, "Y1": 0.6, "Y2": 0.8, "duration": 4}
    return add_trial(draw(book(right).simulate(**values)), book(answer), draw, **values)


@cache
def _top() -> System:
    e, H = _vector("e"), _vector("H")
    moment = (L * e).cross(sp.Matrix([0, -m * g, 0]))
    return System(
        equations=[H.diff(t) - moment, I1 * e.diff(t) - H.cross(e)],
        states=[e, H],
        parameters=[m, g, L, rho, I1, I3],
        outputs={"tilt": sp.atan2(sp.sqrt(e[0] ** 2 + e[2] ** 2), e[1])},
        integrals={"turned": H.dot(e) / I3},
    )


def _launch(degrees: float, spin: float, push: float) -> dict[str, float]:
    """Return all that the top needs for a run from this tilt, spin and rate of precession."""
    cos, sin = towards(np.radians(degrees))
    along, across = _TOP["I3"] * spin, _TOP["I1"] * push * sin
    H = {"H1": along * sin - across * cos, "H2": along * cos + across * sin}
    return {**_TOP, **H, "e1": sin, "e2": cos, "duration": 4}


def opening() -> Scene:
    scene = scenes.draw_top(_top().simulate(**_launch(60, 40, 0) | {"duration": 7}), WHEEL)
    stand: dict[str, Any] = {"length_direction": (0, 1, 0), "width_direction": (1, 0, 0)}
    height = WHEEL["L"] + WHEEL["rho"]
    scene.add(Shape("cone", length=height, width=0.08, r=(0, -height, 0), color="grey", **stand))
    return scene


def _compare_tops(right: Values, yours: Values, tilts: tuple[float, float]) -> Scene:
    def draw(run: Motion) -> Scene:
        run = scenes.with_sharp_points(run)
        scene = scenes.draw_top(run, WHEEL)
        scene.plot("Tilt", np.degrees(run.tilt), unit="°", limits=tilts, colors=["orange"])
        return scene

    return add_trial(draw(_top().simulate(**right)), _top(), draw, **yours)


def precession(right: sp.Expr, answer: sp.Expr) -> Scene:
    push = Formulas(right=right, yours=answer)(s=40, **_TOP)
    return _compare_tops(_launch(90, 40, push.right), _launch(90, 40, push.yours), (75, 105))


def least_spin(right: sp.Expr, answer: sp.Expr) -> Scene:
    spin = Formulas(right=right, yours=answer)(**_TOP)
    scene = _compare_tops(_launch(1, spin.right, 0), _launch(1, spin.yours, 0), (0, 180))
    scene.note(f"Both tops start 1° from upright. Yours spins at {spin.yours:.3g} rad/s.")
    return scene
