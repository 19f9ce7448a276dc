"""The time to the first flip of a double pendulum released from rest, over both starting angles.

A flip is either angle passing ±180°. The equations are the caller's, so each shortcut (skipping
what energy forbids, mirroring half of the map) is taken only if it is seen to hold for them.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from IPython import get_ipython
from IPython.display import display
from scipy.integrate import DOP853

from pendulum_kit import checks
from pendulum_kit.display.slider import Slider
from pendulum_kit.lessons.chaos.many import Formulas, vectorise
from pendulum_kit.mechanics.motion import Array, Motion, SolverError
from pendulum_kit.mechanics.system import System

_CHUNK = 4096  # Starts solved together, which bounds the memory.
_TOLERANCE = 1e-9
_REPACK = 0.9  # Finished starts are dropped once fewer than this share are still swinging.
_LARGEST = 1000  # Starts along a side.


class FlipMap:
    """`size` by `size` starts of `system`, whose kinetic plus potential energy is `energy`.

    `angles` holds the starting angles in radians. `times[row, column]` is the time of the first
    flip from θ1 = `angles[column]`, θ2 = `angles[row]`: infinite if there is none within
    `duration` seconds, and NaN until `compute` has reached it.
    """

    def __init__(
        self, system: System, energy: Any, *, size: int = 100, duration: float = 10, **values: float
    ) -> None:
        if not isinstance(size, int | np.integer) or not 2 <= size <= _LARGEST:
            raise ValueError(f"size must be a whole number from 2 to {_LARGEST}, got {size!r}")
        self.duration = checks.positive("duration", duration, "time in seconds")
        self.values = values
        self.angles = np.pi * (2 * np.arange(size) + 1 - size) / size
        self._rates = vectorise(system, values)
        self._energy = vectorise(system, values, (energy,))
        self._starts = np.reshape(np.meshgrid(self.angles, self.angles), (2, -1))

        t, state = _trial_states(self.duration)
        with np.errstate(all="ignore"):
            rates, mirrored = (_stacked(self._rates, t, sign * state) for sign in (1, -1))
            self.symmetric = bool(np.allclose(rates, -mirrored, rtol=1e-12, atol=1e-12))
            self._barrier = self._least_energy_to_flip(t, state, rates)
        self.forbidden = (self._potential(*self._starts) < self._barrier).reshape(size, size)
        self.times = np.where(self.forbidden, np.inf, np.nan)

    def __repr__(self) -> str:
        counts = [np.isfinite(self.times), self.forbidden, np.isnan(self.times)]
        flipped, forbidden, left = (int(mask.sum()) for mask in counts)
        if left:
            return f"{self.times.size - left:,} of {self.times.size:,} starts are done."
        return (
            f"Of {self.times.size:,} starts, {flipped:,} flip within {self.duration:g} s, "
            f"and energy forbids {forbidden:,} ever to flip."
        )

    def compute(self) -> None:
        """Solve the starts that are left, showing progress. An interrupt keeps those finished."""
        times = self.times.reshape(-1)  # Read backwards, this is the mirror image.
        left = np.flatnonzero(np.isnan(times) | (self.symmetric & np.isnan(times[::-1])))
        if self.symmetric:
            left = left[: (len(left) + 1) // 2]
        report, share = _progress_bar(), 0.0
        every = min(0.05, 1000 / max(len(left), 1))  # A large map still reports often.
        try:
            for first in range(0, len(left), _CHUNK):
                chunk = left[first : first + _CHUNK]
                for finished, when, effort in _flips(
                    self._rates, self._starts[:, chunk], self.duration
                ):
                    times[chunk[finished]] = when
                    if self.symmetric:
                        times[-1 - chunk[finished]] = when
                    if (first + effort) / len(left) >= share + every:
                        share = (first + effort) / len(left)
                        report(share, repr(self))
            report(1, repr(self))
        except KeyboardInterrupt:
            report(share, f"Stopped. {self} Run this cell again to do the rest.")

    @property
    def sliders(self) -> dict[str, Slider]:
        """Sliders for both angles that stop only on the map's own starts."""
        step = 360 / len(self.angles)
        low, high = step / 2 - 180, 180 - step / 2
        return {
            name: Slider(
                value=min(low + step * round((near - low) / step), high),
                min=low, max=high, step=step, unit="°",
            )
            for name, near in {"theta1": 124, "theta2": -5}.items()
        }  # fmt: skip

    @cached_property
    def boundary(self) -> list[Array]:
        """The curves within which energy forbids a flip, each as rows of θ1 and θ2."""
        from matplotlib.figure import Figure

        angles = np.linspace(-np.pi, np.pi, 121)
        spare = self._potential(*np.meshgrid(angles, angles)) - self._barrier
        if not spare.min() < 0 < spare.max():
            return []
        contours = Figure().subplots().contour(angles, angles, spare, [1e-9 * spare.min()])
        return [curve.T for curve in contours.allsegs[0]]

    def _potential(self, theta1: Array, theta2: Array) -> Array:
        return _stacked(self._energy, 0.0, np.array([theta1, 0 * theta1, theta2, 0 * theta2]))[0]

    def _least_energy_to_flip(self, t: Array, state: Array, rates: Array) -> float:
        """Return the lowest potential on the map's edge, or -inf if the energy can grow."""
        step = 1e-5 / (1 + np.abs(rates).max(axis=0))
        before, now, after = (
            _stacked(self._energy, t + n * step, state + n * step * rates)[0] for n in (-1, 0, 1)
        )
        rounding = 1e-13 * (np.abs(now) + np.median(np.abs(now)))
        never_grows = after - before <= rounding
        least_at_rest = now >= self._potential(state[0], state[2]) - rounding
        if not (never_grows & least_at_rest).all():
            return -np.inf
        along, top = np.linspace(-np.pi, np.pi, 3601), np.full(3601, np.pi)
        edge = np.hstack([(along, top), (along, -top), (top, along), (-top, along)])
        return float(self._potential(*edge).min())


