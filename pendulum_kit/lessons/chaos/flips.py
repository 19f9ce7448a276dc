"""The time to the first flip of a double pendulum released from rest, over both starting angles.

A flip is either angle passing ±180°. The equations are the caller's, so each shortcut (skipping
what energy forbids, mirroring half of the map) is taken only if it is seen to hold for them.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from contourpy import contour_generator
from IPython import get_ipython
from IPython.display import display

from pendulum_kit import Slider, System, checks
from pendulum_kit.lessons.chaos.flip_times import Array, solve_until_flips, state_function
from pendulum_kit.lessons.common.sliders import ranged

_CHUNK = 4096  # Starts solved together, which bounds the memory.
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
        if not isinstance(system, System) or len(system.state) != 4:
            raise ValueError(f"system must be a pk.System with two angles, got {system!r:.80}")
        if system.events:
            raise ValueError("The map cannot follow events. Give it a system with none.")
        system.simulate(duration=1e-3, **values)  # This names any value that is bad.
        self.duration = checks.positive("duration", duration, "time in seconds")
        self.values = values
        self.angles = np.pi * (2 * np.arange(size) + 1 - size) / size
        self._rates = state_function(system, system.first_order.rhs, values)
        self._energy = state_function(system, energy, values)
        self._starts = np.reshape(np.meshgrid(self.angles, self.angles), (2, -1))

        random = np.random.default_rng(0)  # for states all over the map, from very slow to fast
        t, state = random.uniform(0, duration, 2000), random.uniform(-np.pi, np.pi, (4, 2000))
        state[1::2] *= 10 ** random.uniform(-2, 1, 2000)
        with np.errstate(all="ignore"):
            rates, mirrored = self._rates(t, state), self._rates(t, -state)
            self.symmetric = bool(np.allclose(rates, -mirrored, rtol=1e-12, atol=1e-12))
            self._barrier = self._least_energy_to_flip(t, state, rates)
        self.forbidden = self.forbids(*self._starts).reshape(size, size)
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

    def forbids(self, theta1: Array, theta2: Array) -> Array:
        """Return whether a pendulum released from these angles has too little energy to flip."""
        return self._potential(theta1, theta2) < self._barrier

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
                for finished, when, effort in solve_until_flips(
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
        starts, slider = np.linspace(low, high, len(self.angles)), ranged(low, high, "°", step=step)
        nearest = {"theta1": abs(starts - 124).argmin(), "theta2": abs(starts + 5).argmin()}
        return {name: slider(float(starts[index])) for name, index in nearest.items()}

    @cached_property
    def boundary(self) -> list[Array]:
        """The curves within which energy forbids a flip, each as rows of θ1 and θ2."""
        angles = np.linspace(-np.pi, np.pi, 121)
        spare = self._potential(*np.meshgrid(angles, angles)) - self._barrier
        curves: Any = contour_generator(angles, angles, spare).lines(-1e-9)
        return [curve.T for curve in curves]

    def _potential(self, theta1: Array, theta2: Array) -> Array:
        return self._energy(0.0, np.array([theta1, 0 * theta1, theta2, 0 * theta2]))

    def _least_energy_to_flip(self, t: Array, state: Array, rates: Array) -> float:
        """Return the lowest potential on the map's edge, or -inf if the energy can grow."""
        step = 1e-5 / (1 + np.abs(rates).max(axis=0))
        before, now, after = (
            self._energy(t + n * step, state + n * step * rates) for n in (-1, 0, 1)
        )
        rounding = 1e-13 * (np.abs(now) + np.median(np.abs(now)))
        never_grows = after - before <= rounding
        least_at_rest = now >= self._potential(state[0], state[2]) - rounding
        if not (never_grows & least_at_rest).all():
            return -np.inf
        along, top = np.linspace(-np.pi, np.pi, 3601), np.full(3601, np.pi)
        edge = np.hstack([(along, top), (along, -top), (top, along), (-top, along)])
        return float(self._potential(*edge).min())


def _progress_bar() -> Callable[[float, str], None]:
    """Return a function that redraws one bar. It is plain HTML, so a saved notebook keeps it."""
    if not hasattr(get_ipython(), "kernel"):
        return lambda share, text: None

    def bar(share: float, text: str) -> dict[str, str]:
        html = f'<label><progress value="{share:.2f}"></progress> {text}</label>'
        return {"text/html": html, "text/plain": text}

    shown = display(bar(0, "Starting."), raw=True, display_id=True)
    return lambda share, text: shown.update(bar(share, text), raw=True)
