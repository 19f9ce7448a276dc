"""Release a fan of double pendulums, quickly enough to follow a slider."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pendulum_kit import Motion, SolverError, System, checks

_WORK_LIMIT = 20_000  # Evaluations: several times what a usual fan needs, in under a second.


def release(
    system: System,
    *,
    theta1: ArrayLike,
    theta2: ArrayLike,
    duration: float = 12,
    **values: Any,
) -> list[Motion]:
    """Let go of one pendulum from rest for each pair of angles, and return runs with the same `t`.

    Very quick pendulums reach a limit of work, and all their runs then end early.
    """
    angles1, angles2 = np.reshape(np.broadcast_arrays(theta1, theta2), (2, -1))
    tolerance = _tolerance(checks.positive("duration", duration, "time in seconds"), angles2)
    options = {"tolerance": tolerance, "work_limit": _WORK_LIMIT, **values}
    try:
        runs = system.simulate_many(theta1=angles1, theta2=angles2, duration=duration, **options)
    except SolverError as error:
        runs = error.partial
        if "limit of work" not in str(error) or len(runs) < len(angles1):
            raise
    shortest = min(runs, key=lambda run: run.t[-1])
    return [run.at(shortest.t) for run in runs]


def _tolerance(duration: float, angles: np.ndarray) -> float:
    """Return no more care than a fan needs: in chaos, each digit lasts about two seconds."""
    for_duration = 10 ** -(4 + duration / 2)
    for_nudge = 1e-4 * np.ptp(angles)  # The solver's errors must stay far below the nudge.
    return max(min(1e-8, for_duration, for_nudge), 1e-11)
