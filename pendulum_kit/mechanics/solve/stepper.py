"""Step SciPy's LSODA along one regime, until a margin that must stay positive runs out."""

import math
import threading
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from scipy.integrate import LSODA
from scipy.optimize import brentq, minimize_scalar

from ..equations.compiling import NO_VALUE
from . import integrator
from .integrator import BLEW_UP, HUGE, OUT_OF_WORK, REVIEW, STALLED, Derivative

Margins = Callable[[float, list[float]], list[float]]
_ROUNDING = 4e-16
_ONE_AT_A_TIME = threading.RLock()  # Before SciPy 1.17, all threads' LSODAs share their memory.

# LSODA warns when it gives up, as well as saying so in its result, which is what gets reported.
warnings.filterwarnings("ignore", "lsoda: ", UserWarning, LSODA.__module__)


class Stretch(NamedTuple):
    """The ends of the solver's steps. It stopped at a crossing, on trouble, or at the end."""

    times: list[float]
    states: list[list[float]]
    crossed: int | None  # which margin ran out
    work: int
    trouble: str | None


class _BlewUp(ArithmeticError):
    pass


class Stepper:
    """One stretch of a run.

    A margin has run out once it is below its floor, which lies a little under zero so that
    rounding crosses nothing. `pulses` are the margins whose zero a step must end on.
    """

    def __init__(
        self,
        derivative: Derivative,
        margins: Margins,
        floors: Sequence[float],
        pulses: Collection[int],
        options: Mapping[str, Any],
    ) -> None:
        self._derivative, self._margins, self._floors = derivative, margins, floors
        self._pulses, self._options = pulses, options
        self._work = 0
        self._tried: tuple[float, list[float]] = 0.0, []

    def follow(self, t: float, y: list[float], end: float, work_limit: float) -> Stretch:
        with _ONE_AT_A_TIME:
            return self._follow(t, y, end, work_limit)

    def _follow(self, t: float, y: list[float], end: float, work_limit: float) -> Stretch:
        times, states = [t], [y]
        longest, goal = self._options["max_step"], end
        crossed, trouble = None, None
        review_at, reviewed, crawling = REVIEW, t, False
        earlier = before = self._margins(t, y)
        last_step = math.inf
        solver = None

        while crossed is None and not trouble and end - t > _ROUNDING * 16 * end:
            try:
                if solver is None:
                    solver = LSODA(
                        self._rates, t, y, goal, **{**self._options, "max_step": longest}
                    )
                if solver.step() is not None:
                    trouble = STALLED
                    break
                reached, state = float(solver.t), solver.y.tolist()
                after = self._margins(reached, state)
                # Near its least value a margin is convex. So it can dip below zero and come back
                # within one step only if the slope that it began with would have taken it there.
                reach = 2 * (reached - t) / last_step
                suspects = [
                    index
                    for index, floor, old, now, new in zip(
                        count(), self._floors, earlier, before, after
                    )
                    if new < floor or now + reach * (now - old) < floor
                ]
                crossing = suspects and self._first_crossing(solver, t, before, after, suspects)
            except NO_VALUE as error:
                # The step may only have overshot a place where an event changes the motion.
                solver, longest = None, min(longest, max(self._tried[0] - t, 0)) / 4
                if longest < 1e-13 * end:
                    crossed = self._crossed_by_last_try()
                    if crossed is None:
                        blew_up = isinstance(error, _BlewUp)
                        trouble = BLEW_UP if blew_up else integrator.no_value(error)
                continue

            if crossing:
                reached, index, state = crossing
                if index in self._pulses and goal == end and reached - t > 1e-12 * end:
                    solver, goal = None, reached
                    continue
                crossed = index
            elif reached >= goal:
                solver, goal = None, end
            if reached > t:
                last_step, earlier = reached - t, before
                t, y, before = reached, state, after
                times.append(t)
                states.append(y)

            if self._work >= work_limit:
                trouble = OUT_OF_WORK
            elif self._work >= review_at:
                crawled, crawling = crawling, integrator.is_crawling(t - reviewed, end)
                trouble = STALLED if crawled and crawling else None
                review_at, reviewed = self._work + REVIEW, t
                if crawling or longest < self._options["max_step"]:
                    solver, longest = None, self._options["max_step"]
        return Stretch(times, states, crossed, self._work, trouble)

    def _rates(self, t: float, y: Any) -> list[float]:
        self._work += 1
        self._tried = t, state = t, y.tolist()
        rates = integrator.without_negligible(self._derivative, t, state)
        if not -HUGE < sum(rates) < HUGE:
            raise _BlewUp
        return rates

    def _crossed_by_last_try(self) -> int | None:
        try:
            margins = self._margins(*self._tried)
        except NO_VALUE:
            return None
        return next((index for index, margin in enumerate(margins) if margin < 0), None)

    def _first_crossing(
        self,
        solver: Any,
        start: float,
        before: list[float],
        after: list[float],
        suspects: list[int],
    ) -> tuple[float, int, list[float]] | None:
        """Return the time, the margin and the state of the first crossing in the last step."""
        end, floors = float(solver.t), self._floors
        path = solver.dense_output()

        def margin(index: int, t: float) -> float:
            return before[index] if t <= start else self._margins(t, path(t).tolist())[index]

        found = []
        for index in suspects:
            along = partial(margin, index)
            lowest = end if after[index] < floors[index] else _lowest(along, start, end)
            if along(lowest) < floors[index]:
                found.append((_crossing(along, start, lowest, floors[index]), index))
        if not found:
            return None
        t, index = min(found)
        # A margin that has no value beyond that crossing may still have run out before it.
        inside = t - 1e-6 * (t - start)
        for other in (other for other, value in enumerate(after) if math.isnan(value)):
            if margin(other, inside) < floors[other]:
                earlier = _crossing(partial(margin, other), start, inside, floors[other])
                t, index = min((t, index), (earlier, other))
        return t, index, path(t).tolist()


def _lowest(margin: Callable[[float], float], start: float, end: float) -> float:
    span = end - start
    if margin(end - 1e-4 * span) >= margin(end):
        return end
    found = minimize_scalar(
        lambda share: margin(start + share * span), bounds=(0, 1), options={"xatol": 1e-9}
    )
    return start + float(found.x) * span


def _crossing(margin: Callable[[float], float], start: float, end: float, floor: float) -> float:
    """Return where a margin that is below its floor at `end` ran out."""
    if math.isnan(first := margin(start)):  # It has come into being during the step.
        for _ in range(24):
            middle = (start + end) / 2
            start, end = (start, middle) if margin(middle) < floor else (middle, end)
        return end
    if first <= 0:
        # It began on the surface. It either left and came back within the step, or sank at once.
        halves = (start + (end - start) / 2**n for n in range(1, 12))
        clear = next((t for t in halves if margin(t) > 0), None)
        if clear is None:
            return start if first <= floor else _root(lambda t: margin(t) - floor, start, end)
        start = clear
    return _root(margin, start, end)


def _root(function: Callable[[float], float], start: float, end: float) -> float:
    return float(brentq(function, start, end, xtol=1e-300, rtol=4 * _ROUNDING, disp=False))
