"""SciPy's `odeint`, made to stop cleanly, and sampled to suit the motion."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import odeint

from pendulum_kit import checks

from .motion import Array, Field, Motion, SolverError

Derivative = Callable[[float, list[float]], Sequence[float]]

WORK_LIMIT = 3_000_000  # evaluations of the equations in one run
LONGEST_RUN = 10_000  # s
FRAME = 1 / 60  # s, the widest gap between samples
_SAMPLES_PER_FRAME = 32  # at most
_MOST_SAMPLES = 250_000  # beyond this, a long run gets fewer samples per frame
_LARGEST_STEP = 0.15  # rad between samples
_REVIEW = 5_000  # evaluations between looks at the solver's progress
_HUGE = 1e30

OUT_OF_WORK = "it reached the limit of work"
STALLED = (
    "the solver gave up, as its steps had become too small. Look for a division by almost zero, "
    "a wrong sign, or a force that keeps switching (for dry friction, use tanh in place of sign)"
)


class Solution(NamedTuple):
    """The states at as many times as were reached, and why the rest were not."""

    states: Array
    work: int
    trouble: str | None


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
        self._next_review = min(_REVIEW, work_limit)
        self._reviewed_at = -math.inf
        self._crawling = False
        self._coasted, self.stopped_at = 0, math.inf

    def evaluate(self, state: Array, t: float) -> ArrayLike:
        if self.work >= self._next_review and not self.trouble:
            self._review(state, t)
        if not self.trouble:
            try:
                rates = self.derivative(t, state.tolist())
                if -_HUGE < sum(rates) < _HUGE:
                    self.work += 1
                    return rates
                self.trouble = "the motion blew up. Check the signs of the forces"
            except (ArithmeticError, ValueError, TypeError) as error:
                self.trouble = f"the equations have no real value there ({error})"
        self._coasted += 1
        self.stopped_at = min(self.stopped_at, t)
        if self._coasted > _REVIEW:
            raise _NotCoasting
        return np.zeros_like(state)

    def _review(self, state: Array, t: float) -> None:
        progress, crawled = t - self._reviewed_at, self._crawling
        self._next_review, self._reviewed_at = min(self.work + _REVIEW, self.work_limit), t
        self._crawling = progress < 1e-5 * min(self.span, 10)
        self._coasted, self.stopped_at = 0, math.inf
        if self.work >= self.work_limit:
            self.trouble = OUT_OF_WORK
        elif self._crawling and crawled:
            self.trouble = STALLED
        elif progress / self.span < _REVIEW / self.work_limit / 2:
            # After a jump in a force, odeint can keep its tiny steps for ever. A restart cures it.
            self.trouble, self.stuck_at = STALLED, (t, state.copy())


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
) -> Solution:
    """Integrate from `start` at the first of the rising `times` through all the others."""
    guard = _Guard(derivative, times[-1] - times[0], work_limit)
    found = [np.reshape(start, (1, -1))]
    now, ahead = times[0], times[1:]
    while ahead.size:
        work_before = guard.work
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # It only warns on giving up; see `reached`.
                states, report = odeint(
                    guard.evaluate, start, np.append(now, ahead), rtol=rtol, atol=atol,
                    tcrit=ahead[-1:], hmax=longest_step, mxstep=2**30, full_output=True,
                    mxords=stiff_order,
                )  # fmt: skip
                reached = report["tcur"] >= ahead * (1 - 1e-12)
        except _NotCoasting:  # The samples are lost, so solve again and stop short of the trouble.
            earlier = times[: max(np.searchsorted(times[:-1], guard.stopped_at), 1)]
            again = solve(
                derivative, found[0][0], earlier, rtol=rtol, atol=atol, work_limit=work_limit,
                longest_step=longest_step, stiff_order=stiff_order,
            )  # fmt: skip
            found = [again.states.T]
            ahead = times[len(found[0]) :]
            if again.trouble:
                break
        else:
            reached &= report["nfe"] <= guard.work - work_before
            count = len(ahead) if reached.all() else reached.argmin()
            found.append(states[1 : count + 1])
            ahead = ahead[count:]
        if guard.stuck_at is None:
            break
        (now, start), guard.stuck_at, guard.trouble = guard.stuck_at, None, None
        if ahead.size and ahead[0] <= now * (1 + 1e-14):  # The last step passed a wanted time.
            now, start = times[-len(ahead) - 1], np.vstack(found)[-1]
    return Solution(
        np.vstack(found).T, guard.work, guard.trouble or STALLED if ahead.size else None
    )


def resume(
    solver: Callable[[Array, Array], Solution], times: Array, states: Array, wanted: Array
) -> Array:
    """Return the states at the rising `wanted` times, each solved from the sample before it."""
    slack = 1e-14 * times[-1]  # odeint refuses to start on an interval as short as rounding.
    before = np.searchsorted(times, wanted + slack, side="right") - 1
    result = states[:, before]
    pending = np.flatnonzero(wanted - times[before] > slack)
    for group in np.split(pending, np.flatnonzero(np.diff(before[pending])) + 1):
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


def run(
    derivative: Derivative,
    start: Sequence[float],
    fields: Mapping[str, Field],
    *,
    coordinates: int,
    duration: float,
    tolerance: float,
    work_limit: float,
) -> Motion:
    """Solve for a state that begins with a position and a rate for each of its `coordinates`."""
    duration = checked_duration(duration)
    tolerance = checks.between(1e-14, 0.1, "tolerance", tolerance)
    work_limit = checks.at_least(1, "work_limit", work_limit)

    # Asking odeint for more times costs it no more steps, so ask for plenty and keep a few.
    frames = frame_count(duration)
    per_frame = max(1, min(_SAMPLES_PER_FRAME, _MOST_SAMPLES // frames))
    times = np.linspace(0, duration, frames * per_frame + 1)
    # A fast whirl is ruled by the relative tolerance, and needs the margin to keep its energy.
    solver = partial(solve, derivative, rtol=max(tolerance / 10, 3e-14), atol=tolerance)
    solver = _cheaper_method(solver, start, times, work_limit)
    states, _, trouble = solver(start, times, work_limit=work_limit)
    keep = _worth_keeping(states[: 2 * coordinates], per_frame)
    times, states = times[keep], states[:, keep]
    states_at = partial(resume, solver, times, states)
    motion = Motion(times, states, fields, states_at, float(times[-1]))
    if trouble == OUT_OF_WORK:
        trouble += (
            f", {work_limit:,.0f} evaluations of the equations. Shorten the duration, "
            "choose values that give a slower motion, or raise work_limit"
        )
    if trouble:
        raise SolverError(
            f"The run stopped at t = {times[-1]:.4g} s of {duration:g} s: {trouble}.",
            motion if len(times) > 1 else None,
        )
    return motion


def _cheaper_method(
    solver: partial[Solution], start: Sequence[float], times: Array, work_limit: float
) -> partial[Solution]:
    """Race two methods over the first hundredth of a run that looks like being hard work.

    odeint can take a fast vibration for stiffness, and its method for stiff equations is then three
    times slower. Held to first order, that method never looks worth switching to.
    """
    opening = times[: len(times) // 100 + 2]
    usual = solver(start, opening, work_limit=work_limit / 50)
    if usual.work < 500:
        return solver
    smooth = partial(solver, stiff_order=1)
    return solver if smooth(start, opening, work_limit=usual.work).trouble else smooth


def _worth_keeping(states: Array, per_frame: int) -> np.ndarray:
    """Pick a sample for each frame, and more wherever a straight line would cut a corner."""
    states = np.ascontiguousarray(states)
    # A small, fast vibration matters as much as a large swing, but rounding noise does not.
    allowed = np.maximum(np.ptp(states, axis=1) / 8, 1e-7)
    allowed[::2] = np.minimum(allowed[::2], _LARGEST_STEP)
    steps = (np.abs(np.diff(states)) / allowed[:, None]).max(axis=0).clip(max=1)
    travel = np.append(0, steps.cumsum())
    in_frame = travel - np.repeat(travel[::per_frame], per_frame)[: len(travel)]
    keep = np.append(True, np.diff(np.floor(in_frame + 1e-9)) > 0)
    keep[::per_frame] = keep[-1] = True
    return np.flatnonzero(keep)
