"""Lesson 05's diagrams, scenes and sliders. Angles are from the downward vertical."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

from pendulum_kit import DoublePendulum, Motion, Scene, Slider
from pendulum_kit.lessons.chaos.flips import FlipMap, first_flip
from pendulum_kit.lessons.chaos.many import Run
from pendulum_kit.lessons.common import sliders as shared
from pendulum_kit.lessons.common.pendulum_drawing import (
    DOWN,
    EXAMPLE,
    Values,
    along,
    draw_pendulum,
    draw_rods_and_bobs,
)

if TYPE_CHECKING:
    from pendulum_kit.scene.plot import Plot

Array = np.ndarray

APART = 0.1  # rad: the separation at which two pendulums plainly differ.
_GROWTH_TO_BE_LOST = 16  # λt at which an error of 1e-8 rad has grown to that.

_BODIES = {
    "m1": shared.mass(2),
    "L1": shared.length(1),
    "m2": shared.mass(1),
    "L2": shared.length(1.5),
}
mode_sliders = {**_BODIES, "amplitude": Slider(value=10, min=1, max=120, unit="°")}
fan_sliders = {
    **{name: _BODIES[name] for name in ("m1", "L1")},
    "theta1": shared.angle(130),
    **{name: _BODIES[name] for name in ("m2", "L2")},
    "theta2": shared.angle(130),
    "nudge": Slider(value=1e-3, min=1e-7, max=1e-2, unit="rad", log=True),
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


def modes(runs: Sequence[tuple[Motion, float, Array]], values: Values) -> Scene:
    """Show each (true motion, frequency, starting angles) with its linear mode as a ghost."""
    t = np.union1d(*(motion.t for motion, _, _ in runs))
    t = t[:: 1 + len(t) // 6000]
    scene = Scene(
        t=t,
        description="One pendulum released in the slow mode and one in the fast mode, each with "
        "the linear theory's motion behind it, beside plots of their angles against time.",
    )
    linear, reach = Scene(t=t), values["L1"] + values["L2"]
    left, notes = 0.0, []
    for name, (motion, frequency, start) in zip(("Slow", "Fast"), runs, strict=True):
        angles = np.array([motion.theta1, motion.theta2])
        true = np.array([np.interp(t, motion.t, angle) for angle in angles])
        theory = np.outer(start, np.cos(frequency * t))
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
        phase = frequency * motion.t
        miss = np.abs(angles - np.outer(start, np.cos(phase)))[:, phase <= 2 * np.pi]
        share = miss.max() / np.abs(start).max()
        notes.append(f"{name} mode, {frequency:.3g} rad/s: {share:.{1 + (share < 0.01)}%}.")
    scene.text((left / 2, 0.12 * reach), " ")  # Headroom for the timer and the ghost's name.
    scene.ghost(linear, label="linear theory")
    scene.note(f"The theory's error in one period, as a share of the amplitude. {' '.join(notes)}")
    return scene


def _early(gap: Array) -> Any:
    return np.maximum.accumulate(gap) < APART


def _fitted(t: Array, gap: Array, rate: float) -> Array:
    """Return the exponential with this growth rate that lies closest to the early gaps."""
    early = _early(gap)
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


def fan(runs: Sequence[Run], gap: Array, rate: float, values: Values) -> Scene:
    t = runs[0].t
    scene = Scene(
        t=t,
        description="A fan of nearly identical double pendulums, beside the separation of the "
        "first from the last on a logarithmic axis, with a straight line fitted to it.",
    )
    _draw_crowd(scene, runs, values, _shades(len(runs)))
    scene.plot(
        "Separation",
        {"first and last": gap, "fit": _fitted(t, gap, rate)},
        unit="rad",
        log=True,
        limits=(1e-8, 300),
        colors=["orange", "ink"],
        dashed=["fit"],
    )
    early = _early(gap)
    if early.all():
        outcome = f"They stay within {APART} rad for all {t[-1]:.3g} s"
    else:
        outcome = f"They are {APART} rad apart after {t[early.sum()]:.3g} s"
    scene.note(f"{outcome}. The fitted growth rate is λ = {rate:.2f} per second.")
    if rate * t[-1] > _GROWTH_TO_BE_LOST:
        scene.note("Before the end, the solver's own errors take over: see step 5.")
    if runs[0].cut_short:
        scene.note(f"This pendulum is so quick that only its first {t[-1]:.2g} s were solved.")
    return scene


def trust(
    best: Motion, runs: Mapping[float, Motion], separation: Callable[..., Array], values: Values
) -> Scene:
    """Show runs at several tolerances leaving the best one, while their energies stay put."""
    scene = Scene(
        t=best.t,
        description="One start, solved at several tolerances. The loosest run leaves the best one "
        "first and the tightest last, while every energy error stays small.",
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
    scene.note("Each colour is one tolerance. The uncoloured pendulum is the best run.")
    return scene


def draw_map(scene: Scene, flips: FlipMap) -> "Plot":
    """Add the map, its forbidden region, and grey over the starts that are not solved yet."""
    side = (-180, 180)
    plot = scene.plot(
        "First flip (s)", {}, x_label="θ₁ across, θ₂ up (°)", limits=side, x_limits=side
    )
    levels = flips.duration * np.array([0, 0.1, 0.2, 0.3, 0.5, 1])
    plot.heatmap(flips.times, x=side, y=side, levels=levels.tolist())
    for curve in flips.boundary:
        plot.path(*np.degrees(curve), color="ink", dashed=True)
    # Each stretch of a row is a line from where it starts to where it stops, and then a gap.
    rows, ends = np.nonzero(np.diff(np.isnan(flips.times), prepend=False, append=False))
    if rows.size:
        x, y = (
            np.pad(part.reshape(-1, 2), [(0, 0), (0, 1)], constant_values=np.nan).ravel()
            for part in (360 * ends / len(flips.angles) - 180, np.degrees(flips.angles[rows]))
        )
        plot.path(x, y, width=2)
        scene.note("Grey starts are not solved yet. Run the cell above, then this one, to finish.")
    return plot


def flip_map(flips: FlipMap, motion: Motion) -> Scene:
    """Show one pendulum beside the map, where a ring marks its start and a dot follows it."""
    reach = flips.values["L1"] + flips.values["L2"]
    scene = Scene(
        t=motion.t,
        description="A double pendulum beside a map of the time to its first flip over both "
        "starting angles. Nothing flips inside a dashed, lens-shaped boundary. Outside it, smooth "
        "patches of quick flips break up into speckles.",
        x_limits=(-reach, reach),
        y_limits=(-reach, reach),
    )
    draw_pendulum(scene, motion, flips.values)
    plot, when = draw_map(scene, flips), first_flip(motion)
    angles = np.array([motion.theta1, motion.theta2])
    point = np.where(motion.t <= when, np.degrees(angles), np.nan)
    plot.trail(point, seconds=1.5, color="red")
    plot.dot(point, color="red")
    plot.handle(np.degrees(angles[:, 0]), ("theta1", "theta2"))
    column, row = np.abs(flips.angles - angles[:, :1]).argmin(axis=1)
    mapped = flips.times[row, column]
    if np.isfinite(when):
        rod = 1 + np.abs(angles[:, np.searchsorted(motion.t, when)]).argmax()
        check = f" The map, solved separately, says {mapped:.2f} s." if np.isfinite(mapped) else ""
        scene.note(f"Rod {rod} goes over the top at {when:.2f} s.{check}")
    elif flips.forbidden[row, column]:
        scene.note("This pendulum has too little energy ever to flip.")
    else:
        scene.note(f"Energy does not forbid a flip, but none comes within {motion.t[-1]:g} s.")
    return scene
