"""How closely to solve and to sample a motion, and how long the result can be trusted."""

from collections.abc import Callable
from enum import IntEnum
from typing import Protocol, TypedDict, TypeVar

import numpy as np

from ..motion import Array
from .integrator import Limits

LARGEST_STEP = 0.15  # rad between samples
SAMPLES_PER_FRAME = 32  # at most
MOST_SAMPLES = 250_000  # beyond this, a long run gets fewer samples per frame
_SMALL = 1e-3  # a motion smaller than this is solved again, to tolerances of its own size
ROUNDING = 1e-13
_HARD_WORK = 100_000  # evaluations
_APART = 0.01  # rad between two solves; the promise is 0.05, as neither of them is the truth


class Row(IntEnum):
    """What an entry of the solver's vector holds."""

    POSITION = 0  # a coordinate or a first-order state
    RATE = 1
    INTEGRAL = 2
    PACER = 3  # integrated only so that the steps resolve it


class Attempt(Protocol):
    @property
    def work(self) -> int: ...
    @property
    def trouble(self) -> str | None: ...


Found = TypeVar("Found", bound=Attempt)


class Tolerances(TypedDict):
    rtol: Array
    atol: Array


def tolerances(rows: Array, tolerance: float, sizes: Array | float) -> Tolerances:
    """Return odeint's `rtol` and `atol`."""
    # A fast whirl is ruled by the relative tolerance, and needs the margin to keep its energy.
    rtol = np.full(len(rows), max(tolerance / 10, 3e-14))
    return {"rtol": rtol, "atol": np.where(rows == Row.PACER, 1e-8, tolerance * sizes)}


def at_own_size(
    solve: Callable[[Limits, Array], Found],
    amplitudes_of: Callable[[Found], Array],
    limits: Limits,
    sizes: Array,
) -> tuple[Found, Array]:
    """Solve, and again for as long as the motion proves too small for the `sizes` solved with."""
    found = solve(limits, sizes)
    while not found.trouble:
        amplitudes = amplitudes_of(found)
        largest = amplitudes.max(axis=-1, keepdims=True)
        # Rounding in the large entries leaks into the small ones, and no step can follow that.
        fitting = np.maximum(amplitudes, 1e-5 * largest).clip(1e-100, sizes)
        if not ((fitting < _SMALL * sizes) & (amplitudes > ROUNDING * largest)).any():
            break
        # A wholly tiny motion is wrong until it is solved again. Otherwise the first is usable,
        # and what seemed a tiny motion may be rounding, on which no amount of work would help.
        is_needed = ROUNDING < largest.min() < _SMALL
        work = limits.work if is_needed else min(limits.work, 10 * found.work + 50_000)
        closer = solve(limits._replace(work=work), fitting)
        if closer.trouble and not is_needed:
            break
        found, sizes = closer, fitting
    return found, sizes


def largest_steps(rows: Array, ranges: Array) -> Array:
    """Return how far each entry may move between two samples."""
    # A small, fast vibration matters as much as a large swing, but rounding noise does not.
    steps = np.maximum(ranges / 8, max(1e-7 * min(ranges.max(), 1), 1e-13))
    steps[rows == Row.POSITION] = steps[rows == Row.POSITION].clip(max=LARGEST_STEP)
    return np.where(rows <= Row.RATE, steps, np.inf)


def for_checking(limits: Limits, work: int) -> Limits:
    """Return the limits of the solve that checks a run: tighter, if rounding allows it."""
    # In a hard run a hundredth is near rounding, and would take four times the work.
    tighter = 0.01 if work < _HARD_WORK else 0.1
    factor = tighter if limits.tolerance >= 1e-12 else 30
    return limits._replace(tolerance=factor * limits.tolerance, work=5 * work + 50_000)


def nudged(start: Array) -> Array:
    """Change a start in its last digits, so that a balance which hangs on them is found out."""
    return start * (1 + 3e-14 * np.cos(np.arange(len(start)) ** 2))


def trusted_until(times: Array, shown: Array, checked: Array) -> float:
    """Return the last time before two solves' positions part. `checked` may stop short."""
    ranges = np.nan_to_num(np.fmax.reduce(shown, axis=1) - np.fmin.reduce(shown, axis=1))
    allowed = max(_APART * min(ranges.max(), 1), 1e-6 * ranges.max(), 1e-9)
    parted = (np.abs(shown[:, : checked.shape[1]] - checked) > allowed).any(axis=0)
    agreeing = parted.argmax() if parted.any() else checked.shape[1]
    return float(times[max(agreeing - 1, 0)])
