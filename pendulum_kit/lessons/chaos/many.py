"""Run a two-angle `System` for many pendulums at once.

A state has the rows θ1, ω1, θ2, ω2, and one column for each pendulum. The map's thousands are
solved with NumPy, and the fan's dozen with plain floats, which are quicker for so few.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from pendulum_kit import checks
from pendulum_kit.mechanics import _solver
from pendulum_kit.mechanics.motion import Array, SolverError
from pendulum_kit.mechanics.system import System

Formulas = Callable[[Any, Any], list[Any]]  # From the time and the state to a list of values.

# For each quarter of a run. Early errors have the longest to grow, so the care is spent on them.
_TOLERANCES = (1e-10, 1e-9, 1e-8, 1e-7)
_WORK_LIMIT = 25_000  # Evaluations: several times what a usual fan needs, in under a second.
_FINEST, _COARSEST = 600, 30  # Samples a second.
_LARGEST_STEP = 0.3  # rad between samples, the briefest whips aside.
_FIRST_STEP = 0.03  # rad. A fan that opens at once still leaves two samples to fit a line to.


class Run(NamedTuple):
    """One pendulum of a fan."""

    t: Array
    theta1: Array
    theta2: Array
    cut_short: bool


def vectorise(system: System, values: Mapping[str, float], formulas: tuple = ()) -> Formulas:
    """Return the system's first-order form, or other `formulas` of its state, for arrays."""
    numbers = _parameters(system, values)
    return partial(_compiled(system, formulas), numbers)


def _parameters(system: System, values: Mapping[str, float]) -> list[float]:
    if not isinstance(system, System) or len(system.state) != 4:
        raise ValueError(f"system must be a pk.System with two angles, got {system!r:.80}")
    return list(system._start(values)[0].values())


@lru_cache(maxsize=8)
def _compiled(system: System, formulas: tuple) -> Callable[..., list[Any]]:
    variables = system._first.variables
    plain = [variables.plain(formula, "The energy") for formula in formulas]
    if sp.Tuple(*plain).has(*variables.solved):
        raise ValueError("The energy must hold only angles and rates, not accelerations.")
    return system._first.compile(plain or variables.rates, arrays=True)


@lru_cache(maxsize=8)
def _in_a_row(system: System, count: int) -> Callable[..., list[float]]:
    """Write the equations out `count` times, so that the copies share their constant terms."""
    one = system._first.derivative
    return lambda p, t, y: [r for i in range(0, 4 * count, 4) for r in one(p, t, y[i : i + 4])]


def release(
    system: System, *, theta1: ArrayLike, theta2: ArrayLike, duration: float = 12, **values: float
) -> list[Run]:
    """Let go of one pendulum from rest for each pair of angles, and return their runs.

    They share every step of the solver, so its errors hardly affect the gaps between them. Very
    quick pendulums reach a limit of work, and their runs are `cut_short`.
    """
    numbers = _parameters(system, values)
    angles = np.reshape(np.broadcast_arrays(theta1, theta2), (2, -1)).astype(float)
    if not angles.size or not np.isfinite(angles).all():
        raise ValueError("theta1 and theta2 must be finite angles in radians, or arrays of them")
    start = np.zeros((angles.shape[1], 4))
    start[:, ::2] = angles.T
    derivative = partial(_in_a_row(system, len(start)), numbers)
    frames = int(np.ceil(checks.positive("duration", duration, "time in seconds") * _COARSEST))
    times = np.linspace(0, duration, frames * _FINEST // _COARSEST + 1)

    parts, work, size = [start.reshape(-1, 1)], 0, len(times) // len(_TOLERANCES)
    for stage, tolerance in enumerate(_TOLERANCES):
        found = _solver.solve(
            derivative, parts[-1][:, -1], times[stage * size : (stage + 1) * size + 1],
            rtol=tolerance / 100, atol=tolerance, work_limit=_WORK_LIMIT - work,
        )  # fmt: skip
        parts.append(found.states[:, 1:])
        work += found.work
        if found.trouble:
            break
    states = np.hstack(parts).reshape(*start.shape, -1).swapaxes(0, 1)
    if found.trouble not in (None, _solver.OUT_OF_WORK) or states.shape[2] < 3:
        end = times[states.shape[2] - 1]
        raise SolverError(f"The fan stopped at t = {end:.4g} s of {duration:g} s: {found.trouble}.")
    stride = _stride(states)
    t = times[: states.shape[2] : stride]
    return [Run(t, a, b, bool(found.trouble)) for a, b in states[::2, :, ::stride].swapaxes(0, 1)]


def _stride(states: Array) -> int:
    """Return how far the samples can be thinned and still follow the motion, and its start."""
    step = np.quantile(np.abs(states[1::2, :, ::7]), 0.98) / _FINEST
    moved = np.abs(states[::2, :, :21] - states[::2, :, :1]).max(axis=(0, 1))
    fits = (n for n in (20, 10, 5, 2) if n < len(moved) and moved[n] < _FIRST_STEP)
    return next((n for n in fits if n * step <= _LARGEST_STEP), 1)
