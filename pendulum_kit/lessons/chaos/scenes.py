"""Lesson 05's diagrams, scenes and sliders. Angles are from the downward vertical."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

from pendulum_kit import DoublePendulum, Motion, Scene, Slider
from pendulum_kit.lessons.common import sliders as shared
from pendulum_kit.lessons.common.pendulum_drawing import (
    DOWN,
    EXAMPLE,
    Values,
    along,
    draw_pendulum,
    draw_rods_and_bobs,
    plot_angles,
    trusted_by_all,
)

Array = np.ndarray

APART = 0.1  # rad: the separation at which two pendulums plainly differ.
_TURN_PER_SAMPLE = 0.35  # rad
_SAMPLES_PER_SECOND = 25

_UPPER = {"m1": shared.mass(2), "L1": shared.length(1)}
_LOWER = {"m2": shared.mass(1), "L2": shared.length(1.5)}
mode_sliders = {**_UPPER, **_LOWER, "amplitude": Slider(value=10, min=1, max=120, unit="°")}
fan_sliders = {
    **_UPPER,
    "theta1": shared.angle(130),
    **_LOWER,
    "theta2": shared.angle(130),
    "nudge": Slider(value=1e-3, min=1e-7, max=1e-2, unit="rad", log=True),
    "duration": Slider(value=8, min=2, max=20, step=1, unit="s"),
}
spring_sliders = {
    "k": Slider(value=1, min=0.1, max=300, unit="N m/rad", log=True),
    "theta1": shared.angle(15),
    "theta2": shared.angle(0),
}


def _draw_crowd(scene: Scene, runs: Sequence[Any], values: Values, colors: Sequence[str]) -> None:
    """Draw several pendulums on one pivot, each in one colour, with the first on top."""
    for run, color in reversed(list(zip(runs, cycle(colors)))):
        draw_rods_and_bobs(scene, (run.theta1, run.theta2), values, color=color)
    scene.dot((0, 0))


@cache
def _shades(count: int) -> list[str]:
    return [to_hex(shade) for shade in colormaps["plasma"](np.linspace(0.3, 0.85, count))]


def opening() -> Scene:
    t, start = np.linspace(0, 12, 721), np.radians(130)
    pendulum = DoublePendulum(**EXAMPLE)
    runs = [
        pendulum.simulate(theta1=start, theta2=start + nudge, duration=12, tolerance=1e-8).at(t)
        for nudge in np.linspace(0, 0.001 / EXAMPLE["L2"], 5)
    ]
    scene = Scene(
        t=t,
        description="Five double pendulums, released within a millimetre of one another, move as "
        "one for five seconds and then go their own ways.",
        trusted_until=trusted_by_all(runs),
    )
    _draw_crowd(scene, runs, EXAMPLE, _shades(len(runs)))
    return scene


def diagram() -> Scene:
    scene = Scene(
        description="The double pendulum with the height of each bob below the pivot. Bob 1's "
        "velocity is across rod 1. Bob 2's is that same velocity plus a part across rod 2."
    )
    theta1, theta2 = 0.35, 1.15
    bob1 = 1.1 * along(theta1)
    bob2 = bob1 + 1.4 * along(theta2)
    carried, own = 0.6 * along(theta1 - DOWN), 0.6 * along(theta2 - DOWN)
    scene.line((-1.15, 0), (2.5, 0), color="grey", width=1, dashed=True)
    scene.text((2.5, 0), "y = 0", side="right", color="grey")
    for n, top, bob, theta, color, x in [
        ("₁", np.zeros(2), bob1, theta1, "blue", -0.4),
        ("₂", bob1, bob2, theta2, "orange", -1.0),
    ]:
        scene.line(top, top + (0.85 if n == "₁" else 0.45) * along(0), color="grey", width=1)
        radius = 0.65 if n == "₁" else 0.28
        scene.angle(top, DOWN, DOWN + theta, radius=radius, color=color, label=f"θ{n}")
        scene.line(top, bob, color="grey", label=f"L{n}")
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
    motions, frequencies = [run[0] for run in runs], [float(run[1]) for run in runs]
    t = np.union1d(*(motion.t for motion in motions))
    t = t[:: 1 + len(t) // 6000]
    scene = Scene(
        t=t,
        description="One pendulum released in the slow mode and one in the fast mode, each with "
        "the linear theory's motion behind it, beside plots of their angles against time.",
        trusted_until=trusted_by_all(motions),
    )
    linear, reach = Scene(t=t), values["L1"] + values["L2"]
    left, errors = 0.0, []
    for name, motion, frequency in zip(("Slow", "Fast"), motions, frequencies, strict=True):
        true = np.array([np.interp(t, motion.t, angle) for angle in (motion.theta1, motion.theta2)])
        theory = np.outer(true[:, 0], np.cos(frequency * t))
        x = np.cumsum([[values["L1"]], [values["L2"]]] * np.sin(np.hstack([true, theory])), axis=0)
        half_width = max(np.abs(x).max() + 0.08 * reach, 0.25 * reach)
        pivot = (left + half_width, 0)
        left += 2 * half_width
        for drawing, (theta1, theta2) in [(scene, true), (linear, theory)]:
            draw_rods_and_bobs(drawing, (theta1, theta2), values, pivot=pivot)
            curves = {"θ₁": np.degrees(theta1), "θ₂": np.degrees(theta2)}
            drawing.plot(f"{name} mode", curves, unit="°")
        scene.dot(pivot)
        scene.text((pivot[0], -1.08 * reach), name, side="below")
        share = _error_of_theory(motion, frequency)
        decimals = 2 if share < 0.01 else 1
        errors.append(
            f"{share:.{decimals}%} in the {name.lower()} mode (Ω = {frequency:.3g} rad/s)"
        )
    scene.text((left / 2, 0.12 * reach), " ")  # Headroom for the timer and the ghost's name.
    scene.ghost(linear, label="linear theory")
    scene.note(
        "In the first period, the theory's largest error as a share of the amplitude is "
        f"{errors[0]} and {errors[1]}."
    )
    return scene


def _error_of_theory(motion: Motion, frequency: float) -> float:
    """Return the linear mode's largest error in its first period, as a share of the amplitude."""
    start1, start2 = motion.theta1[0], motion.theta2[0]

    def error(run: Motion) -> Array:
        wave = np.cos(frequency * run.t)
        return np.maximum(abs(run.theta1 - start1 * wave), abs(run.theta2 - start2 * wave))

    period = min(2 * np.pi / frequency, motion.t[-1])
    return motion.peak(error, end=period).value / max(abs(start1), abs(start2))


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
    plot = scene.plot("Separation", gaps, unit="rad", x=t, x_label="Time (s)", log=True)
    for gap, color in zip(gaps.values(), cycle(["blue", "orange"])):
        plot.path(t, _fitted(t, gap, growth_rate(t, gap)), color=color, dashed=True)
    return scene


