"""The smooth law that holds from one instant to the next.

Some switches may be held at zero. In a sliding mode, such as dry friction at zero speed, the
switch's sign takes the value from -1 to 1 that keeps the motion on its surface. In a contact, a
body rests on a wall, held by a steady push in the direction of the wall's impacts.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import lsq_linear

from ..equations.compiling import NO_VALUE
from ..equations.constraints import damped
from ..equations.model import Model

Push = Callable[[list[float], float, list[float]], list[float]]  # of settings, time and state
Balance = tuple[list[float], list[float], list[float]]  # settings, rates, and each hold's weight


class Hold(NamedTuple):
    """How the motion is kept on the surface of a switch."""

    order: int  # 1 if the hold changes dg/dt, and 2 if it changes only d²g/dt²
    blends: bool = False  # The laws of the two sides are mixed (Filippov's rule).
    push: Push | None = None  # For a contact: the change in dy/dt for each unit of its strength,
    outside: float = 0.0  # the side on which the body stays,
    event: int = -1  # the wall's event,
    sides: tuple[float, ...] = ()  # sides with which the event's condition was true,
    bounces: bool = False  # whether its impacts reverse a speed or only stop it,
    gap: float = 0.0  # and the g, zero but for its error, at which the body came to rest.

    @property
    def limits(self) -> tuple[float, float]:
        """Those of its weight: a contact can only push."""
        return (0.0, math.inf) if self.push else (-1.0, 1.0)


class Mode:
    """A model with its settings and its holds. A switch that is held has the side 0."""

    def __init__(self, model: Model, settings: list[float], holds: Mapping[int, Hold] = {}) -> None:
        self.model, self.settings, self.holds = model, settings, holds
        self._first, self._count = len(model.parameters) + 1, len(model.switches)
        self.sides = settings[self._first : self._first + self._count]
        self._latest: tuple[object, Balance] | None = None
        self._usual: dict[int, float] = {}  # each push's first strength, by which it is measured
        blended = frozenset(index for index, hold in holds.items() if hold.blends)
        self.variant = (blended, True) if holds else ()  # how to compile what is read from it
        self._law = model.compiled(model.right_side, blended) if blended else model.derivative
        self.derivative = self._derivative if self._count else partial(self._law, settings)

    def changed(self, sides: Mapping[int, float], sign: float | None = None) -> "Mode":
        """Return the mode with some switches free, on these sides."""
        settings = self.settings.copy()
        for index, side in sides.items():
            settings[self._first + index] = side
            settings[self._first + self._count + index] = side if sign is None else sign
        return Mode(self.model, settings, {i: h for i, h in self.holds.items() if i not in sides})

    def holding(self, index: int, hold: Hold) -> "Mode":
        return Mode(self.model, self.changed({index: 0.0}).settings, {**self.holds, index: hold})

    def mixed(self, index: int) -> "Mode":
        """Return the mode with a free switch's two laws mixed by its sign, as a hold would."""
        mode = Mode(self.model, self.settings, self.holds)
        mode._law = self.holding(index, Hold(1, blends=True))._law
        return mode

    def with_extra(self, index: int, change: float) -> "Mode":
        settings = self.settings.copy()
        settings[index - self._count] += change
        return Mode(self.model, settings, self.holds)

    def inputs(self, t: float, y: list[float]) -> tuple[list[float], float, list[float]]:
        """Return the arguments for a function that was compiled for this mode's `variant`."""
        if not self.holds:
            return self.settings, t, y
        settings, rates, _ = self.balance(t, y)
        return settings, t, y + rates

    def surfaces(self, t: float, y: list[float]) -> list[float]:
        """Return each switch's g, followed by each hold's weight."""
        if not self.holds:
            return self.model.surface_values(self.settings, t, y)
        settings, rates, weights = self.balance(t, y)
        return self.model.surface_values(settings, t, y + rates, *self.variant) + weights

    def chain(self, index: int, t: float, y: list[float], rates: list[float]) -> list[float]:
        """Return a switch's g, and as many of its derivatives as these rates fix."""
        return self.model.chain(index)(self.settings, t, y + rates)

    def drifts(self, t: float, y: list[float], rates: list[float]) -> list[float]:
        """Return, for each hold, what must be zero for it to be kept."""
        recovery = self.settings[self._first - 1]
        chains = ((hold, self.chain(i, t, y, rates)) for i, hold in self.holds.items())
        return [
            later[0] if hold.order == 1 else damped([g - hold.gap, *later], recovery)
            for hold, (g, *later) in chains
        ]

    def balance(self, t: float, y: list[float]) -> Balance:
        """Return what keeps the holds. A body at rest asks the same question at every step."""
        question = t * self.model.uses_time, y[: len(self.model.names)]
        if not (latest := self._latest) or latest[0] != question:
            self._latest = latest = question, self._balance(t, y)
        return latest[1]

    def _balance(self, t: float, y: list[float], stay_within: bool = False) -> Balance:
        """Find the holds' weights by Newton's method. One step is exact if they enter linearly.

        A weight may pass its limits only if the other holds cannot take over the load. To
        `stay_within` them even then lets some holds slip.
        """
        pushes = {i: hold.push(self.settings, t, y) for i, hold in self.holds.items() if hold.push}

        def under(weights: list[float]) -> Balance:
            settings, strengths = self.settings.copy(), dict(zip(self.holds, weights, strict=True))
            for index in strengths.keys() - pushes.keys():
                settings[self._first + self._count + index] = strengths[index]
            rates = self._law(settings, t, y)
            for index, push in pushes.items():
                rates = _plus(rates, strengths[index], push)
            return settings, rates, weights

        settings, rates, weights = under([0.0] * len(self.holds))
        drifts, sizes = self.drifts(t, y, rates), [*map(abs, rates)]
        size = max(map(abs, drifts))
        steps = [size if index in pushes else 1.0 for index in self.holds]
        for _ in range(12 if size else 0):
            effects = []
            for place, step in enumerate(steps):
                moved = [w + step * (i == place) for i, w in enumerate(weights)]
                effects.append(_plus(self.drifts(t, y, under(moved)[1]), -1, drifts))
            shares = _cancelling(effects, drifts)
            if len(steps) > 1 or stay_within:
                room = (np.array([h.limits for h in self.holds.values()]).T - weights) / steps
                if ((shares < room[0]) | (shares > room[1])).any():
                    within, left = _within(room, np.transpose(effects), drifts)
                    shares = within if stay_within or left < 1e-9 * size else shares
            changes = [share * step for share, step in zip(shares, steps, strict=True)]
            settings, rates, weights = under(_plus(weights, 1, changes))
            drifts = self.drifts(t, y, rates)
            if max(map(abs, drifts)) < 1e-12 * size or max(map(abs, shares)) < 1e-6:
                break
            steps = [max(abs(new), 1e-3 * old) for new, old in zip(changes, steps, strict=True)]
        # What is held must not creep by rounding.
        for index, weight in zip(self.holds, weights, strict=True):
            sizes = _plus(sizes, abs(weight), map(abs, pushes[index])) if index in pushes else sizes
        return settings, _without_rounding(rates, sizes, 1e-11), weights

    def slipping(self, t: float, y: list[float]) -> dict[int, float]:
        """Return the side to which each hold gives way, if they cannot all bear their loads."""
        _, rates, weights = self._balance(t, y, stay_within=True)
        least = 1e-11 * max(map(abs, self.drifts(t, y, self._law(self.settings, t, y))))
        found = zip(self.holds.items(), weights, self.drifts(t, y, rates), strict=True)
        return {
            index: hold.outside or math.copysign(1, weight)
            for (index, hold), weight, drift in found
            if abs(drift) > least and not hold.limits[0] + 1e-9 < weight < hold.limits[1] - 1e-9
        }

    def at_rest(self, t: float, y: list[float]) -> list[float]:
        """Return the state, moved as the holds would move it until no speed is left in any."""
        rates, ways = self._law(self.settings, t, y), []
        for index, hold in self.holds.items():
            if hold.push:  # A push is for a unit of speed, which may be lost beside the rates.
                size = max(map(abs, rates)) or 1.0
                ways.append([size * part for part in hold.push(self.settings, t, y)])
            else:
                above, below = (self.changed({index: side}).settings for side in (1.0, -1.0))
                ways.append(_plus(self._law(above, t, y), -1, self._law(below, t, y)))

        def links(rates: list[float], shift: int) -> list[float]:
            return [self.chain(i, t, y, rates)[h.order - shift] for i, h in self.holds.items()]

        effects = [_plus(links(_plus(rates, 1, way), 0), -1, links(rates, 0)) for way in ways]
        moved = y
        for share, way in zip(_cancelling(effects, links(rates, 1)), ways, strict=True):
            moved = _plus(moved, share, way)
        return _without_rounding(moved, y, 1e-9)

    def _derivative(self, t: float, y: list[float]) -> list[float]:
        model = self.model
        try:
            if not self.holds:
                rates = self._law(self.settings, t, y)
                sum(rates)  # A Piecewise with no case gives None, which must count as no value.
                return rates
            settings, rates, weights = self.balance(t, y)
        except NO_VALUE:  # Just beyond a switch the frozen law may have no value, as with p**1.5.
            t *= 1 + 1e-11  # A clock that has just ticked must not be put back.
            return model.derivative(model.settings(self.settings, t, y), t, y)
        # A stuck body's state is constant, so the solver would step over a brief force. Integrating
        # that force in the step limiter keeps the steps short.
        rates = rates.copy()
        for (index, hold), weight in zip(self.holds.items(), weights, strict=True):
            usual = self._usual.setdefault(index, abs(weight) if hold.push and weight else 1.0)
            rates[-1] += math.asinh(weight / usual) / 100
        if model.integrands:
            integrands = model.compiled(model.integrands, *self.variant)(settings, t, y + rates)
            rates[len(model.names) : len(model.stored)] = integrands
        return rates


