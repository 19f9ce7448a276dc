"""How much of the plane a list of marks covers over a whole run."""

from collections.abc import Iterator
from typing import Any

import numpy as np

Track = float | np.ndarray
Mark = dict[str, Any]
Range = tuple[float, float]


def reach(marks: list[Mark], axis: int, *more: Track, log: bool = False) -> Range | None:
    """Return the range of the marks, and of ``more`` tracks, along x (axis 0), y (1) or z (2).

    Values that the axis cannot show do not count. If there are no others, there is no range.
    """
    values = np.concatenate([(), *more, *_extremes(marks, axis)], axis=None)
    values = values[np.isfinite(values) & (values > (0 if log else -np.inf))]
    return (float(values.min()), float(values.max())) if values.size else None


def checked_range(name: str, limits: Range | None) -> Range | None:
    """Return limits that a user gave as floats, or say what is wrong with them."""
    if limits is None:
        return None
    if np.shape(limits) != (2,) or not -np.inf < limits[0] < limits[1] < np.inf:
        raise ValueError(f"{name} must be two finite numbers, the lower first, got {limits!r}")
    return float(limits[0]), float(limits[1])


def _extremes(marks: list[Mark], axis: int) -> Iterator[Any]:
    for mark in marks:
        match mark["kind"]:
            case "line":
                yield from (point[axis] for point in mark["points"])
            case "spring":
                start, end = mark["points"]
                along = [b - a for a, b in zip(start, end, strict=True)]
                aside = mark["radius"] * along[1 - axis] / np.maximum(np.hypot(*along), 1e-300)
                yield from (point[axis] + way * aside for point in (start, end) for way in (-1, 1))
            case "path" | "image" | "floor":
                yield mark["xy"[axis]]
            case "markers":
                yield from (mark["xy"[axis]] + sign * mark["errors"][axis] for sign in (-1, 0, 1))
            case "disc" if "unit" not in mark:  # With a unit, it has no size yet: see sizing.py.
                yield from (mark["at"][axis] + sign * mark["radius"] for sign in (-1, 1))
            case "arc":
                s = np.linspace(mark["span"][0], mark["span"][1], 17).reshape(17, -1)
                yield mark["at"][axis] + mark["a"][axis] * np.cos(s) + mark["b"][axis] * np.sin(s)
            case "arrow" | "text" if "unit" not in mark and axis < len(mark["shift"]):
                yield from (mark["at"][axis], mark["at"][axis] + mark["shift"][axis])
            case _:
                yield mark["at"][axis]
