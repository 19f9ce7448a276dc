"""What the engine adds to SciPy's bare solvers, and why the ball keeps a timeline of its own."""

import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import sympy as sp
from scipy.integrate import odeint, solve_ivp

import pendulum_kit as pk
from benchmarks.report import Row, print_table, ratio
from pendulum_kit.lessons.common import pendulum_formulas as formulas
from pendulum_kit.lessons.common.pendulum_drawing import EXAMPLE, START


def side_by_side(*tasks: Callable[[], object], rounds: int = 30) -> list[float]:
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


def orbit_rows() -> Iterator[Row]:
    """10,000 s of low orbit, with one event."""
    t, GM, radius = sp.Symbol("t"), 3.986e14, 6.8e6
    place = sp.Matrix([sp.Function("x")(t), sp.Function("y")(t)])
    gravity = -GM * place / place.dot(place) ** 1.5
    orbit = pk.System(place.diff(t, 2) - gravity, events=[pk.Event(when=place[1] < 0)])
    start = [radius, 0, 0, (GM / radius) ** 0.5]

    def rates(_: float, state: np.ndarray) -> list[float]:
        x, vx, y, vy = state.tolist()
        pull = -GM / (x * x + y * y) ** 1.5
        return [vx, pull * x, vy, pull * y]

    run = partial(orbit.simulate, x=radius, y_dot=start[3], duration=1e4)
    options = {"events": lambda _, state: state[2], "rtol": 1e-11, "atol": 1e-10}
    kit, bare = side_by_side(run, partial(solve_ivp, rates, (0, 1e4), start, "LSODA", **options))
    yield ratio("10,000 s of orbit with an event, against solve_ivp", kit, bare, "ms", 3)
    tracemalloc.start()
    run()
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    yield Row("Its memory, beyond the imports", f"{megabytes:.1f} MB", "under 50", megabytes < 50)


def step_row() -> Row:
    """The same chaotic run, with and without an event that never fires."""
    smooth = formulas.pendulum()
    never = pk.Event(when=smooth.coordinates[0] > 1000)
    watched = pk.System(smooth.equations, events=[never])
    runs = [partial(s.simulate, **EXAMPLE, theta1=2, theta2=3) for s in (watched, smooth)]
    times = side_by_side(*runs, rounds=15)
    each = [1000 * ms / run().evaluations for ms, run in zip(times, runs, strict=True)]
    return ratio("An evaluation with an event, against a smooth one", each[0], each[1], "µs", 4)


def measure() -> Iterator[Row]:
    yield from orbit_rows()
    yield step_row()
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
