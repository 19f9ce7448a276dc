"""Follow one smooth law until a margin that must stay positive runs out."""

import math
import threading
import warnings
from array import array
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from scipy.integrate import LSODA
from scipy.optimize import brentq, minimize_scalar

from ..equations.compiling import NO_VALUE
from .integrator import Guard, Problem, Solution, solve
from .limits import Limits, Trouble, as_trouble

_REVIEW = 5_000  # evaluations between looks at the solver's progress
_ONE_AT_A_TIME = threading.RLock()  # Before SciPy 1.17, all threads' LSODAs share their memory.

# LSODA warns when it gives up, as well as saying so in its result, which is what gets reported.
warnings.filterwarnings("ignore", "lsoda: ", UserWarning, LSODA.__module__)


class Crossing(NamedTuple):
    margin: int
    is_touch: bool = False  # The margin came down to zero, and rose again.


class Watch(NamedTuple):
    """The margins. One has run out below its floor, which allows for its error."""

    margins: Callable[[float, list[float]], list[float]]
    floors: Sequence[float]
    touchable: Collection[int]  # those for which it counts merely to reach zero
    clocks: Collection[int]  # those that depend on time alone

    def suspects(self, margins: Sequence[list[float]], reach: float) -> list[int]:
        """Given the margins after three steps, return those that may have run out in the last.

        Near its least value a margin is convex. So it can dip below zero and come back within one
        step only if the slope that it began with would have taken it there.
        """
        return [
            index
            for index, floor, old, now, new in zip(count(), self.floors, *margins)
            if new < floor or now + reach * (now - old) < floor
        ]


def follow(
    problem: Problem, watch: Watch, t: float, y: list[float], limits: Limits
) -> tuple[Solution, Crossing | None]:
    """Solve from `t` to the first crossing, to trouble, or to the end."""
    with _ONE_AT_A_TIME:
        return _to_next_tick(problem, watch, t, y, limits) or _step(problem, watch, t, y, limits)


def _to_next_tick(
    problem: Problem, watch: Watch, t: float, y: list[float], limits: Limits
) -> tuple[Solution, Crossing] | None:
    """If a clock is about to tick and nothing else comes near, go there in one call of odeint.

    That is several times quicker than stepping, and a sampled controller needs hundreds of ticks.
    """
    step = problem.longest_step
    if not watch.clocks:
        return None
    now, later = watch.margins(t, y), watch.margins(t + step, y)
    waits = [(now[i] / (now[i] - later[i]), i) for i in watch.clocks if later[i] < now[i]]
    steps, tick = min(waits, default=(0, 0))
    if not 1e-6 < steps < 8 or t + steps * step > limits.end:
        return None
    parts = math.ceil(steps) + 2
    found = solve(problem, y, t + steps * step / parts * np.arange(parts + 1), 80 + 10 * parts)
    margins = [now, now, *map(watch.margins, found.times[1:].tolist(), found.states.T[1:].tolist())]
    suspects = {i for n in range(len(margins) - 2) for i in watch.suspects(margins[n : n + 3], 2)}
    is_clear = not found.trouble and suspects <= {*watch.clocks}
    is_on_time = all(margins[-1][i] >= watch.floors[i] for i in watch.clocks)
    has_ticked = margins[-1][tick] <= 1e-11 * now[tick]
    return (found, Crossing(tick)) if is_clear and is_on_time and has_ticked else None


