"""Lesson 09's block on a slope, a spring and a belt. x is along the surface, and downhill."""

import numpy as np
from numpy.typing import ArrayLike

from pendulum_kit import Motion, Scene
from pendulum_kit.lessons.common.arm_drawing import towards

_COLORS = {"kinetic": "green", "elastic": "red", "gravitational": "purple", "heat": "grey"}


def draw_on_slope(scene: Scene, x: ArrayLike, alpha: float, size: float) -> np.ndarray:
    """Draw a square block on a slope that is long enough for its travel, and return its centre."""
    down, normal = towards(-alpha), towards(np.pi / 2 - alpha)
    top, foot = (np.min(x) - 2.5 * size) * down, (np.max(x) + 3 * size) * down
    scene.line(top, foot, (top[0], foot[1]), color="grey", width=1.5, fill=True)
    centre = (np.outer(down, np.asarray(x)) + size / 2 * normal[:, None]).squeeze()
    scene.box(centre, size, size, angle=-alpha, color="blue")
    return centre


def _plot_friction(scene: Scene, run: Motion, mu_s: float, mu_k: float) -> None:
    # At the very instant of a slip, sign(0) is 0. That would show as a spike.
    lasting = run.during("stuck") | (run.f != 0)
    friction = np.interp(run.t, run.t[lasting], np.abs(run.f[lasting]))
    forces = {"|f|": friction, "μs N": mu_s * run.N, "μk N": mu_k * run.N}
    top = 1.1 * max(force.max() for force in forces.values())
    colors = ["red", "ink", "grey"]
    scene.plot("Friction", forces, unit="N", colors=colors, dashed=[*forces][1:], limits=(0, top))


def _plot_ledger(scene: Scene, run: Motion, stores: list[str], *, is_driven: bool = False) -> None:
    ledger = {name: getattr(run, name) for name in [*stores, "heat"]}
    colors = [*(_COLORS[name] for name in ledger), "ink"]
    # Rounded, so that the solver's last digits are not magnified when the block lies still.
    ledger["total"] = np.round(sum(ledger.values()), 6)
    if is_driven:
        ledger["start + supplied"] = ledger["total"][0] + run.supplied
        colors.append("orange")
    scene.plot("Energy", ledger, unit="J", colors=colors, dashed=["start + supplied"] * is_driven)


def slope(run: Motion, *, alpha: float, mu_s: float, mu_k: float, m: float) -> Scene:
    scene = Scene(
        t=run.t,
        description="A block on a slope, with arrows for its weight, the normal force and "
        "friction, beside plots of the friction force with its limits, and of the energy.",
    )
    size = max(0.3, np.ptp(run.x) / 7)
    centre = draw_on_slope(scene, run.x, alpha, size)
    scale = 2 * size / (9.8 * m)
    scene.arrow(centre, (0, -9.8 * m), scale=scale, color="purple", label="mg")
    scene.arrow(centre, np.outer(towards(np.pi / 2 - alpha), run.N), scale=scale, label="N")
    scene.arrow(centre, np.outer(towards(-alpha), run.f), scale=scale, label="f")
    _plot_friction(scene, run, mu_s, mu_k)
    _plot_ledger(scene, run, ["kinetic", "gravitational"])
    result = f"slides {run.x[-1]:.3g} m in {run.t[-1]:g} s" if np.ptp(run.x) else "does not move"
    force = f"Friction is {abs(run.f[-1]):.2f} N"
    scene.note(f"tan α = {np.tan(alpha):.3f}, and the block {result}. {force}.")
    return scene


def _tethered(
    run: Motion, description: str, mu_s: float, *, speed: float = 1, u: float = 0
) -> Scene:
    """Draw the block on its spring, orange while it slides, over a surface that moves at `u`."""
    reach = max(np.abs(run.x).max(), 0.03)
    size = reach / 2
    left, right = -reach - 2 * size, reach + 2 * size
    scene = Scene(
        t=run.t,
        speed=speed,
        description=description,
        x_limits=(left, right),
        y_limits=(-size, 2 * size),
    )
    scene.floor(0)
    scene.line((left, 0), (left, 1.5 * size), width=4)
    scene.spring((left, size / 2), (run.x - size / 2, size / 2), width=0.4 * size)
    for phase, color in [("stuck", "blue"), ("sliding", "orange")]:
        x = np.where(run.during(phase), run.x, np.nan)
        scene.box((x, size / 2), size, size, color=color)
        scene.text((x, 1.1 * size), phase, side="above", color=color)
    scale = 1.5 * size / (mu_s * run.N[0])
    scene.arrow((run.x, 0.1 * size), (run.f, 0), scale=scale, label="f")
    for offset in np.arange(4) / 4 if u else ():
        share = (offset + u * run.t / (right - left)) % 1
        share[np.diff(share, prepend=0) < 0] = np.nan  # A stud is hidden while it goes back.
        scene.dot((left + share * (right - left), -0.2 * size), size=3)
    return scene


def spring(run: Motion, *, k: float, mu_s: float, **_: float) -> Scene:
    description = "A block on a spring swings and sticks, beside plots of its position and energy."
    scene = _tethered(run, description, mu_s, speed=0.5)
    band = mu_s * run.N / k
    plot = scene.plot("Position", {"x": run.x}, unit="m", colors=["blue"])
    plot.path([0, run.t[-1], run.t[-1], 0], band[0] * np.array([1, 1, -1, -1]), fill=True)
    turns = [(event.t, event.before.x) for event in run.events if event.name == "grip"]
    times, places = np.transpose([(0, run.x[0]), *turns])
    for is_on_side in (places > 0, places < 0):
        if is_on_side.sum() > 1:
            plot.path(times[is_on_side], places[is_on_side], color="ink", width=1, dashed=True)
    plot.markers(times, places, label="turning points")
    _plot_ledger(scene, run, ["kinetic", "elastic"])
    scene.note(f"The block can rest anywhere in the shaded band, within {band[0]:.3g} m of x = 0.")
    if run.during("stuck")[-1]:
        place = round(run.x[-1], 4) + 0.0  # Adding zero turns -0 into 0.
        scene.note(f"It is stuck at x = {place:.4f} m from {times[-1]:.2f} s on.")
    else:
        scene.note(f"It is still sliding after {run.t[-1]:g} s.")
    return scene


def belt(run: Motion, *, u: float, mu_s: float, mu_k: float, **_: float) -> Scene:
    description = "A belt drags a block on a spring, beside its position, friction and energy."
    scene = _tethered(run, description, mu_s, u=u)
    scene.plot("Position", {"x": run.x}, unit="m", colors=["blue"])
    _plot_friction(scene, run, mu_s, mu_k)
    _plot_ledger(scene, run, ["kinetic", "elastic"], is_driven=True)
    share = np.diff(run.t) @ run.during("stuck")[:-1] / run.t[-1]
    scene.note(
        f"The block is stuck for {share:.0%} of this run. The belt supplies "
        f"{run.supplied[-1]:.3g} J, and {run.heat[-1]:.3g} J becomes heat."
    )
    return scene
