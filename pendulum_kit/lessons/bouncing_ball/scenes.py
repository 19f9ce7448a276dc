"""Lesson 02's diagram, and its scenes of whole runs."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pendulum_kit import BouncingBall, Motion, Scene, Shape
from pendulum_kit.lessons.bouncing_ball.contact import figures, warn_if_sunk
from pendulum_kit.lessons.bouncing_ball.model import Ball, weight_of


def opening() -> Scene:
    ball = BouncingBall()
    run = ball.simulate(height=1, duration=4)
    scene = Scene(t=run.t, description="A ball bounces across a plane, lower each time.")
    _draw_in_3d(scene, ball, run, 0.6 * run.t)
    return scene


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


def animation(ball: Ball | BouncingBall, run: Motion, x: ArrayLike) -> Scene:
    """Show the ball at ``x`` with the forces on it, beside its height and its energy ledger."""
    x, radius = np.broadcast_to(np.asarray(x, dtype=float), run.t.shape), ball.radius
    size = max(run.height.max() + radius, np.ptp(x) / 2)
    scene = Scene(
        t=run.t,
        description="A ball bounces along a floor, with arrows for its weight and the floor's "
        "push, beside plots of its height and of where its energy is.",
        # Framed on the ball alone, since the floor's push is far too long an arrow to fit.
        x_limits=(x.min() - radius, x.max() + radius),
        y_limits=(min(run.height.min(), 0) - 0.2 * size, run.height.max() + radius + 0.2 * size),
    )
    centre, scale = (x, run.height), 0.22 * size / (ball.m * ball.g)
    scene.floor()
    scene.trail(centre, seconds=None, color="blue")
    scene.ball(centre, radius)
    scene.arrow(centre, (0, -weight_of(ball)), scale=scale, color="purple", label="weight")
    scene.arrow(centre, (0, np.where(run.force, run.force, np.nan)), scale=scale, label="F")
    scene.readout("v", run.velocity, unit="m/s")
    scene.readout("a", getattr(run, "acceleration", run.force / ball.m - ball.g), unit="m/s²")
    scene.plot("Height y", run.height, unit="m")
    ledger = {
        "kinetic": run.kinetic,
        "gravity": run.gravitational,
        "spring": run.elastic,
        "lost": run.dissipated,
    }
    colors = ["green", "purple", "red", "grey"]
    if np.any(getattr(run, "other", 0)):
        ledger["other forces"] = run.other
        colors.append("orange")
    total = ledger["sum"] = np.sum(list(ledger.values()), axis=0)
    scene.plot("Vertical energy", ledger, unit="J", colors=[*colors, "ink"], dashed=["sum"])
    drift = abs(total[-1] - total[0])
    scene.note(
        f"{_first_bounce(ball, run)} The ledger's sum ends {drift:.1g} J from where it began."
    )
    warn_if_sunk(scene, run)
    return scene


def animation_3d(ball: Ball | BouncingBall, run: Motion, x: ArrayLike) -> Scene:
    """Show the ball and the plane obliquely, beside the height and the floor's push."""
    scene = Scene(
        t=run.t,
        description="A ball bounces across a plane, seen obliquely from above, with its path and "
        "its shadow, beside plots of its height and of the floor's push.",
    )
    _draw_in_3d(scene, ball, run, np.broadcast_to(np.asarray(x, dtype=float), run.t.shape))
    scene.plot("Height y", run.height, unit="m")
    forces = {"F": run.force, "weight": weight_of(ball)}
    scene.plot("Force", forces, unit="N", colors=["red", "purple"], dashed=["weight"])
    scene.note(_first_bounce(ball, run))
    warn_if_sunk(scene, run)
    return scene


def _draw_in_3d(scene: Scene, ball: Ball | BouncingBall, run: Motion, x: np.ndarray) -> None:
    radius = ball.radius
    border = max(2.5 * radius, 0.35 * run.height.max(), 0.1 * np.ptp(x))
    thickness = border / 8
    plane = Shape(
        "box",
        length=np.ptp(x) + 2 * border,
        width=thickness,
        height=3 * border,
        r=(x.min() - border, -thickness / 2, 0),
        color=(205, 195, 175),
        specular=0,
    )
    sphere = Shape(
        "sphere",
        length=2 * radius,
        r_shape=(-radius, 0, 0),
        t=run.t,
        r=(x, run.height, 0),
        label="ball" if radius < border / 10 else "",  # A long throw makes it a speck.
    )
    scene.add(plane, sphere)
    scene.curve(x, run.height, color="blue", trail=True)
    scene.camera(azimuth=0.5, elevation=0.35)


def _first_bounce(ball: Ball | BouncingBall, run: Motion) -> str:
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
    return f"{lasts}, and throws the ball back to a gap of {figures(top.value - ball.radius)} m."


def _pair(heights: dict[str, np.ndarray], t: np.ndarray, radius: float, description: str) -> Scene:
    """Show a blue ball and an orange one side by side, with a plot of their heights."""
    top = max(height.max() for height in heights.values())
    scene = Scene(
        t=t, description=description, x_limits=(-0.6, 0.6), y_limits=(-radius, top + radius)
    )
    scene.floor()
    for (name, height), x, color in zip(
        heights.items(), (-0.35, 0.25), ("blue", "orange"), strict=True
    ):
        scene.ball((x, height), radius, color=color, label=name)
    scene.plot("Height y", heights, unit="m", dashed=list(heights)[1:])
    return scene


def beside_ideal(ball: Ball | BouncingBall, run: Motion, ideal: Motion) -> Scene:
    """Show a run beside an ideal one, and count the contacts of each."""
    t, runs = np.union1d(run.t, ideal.t), {"our law": run, "ideal": ideal}
    scene = _pair(
        {name: np.interp(t, each.t, each.height) for name, each in runs.items()},
        t,
        ball.radius,
        "A ball on our floor beside an ideal one, with plots of their heights and of how many "
        "times each has landed. The ideal count shoots off the top of its plot.",
    )
    counts = {
        name: np.searchsorted([contact.start for contact in each.contacts], t, side="right")
        for name, each in runs.items()
    }
    scene.plot("Landings so far", counts, limits=(0, 30), dashed=["ideal"])
    return scene


def beside_solver(ball: BouncingBall, run: Motion, other: Any) -> Scene:
    """Show a careful run beside another solver's: its dense output, or its heights at `run.t`."""
    height = other(run.t)[0] if callable(other) else np.asarray(other, dtype=float)
    scene = _pair(
        {"careful": run.height, "solve_ivp": height},
        run.t,
        ball.radius,
        "The same ball from two solvers, with plots of both heights and of their difference.",
    )
    scene.plot("Error in height", 1000 * (height - run.height), unit="mm", colors=["ink"])
    worst = np.abs(height - run.height).max()
    if callable(other):
        # In flight the error changes at a steady rate, so it is greatest in some contact.
        steps = other.ts[other(other.ts)[0] < 1.1 * ball.radius]
        worst = np.abs(other(steps)[0] - run.at(steps).height).max(initial=worst)
    scene.note(f"solve_ivp is wrong by up to {figures(1000 * worst)} mm.")
    warn_if_sunk(scene, run)
    return scene
