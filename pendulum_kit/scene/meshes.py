"""Triangle meshes of the eight kinds of shape.

A mesh fills the unit box, x from 0 to 1 with y and z centred, and is scaled where it is used, so
one mesh serves every size. Corners run anticlockwise seen from outside. A vertex on a sharp edge
is stored once for each side, with that side's normal.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pendulum_kit.scene.asset import Asset

Floats = NDArray[np.float64]

# Multiples of four put a vertex at both ends of each diameter, so the extents are exact.
_AROUND = 48
_PER_TURN = 24
_AROUND_WIRE = 12
_X = np.array([1.0, 0, 0])
_CREASE = np.radians(35)  # faces that meet at more than this have a sharp edge


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles whose corners are at ``vertices * size + spine * spine_size``.

    The spine carries a part that keeps its proportions (a spring's wire, a beam's round ends)
    along a part that stretches. Most meshes have none.
    """

    vertices: Floats
    normals: Floats
    triangles: NDArray[np.intp]
    spine: Floats | None = None
    stripe: NDArray[np.uint8] | None = None  # 1 for each triangle in the contrasting colour
    coarse: NDArray[np.intp] | None = None  # fewer triangles, for when it looks small

    @cached_property
    def asset(self) -> Asset:
        """The arrays that the player needs."""
        return Asset(**{name: array for name, array in vars(self).items() if array is not None})


@cache
def box() -> Mesh:
    """Return the unit box."""
    corners = np.indices((2, 2, 2), float).reshape(3, -1).T - (0, 0.5, 0.5)
    faces = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    return from_triangles(corners[faces][:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3))


