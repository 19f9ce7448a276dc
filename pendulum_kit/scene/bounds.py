"""How much of the plane a list of marks covers over a whole run."""

from collections.abc import Iterable, Iterator

import numpy as np

from pendulum_kit.scene.drawing import Mark, Track

Range = tuple[float, float]


def finite_range(tracks: Iterable[Track]) -> Range | None:
    """Return the least and greatest finite value, or None if there is none."""
    values = np.concatenate([np.empty(0), *map(np.ravel, tracks)])
    values = values[np.isfinite(values)]
    return (float(values.min()), float(values.max())) if values.size else None


def checked_range(name: str, limits: Range | None) -> Range | None:
    """Return limits that a user gave as floats, or say what is wrong with them."""
    if limits is None:
        return None
    if np.shape(limits) != (2,) or not -np.inf < limits[0] < limits[1] < np.inf:
        raise ValueError(f"{name} must be two finite numbers, the lower first, got {limits!r}")
    return float(limits[0]), float(limits[1])


def extremes(marks: Iterable[Mark], axis: int) -> Iterator[Track]:
    """Yield the tracks that bound the marks along x (axis 0), y (axis 1) or z (axis 2)."""
    for mark in marks:
        match mark["kind"]:
            case "line":
                yield from (point[axis] for point in mark["points"])
            case "spring":
                start, end = mark["points"]
                along = [b - a for a, b in zip(start, end, strict=True)]
                aside = mark["radius"] * along[1 - axis] / np.maximum(np.hypot(*along), 1e-300)
                yield from (point[axis] + way * aside for point in (start, end) for way in (-1, 1))
            case "path" | "image":
                yield np.asarray(mark["xy"[axis]])
            case "markers":
                yield from (mark["xy"[axis]] + sign * mark["errors"][axis] for sign in (-1, 0, 1))
            case "floor":
                yield from [mark["y"]] if axis else []
            case "disc":
                yield from (mark["at"][axis] + sign * mark["radius"] for sign in (-1, 1))
            case "arc":
                for angle in np.linspace(mark["span"][0], mark["span"][1], 17):
                    offset = mark["a"][axis] * np.cos(angle) + mark["b"][axis] * np.sin(angle)
                    yield mark["at"][axis] + offset
            case "arrow" | "text" if axis < len(mark["shift"]):
                yield from (mark["at"][axis], mark["at"][axis] + mark["shift"][axis])
            case _:
                yield mark["at"][axis]
