"""SciPy's `odeint`, made to stop cleanly and to say why."""

import math
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import ODEintWarning, odeint

from pendulum_kit import checks

from ..equations.compiling import NO_VALUE
from ..equations.symbolic import OutsideTable
from ..motion import Array, Motion, SolverError

Derivative = Callable[[float, list[float]], Sequence[float]]

WORK_LIMIT = 3_000_000  # evaluations of the equations in one run
LONGEST_RUN = 10_000  # s
FRAME = 1 / 60  # s, the widest gap between samples
REVIEW = 5_000  # evaluations between looks at the solver's progress
HUGE = 1e30
_NEGLIGIBLE = 1e-200  # odeint divides by rates, and turns much smaller ones into NaN
_LONGEST_RESUME = 16  # samples

OUT_OF_WORK = "it reached the limit of work"
BLEW_UP = "the motion blew up. Check the signs of the forces"
STALLED = (
    "the solver gave up, as its steps had become too small. Look for a division by almost zero, "
    "a wrong sign, or a force that keeps switching"
)

# odeint warns when it gives up, which `solve` notices and reports. The filter is set once, and for
# this module alone, because filters are shared by all threads.
warnings.filterwarnings("ignore", category=ODEintWarning, module=__name__)


class Solution(NamedTuple):
    """The states at as many times as were reached, and why the rest were not."""

    states: Array
    work: int
    trouble: str | None


class Limits(NamedTuple):
    """How long, how carefully and how hard to solve."""

    duration: float
    tolerance: float
    work: float
    start_time: float = 0.0  # A fit keeps its recording's clock. `duration` still counts from 0.

    @classmethod
    def checked(cls, duration: float, tolerance: float, work_limit: float) -> "Limits":
        return cls(
            checked_duration(duration),
            checks.between(1e-14, 0.1, "tolerance", tolerance),
            checks.at_least(1, "work_limit", work_limit),
        )

    def error(self, trouble: str, end: float, partial: Motion | list[Motion] | None) -> SolverError:
        """Return the error for a run that got only as far as `end`."""
        reason = reason_for(trouble)
        if trouble == OUT_OF_WORK:
            trouble += (
                f", {self.work:,.0f} evaluations of the equations. Shorten the duration, "
                "choose values that give a slower motion, or raise work_limit"
            )
        return SolverError(
            f"The run stopped at t = {end:.4g} s of {self.duration:g} s: {trouble}.",
            partial if end > 0 else None,
            reason,
        )


def reason_for(trouble: str) -> str:
    words = {"limit of work": "work-limit", "blew up": "blow-up", "gave up": "stalled"}
    words |= {"no real value": "no-value", "coincide": "singular", "breaks": "constraint"}
    return next((reason for word, reason in words.items() if word in trouble), "switching")


def why_no_value(error: Exception) -> str:
    """Put the error from evaluating a formula into plain words."""
    if isinstance(error, OutsideTable):
        return str(error)
    if isinstance(error, ZeroDivisionError):
        return "they divide by zero"
    if isinstance(error, OverflowError):
        return "a number is too large. Check the signs of the forces"
    if "NoneType" in str(error):
        return "no case of a Piecewise applies"
    if "math domain" in str(error) or str(error).startswith("expected a"):
        return "they take the root or logarithm of a negative number, or asin or acos beyond 1"
    return f"a function fails with {error!r}"


def no_value(error: Exception) -> str:
    return f"the equations have no real value there, as {why_no_value(error)}"


def without_negligible(derivative: Derivative, t: float, state: list[float]) -> list[float]:
    return [0.0 if -_NEGLIGIBLE < rate < _NEGLIGIBLE else rate for rate in derivative(t, state)]


def is_crawling(progress: float, span: float) -> bool:
    """Say whether so little progress between two reviews means that the run will never end."""
    return progress < 1e-5 * min(span, 10)


class _NotCoasting(Exception):
    """odeint has kept its tiny steps even though the state is frozen."""


class _Guard:
    """Stands between odeint and the equations, to count the work and to notice trouble.

    An exception would lose the samples so far. So on trouble the state is frozen, which lets
    odeint coast to the end, and whatever it returns from then on is dropped.
    """

    def __init__(self, derivative: Derivative, span: float, work_limit: float) -> None:
        self.derivative, self.span, self.work_limit = derivative, span, work_limit
        self.work = 0
        self.trouble: str | None = None
        self.stuck_at: tuple[float, Array] | None = None
        self.underflowed = False
        self._next_review = min(REVIEW, work_limit)
        self._reviewed_at = -math.inf
        self._crawling = False
        self._coasted, self.stopped_at = 0, math.inf

    def evaluate(self, state: Array, t: float) -> ArrayLike:
        if self.work < self._next_review or self._may_go_on(state, t):
            try:
                rates = self.derivative(t, state.tolist())
                if -HUGE < sum(rates) < HUGE:
                    self.work += 1
                    return rates
                self.trouble, self.underflowed = BLEW_UP, bool(np.isnan(state).any())
            except NO_VALUE as error:
                self.trouble = no_value(error)
            self._next_review = 0
        self._coasted += 1
        self.stopped_at = min(self.stopped_at, t)
        if self._coasted > REVIEW:
            raise _NotCoasting
        return np.zeros_like(state)

    def _may_go_on(self, state: Array, t: float) -> bool:
        if self.trouble:
            return False
        progress, crawled = t - self._reviewed_at, self._crawling
        self._crawling = is_crawling(progress, self.span)
        self._coasted, self.stopped_at = 0, math.inf
        if self.work >= self.work_limit:
            self.trouble = OUT_OF_WORK
        elif self._crawling and crawled:
            self.trouble = STALLED
        elif progress / self.span < REVIEW / self.work_limit / 2 and self.work_limit > 4 * REVIEW:
            # After a jump in a force, odeint can keep its tiny steps for ever. A restart cures it.
            self.trouble, self.stuck_at = STALLED, (t, state.copy())
        self._reviewed_at = t
        self._next_review = 0 if self.trouble else min(self.work + REVIEW, self.work_limit)
        return not self.trouble

    def restart(self) -> None:
        self.trouble, self.stuck_at = None, None
        self._next_review = min(self.work + REVIEW, self.work_limit)


