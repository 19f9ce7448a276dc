"""Marks with three coordinates, as the shapes, curves and arrows that the 3D view draws."""

from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from pendulum_kit.scene.colors import PALETTE
from pendulum_kit.scene.drawing import Mark, Track
from pendulum_kit.scene.meshes import unit
from pendulum_kit.scene.shape import Shape
from pendulum_kit.scene.sizing import Sizes

_PIXELS = 260  # about how many the picture's size covers, for widths that are given in pixels


def in_space(marks: list[Mark], t: np.ndarray, sizes: Sizes) -> dict[str, list[Mark]]:
    """Return the encoded ``shapes``, ``curves`` and ``arrows``.

    Measuring the picture visits every shape, so only a mark that needs its size asks for it.
    """

    def rows(point: list[Track]) -> np.ndarray:
        return np.column_stack(np.broadcast_arrays(*point, t)[:3])

    shapes: list[Mark] = []
    curves: list[Mark] = []
    arrows: list[Mark] = []
    last: tuple[Any, Mark] = (None, {})  # The latest point, and the thing that was drawn at it.
    for mark in sizes.applied(marks):
        color = mark["color"]
        match mark["kind"]:
            case "disc":
                radius = np.maximum(mark["radius"], mark["pixels"] * sizes.picture / _PIXELS)
                sphere = _solid("sphere", color, rows(mark["at"]), rows([2 * radius] * 3))
                # A shape starts at its origin, so a sphere is moved back by its radius.
                sphere["offset"] = [-(greatest := float(np.fmax.reduce(np.ravel(radius)))), 0, 0]
                sphere["position"][:, 0] += greatest - radius
                shapes.append(sphere)
                last = mark["at"], sphere
            case "line" if not any(np.ndim(x) for point in mark["points"] for x in point):
                curves.append({**mark, "points": np.array(mark["points"]), "trail": False})
            case "line":
                width = mark["width"] * sizes.picture / _PIXELS
                shapes += [
                    _rod(*ends, width, color) for ends in pairwise(map(rows, mark["points"]))
                ]
            case "trail":
                style = {"color": color, "width": 1.5, "dashed": False, "trail": True}
                curves.append({"points": rows(mark["at"]), **style})
            case "arrow":
                arrows.append({**mark, "label": ""})
                last = mark["at"], arrows[-1]
            case "text" if mark["at"] is last[0]:
                last[1]["label"] = mark["text"]
            case "text":  # The label of an arrow that is too short to see.
                shift = [0, sizes.picture / 1e4, 0]
                arrows.append({**mark, "shift": shift, "label": mark["text"]})
    return {"shapes": shapes, "curves": curves, "arrows": arrows}


def _rod(start: np.ndarray, end: np.ndarray, width: float, color: str) -> Mark:
    length = np.linalg.norm(end - start, axis=1)
    rod = _solid("cylinder", color, start, np.column_stack([length, *[0 * length + width] * 2]))
    # The quaternion of the shortest turn from the x axis to the rod. For -x it is half a turn.
    x, y, z = np.nan_to_num(end - start).T
    turn = np.column_stack([0 * x, -z, y, np.nan_to_num(length) + x])
    turn[~turn.any(axis=1)] = (0, 0, 1, 0)
    return rod | {"rotation": unit(turn)}


def _solid(kind: str, color: str, position: np.ndarray, size: np.ndarray) -> Mark:
    """Return an encoded shape. Where a number is NaN it has no size, which hides it."""
    seen = np.isfinite(position + size).all(axis=1)
    nearest = np.flatnonzero(seen)[np.cumsum(seen).clip(1) - 1] if seen.any() else slice(None)
    sizes = np.hstack([np.where(seen[:, None], size, 0), np.zeros_like(size)])
    return _look(kind, color) | {"position": np.nan_to_num(position[nearest]), "size": sizes}


@cache
def _look(kind: str, color: str) -> Mark:
    # A solid has one colour on light and dark pages, so it cannot be black or white like the ink.
    shade = PALETTE.get("grey" if color == "ink" else color, [color])[0]
    return Shape(kind, color=shade).encode(np.zeros(1))
