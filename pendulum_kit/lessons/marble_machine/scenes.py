"""Lesson 07's diagrams, scenes and sliders."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pendulum_kit import Scene, Slider
from pendulum_kit.lessons.common.pendulum_drawing import mark_angle

from .laws import textbook_laws
from .rail import FOOT, Rail, arc, straight
from .run import Run
from .shapes import Solids
from .stages import Bell, Pendulum, Plate, Stage
from .story import balance, verdict

_GRID = -0.025  # m, under the sand
_ENERGY_COLORS = ["green", "blue", "purple", "red", "grey", "ink"]

sliders = {
    "h": Slider(value=0.5, min=0.1, max=0.8, step=0.005, unit="m"),
    "alpha": Slider(value=50, min=15, max=70, step=1, unit="°"),
    "R": Slider(value=0.15, min=0.06, max=0.25, step=0.005, unit="m"),
    "m1": Slider(value=0.1, min=0.02, max=0.5, unit="kg", log=True),
    "k": Slider(value=0.4, min=0, max=0.67, step=0.01),
    "beta": Slider(value=55, min=0, max=70, step=1, unit="°"),
    "m2": Slider(value=0.05, min=0.02, max=0.5, unit="kg", log=True),
    "L": Slider(value=0.35, min=0.15, max=0.6, step=0.01, unit="m"),
    "x_plate": Slider(value=1.75, min=1.35, max=2.2, step=0.01, unit="m", label="plate x"),
}
loop_sliders = {name: sliders[name] for name in ("h", "alpha", "R", "m1", "k")}
opening_sliders = {name: sliders[name] for name in ("h", "beta", "m2")}
defaults = {name: slider.in_si(slider.value) for name, slider in sliders.items()}


def example(extra: Sequence[Stage] = (), **changes: float) -> Run:
    """Run the lesson's machine on the kit's own laws, with any sliders changed."""
    value = defaults | changes
    loop = [straight(0.2), arc(value["R"], 2 * np.pi), straight(0.2)]
    jump = [arc(0.15, value["beta"]), straight(0.04)]
    rail = Rail(h=value["h"], alpha=value["alpha"], pieces=loop + jump)
    pendulum = Pendulum(x=2.15, y=0.41, L=value["L"], m=value["m2"], e=0.9)
    plate, bell = Plate(x=value["x_plate"], y=0.07), Bell.beside(pendulum, rise=0.08)
    return Run(textbook_laws(), rail, [*extra, plate, pendulum, bell], m=value["m1"], k=value["k"])


def picture(solids: Solids, speed: float = 0.5, **camera: float) -> Scene:
    """Show a run in 3D and slow motion, and say how it went."""
    run = solids.run
    names, outcome = "".join(f", the {name}" for name in run.names.values()), verdict(run)
    description = f"A marble machine in 3D: a rail{names} and a tray of sand. {outcome}"
    scene = Scene(t=run.frames.t, speed=speed, description=description)
    scene.add(*solids.shapes())
    scene.curve(*solids.path, color="blue", width=1, trail=True)
    scene.camera(**{"azimuth": 0.35, "elevation": 0.25, "zoom": 1.05, "grid": _GRID} | camera)
    scene.note(outcome)
    return scene


def opening(**changes: Any) -> Scene:
    return picture(Solids(example(**changes)))


def loop_animation(run: Run) -> Scene:
    """Show the marble on its rail, beside the normal force and the speed."""
    scene = picture(solids := Solids(run), 0.3, elevation=0.2, zoom=1.12)
    normal = np.nan_to_num(run.motion.N)
    phi, push = run.rail.slope(run.frames.s), normal.clip(0)
    N = (-push * np.sin(phi), push * np.cos(phi), 0)
    scene.arrow(solids.path, N, scale=0.3 / (push.max() or 1), label="N")
    forces = {"N": normal, "weight": run.m * run.g}
    scene.plot("Normal force", forces, unit="N", colors=["red", "purple"], dashed=["weight"])
    scene.plot("Speed", np.hypot(run.frames.vx, run.frames.vy), unit="m/s", colors=["green"])
    return scene


def animation(run: Run) -> Scene:
    """Show the whole machine beside its energy balance."""
    scene = picture(Solids(run), azimuth=0.7, elevation=0.33)  # From here it fills its half.
    energies = {**run.frames.ledger, "total": run.frames.total}
    scene.plot("Energy", energies, unit="J", colors=_ENERGY_COLORS)
    scene.note(balance(run))
    return scene


def diagram() -> Scene:
    """Draw the machine from the side, with the name of everything that a slider sets."""
    scene = Scene(
        description="The machine from the side. A marble starts at height h on a ramp of angle "
        "alpha, rounds a loop of radius R, leaves at angle beta, bounces on a plate, and strikes "
        "a pendulum of length L, which rises to a bell."
    )
    run = example()
    rail, (plate, bob, bell) = run.rail, run.stages
    assert isinstance(plate, Plate) and isinstance(bob, Pendulum) and isinstance(bell, Bell)
    x, y = (path := rail.point(np.linspace(0, rail.length, 300))).real, path.imag
    start, alpha, beta, R = (run.x[0], run.y[0]), *(defaults[n] for n in ("alpha", "beta", "R"))
    flight = slice(run.before(run.events[0]), run.first(bob))
    scene.floor()
    scene.path(x, y, width=3)
    scene.path(run.x[flight], run.y[flight], color="blue", width=1, dashed=True)
    for left, right, level in [(0, FOOT[0], FOOT[1]), (0, 0.35, start[1])]:
        scene.line((left, level), (right, level), color="grey", width=1, dashed=True)
    scene.line((0, FOOT[1]), (0, start[1]), width=1, label="h")
    scene.angle(start, -alpha, 0, radius=0.16, label="α")
    middle = (FOOT[0] + 0.2, FOOT[1] + R)
    scene.line(middle, (middle[0] + R, middle[1]), width=1, label="R")
    mark_angle(scene, (x[-1], y[-1]), 0, beta, 0.11, label="β")
    scene.ball(start, 0.03, color="blue", label="m₁")
    scene.box((plate.x, plate.y), plate.length, 0.012, color="green")
    scene.text((plate.x + plate.length / 2, plate.y), "plate", side="right", color="green")
    for body, color, name, rod in [(bob, "orange", "m₂", "L"), (bell, "goldenrod", "bell", "")]:
        scene.line((body.x, body.y), (body.x, body.y + body.L), color="grey", label=rod)
        scene.dot((body.x, body.y + body.L))
        scene.ball((body.x, body.y), body.radius, color=color, label=name)
    scene.text((0.25, 0), "sand", side="above", color="grey")
    for mark in np.arange(0, 2.1, 0.5):
        scene.line((mark, 0), (mark, 0.02), color="grey", width=1)
        scene.text((mark, 0), f"x = {mark:g} m", side="below")
    return scene


def oblique_blow() -> Scene:
    scene = Scene(
        description="The marble strikes a hanging bob from below. The impulse J acts along the "
        "line of their centres, at the angle gamma to the bob's arc. Its part J cos gamma is along "
        "the arc, and its part J sin gamma is along the rod."
    )
    gamma, radius, L = 0.6, 0.22, 1.25
    J = 1.3 * np.array([np.cos(gamma), np.sin(gamma)])
    marble, swing = -2 * radius * J / 1.3, np.linspace(-0.9, 0, 30)
    scene.path(L * np.sin(swing), L - L * np.cos(swing), color="grey", width=1, dashed=True)
    scene.text((-0.98, 0.47), "the bob's arc", side="left", color="grey")
    scene.line((0, 0), (0, L), color="grey", label="rod")
    scene.dot((0, L))
    scene.line(marble, (0, 0), width=1, dashed=True)
    for centre, color in [(marble, "blue"), (np.zeros(2), "orange")]:
        scene.ellipse(centre, (radius, 0), (0, radius), color=color, fill=True)
    scene.text((marble[0] - radius, marble[1]), "marble", side="left", color="blue")
    scene.text((0.1, -radius), "bob", side="below", color="orange")
    scene.angle((0, 0), 0, gamma, radius=0.5, label="γ")
    scene.arrow((0, 0), J, label="J")
    scene.arrow((0, 0), (J[0], 0), color="green")
    scene.arrow((J[0], 0), (0, J[1]), color="purple")
    scene.text((0.35, -0.1), "J cos γ moves the bob", side="right", color="green")
    scene.text((J[0], J[1] / 2), "J sin γ is taken by the rod", side="right", color="purple")
    return scene


def free_body() -> Scene:
    scene = Scene(
        description="A ball on a curved rail whose slope is phi. The tangent points along the "
        "rail and the normal towards the centre of the curve. The ball feels its weight, the "
        "rail's push N along the normal, and friction f backwards at the point of contact."
    )
    phi, radius, bend = 0.6, 0.3, 2.6
    tangent, normal = np.array([np.cos(phi), np.sin(phi)]), np.array([-np.sin(phi), np.cos(phi)])
    slopes = np.linspace(phi - 0.55, phi + 0.4, 40)
    for ball in (np.zeros(2), np.array([3.2, 0])):
        hub = ball + (bend - radius) * normal
        scene.path(hub[0] + bend * np.sin(slopes), hub[1] - bend * np.cos(slopes), width=3)
        scene.ellipse(ball, (radius, 0), (0, radius), color="blue", fill=True)
    mark_angle(scene, (0, 0), 0, phi, 0.48, label="ϕ")
    scene.arrow((0, 0), tangent, color="ink", label="tangent")
    scene.arrow((0, 0), normal, color="ink", label="normal")
    contact = ball - radius * normal
    scene.arrow(contact, normal, scale=1.3, label="N")
    scene.arrow(contact, -tangent, scale=0.7, label="f")
    scene.arrow(ball, (0, -0.9), color="purple", label="mg")
    scene.arrow(ball, tangent, scale=0.8, color="green", label="v")
    return scene
