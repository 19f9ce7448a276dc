"""Solve equations that never switch, for one start or many, and sample them to suit the motion."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ..motion import Array, Motion, Source
from . import accuracy, integrator
from .accuracy import MOST_SAMPLES, SAMPLES_PER_FRAME, Row
from .integrator import FRAME, OUT_OF_WORK, Derivative, Limits, Solution

_USUAL_SAMPLES = 4  # in a frame: enough for most motions, and nearly free
_EASY_WORK = 3 * integrator.REVIEW  # evaluations, beyond which it pays to choose a method
_LEEWAY = 1.3  # Samples are halved or doubled, so steps fall on either side of the wanted size.
_MOST_NUMBERS = 4_000_000  # in the samples of one solve


@dataclass(frozen=True)
class Smooth:
    """First-order equations. `rows` says what each entry of their state holds."""

    derivative: Derivative
    rows: Array
    longest_step: float = FRAME
    band: int | None = None

    def solver(self, tolerance: float, sizes: Array | float = 1.0) -> partial[Solution]:
        return partial(
            integrator.solve, self.derivative, longest_step=self.longest_step, band=self.band,
            **accuracy.tolerances(self.rows, tolerance, sizes),
        )  # fmt: skip

    def finest_times(self, start: float, end: float) -> Array:
        """Return times as close together as a table's rows, if the equations have such detail."""
        count = (end - start) / self.longest_step if self.longest_step < FRAME else 0
        return np.linspace(start, end, min(int(2 * count), MOST_SAMPLES))


class Case(NamedTuple):
    """One run to be made."""

    equations: Smooth
    start: Sequence[float]
    source: Callable[..., Source]


class _Samples(NamedTuple):
    times: Array
    states: Array
    work: int
    trouble: str | None
    stiff_order: int


def run_at(case: Case, times: Array, limits: Limits) -> Motion:
    """Solve for just these times, at the size that the state starts with if that is small."""
    size = min(np.abs(case.start).max() or 1.0, 1.0)
    solver = case.equations.solver(limits.tolerance, size)
    states, work, trouble = solver(case.start, times, work_limit=limits.work)
    if trouble:
        raise limits.error(trouble, times[states.shape[1] - 1], None)
    states_at = partial(integrator.resume, solver, times, states)
    return Motion(
        times, states, case.source(states_at=states_at, end=times[-1], begin=times[0], work=work)
    )


def most_together(size: int, duration: float) -> int:
    """Return how many runs with a state of this size fit into one solve."""
    return _MOST_NUMBERS // (size * integrator.frame_count(duration) * 2 * _USUAL_SAMPLES)


def run_together(
    cases: Sequence[Case], stacked: Smooth, limits: Limits
) -> tuple[list[Motion], str | None]:
    """Solve the `stacked` equations of all the cases, which then share every step and sample."""
    start = np.array([case.start for case in cases], dtype=float)
    rows = cases[0].equations.rows
    found, sizes = accuracy.at_own_size(
        lambda limits, sizes: _sample(stacked, start.ravel(), limits, sizes.ravel()),
        lambda found: np.abs(found.states).max(axis=1).reshape(start.shape) * (rows <= Row.RATE),
        limits,
        np.ones(start.shape),
    )
    times = found.times

    @cache
    def second_solve() -> Array:
        _, tolerance, work, _ = accuracy.for_checking(limits, found.work)
        solver = stacked.solver(tolerance, sizes.ravel())
        nudged = accuracy.nudged(start.ravel())
        checked = solver(nudged, times, work_limit=work, stiff_order=found.stiff_order).states
        return checked.reshape(*start.shape, -1)

    def motion(index: int, states: Array) -> Motion:
        case, positions = cases[index], rows == Row.POSITION
        solver = partial(
            case.equations.solver(limits.tolerance, sizes[index]), stiff_order=found.stiff_order
        )
        states_at = partial(integrator.resume, solver, times, states)

        def trust() -> float:
            checked = second_solve()[index, positions]
            return accuracy.trusted_until(times, states[positions], checked)

        source = case.source(
            states_at=states_at, end=times[-1], begin=times[0], trust=cache(trust), work=found.work,
            steps=partial(stacked.finest_times, times[0], times[-1]),
        )  # fmt: skip
        return Motion(times, states, source)

    each = found.states.reshape(*start.shape, -1)
    return [motion(index, states) for index, states in enumerate(each)], found.trouble


