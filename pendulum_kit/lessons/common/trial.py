"""Run a student's own model, which may well blow up."""

from collections.abc import Callable

from pendulum_kit.mechanics.motion import Motion, SolverError
from pendulum_kit.mechanics.system import System
from pendulum_kit.scene.scene import Scene

_WORK_LIMIT = 40_000  # Ample for a lesson's own model, and reached within a second.


def add_trial(
    scene: Scene, system: System, draw: Callable[[Motion], Scene], **values: float
) -> Scene:
    """Simulate ``system``, and add it to ``scene`` as a ghost for as long as it lasts."""
    motion: Motion | None
    try:
        motion = system.simulate(tolerance=1e-8, work_limit=_WORK_LIMIT, **values)
    except SolverError as error:
        motion = error.partial
        end = motion.t[-1] if motion else 0
        scene.note(f"Your model ran away or had no value, and was stopped at {end:.3g} s.")
    if motion:
        scene.ghost(draw(motion), label="yours")
    return scene
