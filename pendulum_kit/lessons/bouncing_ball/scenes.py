"""Lesson 02's sliders, its diagram, and its scenes of whole runs."""

from typing import Any

import numpy as np

from pendulum_kit import BouncingBall, Motion, Scene, Shape, Slider
from pendulum_kit.lessons.bouncing_ball.contact import figures, warn_if_sunk
from pendulum_kit.lessons.bouncing_ball.model import Ball, example_ball
from pendulum_kit.lessons.common.sliders import gravity

sliders = {
    "m": Slider(value=1, min=0.01, max=10, unit="kg", log=True),
    "radius": Slider(value=0.1, min=0.01, max=0.5, step=0.01, unit="m"),
    "g": gravity(),
    "gap": Slider(value=0.9, min=0, max=5, step=0.01, unit="m"),
    "speed": Slider(value=0.7, min=0, max=10, step=0.1, unit="m/s"),
    "angle": Slider(value=0, min=-90, max=90, unit="°"),
    "c": Slider(value=1e4, min=1e3, max=1e9, unit="N/mⁿ", log=True),
    "d": Slider(value=20, min=0, max=1000, step=1, unit="N s/m"),
    "n": Slider(value=1, min=1, max=2, step=0.05),
}
opening_sliders = {name: sliders[name] for name in ("gap", "speed", "d")}
contact_sliders = {name: sliders[name] for name in ("c", "d", "n", "m")} | {
    "speed": Slider(value=4.2, min=0.1, max=10, step=0.1, unit="m/s")
}
solver_sliders = {
    "c": Slider(value=1e8, min=1e3, max=1e9, unit="N/m", log=True),
    "tolerance": Slider(value=1e-3, min=1e-10, max=1e-3, log=True),
}


def opening(gap: float = 0.9, speed: float = 0.7, d: float = 20) -> Scene:
    ball = example_ball(d)
    run = ball.simulate(height=ball.radius + gap, forward=speed, duration=3)
    return animation(ball, run, run.x)


def diagram() -> Scene:
    scene = Scene(
        description="On the left, a ball of radius r in flight, its centre at height y, feels only "
        "its weight. In the middle it overlaps the floor by the penetration p, and the floor "
        "pushes up with F. On the right, the floor is modelled as a spring c beside a damper d."
    )
    radius = 0.4
    scene.floor()
    scene.ball((0, 1.25), radius)
    scene.line((0, 1.25), (radius, 1.25), width=1.5)
    scene.text((radius, 1.25), "radius r", side="right")
    scene.arrow((0, 1.25), (0, -0.75), color="purple", label="mg")
    scene.line((-0.75, 1.25), (0, 1.25), color="grey", width=1, dashed=True)
    scene.arrow((-0.65, 0), (0, 1.25), color="ink", label="y")

    scene.ball((1.8, 0.18), radius)
    scene.arrow((1.8, 0.18), (0, 1.2), label="F")
    scene.arrow((1.8, 0.18), (0, -0.75), color="purple", label="mg")
    scene.line((1.8, -0.22), (2.5, -0.22), color="grey", width=1, dashed=True)
    scene.arrow((2.4, 0), (0, -0.22), color="ink")
    scene.text((2.47, -0.12), "p = r − y", side="right")

    x, top, base = 3.8, -0.22, -1.0
    scene.ball((x, top + radius), radius)
    for y in (top, base):
        scene.line((x - 0.45, y), (x + 0.45, y))
    scene.spring((x - 0.25, top), (x - 0.25, base), width=0.18)
    scene.text((x - 0.38, -0.6), "spring c", side="left")
    x += 0.25
    scene.line((x, top), (x, -0.62), width=2)
    scene.line((x - 0.06, -0.62), (x + 0.06, -0.62))
    scene.line((x - 0.1, -0.48), (x - 0.1, -0.78), (x + 0.1, -0.78), (x + 0.1, -0.48), width=2)
    scene.line((x, -0.78), (x, base), width=2)
    scene.text((x + 0.14, -0.6), "damper d", side="right")
    return scene


def animation(ball: Ball, run: Motion, x: np.ndarray) -> Scene:
    """Show the ball at ``x`` with the forces on it, beside its height and its energies."""
    scene = Scene(t=run.t, description="A ball bounces, with arrows for its weight and the push.")
    centre = (x, run.height)
    scene.floor()
    scene.trail(centre, seconds=None, color="blue")
    scene.ball(centre, ball.radius)
    scene.vector(centre, (0, -ball.weight), color="purple", label="weight")
    scene.vector(centre, (0, run.force), label="F")
    scene.plot("Height y", run.height, unit="m")
    add_energy_balance(scene, ball, run)
    return scene


