"""Masses and vectors, whose size in the picture depends on the size of the picture.

Their marks have a ``unit``, and a radius or a shift that is not yet in metres.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pendulum_kit.scene.bounds import Mark, Range, reach
from pendulum_kit.scene.drawing import MASS_UNIT, is_spatial
from pendulum_kit.scene.shape import Shape

# These lengths are shares of the picture's size.
_KILOGRAM_RADIUS = 0.03
_HEAVIEST_RADIUS = (0.012, 0.08)  # All the masses are scaled together to keep within this.
_USUAL_ARROW = 1 / 3


@dataclass
class Sizes:
    """The scales of one scene, which its ghosts share."""

    marks: list[Mark]
    shapes: list[Shape]
    start: float  # s
    limits: tuple[Range | None, ...]
    usual: dict[str, float]  # See `usual_lengths`.

    @cached_property
    def picture(self) -> float:
        """The greatest extent of the marks and the shapes along any axis, in metres."""
        bodies = [shape.vertices(self.start).T for shape in self.shapes]
        extents = []
        for axis, limits in enumerate([*self.limits, None]):
            marks = [mark for mark in self.marks if axis < 2 or is_spatial(mark)]
            extents.append(np.ptp(limits or reach(marks, axis, *(b[axis] for b in bodies)) or 0))
        return max(extents) or 1.0

    def applied(self, given: Mark, t: np.ndarray, *, for_frame: bool = False) -> Mark:
        """Return a mark in metres. The frame has room for an arrow of the usual length at most."""
        if "unit" not in given:
            return given
        mark = dict(given)
        usual = self.usual[unit := mark.pop("unit")] or 1
        if unit == MASS_UNIT:
            share = np.clip(_KILOGRAM_RADIUS * usual, *_HEAVIEST_RADIUS)
        else:  # In 3D an arrow must reach out of the solid that it starts in.
            share = _USUAL_ARROW * (2 if self.shapes and is_spatial(mark) else 1)
        length = _length(mark)
        scale = self.picture * share / (np.fmax(usual, length) if for_frame else usual)
        if mark["kind"] == "disc":
            return mark | {"radius": scale * length}
        if mark["kind"] == "text" and unit != MASS_UNIT and not np.all(length > usual / 200):
            scale = np.where(length > usual / 200, scale, np.nan * t)  # Its arrow is unseen.
        return mark | {"shift": [scale * part for part in mark["shift"]]}


def usual_lengths(marks: list[Mark], t: np.ndarray) -> dict[str, float]:
    """Return, for each unit, the greatest length that a vector keeps for a tenth of the time.

    A brief spike then does not shrink the other arrows. For masses it is the peak that counts,
    and so it is in the 3D view, which makes room for every arrow.
    """
    found: dict[str, np.ndarray] = {}
    for mark in (mark for mark in marks if "unit" in mark and mark["kind"] != "text"):
        instants = np.searchsorted(t, np.linspace(t[0], t[-1], 50)).clip(max=len(t) - 1)
        lengths = np.where(np.isfinite(length := _length(mark)), length, 0 * t)
        by_peak = is_spatial(mark) or mark["unit"] == MASS_UNIT
        usual = lengths.max() if by_peak else np.sort(lengths[instants])[-5]
        found[mark["unit"]] = np.maximum(found.get(mark["unit"], 0), (usual, lengths.max()))
    return {unit: usual or peak for unit, (usual, peak) in found.items()}


def _length(mark: Mark) -> np.ndarray:
    return mark["radius"] if "radius" in mark else np.sqrt(sum(part**2 for part in mark["shift"]))
