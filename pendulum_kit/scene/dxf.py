"""Read the surfaces of a DXF file into one mesh, in metres.

The file is measured before it is parsed, and a block's copies are counted before they are made, so
that a few lines which ask for a billion triangles are refused at once.
"""

import io
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from ezdxf.audit import AuditError
from ezdxf.document import Drawing
from ezdxf.lldxf.tagger import binary_tags_loader
from ezdxf.math import Vec3
from ezdxf.math.triangulation import mapbox_earcut_3d
from ezdxf.recover import safe_tag_loader
from ezdxf.render import MeshBuilder

from pendulum_kit.scene.meshes import Floats, Mesh, from_triangles

MAX_BYTES = 20_000_000
MAX_TRIANGLES = 100_000
MAX_ENTITIES = 200_000
MAX_NESTING = 16
MAX_CORNERS = 1000  # of one face; cutting it into triangles takes quadratic time

_HOW_TO_EXPORT = (
    "Export a mesh from your CAD program: in AutoCAD, run MESHSMOOTH on the solids and save as "
    "DXF; in FreeCAD or Rhino, convert the body to a mesh and export that."
)
_COARSER = "Export a coarser mesh, or split the part into several files."
# Metres in one unit, by the number in the header's $INSUNITS. 0 is "no unit".
_METRES = {
    0: 1.0, 1: 0.0254, 2: 0.3048, 3: 1609.344, 4: 1e-3, 5: 1e-2, 6: 1.0, 7: 1e3, 8: 2.54e-8,
    9: 2.54e-5, 10: 0.9144, 11: 1e-10, 12: 1e-9, 13: 1e-6, 14: 0.1, 15: 10.0, 16: 100.0, 17: 1e9,
    18: 1.495978707e11, 19: 9.4607304725808e15, 20: 3.0856775814914e16,
    21: 1200 / 3937, 22: 100 / 3937, 23: 3600 / 3937, 24: 6336000 / 3937,
}  # fmt: skip


class _Refusal(ValueError):
    """What is wrong with a file, worded to follow the file's name."""


def read_mesh(path: str | os.PathLike[str]) -> tuple[Mesh, str]:
    """Return the file's mesh, and a sentence on what was skipped or an empty string."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise FileNotFoundError(f"there is no file {file.absolute()}; check its name and folder")
    with file.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    try:
        mesh, skipped = _load(data)
    except _Refusal as refusal:
        raise ValueError(f"{file.name} {refusal}") from None
    except Exception as error:  # a damaged file fails inside ezdxf in a great many ways
        raise ValueError(
            f"{file.name} is a damaged DXF file; save it again from your CAD program ({error})"
        ) from error
    return mesh, skipped and f"{file.name}: skipped {skipped}. Only visible meshes are drawn."


@lru_cache(maxsize=8)  # A slider's function may load the same parts at every move.
def _load(data: bytes) -> tuple[Mesh, str]:
    drawing = _parse(data)
    if (unit := drawing.header.get("$INSUNITS", 0)) not in _METRES:
        raise _Refusal(f"names an unknown unit ($INSUNITS is {unit}); set its units and save it")
    kinds: Counter[str] = Counter()
    corners = _expand(drawing.modelspace(), (), {}, kinds) * _METRES[unit]
    skipped = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
    if not len(corners):
        holds = f"only 2D lines or other entities ({skipped})" if skipped else "nothing"
        if any(re.fullmatch(r"3DSOLID|BODY|REGION|.*SURFACE", kind) for kind in kinds):
            holds = f"ACIS solids, which only CAD programs can read ({skipped})"
        raise _Refusal(f"has no 3D faces: it holds {holds}. {_HOW_TO_EXPORT}")
    if not (np.abs(corners) < 1e30).all():
        raise _Refusal("has coordinates that are not finite; save it again from your CAD program")
    return from_triangles(corners), skipped


def _parse(data: bytes) -> Drawing:
    _limit(len(data) / 1e6, MAX_BYTES // 10**6, "MB")
    if not (is_binary := data.startswith(b"AutoCAD Binary DXF")):
        # What an editor may have added: byte-order marks, the zeros of UTF-16, spaces at line ends.
        data = data.translate(None, b"\0").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        data = re.sub(rb"(?<![ \t])[ \t]*+(?:\r\n?|\n)", b"\n", data.replace(b"\r\r\n", b"\n"))
        if not re.match(rb"(?: *999\n.*\n)*+ *0+\s+SECTION", data):
            raise _Refusal("is not a DXF file. In your CAD program, export the part as DXF.")
    if not (end := re.compile(rb"\0EOF\0|\n *0+\n *EOF\b").search(data, len(data) - 4096)):
        raise _Refusal("is truncated: it stops before its EOF mark. Copy or save it again.")
    # Entities are counted by the pattern that starts one, before each costs a kilobyte.
    starts = re.finditer(rb"\x003?[A-Z]{3,}\x00" if is_binary else rb"\n *0\n3?[A-Z]", data)
    _limit(data.count(b"3DFACE"), MAX_TRIANGLES, "triangles")
    _limit(sum(1 for _ in starts), MAX_ENTITIES, "entities")
    if is_binary:
        return Drawing.load(binary_tags_loader(data))
    # This is ezdxf.recover.read without its audit, which would delete faulty parts in silence.
    repairs: list[tuple[int, str]] = []
    stream = io.BytesIO(data[: end.start()] + b"\n0\nEOF\n")
    drawing = Drawing.from_tags(safe_tag_loader(stream, messages=repairs))
    if fault := dict(repairs[::-1]).get(AuditError.INVALID_FLOATING_POINT_VALUE):
        raise ValueError(fault)  # ezdxf has read a number such as 3,5 as 3.
    return drawing


def _limit(count: float, most: int, what: str) -> None:
    if count > most:
        raise _Refusal(f"has more than the limit of {most:,} {what}. {_COARSER}")


def _expand(
    layout: Any, parents: tuple[str, ...], blocks: dict[str, Floats], skipped: Counter[str]
) -> Floats:
    """Return the triangles in a layout or a block, as an (n, 3, 3) array of corners.

    `parents` names the blocks that are being expanded, and `blocks` keeps those that have been.
    """
    if len(parents) > MAX_NESTING:
        raise _Refusal(f"nests blocks past the limit of {MAX_NESTING} deep; explode some")
    own, copies, copied = [], [], 0
    for entity in layout:
        kind = entity.dxftype()
        if entity.dxf.is_supported("invisible") and entity.dxf.invisible:
            skipped[f"hidden {kind}"] += 1
        elif (faces := _faces(entity)) is not None:
            for face in faces:
                own += [[corner.xyz for corner in triangle] for triangle in _triangles(face)]
                _limit(len(own) + copied, MAX_TRIANGLES, "triangles")
        elif kind != "INSERT":
            skipped[kind] += 1
        elif (block := entity.block()) is None or block.block is None or block.block.is_xref:
            skipped[f"INSERT of {entity.dxf.name!r}, which is not in the file"] += 1
        elif block.name in parents:
            raise _Refusal(f"has a block, {block.name!r}, that contains itself; remove that insert")
        else:
            if block.name not in blocks:
                blocks[block.name] = _expand(block, (*parents, block.name), blocks, skipped)
            if len(corners := blocks[block.name]):
                copied += len(corners) * math.prod(_array_size(entity))
                _limit(len(own) + copied, MAX_TRIANGLES, "triangles")
                copies.append(_place(corners, entity))
    return np.concatenate([np.reshape(own, (-1, 3, 3)), *copies])


def _faces(entity: Any) -> Iterable[list[Vec3]] | None:
    """Return the corners of each of an entity's faces, or None if it is not a mesh."""
    kind = entity.dxftype()
    if kind == "3DFACE":
        return [[corner for i in range(4) if (corner := entity.dxf.get(f"vtx{i}")) is not None]]
    if kind == "MESH":
        points = Vec3.list(entity.vertices)
        return ([points[i] for i in face] for face in entity.faces)
    if kind == "POLYLINE" and entity.is_poly_face_mesh:
        return MeshBuilder.from_polyface(entity).faces_as_vertices()
    return _grid_faces(entity) if kind == "POLYLINE" and entity.is_polygon_mesh else None