def first_flip(motion: Motion) -> float:
    """Return the time of one run's first flip, or infinity."""
    samples = np.array([motion.theta1, motion.omega1, motion.theta2, motion.omega2, motion.t])
    return float(_crossings(samples[:, :-1], samples[:, 1:]).min())


def _stacked(formulas: Formulas, t: Any, state: Array) -> Array:
    return np.array([np.broadcast_to(row, state[0].shape) for row in formulas(t, state)], float)


def _trial_states(duration: float, count: int = 2000) -> tuple[Array, Array]:
    """Return times and states all over the map, from creeping to whirling."""
    random = np.random.default_rng(0)
    state = random.uniform(-np.pi, np.pi, (4, count))
    state[1::2] *= 10 ** random.uniform(-2, 1, count)
    return random.uniform(0, duration, count), state


def _flips(rates: Formulas, angles: Array, duration: float) -> Iterator[tuple[Any, Array, float]]:
    """Yield, step by step, which starts have just finished, their times, and how many are done.

    In one stacked system the fastest pendulum would set the step for all. So each carries its own
    time as a fifth row, and its clock slows while it whirls: this halves the number of steps.
    """
    count = angles.shape[1]
    state, index, step = np.zeros((5, count)), np.arange(count), None
    state[[0, 2]] = angles
    with np.errstate(all="ignore"):
        calm = np.abs(_stacked(rates, 0.0, state[:4])).max() + duration**-2  # A rate, squared.
    if not np.isfinite(calm):
        raise SolverError("The equations have no value at some starts. Look for a division by 0.")

    def derivative(_: float, flat: Array) -> Array:
        y = flat.reshape(5, -1)
        slope = np.empty_like(y)
        slope[4] = (calm + y[1] ** 2 + y[3] ** 2) ** -0.5
        for row, rate in enumerate(rates(y[4], y[:4])):
            np.multiply(rate, slope[4], out=slope[row])
        return slope.ravel()

    while index.size:
        solver = DOP853(
            derivative, 0, state.ravel(), np.inf, rtol=1e-13, atol=_TOLERANCE, first_step=step
        )
        live = np.ones(index.size, bool)
        while live.mean() > _REPACK:
            with np.errstate(all="ignore"):
                if solver.step():
                    raise SolverError(
                        "The solver gave up on some starts. Look for a division by almost zero, "
                        "or a root of a negative number."
                    )
            before, state = state, solver.y.reshape(5, -1)
            when = _crossings(before, state)
            when[when > duration] = np.inf
            finished = live & (np.isfinite(when) | (state[4] >= duration))
            live &= ~finished
            yield index[finished], when[finished], count - (1 - state[4, live] / duration).sum()
        state, index, step = state[:, live], index[live], solver.step_size
        # A solver refers to itself, so its arrays would wait for the garbage collector.
        vars(solver).clear()


def _crossings(before: Array, after: Array) -> Array:
    """Return when each column first has an angle past ±π between two samples, or infinity.

    A cubic through the angles and their rates also catches a rod that peeps over and falls back.
    """
    span = after[4] - before[4]
    reach = np.maximum(np.abs(before[:4]), np.abs(after[:4]))
    near = np.flatnonzero((reach[::2] + span * reach[1::2] > np.pi).any(axis=0))
    a, b, h = before[:, near], after[:, near], span[near]
    u = np.linspace(0, 1, 17)[:, None, None]
    rise = b[0:4:2] - a[0:4:2]
    bulge = (1 - u) * (h * a[1:4:2] - rise) + u * (rise - h * b[1:4:2])
    excess = np.abs(a[0:4:2] + u * rise + u * (1 - u) * bulge).max(axis=1) - np.pi
    over = np.flatnonzero((excess[0] <= 0) & (excess > 0).any(axis=0))
    first = (excess[:, over] > 0).argmax(axis=0)
    below, above = excess[first - 1, over], excess[first, over]
    when = np.full(len(span), np.inf)
    when[near[over]] = a[4, over] + h[over] * (first - above / (above - below)) / (len(u) - 1)
    return when


def _progress_bar() -> Callable[[float, str], None]:
    """Return a function that redraws one bar. It is plain HTML, so a saved notebook keeps it."""
    if not hasattr(get_ipython(), "kernel"):
        return lambda share, text: None

    def bar(share: float, text: str) -> dict[str, str]:
        html = f'<label><progress value="{share:.2f}"></progress> {text}</label>'
        return {"text/html": html, "text/plain": text}

    shown = display(bar(0, "Starting."), raw=True, display_id=True)
    return lambda share, text: shown.update(bar(share, text), raw=True)
