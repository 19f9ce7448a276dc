"""Follow one smooth law until a value that must stay within bounds leaves them."""

import math
import threading
import warnings
from array import array
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from scipy.integrate import LSODA
from scipy.optimize import brentq, minimize_scalar

from ..equations.compiling import NO_VALUE
from .integrator import Problem, Solution, guarded
from .limits import Limits, Trouble, as_trouble

_REVIEW = 5_000  # evaluations between looks at the solver's progress
ONE_AT_A_TIME = threading.RLock()  # Before SciPy 1.17, all threads' LSODAs share their memory.

# LSODA warns when it gives up, as well as saying so in its result, which is what gets reported.
warnings.filterwarnings("ignore", "lsoda: ", UserWarning, LSODA.__module__)


class Crossing(NamedTuple):
    place: int  # among the watched values
    way: int  # -1 at its lower bound, and +1 at its upper
    is_touch: bool = False  # The value reached its bound, and turned back.


class Watch(NamedTuple):
    """Values, and their bounds by way. The `outer` bounds allow for each value's error."""

    values: Callable[[float, list[float]], list[float]]
    bounds: dict[int, list[float]]
    outer: dict[int, list[float]]
    touchable: Collection[int]  # those for which it counts merely to reach zero

    def suspects(self, earlier: Any, before: Any, after: Any, reach: float) -> list[Crossing]:
        """Given the values after three steps, return the bounds that the last may have crossed.

        Near its turning point a value is convex. So it can pass a bound and come back within one
        step only if the slope that it began with would have taken it there.
        """
        found, lows, highs = [], self.outer[-1], self.outer[1]
        for place, low, high, old, now, new in zip(count(), lows, highs, earlier, before, after):
            aim = now + reach * (now - old)
            if new < low or aim < low:
                found.append(Crossing(place, -1))
            if new > high or aim > high:
                found.append(Crossing(place, 1))
        return found


class _Solver(LSODA):
    """SciPy's LSODA without its two wrappers round the equations, which cost more than those."""

    def __init__(self, rates: Any, *arguments: Any, **options: Any) -> None:
        self._rates = rates
        super().__init__(rates, *arguments, **options)

    fun = property(lambda self: self._rates, lambda self, wrapped: None)


def follow(
    problem: Problem, watch: Watch, t: float, y: list[float], limits: Limits
) -> tuple[Solution, Crossing | None]:
    """Solve from `t` to the first crossing, to trouble, or to the end. Hold `ONE_AT_A_TIME`."""
    (rates, latest), end, longest = guarded(problem, limits.work), limits.end, problem.longest_step
    times, states = array("d", [t]), array("d", y)
    solver = crossing = trouble = None
    review_at, reviewed, crawling, last_step = _REVIEW, t, False, math.inf
    earlier = before = watch.values(t, y)
    while not crossing and not trouble and end - t > 1e-14 * end:
        try:
            solver = solver or _Solver(
                rates, t, y, end, max_step=longest, rtol=problem.rtol, atol=problem.atol
            )
            if solver.step() is not None:
                raise Trouble("stalled")
            reached, state = solver.t, solver.y.tolist()
            after = watch.values(reached, state)
            suspects = watch.suspects(earlier, before, after, 2 * (reached - t) / last_step)
            if suspects and (found := _locate(watch, solver, (before, after), suspects)):
                reached, crossing, state = found
        except (Trouble, *NO_VALUE) as error:
            # The step may only have overshot a place where an event changes the motion.
            tried = latest()[1:]
            solver, longest = None, min(longest, max(tried[0] - t, 0)) / 4
            if getattr(error, "reason", "") in ("work-limit", "stalled"):
                trouble = as_trouble(error)
            elif longest < 1e-13 * end:
                with suppress(*NO_VALUE):
                    exact, there = watch._replace(outer=watch.bounds), watch.values(*tried)
                    crossing = min(exact.suspects(there, there, there, 0), default=None)
                trouble = None if crossing else as_trouble(error)
            continue
        if reached > t:
            last_step, earlier, t, y, before = reached - t, before, reached, state, after
            times.append(t)
            states.fromlist(y)
        if (work := latest()[0]) >= review_at:
            slowest = 1e-5 * min(limits.span, max(10, t - limits.start))
            crawled, crawling = crawling, t - reviewed < slowest
            trouble = Trouble("stalled") if crawled and crawling else None
            review_at, reviewed = work + _REVIEW, t
            # After a jump in a force, LSODA can keep its tiny steps for ever. A restart cures it.
            solver, longest = None, problem.longest_step
    table = np.frombuffer(states).reshape(len(times), -1).T
    return Solution(np.frombuffer(times), table, latest()[0], trouble), crossing


def _locate(
    watch: Watch, solver: Any, ends: Sequence[list[float]], suspects: list[Crossing]
) -> tuple[float, Crossing, list[float]] | None:
    """Return the time, the crossing and the state where a bound is first met in the last step."""
    start, end, path = float(solver.t_old), float(solver.t), solver.dense_output()
    known = {start: ends[0], end: ends[1]}

    def values(t: float) -> list[float]:
        return known.get(t) or known.setdefault(t, watch.values(t, path(t).tolist()))

    def first(suspect: Crossing, end: float) -> tuple[float, Crossing]:
        def margin(t: float) -> float:
            return way * (bound - values(t)[place])

        place, way, _ = suspect
        bound = watch.bounds[way][place]
        floor = way * (bound - watch.outer[way][place])
        lowest = end if margin(end) < floor else _lowest(margin, start, end)
        if (least := margin(lowest)) < floor:
            return _zero(margin, start, lowest, floor), suspect
        is_touch = lowest < end and least < 1e-9 * margin(start) - floor < margin(start) / 2
        counts = is_touch and place in watch.touchable and not bound
        return lowest if counts else math.inf, Crossing(place, way, is_touch=True)

    t, crossing = min(first(suspect, end) for suspect in suspects)
    if t == math.inf:
        return None
    # A value that is undefined beyond that crossing may still have left its bounds before it.
    if any(map(math.isnan, ends[1])):
        inside = t - 1e-6 * (t - start)
        hidden = watch.suspects(ends[0], ends[0], values(inside), 0)
        t, crossing = min([(t, crossing), *(first(other, inside) for other in hidden)])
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
