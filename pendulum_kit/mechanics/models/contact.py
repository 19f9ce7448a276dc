"""A ball in contact with a floor, about which nothing is known but its force.

The state is (penetration, its rate, energy dissipated). Each contact is solved on a clock and to
tolerances of its own, since it may be a million times shorter and shallower than the flight.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.integrate import quad
from scipy.optimize import brentq

from ..motion import Array, SolverError
from ..solve.integrator import Problem, Solution, solve
from .floors import Floor

State = list[float]

_STILL = 1e-6  # m: a ball that can move no further than this is held at rest
_TOUCHING = 1e-100  # m: the least penetration
_TOLERANCE = 2e-11
_GRID = np.linspace(0, 1, 513)


class ContactSolver:
    """The motion of a mass `m` that presses on `floor`, under gravity `g`."""

    def __init__(self, floor: Floor, m: float, g: float) -> None:
        self.law, self.m, self.g = floor.force, m, g
        # The depth at rest is infinite if the floor cannot bear the weight.
        self.rest = _first_root(lambda p: self.force(p) - m * g) if g else 0.0

    def force(self, penetration: float, rate: float = 0.0) -> float:
        """Return the floor's push in newtons."""
        return float(self.law(penetration=penetration, rate=rate)) if penetration > 0 else 0.0

    def forces(self, states: Array) -> Array:
        """Return the floor's push in each of many states."""
        return np.array(list(map(self.force, states[0].tolist(), states[1].tolist())))

    def elastic(self, penetrations: Array) -> Array:
        """Return the energy in the spring: the integral of the force at zero rate."""
        deepest = float(penetrations.max(initial=_TOUCHING))
        # In the square root of the depth, a law such as p**1.5 is smooth at the surface.
        roots = np.sqrt(np.append(0, penetrations.clip(min=0) / deepest)).round(14)
        roots, places = np.unique(roots, return_inverse=True)
        size = abs(self.force(deepest)) or 1.0
        work = Problem(lambda u, _: [2 * u * self.force(deepest * u**2) / size], 1e-11, 1e-13, 0.1)
        found = solve(work, [0.0], roots, 1e6)
        if found.trouble:
            raise SolverError(f"The energy in the floor could not be found: {found.trouble.text}.")
        return size * deepest * found.states[0, places[1:]]

    def settled(self, state: State) -> State | None:
        """Return the state of rest, if the ball has too little energy left to move away from it."""
        penetration, rate, dissipated = state
        if abs(penetration - self.rest) > _STILL:
            return None

        def potential(p: float) -> float:
            spring = quad(self.force, self.rest, max(p, 0), epsabs=0, full_output=True)[0]
            return spring - self.m * self.g * (p - self.rest)

        spare = self.m * rate * rate / 2 + potential(penetration)
        limit = min(potential(self.rest - _STILL), potential(self.rest + _STILL))
        return [self.rest, 0.0, dissipated + spare] if spare <= limit else None

    def sizes(self, rate: float) -> State:
        """Estimate how large the state grows after landing at this rate on a linear spring."""
        m, g = self.m, self.g
        depth = _first_root(lambda p: (self.force(p) / 2 - m * g) * p - m * rate * rate / 2)
        depth = depth if 0 < depth < math.inf else 1.0
        speed = math.sqrt(rate * rate + g * min(self.rest, depth)) or 1.0
        return [depth, speed, m * speed**2]

    def solve(self, state: State, times: Array, sizes: State, work: float = 1e6) -> Solution:
        """Integrate from `state` at the first of `times`."""
        law, m, g = self.law, self.m, self.g

        def derivative(t: float, state: State) -> State:
            penetration, rate, _ = state
            if penetration <= 0:
                return [rate, g, 0.0]
            push = law(penetration=penetration, rate=rate)
            return [rate, g - push / m, (push - law(penetration=penetration, rate=0.0)) * rate]

        # Begin just inside, so that a law that jumps at the surface starts on its smooth side.
        state = [state[0] or _TOUCHING, *state[1:]]
        problem = Problem(derivative, _TOLERANCE, _TOLERANCE * np.array(sizes), 1 / 60)
        return solve(problem, state, times, work)

    def follow(self, state: State, span: float, sizes: State, work: float) -> Solution:
        """Sample `span` seconds finely, or end at the lift-off with a penetration of exactly 0."""
        found = self.solve(state, span * _GRID, sizes, work)
        # The margin keeps rounding from ending the contact of a ball that only just comes up.
        clear = np.flatnonzero(found.states[0] < -1e-6 * sizes[0])
        if not clear.size:
            return found
        # Flight is a parabola, so one point on it gives the lift-off exactly.
        penetration, rate, dissipated = found.states[:, clear[0]].tolist()
        speed = math.sqrt(rate * rate - 2 * self.g * penetration)
        flown = 2 * penetration / (rate - speed) if rate < 0 else (speed + rate) / self.g
        end = max(float(found.times[clear[0]]) - flown, 0.0)
        count = max(int(np.searchsorted(found.times, end)), 1)
        states = np.column_stack([found.states[:, :count], [0.0, -speed, dissipated]])
        return Solution(np.append(found.times[:count], end), states, found.work, None)

    def peak(self, times: Array, states: Array, sizes: State, zooms: int = 2) -> State:
        """Return the time of the largest force among fine samples, followed by the state."""
        stride = 16
        low = max(stride * (int(self.forces(states[:, ::stride]).argmax()) - 1), 0)
        forces = self.forces(states[:, low : low + 2 * stride + 1])
        best = int(forces.argmax())
        before, after = max(best - 1, 0), min(best + 1, len(forces) - 1)
        # A smooth peak is found by now. One at a corner of the law needs a closer look.
        if zooms and forces[best] - forces[before : after + 1].min() > 2e-4 * abs(forces[best]):
            closer = (times[low + after] - times[low + before]) * _GRID
            found = self.solve(states[:, low + before].tolist(), closer, sizes)
            if not found.trouble:
                return self.peak(times[low + before] + closer, found.states, sizes, zooms - 1)
        return [float(times[low + best]), *states[:, low + best].tolist()]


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
