"""Follow a bob of one plain colour through a video that was filmed from a fixed camera.

The bob is the round patch of that colour, and its position is the patch's centre. Blur moves
neither the centre nor, until it is severe, the area. A patch of another area is the bob partly
hidden or touching something like it, and that frame is left as a gap.
"""

import math
from collections import deque
from statistics import median
from typing import Any, NamedTuple

import numpy as np
import scipy  # which loads its slow ndimage only when a video is tracked

from pendulum_kit import checks

from .measurement import Measurement
from .video import Frame

_WEIGHTS = np.array([0.5, 1, 1], np.float32)  # Shade mostly changes brightness.
_LEAST_CONTRAST = 12  # of 255, weighted
_LEAST_AREA = 12  # pixels
_ALIKE = 0.4  # How far from the background's colour to the bob's a pixel must be, to count as bob.
_AREAS = (0.75, 1.6)  # The range of a patch's area, as a multiple of the bob's in recent frames.
_LONGEST = 4  # The most that blur may stretch the bob, as its length over its width.


class Track(Measurement):
    """The columns `t` in seconds, and `x` and `y` in pixels with y down.

    `lost` lists the first and last time of each stretch without the bob, `picture` is the first
    frame, and `summary` says in words how the tracking went. `is_complete` if nothing went wrong.
    """

    def __init__(self, rows: np.ndarray, picture: np.ndarray, damaged: bool, radius: float) -> None:
        # Some formats hand out their times in the order of decoding, and not of showing.
        super().__init__(["t", "x", "y"], [np.sort(rows[:, 0]), *rows.T[1:]], ["s", "px", "px"])
        self.picture = picture
        is_still = np.nanmax(np.abs(rows[:, 1:] - rows[0, 1:])) < radius / 2
        t, missing = self.t, np.isnan(self["x"])
        stretches = scipy.ndimage.find_objects(scipy.ndimage.label(missing)[0])
        self.lost = [(float(t[part][0]), float(t[part][-1])) for part in stretches]
        self.summary = f"Found the bob in {(~missing).sum()} of {len(t)} frames."
        if self.lost:
            spans = [f"{a:.2f} s" if a == b else f"{a:.2f} to {b:.2f} s" for a, b in self.lost]
            more = f", and {len(spans) - 6} more times" if len(spans) > 6 else ""
            self.summary += f" Lost it, and left a gap, at {', '.join(spans[:6])}{more}."
        if missing.mean() > 0.2:
            self.summary += " Bright light and a plain background of another colour would help."
        if is_still:
            self.summary = (
                f"The thing at x={rows[0, 1]:.0f}, y={rows[0, 2]:.0f} never moves, so it is "
                "probably not the bob. Pick the bob again."
            )
        self.is_complete = not (self.lost or damaged or is_still)
        if damaged:
            self.summary += f" The file is damaged after {t[-1]:.2f} s."


class _Patch(NamedTuple):
    centre: np.ndarray  # x and y
    area: float