def _grid_faces(mesh: Any) -> Iterator[list[Vec3]]:
    """Yield the faces of an M by N grid, which may be closed as a tube or a torus, or smoothed."""
    rows, columns = mesh.dxf.m_count, mesh.dxf.n_count
    # A smoothed mesh holds its control points, and after them the grid that lies on its surface.
    vertices = [v for v in mesh.vertices if v.dxf.flags & v.SPLINE_VERTEX_CREATED]
    if vertices:
        rows, columns = mesh.dxf.m_smooth_density, mesh.dxf.n_smooth_density
    points = [vertex.dxf.location for vertex in vertices or mesh.vertices]
    if len(points) != rows * columns:
        raise ValueError(f"a mesh of {rows} by {columns} has {len(points)} vertices")
    for m in range(rows if mesh.is_m_closed and rows > 2 else rows - 1):
        for n in range(columns if mesh.is_n_closed and columns > 2 else columns - 1):
            corners = ((m, n), (m, n + 1), (m + 1, n + 1), (m + 1, n))
            yield [points[i % rows * columns + j % columns] for i, j in corners]


def _triangles(face: list[Vec3]) -> list[Any]:
    """Cut a face into triangles. A triangle is often stored with one of its corners twice."""
    _limit(len(face), MAX_CORNERS, "corners in one face")
    corners = [corner for i, corner in enumerate(face) if corner != face[i - 1]]
    if len(corners) < 4:
        return [corners] if len(corners) == 3 else []
    if len(corners) > 4:
        return list(mapbox_earcut_3d(corners))
    a, b, c, d = corners
    # In a dart only one diagonal lies inside.
    if (b - a).cross(c - a).dot((c - a).cross(d - a)) < 0:
        return [(a, b, d), (b, c, d)]
    return [(a, b, c), (a, c, d)]


def _array_size(insert: Any) -> list[int]:
    """Return the rows and columns of copies that one insert makes."""
    get = insert.dxf.get
    return [max(get(f"{n}_count", 1), 1) if get(f"{n}_spacing") else 1 for n in ("row", "column")]


def _place(corners: Floats, insert: Any) -> Floats:
    """Return the copies of a block's triangles that an insert makes."""
    matrix = np.array(list(insert.matrix44().rows()))
    placed = corners @ matrix[:3, :3] + matrix[3, :3]
    if np.linalg.det(matrix[:3, :3]) < 0:
        placed = placed[:, ::-1]  # a mirror would turn the faces inside out
    # The array turns with the insert but is not scaled by it.
    dxf = insert.dxf
    steps = Vec3(0, dxf.row_spacing), Vec3(dxf.column_spacing, 0)
    turned = [insert.ocs().to_wcs(step.rotate_deg(dxf.rotation)).xyz for step in steps]
    shifts = np.indices(_array_size(insert)).reshape(2, -1).T @ turned
    return (placed + shifts[:, None, None]).reshape(-1, 3, 3)
