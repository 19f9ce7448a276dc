"""Lesson 05's diagrams, scenes and sliders. Angles are from the downward vertical."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import cycle
from types import SimpleNamespace
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Motion, Scene, Slider, SolverError, System, checks
from pendulum_kit.lessons.common import pendulum_formulas as model
from pendulum_kit.lessons.common import sliders as shared
from pendulum_kit.lessons.common.pendulum_drawing import EXAMPLE, Values, along, draw_rod, towards

Array = np.ndarray

APART = 0.1  # rad: the separation at which two pendulums plainly differ.
_WORK_LIMIT = 20_000  # Evaluations: several times what a usual fan needs, in under a second.
_COLORS = ["purple", "orange", "green", "blue", "red"]
_system, _HIGH = cache(model.pendulum), np.radians(130)
_UPPER = {"m1": shared.mass(2), "L1": shared.length(1)}
_LOWER = {"m2": shared.mass(1), "L2": shared.length(1.5)}
mode_sliders = _UPPER | {"amplitude": Slider(value=10, min=1, max=120, unit="°")} | _LOWER
fan_sliders = _UPPER | {"theta1": shared.angle(130)} | _LOWER | {"theta2": shared.angle(130)}
fan_sliders["nudge"] = Slider(value=1e-3, min=1e-7, max=1e-2, unit="rad", log=True)
fan_sliders["duration"] = Slider(value=8, min=2, max=12, step=1, unit="s")
opening_sliders = {name: fan_sliders[name] for name in ("theta1", "theta2", "duration")}
spring_sliders = {
    "k": Slider(value=1, min=0.1, max=300, unit="N m/rad", log=True),
    "theta1": shared.angle(15),
    "theta2": shared.angle(0),
}


def release(
    system: System, *, theta1: Any, theta2: Any, duration: float = 12, **values: Any
) -> list[Motion]:
    """Release one pendulum from rest for each pair of angles, and return runs with the same `t`.

    Very quick pendulums reach a limit of work, and all their runs then end early.
    """
    angles1, angles2 = np.reshape(np.broadcast_arrays(theta1, theta2), (2, -1))
    # In chaos each digit lasts about two seconds, and the errors must stay far below the nudge.
    digits = 4 + checks.positive("duration", duration, "time in seconds") / 2
    tolerance = max(min(1e-8, 10**-digits, 1e-4 * np.ptp(angles2)), 1e-11)
    options = {"duration": duration, "tolerance": tolerance, "work_limit": _WORK_LIMIT, **values}
    try:
        return system.simulate_many(theta1=angles1, theta2=angles2, **options)
    except SolverError as error:
        if error.reason != "work-limit" or len(error.partial) < len(angles1):
            raise
        shortest = min(error.partial, key=lambda run: run.t[-1])
        return [run.at(shortest.t) for run in error.partial]


def draw_pendulum(scene: Scene, run: Any, values: Values, color: str = "", x: float = 0) -> None:
    """Draw a double pendulum whose pivot is at (x, 0), all in `color` if one is given."""
    bob1 = values["L1"] * along(run.theta1) + [[x], [0]]
    bob2 = bob1 + values["L2"] * along(run.theta2)
    scene.line((x, 0), bob1, bob2, color=color or "grey", width=2)
    scene.mass(bob1, values["m1"], color=color or "blue")
    scene.mass(bob2, values["m2"], color=color or "orange")
    scene.dot((x, 0))


def opening(theta1: float = _HIGH, theta2: float = _HIGH, duration: float = 8) -> Scene:
    starts = theta2 + np.linspace(0, 0.001 / EXAMPLE["L2"], 5)
    runs = release(_system(), theta1=theta1, theta2=starts, duration=duration, **EXAMPLE)
    t, gap = runs[0].t, np.hypot(runs[0].theta1 - runs[-1].theta1, runs[0].theta2 - runs[-1].theta2)
    early = slice(_parting(gap))
    return fan(runs, gap, np.polyfit(t[early], np.log(gap[early]), 1)[0], EXAMPLE)


def diagram() -> Scene:
    scene = Scene(
        description="The double pendulum with the height of each bob below the pivot. Bob 1's "
        "velocity is across rod 1. Bob 2's is that same velocity plus a part across rod 2."
    )
    theta1, theta2 = 0.35, 1.15
    bob1 = draw_rod(scene, (0, 0), 1.1, theta1, ("L₁", "θ₁"), radius=0.6, color="blue")
    bob2 = draw_rod(scene, bob1, 1.4, theta2, ("L₂", "θ₂"), radius=0.28, color="orange")
    carried, own = 0.6 * towards(theta1), 0.6 * towards(theta2)
    scene.line((-1.15, 0), (2.5, 0), color="grey", width=1, dashed=True)
    scene.text((2.5, 0), "y = 0", side="right", color="grey")
    for n, bob, x in [("₁", bob1, -0.4), ("₂", bob2, -1.0)]:
        scene.line((x, bob[1]), bob, color="purple", width=1, dashed=True)
        scene.arrow((x, 0), (0, bob[1]), color="purple")
        scene.text((x, bob[1] / 2), f"y{n} < 0", side="left", color="purple")
    scene.arrow(bob1, carried, color="green", label="v₁ = L₁ω₁")
    scene.line(bob2, bob2 + carried, bob2 + carried + own, color="green", width=1.5, dashed=True)
    scene.text(bob2 + 0.7 * carried - (0, 0.05), "L₁ω₁", side="below", color="green")
    scene.text(bob2 + carried + own / 2 + (0.03, 0), "L₂ω₂", side="right", color="green")
    scene.arrow(bob2, carried + own, color="green", label="v₂")
    scene.dot((0, 0))
    for bob, n, radius, color in [(bob1, "₁", 0.09, "blue"), (bob2, "₂", 0.075, "orange")]:
        scene.ball(bob, radius, color=color)
        scene.text(bob + np.array([-0.15, -0.05]), f"m{n}", side="below", color=color)
    return scene


def modes(runs: Sequence[Sequence[Any]], values: Values) -> Scene:
    """Show the slow and the fast (motion, frequency), each with its linear mode as a ghost."""
    t = max((motion.t for motion, _ in runs), key=len)
    scene = Scene(
        t=t,
        description="One pendulum released in the slow mode and one in the fast mode, each with "
        "the linear theory's motion behind it, beside plots of their angles against time.",
        trusted_until=lambda: min(motion.trusted_until for motion, _ in runs),
    )
    linear, reach, errors = Scene(t=t), values["L1"] + values["L2"], []
    for name, side, (motion, frequency) in zip(("Slow", "Fast"), (-1, 1), runs, strict=True):
        true = np.array([np.interp(t, motion.t, angle) for angle in (motion.theta1, motion.theta2)])
        theory = np.outer(true[:, 0], np.cos(frequency * t))
        x = side * reach * (0.25 + np.sin(min(abs(true).max(), np.pi / 2)))
        for each, (theta1, theta2) in [(scene, true), (linear, theory)]:
            draw_pendulum(each, SimpleNamespace(theta1=theta1, theta2=theta2), values, x=x)
            curves = {"θ₁": np.degrees(theta1), "θ₂": np.degrees(theta2)}
            each.plot(f"{name} mode", curves, unit="°")
        scene.text((x, -1.08 * reach), name, side="below")
        # The linear mode's largest error in its first period, as a share of the amplitude.
        early = motion.at(np.linspace(0, min(2 * np.pi / frequency, motion.t[-1]), 1000))
        misses = np.outer(true[:, 0], np.cos(frequency * early.t)) - [early.theta1, early.theta2]
        share = abs(misses).max() / abs(true[:, 0]).max()
        size = f"{share:.{2 if share < 0.01 else 1}%}"
        errors.append(f"{size} in the {name.lower()} mode (Ω = {frequency:.3g} rad/s)")
    scene.ghost(linear, label="linear theory")
    scene.note(
        "In the first period, the theory's largest error as a share of the amplitude is "
        f"{errors[0]} and {errors[1]}."
    )
    return scene


def _parting(gap: Array) -> int:
    """Return the index of the first gap that is too large, or the number of gaps if none is."""
    return int(np.argmax(np.append(gap, np.inf) > APART))


def _fitted(t: Array, gap: Array, rate: float) -> Array:
    """Return the exponential with this growth rate that lies closest to the early gaps."""
    early = np.arange(len(t)) < _parting(gap)
    offset = np.mean(np.log(gap[early]) - rate * t[early])
    return np.exp(np.where(early, offset + rate * t, np.nan))


def separations(t: Array, gaps: Mapping[str, Array], growth_rate: Callable[..., float]) -> Scene:
    scene = Scene(
        description="Separation against time on a logarithmic axis. From the gentle start it "
        "stays nearly level. From the high start it climbs a straight line, then levels off."
    )
    plot = scene.plot("Separation", gaps, unit="rad", x=t, x_label="Time (s)", log="y")
    for gap, color in zip(gaps.values(), cycle(["blue", "orange"])):
        plot.path(t, _fitted(t, gap, growth_rate(t, gap)), color=color, dashed=True)
    return scene


def fan(runs: Sequence[Motion], gap: Array, rate: float, values: Values) -> Scene:
    """Show runs that share their times, beside the `gap` between two of them and its fit."""
    scene = Scene(
        runs[0],
        description="A fan of nearly identical double pendulums, beside the separation of the "
        "first from the last on a logarithmic axis, with a straight line fitted to it.",
    )
    for run, color in zip(runs, cycle(_COLORS)):
        draw_pendulum(scene, run, values, color)
    t, parting = scene.t, _parting(gap)
    style: dict[str, Any] = {"limits": (1e-8, 300), "colors": ["orange", "ink"], "dashed": ["fit"]}
    curves = {"first and last": gap, "fit": _fitted(t, gap, rate)}
    scene.plot("Separation", curves, unit="rad", log="y", **style)
    outcome = "stay together for all" if parting == len(t) else f"are {APART} rad apart after"
    scene.note(f"The first and the last {outcome} {t[: parting + 1][-1]:.1f} s.")
    scene.note(f"The fitted growth rate is λ = {rate:.2f} per second.")
    return scene


def trust(
    best: Motion, runs: Mapping[float, Motion], separation: Callable[..., Array], values: Values
) -> Scene:
    """Show runs at several tolerances leaving the best one, while their energies stay put."""
    scene = Scene(
        best,
        description="One start, solved at several tolerances. The loosest run leaves the best one "
        "first and the tightest last, while every energy error stays small.",
    )
    gaps, drifts = {}, {}
    for (tolerance, run), color in zip(runs.items(), cycle(_COLORS)):
        draw_pendulum(scene, run, values, color)
        name = f"{tolerance:.0e}".replace("e-0", "e-")
        gaps[name] = separation(run, best)
        drifts[name] = np.maximum.accumulate(np.abs(run.energy - run.energy[0]))
    draw_pendulum(scene, best, values, "ink")
    for title, curves, unit in [("Path error", gaps, "rad"), ("Energy error", drifts, "J")]:
        scene.plot(title, curves, unit=unit, log="y", limits=(1e-11, 100), colors=_COLORS)
    scene.note("Each colour is one tolerance. The stripes on the timeline are for the best run.")
    return scene


def animation(motion: Any, values: Values) -> Scene:
    """Show one pendulum beside its angles, and the bend of the joint between its rods."""
    scene = Scene(motion, description="A double pendulum, its two angles and their difference.")
    scene.trail(model.BOB2)
    draw_pendulum(scene, motion, values)
    scene.plot("Angle", {"θ₁": sp.deg(model.theta1), "θ₂": sp.deg(model.theta2)}, unit="°")
    scene.plot("Bend, θ₂ − θ₁", sp.deg(-model.delta), unit="°", colors=["red"])
    return scene
