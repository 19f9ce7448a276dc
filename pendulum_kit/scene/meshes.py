"""Triangle meshes of the eight kinds of shape.

A mesh fills the unit box, x from 0 to 1 with y and z centred, and is scaled where it is used, so
one mesh serves every size. Corners run anticlockwise seen from outside. A vertex on a sharp edge
is stored once for each side, with that side's normal.
"""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pendulum_kit.scene.asset import Asset

Floats = NDArray[np.float64]

# Multiples of four put a vertex at both ends of each diameter, so the extents are exact.
_AROUND = 48
_PER_TURN = 24
_AROUND_WIRE = 12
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

    @cached_property
    def asset(self) -> Asset:
        """The arrays that the player needs."""
        names = ("vertices", "normals", "triangles", "spine", "stripe")
        return Asset(**{n: getattr(self, n) for n in names if getattr(self, n) is not None})


@cache
def box() -> Mesh:
    """Return the unit box."""
    faces = []
    for axis in range(3):
        for side in (-1, 1):
            normal, across, along = np.roll(np.eye(3), -axis, axis=0) * [[side], [side], [1]]
            corners = [[normal + j * across + i * along for j in (-1, 1)] for i in (-1, 1)]
            faces.append(_sheet(np.array(corners) / 2 + (0.5, 0, 0), normal))
    return _join(faces)


