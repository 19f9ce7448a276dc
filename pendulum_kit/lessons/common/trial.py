"""Run a student's own model, which may well blow up."""

from collections.abc import Callable

from pendulum_kit import Motion, Scene, SolverError, System

_WORK_LIMIT = 40_000  # Ample for a lesson's own model, and reached within a second.


def run_trial(system: System, **values: float) -> tuple[Motion | None, str]:
    """Return as much of the motion as can be solved, and a warning if that is not all of it."""
    try:
        return system.simulate(tolerance=1e-8, work_limit=_WORK_LIMIT, **values), ""
    except SolverError as error:
        motion = error.partial
        end = motion.t[-1] if motion else 0
        return motion, f"Your model ran away or had no value, and was stopped at {end:.3g} s."


def add_trial(
    scene: Scene, system: System, draw: Callable[[Motion], Scene], **values: float
) -> Scene:
    """Simulate ``system``, and add it to ``scene`` as a ghost for as long as it lasts."""
    motion, warning = run_trial(system, **values)
    if warning:
        scene.note(warning)
    if motion:
        scene.ghost(draw(motion), label="yours")
    return scene
