"""Lesson 04's CAD part: a bearing bracket, drawn in millimetres with z up, as CAD programs do.

Its origin is on the axis of the hole, which runs along y.
"""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

_HOLE, _BOSS = 20, 45  # Radii.
_DROP, _HALF_BASE = 100, 75  # From the hole down to the foot, and half the plate's width there.
_FRONT, _BACK = 40, 70


@cache
def _folder() -> TemporaryDirectory[str]:
    """Return a folder that lasts as long as the kernel, away from the student's own files."""
    return TemporaryDirectory(prefix="pendulum-kit-")


def bracket_file() -> Path:
    """Return the path of the bracket's DXF file, which is written on first use."""
    path = Path(_folder().name, "bracket.dxf")
    if not path.exists():
        path.parent.mkdir(exist_ok=True)  # Some systems clear old temporary folders.
        _write(path)
    return path


def _write(path: Path) -> None:
    from ezdxf.filemanagement import new
    from ezdxf.math import Vec3
    from ezdxf.render import forms

    # The outline is a half circle on a trapezium. Each of its points faces one on the hole.
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    corners = np.array([(-_BOSS, 0), (-_HALF_BASE, -_DROP), (_HALF_BASE, -_DROP), (_BOSS, 0)])
    lower = [np.interp(range(17, 32), [16, 22, 26, 32], column) for column in corners.T]
    outline, hole = np.vstack([_BOSS * circle[:17], np.column_stack(lower)]), _HOLE * circle
    section = [(hole, _BACK), (outline, _BACK), (outline, _FRONT), (hole, _FRONT)]
    rings = [[Vec3(x, y, z) for x, z in ring] for ring, y in section]
    plate = forms.from_profiles_linear([*rings, rings[0]], close=True)
    foot = forms.cube(center=False).scale(200, 100, 16).translate(-100, _FRONT, -_DROP - 16)

    drawing = new("R2010", units=4)  # 4 is DXF's code for millimetres.
    plate.render_mesh(drawing.modelspace())
    foot.render_mesh(drawing.modelspace())
    drawing.saveas(path)
