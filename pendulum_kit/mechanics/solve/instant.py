"""Choose the mode at one instant: each switch takes a side, lies on its surface, or is held."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from ..equations.compiling import NO_VALUE
from .integrator import Problem, solve
from .limits import Limits, Trouble
from .mode import Hold, Mode
from .stepper import Crossing, Watch

_NEAR = 10  # A state is on a surface if it is within this many times the error in g.
_FAR = 1e5  # Beyond this many, g has jumped past zero.
_LOWEST_BOUNCE = 100  # A bounce lower than this many times the error in g is taken as rest.
_SLACK = 1e-9  # by which a sliding switch's sign may pass 1
_TRIALS = (-1.0, -1.0), (0.0, -1.0), (0.0, 1.0), (1.0, 1.0)  # a switch's side and sign

Choice = tuple[float, Hold | None]  # a switch's side, and its hold


class Instant:
    """A time, a state and a mode, which the methods change in place."""

    def __init__(
        self, mode: Mode, t: float, y: list[float], problem: Problem, limits: Limits
    ) -> None:
        self.mode, self.t, self.y, self.model, self.problem = mode, t, y, mode.model, problem
        # The motion is leaving a surface if it would be clear of the error in g after a glance.
        self.glance = 1e-4 * limits.span
        self.came_from = mode.sides.copy()
        self.near: list[int] = []  # the switches whose surfaces the state is on
        self.passed: set[int] = set()  # those whose crossing has been counted
        self.fired: set[int] = set()  # the events so far
        self._hints: dict[int, float] = {}  # where the solver saw a switch heading
        self._gaps = self._surfaces()
        # A switch that was held, or that the solver stopped at, is on its surface despite drift.
        self.drift = {index: abs(self._gaps[index]) for index in mode.holds}

    @cached_property
    def errors(self) -> list[float]:
        """How far each g could be out, given the solver's tolerances and rounding."""
        mode, model, problem = self.mode, self.model, self.problem
        settings, t, y = mode.inputs(self.t, self.y)
        here = model.surface_values(settings, t, y, *mode.variant)
        allowed = (problem.atol + problem.rtol * np.abs(self.y)).tolist()

        def changes(way: int) -> list[float]:
            moved = [model.surface_values(settings, t * (1 + way * 2e-15), y, *mode.variant)]
            for row in model.watched:
                other = y.copy()
                other[row] += way * allowed[row]
                moved.append(model.surface_values(settings, t, other, *mode.variant))
            with np.errstate(invalid="ignore"):  # A g with no value adds nothing.
                return np.fmax(np.abs(np.array(moved, float) - here), 0).sum(axis=0).tolist()

        # A Python function may jump, but only on one side of the state.
        errors = list(map(min, changes(1), changes(-1))) if model.python_calls else changes(1)
        if stuck := {i: 1.0 for i, side in enumerate(mode.sides) if not side and model.is_nested}:
            # Forces that cancel on a stuck body leave their rounding behind.
            free = model.surface_values(mode.changed(stuck).settings, t, self.y)
            errors = (errors + 1e-11 * np.nan_to_num(np.abs(np.subtract(free, here)))).tolist()
        return errors

    def truths(self, supposed: Mapping[int, float] | None = None) -> list[bool]:
        """Say which events' conditions hold, or would if some switches were on other sides."""
        mode = self.mode.changed(supposed) if supposed else self.mode
        found = self.model.truths(mode.settings, self.t, self.y)
        for index, hold in mode.holds.items():  # A wall does not fire for a body at rest on it.
            if hold.push:
                lifted = {**(supposed or {}), index: hold.outside}
                found[hold.event] = self.truths(lifted)[hold.event]
        return list(map(bool, found))

    def arrive(self, crossing: Crossing) -> None:
        """The solver has found that a switch's g, or a hold's weight, has reached a bound."""
        place, way, is_touch = crossing
        index = [*range(len(self.mode.sides)), *self.mode.holds][place]
        side = float(-way if is_touch else way)
        gap, error = abs(self._gaps[index]), self.errors[index]
        if hold := self.mode.holds.get(index):
            side = hold.outside or side
            self.y = self.mode.at_rest(self.t, self.y)
            self.mode = self.mode.changed({index: side})
        elif is_touch:
            self.came_from[index] = -side
        elif not self.mode.sides[index] and gap < error / 2:  # It was only rounding.
            side = 0.0
        if is_touch or gap <= _FAR * error:
            self.drift[index] = gap
        for other, (g, old) in enumerate(zip(self._gaps, self.mode.sides, strict=False)):
            if 0 < -old * g <= _FAR * self.errors[other]:  # It was crossed at the same instant.
                self.drift[other] = abs(g)
        self._hints[index] = side
        self.settle()

    def jump(self, y: list[float]) -> None:
        """Take a new state, and work out afresh where it is heading."""
        self.y, switches = y, self.model.switches
        self._hints = {i: side for i, side in self._hints.items() if switches[i].is_clock}
        self.__dict__.pop("errors", None)
        self.settle()

    def settle(self) -> None:
        """Choose every switch's side, and choose again if bringing a body to rest has moved it."""
        self._choose_all()
        if (y := self.at_rest(self.y)) != self.y:
            self.y = y
            self._choose_all()

    def at_rest(self, y: list[float]) -> list[float]:
        """Return a state without the speed that is left on whatever is held or has just stuck."""
        mode = self.mode
        for index in self.near:
            has_stuck = self.came_from[index] and not (mode.sides[index] or index in mode.holds)
            if has_stuck and self._may_stick(index):
                mode = mode.holding(index, Hold(1))
        return mode.at_rest(self.t, y) if mode.holds else y

    def can_rest(self, index: int, hold: Hold) -> bool:
        """Say whether the body is pressed against a wall, with no speed worth another bounce."""
        _, *rates = self.chain(self.mode.changed({index: hold.outside}), index)
        is_pressed = len(rates) >= hold.order and rates[hold.order - 1] * hold.outside < 0
        return is_pressed and (hold.order == 1 or self.is_spent(index, *rates))

    def is_spent(self, index: int, speed: float, acceleration: float) -> bool:
        return speed**2 <= 2 * abs(acceleration) * _LOWEST_BOUNCE * self.errors[index]

    def ahead(self, mode: Mode, step: float) -> list[float]:
        """Return the state after a small step in time."""
        rates = mode.derivative(self.t, self.y)
        return [value + step * rate for value, rate in zip(self.y, rates, strict=True)]

    def chain(self, mode: Mode, index: int) -> list[float]:
        """Return a switch's g and its derivatives. With no formula for them, take a small step."""
        t, y, step = self.t, self.y, 1e-4 * self.glance
        try:
            if self.model.chain(index):
                return mode.chain(index, t, y, mode.derivative(t, y))
            g = mode.surfaces(t, y)[index]
            return [g, (mode.surfaces(t + step, self.ahead(mode, step))[index] - g) / step]
        except NO_VALUE:
            return [0.0, 0.0]

    def strike(self, *, at_start: bool = False) -> None:
        """Apply the impulse of each DiracDelta that is being crossed."""
        for index in self.near:
            is_crossed = at_start or self.mode.sides[index] != self.came_from[index]
            if is_crossed and self.model.switches[index].is_impulse:
                self.jump(self._after_impulse(index))

    def _after_impulse(self, index: int) -> list[float]:
        """Return the state after a DiracDelta, which acts too briefly for any other force."""
        model, mode, t, speed = self.model, self.mode, self.t, abs(self.chain(self.mode, index)[1])

        def effect(_: float, y: list[float], mode: Mode = mode) -> list[float]:
            pair = (model.derivative(m.settings, t, y) for m in (mode.with_extra(index, 1), mode))
            return [(struck - idle) / speed for struck, idle in zip(*pair, strict=True)]

        during = self.problem._replace(derivative=effect, longest_step=1)
        found = solve(during, self.y, np.array([0.0, 1.0]), 100_000)
        y = found.states[:, -1].tolist()
        clocks = {i: mode.sides[i] for i in self.near if model.switches[i].is_clock}
        after = Mode(model, model.settings(mode.settings, t, y)).changed(clocks)
        if found.trouble or not np.allclose(effect(t, y, after), effect(t, y), 1e-6, 0):
            raise found.trouble or Trouble(
                "switching",
                "the effect of a DiracDelta changes while it acts, as when friction stops a body "
                "during a blow. Use a pk.Event whose then gives the rates after the blow",
            )
        return y

    def watch(self) -> Watch:
        """Return what must stay within bounds for the mode to last."""
        mode, errors, switches = self.mode, self.errors, self.model.switches
        for i, row, level, slope in self.model.thresholds(mode.settings):
            if level:  # The error that counts is the one at the threshold.
                there = slope * self.problem.atol[row] + level * self.problem.rtol[row]
                errors[i] = min(errors[i], float(there))
        ranges: list[tuple[float, ...]] = []  # for each value: its two bounds, and its error
        for i, (side, g) in enumerate(zip(mode.sides, self._gaps, strict=False)):
            far = side * (1.0 if switches[i].is_counter else math.inf)
            band = math.inf if i in mode.holds else errors[i] + (0.0 if math.isnan(g) else abs(g))
            ranges.append((min(0.0, far), max(0.0, far), errors[i]) if side else (-band, band, 0.0))
        ranges += [(*(end * (1 + _SLACK) for end in h.limits), 0.0) for h in mode.holds.values()]
        rows = [*zip(ranges, self._gaps, strict=True)]
        bounds = {-1: [low for low, _, _ in ranges], 1: [high for _, high, _ in ranges]}
        outer = {
            -1: [min(low, g) - error for (low, _, error), g in rows],
            1: [max(high, g) + error for (_, high, error), g in rows],
        }
        touchable = [i for i, switch in enumerate(switches) if switch.is_touchable]
        return Watch(mode.surfaces, bounds, outer, touchable)

    def _surfaces(self) -> list[float]:
        """Return each g, after measuring every counter from its nearest whole number."""
        gaps = self.mode.surfaces(self.t, self.y)
        for index, switch in enumerate(self.model.switches):
            if switch.is_counter and 0.6 < abs(gaps[index]) < math.inf:
                self.came_from[index] = side = -math.copysign(1, gaps[index])
                self.mode = self.mode.with_extra(index, round(gaps[index])).changed({index: side})
                gaps = self.mode.surfaces(self.t, self.y)
        return gaps

    def _is_near(self, index: int, g: float) -> bool:
        return abs(g) <= _NEAR * self.errors[index] + self.drift.get(index, 0.0)

    def _choose_all(self) -> None:
        """Correct one switch at a time, since a change in one can alter the others."""
        switches, latest = self.model.switches, -1
        for _ in range(12 * len(switches) + 1):
            self._gaps = gaps = self._surfaces()
            self.near = [i for i in range(len(switches)) if self._is_near(i, gaps[i])]
            mode = self.mode
            for index, (g, old) in enumerate(zip(gaps, mode.sides, strict=False)):
                side, hold = float((g > 0) - (g < 0)) or old, None
                if index in self.near:
                    if index == latest:
                        continue
                    side, hold = self._choose(index)
                if (side, hold) != (old, mode.holds.get(index)):
                    self.mode = mode.holding(index, hold) if hold else mode.changed({index: side})
                    latest = index
                    if self.model.is_nested and switches[index].acts:
                        self.__dict__.pop("errors", None)
                    break
            else:
                if not self._leave_an_ended_wall():
                    self._share_loads()
                    return
                latest = -1
        if not self._share_loads():
            raise Trouble("switching", "no choice among the cases of the equations is consistent")

    def _share_loads(self) -> bool:
        """Choose for surfaces of friction together, if there are several. Each may help another."""
        if len(surfaces := [*filter(self._may_stick, self.near)]) < 2:
            return False
        mode, free = self.mode, Mode(self.model, self.mode.settings)
        for index in surfaces:
            trials = (free.changed({index: side}, sign) for side, sign in _TRIALS)
            low, own_low, own_high, high = (self.chain(trial, index)[1] for trial in trials)
            if low > high and (own_low or own_high):  # Otherwise its own case is holding it.
                mode = mode.holding(index, Hold(1, blends=own_low == own_high))
        if sum(not hold.push for hold in mode.holds.values()) < 2:
            return False
        while mode.holds and (ways := (mode := self._followed(mode, -1)).slipping(self.t, self.y)):
            mode = mode.changed(ways)  # These now have less friction, so others may follow.
        self.mode, self._gaps = mode, mode.surfaces(self.t, self.y)
        return True

    def _may_stick(self, index: int) -> bool:
        switch = self.model.switches[index]
        return bool(switch.acts and not switch.is_clock and self.model.chain(index))

    def _leave_an_ended_wall(self) -> bool:
        """End a contact if the body has slid off the edge of what it rests on."""
        for index, hold in self.mode.holds.items():
            level = {i: side for i, side in enumerate(hold.sides) if not self.mode.sides[i]}
            if hold.push and not self.truths(level)[hold.event]:
                self.mode = self.mode.changed({index: hold.outside})
                return True
        return False

    def _choose(self, index: int) -> Choice:
        """Return the side and the hold of a switch whose surface the state is on."""
        switch, hint = self.model.switches[index], self._hints.get(index, 0.0)
        hold = self.mode.holds.get(index)
        if hold and hold.push and self.can_rest(index, hold):
            return 0.0, hold
        if hint and (switch.is_clock or (self.near == [index] and not switch.acts)):
            return hint, None
        if index not in self.drift and (calls := self.model.python_calls) and switch.g.has(*calls):
            return 0.0, None  # A Python function may jump here. The solver will find its way.
        may_stick = self._may_stick(index)
        below = self._trial(index, -1.0 if may_stick else hint or 1.0)
        above = self._trial(index, 1.0) if may_stick else below
        for order in range(1, min(len(below), len(above))):
            low, high = below[order], above[order]
            is_slow = order == 1 or self.is_spent(index, above[1], min(abs(low), abs(high)))
            if low != high and is_slow and (stuck := self._sticking(index, order, low, high)):
                return stuck
        for order in range(1, min(len(below), len(above))):
            # A force that overcomes friction moves the body, however slowly.
            is_free = len(above) == 2 and above[1] != below[1] and above[1] * below[1] > 0
            least = 0.0 if is_free else self.errors[index] / self.glance**order
            rises, falls = above[order] > least, below[order] < -least
            if rises and falls:  # Both sides lead away, so the law on the surface itself decides.
                return hint or float(np.sign(self._trial(index, 0.0)[order])), None
            if rises or falls:
                return 1.0 if rises else -1.0, None
        return hint, None

    def _sticking(self, index: int, order: int, low: float, high: float) -> Choice | None:
        """Say how a switch stays on its surface, given g's derivative on each side, if it does.

        A case that is written for the surface itself comes first.
        """
        rounding = 1e-12 * max(abs(low), abs(high))
        level = dict.fromkeys([index, *self._twins(index)], 0.0)
        on_surface = self.mode.changed(level)
        own = [self._followed(on_surface.changed({index: 0.0}, s), index) for s in (-1.0, 1.0)]
        own_low, own_high = (self.chain(mode, index)[order] for mode in own)
        # With no force at all, any law holds the body, but only for this instant.
        is_unloaded = low > 0 > high and abs(low + high) <= rounding
        if max(abs(own_low), abs(own_high)) <= rounding and not is_unloaded:
            return 0.0, None
        if own_low >= -rounding and own_high <= rounding and own_low - own_high > rounding:
            return 0.0, Hold(order)
        if not low > 0 > high and any(self.model.switches[i].has_own_case for i in level):
            low, high = (self.chain(mode.mixed(index), index)[order] for mode in own)
        return (0.0, Hold(order, blends=True)) if low > 0 > high else None

    def _twins(self, index: int) -> Iterator[int]:
        """Yield the switches that are one surface with this, as v - r ω and ω - v / r are."""
        for other in self.near:
            is_free = other != index and other not in self.mode.holds
            if is_free and self.model.switches[other].has_own_case:
                modes = [self.mode.changed({other: 0.0, index: way}) for way in (-1.0, 1.0)]
                (a, b), (c, d) = ([self.chain(m, i)[-1] for m in modes] for i in (index, other))
                if math.isclose(a * d, b * c, rel_tol=1e-9):
                    yield other

    def _trial(self, index: int, side: float) -> list[float]:
        """Return a switch's chain on one side."""
        return self.chain(self._followed(self.mode.changed({index: side}), index), index)

    def _followed(self, mode: Mode, index: int) -> Mode:
        """Return a trial mode, once the switches that depend on this one have followed it."""
        others = [i for i in range(len(mode.sides)) if i != index and i not in mode.holds]
        for _ in others if self.model.is_nested else ():
            gaps = mode.surfaces(self.t, self.y)
            wrong = [i for i in others if gaps[i] * mode.sides[i] <= 0]
            if not (wrong := [i for i in wrong if not self._is_near(i, gaps[i])]):
                break
            mode = mode.changed({i: math.copysign(1, gaps[i]) for i in wrong})
        return mode