def fan(runs: Sequence[Motion], gap: Array, rate: float, values: Values) -> Scene:
    """Show runs that share their times, beside the `gap` between two of them and its fit."""
    t, shown = runs[0].t, _few_samples(runs)
    scene = Scene(
        t=t[shown],
        description="A fan of nearly identical double pendulums, beside the separation of the "
        "first from the last on a logarithmic axis, with a straight line fitted to it.",
        trusted_until=trusted_by_all(runs),
    )
    _draw_crowd(scene, [run.at(t[shown]) for run in runs], values, _shades(len(runs)))
    scene.plot(
        "Separation",
        {"first and last": gap[shown], "fit": _fitted(t, gap, rate)[shown]},
        unit="rad",
        log=True,
        limits=(1e-8, 300),
        colors=["orange", "ink"],
        dashed=["fit"],
    )
    parting = _parting(gap)
    if parting == len(t):
        outcome = f"stay within {APART} rad of each other for all {t[-1]:.3g} s"
    else:
        crossing = slice(max(parting - 1, 0), parting + 1)
        outcome = (
            f"are {APART} rad apart after {np.interp(APART, gap[crossing], t[crossing]):.3g} s"
        )
    scene.note(
        f"The first and the last {outcome}. The fitted growth rate is λ = {rate:.2f} per second."
    )
    if t[-1] < values.get("duration", 0):
        scene.note(f"This pendulum is so quick that only its first {t[-1]:.2g} s were solved.")
    return scene


def _few_samples(runs: Sequence[Motion]) -> Array:
    """Return the indices of enough samples to follow every rod, so that a fan is quick to send."""
    angles = np.array([[run.theta1, run.theta2] for run in runs])
    turns = np.abs(np.diff(angles)).max(axis=(0, 1)) / _TURN_PER_SAMPLE
    progress = np.cumsum(np.maximum(turns, np.diff(runs[0].t) * _SAMPLES_PER_SECOND))
    return np.unique([0, *np.searchsorted(progress, np.arange(0, progress[-1])) + 1, len(progress)])


def trust(
    best: Motion, runs: Mapping[float, Motion], separation: Callable[..., Array], values: Values
) -> Scene:
    """Show runs at several tolerances leaving the best one, while their energies stay put."""
    scene = Scene(
        t=best.t,
        description="One start, solved at several tolerances. The loosest run leaves the best one "
        "first and the tightest last, while every energy error stays small.",
        trusted_until=trusted_by_all([best]),
    )
    colors = ["purple", "orange", "green", "blue", "red"]
    _draw_crowd(scene, [best, *runs.values()], values, ["ink", *colors])
    gaps, drifts = {}, {}
    for tolerance, run in runs.items():
        name = f"{tolerance:.0e}".replace("e-0", "e-")
        gaps[name] = separation(run, best)
        drifts[name] = np.maximum.accumulate(np.abs(run.energy - run.energy[0]))
    for title, curves, unit in [("Path error", gaps, "rad"), ("Energy error", drifts, "J")]:
        scene.plot(title, curves, unit=unit, log=True, limits=(1e-11, 100), colors=colors)
    scene.note(
        "Each colour is one tolerance. The uncoloured pendulum is the best run, and it is the one "
        "whose trust is marked on the timeline."
    )
    return scene


def animation(motion: Motion, values: Values) -> Scene:
    """Show one pendulum beside its angles, and the bend of the joint between its rods."""
    scene = Scene(
        t=motion.t,
        description="A double pendulum beside plots of its two angles and of their difference.",
        trusted_until=trusted_by_all([motion]),
    )
    draw_pendulum(scene, motion, values)
    plot_angles(scene, motion)
    scene.plot("Bend, θ₂ − θ₁", np.degrees(motion.theta2 - motion.theta1), unit="°", colors=["red"])
    return scene
