"""Masses and vectors, whose size in the picture depends on the size of the picture."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from pendulum_kit.scene.bounds import Range, extremes, finite_range
from pendulum_kit.scene.drawing import Mark, Track, is_spatial, label_marks
from pendulum_kit.scene.shape import Shape

# These lengths are shares of the picture's size.
_KILOGRAM_RADIUS = 0.03
_HEAVIEST_RADIUS = (0.012, 0.08)  # All the masses are scaled together to keep within this.
_USUAL_ARROW = 1 / 3


@dataclass
class Sizes:
    """The scales of one picture. A ghost is given those of its scene as ``like``."""

    marks: list[Mark]
    shapes: list[Shape]
    t: np.ndarray
    limits: list[Range | None]
    like: "Sizes | None"

    @cached_property
    def picture(self) -> float:
        """The greatest extent of the marks and the shapes along any axis, in metres."""
        if self.like:
            return self.like.picture
        bodies = [shape.vertices(self.t[0]).T for shape in self.shapes]
        extents = []
        for axis, limits in enumerate([*self.limits, None]):
            marks = [mark for mark in self.marks if axis < 2 or is_spatial(mark)]
            tracks = chain(extremes(marks, axis), (body[axis] for body in bodies))
            low, high = limits or finite_range(tracks) or (0, 0)
            extents.append(high - low)
        return max(extents) or 1.0

    @cached_property
    def _kilogram_radius(self) -> float:
        if self.like:
            return self.like._kilogram_radius
        masses = finite_range(mark["mass"] for mark in self.marks if mark["kind"] == "mass")
        heaviest = np.cbrt(masses[1] if masses else 1) or 1
        return self.picture * np.clip(_KILOGRAM_RADIUS * heaviest, *_HEAVIEST_RADIUS) / heaviest

    @cached_property
    def _usual(self) -> dict[str, float]:
        return _usual_lengths(self.marks, self.t) | (self.like._usual if self.like else {})

    def applied(self, marks: list[Mark], *, for_frame: bool = False) -> Iterator[Mark]:
        """Yield the marks, with each mass as a disc and each vector as an arrow.

        The frame makes room for an arrow of the usual length, but not for a longer one.
        """
        for mark in marks:
            match mark:
                case {"kind": "mass", "at": at, "color": color, "label": label}:
                    radius = self._kilogram_radius * np.cbrt(mark["mass"])
                    disc = {"at": at, "radius": radius, "pixels": 2.5, "name": label or "mass"}
                    yield {"kind": "disc", "color": color, **disc}
                    yield from label_marks(label, at, [0.8 * radius, 0.6 * radius], color)
                case {"kind": "vector", "at": at, "color": color, "label": label}:
                    usual, length = self._usual[mark["unit"]] or 1, _length(mark)
                    divisor = np.fmax(usual, length) if for_frame else usual
                    # In 3D an arrow must reach out of the solid that it starts in.
                    scale = (
                        self.picture
                        * _USUAL_ARROW
                        * (2 if self.shapes and len(at) == 3 else 1)
                        / divisor
                    )
                    shift = [scale * part for part in mark["vector"]]
                    yield {"kind": "arrow", "color": color, "at": at, "shift": shift}
                    if not np.all(seen := length > usual / 200):  # No label on an unseen arrow.
                        shift = [np.where(seen, part, np.nan * self.t) for part in shift]
                    yield from label_marks(label, at, shift, color)
                case _:
                    yield mark


def _usual_lengths(marks: list[Mark], t: np.ndarray) -> dict[str, float]:
    """Return, for each unit, the greatest length that a vector keeps for a tenth of the time.

    A brief spike then does not shrink the other arrows. The 3D view makes room for every arrow,
    so there it is the peak that counts.
    """
    instants = np.searchsorted(t, np.linspace(t[0], t[-1], 50)).clip(max=len(t) - 1)
    found: dict[str, np.ndarray] = {}
    for mark in (mark for mark in marks if mark["kind"] == "vector"):
        lengths = np.where(np.isfinite(length := _length(mark)), length, 0 * t)
        usual = lengths.max() if is_spatial(mark) else np.sort(lengths[instants])[-5]
        found[mark["unit"]] = np.maximum(found.get(mark["unit"], 0), (usual, lengths.max()))
    return {unit: usual or peak for unit, (usual, peak) in found.items()}


def _length(mark: Mark) -> Track:
    return np.sqrt(sum(part**2 for part in mark["vector"]))
