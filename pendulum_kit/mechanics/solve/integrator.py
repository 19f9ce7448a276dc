"""SciPy's `odeint`, made to stop cleanly and to say why."""

import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import ODEintWarning, odeint

from ..equations.compiling import NO_VALUE, Array
from .limits import MOST_NUMBERS, MOST_SAMPLES, Limits, Trouble, as_trouble

_NEGLIGIBLE = 1e-200  # odeint divides by the rates, and turns much smaller ones into NaN
_BLOCK = 6_000  # evaluations in a block of frames, for which the samples are planned together
FINEST = 3e-14  # the relative tolerance beyond which rounding rules

# odeint warns when it gives up, which `solve` notices and reports. The filter is set once, and for
# this module alone, because filters are shared by all threads.
warnings.filterwarnings("ignore", category=ODEintWarning, module=__name__)


class Solution(NamedTuple):
    """The states, a column for each time that was reached, and why the others were not."""

    times: Array
    states: Array
    work: int
    trouble: Trouble | None
    seems_stiff: bool = False


class Problem(NamedTuple):
    """First-order equations, and how closely to solve them."""

    derivative: Callable[..., Sequence[float]]
    rtol: Any
    atol: Any
    longest_step: float
    huge: float = 1e30
    sizes: Sequence[float] = ()  # the sizes of the entries, for which `atol` was chosen
    is_position: Any = False  # for each entry
    band: int | None = None  # how far from its own place an equation looks, if not all the way

    def with_exact_positions(self) -> "Problem":
        shares = np.where(self.is_position, 0.003, 1)
        return self._replace(atol=self.atol * shares, rtol=(self.rtol * shares).clip(FINEST))


def guarded(problem: Problem, work_limit: float) -> tuple[Callable[..., Any], Callable[[], Any]]:
    """Return the equations for a solver, made to count the work and to notice trouble.

    The second function gives the work so far, and the time and state that were tried last.
    """
    derivative, huge, limit = problem.derivative, problem.huge, int(min(work_limit, 1e15))
    work, time, state = 0, -math.inf, list[float]()

    def rates(t: float, y: Array) -> Sequence[float]:
        nonlocal work, time, state
        work, time, state = work + 1, t, y.tolist()
        if work > limit:
            raise Trouble("work-limit")
        found = derivative(t, state)
        if _NEGLIGIBLE < (size := abs(sum(found))) < huge:
            return found
        if size <= _NEGLIGIBLE:
            return [rate if abs(rate) > _NEGLIGIBLE else 0.0 for rate in found]
        raise Trouble("blow-up")

    return rates, lambda: (work, time, state)


def solve(problem: Problem, start: ArrayLike, times: Array, work: float = math.inf) -> Solution:
    """Integrate from `start` at the first of the rising `times` through all the others."""
    trouble = None
    while len(times) > 1:
        rates, latest = guarded(problem, 1.1 * work + 50 if trouble else work)
        try:
            states, report = odeint(
                rates, start, times, rtol=problem.rtol, atol=problem.atol, tcrit=times[-1:],
                hmax=problem.longest_step, mxstep=2**30, ml=problem.band, mu=problem.band,
                full_output=True, tfirst=True,
            )  # fmt: skip
            if report["message"] == "Integration successful.":
                return Solution(times, states.T, latest()[0], trouble, report["mused"][-1] == 2)
            trouble = trouble or Trouble("stalled")
        except (Trouble, *NO_VALUE) as error:
            trouble = trouble or as_trouble(error)
        # The samples are lost, so solve again and stop short of the trouble.
        times = times[: max(int(np.searchsorted(times[:-1], latest()[1])), 1)]
    return Solution(times, np.reshape(start, (-1, 1)), 0, trouble)


def solve_in_frames(problem: Problem, start: ArrayLike, limits: Limits) -> Solution:
    """Solve a smooth run, with more samples in each frame where the solver works harder.

    Asking odeint for more times costs it no more steps, and the surplus is thinned afterwards.
    It stops as "stalled" if a single frame takes the work of several blocks.
    """
    if limits.times is not None:
        return solve(problem, np.ravel(start), limits.times, limits.work)
    frames, frame = limits.frames, limits.frame
    times, states = [np.array([limits.start])], [np.reshape(start, (-1, 1))]
    most = max(min(2 * MOST_SAMPLES, MOST_NUMBERS // len(states[0])) // frames, 1)
    done, count, density, work, trouble = 0, frames // 16, min(2, most), 0, None
    tuned, allowed = problem, _BLOCK // 2  # A first block that needs more has too few samples.
    while done < frames and not trouble:
        count, state = min(count, frames - done), states[-1][:, -1]
        grid = limits.start + frame * (done + np.arange(count * density + 1) / density)
        grid[-1] = limits.end if done + count == frames else grid[-1]
        found = solve(tuned, state, grid, min(allowed, limits.work - work))
        whole, trouble = (len(found.times) - 1) // density, found.trouble
        effort = max(found.work * density / len(found.times), 1)  # evaluations in a frame
        if trouble and trouble.reason == "work-limit" and allowed <= limits.work - work:
            trouble = None if whole or allowed < _BLOCK else Trouble("stalled")
        allowed = 5 * _BLOCK
        # With too few samples a fast vibration could pass for a slow one, so that is solved again.
        if whole and (effort < 10 * density or density == most or trouble):
            work, done = work + found.work, done + whole
            times.append(found.times[1 : whole * density + 1])
            states.append(found.states[:, 1 : whole * density + 1])
        # odeint takes a fast vibration for stiffness, at three times the work, unless the errors
        # allowed in rates and positions are in the ratio of its frequency. So try another ratio.
        if effort > 20 and found.seems_stiff:
            tuned = problem if tuned is not problem else problem.with_exact_positions()
        wanted = min(effort / 2, 16 + effort / 4)  # A very fast motion is shown more coarsely.
        count, density = max(int(_BLOCK / effort), 1), min(max(math.ceil(wanted), 2), most)
    return Solution(np.concatenate(times), np.hstack(states), work, trouble)
