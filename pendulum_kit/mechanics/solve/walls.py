"""Events that are walls: those whose `then` stops or reverses any motion into their surface.

A wall is never passed. It fires whenever the motion heads into it, and once its bounces have died
away, a steady push takes their place.
"""

import math
import warnings
from collections.abc import Sequence
from functools import partial
from operator import mul

import sympy as sp

from ..equations.compiling import Compiled
from ..equations.model import Kind
from ..equations.transition import Transition
from .instant import Instant
from .limits import Trouble
from .mode import Hold

ONE_EVENT_A_WALL = "A body can rest against two walls only if each has an event of its own"
_PROBE = 1e-4  # of the state's size. With less, rounding makes the push too rough on a curve.


class Walls:
    """The walls of one phase, from the moment that the run enters it."""

    def __init__(self, transitions: Sequence[Transition]) -> None:
        self._jumps = [transition for transition in transitions if transition.is_jump]
        self.ahead: dict[int, tuple[int, Hold]] = {}  # by event: its switch, and the contact there
        self.homes: dict[int, float] = {}  # the side of each surface that the motion was last on
        self._known: set[int] = set()
        self._in_corner: list[float] = []  # the times of the latest impacts in a corner

    def look_ahead(self, now: Instant, truths: list[bool]) -> None:
        """Find the walls that the motion is on, and is heading into."""
        self.ahead = {}
        for jump, index in ((j, i) for j in self._jumps for i in j.switches if i in now.near):
            side, event = now.mode.sides[index], jump.number
            on, behind = (now.truths({index: other})[event] for other in (0.0, -side))
            is_into = truths[event] or (on and side != self.homes.get(index))
            wall = _contact(now, jump, index, side) if side and is_into and not behind else None
            if wall and (event not in self.ahead or wall.order == 2):
                self.ahead[event], self.homes[index] = (index, wall), -side

    def check_start(self, now: Instant, truths: list[bool], *, warn: bool) -> None:
        """Refuse a start beyond a wall, and choose the side of a wall that is an equality."""
        for jump, index in ((j, i) for j in self._jumps for i in j.switches):
            side, is_true, event = now.mode.sides[index], truths[jump.number], jump.event
            is_near = index in now.near
            is_beyond = is_true and not is_near and not now.truths({index: -side})[jump.number]
            is_on = is_near and not is_true and now.truths({index: 0.0})[jump.number]
            wall = side and (is_beyond or is_on) and _contact(now, jump, index, side)
            if not wall or wall.order == 1:
                continue
            g, speed, acceleration = now.chain(now.mode, index)
            after = jump.tried(now.mode.settings, now.t, now.y)
            if is_on and not now.is_spent(index, speed, acceleration):
                self.homes[index] = side
                if warn and event.when.has(sp.Eq) and speed * acceleration >= 0:
                    warnings.warn(
                        f"The run starts on the wall {event.when}, which does not say which side "
                        "is free, so the body is taken to be leaving it. Write an inequality.",
                        stacklevel=2,
                    )
            elif is_beyond and abs(g) <= 1e4 * now.errors[index]:  # The start is only rounded.
                now.drift[index] = abs(g)
            elif is_beyond and now.mode.surfaces(now.t, after)[index] / g > 0.5:
                model = now.model
                rows = [row for row, z in enumerate(model.y) if model.surfaces[index].has(z)]
                values = ", ".join(f"{model.names[row]} = {now.y[row]:g}" for row in rows)
                raise Trouble(
                    "start",
                    f"the body starts beyond the wall of the event {event.name!r}, since "
                    f"{event.when} holds already with {values}. Start it on the free side",
                )

    def rest_if_spent(self, now: Instant, jump: Transition) -> None:
        """After an impact, let the body rest if it has no speed worth another bounce."""
        if jump.number in self.ahead:
            self._known.add(jump.number)
            index, hold = self.ahead.pop(jump.number)
            if index in now.near and now.can_rest(index, hold):
                gap = now.mode.surfaces(now.t, now.y)[index]
                now.mode = now.mode.holding(index, hold._replace(gap=gap))
                now.jump(now.y)
                if hold.order == 1 and index in now.mode.holds:
                    _require_a_hold(now, jump, index)
                if hold.bounces and index in now.mode.holds:
                    _require_a_limit(now, jump)

    def check_corner(self, now: Instant, jump: Transition, is_true: bool) -> None:
        """Stop a body that one event would have to keep out of two walls at once."""
        if jump.number in self._known and len(jump.faces & now.passed) > 1:
            self._in_corner = [*(t for t in self._in_corner if t > now.t - now.glance), now.t]
            holds = sum(hold.event == jump.number for hold in now.mode.holds.values())
            is_passing = is_true and jump.number not in self.ahead
            if len(self._in_corner) > 20 or holds > 1 or is_passing:
                raise Trouble("switching", f"it has come to rest in a corner. {ONE_EVENT_A_WALL}")


