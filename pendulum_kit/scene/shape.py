"""A 3D body to draw: a shape, a position and an orientation, as in Modelica's visualisers.

The world's y axis is up. With ex along `length_direction`, ez along ex × `width_direction` and
ey = ez × ex, the shape's point (x, y, z) is at r + R (r_shape + x ex + y ey + z ez). x runs from
0 to `length`, and y (width) and z (height) are centred, for the sphere too.
"""

import math
import os
import warnings
from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.transform import Rotation

from pendulum_kit import checks
from pendulum_kit.scene import meshes, shape_motion
from pendulum_kit.scene.colors import hexadecimal
from pendulum_kit.scene.formulas import formulas_in
from pendulum_kit.scene.meshes import Floats, Mesh
from pendulum_kit.scene.shape_motion import numbers, side_by_side

_KINDS = ("box", "sphere", "cylinder", "cone", "pipe", "beam", "gearwheel", "spring")
_TEETH = "a whole number from 3 to 500, or its negative for an internal gear"
# The argument that only one kind takes: its name, its default, its range in words, and a test.
_OWN: dict[str, tuple[str, float, str, Callable[[float], bool]]] = {
    "cylinder": ("stripe", False, "True or False", lambda x: x in (0, 1)),
    "cone": ("tip_ratio", 0, "0 (a point) or more", lambda x: 0 <= x < math.inf),
    "pipe": ("inner_ratio", 0.6, "at least 0 and less than 1", lambda x: 0 <= x < 1),
    "gearwheel": ("teeth", 20, _TEETH, lambda x: abs(x) in range(3, 501)),
    "spring": ("turns", 8, "above 0 and at most 200", lambda x: 0 < x <= 200),
}


class Shape:
    """A body for the 3D view. Lengths are in metres.

    `kind` is "box", "sphere", "cylinder", "cone", "pipe", "beam", "gearwheel" or "spring", and
    `length`, `width` and `height` are its edges or diameters. `r` is the body's position in the
    world, and `R` its rotation from body to world: a 3 × 3 matrix or a SciPy `Rotation`.

    In the scene of a run, any size, direction or position may be a formula. Otherwise each of `r`,
    `R` and `length` is a constant, a function of one time, or samples at the times `t`.

    Some kinds take an argument of their `own`: `stripe`, `tip_ratio`, `inner_ratio`, `teeth` or
    `turns`. docs/shapes.md describes every argument.
    """

    def __init__(
        self,
        kind: str,
        *,
        length: ArrayLike | Callable[[float], float] = 1.0,
        width: float | None = None,
        height: float | None = None,
        length_direction: ArrayLike = (1, 0, 0),
        width_direction: ArrayLike = (0, 1, 0),
        r_shape: ArrayLike = (0, 0, 0),
        r: Any = (0, 0, 0),
        R: Any = None,
        t: ArrayLike | None = None,
        color: str | ArrayLike = (40, 130, 205),
        specular: float = 0.7,
        label: str = "",
        axes: bool = False,
        **own: float | None,
    ) -> None:
        self._kind = "pipe" if kind == "pipecylinder" else kind
        self._mesh = _mesh(self._kind, own)
        sizes = {"length": length, "width": width, "height": height}
        axes_of_shape = {"length_direction": length_direction, "width_direction": width_direction}
        geometry = {**sizes, **axes_of_shape, "r_shape": r_shape, "r": r, "R": R, "t": t}
        # A shape with formulas is placed when it is added to a scene, whose run has their values.
        self.formulas = geometry if formulas_in(geometry)[1] else {}
        if not self.formulas:
            self._place(geometry)
        self._look = {
            "color": _rgb(color),
            "specular": checks.between(0, 1, "specular", specular),
            "label": str(label),
            "axes": bool(axes),
        }

    @classmethod
    def from_dxf(
        cls, path: str | os.PathLike[str], *, scale: float = 1.0, **placement: Any
    ) -> "Shape":
        """Return the surfaces in a DXF file as a shape that keeps the file's origin and axes.

        The file's units become metres (it is taken to be in metres if it names none), and `scale`
        multiplies the result. The other arguments are those of `Shape` that place and colour a
        body. Entities that are not surfaces are skipped with a warning.
        """
        from pendulum_kit.scene.dxf import read_mesh

        for name in ("length", "width", "height", *(row[0] for row in _OWN.values())):
            if name in placement:
                raise ValueError(f"a DXF part takes no {name}; resize it with scale")
        size = checks.positive("scale", scale)
        shape = cls("box", length=size, width=size, height=size, **placement)
        shape._kind = "dxf"
        shape._mesh, skipped = read_mesh(path)
        if skipped:
            warnings.warn(skipped, stacklevel=2)
        return shape

    def __repr__(self) -> str:
        return f"<Shape: {self._kind} of {len(self._mesh.triangles)} triangles>"

    @property
    def triangles(self) -> NDArray[np.intp]:
        """The (m, 3) rows of `vertices` that make each triangle of the surface."""
        return self._mesh.triangles.copy()

    def vertices(self, t: float = 0.0) -> Floats:
        """Return the (n, 3) world coordinates of the mesh's vertices at `t` seconds."""
        if self.formulas:
            raise ValueError("this shape is placed by formulas, so only a scene can find its place")
        times = numbers("t", t, "one time in seconds", ()).reshape(1)
        size = self._sizes(times)[0]
        spine = 0 if self._mesh.spine is None else self._mesh.spine
        points = self._mesh.vertices * size[:3] + spine * size[3:]
        turn = Rotation.from_quat(self._R(times)[0]).as_matrix()
        return self._r(times)[0] + (self._r_shape + points @ self._frame) @ turn.T

    def encode(self, times: Floats) -> dict[str, Any]:
        """Return what the player needs to draw the shape at `times`; `Scene` calls this."""
        sizes = self._sizes(times) if self._fixed_size is None else self._fixed_size
        return {
            "mesh": self._mesh.asset,
            "kind": self._kind,
            "frame": self._frame.ravel().tolist(),
            "offset": self._r_shape.tolist(),
            "position": _once_if_constant(self._r(times)),
            "rotation": _once_if_constant(self._R(times)),
            "size": _once_if_constant(sizes),
            **self._look,
        }

    def evaluated(self, values: dict[str, Any], times: Floats) -> "Shape":
        """Return a copy that has `values` at `times` for its `formulas`; `Scene` calls this."""
        shape, R = copy(self), values["R"]
        if isinstance(R, tuple) and formulas_in(self.formulas["R"])[1]:
            if [len(row) if isinstance(row, tuple) else 0 for row in R] != [3, 3, 3]:
                raise ValueError("R must be a 3 × 3 matrix, such as sp.rot_ccw_axis3(angle)")
            R = side_by_side(*R[0], *R[1], *R[2]).reshape(-1, 3, 3)
        shape.formulas = {}
        shape._place(values | {"R": R, "t": times if values["t"] is None else values["t"]})
        return shape

    def _place(self, given: dict[str, Any]) -> None:
        times = None if given["t"] is None else shape_motion.sample_times(given["t"])
        if np.isscalar(given["length"]):
            checks.positive("length", given["length"], "length in metres")
        self._length = shape_motion.track("length", given["length"], shape_motion.lengths, times)
        self._width, self._height = (
            None if given[name] is None else checks.positive(name, given[name], "length in metres")
            for name in ("width", "height")
        )
        self._frame = _frame(given["length_direction"], given["width_direction"])
        self._r_shape = numbers("r_shape", given["r_shape"], "three numbers (x, y, z)", (3,))
        self._r = shape_motion.track("r", given["r"], shape_motion.positions, times)
        self._R = shape_motion.track("R", given["R"], shape_motion.orientations, times)
        # A slider often shows the same shape again, as part of a frame or a rail.
        self._fixed_size = self._sizes(np.zeros(1)) if np.isscalar(given["length"]) else None

    def _sizes(self, times: Floats) -> Floats:
        """Return rows of three scales for the mesh's vertices, then three for its spine."""
        length = self._length(times)[:, 0]
        width = self._width or (length if self._kind == "sphere" else 0.25)
        height = self._height or (width / 5 if self._kind == "spring" else width)
        columns: tuple[Any, ...] = (length, width, height, 0, 0, 0)
        if self._kind == "beam":
            ends = np.minimum(width, length)
            columns = (ends, width, height, length - ends, 0, 0)
        elif self._kind == "spring":
            wire = np.minimum(height / 2, length)
            columns = (wire, height / 2, height / 2, length - wire, width, width)
        return side_by_side(*columns)


