"""Lesson 01's diagrams, scenes and sliders. Angles are from the downward vertical."""

import numpy as np
import sympy as sp

from pendulum_kit import Motion, Scene, Slider
from pendulum_kit.lessons.common import pendulum_formulas as model
from pendulum_kit.lessons.common import sliders as shared
from pendulum_kit.lessons.common.pendulum_drawing import (
    DOWN,
    EXAMPLE,
    along,
    draw_rod,
    mark_angle,
    towards,
)
from pendulum_kit.lessons.common.pendulum_formulas import BOB1, BOB2, ROD1, ROD2, m1, m2

SYSTEM = model.pendulum()
T1, T2 = sp.symbols("T1 T2")

sliders = {"m1": shared.mass(2), "L1": shared.length(1), "theta1": shared.angle(30)}
sliders |= {"m2": shared.mass(1), "L2": shared.length(1.5), "theta2": shared.angle(45)}
sliders |= {"omega1": shared.rate(0), "omega2": shared.rate(0), "g": shared.gravity(9.8)}
opening_sliders = {name: sliders[name] for name in ("m1", "L1", "theta1", "m2", "L2", "theta2")}
opening_sliders |= {"theta1": shared.angle(115), "theta2": shared.angle(150)}
drag_sliders = {"b": Slider(value=0.3, min=0.01, max=100, unit="N s/m", log=True)}
drag_sliders |= {name: sliders[name] for name in ("theta1", "theta2")}


def opening(**settings: float) -> Scene:
    return swinging(SYSTEM.simulate(**EXAMPLE | {"theta1": 2.0, "theta2": 2.6} | settings))


def swinging(run: Motion, speed: float = 1) -> Scene:
    """Show the pendulum beside its angles."""
    scene = Scene(run, description="A double pendulum swings, beside its plots.", speed=speed)
    scene.trail(BOB2)
    scene.line((0, 0), BOB1, BOB2, color="grey", width=2)
    scene.dot((0, 0))
    scene.mass(BOB1, m1, label="m₁")
    scene.mass(BOB2, m2, label="m₂")
    scene.plot("Angle", {"θ₁": sp.deg(model.theta1), "θ₂": sp.deg(model.theta2)}, unit="°")
    return scene


def animation(run: Motion, values: dict[str, float]) -> Scene:
    """Show the pendulum with the forces on its bobs, beside its angles, tensions and energy."""
    scene, weight2 = swinging(run), values["m2"] * values["g"]
    scene.vector(BOB1, (0, -values["m1"] * values["g"]), color="purple", label="m₁g")
    scene.vector(BOB2, (0, -weight2), color="purple", label="m₂g")
    scene.vector(BOB1, -T1 * ROD1, label="T₁")
    scene.vector(BOB1, T2 * ROD2)
    scene.vector(BOB2, -T2 * ROD2, label="T₂")
    tensions = {"T₁": T1, "T₂": T2, "m₂g": weight2}
    scene.plot("Tension", tensions, unit="N", colors=["blue", "orange", "purple"], dashed=["m₂g"])
    scene.plot("Energy change, E − E(0)", run.energy - run.energy[0], unit="J", colors=["ink"])
    return scene


def diagram() -> Scene:
    scene = Scene(
        description="Rod 1, of length L1, joins the pivot to bob 1. Rod 2, of length L2, joins "
        "bob 1 to bob 2. Each rod's angle is measured from the downward vertical; y points up."
    )
    scene.arrow((0, 0), (0.6, 0), color="ink", label="x")
    scene.arrow((0, 0), (0, 0.35), color="ink", label="y")
    scene.arrow((-0.6, -0.3), (0, -0.5), color="purple", label="g")
    bob1 = draw_rod(scene, (0, 0), 1, 0.5, ("L₁", "θ₁"), radius=0.5, color="blue")
    bob2 = draw_rod(scene, bob1, 1.3, 0.95, ("L₂", "θ₂"), radius=0.5, color="orange")
    scene.dot((0, 0))
    scene.ball(bob1, 0.1, color="blue", label="m₁ at (x₁, y₁)")
    scene.ball(bob2, 0.08, color="orange", label="m₂ at (x₂, y₂)")
    return scene


def free_bodies() -> Scene:
    scene = Scene(
        description="Free-body diagrams. Bob 1 feels T1 up along rod 1, T2 down along rod 2, and "
        "its weight. Bob 2 feels T2 up along rod 2, and its weight."
    )
    bob1, bob2 = (0, 0), (2.6, 0)
    rod1, rod2 = ("₁", 0.5, 1.15), ("₂", 0.95, 0.85)
    for bob, (n, angle, tension), side in [(bob1, rod1, -1), (bob1, rod2, 1), (bob2, rod2, -1)]:
        mark_angle(scene, bob, side * DOWN, angle, 0.45, label=f"θ{n}")
        scene.arrow(bob, side * along(angle), scale=tension, label=f"T{n}")
    for bob, n, weight, color in [(bob1, "₁", 0.9, "blue"), (bob2, "₂", 0.6, "orange")]:
        scene.arrow(bob, (0, -weight), color="purple", label=f"m{n}g")
        scene.ball(bob, 0.11, color=color, label=f"m{n}")
    return scene


def directions() -> Scene:
    scene = Scene(
        description="On the left the rods are in line, and the tensions T1 and T2 pull on bob 1 in "
        "opposite directions along that line. On the right, two unit vectors start at bob 2: "
        "along2 continues the line of rod 2, and across2 is at right angles to it."
    )
    theta1, theta2 = 0.3, 0.95
    bob1 = 1.1 * along(theta1)
    scene.line((0, 0), 2 * bob1, color="grey", width=1.5)
    scene.arrow(bob1, -0.85 * along(theta1))
    scene.arrow(bob1, 0.6 * along(theta1))
    scene.text(0.5 * bob1 + (0.08, 0), "T₁", side="right", color="red")
    scene.text(1.35 * bob1 + (0.08, 0), "T₂", side="right", color="red")
    scene.dot((0, 0))
    scene.ball(bob1, 0.1, color="blue", label="m₁")
    scene.ball(2 * bob1, 0.08, color="orange", label="m₂")
    scene.text((0.3, -2.35), "With the rods in line", side="below")

    joint = np.array([2.2, -0.5])
    bob2 = draw_rod(scene, joint, 1.3, theta2, ("rod 2", "θ₂"), radius=0.5, color="orange")
    scene.arrow(bob2, along(theta2), scale=0.8, color="ink", label="along2")
    scene.arrow(bob2, towards(theta2), scale=0.8, color="ink", label="across2")
    scene.ball(joint, 0.1, color="blue")
    scene.ball(bob2, 0.08, color="orange")
    scene.text((3.1, -2.35), "Two better directions", side="below")
    return scene


def state_plot(run: Motion) -> Scene:
    scene = Scene(run, description="The two angles and the two rates, plotted against time.")
    angles = {"θ₁ (rad)": run.theta1, "θ₂ (rad)": run.theta2}
    rates = {"ω₁ (rad/s)": run.omega1, "ω₂ (rad/s)": run.omega2}
    scene.plot("State", angles | rates, colors=["blue", "orange"], dashed=list(rates))
    return scene