def _contact(now: Instant, jump: Transition, index: int, inside: float) -> Hold | None:
    """Return the contact that an event would make on a switch's surface, if it is a wall there."""
    model, t, y, mode = now.model, now.t, now.y, now.mode.changed({index: inside})
    chain = now.chain(mode, index) if model.chain(index) else []
    is_inequality = now.truths({index: inside})[jump.number]
    for order in range(len(chain) - 1, 0, -1):
        normal = model.normal(index, order)
        push = partial(_push, jump, normal, -inside, now.problem.sizes)
        try:
            gain = -inside * sum(map(mul, normal(mode.settings, t, y), push(mode.settings, t, y)))
        except ZeroDivisionError:  # Nothing that the event could change moves across the surface.
            continue
        if gain < 0.999:
            continue
        after = jump.tried(mode.settings, t, y)
        speed = mode.chain(index, t, after, mode.derivative(t, after))[1]
        if order == 2:
            stops = speed * inside <= 1e-6 * abs(chain[1]) or now.is_spent(index, speed, chain[2])
        else:  # A ratchet or a cap puts the state back, and the same drive brings it in again.
            stops = is_inequality and math.isclose(speed, chain[1], rel_tol=1e-6)
        if stops:
            sides = tuple((mode if is_inequality else mode.changed({index: 0.0})).sides)
            return Hold(order, False, push, -inside, jump.number, sides, gain > 1.001)
    return None


def _require_a_hold(now: Instant, jump: Transition, index: int) -> None:
    """Refuse an event that puts a body back on its surface, but leaves it its speed."""
    held, free = (now.chain(mode, index)[1] for mode in (now.mode, now.mode.changed({index: 0.0})))
    if abs(held) > abs(free) / 2:
        raise Trouble(
            "switching",
            f"the event {jump.event.name!r} puts the body back on its surface, but leaves it "
            "moving inwards. Set the velocity too, as in then={x.diff(t): 0}",
        )


def _require_a_limit(now: Instant, jump: Transition) -> None:
    """Refuse to rest if each of the endless bounces that remain would still change the motion."""
    mode, model, step = now.mode, now.model, now.glance / 10
    t, count = now.t + step, len(model.names)
    soon = mode.at_rest(t, now.ahead(mode, step))
    after = jump.tried(mode.settings, t, soon)
    rates = [model.derivative(mode.settings, t, state)[:count] for state in (soon, after)]
    for row, name in enumerate(model.names if rates[0] != rates[1] else ()):  # A count is harmless.
        is_changed = abs(after[row] - soon[row]) > 1e-7 * (now.problem.sizes[row] + abs(soon[row]))
        if is_changed and model.kinds[row] != Kind.POSITION:
            raise Trouble(
                "switching",
                f"the bounces of the event {jump.event.name!r} have died away, but each of them "
                f"still changes {name}, so they have no limit that can be followed. Make that "
                "change proportional to the speed of impact, or go to another phase",
            )


def _push(
    jump: Transition, normal: Compiled, outside: float, sizes: Sequence[float],
    settings: list[float], t: float, y: list[float],
) -> list[float]:  # fmt: skip
    """Return how an event answers a small speed into a surface, for each unit of that speed.

    For a contact of order 1, the depth takes the place of the speed.
    """
    outwards = [outside * slope for slope in normal(settings, t, y)]
    allowed = jump.source.constraints.allowed_part(settings, t, y, outwards)
    gain = sum(map(mul, outwards, allowed))
    inwards = [-part / gain for part in allowed]
    size = max(sizes[row] + abs(y[row]) for row, part in enumerate(inwards) if part)
    probe = _PROBE * size / math.hypot(*inwards)
    hits = ([a + n * probe * b for a, b in zip(y, inwards, strict=True)] for n in range(3))
    answers = [jump.tried(settings, t, hit) for hit in hits]
    # The slope of a parabola through the three answers, less the speed that was put in.
    return [
        (4 * (once - still) - (twice - still)) / (2 * probe) - part
        for part, still, once, twice in zip(inwards, *answers, strict=True)
    ]
