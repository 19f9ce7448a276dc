"""What happens at one instant: switches take their sides, blows land, and bodies stick or rest."""

import math
from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np

from ..equations.compiling import NO_VALUE
from ..motion import Array
from . import integrator
from .accuracy import Tolerances
from .push import Jump, Push
from .regime import Hold, Regime

_NEAR = 10  # A state is on a surface if it is within this many times the error in g.
_FAR = 1e5  # Beyond this many, it cannot just have crossed.
_LOWEST_BOUNCE = 100  # A bounce lower than this many times the error in g is taken as rest.
_GLANCE = 1e-3  # s: a motion is leaving a surface if it would be clear of the error by then
ONE_EVENT_A_WALL = "A body can rest against two walls only if each has an event of its own"


class Stuck(Exception):
    """The run cannot go on from this instant."""


class Instant:
    """A time, a state and a regime, which the methods change in place."""

    def __init__(self, regime: Regime, t: float, y: list[float], tolerances: Tolerances) -> None:
        self.regime, self.t, self.y = regime, t, y
        self._tolerances = tolerances
        self._touching: dict[int, float] = {}  # g on the surfaces that the solver stopped at
        self._shaken: list[tuple[Hold, float]] = []  # where a body rested until now, and its side

    @cached_property
    def errors(self) -> list[float]:
        """How far each g could be out, given the solver's tolerances and rounding in the time."""
        t, y, surfaces = self.t, self.y, self.regime.surfaces
        slack = (self._tolerances["atol"] + self._tolerances["rtol"] * np.abs(y)).tolist()
        moved = [surfaces(t * (1 + 2e-15), y)]
        for index in range(len(self.regime.model.names)):
            moved.append(surfaces(t, [*y[:index], y[index] + slack[index], *y[index + 1 :]]))
        columns = zip(surfaces(t, y), *moved, strict=True)
        return [
            sum(abs(new - g) for new in near if not math.isnan(new - g)) for g, *near in columns
        ]

    def on_surfaces(self) -> list[int]:
        """Return the switches whose side the state is too near to tell."""
        surfaces = self.regime.surfaces(self.t, self.y)
        return [index for index, g in enumerate(surfaces) if self._is_near(index, g)]

    def truths(self, supposed: Mapping[int, float] | None = None) -> list[bool]:
        """Say which events' conditions hold, or would if some switches were in other modes."""
        regime = self.regime
        others = {hold.switch: 0.0 for hold in regime.holds if hold.push is None}
        others |= supposed or {}
        modes = [others.get(index, mode) for index, mode in enumerate(regime.modes)]
        settings = regime.model.settings(regime.parameters, modes)
        return [bool(truth) for truth in regime.model.truths(settings, self.t, self.y)]

    def cross(self, switch: int, side: float) -> None:
        """The solver has found the motion passing through a surface, towards `side`."""
        g = self.regime.surfaces(self.t, self.y)[switch]
        if side * g > _FAR * self.errors[switch] > 0:  # It had no value, and has come into being.
            self.settle()
            return
        self._touching[switch] = abs(g)
        model, before = self.regime.model, self._left_over()
        for hold in self.regime.holds:  # A body may have slid off the edge of what it rests on.
            if hold.event is not None and model.conditions[hold.event].has(
                model.switches[switch].mode
            ):
                self.regime = self.regime.changed(hold.switch, self.regime.modes[hold.switch])
        self._choose_side(switch, side)
        # What it is held on may have a step or a corner there.
        self._find_sides(self._let_go(before))

    def release(self, hold: Hold, side: float) -> None:
        """A hold can no longer be kept, and the motion leaves towards `side`."""
        self._touching[hold.switch] = abs(self.regime.surfaces(self.t, self.y)[hold.switch])
        self.regime = self.regime.changed(hold.switch, side)
        self.settle()

    def jump(self, y: list[float]) -> None:
        """Take a new state, and work out afresh which side of each surface it is heading for."""
        before = self._left_over()
        self.y = y
        self.__dict__.pop("errors", None)
        self._let_go(before)
        self._find_sides(range(len(self.regime.modes)))

    def settle(self) -> None:
        """Bring the modes and holds into line, since a change in one can move the others' g."""
        for _ in range(4 * len(self.regime.modes) + 1):
            if not (self._correct_a_mode() or self._drop_a_hold()):
                return
        raise Stuck("no choice among the cases of the equations is consistent there")

    def strike(self, switch: int) -> list[float]:
        """Return the state after the blow of a DiracDelta, which acts too briefly for all else."""
        regime, t = self.regime, self.t
        model, speed = regime.model, abs(self._approach(regime, switch)[1])
        struck = model.settings(regime.parameters, regime.modes, blow=switch)

        def during(_: float, y: list[float]) -> list[float]:
            with_blow, without = (model.derivative(s, t, y) for s in (struck, regime.settings))
            return [(a - b) / speed for a, b in zip(with_blow, without, strict=True)]

        found = integrator.solve(
            during, self.y, np.array([0.0, 1.0]), **self._tolerances, longest_step=1
        )
        if found.trouble:
            raise Stuck(found.trouble)
        return found.states[:, -1].tolist()

    def touch(self, event: int) -> int:
        """Count the surfaces of an event's condition that are close, and take the state as on them.

        After rattling, a body may have sunk into one by more than its error.
        """
        model, surfaces = self.regime.model, self.regime.surfaces(self.t, self.y)
        gaps = {i: abs(surfaces[i]) for i in model.switches.within(model.conditions[event])}
        close = {i: gap for i, gap in gaps.items() if gap <= _LOWEST_BOUNCE * self.errors[i]}
        self._touching |= close
        return len(close)

    def rest_if_spent(self, event: int, jump: Jump, headings: list[float]) -> None:
        """Hold the motion on a surface if an event would otherwise fire again without end.

        So it is after a bounce too low to tell from none, and at a stop such as a ratchet's.
        `headings` are the modes in which the event fired.
        """
        model = self.regime.model
        for switch in self.on_surfaces():
            if not model.conditions[event].has(model.switches[switch].mode):
                continue
            free = self._with_shaken_holds().changed(switch, self.regime.modes[switch])
            chain = self._approach(free, switch)
            if len(chain) == 3 and self._is_spent(switch, chain[1], chain[2]):
                order = 2
            elif len(chain) > 1 and self._presses_on(free, switch, event, jump):
                order = 1
            else:
                continue
            outside = -1.0 if chain[order] > 0 else 1.0
            if outside == headings[switch]:  # It is drawn away, as a ball is from a ceiling.
                continue
            push = Push(model, switch, order, outside, jump)
            if push.repels(free.settings, self.t, self.y):
                self._begin(free.changed(switch, outside, Hold(switch, order, event, push)))
                self.jump(self.y)

    def _left_over(self) -> dict[int, Array]:
        """Return what each hold keeps at zero: its switch's g, and for order 2 dg/dt too."""
        regime = self.regime
        return {
            h.switch: np.array(self._approach(regime, h.switch)[: h.order]) for h in regime.holds
        }

    def _let_go(self, before: Mapping[int, Array]) -> list[int]:
        """End the holds that the motion has been moved off, and return their switches."""
        changes = {i: abs(now - before.get(i, now)).max() for i, now in self._left_over().items()}
        moved = [h for h in self.regime.holds if changes[h.switch] > _NEAR * self.errors[h.switch]]
        for hold in moved:
            if hold.push and hold.order == 2:
                self._shaken.append((hold, self.regime.modes[hold.switch]))
            self.regime = self.regime.changed(hold.switch, 0.0)
        return [hold.switch for hold in moved]

    def _find_sides(self, switches: Collection[int]) -> None:
        self.settle()
        if not switches:
            return
        for switch in self.on_surfaces():
            if switch in switches and all(hold.switch != switch for hold in self.regime.holds):
                self._choose_side(switch, 0.0)
        self.settle()

    def _with_shaken_holds(self) -> Regime:
        """Take up again the holds that were barely left, or a body would rattle in a corner."""
        regime = self.regime
        for hold, outside in self._shaken:
            g, speed, acceleration = self._approach(regime, hold.switch)
            if self._is_near(hold.switch, g) and self._is_spent(hold.switch, speed, acceleration):
                regime = regime.changed(hold.switch, outside, hold)
        return regime

    def _presses_on(self, regime: Regime, switch: int, event: int, jump: Jump) -> bool:
        """Say whether the motion heads back into a condition, and the event would not slow it."""
        speed = self._approach(regime, switch)[1]
        if not speed or not self.truths({switch: math.copysign(1, speed)})[event]:
            return False
        again = Instant(regime, self.t, jump(regime.settings, self.t, self.y), self._tolerances)
        return math.isclose(again._approach(regime, switch)[1], speed, rel_tol=1e-6)

    def _is_near(self, switch: int, g: float) -> bool:
        return abs(g) <= _NEAR * self.errors[switch] + self._touching.get(switch, 0)

    def _is_spent(self, switch: int, speed: float, acceleration: float) -> bool:
        height = _LOWEST_BOUNCE * self.errors[switch]
        return acceleration != 0 and speed**2 <= 2 * abs(acceleration) * height

    def _approach(self, regime: Regime, switch: int) -> list[float]:
        try:
            return regime.approach(switch, self.t, self.y, regime.derivative(self.t, self.y))
        except NO_VALUE:
            return [0.0]

    def _correct_a_mode(self) -> bool:
        regime = self.regime
        held = [hold.switch for hold in regime.holds]
        for index, g in enumerate(regime.surfaces(self.t, self.y)):
            side = float((g > 0) - (g < 0))
            if (
                side
                and side != regime.modes[index]
                and index not in held
                and not self._is_near(index, g)
            ):
                self.regime = regime.changed(index, side)
                return True
        return False

    def _drop_a_hold(self) -> bool:
        regime = self.regime
        weights = regime.blend(self.t, self.y).weights if regime.holds else []
        for hold, weight in zip(regime.holds, weights, strict=True):
            too_much = weight > 1 + 1e-9 and hold.push is None
            if too_much or weight < -1e-9:
                side = 1.0 if too_much else regime.modes[hold.switch]
                self.regime = regime.changed(hold.switch, side)
                return True
        return False

    def _choose_side(self, switch: int, heading: float) -> None:
        """Set the mode of a switch whose surface the state is on. `heading` is 0 if unknown."""
        regime, kind = self.regime, self.regime.model.switches[switch]
        if kind.has_own_law and not (heading and regime.modes[switch] == 0):
            level = regime.changed(switch, 0.0)
            if self._approach(level, switch)[1:2] == [0]:
                self.regime = level
                return
        if heading and not kind.acts:
            self.regime = regime.changed(switch, heading)
            return
        below, above = (
            self._approach(regime.changed(switch, side), switch) for side in (-1.0, 1.0)
        )
        error = self.errors[switch]
        for order in range(1, min(len(below), len(above))):
            slower = min(below[order], -above[order])
            if slower > 0 and (order == 1 or self._is_spent(switch, above[1], slower)):
                if not kind.acts:  # It is only the surface of another hold that turns here.
                    raise Stuck(f"it has come to rest in a corner. {ONE_EVENT_A_WALL}")
                self._begin(regime.changed(switch, -1.0, Hold(switch, order)))
                return
        for order in range(1, min(len(below), len(above))):
            least = error / _GLANCE**order
            if not heading and above[order] > least and below[order] >= -least:
                heading = 1.0
            if not heading and below[order] < -least:
                heading = -1.0
        self.regime = regime.changed(switch, heading)

    def _begin(self, regime: Regime) -> None:
        """Start on a regime's holds, with no speed left over along their directions."""
        self.regime, self.y = regime, regime.at_rest(self.t, self.y)