def _cancelling(effects: list[list[float]], values: list[float]) -> list[float]:
    """Return the share of each effect with which their sum comes nearest to cancelling `values`."""
    if len(values) == 1:
        return [-values[0] / effects[0][0] if effects[0][0] else 0.0]
    scales = np.abs(effects).max(axis=0)
    scales[scales == 0] = 1
    return np.linalg.lstsq((effects / scales).T, -(values / scales), rcond=1e-10)[0].tolist()


def _within(room: Any, effects: Any, values: list[float]) -> tuple[list[float], float]:
    """Return shares within their `room`, and the largest value that they leave uncancelled.

    Each share cancels its own value unless it is at a limit (projected Gauss-Seidel).
    """
    # Of many ways to share a load, the added rows choose the least, which changes smoothly.
    rows = np.vstack([effects / (scale := np.abs(effects).max()), 1e-6 * np.eye(len(values))])
    shares = lsq_linear(rows, np.pad(values, (0, len(values))) / -scale, room, "bvls", tol=1e-14).x
    for _ in range(300):
        before = shares.copy()
        for i in np.flatnonzero(effects.diagonal()):
            wanted = shares[i] - (values[i] + effects[i] @ shares) / effects[i, i]
            shares[i] = min(max(wanted, room[0, i]), room[1, i])
        if np.abs(effects @ (shares - before)).max() <= 1e-14 * max(map(abs, values)):
            break
    return shares.tolist(), np.abs(values + effects @ shares).max()


def _without_rounding(values: list[float], sizes: list[float], share: float) -> list[float]:
    return [x if abs(x) > share * abs(size) else 0.0 for x, size in zip(values, sizes, strict=True)]


def _plus(first: Iterable[float], weight: float, second: Iterable[float]) -> list[float]:
    return [a + weight * b for a, b in zip(first, second, strict=True)]