@cache
def sphere() -> Mesh:
    """Return a sphere with its poles on the x axis."""
    _, cosine, sine = _circle(_AROUND)[: _AROUND // 2 + 1].T
    fine = _turned(np.column_stack([1 - cosine, sine]) / 2)
    index = np.arange(len(fine.vertices)).reshape(-1, _AROUND)
    return replace(fine, coarse=_triangles(index[::2, ::2]))


@cache
def cylinder(stripe: bool) -> Mesh:
    """Return a cylinder, with a stripe along its +y side and across both ends if asked."""
    plain = cone(1.0)
    _, y, z = plain.vertices[plain.triangles].mean(axis=1).T
    marked = np.abs(np.arctan2(z, y)) < 2 * np.pi / _AROUND
    return replace(plain, stripe=marked.astype(np.uint8)) if stripe else plain


@lru_cache(maxsize=32)
def cone(tip_ratio: float) -> Mesh:
    """Return a cone with its base at x = 0."""
    return _turned(_sharp([(0, 0), (0, 0.5), (1, tip_ratio / 2), (1, 0)]))


@lru_cache(maxsize=32)
def pipe(inner_ratio: float) -> Mesh:
    """Return a hollow cylinder."""
    bore = inner_ratio / 2
    return _turned(_sharp([(0, bore), (0, 0.5), (1, 0.5), (1, bore), (0, bore)]))


@cache
def beam() -> Mesh:
    """Return the two halves of a disc about z, with a spine that pulls them apart along x."""
    half, up = _AROUND // 2, np.array([0, 0, 0.5])
    circle = _circle(_AROUND)[:, [2, 1, 0]] * (-0.5, 0.5, 0)  # from +y, through -x
    rim = np.vstack([circle[: half + 1], circle[half:], circle[:1]])
    ends, centre = np.repeat([0 * _X, _X], half + 1, axis=0), 0 * rim + _X / 2
    rings = [centre - up, centre + rim - up, centre + rim + up, centre + up]
    return _surface(_sharp(rings), _sharp([centre, ends, ends, centre]))


@lru_cache(maxsize=32)
def gearwheel(teeth: int) -> Mesh:
    """Return a gear with a tooth on +y; a negative count gives a ring with teeth inside."""
    count = abs(int(teeth))
    depth = min(2.25 / (count + 2), 0.15)  # a standard tooth is 2.25 modules deep
    tip, root = (0.5, 0.5 - depth) if teeth > 0 else (0.42 - 0.84 * depth, 0.42)
    corners = (np.arange(count)[:, None] + [0.13, 0.32, 0.68, 0.87]).ravel() / count
    turn = np.unique(np.append(corners, np.arange(_AROUND) / _AROUND).round(12))
    radius = np.interp(turn, corners, np.tile([tip, root, root, tip], count), period=1)
    outward = _directions(2 * np.pi * turn)
    toothed = radius[:, None] * outward
    inner, outer = (0 * outward, toothed) if teeth > 0 else (toothed, outward / 2)
    rounded = _surface(np.array([inner, outer, outer + _X, inner + _X, inner]))
    return from_triangles(rounded.vertices[rounded.triangles])  # which makes the teeth sharp


@lru_cache(maxsize=32)
def spring(turns: float) -> Mesh:
    """Return a wire of unit width on a spine that is a right-handed helix of unit diameter."""
    steps = int(np.ceil(turns * _PER_TURN))
    # Two more rings at each end close the wire: its edge again, and its centre.
    along = np.pad(np.linspace(0, 1, steps + 1), 2, mode="edge")[:, None, None]
    outward, section = _directions(2 * np.pi * turns * along[..., 0]), _circle(_AROUND_WIRE)
    wire = section[:, [1]] * outward - section[:, [2]] * _X
    wire[[0, -1]] = 0
    return _surface((wire + _X) / 2, np.broadcast_to(along * _X + outward / 2, wire.shape))


def from_triangles(corners: Floats) -> Mesh:
    """Join an (n, 3, 3) array of corners into a mesh that is smooth except at its creases.

    The triangles may be wound either way. The mesh keeps their size, not that of the unit box.
    """
    faces = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    order = np.lexsort(corners.reshape(-1, 3).T)
    points, own = corners.reshape(-1, 3)[order], faces[order // 3]
    # Corners at one point are now neighbours. Each averages the faces there that nearly agree.
    normals = own.copy()
    for gap in range(1, 12):
        first = np.flatnonzero((points[:-gap] == points[gap:]).all(axis=1))
        cosine = (own[first] * own[first + gap]).sum(axis=1, keepdims=True)
        weight = np.sign(cosine) * (np.abs(cosine) > np.cos(_CREASE))
        normals[first] += weight * own[first + gap]
        normals[first + gap] += weight * own[first]
    rows, index = np.unique(np.c_[points, unit(normals).round(3)], axis=0, return_inverse=True)
    return Mesh(rows[:, :3], rows[:, 3:], index.ravel()[np.argsort(order)].reshape(-1, 3))


def unit(vectors: Floats) -> Floats:
    """Scale each vector to length 1, leaving a zero vector as it is."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def _directions(angles: Floats) -> Floats:
    """Return unit vectors turned about x from +y, rounded so that a quarter turn is exact."""
    return np.stack([0 * angles, np.cos(angles), np.sin(angles)], axis=-1).round(15)


def _circle(steps: int) -> Floats:
    return _directions(2 * np.pi * np.arange(steps) / steps)


def _sharp(rings: ArrayLike) -> Floats:
    """Repeat each inner ring, which makes it a sharp edge of a `_surface`."""
    return np.repeat(rings, 2, axis=0)[1:-1]


def _turned(profile: Floats) -> Mesh:
    """Turn a line through (x, radius) points about x, as on a lathe."""
    return _surface(profile[:, None, :1] * _X + profile[:, None, 1:] * _circle(_AROUND))


def _triangles(rings: NDArray[np.intp]) -> NDArray[np.intp]:
    """Join each ring of vertices' numbers to the next."""
    beside = np.roll(rings, -1, axis=1)
    a, b, c, d = rings[:-1], beside[:-1], beside[1:], rings[1:]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def _surface(rings: Floats, spine: Floats | None = None) -> Mesh:
    """Cover rings of points smoothly. Outward is (round a ring) × (towards the next ring)."""
    net = rings if spine is None else rings + 4 * spine  # at typical proportions
    around = np.roll(net, -1, axis=1) - np.roll(net, 1, axis=1)
    # A ring that has shrunk to a point takes its directions from the rings beside it.
    around += 1e-9 * (np.roll(around, 1, axis=0) + np.roll(around, -1, axis=0))
    normals = unit(np.cross(around, np.gradient(net, axis=0)))
    triangles = _triangles(np.arange(net.size // 3).reshape(net.shape[:2]))
    corners = net.reshape(-1, 3)[triangles]
    has_area = np.abs(corners - np.roll(corners, 1, axis=1)).max(axis=2).min(axis=1) > 1e-13
    spine = None if spine is None else spine.reshape(-1, 3)
    return Mesh(rings.reshape(-1, 3), normals.reshape(-1, 3), triangles[has_area], spine)
