"""Lesson 09's block on a slope, a spring and a belt. x is along the surface, and downhill."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pendulum_kit import Motion, Scene
from pendulum_kit.lessons.common.pendulum_drawing import towards


def draw_on_slope(scene: Scene, x: ArrayLike, alpha: float, size: float) -> np.ndarray:
    """Draw a square block on a slope that is long enough for its travel, and return its centre."""
    down, normal = towards(-alpha), towards(np.pi / 2 - alpha)
    top, foot = (np.min(x) - 2.5 * size) * down, (np.max(x) + 3 * size) * down
    scene.line(top, foot, (top[0], foot[1]), color="grey", width=1.5, fill=True)
    centre = (np.outer(down, np.asarray(x)) + size / 2 * normal[:, None]).squeeze()
    scene.box(centre, size, size, angle=-alpha, color="blue")
    return centre


def _is_stuck(run: Motion, u: float = 0) -> np.ndarray:
    """Say, for each time, whether the block moves with the surface until the next time."""
    same = np.abs(run.x_dot - u) < 1e-9
    return same & np.append(same[1:], same[-2])


def _plot_friction(scene: Scene, run: Motion, mu_s: float, mu_k: float) -> None:
    forces = {"|f|": np.abs(run.f), "μs N": mu_s * run.N, "μk N": mu_k * run.N}
    colors, limits = ["red", "ink", "grey"], (0, 1.1 * mu_s * run.N[0])
    scene.plot("Friction", forces, unit="N", colors=colors, dashed=[*forces][1:], limits=limits)


def _plot_energy(scene: Scene, run: Motion, store: str, *, is_driven: bool = False) -> None:
    curves = {name: getattr(run, name) for name in ["kinetic", store, "heat"]}
    # Rounded, so that the solver's last digits are not magnified when the block lies still.
    curves["total"] = np.round(sum(curves.values()), 6)
    if is_driven:
        curves["start + supplied"] = curves["total"][0] + run.supplied
    colors = ["green", "purple", "grey", "ink", "orange"]
    scene.plot("Energy", curves, unit="J", colors=colors, dashed=["start + supplied"])


def slope(run: Motion, *, alpha: float, mu_s: float, mu_k: float, m: float) -> Scene:
    description = "A block on a slope, with its forces, beside plots of friction and of energy."
    scene = Scene(run, description=description)
    size = max(0.3, np.ptp(run.x) / 7)
    centre = draw_on_slope(scene, run.x, alpha, size)
    scale = 2 * size / (9.8 * m)
    scene.arrow(centre, (0, -9.8 * m), scale=scale, color="purple", label="mg")
    scene.arrow(centre, np.outer(towards(np.pi / 2 - alpha), run.N), scale=scale, label="N")
    scene.arrow(centre, np.outer(towards(-alpha), run.f), scale=scale, label="f")
    _plot_friction(scene, run, mu_s, mu_k)
    _plot_energy(scene, run, "gravitational")
    result = f"slides {run.x[-1]:.3g} m in {run.t[-1]:g} s" if np.ptp(run.x) else "does not move"
    force = f"Friction is {abs(run.f[-1]):.2f} N"
    scene.note(f"tan α = {np.tan(alpha):.3f}, and the block {result}. {force}.")
    return scene


def _tethered(run: Motion, mu_s: float, *, u: float = 0, **options: Any) -> Scene:
    """Draw the block on its spring, orange while it slides, over a surface that moves at `u`."""
    reach = max(np.abs(run.x).max(), 0.03)
    size = reach / 2
    left, right = -reach - 2 * size, reach + 2 * size
    scene = Scene(run, x_limits=(left, right), y_limits=(-size, 2 * size), **options)
    scene.floor(0)
    scene.line((left, 0), (left, 1.5 * size), width=4)
    scene.spring((left, size / 2), (run.x - size / 2, size / 2), width=0.4 * size)
    for phase, color in [("stuck", "blue"), ("sliding", "orange")]:
        x = np.where(_is_stuck(run, u) == (phase == "stuck"), run.x, np.nan)
        scene.box((x, size / 2), size, size, color=color)
        scene.text((x, 1.1 * size), phase, side="above", color=color)
    scale = 1.5 * size / (mu_s * run.N[0])
    scene.arrow((run.x, 0.1 * size), (run.f, 0), scale=scale, label="f")
    for offset in np.arange(4) / 4 if u else ():
        share = (offset + u * run.t / (right - left)) % 1
        share[np.diff(share, prepend=0) < 0] = np.nan  # Hide the belt's mark while it goes back.
        scene.dot((left + share * (right - left), -0.2 * size), size=3)
    return scene


def spring(run: Motion, *, k: float, mu_s: float, **_: float) -> Scene:
    description = "A block on a spring swings and sticks, beside plots of its position and energy."
    scene = _tethered(run, mu_s, speed=0.5, description=description)
    band = mu_s * run.N / k
    plot = scene.plot("Position", {"x": run.x}, unit="m", colors=["blue"])
    plot.path([0, run.t[-1], run.t[-1], 0], band[0] * np.array([1, 1, -1, -1]), fill=True)
    at_rest = np.abs(run.x_dot) < 1e-9
    turning = at_rest & np.diff(at_rest, prepend=False)
    times, places = run.t[turning], run.x[turning]
    for is_on_side in (places > 0, places < 0):
        plot.path(times[is_on_side], places[is_on_side], color="ink", width=1, dashed=True)
    plot.markers(times, places, label="turning points")
    _plot_energy(scene, run, "elastic")
    scene.note(f"The block can rest anywhere in the shaded band, within {band[0]:.3g} m of x = 0.")
    if _is_stuck(run)[-1]:
        scene.note(f"It is stuck at x = {run.x[-1]:z.4f} m from {times[-1]:.2f} s on.")
    else:
        scene.note(f"It is still sliding after {run.t[-1]:g} s.")
    return scene


def belt(run: Motion, *, u: float, mu_s: float, mu_k: float, **_: float) -> Scene:
    description = "A belt drags a block on a spring, beside its position, friction and energy."
    scene = _tethered(run, mu_s, u=u, description=description)
    scene.plot("Position", {"x": run.x}, unit="m", colors=["blue"])
    _plot_friction(scene, run, mu_s, mu_k)
    _plot_energy(scene, run, "elastic", is_driven=True)
    share = np.diff(run.t) @ _is_stuck(run, u)[:-1] / run.t[-1]
    scene.note(
        f"The block is stuck for {share:.0%} of this run. The belt supplies "
        f"{run.supplied[-1]:.3g} J, and {run.heat[-1]:.3g} J becomes heat."
    )
    return scene
