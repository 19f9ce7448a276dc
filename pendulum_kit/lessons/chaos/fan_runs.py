"""Release a fan of double pendulums, quickly enough to follow a slider."""

from typing import Any

import numpy as np

from pendulum_kit import Motion, SolverError, System, checks

_WORK_LIMIT = 20_000  # Evaluations: several times what a usual fan needs, in under a second.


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
