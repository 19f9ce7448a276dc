"""Marks on a plane: x to the right, y up, angles in radians anticlockwise from +x.

Every coordinate is a *track*: one number, or an array with one number for each time in the scene.
A mark is hidden wherever one of its tracks is NaN.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pendulum_kit.scene.colors import checked_color

Track = float | np.ndarray
Point = Sequence[Any] | np.ndarray
Mark = dict[str, Any]
Convert = Callable[[float, float], Any]

# A label is pushed off its anchor along its shift; one this short gives only the direction.
_NUDGE = 1e-9
_SIDES = {"centre": (0, 0), "left": (-1, 0), "right": (1, 0), "above": (0, 1), "below": (0, -1)}


def numbers(name: str, value: ArrayLike) -> np.ndarray:
    """Return ``value`` as floats, or say why it cannot be drawn."""
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(
            f"{name} must be numbers, got {value!r:.80}. For a SymPy formula, list it among "
            "the system's outputs and draw the result, as in motion.x"
        ) from None


def _errors(name: str, value: ArrayLike, count: int) -> Track:
    """Return the reach of error bars; one that is not finite gets no bar."""
    errors = numbers(name, value)
    if errors.shape not in ((), (count,)):
        raise ValueError(
            f"{name} must be one number, or one for each of the {count} markers, "
            f"got shape {errors.shape}"
        )
    if (errors < 0).any():
        raise ValueError(f"{name} must not be negative, got {np.nanmin(errors):g}")
    errors = np.where(np.isfinite(errors), errors, 0.0)
    return errors if errors.ndim else float(errors)


class Drawing:
    """The marks that a scene and each of its plots can hold, drawn in the order given."""

    def __init__(self, samples: int) -> None:
        self._samples = samples
        self._marks: list[Mark] = []
        self._handles: list[tuple[tuple[str, ...], Convert | None]] = []
        self._y_down = False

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
        corners = [self._point("a line's point", point) for point in points]
        self._add("line", color, points=corners, width=width, dashed=dashed, fill=fill)
        if label:
            (x0, y0), (x1, y1) = corners[:2]
            to_the_left = [(y0 - y1) * _NUDGE, (x1 - x0) * _NUDGE]
            self._label(label, [(x0 + x1) / 2, (y0 + y1) / 2], to_the_left, color)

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
        x, y = numbers("a path's x", x), numbers("a path's y", y)
        if x.ndim != 1 or x.shape != y.shape:
            raise ValueError(f"a path needs as many x as y values, got {x.shape} and {y.shape}")
        self._add("path", color, x=x, y=y, width=width, dashed=dashed, fill=fill)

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
        x, y = np.atleast_1d(numbers("the markers' x", x), numbers("the markers' y", y))
        if x.ndim != 1 or x.shape != y.shape:
            raise ValueError(f"markers need as many x as y values, got {x.shape} and {y.shape}")
        if not 0 < size < np.inf:
            raise ValueError(f"size must be a positive radius in pixels, got {size}")
        errors = [_errors("x_error", x_error, len(x)), _errors("error", error, len(x))]
        self._add("markers", color, x=x, y=y, errors=errors, pixels=size, label=str(label))

    def ball(
        self, at: Point, radius: ArrayLike = 0.1, *, color: str = "blue", label: str = ""
    ) -> None:
        """Draw a solid disc whose radius is in metres."""
        centre, size = self._point("a ball's centre", at), self._track("radius", radius)
        self._add("disc", color, at=centre, radius=size, pixels=2.5, name=str(label) or "ball")
        self._label(label, centre, [0.8 * size, 0.6 * size], color)

    def dot(self, at: Point, *, color: str = "ink", size: float = 4, label: str = "") -> None:
        """Mark a point, such as a pivot, with a disc whose radius is ``size`` pixels."""
        centre = self._point("a dot's centre", at)
        self._add("disc", color, at=centre, radius=0.0, pixels=size, name=str(label))
        self._label(label, centre, [_NUDGE, _NUDGE], color)

    def box(
        self, at: Point, width: float, height: float, *, angle: ArrayLike = 0, color: str = "grey"
    ) -> None:
        """Draw a rectangle centred on a point, and turned about it by ``angle``."""
        x, y = self._point("a box's centre", at)
        tilt = self._track("a box's angle", angle)
        cos, sin = np.cos(tilt), np.sin(tilt)
        signs = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
        offsets = [(i * width / 2, j * height / 2) for i, j in signs]
        corners = [(x + u * cos - v * sin, y + u * sin + v * cos) for u, v in offsets]
        self.line(*corners, color=color, width=2, fill=True)

    def spring(self, start: Point, end: Point, *, width: float = 0.1, color: str = "ink") -> None:
        """Draw a zigzag, ``width`` metres across, between two points."""
        ends = [self._point("start", start), self._point("end", end)]
        half = self._track("width", width) / 2
        # Each bend is a share of the way along, and a number of half widths to the left.
        zigzag = [(0.2 + 0.12 * i, (-1) ** i) for i in range(6)]
        bends = [(0, 0), (0.14, 0), *zigzag, (0.86, 0), (1, 0)]
        style = {"width": 2, "dashed": False, "fill": False}
        self._add("spring", color, points=ends, bends=bends, radius=half, **style)

    def arrow(
        self, start: Point, vector: Point, *, scale: float = 1, color: str = "red", label: str = ""
    ) -> None:
        """Draw a vector from ``start``, ``scale`` metres long for each of its units."""
        tail = self._point("an arrow's start", start)
        shift = [scale * part for part in self._point("an arrow's vector", vector)]
        self._add("arrow", color, at=tail, shift=shift)
        self._label(label, tail, shift, color)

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
        axes = {"a": [radius, 0.0], "b": [0.0, radius]}
        self._add("arc", color, at=centre, **axes, span=span, dashed=False, fill=False)
        middle = (span[0] + span[1]) / 2
        self._label(label, centre, [radius * np.cos(middle), radius * np.sin(middle)], color)

    def trail(self, at: Point, *, seconds: float | None = 3, color: str = "orange") -> None:
        """Show where a point has been in the last ``seconds``, or since the start with None."""
        self._add("trail", color, at=self._point("a trail's point", at), seconds=seconds)

    def text(self, at: Point, text: str, *, side: str = "centre", color: str = "ink") -> None:
        """Write plain text centred on a point, or to its left or right, or above or below it."""
        if side not in _SIDES:
            raise ValueError(f"side must be one of {', '.join(_SIDES)}, got {side!r}")
        right, up = _SIDES[side]
        shift: list[Track] = [_NUDGE * right, _NUDGE * (-up if self._y_down else up)]
        self._label(text, self._point("at", at), shift, color)

    def floor(self, y: float = 0) -> None:
        """Shade everything below a height."""
        self._add("floor", "grey", y=float(y))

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

    def _add(self, kind: str, color: str, **fields: Any) -> None:
        self._marks.append({"kind": kind, "color": checked_color(color), **fields})

    def _label(self, text: str, at: list[Track], shift: list[Track], color: str) -> None:
        if text:
            self._add("text", color, text=str(text), at=at, shift=shift)

    def _track(self, name: str, value: ArrayLike) -> Track:
        array = numbers(name, value)
        if array.ndim == 0:
            return float(array) if np.isfinite(array) else np.full(self._samples, np.nan)
        if array.shape != (self._samples,):
            raise ValueError(
                f"{name} must be one number, or one for each of the scene's {self._samples} "
                f"times, got shape {array.shape}. Start with Scene(t=motion.t) for that motion"
            )
        return array

    def _point(self, name: str, point: Point) -> list[Track]:
        if not hasattr(point, "__len__") or len(point) != 2:
            raise ValueError(f"{name} must be a pair (x, y), got {point!r:.80}")
        return [self._track(name, part) for part in point]