def solve(
    derivative: Derivative,
    start: ArrayLike,
    times: Array,
    *,
    rtol: ArrayLike,
    atol: ArrayLike,
    work_limit: float = WORK_LIMIT,
    longest_step: float = FRAME,
    stiff_order: int = 5,
    band: int | None = None,
) -> Solution:
    """Integrate from `start` at the first of the rising `times` through all the others.

    `band` is how far from its own place in the state an equation looks, if not all the way.
    """
    solve_again = partial(
        solve, rtol=rtol, atol=atol, work_limit=work_limit, longest_step=longest_step,
        stiff_order=stiff_order, band=band,
    )  # fmt: skip
    guard = _Guard(derivative, times[-1] - times[0], work_limit)
    found = [np.reshape(start, (1, -1))]
    now, ahead = times[0], times[1:]
    while ahead.size:
        work_before = guard.work
        try:
            states, report = odeint(
                guard.evaluate, start, np.append(now, ahead), rtol=rtol, atol=atol,
                tcrit=ahead[-1:], hmax=longest_step, mxstep=2**30, full_output=True,
                mxords=stiff_order, ml=band, mu=band,
            )  # fmt: skip
        except _NotCoasting:  # The samples are lost, so solve again and stop short of the trouble.
            earlier = times[: max(np.searchsorted(times[:-1], guard.stopped_at), 1)]
            again = solve_again(derivative, found[0][0], earlier)
            found = [again.states.T]
            ahead = times[len(found[0]) :]
            if again.trouble:
                break
        else:
            with np.errstate(invalid="ignore"):  # The report is unset beyond where it gave up.
                reached = report["tcur"] >= ahead * (1 - 1e-12)
            reached &= report["nfe"] <= guard.work - work_before
            count = len(ahead) if reached.all() else reached.argmin()
            found.append(states[1 : count + 1])
            ahead = ahead[count:]
        if guard.underflowed and getattr(derivative, "func", None) is not without_negligible:
            return solve_again(partial(without_negligible, derivative), found[0][0], times)
        if guard.stuck_at is None:
            break
        now, start = guard.stuck_at
        guard.restart()
        if ahead.size and ahead[0] <= now * (1 + 1e-14):  # The last step passed a wanted time.
            now, start = times[-len(ahead) - 1], np.vstack(found)[-1]
    return Solution(
        np.vstack(found).T, guard.work, guard.trouble or STALLED if ahead.size else None
    )


def resume(
    solver: Callable[[Array, Array], Solution], times: Array, states: Array, wanted: Array
) -> Array:
    """Return the states at the rising `wanted` times, solved from the samples just before them."""
    slack = 1e-14 * times[-1]  # odeint refuses to start on an interval as short as rounding.
    before = np.searchsorted(times, wanted + slack, side="right") - 1
    result = states[:, before]
    pending = np.flatnonzero(wanted - times[before] > slack)
    # Starting afresh costs as much as solving past a few samples, so neighbours share a start.
    origins = before[pending]
    apart = (np.diff(origins) > 2) | (np.diff(origins // _LONGEST_RESUME) > 0)
    for group in np.split(pending, np.flatnonzero(apart) + 1):
        if group.size:
            origin = before[group[0]]
            span = np.append(times[origin], wanted[group])
            found = solver(states[:, origin], span)
            if found.trouble:
                raise SolverError(
                    f"No value could be found at t = {span[-1]:g} s: {found.trouble}."
                )
            result[:, group] = found.states[:, 1:]
    return result


def checked_duration(duration: float) -> float:
    """Return the length of a run in seconds."""
    duration = checks.positive("duration", duration, "time in seconds")
    if duration > LONGEST_RUN:
        raise ValueError(f"duration must be at most {LONGEST_RUN} seconds, got {duration:g}")
    return duration


def frame_count(duration: float) -> int:
    """Return how many equal intervals a run is divided into, before any is refined."""
    return max(math.ceil(duration / FRAME - 1e-9), 60)
