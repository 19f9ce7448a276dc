"""The picture of a flip map, with one of its starts playing beside it."""

import numpy as np

from pendulum_kit import Motion, Scene
from pendulum_kit.lessons.chaos.flip_times import first_flip
from pendulum_kit.lessons.chaos.flips import FlipMap
from pendulum_kit.lessons.chaos.scenes import draw_pendulum


def flip_map(flips: FlipMap, motion: Motion) -> Scene:
    """Show one pendulum beside the map, where a ring marks its start and a dot follows it."""
    reach = flips.values["L1"] + flips.values["L2"]
    scene = Scene(
        motion,
        description="A double pendulum beside a map of the time to its first flip over both "
        "starting angles. Nothing flips inside a dashed, lens-shaped boundary. Outside it, smooth "
        "patches of quick flips break up into speckles.",
        x_limits=(-reach, reach),
        y_limits=(-reach, reach),
    )
    draw_pendulum(scene, motion, flips.values)
    side, when, axes = (-180, 180), first_flip(motion), "θ₁ across, θ₂ up (°)"
    plot = scene.plot("First flip (s)", {}, x_label=axes, limits=side, x_limits=side)
    levels = flips.duration * np.array([0, 0.1, 0.2, 0.3, 0.5, 1])
    plot.heatmap(flips.times, x=side, y=side, levels=levels.tolist())
    for curve in flips.boundary:
        plot.path(*np.degrees(curve), color="ink", dashed=True)
    if np.isnan(flips.times).any():
        scene.note(f"{flips} The others are blank. Run flips.compute(), then this cell.")
    angles = np.array([motion.theta1, motion.theta2])
    point = np.where(motion.t <= when, np.degrees(angles), np.nan)
    plot.trail(point, seconds=1.5, color="red")
    plot.dot(point, color="red")
    plot.handle(np.degrees(angles[:, 0]), ("theta1", "theta2"))
    scene.note(_fate(flips, motion, when))
    return scene


def _fate(flips: FlipMap, motion: Motion, when: float) -> str:
    """Say whether and when a run flips, and whether the map's own solution agrees."""
    angles = np.array([motion.theta1, motion.theta2])
    if np.isfinite(when):
        rod = 1 + np.abs(angles[:, np.searchsorted(motion.t, when)]).argmax()
        fate = f"In this run, rod {rod} goes over the top at {when:.2f} s."
    elif flips.forbids(*angles[:, 0]):
        return "This pendulum has too little energy ever to flip."
    else:
        fate = f"Energy does not forbid a flip, but this run has none in {motion.t[-1]:g} s."

    offsets = np.abs(flips.angles - angles[:, :1])
    column, row = offsets.argmin(axis=1)
    mapped = flips.times[row, column]
    is_on_map = offsets.min(axis=1).max() < 1e-9 and not np.isnan(mapped)
    if not is_on_map or not np.isfinite([when, mapped]).any():
        return fate
    found = f"a flip at {mapped:.2f} s" if np.isfinite(mapped) else "no flip"
    doubt = "" if abs(mapped - when) < 0.02 else " The two disagree, so rely on neither."
    return f"{fate} The map, solved separately, has {found}.{doubt}"
