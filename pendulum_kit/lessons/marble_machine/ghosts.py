"""Lesson 07's answers in motion: the right one drawn solid, and the student's as a ghost."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pendulum_kit import Formulas, Scene, Shape
from pendulum_kit.lessons.marble_machine.laws import textbook_laws
from pendulum_kit.lessons.marble_machine.rail import FOOT, RADIUS, Rail, arc, straight
from pendulum_kit.lessons.marble_machine.run import Run
from pendulum_kit.lessons.marble_machine.scenes import example, picture, sliders
from pendulum_kit.lessons.marble_machine.shapes import fixed_parts
from pendulum_kit.lessons.marble_machine.stages import Custom, Pendulum
from pendulum_kit.lessons.marble_machine.story import verdict

_G = 9.8


def _evaluate(formula: Any, **values: Any) -> Any:
    """Return a formula's value, or NaN (which is not drawn) if it needs more than `values`."""
    formulas = Formulas(answer=formula)
    return formulas(**values).answer if set(formulas.names) <= set(values) else np.nan


def loop_push(right: Any, answer: Any) -> Scene:
    R, h = 0.15, 0.5
    rail = Rail(h=h, alpha=1, pieces=[arc(R, 2 * np.pi), straight(0.1)])
    run = Run(textbook_laws(), rail)
    shown = np.flatnonzero((run.s > rail.joints[2]) & (run.s < rail.joints[3]))[::3]
    t, phi = run.t[shown] - run.t[shown[0]], rail.slope(run.s[shown])
    scene = Scene(t=t, speed=0.15, description="The rail's push round the loop, and yours.")
    yours, marble = Scene(t=t), (run.x[shown], run.y[shown])
    scene.ellipse((FOOT[0], FOOT[1] + R), (R + 0.012, 0), (0, R + 0.012))
    scene.ball(marble, 0.012)
    for drawing, formula in [(scene, right), (yours, answer)]:
        N = _evaluate(formula, m=run.m, g=run.g, k=run.k, h=h, R=R, phi=phi) + 0 * t
        drawing.arrow(marble, (-N * np.sin(phi), N * np.cos(phi)), scale=0.03, label="N")
        drawing.plot("The rail's push", N, unit="N", colors=["red"])
    scene.ghost(yours, label="yours")
    return scene


@np.errstate(invalid="ignore")  # An answer with no real value is simply not drawn.
def landing(right: Callable[..., float], answer: Callable[..., float]) -> Scene:
    v, beta, drop = 2.4, 0.9, 0.25
    reach = right(v, beta, drop, _G)
    t = np.linspace(0, reach / (v * np.cos(beta)), 60)
    marble = v * np.cos(beta) * t, drop + RADIUS + v * np.sin(beta) * t - _G * t**2 / 2
    scene = Scene(t=t, speed=0.3, description="A marble's flight, the true plate, and yours.")
    yours = Scene(t=t)
    scene.path(*marble, color="blue", width=1, dashed=True)
    scene.ball(marble, RADIUS)
    for drawing, x in [(scene, reach), (yours, answer(v, beta, drop, _G))]:
        drawing.box((x, -0.01), 0.1, 0.02, color="green")
    scene.ghost(yours, label="your plate")
    return scene


def bob_swing(right: Any, answer: Any) -> Scene:
    bob = Pendulum(x=FOOT[0] + 2 * RADIUS, y=FOOT[1], L=0.4, m=0.15, e=0.6)
    run = Run(textbook_laws(), Rail(h=0.4, alpha=1), [bob])
    hit = run.first(bob) or 0
    shown = np.arange(hit - 100, min(hit + 640, len(run.t)), 5)
    t, place = run.t[shown] - run.t[shown[0]], bob.place(run.angle[bob][shown])
    scene = Scene(t=t, speed=0.3, description="A struck bob swings up. A line marks your height.")
    yours = Scene(t=t)
    s = np.linspace(run.s[shown[0]], run.rail.length, 30)
    (x, y), phi = run.rail.point(s), run.rail.slope(s)
    scene.path(x + RADIUS * np.sin(phi), y - RADIUS * np.cos(phi), width=3)
    scene.line((bob.x, bob.y + bob.L), (place.real, place.imag), color="grey")
    scene.ball((run.x[shown], run.y[shown]), RADIUS)
    scene.ball((place.real, place.imag), bob.radius, color="orange")
    values = {"m1": run.m, "m2": bob.m, "u1": run.vx[hit], "u2": 0, "e": bob.e, "k": run.k, "g": _G}
    for drawing, formula in [(scene, right), (yours, answer)]:
        level = bob.y + _evaluate(formula, **values)
        drawing.line((bob.x, level), (bob.x + 0.45, level), color="purple", width=1.5)
    top = bob.y + _evaluate(right, **values)
    scene.text((bob.x + 0.45, top), "true height", side="right", color="purple")
    scene.ghost(yours, label="your height")
    return scene


def _bounce(run: Run) -> float:
    """Return the x at which the marble first meets the plate, or NaN if it never does."""
    i = run.first(*run.plates.values())
    return np.nan if i is None else run.x[i]


def _beside(right: Run, theirs: Run) -> Scene:
    scene = picture(right, fixed_parts=False)
    scene.add(*fixed_parts(max(right, theirs, key=lambda run: run.frames.y[0])))  # the longer ramp
    scene.ghost(picture(theirs, fixed_parts=False), label="yours")
    scene.note(f"Your run: {verdict(theirs)}")
    ours, yours = map(_bounce, (right, theirs))
    if abs(yours - ours) > 0.005:  # The bell rings for a range of answers, of which one is right.
        where = f"{100 * abs(yours - ours):.1f} cm {'beyond' if yours > ours else 'short of'}"
        scene.note(f"Your marble meets the plate {where} the place where it should.")
    return scene


def hollow_marble(answer: Any) -> Scene:
    h, slider = float(_evaluate(answer)), sliders["h"]
    if slider.min <= h <= slider.max:
        return _beside(example(), example(h=h, k=2 / 3))
    scene = picture(example())
    scene.note(f"The ramp reaches only from {slider.min} to {slider.max} m, so yours is not shown.")
    return scene


def blown(right: Callable[..., Any], answer: Callable[..., Any]) -> Scene:
    blades = Shape(
        "gearwheel", length=0.03, width=0.3, teeth=6, r=(1.35, 0, 0), color="orchid",
        length_direction=(0, 1, 0), width_direction=(1, 0, 0),
    )  # fmt: skip
    fans = [Custom(name="fan", force=force, shapes=[blades]) for force in (right, answer)]
    return _beside(*(example([fan], h=0.42) for fan in fans))
