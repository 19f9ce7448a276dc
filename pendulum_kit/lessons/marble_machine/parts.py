"""The parts of one machine: their names, what can reach what, and their forces on the marble.

Places are complex numbers, x + iy, and a stage's number is its place in the list. The equations
call the public methods of `Parts` through `BY_NUMBER`, so that a slider needs no new equations.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, count
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from pendulum_kit.lessons.marble_machine.laws import Laws
from pendulum_kit.lessons.marble_machine.rail import RADIUS, Rail
from pendulum_kit.lessons.marble_machine.stages import THICKNESS, Pendulum, Plate, Stage

BY_NUMBER: WeakValueDictionary[float, "Parts"] = WeakValueDictionary()
_NUMBERS = count()
_GRAZE = 1e-4  # m, by which a bob may overlap a fixed part


class Parts:
    """A rail and its stages. `names` gives each stage a name that no other has."""

    def __init__(self, laws: Laws, rail: Rail, stages: Sequence[Stage]) -> None:
        if not isinstance(stages, Sequence) or not all(isinstance(s, Stage) for s in stages):
            raise ValueError("stages must be a list of Plate, Pendulum, Bell and Custom stages")
        self.laws, self.rail, self.stages = laws, rail, list(dict.fromkeys(stages))
        self.plates = {j: s for j, s in enumerate(self.stages) if isinstance(s, Plate)}
        self.bobs = {j: s for j, s in enumerate(self.stages) if isinstance(s, Pendulum)}
        self.names = {stage: self._own_name(stage) for stage in self.stages}
        self.labels = {s: name * (name != s.name) for s, name in self.names.items()}  # if numbered
        self.contact: Any = laws.contact if self.plates else None
        self.number = next(_NUMBERS)
        BY_NUMBER[self.number] = self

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

    def rail_x(self, s: float) -> float:
        return self.rail.point(s).real

    def rail_y(self, s: float) -> float:
        return self.rail.point(s).imag

    def rail_slope(self, s: float) -> float:
        return self.rail.slope(s)

    def rail_gap(self, x: float, y: float, s_left: float) -> float:
        return self.rail.nearest(complex(x, y), s_left).gap

    def landing_place(self, x: float, y: float, s_left: float) -> float:
        return self.rail.nearest(complex(x, y), s_left).s

    def can_land(self, x: float, y: float, s_left: float) -> float:
        """Return -1 if the marble is about to hit a part that it cannot roll on, or else 1."""
        gap, part, _ = self.rail.nearest(complex(x, y), s_left)
        return -1 if gap < 1e-3 and part != "top" else 1

    def penetration(self, j: float, x: float, y: float) -> float:
        return self.plates[int(j)].penetration(complex(x, y))

    def custom_force(self, j: float, axis: float, *state: float) -> float:
        return self.stages[int(j)].push(*state)[int(axis)]  # type: ignore[union-attr]

    def plate_force(self, index: float, x: float, y: float, vx: float, vy: float) -> float:
        """Return the plates' Fx, their Fy, or the power that they dissipate."""
        return _plate_forces(self, complex(x, y), complex(vx, vy))[int(index)]


@lru_cache(maxsize=4)  # The solver asks for all three in a row.
def _plate_forces(parts: Parts, place: complex, velocity: complex) -> tuple[float, float, float]:
    force, power = 0j, 0.0
    for plate in parts.plates.values():
        if (p := plate.penetration(place)) > 0:
            normal = (offset := plate.offset(place)) / abs(offset)
            pdot = -(velocity / normal).real
            push, spring, _ = parts.contact(p, pdot, plate.c, plate.d, plate.n)
            force, power = force + push * normal, power + (push - spring) * pdot
    return force.real, force.imag, power