def add_energy_balance(scene: Scene, ball: Ball, run: Motion) -> None:
    """Plot each form of energy and their sum, and describe the first bounce."""
    energies = {"kinetic": run.kinetic, "gravity": run.gravitational, "spring": run.elastic}
    energies |= {"lost": run.dissipated} | (
        {"other forces": run.other} if np.any(run.other) else {}
    )
    colors = [*["green", "purple", "red", "grey", "orange"][: len(energies)], "ink"]
    total = energies["sum"] = np.sum(list(energies.values()), axis=0)
    scene.plot("Vertical energy", energies, unit="J", colors=colors, dashed=["sum"])
    drift = abs(total[-1] - total[0])
    scene.note(f"{_first_bounce(ball, run)} The sum of the energies changes by {drift:.1g} J.")
    warn_if_sunk(scene, run)


def animation_3d(ball: Ball, run: Motion, x: np.ndarray) -> Scene:
    """Show the ball and the plane obliquely, beside the height and the floor's push."""
    scene = Scene(t=run.t, description="A ball bounces across a plane in 3D, above its shadow.")
    border = max(2.5 * ball.radius, 0.35 * run.height.max(), 0.1 * np.ptp(x))
    sizes = {"length": np.ptp(x) + 2 * border, "width": border / 8, "height": 3 * border}
    corner = (x.min() - border, -border / 16, 0)
    scene.add(Shape("box", **sizes, r=corner, color=(205, 195, 175), specular=0))
    label = "ball" if ball.radius < border / 10 else ""  # A long throw makes it hard to see.
    scene.ball((x, run.height, 0), ball.radius, label=label)
    scene.trail((x, run.height, 0), color="blue")
    scene.camera(azimuth=0.5, elevation=0.35)
    scene.plot("Height y", run.height, unit="m")
    forces = {"F": run.force, "weight": ball.weight}
    scene.plot("Force", forces, unit="N", colors=["red", "purple"], dashed=["weight"])
    scene.note(_first_bounce(ball, run))
    warn_if_sunk(scene, run)
    return scene


def _first_bounce(ball: Ball, run: Motion) -> str:
    if not run.contacts:
        return "The ball is still in the air when the run ends."
    first, *later = run.contacts
    if first.duration is None:
        return "The ball is still in its first contact when the run ends."
    lasts = f"The first contact lasts {figures(1000 * first.duration)} ms"
    if not later and run.velocity[-1] > 0:
        return f"{lasts}, and the ball is still rising when the run ends."
    end = later[0].start if later else run.t[-1]
    top = run.peak("height", start=first.start + first.duration, end=end)
    gap = max(top.value - ball.radius, 0)  # A ball that only just leaves may be below by rounding.
    return f"{lasts}, and throws the ball back to a gap of {figures(gap)} m."


def _pair(heights: dict[str, np.ndarray], t: np.ndarray, radius: float) -> Scene:
    """Show a blue ball and an orange one side by side, with a plot of their heights."""
    description = f"Two balls, labelled {' and '.join(heights)}, with plots that compare them."
    scene = Scene(t=t, description=description, x_limits=(-0.6, 0.6))
    scene.floor()
    for name, x, color in zip(heights, (-0.35, 0.25), ("blue", "orange"), strict=True):
        scene.ball((x, heights[name]), radius, color=color, label=name)
    scene.plot("Height y", heights, unit="m", dashed=list(heights)[1:])
    return scene


def beside_ideal(ball: Ball, run: Motion, ideal: Motion) -> Scene:
    """Show a run beside an ideal one, and count the contacts of each."""
    t, runs = np.union1d(run.t, ideal.t), {"our law": run, "ideal": ideal}
    scene = _pair({name: np.interp(t, r.t, r.height) for name, r in runs.items()}, t, ball.radius)
    starts = {name: [contact.start for contact in r.contacts] for name, r in runs.items()}
    counts = {name: np.searchsorted(times, t, side="right") for name, times in starts.items()}
    scene.plot("Landings so far", counts, limits=(0, 30), dashed=["ideal"])
    return scene


def beside_solver(ball: BouncingBall, run: Motion, other: Any) -> Scene:
    """Show a careful run beside the dense output of another solver."""
    height = other(run.t)[0]
    scene = _pair({"careful": run.height, "solve_ivp": height}, run.t, ball.radius)
    scene.plot("Error in height", 1000 * (height - run.height), unit="mm", colors=["ink"])
    # In flight the error changes at a steady rate, so it is greatest in some contact.
    steps = other.ts[other(other.ts)[0] < 1.1 * ball.radius]
    errors = np.append(height - run.height, other(steps)[0] - run.at(steps).height)
    scene.note(f"solve_ivp is wrong by up to {figures(1000 * np.abs(errors).max())} mm.")
    warn_if_sunk(scene, run)
    return scene