@cache
def sphere() -> Mesh:
    """Return a sphere with its poles on the x axis."""
    half = _circle(_AROUND)[: _AROUND // 2 + 1, None]
    normals = -half[..., [1]] * (1, 0, 0) + half[..., [2]] * _circle(_AROUND)
    return _sheet(normals / 2 + (0.5, 0, 0), normals)


@cache
def cylinder(stripe: bool) -> Mesh:
    """Return a cylinder, with a stripe along its +y side and across both ends if asked."""
    plain = cone(1.0)
    if not stripe:
        return plain
    _, y, z = plain.vertices[plain.triangles].mean(axis=1).T
    marked = np.abs(np.arctan2(z, y)) < 2 * np.pi / _AROUND
    return Mesh(plain.vertices, plain.normals, plain.triangles, stripe=marked.astype(np.uint8))


@lru_cache(maxsize=32)
def cone(tip_ratio: float) -> Mesh:
    """Return a cone with its base at x = 0."""
    return _turned([(0, 0), (0, 0.5), (1, tip_ratio / 2), (1, 0)])


@lru_cache(maxsize=32)
def pipe(inner_ratio: float) -> Mesh:
    """Return a hollow cylinder."""
    bore = inner_ratio / 2
    return _turned([(0, bore), (0, 0.5), (1, 0.5), (1, bore), (0, bore)])


@cache
def beam() -> Mesh:
    """Return the two halves of a disc about z, with a spine that pulls them apart along x."""
    circle = _circle(_AROUND)[:, [2, 1, 0]] * (-1, 1, 1)  # from +y, through -x
    half = _AROUND // 2
    rim = np.vstack([circle[: half + 1], circle[half:], circle[:1]])
    spine = np.zeros_like(rim)
    spine[half + 1 : -1, 0] = 1
    middle, up = np.array([0.5, 0, 0]), np.array([0, 0, 0.5])
    edge, centre, mid_spine = rim / 2 + middle, 0 * rim + middle, 0 * rim + middle
    return _join(
        [
            _sheet([centre - up, edge - up], (0, 0, -1), [mid_spine, spine]),
            _sheet([edge - up, edge + up], rim, spine),
            _sheet([edge + up, centre + up], (0, 0, 1), [spine, mid_spine]),
        ]
    )


@lru_cache(maxsize=32)
def gearwheel(teeth: int) -> Mesh:
    """Return a gear with a tooth on +y; a negative count gives a ring with teeth inside."""
    count = abs(teeth)
    depth = min(2.25 / (count + 2), 0.15)  # a standard tooth is 2.25 modules deep
    tip, root = (0.5, 0.5 - depth) if teeth > 0 else (0.42 - 0.84 * depth, 0.42)
    corners = (np.arange(count)[:, None] + [0.13, 0.32, 0.68, 0.87]).ravel() / count
    turn = np.unique(np.append(corners, np.linspace(0, 1, _AROUND + 1)).round(12))
    radius = np.interp(turn, corners, np.tile([tip, root, root, tip], count), period=1)
    outward = _directions(2 * np.pi * turn)
    toothed = radius[:, None] * outward
    plain = outward * (0 if teeth > 0 else 0.5)
    x = np.array([1.0, 0, 0])

    flanks = np.repeat(toothed, 2, axis=0)[1:-1]
    normals = np.repeat(unit(np.cross(np.diff(toothed, axis=0), x)), 2, axis=0)
    if teeth > 0:
        inner, outer, walls = plain, toothed, [_sheet([flanks, flanks + x], normals)]
    else:
        inner, outer = toothed, plain
        walls = [_sheet([flanks + x, flanks], -normals), _sheet([plain, plain + x], outward)]
    return _join([_sheet([inner, outer], -x), _sheet([outer + x, inner + x], x), *walls])


@lru_cache(maxsize=32)
def spring(turns: float) -> Mesh:
    """Return a wire of unit width on a spine that is a right-handed helix of unit diameter."""
    steps = max(int(np.ceil(turns * _PER_TURN)), 1)
    along = np.linspace(0, 1, steps + 1)[:, None, None]
    outward = _directions(2 * np.pi * turns * along[..., 0])
    x = np.array([1.0, 0, 0])
    helix = along * x + outward / 2
    section = _circle(_AROUND_WIRE)
    normals = section[:, [1]] * outward - section[:, [2]] * x
    wire = normals / 2 + x / 2
    centre = 0 * wire[0] + x / 2
    return _join(
        [
            _sheet([centre, wire[0]], np.cross(outward[0], x), helix[0]),
            _sheet(wire, normals, helix),
            _sheet([wire[-1], centre], np.cross(x, outward[-1]), helix[-1]),
        ]
    )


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
    rows = np.hstack([points, unit(normals).round(3)])
    by_row = np.lexsort(rows.T)
    rows = rows[by_row]
    is_new = np.append(True, (rows[1:] != rows[:-1]).any(axis=1))
    index = np.empty_like(order)
    index[order[by_row]] = np.cumsum(is_new) - 1
    return Mesh(rows[is_new, :3], rows[is_new, 3:], index.reshape(-1, 3))


def unit(vectors: Floats) -> Floats:
    """Scale each vector to length 1, leaving a zero vector as it is."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def _directions(angles: Floats) -> Floats:
    """Return unit vectors turned about x from +y, rounded so that a full turn closes exactly."""
    return np.stack([0 * angles, np.cos(angles), np.sin(angles)], axis=-1).round(15)


def _circle(steps: int) -> Floats:
    return _directions(np.linspace(0, 2 * np.pi, steps + 1))


def _turned(profile: list[tuple[float, float]]) -> Mesh:
    """Turn a line through (x, radius) points about x, as on a lathe."""
    circle, x = _circle(_AROUND), np.array([1.0, 0, 0])
    return _join(
        [
            _sheet(
                [x0 * x + r0 * circle, x1 * x + r1 * circle],
                unit((r0 - r1) * x + (x1 - x0) * circle),
            )
            for (x0, r0), (x1, r1) in pairwise(profile)
        ]
    )


def _sheet(points: ArrayLike, normals: ArrayLike, spine: ArrayLike | None = None) -> Mesh:
    """Cover a (rows, columns, 3) net of points; outward is (along a row) × (down the rows)."""
    net = np.asarray(points, dtype=float)

    def per_vertex(values: ArrayLike) -> Floats:
        return np.broadcast_to(np.asarray(values, dtype=float), net.shape).reshape(-1, 3)

    index = np.arange(net.size // 3).reshape(net.shape[:2])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    vertices = per_vertex(net)
    spines = None if spine is None else per_vertex(spine)
    corners = (vertices if spines is None else vertices + 4 * spines)[triangles]
    has_area = np.abs(corners - np.roll(corners, 1, axis=1)).max(axis=2).min(axis=1) > 1e-13
    return Mesh(vertices, per_vertex(normals), triangles[has_area], spines)


def _join(parts: list[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(part.vertices) for part in parts[:-1]])
    spines = [part.spine for part in parts if part.spine is not None]
    return Mesh(
        np.vstack([part.vertices for part in parts]),
        np.vstack([part.normals for part in parts]),
        np.vstack([part.triangles + start for part, start in zip(parts, starts, strict=True)]),
        np.vstack(spines) if spines else None,
    )
