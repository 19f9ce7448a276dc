"""The parts of one machine: their names, what can reach what, and the results of each impact.

Places are complex numbers, x + iy, and a stage's number is its place in the list. The equations
call the public methods of `Parts` through `asker`, so that a slider needs no new equations.
"""

import cmath
from collections.abc import Callable, Sequence
from itertools import combinations, count
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from pendulum_kit import checks

from .laws import Laws
from .rail import RADIUS, Rail
from .stages import REACH, THICKNESS, Pendulum, Plate, Stage

_BY_NUMBER: WeakValueDictionary[float, "Parts"] = WeakValueDictionary()
_NUMBERS = count()
_GRAZE = 1e-4  # m, by which a bob may overlap a fixed part


class Parts:
    """A rail and its stages. `names` gives each stage a name that no other has."""

    def __init__(
        self, laws: Laws, rail: Rail, stages: Sequence[Stage], m: float, k: float, g: float
    ) -> None:
        if not isinstance(stages, Sequence) or not all(isinstance(s, Stage) for s in stages):
            raise ValueError("stages must be a list of Plate, Pendulum, Bell and Custom stages")
        self.laws, self.rail, self.stages = laws, rail, list(dict.fromkeys(stages))
        self.plates = {j: s for j, s in enumerate(self.stages) if isinstance(s, Plate)}
        self.bobs = {j: s for j, s in enumerate(self.stages) if isinstance(s, Pendulum)}
        self.names = {stage: self._own_name(stage) for stage in self.stages}
        self.m, self.k = checks.positive("m", m, "mass in kg"), checks.between(0, 1, "k", k)
        self.g = checks.positive("g", g, "acceleration in m/s²")
        self.contact: Any = laws.contact if self.plates else None
        self._collision: Any = laws.collision if self.bobs else None
        self.number = next(_NUMBERS)
        _BY_NUMBER[self.number] = self

        # Each fixed part has a name, points along it, and half its thickness.
        self._fixed = [("rail", rail.surface(rail.every_2_mm), 0.0)]
        for plate in self.plates.values():
            along = np.linspace(-0.5, 0.5, 200) * plate.length * np.exp(1j * plate.tilt)
            self._fixed.append((self.names[plate], plate.x + 1j * plate.y + along, THICKNESS / 2))
        self._refuse_overlaps()
        self.limits = {bob: self._free_swing(bob) for bob in self.bobs.values()}
        path = rail.point(np.arange(0, rail.length + 2 * RADIUS, 0.01))  # and round its tip
        near = [j for j, plate in self.plates.items() if plate.penetration(path).max() > -0.01]
        near += [j for j, bob in self.bobs.items() if bob.angles_of_contact(path, 0.04).size]
        self.beside_rail = tuple(near)  # the stages that a rolling marble could touch

    def _own_name(self, stage: Stage) -> str:
        alike = [other for other in self.stages if other.name == stage.name]
        place = alike.index(stage) + 1
        ending = {1: "st", 2: "nd", 3: "rd"}.get(place % 20, "th")
        return f"{place}{ending} {stage.name}" if len(alike) > 1 else stage.name

    def _refuse_overlaps(self) -> None:
        bobs = [(self.names[bob], bob.place(0), bob.radius) for bob in self.bobs.values()]
        marble = ("marble", self.rail.point(self.rail.release), RADIUS)
        pairs = [(*pair, 1e-12) for pair in combinations([*bobs, marble], 2)]
        pairs += [(bob, fixed, _GRAZE) for bob in bobs for fixed in self._fixed]
        pairs += [(marble, plate, _GRAZE) for plate in self._fixed[1:]]
        for (a, here, size), (b, there, other), allowed in pairs:
            if np.abs(here - there).min() < size + other - allowed:
                raise ValueError(f"The {a} and the {b} overlap at the start. Move them apart.")

    def _free_swing(self, bob: Pendulum) -> list[tuple[float, str]]:
        """Return how far a bob can swing backwards and forwards, and what is then in its way."""
        limits = [(-1e3, ""), (1e3, "")]
        for name, points, reach in self._fixed:
            if (angles := bob.angles_of_contact(points, reach - _GRAZE) % (2 * np.pi)).size:
                back, ahead = (angles.max() - 2 * np.pi, name), (angles.min(), name)
                limits = [max(limits[0], back), min(limits[1], ahead)]
        return limits

    def place_on_rail(self, s: float) -> tuple[float, float]:
        """Return x and y from the rail's shape, free of the solver's small errors."""
        return (place := self.rail.point(s)).real, place.imag

    def gap_to_rail(self, x: float, y: float, s_left: float) -> tuple[float, float]:
        """Return the gap, and -1 if the marble is about to hit a part that it cannot roll on."""
        gap, part, _ = self.rail.nearest(complex(x, y), s_left)
        return gap, -1 if gap < 1e-3 and part != "top" else 1

    def custom_force(self, j: float, *state: float) -> tuple[float, float]:
        return self.stages[int(j)].push(*state)  # type: ignore[union-attr]

    def penetration(self, j: float, x: float, y: float) -> tuple[float]:
        return (self.plates[int(j)].penetration(complex(x, y)),)

    def plate_force(self, x: float, y: float, vx: float, vy: float) -> tuple[float, float, float]:
        """Return the plates' Fx and Fy, and the power that they dissipate."""
        force, power = 0j, 0.0
        for plate in self.plates.values():
            if (p := REACH - abs(offset := plate.offset(complex(x, y)))) > 0:
                normal = offset / abs(offset)
                pdot = -(complex(vx, vy) / normal).real
                push, spring, _ = self.contact(p, pdot, plate.c, plate.d, plate.n)
                force, power = force + push * normal, power + (push - spring) * pdot
        return force.real, force.imag, power

    def landing(self, *flying: float) -> tuple[float, ...]:
        """Return the state on the rail, once the marble has gripped it without a bounce."""
        x, y, vx, vy, spin, s_left, lost = flying
        s = self.rail.nearest(complex(x, y), s_left).s
        phi, place = self.rail.slope(s), self.rail.point(s)
        # It keeps its angular momentum about the point of contact.
        velocity = complex(vx, vy) / cmath.rect(1, phi)  # along the rail, and away from it
        slip, share = velocity.real - RADIUS * spin, self.k / (1 + self.k)
        lost += self.m * ((velocity.imag**2 + share * slip**2) / 2 + self.g * (y - place.imag))
        return s, phi, place.real, place.imag, velocity.real - share * slip, lost, 0

    def strike(self, lost: float, *bodies: float) -> tuple[float, ...]:
        """Return the energy lost so far, the struck bob's new rate, and the other body's.

        `bodies` is that bob's number, angle and rate, and then the same for the bob that strikes
        it, or -1 and the marble's x, y, vx and vy.
        """
        j, theta, omega, by, *first = bodies
        bob, arc, other = self.bobs[int(j)], cmath.rect(1, theta), self.bobs.get(int(by))
        way = cmath.rect(1, first[0])  # in which the other body moves, if it is a bob
        place = other.place(first[0]) if other else complex(*first[:2])
        velocity = other.L * first[1] * way if other else complex(*first[2:])
        line = cmath.rect(1, cmath.phase(bob.place(theta) - place))
        # Struck at an angle to its arc, a bob acts as a mass m / cos².
        cos1, cos2 = (way / line).real, (arc / line).real
        m1 = other.m / max(cos1**2, 1e-18) if other else self.m
        u1, u2 = (velocity / line).real, bob.L * omega * cos2
        J, loss = self._collision(m1, bob.m / max(cos2**2, 1e-18), u1, u2, bob.e)
        struck = lost + loss, omega + J * cos2 / (bob.m * bob.L)
        if other:
            return *struck, first[1] - J * cos1 / (other.m * other.L)
        return *struck, (after := velocity - J * line / self.m).real, after.imag


def asker(method: Callable[..., tuple[float, ...]]) -> Callable[..., float]:
    """Return a function of an index among a method's results, a `Parts` number, and arguments."""
    latest: tuple[Any, Any] = None, ()

    def answer(index: float, *question: float) -> float:
        nonlocal latest
        if (known := latest)[0] != question:  # The solver asks for each result in turn.
            latest = known = question, method(_BY_NUMBER[question[0]], *question[1:])
        return known[1][int(index)]

    return answer
