"""How the lessons draw a pendulum. Angles are from the downward vertical."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from pendulum_kit import Motion, Scene, System
from pendulum_kit.lessons.common.trial import run_trial

Values = Mapping[str, float]

DOWN = -np.pi / 2  # The direction from which a pendulum's angles are measured.
EXAMPLE = {"m1": 2.0, "m2": 1.0, "L1": 1.0, "L2": 1.5, "g": 9.8}
START = {"theta1": np.pi / 6, "theta2": np.pi / 4}


def along(angle: ArrayLike) -> np.ndarray:
    """Return the unit vector that points down a rod."""
    return np.array([np.sin(angle), -np.cos(angle)])


def across(angle: float | np.ndarray) -> np.ndarray:
    """Return the unit vector at right angles to a rod, in the direction of growing angle."""
    return np.array([np.cos(angle), np.sin(angle)])


def bob_radius(mass: float, reach: float) -> float:
    """Return the radius at which to draw a bob, so that its volume shows its mass."""
    return 0.032 * reach * mass ** (1 / 3)


def draw_rods_and_bobs(
    scene: Scene,
    angles: tuple[ArrayLike, ArrayLike],
    values: Values,
    *,
    pivot: tuple[float, float] = (0, 0),
    color: str | None = None,
    labels: tuple[str, str] = ("", ""),
) -> tuple[np.ndarray, np.ndarray]:
    """Draw a double pendulum, all in `color` if one is given, and return its bobs' positions."""
    reach = values["L1"] + values["L2"]
    bob1 = np.reshape(pivot, (2, 1)) + values["L1"] * along(angles[0])
    bob2 = bob1 + values["L2"] * along(angles[1])
    scene.line(pivot, bob1, bob2, color=color or "grey", width=2)
    scene.ball(bob1, bob_radius(values["m1"], reach), color=color or "blue", label=labels[0])
    scene.ball(bob2, bob_radius(values["m2"], reach), color=color or "orange", label=labels[1])
    return bob1, bob2


def draw_pendulum(scene: Scene, motion: Motion, values: Values) -> tuple[np.ndarray, np.ndarray]:
    """Draw a double pendulum with labels and a trail, and return its bobs' positions."""
    scene.trail(values["L1"] * along(motion.theta1) + values["L2"] * along(motion.theta2))
    bobs = draw_rods_and_bobs(scene, (motion.theta1, motion.theta2), values, labels=("m₁", "m₂"))
    scene.dot((0, 0))
    return bobs


def plot_angles(scene: Scene, motion: Motion) -> None:
    angles = {"θ₁": np.degrees(motion.theta1), "θ₂": np.degrees(motion.theta2)}
    scene.plot("Angle", angles, unit="°")


def trusted_by_all(runs: Sequence[Motion]) -> Callable[[], float]:
    """Return a scene's `trusted_until`, which puts off the second solves until it is called."""
    return lambda: min(run.trusted_until for run in runs)


def example_scene(motion: Motion, *judged: Motion) -> Scene:
    """Show a run of the example pendulum, trusted for as long as all the `judged` runs are."""
    scene = Scene(
        t=motion.t,
        description="The real pendulum, and a pale one from your answer.",
        trusted_until=trusted_by_all(judged) if judged else None,
    )
    draw_pendulum(scene, motion, EXAMPLE)
    plot_angles(scene, motion)
    if hasattr(motion, "energy"):
        scene.plot("Energy", motion.energy, unit="J", colors=["ink"])
    return scene


def compare_with_example(right: Motion, yours: System, **start: float) -> Scene:
    """Show the right run of the example pendulum, with a student's model of it as a ghost."""
    motion, warning = run_trial(yours, duration=right.t[-1], **EXAMPLE, **start)
    finished = [motion] if motion and not warning else []
    scene = example_scene(right, right, *finished)
    if warning:
        scene.note(warning)
    if motion:
        scene.ghost(example_scene(motion), label="yours")
    return scene
