"""Lesson 00's diagram, scene and sliders: a simple pendulum, its angle from straight down."""

import numpy as np
import sympy as sp

from pendulum_kit import Motion, Scene, System
from pendulum_kit.lessons.common import sliders as shared
from pendulum_kit.lessons.common.pendulum_drawing import Values, along, draw_rod, towards

G = 9.8  # m/s²

sliders = {"m": shared.mass(1), "L": shared.length(1), "theta": shared.angle(40)}

t = sp.symbols("t")
m, L, g = sp.symbols("m L g", positive=True)
theta = sp.Function("theta")(t)


def pendulum(acceleration: sp.Expr) -> System:
    """Return the system whose angle has this second derivative."""
    energy = m * (L * theta.diff(t)) ** 2 / 2 + m * g * L * (1 - sp.cos(theta))
    return System([theta.diff(t, 2) - acceleration], outputs={"energy": energy})


_PENDULUM, _BOB = pendulum(-g * sp.sin(theta) / L), L * along(theta)


def opening(**settings: float) -> Scene:
    scene = animation(_PENDULUM.simulate(g=G, duration=10, **settings), settings)
    if abs(settings.get("theta", 0)) == np.pi:
        scene.note("Exactly upright, the bob is balanced, but the smallest push makes it fall.")
    return scene


def animation(run: Motion, values: Values) -> Scene:
    """Show the pendulum beside its angle and its energy."""
    scene = Scene(run, description="A simple pendulum swings, beside its angle and its energy.")
    scene.ellipse((0, 0), (L, 0), (0, L), dashed=True)
    scene.trail(_BOB, seconds=0.4, color="blue")
    scene.line((0, 0), _BOB, color="grey")
    scene.dot((0, 0))
    scene.mass(_BOB, values["m"], label="m")
    scene.plot("Angle", sp.deg(theta), unit="°")
    energy = scene.plot("Energy", run.energy, unit="J", colors=["ink"])
    energy.dot((0, 0), size=0)  # Brings zero into view, so that a steady energy looks steady.
    return scene


def diagram() -> Scene:
    scene = Scene(
        description="A bob of mass m hangs on a rod of length L, at an angle theta from the "
        "downward vertical. Its weight mg has a component mg sin theta across the rod."
    )
    angle, weight = 0.6, 0.55
    bob = draw_rod(scene, (0, 0), 1, angle, ("L", "θ"), radius=0.45, color="blue")
    restoring = -weight * np.sin(angle) * towards(angle)
    scene.dot((0, 0))
    scene.line(bob + restoring, bob - (0, weight), color="grey", width=1, dashed=True)
    scene.arrow(bob, (0, -weight), color="purple", label="mg")
    scene.arrow(bob, restoring, color="purple", label="mg sin θ")
    scene.ball(bob, 0.07, label="m")
    return scene
