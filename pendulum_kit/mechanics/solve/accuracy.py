"""How closely to solve a motion, whatever its size, and how long the result can be trusted."""

from collections.abc import Callable

import numpy as np

from ..equations.compiling import Array
from ..equations.model import Kind
from .integrator import FINEST, Problem
from .limits import Limits
from .mode import Mode
from .record import Record

SMALL = 1e-3  # Tolerances are for a size within this factor of the motion's own.
_ROUNDING = 1e-13
_UNSEEN_DETAIL = 0.06  # frames: the longest step beside a Python function, whose corners are hidden
_HARD_WORK = 100_000  # evaluations
_APART = 0.01  # rad between two solves; the promise is 0.05, as neither of them is the truth


def problem(mode: Mode, limits: Limits, sizes: Array) -> Problem:
    """Return the tolerances for a motion of these sizes. Errors in a constraint add up."""
    model = mode.model
    tolerance = limits.tolerance / 10 if model.is_constrained else limits.tolerance
    # A fast whirl is ruled by the relative tolerance, and needs the margin to keep its energy.
    rtol = np.full(model.size, max(tolerance / 10, FINEST))
    # However loose the tolerance, the step limiter must find a brief pulse.
    fine = min(max(limits.tolerance / 10, 1e-12), 1e-11 if model.may_pulse else 1e-8)
    atol, rtol[len(sizes) :] = np.full(model.size, fine * limits.span), fine
    atol[: len(sizes)] = tolerance * sizes
    if model.switches:  # A contact can be far shallower than the motion, and restarts add errors.
        atol[: len(model.names)] /= 100
    longest = limits.frame * (_UNSEEN_DETAIL if model.is_opaque else 1)
    longest = limits.caution * min(longest, model.spacing)
    is_position = np.append(model.kinds, Kind.INTEGRAL)[: model.size] == Kind.POSITION
    return Problem(mode.derivative, rtol, atol, longest, limits.huge, sizes.tolist(), is_position)


def to_scale(
    solve: Callable[[Limits, Array], list[Record]], limits: Limits, sizes: Array
) -> tuple[list[Record], Array]:
    """Solve, and again for as long as a motion proves too small for the `sizes` solved with.

    There is a row of sizes for each of the runs that are solved together.
    """
    found = solve(limits, sizes)
    for _ in range(5):
        trouble, work = found[0].trouble, found[0].work
        fitting, are_tiny = map(np.array, zip(*map(_fitting, found, sizes), strict=True))
        if not (fitting < SMALL * sizes).any() or (trouble and trouble.reason == "work-limit"):
            break
        # A wholly tiny motion is wrong until it is solved again. Otherwise the first is usable,
        # and what seemed a tiny motion may be rounding, on which no amount of work would help.
        allowed = limits.work if are_tiny.any() else min(limits.work, 10 * work + 50_000)
        closer = solve(limits._replace(work=allowed), fitting)
        if (worse := closer[0].trouble) and worse.reason != "start" and not are_tiny.any():
            break
        found, sizes = closer, fitting
    return found, sizes


def _fitting(record: Record, sizes: Array) -> tuple[Array, bool]:
    """Return the sizes that suit a run, and whether all of it is tiny but more than rounding."""
    kinds, span = record.layout.kinds, record.limits.span
    amplitudes = np.fmax.reduce(np.abs(record.states[1:]), axis=1, initial=0)
    if (amplitudes >= SMALL * sizes).all():
        return sizes, False
    position, state, rate = (amplitudes[kinds == kind].max(initial=0) for kind in range(3))
    # Rounding in the large entries leaks into the small ones, and no step can follow that.
    largest = np.array([position, max(position, state), max(rate, 10 * position / span), 0])[kinds]
    floors, start = 1e-5 * largest, np.abs(record.states[1:, 0])
    # But a tiny coordinate that was given at the start is no rounding, and nor is its rate.
    is_given = (kinds == Kind.POSITION) & (start > 0) & (start < floors) & (amplitudes < floors)
    is_given |= np.roll(is_given, 1) & (kinds == Kind.RATE)
    fitting = np.maximum(amplitudes, floors * ~is_given).clip(1e-100, sizes)
    is_real = (amplitudes > _ROUNDING * largest * ~is_given) & (kinds != Kind.INTEGRAL)
    # A body that its weight presses on a floor may have been put a rounding error below it.
    fall, (_, mode, _, times, y) = 0.0, record.segments[-1]
    if mode.holds:
        free = mode.model.derivative(mode.settings, times[0], y[:, 0].tolist())
        fall = span**2 * np.abs(free)[np.flatnonzero(mode.model.kinds == Kind.RATE)].max(initial=0)
    if not (is_real & (fitting < SMALL * sizes)).any() or max(position, state) < 1e-12 * fall:
        return sizes, False
    is_tiny = _ROUNDING < (position or state) < SMALL
    return np.where((kinds == Kind.INTEGRAL) | (largest == 0), sizes, fitting), is_tiny


def trusted_until(record: Record, solve: Callable[[Limits], list[Record]]) -> float:
    """Solve again, more carefully, and return the last time before the two runs' positions part."""
    limits, work, end = record.limits, record.work, float(record.times[-1])
    # In a hard run a hundredth is near rounding, and would take four times the work.
    factor = 30 if limits.tolerance < 1e-12 else 0.01 if work < _HARD_WORK else 0.1
    careful = limits._replace(tolerance=factor * limits.tolerance, work=8 * work + 50_000)
    (other,), size = solve(careful._replace(caution=0.43)), record.segments[0].problem.sizes[0]

    # A value that jumps differs at the very instant, so keep clear of a clock's round times.
    offset = 0.382 if any(segment.mode.sides for segment in record.segments) else 0
    times = limits.start + limits.frame * (np.arange(limits.frames + 1) + offset)
    times = times[times <= min(end, reached := float(other.times[-1])) * (1 + 1e-14)]
    shown, checked = record.positions(times), other.positions(times)
    lowest = np.fmin.reduce(shown, axis=1, initial=np.inf, keepdims=True)
    extent = np.fmax.reduce(shown - lowest, axis=None, initial=0)
    allowed = max(_APART * min(extent, 1), 1e-6 * extent, 1e-9 * size)
    parted = np.count_nonzero(np.abs(shown - checked) > allowed, axis=0) > 0
    parted[:-1] &= parted[1:] | (not offset)
    if parted.any():
        return float(times[max(int(parted.argmax()) - 1, 0)])
    return end if reached >= end - 1e-4 * (end - limits.start) - 1e-7 * limits.span else reached