def _step(
    problem: Problem, watch: Watch, t: float, y: list[float], limits: Limits
) -> tuple[Solution, Crossing | None]:
    guard, end, longest = Guard(problem, limits.work), limits.end, problem.longest_step
    times, states = array("d", [t]), array("d", y)
    solver = crossing = trouble = None
    review_at, reviewed, crawling, last_step = _REVIEW, t, False, math.inf
    earlier = before = watch.margins(t, y)
    while not crossing and not trouble and end - t > 1e-14 * end:
        try:
            solver = solver or LSODA(
                guard.rates, t, y, end, max_step=longest, rtol=problem.rtol, atol=problem.atol
            )
            if solver.step() is not None:
                raise Trouble("stalled")
            reached, state = solver.t, solver.y.tolist()
            after = watch.margins(reached, state)
            suspects = watch.suspects((earlier, before, after), 2 * (reached - t) / last_step)
            if suspects and (found := _locate(watch, solver, (before, after), suspects)):
                reached, crossing, state = found
        except (Trouble, *NO_VALUE) as error:
            # The step may only have overshot a place where an event changes the motion.
            solver, longest = None, min(longest, max(guard.tried[0] - t, 0)) / 4
            if getattr(error, "reason", "") in ("work-limit", "stalled"):
                trouble = as_trouble(error)
            elif longest < 1e-13 * end:
                with suppress(*NO_VALUE):
                    margins = enumerate(watch.margins(*guard.tried))
                    crossing = next((Crossing(i) for i, left in margins if left < 0), None)
                trouble = None if crossing else as_trouble(error)
            continue
        if reached > t:
            last_step, earlier, t, y, before = reached - t, before, reached, state, after
            times.append(t)
            states.extend(y)
        if guard.work >= review_at:
            slowest = 1e-5 * min(limits.span, max(10, t - limits.start))
            crawled, crawling = crawling, t - reviewed < slowest
            trouble = Trouble("stalled") if crawled and crawling else None
            review_at, reviewed = guard.work + _REVIEW, t
            # After a jump in a force, LSODA can keep its tiny steps for ever. A restart cures it.
            solver, longest = None, problem.longest_step
    table = np.frombuffer(states).reshape(len(times), -1).T
    return Solution(np.frombuffer(times), table, guard.work, trouble), crossing


def _locate(
    watch: Watch, solver: Any, margins: Sequence[list[float]], suspects: list[int]
) -> tuple[float, Crossing, list[float]] | None:
    """Return the time, the margin and the state of the first crossing in the last step."""
    start, end, (before, after) = float(solver.t_old), float(solver.t), margins
    floors, path = watch.floors, solver.dense_output()

    def margin(index: int, t: float) -> float:
        if start < t < end:
            return watch.margins(t, path(t).tolist())[index]
        return before[index] if t <= start else after[index]

    found = []
    for index in suspects:
        along, floor = partial(margin, index), floors[index]
        lowest = end if after[index] < floor else _lowest(along, start, end)
        least, nearly = along(lowest), 1e-9 * before[index] - floor
        if least < floor:
            found.append((_zero(along, start, lowest, floor), Crossing(index)))
        elif index in watch.touchable and lowest < end and least < nearly < before[index] / 2:
            found.append((lowest, Crossing(index, is_touch=True)))
    if not found:
        return None
    t, crossing = min(found)
    # A margin that has no value beyond that crossing may still have run out before it.
    inside = t - 1e-6 * (t - start)
    for other in (other for other, value in enumerate(after) if math.isnan(value)):
        if margin(other, inside) < floors[other]:
            earlier = _zero(partial(margin, other), start, inside, floors[other])
            t, crossing = min((t, crossing), (earlier, Crossing(other)))
    return t, crossing, path(t).tolist()


def _lowest(margin: Callable[[float], float], start: float, end: float) -> float:
    span = end - start
    if margin(end - 1e-4 * span) >= margin(end):
        return end
    found = minimize_scalar(
        lambda share: margin(start + share * span), bounds=(0, 1), options={"xatol": 1e-9}
    )
    return start + float(found.x) * span


def _zero(margin: Callable[[float], float], start: float, end: float, floor: float) -> float:
    """Return the first time at which a margin that is below its floor at `end` has run out."""
    level = 0.0
    if (first := margin(start)) <= 0:
        # It began on the surface. It either left and came back within the step, or sank at once.
        halves = (start + (end - start) / 2**n for n in range(1, 12))
        if clear := next((t for t in halves if margin(t) > 0), None):
            start = clear
        elif first <= (level := floor):
            return start

    def height(t: float) -> float:  # One that has no value yet counts as positive.
        return 1.0 if math.isnan(value := margin(t)) else value - level

    t = float(brentq(height, start, end, xtol=1e-300, rtol=1e-15, disp=False))
    return t if height(t) <= 0 else min(t * (1 + 2e-15), end)
