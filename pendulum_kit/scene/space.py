"""Marks with three coordinates, as the shapes, curves and arrows that the 3D view draws."""

from functools import cache
from itertools import chain, pairwise
from typing import Any

import numpy as np

from pendulum_kit.scene.bounds import Mark, Track
from pendulum_kit.scene.colors import PALETTE
from pendulum_kit.scene.shape import Shape
from pendulum_kit.scene.shape_motion import side_by_side
from pendulum_kit.scene.sizing import Sizes

_PIXELS = 260  # about how many the picture's size covers, for widths that are given in pixels


def add_to_space(space: dict[str, Any], marks: list[Mark], t: np.ndarray, sizes: Sizes) -> None:
    """Encode marks, and append them to the ``shapes``, ``curves`` and ``arrows`` of a space.

    Measuring the picture visits every shape, so only a mark that needs its size asks for it.
    """

    def rows(*tracks: Track) -> np.ndarray:
        return side_by_side(*tracks, t)[:, :-1]

    last: tuple[Any, Mark] = (None, {})  # The latest point, and the thing that was drawn at it.
    for mark in (sizes.applied(mark, t) for mark in marks):
        match mark:
            case {"kind": "disc", "at": (x, y, z)}:
                radius = np.maximum(mark["radius"], mark["pixels"] * sizes.picture / _PIXELS)
                # A shape starts at its origin, so a sphere is moved back by its radius.
                back = float(np.fmax.reduce(radius, axis=None, initial=0))
                place = {"offset": [-back, 0, 0], "position": rows(x + back - radius, y, z)}
                size = rows(*[2 * radius] * 3, 0, 0, 0)
                space["shapes"].append(_look("sphere", mark["color"]) | place | {"size": size})
                last = mark["at"], space["shapes"][-1]
            case {"kind": "line", "points": points} if not any(map(np.ndim, chain(*points))):
                space["curves"].append(mark | {"points": np.array(points), "trail": False})
            case {"kind": "line", "points": points}:
                width = mark["width"] * sizes.picture / _PIXELS
                for start, end in pairwise(rows(*point) for point in points):
                    size = rows(np.linalg.norm(end - start, axis=1), width, width, 0, 0, 0)
                    place = {"position": start, "rotation": _turn_to(end - start), "size": size}
                    space["shapes"].append(_look("cylinder", mark["color"]) | place)
            case {"kind": "trail", "at": at, "color": color}:
                trail = {"points": rows(*at), "color": color, "width": 1.5, "trail": True}
                space["curves"].append(trail)
            case {"kind": "arrow", "at": at}:
                space["arrows"].append(mark | {"label": ""})
                last = at, space["arrows"][-1]
            case {"at": at, "text": text} if at is last[0]:
                last[1]["label"] = text
            case {"text": text}:  # It becomes the label of an arrow that is too short to see.
                space["arrows"].append(mark | {"shift": [0, sizes.picture / 1e4, 0], "label": text})


def _turn_to(vectors: np.ndarray) -> np.ndarray:
    """Return the quaternion of the shortest turn from the x axis to each vector."""
    x, y, z = np.nan_to_num(vectors).T
    turn = np.column_stack([0 * x, -z, y, np.sqrt(x**2 + y**2 + z**2) + x])
    turn[~turn.any(axis=1)] = (0, 0, 1, 0)  # Half a turn, for a vector along -x.
    return turn / np.linalg.norm(turn, axis=1, keepdims=True)


@cache
def _look(kind: str, color: str) -> Mark:
    # A solid has one colour on light and dark pages, so it cannot be black or white like the ink.
    shade = PALETTE.get("grey" if color == "ink" else color, [color])[0]
    return Shape(kind, color=shade).encode(np.zeros(1))
