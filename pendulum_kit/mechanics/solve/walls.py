"""Events that are walls: those whose `then` stops or reverses any motion into their surface.

A wall is never passed. It fires whenever the motion heads into it, and once its bounces have died
away, a steady push takes their place.
"""

import math
from collections.abc import Sequence
from functools import partial
from operator import mul

from ..equations.compiling import Compiled
from ..equations.model import Kind, Model
from ..equations.transition import Transition
from .instant import Instant
from .limits import Trouble
from .mode import Hold

_PROBE = 1e-4  # of the state's size. With less, rounding makes the push too rough on a curve.


def as_wall(
    now: Instant,
    event: int,
    transition: Transition,
    index: int,
    inside: float,
    sizes: Sequence[float],
) -> Hold | None:
    """Return the contact that an event would make on a switch's surface, if it is a wall there."""
    model, t, y, mode = now.model, now.t, now.y, now.mode.changed({index: inside})
    if not model.chain(index):
        return None
    jump, chain = model.compiled(transition.at_any_speed), now.chain(mode, index)
    for order in range(len(chain) - 1, 0, -1):
        normal = model.normal(index, order)
        push = partial(_push, model, normal, jump, -inside, sizes)
        try:
            gain = -inside * sum(map(mul, normal(mode.settings, t, y), push(mode.settings, t, y)))
        except ZeroDivisionError:  # Nothing that the event could change moves across the surface.
            continue
        if gain > 0.999:
            after = _padded(jump(mode.settings, t, y), y)
            speed = mode.chain(index, t, after, mode.derivative(t, after))[1]
            if order == 2:
                is_stopped = speed * inside <= 1e-6 * abs(chain[1]) or now.is_spent(
                    index, speed, chain[2]
                )
            else:  # A ratchet or a cap puts the state back, and the same drive brings it in again.
                is_stopped = (
                    math.isclose(speed, chain[1], rel_tol=1e-6)
                    and now.truths({index: inside})[event]
                )
            if is_stopped:
                sides = (
                    mode.sides
                    if now.truths({index: inside})[event]
                    else mode.changed({index: 0.0}).sides
                )
                return Hold(order, False, push, -inside, event, tuple(sides))
    return None


def require_a_limit(
    now: Instant, index: int, transition: Transition, step: float, sizes: Sequence[float]
) -> None:
    """Refuse to rest if each of the endless bounces that remain would still change the motion."""
    mode, t, model, hold = now.mode, now.t, now.model, now.mode.holds[index]
    assert hold.push
    normal = model.normal(index, hold.order)(mode.settings, t, now.y)
    if abs(sum(map(mul, normal, hold.push(mode.settings, t, now.y)))) < 1.001:
        return  # It does not bounce at all.
    moved = zip(now.y, mode.derivative(t, now.y), strict=True)
    soon = mode.at_rest(t + step, [value + step * rate for value, rate in moved])
    after = _padded(model.compiled(transition.at_any_speed)(mode.settings, t + step, soon), soon)
    count = len(model.names)
    rates = [model.derivative(mode.settings, t + step, state)[:count] for state in (soon, after)]
    for row, name in enumerate(model.names if rates[0] != rates[1] else ()):  # A count is harmless.
        is_changed = abs(after[row] - soon[row]) > 1e-7 * (sizes[row] + abs(soon[row]))
        if is_changed and model.kinds[row] != Kind.POSITION:
            raise Trouble(
                "switching",
                f"the bounces of the event {model.events[hold.event].name!r} have died away, but "
                f"each of them still changes {name}, so they have no limit that can be followed. "
                "Make that change proportional to the speed of impact, or go to another phase "
                "when the bounces are small",
            )


def _push(
    model: Model, normal: Compiled, jump: Compiled, outside: float, sizes: Sequence[float],
    settings: list[float], t: float, y: list[float],
) -> list[float]:  # fmt: skip
    """Return how `jump` answers a small speed into a surface, for each unit of that speed.

    For a contact of order 1, the depth takes the place of the speed.
    """
    outwards = [outside * slope for slope in normal(settings, t, y)]
    allowed = model.constraints.allowed_part(settings, t, y, outwards)
    gain = sum(map(mul, outwards, allowed))
    inwards = [-part / gain for part in allowed]
    size = max(sizes[row] + abs(y[row]) for row, part in enumerate(inwards) if part)
    probe = _PROBE * size / math.hypot(*inwards)
    hits = ([a + n * probe * b for a, b in zip(y, inwards, strict=True)] for n in range(3))
    answers = [_padded(jump(settings, t, hit), y) for hit in hits]
    # The slope of a parabola through the three answers, less the speed that was put in.
    return [
        (4 * (once - still) - (twice - still)) / (2 * probe) - part
        for part, still, once, twice in zip(inwards, *answers, strict=True)
    ]


def _padded(state: list[float], y: list[float]) -> list[float]:
    return state + y[len(state) :]