def _sample(equations: Smooth, start: Array, limits: Limits, sizes: Array) -> _Samples:
    """Solve with few samples for as long as the motion is easy, and with many from there on.

    Asking odeint for more times costs it no more steps, so the surplus is thinned afterwards.
    """
    solver = equations.solver(limits.tolerance, sizes)
    frames = integrator.frame_count(limits.duration - limits.start_time)
    most = min(MOST_SAMPLES, _MOST_NUMBERS // len(start)) // frames
    few, many = (max(1, min(count, most)) for count in (_USUAL_SAMPLES, SAMPLES_PER_FRAME))

    times = np.linspace(limits.start_time, limits.duration, frames * few + 1)
    states, work, trouble = solver(start, times, work_limit=min(limits.work, _EASY_WORK))
    steps = _steps(states, equations.rows)
    too_far = steps > _LEEWAY if many > few else np.zeros(len(steps), bool)
    if not too_far.any() and (trouble is None or work >= limits.work):
        keep = _worth_keeping(steps, few)
        return _Samples(times[keep], states[:, keep], work, trouble, 5)

    easy_frames = (too_far.argmax() if too_far.any() else len(steps)) // few
    keep = _worth_keeping(steps[: easy_frames * few], few)
    times, states = times[keep], states[:, keep]
    later = np.linspace(times[-1], limits.duration, (frames - easy_frames) * many + 1)
    work_left = limits.work - work if trouble == OUT_OF_WORK and not too_far.any() else limits.work
    order = _cheaper_order(solver, states[:, -1], later, work_left) if trouble else 5
    rest = solver(states[:, -1], later, work_limit=work_left, stiff_order=order)
    keep = _worth_keeping(_steps(rest.states, equations.rows), many)[1:]
    times, states = np.append(times, later[keep]), np.hstack([states, rest.states[:, keep]])
    return _Samples(times, states, work + rest.work, rest.trouble, order)


def _cheaper_order(solver: partial[Solution], start: Array, times: Array, work: float) -> int:
    """Race two methods over the first hundredth of a run that looks like being hard work.

    odeint can take a fast vibration for stiffness, and its method for stiff equations is then three
    times slower. Held to first order, that method never looks worth switching to.
    """
    opening = times[: len(times) // 100 + 2]
    usual = solver(start, opening, work_limit=work / 50)
    if usual.work < 500:
        return 5
    return 5 if solver(start, opening, work_limit=usual.work, stiff_order=1).trouble else 1


def _steps(states: Array, rows: Array) -> Array:
    """Return the move from each sample to the next, as a share of the largest that is wanted."""
    states = np.ascontiguousarray(states)
    allowed = accuracy.largest_steps(rows, np.ptp(states, axis=1))
    return (np.abs(np.diff(states)) / allowed[:, None]).max(axis=0)


def _worth_keeping(steps: Array, per_frame: int) -> np.ndarray:
    """Pick a sample for each frame, and more wherever a straight line would cut a corner."""
    padded = np.append(steps, np.zeros(per_frame - len(steps) % per_frame))
    largest = padded.reshape(-1, per_frame).max(axis=1).clip(1 / 64, _LEEWAY)
    strides = 2 ** np.log2(_LEEWAY / largest).astype(int)
    keep = (np.arange(per_frame) % strides[:, None] == 0).ravel()[: len(steps) + 1]
    keep[-1] = True
    return np.flatnonzero(keep)
