"""Pictures of one answer to each of lesson 07's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Event, Scene, Shape, System

from .rail import RADIUS
from .scenes import example, opening, picture, sliders
from .shapes import Solids
from .stages import Custom

m, m1, m2, g, k, h, R, e = sp.symbols("m m1 m2 g k h R e", positive=True)
t, u1 = sp.symbols("t u1")
phi = sp.Function("phi")(t)


def loop_push(N: Any) -> Scene:
    speed = sp.sqrt(2 * g * (h - R + R * sp.cos(phi)) / (1 + k))
    lap = Event(when=phi > 2 * sp.pi, stop=True)
    loop = System([phi.diff(t) - speed / R], parameters=[m, g, k, h, R], events=[lap])
    run = loop.simulate(m=0.1, g=9.8, k=0.4, h=0.5, R=0.15)
    scene = Scene(run.at(np.linspace(0, run.t[-1], 120)), speed=0.15)
    inwards = sp.Matrix([-sp.sin(phi), sp.cos(phi)])
    scene.ellipse((0, 0), (R + 0.012, 0), (0, R + 0.012))
    scene.ball(-R * inwards, 0.012)
    scene.arrow(-R * inwards, N * inwards, scale=0.03, label="N")
    scene.plot("Normal force", N, unit="N", colors=["red"])
    return scene


def landing(reach: Callable[..., float]) -> Scene:
    v, beta, drop, times = 2.4, 0.9, 0.25, np.linspace(0, 0.488, 60)
    marble = v * np.cos(beta) * times, drop + RADIUS + v * np.sin(beta) * times - 4.9 * times**2
    scene = Scene(t=times, speed=0.3, description="A marble's flight, and a plate to meet it.")
    scene.path(*marble, color="blue", width=1, dashed=True)
    scene.ball(marble, RADIUS)
    scene.box((reach(v, beta, drop, 9.8), -0.01), 0.1, 0.02, color="green")
    return scene


def bob_swing(rise: Any) -> Scene:
    L, J = 0.4, (1 + e) * m1 * m2 / (m1 + m2) * u1
    values = {"m1": 0.1, "m2": 0.15, "u1": 2.4, "e": 0.6, "g": 9.8, "k": 0.4}
    swinging = System([L * phi.diff(t, 2) + g * sp.sin(phi)], parameters=[m1, m2, u1, e, g, k])
    rate = (J / m2 / L).subs({symbol: values[symbol.name] for symbol in J.free_symbols})
    run = swinging.simulate(phi_dot=rate, duration=0.6, **values)
    scene = Scene(run, speed=0.3, description="A struck bob swings up towards a level line.")
    bob = (L * sp.sin(phi), L - L * sp.cos(phi))
    scene.line((0, L), bob, color="grey")
    scene.ball(((u1 - J / m1) * t - 2 * RADIUS, 0), RADIUS)
    scene.ball(bob, RADIUS, color="orange")
    scene.line((0, rise), (0.45, rise), color="purple", width=1.5)
    return scene


def hollow_marble(height: Any) -> Scene:
    if not (slider := sliders["h"]).min <= height <= slider.max:
        raise ValueError(f"the ramp reaches only from {slider.min} to {slider.max} m")
    shell, solid = example(h=float(height), k=2 / 3), example()
    scene, hits = picture(Solids(shell)), [run.first(run.stages[0]) for run in (shell, solid)]
    # The bell rings for a range of answers, of which one is right.
    if hits[0] and abs(miss := shell.x[hits[0]] - solid.x[hits[1]]) > 0.005:
        where = f"{100 * abs(miss):.1f} cm {'beyond' if miss > 0 else 'short of'}"
        scene.note(f"The shell meets the plate {where} the place where the solid marble does.")
    return scene


def blown(force: Callable[..., Any]) -> Scene:
    upright: dict[str, Any] = {"length_direction": (0, 1, 0), "width_direction": (1, 0, 0)}
    blades = Shape("gearwheel", length=0.03, width=0.3, teeth=6, r=(1.35, 0, 0), **upright)
    return opening(extra=[Custom(name="fan", force=force, shapes=[blades])], h=0.42)
