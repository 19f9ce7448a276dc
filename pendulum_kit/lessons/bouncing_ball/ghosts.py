"""Lesson 02's answers, drawn: each function shows the right motion, with a student's as a ghost."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import BouncingBall, ElastoGap, Formulas, Motion, Restitution, Scene, SolverError
from pendulum_kit.lessons.bouncing_ball.contact import draw_contact, figures

m, g, c, n, h, u, D, e = sp.symbols("m g c n h u D e", positive=True)
p = sp.symbols("p", real=True)

RADIUS, GAP = 0.1, 0.9
_VALUES = {m: 1, g: 9.8, h: GAP}
_NO_VALUE = "Your answer has no real value for this ball, so it cannot be drawn."


def _number(answer: Any, values: dict[Any, float]) -> float:
    """Return the value of an answer, or NaN if it has no real one."""
    value = sp.sympify(answer).subs({**_VALUES, **values}).evalf()
    return float(value) if value.is_number and value.is_real else np.nan


def _ball(t: np.ndarray, height: np.ndarray, description: str = "", speed: float = 1) -> Scene:
    scene = Scene(t=t, description=description, speed=speed)
    scene.ball((0, height), RADIUS)
    scene.plot("Height y", height, unit="m")
    return scene


def _with_ghost(scene: Scene, yours: Scene, value: float) -> Scene:
    if np.isfinite(value):
        scene.ghost(yours, label="yours")
    else:
        scene.note(_NO_VALUE)
    return scene


def catch(answer: Any) -> Scene:
    speed, distance = 3, 0.5
    t = np.linspace(0, 2 * distance / speed, 80)

    def slowing(acceleration: float) -> Scene:
        height = RADIUS + distance - speed * t + acceleration * t**2 / 2
        scene = _ball(t, height, "A caught ball stops at a line. A pale one feels your force.", 0.1)
        scene.plot("Velocity", acceleration * t - speed, unit="m/s", colors=["green"])
        return scene

    scene, force = slowing(speed**2 / (2 * distance)), _number(answer, {u: speed, D: distance})
    scene.line((-0.25, 0), (0.25, 0), color="grey", width=1.5, dashed=True)
    scene.text((0.25, 0), "stop here", side="right")
    scene.note(f"Here m = 1 kg, u = {speed} m/s and D = {distance} m.")
    return _with_ghost(scene, slowing(force - 9.8), force)


def deepest(answer: Any) -> Scene:
    stiffness = 200
    run = BouncingBall(floor=ElastoGap(c=stiffness, d=0)).simulate(height=1, duration=1.1)
    depth = _number(answer, {c: stiffness})
    description = "A ball sinks into a soft floor. A pale one marks your deepest point."
    scene = _ball(run.t, run.height, description, 0.3)
    scene.floor()
    scene.note(f"Here c = {stiffness} N/m, as soft as a trampoline, m = 1 kg and h = {GAP} m.")
    return _with_ghost(scene, _ball(run.t, np.full_like(run.t, RADIUS - depth)), depth)


def stored(answer: Any) -> Scene:
    ball = BouncingBall(floor=ElastoGap(c=2e4, d=0, n=1.5))
    run = ball.simulate(height=RADIUS + 0.02, velocity=-4, duration=0.058)
    formula = sp.sympify(answer).subs({**_VALUES, c: 2e4, n: 1.5})
    elastic = np.full_like(run.t, np.nan)
    if formula.free_symbols <= {p}:
        elastic = np.where(run.penetration > 0, Formulas(E=formula)(p=run.penetration).E, 0)
    description = "An undamped contact, with the true energies and those from your formula."
    scene = Scene(t=run.t, description=description, speed=0.015)
    yours = Scene(t=run.t)
    scene.floor()
    scene.ball((0, run.height), RADIUS)
    for drawing, spring in [(scene, run.elastic), (yours, elastic)]:
        ledger = {"spring": spring, "sum": spring + run.kinetic + run.gravitational}
        drawing.plot("Energy", ledger, unit="J", colors=["red", "ink"])
    scene.note("Here n = 1.5 and d = 0, so the sum of all the energies should stay level.")
    return _with_ghost(scene, yours, elastic.sum())


def half(answer: Any) -> Scene:
    def drop(d: float) -> Motion:
        return BouncingBall(floor=ElastoGap(d=d)).simulate(height=RADIUS + GAP, duration=1.1)

    damping, t = _number(answer, {}), np.array([0, 1.1])
    description = "A ball held at half the gap, and a pale one that bounces on your floor."
    scene = _ball(t, np.full(2, RADIUS + GAP / 2), description, 0.5)
    scene.floor()
    scene.note("The solid ball marks the height that the first bounce should just reach.")
    if 0 <= damping <= 1000:
        run = drop(damping)
        scene.ghost(_ball(run.t, run.height), label=f"d = {damping:g} N s/m")
    else:
        scene.note("Only a damping within the slider's range, 0 to 1000 N s/m, can be drawn.")
    return scene


def stop(answer: Any) -> Scene:
    run = BouncingBall(floor=Restitution(e=0.75)).simulate(height=RADIUS + GAP, duration=4)
    scene = _ball(run.t, run.height, "An ideal ball's bounces, with your time marked on the plot.")
    scene.floor()
    time, yours = _number(answer, {e: 0.75}), Scene(t=run.t)
    if np.isfinite(time):
        yours.plot("Height y", [RADIUS, RADIUS + GAP], x=[time, time], colors=["ink"])
        scene.note(f"With e = 0.75 and h = {GAP} m, your formula gives {figures(time)} s.")
    return _with_ghost(scene, yours, time)


def rival(right: Callable[..., Any], answer: Callable[..., Any]) -> Scene:
    stiffness, k, rates = 1e4, 0.5, np.linspace(-5, 5, 101)

    def show(law: Callable[..., Any]) -> tuple[Scene, float]:
        def force(penetration: float, rate: float) -> float:
            return complex(law(penetration, rate, stiffness, k)).real

        ball = BouncingBall(floor=SimpleNamespace(force=force))
        run: Motion
        try:
            run = ball.simulate(height=RADIUS + 0.02, velocity=-4, duration=0.048, work_limit=9999)
        except SolverError as error:
            if error.partial is None:
                raise
            run = error.partial
        description = "One contact on this floor, and its force against the rate at two depths."
        scene = Scene(t=run.t, description=description, speed=0.01)
        draw_contact(scene, ball, run)
        scene.plot("Force", run.force, unit="N", colors=["red"])
        # A free bounce never leaves fast enough to be pulled, so the law itself is plotted too.
        sides = {"p = 1 cm": 0.01, "p = −1 cm": -0.01}
        curves = {name: [force(at, rate) for rate in rates.tolist()] for name, at in sides.items()}
        scene.plot("The law", curves, unit="N", x=rates, x_label="rate of penetration (m/s)")
        return scene, run.t[-1]

    scene, end = show(right)
    scene.note(f"Here c = {stiffness:g} N/m and k = {k} s/m.")
    try:
        yours, lasted = show(answer)
    except (ValueError, TypeError, ArithmeticError):
        scene.note(_NO_VALUE)
        return scene
    scene.ghost(yours, label="yours")
    if lasted < 0.999 * end:
        scene.note(f"Your ball ran away, and was stopped at {figures(1000 * lasted)} ms.")
    return scene
