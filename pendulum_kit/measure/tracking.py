"""Follow a bob of one plain colour through a video that was filmed from a fixed camera.

The bob is the round patch of that colour, and its position is the patch's centre. Blur moves
neither the centre nor, until it is severe, the area. A patch of another area is the bob partly
hidden or touching something like it, and that frame is left as a gap.
"""

import math
from collections import deque
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
import scipy  # which loads its slow ndimage only when a video is tracked

from pendulum_kit import checks

from .measurement import Measurement
from .video import Frame, Video

_WEIGHTS = np.array([0.5, 1, 1], np.float32)[:, None, None]  # Shade mostly changes brightness.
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


def follow(
    path: str | Path, x: float, y: float, first: int, progress: Callable[[float], None]
) -> Track:
    """Track the bob at pixel (x, y) of frame `first`, and report the share of the video done."""
    with Video(path) as video:
        frames = video.frames(first)
        frame = next(frames)
        picture, bob = frame.picture(), _Bob(frame, x, y)
        rows = [bob.latest]
        for frame in frames:
            rows.append((frame.t, *bob.find(frame)))
            progress(frame.t / video.duration if video.duration else 0)
    if len(rows) == 1:
        raise ValueError(f"{path} has nothing after frame {first}, so there is nothing to follow.")
    return Track(np.array(rows), picture, video.damaged, bob.radius)


class _Patch(NamedTuple):
    x: float
    y: float
    area: float


class _Bob:
    """What the bob looks like, and where it has lately been."""

    def __init__(self, frame: Frame, x: float, y: float) -> None:
        x, y = checks.number("x", x), checks.number("y", y)
        if not (-0.5 < x < frame.width - 0.5 and -0.5 < y < frame.height - 0.5):
            raise ValueError(
                f"The point x={x:g}, y={y:g} is outside the picture, which is {frame.width} "
                f"pixels wide and {frame.height} high, counted from 0 at the top left."
            )
        self._colour, self._contrast, area = _appearance(frame, x, y)
        self.radius = math.sqrt(area / math.pi)
        self._step = max(2 * int(self.radius / 10), 1)  # A large bob needs only some pixels.
        patches = self._patches(frame, x, y, math.inf, (area / 2, area * 2))
        start = min(patches, key=lambda p: math.hypot(p.x - x, p.y - y), default=None)
        if start is None or math.hypot(start.x - x, start.y - y) > 2 * self.radius:
            raise _no_bob(x, y)
        self._areas = deque([start.area], maxlen=30)
        self._lookalikes = [patch for patch in patches if patch is not start]
        self.latest = frame.t, start.x, start.y
        self._velocity = 0.0, 0.0
        self._seen = True

    def find(self, frame: Frame) -> tuple[float, float]:
        """Return the bob's position in the next frame, or NaNs."""
        t, x, y = self.latest
        elapsed, area = frame.t - t, median(self._areas)
        areas = _AREAS[0] * area, _AREAS[1] * area
        found = []
        if self._seen:
            dx, dy = (speed * elapsed for speed in self._velocity)
            reach = 3 * self.radius + math.hypot(dx, dy) / 2
            found = self._moving(self._patches(frame, x + dx, y + dy, reach, areas))
        if len(found) != 1:
            found = self._search(frame, areas)
        if len(found) != 1:
            self._seen = False
            return math.nan, math.nan
        (patch,) = found
        if self._seen and elapsed > 0:
            self._velocity = (patch.x - x) / elapsed, (patch.y - y) / elapsed
        else:
            self._velocity = 0.0, 0.0
        self.latest, self._seen = (frame.t, patch.x, patch.y), True
        self._areas.append(patch.area)
        return patch.x, patch.y

    def _search(self, frame: Frame, areas: tuple[float, float]) -> list[_Patch]:
        """Look everywhere, unless something like the bob has moved and could be taken for it."""
        patches = self._patches(frame, 0, 0, math.inf, (areas[0] / 4, areas[1] * 4))
        twins = [p for p in self._lookalikes if areas[0] <= p.area <= areas[1]]
        if not all(any(self._same_place(twin, p) for p in patches) for twin in twins):
            return []
        return self._moving([p for p in patches if areas[0] <= p.area <= areas[1]])

    def _moving(self, patches: list[_Patch]) -> list[_Patch]:
        return [p for p in patches if not any(self._same_place(p, q) for q in self._lookalikes)]

    def _same_place(self, one: _Patch, other: _Patch) -> bool:
        return math.hypot(one.x - other.x, one.y - other.y) < self.radius

    def _patches(
        self, frame: Frame, x: float, y: float, reach: float, areas: tuple[float, float]
    ) -> list[_Patch]:
        """Return the whole, roundish patches of the bob's colour and size near a point."""
        step = self._step
        xs, ys = _span(x, reach, frame.width, step), _span(y, reach, frame.height, step)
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
            inside = labels[rows, columns] == label
            area = int(np.count_nonzero(inside)) * step**2
            if areas[0] <= area <= areas[1]:
                # Pixels at the edge count for part, which finds the centre to less than a pixel.
                weights = (likeness[rows, columns][inside] - _ALIKE).clip(max=0.2)
                across, down, stretch = _moments(inside, weights)
                if stretch < _LONGEST:
                    centre = xs[columns.start] + step * across, ys[rows.start] + step * down
                    patches.append(_Patch(*centre, area))
        return patches


