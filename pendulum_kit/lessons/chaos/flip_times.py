"""When double pendulums first flip: when either angle passes ±180°.

A state has the rows θ1, ω1, θ2, ω2, and a column for each pendulum. Thousands are solved here as
one system, and each is dropped once it has flipped, which `System.simulate_many` cannot do.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import sympy as sp
from scipy.integrate import DOP853

from pendulum_kit import Formulas, Motion, SolverError, System

Array = np.ndarray
StateFunction = Callable[[Any, Array], Array]  # Of the time and the state.

_TOLERANCE = 2e-8  # The lesson's 10,000 times are then within 1 ms of those at 1e-12.
_REPACK = 0.9  # Finished starts are dropped once fewer than this share are still swinging.


def state_function(system: System, formula: Any, values: Mapping[str, float]) -> StateFunction:
    """Return a formula in the system's angles and rates as a function of arrays of states."""
    formula = sp.sympify(formula)
    given = [symbol for symbol in formula.free_symbols if symbol.name in values]
    numbers = {symbol: sp.nsimplify(values[symbol.name], rational=True) for symbol in given}
    formulas = Formulas(value=formula.xreplace(numbers))
    names = [*system.state, *(f"{name}_dot" for name in system.state[::2]), system.time.name]
    return lambda t, y: formulas(**dict(zip(names, [*y, *y[1::2], t], strict=True))).value


def first_flip(motion: Motion) -> float:
    """Return the time of one run's first flip, or infinity."""
    samples = np.array([motion.theta1, motion.omega1, motion.theta2, motion.omega2, motion.t])
    return float(_crossings(samples[:, :-1], samples[:, 1:]).min())


def solve_until_flips(
    rates: StateFunction, angles: Array, duration: float
) -> Iterator[tuple[Any, Array, float]]:
    """Yield, step by step, which starts have just finished, their times, and how many are done.

    In one stacked system the fastest pendulum would set the step for all. So each carries its own
    time as a fifth row, and its clock slows while it is fast: this halves the number of steps.
    """
    count = angles.shape[1]
    state, index, step = np.zeros((5, count)), np.arange(count), None
    state[[0, 2]] = angles
    with np.errstate(all="ignore"):  # A clock slows once the rates, squared, are above this.
        calm = np.abs(rates(0.0, state[:4])).max() / 2 + duration**-2
    if not np.isfinite(calm):
        raise SolverError("The equations have no value at some starts. Look for a division by 0.")

    def derivative(_: float, flat: Array) -> Array:
        y = flat.reshape(5, -1)
        slope = np.empty_like(y)
        slope[4] = 1 / np.sqrt(calm + y[1] ** 2 + y[3] ** 2)
        np.multiply(rates(y[4], y[:4]), slope[4], out=slope[:4])
        return slope.ravel()

    while index.size:
        solver = DOP853(
            derivative, 0, state.ravel(), np.inf, rtol=1e-13, atol=_TOLERANCE, first_step=step
        )
        live = np.ones(index.size, bool)
        while live.mean() > _REPACK:
            with np.errstate(all="ignore"):
                if solver.step():
                    raise SolverError(
                        "The solver gave up on some starts. Look for a division by almost zero, "
                        "or a root of a negative number."
                    )
            before, state = state, solver.y.reshape(5, -1)
            when = _crossings(before, state)
            when[when > duration] = np.inf
            finished = live & (np.isfinite(when) | (state[4] >= duration))
            live &= ~finished
            yield index[finished], when[finished], count - (1 - state[4, live] / duration).sum()
        state, index, step = state[:, live], index[live], solver.step_size
        # A solver refers to itself, so its arrays would wait for the garbage collector.
        vars(solver).clear()


def _crossings(before: Array, after: Array) -> Array:
    """Return when each column first has an angle past ±π between two samples, or infinity.

    A cubic through the angles and their rates also catches a rod that just passes ±π and returns.
    """
    span = after[4] - before[4]
    reach = np.maximum(np.abs(before[:4]), np.abs(after[:4]))
    near = np.flatnonzero((reach[::2] + span * reach[1::2] > np.pi).any(axis=0))
    a, b, h = before[:, near], after[:, near], span[near]
    u = np.linspace(0, 1, 17)[:, None, None]
    rise = b[0:4:2] - a[0:4:2]
    bulge = (1 - u) * (h * a[1:4:2] - rise) + u * (rise - h * b[1:4:2])
    excess = np.abs(a[0:4:2] + u * rise + u * (1 - u) * bulge).max(axis=1) - np.pi
    over = np.flatnonzero((excess[0] <= 0) & (excess > 0).any(axis=0))
    first = (excess[:, over] > 0).argmax(axis=0)
    below, above = excess[first - 1, over], excess[first, over]
    when = np.full(len(span), np.inf)
    when[near[over]] = a[4, over] + h[over] * (first - above / (above - below)) / (len(u) - 1)
    return when
