"""Marks on a plane: x to the right, y up, angles in radians anticlockwise from +x.

Every coordinate is a *track*: one number, or an array with one number for each time in the scene.
In the scene of a run, a formula can stand for any number. A mark is hidden wherever one of its
tracks is NaN. A mark whose points have three coordinates goes in the 3D view.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pendulum_kit import checks
from pendulum_kit.scene.bounds import Mark, Range, Track, checked_range
from pendulum_kit.scene.colors import checked_color
from pendulum_kit.scene.formulas import Queue, takes_formulas

Point = Sequence[Any] | np.ndarray
Convert = Callable[[float, float], Any]
Handle = tuple[tuple[str, ...], Convert | None]  # the sliders that it sets, and how

MASS_UNIT = "∛kg"  # of the radius of a mass, until the picture's size is known
# A label is pushed off its anchor along its shift; one this short gives only the direction.
_NUDGE = 1e-9
_SIDES = {"centre": (0, 0), "left": (-1, 0), "right": (1, 0), "above": (0, 1), "below": (0, -1)}


def numbers(name: str, value: ArrayLike, count: int | None = None, advice: str = "") -> np.ndarray:
    """Return ``value`` as floats. Given a ``count``, a list of another length gets ``advice``."""
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(
            f"{name} must be numbers, got {value!r:.80}. A scene that has a run, "
            "pk.Scene(run), also takes SymPy formulas, but not names in quotes or conditions"
        ) from None
    if count is not None and array.shape not in ((), (count,)):
        raise ValueError(f"{name} has shape {array.shape}, but {advice.format(count)}")
    return array


def is_spatial(mark: Mark) -> bool:
    """Say whether a mark has three coordinates."""
    return len(mark["points"][0] if "points" in mark else mark.get("at", ())) == 3


def _curve(name: str, x: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, ...]:
    """Return the coordinates of some fixed points; one number serves for all of them."""
    x, y = numbers(f"the x of {name}", x), numbers(f"the y of {name}", y)
    if max(x.ndim, y.ndim) > 1 or (x.ndim and y.ndim and x.shape != y.shape):
        raise ValueError(f"{name} must have as many x as y values, got {x.shape} and {y.shape}")
    return np.broadcast_arrays(np.atleast_1d(x), y)


class Drawing:
    """The marks that a scene and each of its plots can hold, drawn in the order given."""

    _has_3d_view = False
    _y_down = False
    _limits: tuple[Range | None, ...] = (None, None)

    def __init__(self, t: np.ndarray, queue: Queue, handles: list[Handle], **limits: Any) -> None:
        self.t = t
        self._queue = queue
        self._handles = handles
        self._marks: list[Mark] = []
        self._set_limits(**limits)

    @takes_formulas
    def line(
        self,
        *points: Point,
        color: str = "ink",
        width: float = 3,
        dashed: bool = False,
        fill: bool = False,
        label: str = "",
    ) -> None:
        """Join moving points: a rod, a linkage or, with ``fill``, a polygon. Width is in pixels."""
        if len(points) < 2:
            raise ValueError("a line needs at least two points, as in line((0, 0), (x, y))")
        corners = self._points("a line's point", *points)
        self._add("line", color, points=corners, width=width, dashed=dashed, fill=fill)
        if label:
            (x0, y0, *_), (x1, y1, *_) = corners[:2]
            middle = [(a + b) / 2 for a, b in zip(*corners[:2], strict=True)]
            to_the_left = [(y0 - y1) * _NUDGE, (x1 - x0) * _NUDGE]
            self._label(label, middle, to_the_left, color)

    @takes_formulas
    def path(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        color: str = "grey",
        width: float = 1.5,
        dashed: bool = False,
        fill: bool = False,
    ) -> None:
        """Draw a fixed curve through any number of points."""
        x, y = _curve("a path", x, y)
        self._add("path", color, x=x, y=y, width=width, dashed=dashed, fill=fill)

    @takes_formulas
    def markers(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        error: ArrayLike = 0,
        x_error: ArrayLike = 0,
        color: str = "ink",
        size: float = 2.5,
        label: str = "",
    ) -> None:
        """Draw any number of fixed points, such as measurements at their own times.

        Bars reach ``error`` above and below each point, and ``x_error`` to either side. ``size``
        is a radius in pixels, and ``label`` goes in a plot's legend.
        """
        x, y = _curve("the markers", x, y)
        size = checks.positive("size", size, "radius in pixels")
        errors, advice = [], "needs one number, or one for each of the {} markers"
        for name, value in (("x_error", x_error), ("error", error)):
            bars = np.nan_to_num(numbers(name, value, len(x), advice), posinf=0)  # NaN has no bar.
            if (bars < 0).any():
                raise ValueError(f"{name} must not be negative, got {bars.min():g}")
            errors.append(bars if bars.ndim else float(bars))
        self._add("markers", color, x=x, y=y, errors=errors, pixels=size, label=str(label))

    @takes_formulas
    def ball(
        self, at: Point, radius: ArrayLike = 0.1, *, color: str = "blue", label: str = ""
    ) -> None:
        """Draw a solid disc whose radius is in metres."""
        self._disc("ball", at, self._track("radius", radius), color, label)

    @takes_formulas
    def dot(self, at: Point, *, color: str = "ink", size: float = 4, label: str = "") -> None:
        """Mark a point, such as a pivot, with a disc whose radius is ``size`` pixels."""
        (centre,) = self._points("a dot's centre", at)
        size = checks.at_least(0, "size", size, "radius in pixels")
        self._add("disc", color, at=centre, radius=0.0, pixels=size, name=str(label))
        self._label(label, centre, [_NUDGE, _NUDGE], color)

    @takes_formulas
    def box(
        self, at: Point, width: float, height: float, *, angle: ArrayLike = 0, color: str = "grey"
    ) -> None:
        """Draw a rectangle centred on a point, and turned about it by ``angle``."""
        x, y = self._point("a box's centre", at)
        tilt = self._track("a box's angle", angle)
        across, up = self._point("a box's size", (width, height))
        signs = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
        offsets = [(i * across + 1j * j * up) / 2 * np.exp(1j * tilt) for i, j in signs]
        self.line(*[(x + z.real, y + z.imag) for z in offsets], color=color, width=2, fill=True)

    @takes_formulas
    def spring(self, start: Point, end: Point, *, width: float = 0.1, color: str = "ink") -> None:
        """Draw a zigzag, ``width`` metres across, between two points."""
        ends = [self._point("start", start), self._point("end", end)]
        half = self._track("width", width) / 2
        # Each bend is a share of the way along, and a number of half widths to the left.
        zigzag = [(0.2 + 0.12 * i, (-1) ** i) for i in range(6)]
        bends = [(0, 0), (0.14, 0), *zigzag, (0.86, 0), (1, 0)]
        self._add("spring", color, points=ends, bends=bends, radius=half, width=2)

    @takes_formulas
    def arrow(
        self, start: Point, vector: Point, *, scale: float = 1, color: str = "red", label: str = ""
    ) -> None:
        """Draw a vector from ``start``, ``scale`` metres long for each of its units."""
        tail, parts = self._points("an arrow's start or vector", start, vector)
        shift = [self._track("scale", scale) * part for part in parts]
        self._add("arrow", color, at=tail, shift=shift)
        self._label(label, tail, shift, color)

    @takes_formulas
    def ellipse(
        self,
        at: Point,
        a: Point,
        b: Point,
        *,
        color: str = "grey",
        dashed: bool = False,
        fill: bool = False,
    ) -> None:
        """Draw ``at + a cos(s) + b sin(s)``: a circle if the vectors are (r, 0) and (0, r)."""
        axes = {"at": self._point("at", at), "a": self._point("a", a), "b": self._point("b", b)}
        self._add("arc", color, **axes, span=[0.0, 2 * np.pi], dashed=dashed, fill=fill)

    @takes_formulas
    def angle(
        self,
        at: Point,
        start: ArrayLike,
        end: ArrayLike,
        *,
        radius: float = 0.3,
        color: str = "ink",
        label: str = "",
    ) -> None:
        """Mark the angle between two directions with an arc."""
        centre, span = self._point("an angle's corner", at), self._point("an angle", (start, end))
        self._add("arc", color, at=centre, a=[radius, 0.0], b=[0.0, radius], span=span)
        middle = (span[0] + span[1]) / 2
        self._label(label, centre, [radius * np.cos(middle), radius * np.sin(middle)], color)

    @takes_formulas
    def trail(self, at: Point, *, seconds: float | None = 3, color: str = "orange") -> None:
        """Show where a point has been in the last ``seconds``, or since the start with None."""
        seconds = None if seconds is None else checks.at_least(0, "seconds", seconds, "time")
        self._add("trail", color, at=self._points("a trail's point", at)[0], seconds=seconds)

    @takes_formulas
    def text(self, at: Point, text: str, *, side: str = "centre", color: str = "ink") -> None:
        """Write plain text centred on a point, or to its left or right, or above or below it."""
        if side not in _SIDES:
            raise ValueError(f"side must be one of {', '.join(_SIDES)}, got {side!r}")
        shift = _NUDGE * np.multiply(_SIDES[side], (1, -1 if self._y_down else 1))
        self._label(text, self._points("at", at)[0], shift.tolist(), color)

    @takes_formulas
    def floor(self, y: float = 0) -> None:
        """Shade everything below a height."""
        self._add("floor", "grey", x=(), y=checks.number("a floor's y", y, "height"))

    @takes_formulas
    def handle(
        self,
        at: Point,
        sliders: str | tuple[str | None, str | None],
        *,
        convert: Convert | None = None,
    ) -> None:
        """Let a point be dragged, so that it sets two sliders, or one.

        Two take the pointer's x and y, or ``convert(x, y)``, in the units that they display.
        One takes x, or the one number that ``convert`` returns; ``(None, name)`` takes y.
        """
        pair = (sliders, None) if isinstance(sliders, str) else sliders
        if np.shape(np.array(pair, dtype=object)) != (2,) or not any(pair):
            raise ValueError(f"a handle needs the names of two sliders, or of one, got {sliders!r}")
        names = tuple(name for name in pair if name is not None)

        def one_value(x: float, y: float) -> tuple[float]:
            return (convert(x, y) if convert else y if pair[0] is None else x,)

        self._add("handle", "ink", at=self._point("at", at), index=len(self._handles))
        self._handles.append((names, one_value if len(names) == 1 else convert))

    @takes_formulas
    def _set_limits(self, **limits: Range | None) -> None:
        self._limits = tuple(map(checked_range, limits, limits.values()))

    def _add(self, kind: str, color: str, **fields: Any) -> None:
        if "width" in fields:
            fields["width"] = checks.at_least(0, "width", fields["width"], "number of pixels")
        self._marks.append({"kind": kind, "color": checked_color(color), **fields})

    def _label(self, text: str, at: Point, shift: Point, color: str, **unit: str) -> None:
        """Write ``text``, if there is any, just beyond ``at + shift``."""
        if text:
            self._add("text", color, at=at, shift=shift, text=str(text), **unit)

    def _disc(self, noun: str, at: Point, size: Track, color: str, label: str, **unit: str) -> None:
        (centre,), name = self._points(f"a {noun}'s centre", at), str(label) or noun
        self._add("disc", color, at=centre, radius=size, pixels=2.5, name=name, **unit)
        self._label(label, centre, [0.8 * size, 0.6 * size], color, **unit)

    def _track(self, name: str, value: ArrayLike) -> Track:
        advice = "needs a number for each time, and the scene has {}. Start with pk.Scene(run)"
        array = numbers(name, value, len(self.t), advice)
        if array.ndim:
            return array
        return float(array) if math.isfinite(array) else np.nan * self.t

    def _point(self, name: str, point: Point, size: int = 2) -> list[Track]:
        if not hasattr(point, "__len__") or len(point) != size:
            raise ValueError(f"{name} must be a pair (x, y), got {point!r:.80}")
        return [self._track(name, part) for part in point]

    def _points(self, name: str, *points: Any) -> list[list[Track]]:
        """Read points that are all (x, y), or all (x, y, z), or arrays with such a row a time."""
        points = tuple(p.T if getattr(p, "shape", 0) == (len(self.t), 3) else p for p in points)
        spatial = [self._has_3d_view and hasattr(p, "__len__") and len(p) == 3 for p in points]
        if any(spatial) and not all(spatial):
            raise ValueError(f"{name} is (x, y) beside (x, y, z). Give each the same coordinates")
        return [self._point(name, point, 3 if all(spatial) else 2) for point in points]