def _appearance(frame: Frame, x: float, y: float) -> tuple[np.ndarray, float, int]:
    """Return the colour of the patch at a point, its contrast with what is around, and its area."""
    reach = min(frame.width, frame.height) / 5
    xs, ys = _span(x, reach, frame.width, 1), _span(y, reach, frame.height, 1)
    colours = frame.colours(xs, ys)
    background = np.median(colours, axis=(1, 2))
    clicked = np.zeros(colours.shape[1:], bool)
    clicked[round(y) - ys.start, round(x) - xs.start] = True
    patch = scipy.ndimage.binary_dilation(clicked)
    for _ in range(3):  # The first guess may be the colour of a highlight, or of the edge.
        colour = np.median(colours[:, patch], axis=1)
        contrast = _distance(background[:, None, None], colour).item()
        if contrast < _LEAST_CONTRAST:
            raise _no_bob(x, y)
        alike = scipy.ndimage.binary_opening(_distance(colours, colour) < contrast / 2)
        patch = scipy.ndimage.binary_propagation(alike & patch, mask=alike)
        if patch.sum() < _LEAST_AREA:
            raise _no_bob(x, y)
    return colour, contrast, int(patch.sum())


def _no_bob(x: float, y: float) -> ValueError:
    return ValueError(
        f"No bob stands out at x={x:g}, y={y:g}. Pick the middle of it, in a frame where it is "
        "clear of your hand. It must be of one colour, unlike its background, and at least "
        "5 pixels across."
    )


def _span(centre: float, reach: float, size: int, step: int) -> range:
    """Return the pixels within reach, on a grid that is the same in every frame."""
    grid = max(step, 2)
    start = int(max(centre - reach, 0)) // grid * grid
    return range(start, int(min(centre + reach + 1, size)), step)


def _distance(colours: np.ndarray, colour: np.ndarray) -> np.ndarray:
    difference = (colours - colour[:, None, None]) * _WEIGHTS
    return np.sqrt(np.einsum("ijk,ijk->jk", difference, difference))


def _moments(inside: np.ndarray, weights: np.ndarray) -> tuple[float, float, float]:
    """Return a patch's centre as column and row, and its length over its width."""
    places = np.array(inside.nonzero())
    weights = weights / weights.sum()
    centre = places @ weights
    offsets = places - centre[:, None]
    narrow, wide = np.linalg.eigvalsh((offsets * weights) @ offsets.T)
    return centre[1], centre[0], math.sqrt(wide / max(narrow, 1e-9))
