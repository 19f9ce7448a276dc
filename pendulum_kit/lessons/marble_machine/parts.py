"""The parts of one machine: their names, and what stands in each pendulum's way."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from .rail import RADIUS, Rail
from .stages import THICKNESS, Custom, Pendulum, Plate, Stage

GRAZE = 1e-4  # m, by which a bob may overlap another part


class Parts:
    """A rail and its stages. `names` gives each stage a name that no other has."""

    def __init__(self, rail: Rail, stages: Sequence[Stage]) -> None:
        if not isinstance(stages, Sequence) or not all(isinstance(s, Stage) for s in stages):
            raise ValueError("stages must be a list of Plate, Pendulum, Bell and Custom stages")
        self.rail, self.stages = rail, list(dict.fromkeys(stages))
        self.plates = [stage for stage in self.stages if isinstance(stage, Plate)]
        self.bobs = [stage for stage in self.stages if isinstance(stage, Pendulum)]
        self.customs = [stage for stage in self.stages if isinstance(stage, Custom)]
        self.names = {stage: self._own_name(stage) for stage in self.stages}

        # Each fixed part has a name, points along it, and half its thickness.
        self._fixed = [("rail", rail.surface(rail.every_2_mm), 0.0)]
        for plate in self.plates:
            along = np.linspace(-0.5, 0.5, 200) * plate.length * np.exp(1j * plate.tilt)
            self._fixed.append((self.names[plate], plate.x + 1j * plate.y + along, THICKNESS / 2))
        self._refuse_overlaps()
        self.limits = {bob: self._free_swing(bob) for bob in self.bobs}

    def _own_name(self, stage: Stage) -> str:
        alike = [other for other in self.stages if other.name == stage.name]
        place = alike.index(stage) + 1
        ending = {1: "st", 2: "nd", 3: "rd"}.get(place % 20, "th")
        return f"{place}{ending} {stage.name}" if len(alike) > 1 else stage.name

    def _refuse_overlaps(self) -> None:
        bobs = [(self.names[bob], bob.place(0), bob.radius) for bob in self.bobs]
        marble = ("marble", self.rail.point(self.rail.release), RADIUS)
        pairs = [(*pair, 1e-12) for pair in combinations([*bobs, marble], 2)]
        pairs += [(bob, fixed, GRAZE) for bob in bobs for fixed in self._fixed]
        pairs += [(marble, plate, GRAZE) for plate in self._fixed[1:]]
        for (a, here, size), (b, there, other), allowed in pairs:
            if np.abs(here - there).min() < size + other - allowed:
                raise ValueError(f"The {a} and the {b} overlap at the start. Move them apart.")

    def _free_swing(self, bob: Pendulum) -> list[tuple[float, str]]:
        """Return how far a bob can swing backwards and forwards, and what is then in its way."""
        limits = [(-np.inf, ""), (np.inf, "")]
        for name, points, reach in self._fixed:
            if (angles := bob.angles_of_contact(points, reach - GRAZE) % (2 * np.pi)).size:
                back, ahead = (angles.max() - 2 * np.pi, name), (angles.min(), name)
                limits = [max(limits[0], back), min(limits[1], ahead)]
        return limits
