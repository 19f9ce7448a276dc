"""A ball pressed into a floor, about which nothing is known but its force.

The state is (penetration, its rate, energy dissipated). Each contact is solved on a clock and to
tolerances of its own, since it may be a million times shorter and shallower than the flight.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.integrate import quad
from scipy.optimize import brentq

from ..motion import Array, SolverError
from ..solve.integrator import Problem, Solution, solve
from ..solve.limits import Trouble
from .floors import Floor

_STILL = 1e-6  # m: a ball that can move no further than this is held at rest
_TOUCHING = 1e-100  # m: the least penetration
_TOLERANCE = 2e-11
LONGEST_STRETCH = 0.5  # s
_GRID = np.linspace(0, 1, 513)


class Scale(NamedTuple):
    """The rough size of one contact."""

    depth: float  # m
    speed: float  # m/s

    @property
    def time(self) -> float:
        """A little longer than an undamped spring would take to throw the ball back."""
        return min(1.15 * math.pi * self.depth / self.speed, LONGEST_STRETCH)


class Stretch(NamedTuple):
    """Part of a contact, finely sampled in time from its own beginning."""

    times: Array
    states: Array
    lift_off: tuple[float, list[float]] | None  # the time and state, if the contact ends
    work: int
    trouble: Trouble | None


class Pressing:
    """The mechanics of a mass `m` on `floor`, under gravity `g`."""

    def __init__(self, floor: Floor, m: float, g: float) -> None:
        self.law, self.m, self.g = floor.force, m, g
        # Infinite if the floor cannot bear the weight.
        self.rest = _first_root(lambda p: self.force(p, 0.0) - m * g) if g else 0.0
        self._still_energy = -math.inf
        if self.rest < math.inf:
            self._still_energy = min(self._well(self.rest + way * _STILL) for way in (-1, 1))

    def force(self, penetration: float, rate: float) -> float:
        """Return the floor's push in newtons."""
        return float(self.law(penetration=penetration, rate=rate)) if penetration > 0 else 0.0

    def forces(self, states: Array) -> Array:
        """Return the floor's push in each of many states."""
        return np.array(list(map(self.force, states[0].tolist(), states[1].tolist())))

    def elastic(self, penetrations: Array) -> Array:
        """Return the energy in the spring: the integral of the force at zero rate."""
        deepest = float(penetrations.max(initial=0))
        if deepest == 0:
            return np.zeros_like(penetrations)
        # In the square root of the depth, a law such as p**1.5 is smooth at the surface.
        roots = np.sqrt(np.append(0, penetrations.clip(min=0) / deepest)).round(14)
        roots, places = np.unique(roots, return_inverse=True)
        size = abs(self.force(deepest, 0.0)) or 1.0
        work = Problem(
            lambda u, _: [2 * u * self.force(deepest * u * u, 0.0) / size], 1e-11, 1e-13, 0.1
        )
        found = solve(work, [0.0], roots, 1e6)
        if found.trouble:
            raise SolverError(f"The energy in the floor could not be found: {found.trouble.text}.")
        return size * deepest * found.states[0, places[1:]]

    def settled(self, state: list[float]) -> list[float] | None:
        """Return the state of rest, if the ball has too little energy left to stray from it."""
        penetration, rate, dissipated = state
        if abs(penetration - self.rest) > _STILL:
            return None
        spare = self.m * rate * rate / 2 + self._well(penetration)
        return [self.rest, 0.0, dissipated + spare] if spare <= self._still_energy else None

    def scale(self, rate: float) -> Scale:
        """Estimate a contact that begins at this rate, taking the spring to be linear."""
        m, g = self.m, self.g
        depth = _first_root(lambda p: (self.force(p, 0.0) / 2 - m * g) * p - m * rate * rate / 2)
        depth = depth if 0 < depth < math.inf else 1.0
        return Scale(depth, math.sqrt(rate * rate + g * min(self.rest, depth)) or 1.0)

    def solve(
        self, state: list[float], times: Array, scale: Scale, work_limit: float = 1e6
    ) -> Solution:
        """Integrate from `state` at the first of `times`."""
        law, m, g = self.law, self.m, self.g

        def derivative(t: float, state: list[float]) -> list[float]:
            penetration, rate, _ = state
            if penetration <= 0:
                return [rate, g, 0.0]
            push = law(penetration=penetration, rate=rate)
            return [rate, g - push / m, (push - law(penetration=penetration, rate=0.0)) * rate]

        # Begin just inside, so that a law that jumps at the surface starts on its smooth side.
        state = [state[0] or _TOUCHING, *state[1:]]
        sizes = np.array([scale.depth, scale.speed, m * scale.speed**2])
        problem = Problem(derivative, _TOLERANCE, _TOLERANCE * sizes, 1 / 60)
        return solve(problem, state, times, work_limit)

    def stretch(self, state: list[float], span: float, scale: Scale, work_limit: float) -> Stretch:
        """Follow the ball for `span` seconds, or until it leaves the floor."""
        times = span * _GRID
        _, states, work, trouble = self.solve(state, times, scale, work_limit)
        # The margin keeps rounding from ending the contact of a ball that only just comes up.
        clear = states[0] < -1e-6 * scale.depth
        if not clear.any():
            return Stretch(times[: states.shape[1]], states, None, work, trouble)
        # Flight is a parabola, so one point on it gives the lift-off exactly.
        first = clear.argmax()
        penetration, rate, dissipated = states[:, first].tolist()
        speed = math.sqrt(rate * rate - 2 * self.g * penetration)
        flown = 2 * penetration / (rate - speed) if rate < 0 else (speed + rate) / self.g
        end = max(float(times[first]) - flown, 0.0)
        count = max(int(np.searchsorted(times, end)), 1)
        return Stretch(
            times[:count], states[:, :count], (end, [0.0, -speed, dissipated]), work, None
        )

    def peak(
        self, times: Array, states: Array, scale: Scale, zooms: int = 2
    ) -> tuple[float, Array]:
        """Return the time and the state of the largest force in a stretch."""
        stride = 16
        low = max(stride * (int(self.forces(states[:, ::stride]).argmax()) - 1), 0)
        forces = self.forces(states[:, low : low + 2 * stride + 1])
        best = int(forces.argmax())
        before, after = max(best - 1, 0), min(best + 1, len(forces) - 1)
        # A smooth peak is found by now. One at a corner of the law needs a closer look.
        if zooms and forces[best] - forces[before : after + 1].min() > 2e-4 * abs(forces[best]):
            closer = (times[low + after] - times[low + before]) * _GRID
            found = self.solve(states[:, low + before].tolist(), closer, scale)
            if not found.trouble:
                return self.peak(times[low + before] + closer, found.states, scale, zooms - 1)
        return float(times[low + best]), states[:, low + best]

    def _well(self, penetration: float) -> float:
        """Return the energy needed to move the ball from rest to this penetration."""
        weight = self.m * self.g
        inside = quad(
            lambda p: self.force(p, 0.0) - weight, self.rest, max(penetration, 0), full_output=True
        )
        return float(inside[0]) + weight * max(-penetration, 0)


def _first_root(function: Callable[[float], float]) -> float:
    """Return the least depth at which `function` turns positive, or infinity."""
    low, high = _TOUCHING, 1e-9
    if function(low) >= 0:
        return 0.0
    while high < 1e6:
        if function(high) >= 0:
            return float(brentq(function, low, high, xtol=_TOUCHING, rtol=1e-14, disp=False))
        low, high = high, 4 * high
    return math.inf