def _mesh(kind: str, given: dict[str, Any]) -> Mesh:
    if kind not in _KINDS:
        raise ValueError(
            f"unknown kind of shape {kind!r}; choose from {', '.join(_KINDS)}, "
            "or load a file with Shape.from_dxf"
        )
    owners = {row[0]: owner for owner, row in _OWN.items()}
    for name, value in given.items():
        if name not in owners:
            raise TypeError(f"Shape takes no argument called {name}")
        if owners[name] != kind and value is not None:
            raise ValueError(f"{name} belongs to a {owners[name]}; leave it out for a {kind}")
    if kind not in _OWN:
        return getattr(meshes, kind)()
    name, default, meaning, is_allowed = _OWN[kind]
    value = default if given.get(name) is None else given[name]
    return getattr(meshes, kind)(checks.such_that(is_allowed, name, value, meaning))


def _frame(length_direction: ArrayLike, width_direction: ArrayLike) -> Floats:
    """Return the rows ex, ey and ez."""
    ex = _direction("length_direction", length_direction)
    across = _direction("width_direction", width_direction)
    ey = across - (across @ ex) * ex
    if ey @ ey < 1e-14:
        raise ValueError(
            f"length_direction {length_direction!r} and width_direction {width_direction!r} "
            "are parallel; give a width_direction that points across the shape"
        )
    ey /= np.sqrt(ey @ ey)
    (a, b, c), (d, e, f) = ex.tolist(), ey.tolist()  # np.cross would take longer than all the rest.
    return np.array([ex, ey, (b * f - c * e, c * d - a * f, a * e - b * d)])


def _direction(name: str, value: ArrayLike) -> Floats:
    vector = numbers(name, value, "three fixed numbers (x, y, z); R turns a shape", (3,))
    if not vector.any():
        raise ValueError(f"{name} is zero, which points nowhere; give one such as (0, 0, 1)")
    return vector / math.hypot(*vector)


def _rgb(color: Any) -> list[float]:
    meaning = '(red, green, blue) from 0 to 255, or a matplotlib colour name such as "orange"'
    if isinstance(color, str):
        return list(bytes.fromhex(hexadecimal(color)[1:]))
    parts = numbers("color", color, meaning, (3,)).tolist()
    if min(parts) < 0 or max(parts) > 255:
        raise ValueError(f"color must be {meaning}, got {color!r}")
    if max(parts) <= 1 and any(0 < part < 1 for part in parts):
        warnings.warn(f"color {color} is nearly black: its parts run to 255, not 1", stacklevel=3)
    return parts


def _once_if_constant(rows: Floats) -> Floats | list[float]:
    return rows[0].tolist() if len(rows) == 1 or (rows == rows[0]).all() else rows