class Bob:
    """The bob at pixel (x, y) of a frame: its looks, and its latest `centre` (NaN if lost)."""

    def __init__(self, frame: Frame, x: float, y: float) -> None:
        x, y = checks.number("x", x), checks.number("y", y)
        if not (-0.5 < x < frame.width - 0.5 and -0.5 < y < frame.height - 0.5):
            raise ValueError(
                f"The point x={x:g}, y={y:g} is outside the picture, which is {frame.width} "
                f"pixels wide and {frame.height} high, counted from 0 at the top left."
            )
        self._colour, self._contrast, area = _appearance(frame, x, y)
        self.radius = math.sqrt(area / math.pi)
        patches = self._patches(frame, (x, y), math.inf, area / 2, area * 2) if area else []
        patches.sort(key=lambda patch: math.dist(patch.centre, (x, y)))
        if not patches or math.dist(patches[0].centre, (x, y)) > 2 * self.radius:
            raise ValueError(
                f"No bob stands out at x={x:g}, y={y:g}. Pick the middle of it, in a frame where "
                "it is clear of your hand. It must be of one colour, unlike its background, and at "
                "least 5 pixels across."
            )
        (self.centre, first_area), *self._lookalikes = patches
        self._time, self._velocity, self._areas = frame.t, np.zeros(2), deque([first_area], 30)

    def find(self, frame: Frame) -> np.ndarray:
        """Return the bob's position in the next frame, or NaNs."""
        elapsed, found = frame.t - self._time, []
        least, most = np.multiply(_AREAS, median(self._areas))
        if np.isfinite(self.centre).all():
            shift = self._velocity * elapsed
            reach = 3 * self.radius + math.hypot(*shift) / 2
            near = self._patches(frame, self.centre + shift, reach, least, most)
            found = self._apart(near, self._lookalikes)
        if len(found) != 1:
            # Look everywhere, unless something like the bob has moved and could be taken for it.
            patches = self._patches(frame, (0, 0), math.inf, least / 4, most * 4)
            moved = self._apart([p for p in self._lookalikes if least <= p.area <= most], patches)
            sized = [p for p in patches if least <= p.area <= most and not moved]
            found = self._apart(sized, self._lookalikes)
        centre = found[0].centre if len(found) == 1 else np.full(2, np.nan)
        if len(found) == 1:
            self._areas.append(found[0].area)
        self._velocity = np.nan_to_num(centre - self.centre) / (elapsed if elapsed > 0 else np.inf)
        self._time, self.centre = frame.t, centre
        return centre

    def _apart(self, patches: list[_Patch], others: list[_Patch]) -> list[_Patch]:
        """Return the patches that are not where any of the others is."""
        centres = [other.centre for other in others]
        return [p for p in patches if all(math.dist(p.centre, c) >= self.radius for c in centres)]

    def _patches(
        self, frame: Frame, point: Any, reach: float, least: float, most: float
    ) -> list[_Patch]:
        """Return the whole, roundish patches of the bob's colour near a point, of such an area."""
        step = max(2 * int(self.radius / 10), 1)  # A large bob needs only some pixels.
        xs, ys = _grid(frame, point, reach, step)
        if min(len(xs), len(ys)) < 3:
            return []
        likeness = 1 - _distance(frame.colours(xs, ys), self._colour) / self._contrast
        # Blurring wipes out the string.
        likeness = scipy.ndimage.uniform_filter(likeness.clip(min=0), 3)
        labels, _ = scipy.ndimage.label(likeness > _ALIKE)
        patches = []
        for label, (rows, columns) in enumerate(scipy.ndimage.find_objects(labels), start=1):
            if 0 in (rows.start, columns.start) or rows.stop == len(ys) or columns.stop == len(xs):
                continue
            down, across = inside = (labels[rows, columns] == label).nonzero()
            if least <= (area := len(down) * step**2) <= most:
                # Pixels at the edge count for part, which finds the centre to less than a pixel.
                weights = (likeness[rows, columns][inside] - _ALIKE).clip(max=0.2)
                places = np.array([xs[columns][across], ys[rows][down]])
                offsets = places.T - (centre := places @ weights / weights.sum(dtype=float))
                narrow, wide = np.linalg.eigvalsh((offsets.T * weights) @ offsets)
                patches += [_Patch(centre, area)] if wide < _LONGEST**2 * narrow else []
        return patches


def _appearance(frame: Frame, x: float, y: float) -> tuple[np.ndarray, float, int]:
    """Return the colour of the patch at a point, its contrast, and its area (0 if it is faint)."""
    xs, ys = _grid(frame, (x, y), min(frame.width, frame.height) / 5, 1)
    colours = frame.colours(xs, ys)
    background = np.median(colours, axis=(1, 2))
    patch = np.hypot(xs - round(x), ys[:, None] - round(y)) <= 1
    for _ in range(3):  # The first guess may be the colour of a highlight, or of the edge.
        colour = np.median(colours[:, patch], axis=1)
        contrast = _distance(background[:, None, None], colour).item()
        alike = scipy.ndimage.binary_opening(_distance(colours, colour) < contrast / 2)
        patch = scipy.ndimage.binary_propagation(alike & patch, mask=alike)
        if contrast < _LEAST_CONTRAST or patch.sum() < _LEAST_AREA:
            return colour, contrast, 0
    return colour, contrast, int(patch.sum())


def _grid(frame: Frame, point: Any, reach: float, step: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the columns and the rows within reach of a point, at every `step` pixels from 0."""
    xs, ys = np.arange(0, frame.width, step), np.arange(0, frame.height, step)
    return xs[abs(xs - point[0]) <= reach + 1], ys[abs(ys - point[1]) <= reach + 1]


def _distance(colours: np.ndarray, colour: np.ndarray) -> np.ndarray:
    difference = colours - colour[:, None, None]
    return np.sqrt(np.einsum("ijk,ijk,i->jk", difference, difference, _WEIGHTS**2))
