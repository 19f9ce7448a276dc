"""What the engine adds to a bare `odeint`, and why the ball keeps a timeline of its own."""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import sympy as sp
from scipy.integrate import odeint

import pendulum_kit as pk
from benchmarks.report import Row, print_table, ratio
from pendulum_kit.lessons.common import pendulum_formulas as formulas
from pendulum_kit.lessons.common.pendulum_drawing import EXAMPLE, START


def side_by_side(*tasks: Callable[[], object], rounds: int = 60) -> list[float]:
    """Return each median processor time in ms. The tasks take turns, so as to share the noise."""
    times = np.empty((rounds, len(tasks)))
    for place in np.ndindex(times.shape):
        start = time.process_time()
        tasks[place[1]]()
        times[place] = time.process_time() - start
    return (1000 * np.median(times, axis=0)).tolist()


def bare_odeint(rates: Callable[..., list[float]], start: dict[str, float]) -> None:
    """Solve for 10 s at 60 samples a second, to the tolerances that `simulate` gives odeint."""
    state, times = [start["theta1"], 0, start["theta2"], 0], np.linspace(0, 10, 601)
    odeint(lambda y, _: rates(*y.tolist()), state, times, rtol=1e-11, atol=1e-10)


def measure() -> Iterator[Row]:
    system = formulas.pendulum()
    rates = pk.Formulas(rates=system.first_order.rhs).function(*system.state, **EXAMPLE)
    for name, start in (
        ("worked example", START),
        ("chaotic start", {"theta1": 2.0, "theta2": 3.0}),
    ):
        bare, general, built_in = side_by_side(
            partial(bare_odeint, rates, start),
            partial(system.simulate, **EXAMPLE, **start),
            partial(pk.DoublePendulum(**EXAMPLE).simulate, **start),
        )
        yield ratio(f"`System`, {name}, against odeint", general, bare, "ms", 1.5)
        yield ratio(f"`DoublePendulum`, {name}, against odeint", built_in, bare, "ms", 1.5)

    t = sp.Symbol("t")
    gap = sp.Function("gap")(t)
    spring = -1e4 * gap
    push = sp.Piecewise(
        (spring + sp.Max(-spring, sp.Min(-20 * gap.diff(t), spring)), gap < 0), (0, True)
    )
    ball = pk.System(equations=[gap.diff(t, 2) - push + 9.8], coordinates=[gap])
    general, own = side_by_side(
        partial(ball.simulate, gap=0.9, duration=5), pk.BouncingBall().simulate, rounds=15
    )
    measured = f"{general / own:.1f} times quicker ({own:.3g} against {general:.3g} ms)"
    yield Row("The ball's timeline, against a `System`", measured, "at least 2", general > 2 * own)


if __name__ == "__main__":
    sys.exit(print_table(measure()))
