"""How near the marble is to the rail and to a plate, as quick functions of plain numbers.

Places are complex numbers, x + iy. The solver calls these at every step, and passes the rail as
the numbers that `rail_of` takes. A gap is negative once the marble is in the way of something.
"""

import cmath
import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from pendulum_kit.lessons.marble_machine.rail import RADIUS, Piece, Rail
from pendulum_kit.lessons.marble_machine.stages import TOUCHING, plate_offset

_SLACK = 1e-6  # m that the marble must sink into the rail, so that it cannot land as it takes off
_FAR = 0.2  # m from the rail, beyond which a rough gap will do


@lru_cache(maxsize=8)
def rail_of(h: float, alpha: float, *sizes: float) -> Rail:
    return Rail(h=h, alpha=alpha, pieces=list(map(Piece, sizes[::2], sizes[1::2])))


class Nearest(NamedTuple):
    """The gap to a part of the rail, its name, and s there if the marble can land on it."""

    gap: float
    part: str
    s: float = math.nan


def _parts(rail: Rail, place: complex, s_left: float) -> Iterator[Nearest]:
    # A loop closes round a marble that falls in it. Whatever seems to cross it passes to one side.
    own = [
        piece for piece in rail.placed if piece.is_loop and abs(s_left - piece.middle) < piece.half
    ]
    for piece in own or rail.placed:
        local = (place - piece.centre) / piece.tangent
        along, height = local.real, local.imag
        if piece.kappa:
            radial = 1 + 1j * piece.kappa * local  # from the centre of the arc, in radii
            along, height = cmath.phase(radial) / piece.kappa, (1 - abs(radial)) / piece.kappa
        gap = abs(height + RADIUS) - RADIUS + _SLACK
        if piece.is_loop and not own:  # The marble rolls past a loop's foot, on its way in and out.
            at_foot = math.copysign(1, piece.kappa) * (local.imag - 2 / piece.kappa) + RADIUS
            yield Nearest(max(gap, at_foot), "side of the loop")
        elif own or abs(along) <= piece.half:
            is_on_top = height > -RADIUS
            yield (
                Nearest(gap, "top", piece.middle + along)
                if is_on_top
                else Nearest(gap, "underside of the rail")
            )
    for end in [] if own else rail.ends:
        yield Nearest(abs(place - end) - RADIUS + 2 * _SLACK, "end of the rail")


@lru_cache(maxsize=4)
def nearest(x: float, y: float, s_left: float, *numbers: float) -> Nearest:
    """Return the nearest part of the rail to a marble that left it at `s_left`."""
    rail = rail_of(*numbers)
    if x - rail.right > _FAR:
        return Nearest(x - rail.right - 3 * RADIUS, "end of the rail")
    return min(_parts(rail, complex(x, y), s_left))


def can_land(*arguments: float) -> float:
    """Return -1 if the marble is about to hit a part that it cannot roll on, or else 1."""
    gap, part, _ = nearest(*arguments)
    return -1 if gap < 1e-3 and part != "top" else 1


def penetration(*geometry: float) -> float:
    return TOUCHING - abs(plate_offset(*geometry))


def plate_actions(law: Callable[..., list[float]]) -> list[Callable[..., float]]:
    """Return three functions, for a plate's Fx, its Fy and its loss of power."""

    @lru_cache(maxsize=4)  # The solver asks for all three in a row.
    def action(vx: float, vy: float, c: float, d: float, n: float, *geometry: float) -> Any:
        offset = plate_offset(*geometry)
        if (p := TOUCHING - abs(offset)) <= 0:
            return 0.0, 0.0, 0.0
        normal = offset / abs(offset)
        pdot = -vx * normal.real - vy * normal.imag
        push, spring = law(p, pdot, c, d, n)
        return push * normal.real, push * normal.imag, (push - spring) * pdot

    parts = [lambda *where, i=i: action(*where)[i] for i in range(3)]
    for part in parts:
        vars(part)["is_watched"] = True  # An event finds each contact, so the steps may be long.
    return list(parts)


def oblique(law: Callable[..., list[float]], m1: float, m2: float, *collision: float) -> float:
    """Apply a law of collision. To a blow at an angle to its arc, a bob feels like m / cos²."""
    cos1, cos2, u1, u2, e = collision
    return law(m1 / max(cos1**2, 1e-18), m2 / max(cos2**2, 1e-18), u1, u2, e)[0]
