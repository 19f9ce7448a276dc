"""A scene's 3D view at one instant, for readers that run no scripts.

It looks from the same side as the player, with plainer light and no shadows.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from pendulum_kit.display.zbuffer import rasterise
from pendulum_kit.scene.bounds import Mark
from pendulum_kit.scene.shape_motion import interpolate

_EYE_DISTANCE = 4.5  # In scene radii, as in player/space/camera.js.
_FRAME_FILL = 0.84
_AXIS_LENGTH = 0.45  # In scene radii.
_BODY_AXIS_LENGTH = 0.32
_GHOST_OPACITY = 0.35
_KEY_LAMP = np.array([-0.36, 0.72, -0.59])  # To the right of the eye, above it, and ahead.
_LEAST_CURVE_POINTS = 300


@dataclass(frozen=True)
class _Body:
    """An encoded shape where it is at one instant, in the world's axes."""

    shape: dict[str, Any]
    vertices: np.ndarray
    triangles: np.ndarray
    position: np.ndarray
    axes: np.ndarray


class _Camera:
    """A perspective view in which some points fill a picture."""

    def __init__(
        self, start: dict[str, float], points: np.ndarray, rows: int, columns: int
    ) -> None:
        azimuth, elevation = start.get("azimuth", 0.55), start.get("elevation", 0.38)
        turn = Rotation.from_euler("YX", [azimuth, -elevation]).as_matrix()
        self.axes = turn * [1, 1, -1]  # Its columns point right, up and ahead.
        self.rows, self.columns = rows, columns
        self._middle = np.array([columns, rows]) / 2
        self.target = (points.min(axis=0) + points.max(axis=0)) / 2
        self.radius = float(np.linalg.norm(np.ptp(points, axis=0))) / 2 or 1.0
        self._scale, self._centre = 1.0, np.zeros(2)

    def frame(self, points: np.ndarray, zoom: float) -> None:
        seen = self.project(points)[:, :2] - self._middle
        spread = np.maximum(np.ptp(seen, axis=0), 0.01)
        self._centre = (seen.min(axis=0) + seen.max(axis=0)) / 2
        self._scale = zoom * _FRAME_FILL * min([self.columns, self.rows] / spread)

    def project(self, points: np.ndarray) -> np.ndarray:
        """Return the column, the row and 1 / depth of each point; NaN if it is behind the eye."""
        seen = (points - self.target) @ self.axes / self.radius
        depth = seen[..., 2:] + _EYE_DISTANCE
        nearness = 1 / np.where(depth > 0.1, depth, np.nan)
        place = self._scale * (seen[..., :2] * [1, -1] * nearness - self._centre)
        return np.concatenate([place + self._middle, nearness], axis=-1)


def flatten(
    data: dict[str, Any], time: float, rows: int, columns: int
) -> tuple[np.ndarray, list[Mark]]:
    """Return the solids as an RGB picture, and the rest as 2D marks in its pixels, y down."""
    bodies = [_pose(shape, data["t"], time) for shape in data["shapes"]]
    ghosts = [_pose(shape, each["t"], time) for each in data["ghosts"] for shape in each["shapes"]]
    arrows = [tracks_at(data["t"], time, [a["at"], a["shift"]]).cumsum(0) for a in data["arrows"]]
    curves = [curve["points"] for curve in data["curves"]]
    points = np.vstack([np.zeros((0, 3)), *(b.vertices for b in bodies + ghosts), *curves, *arrows])
    finite = np.isfinite(points).all(axis=1)
    points = points[finite] if finite.any() else np.zeros((1, 3))

    camera = _Camera(data["camera"], points, rows, columns)
    axes = list(_axes(bodies, camera))
    camera.frame(np.vstack([points, *(ends for ends, _ in axes)]), data["camera"].get("zoom", 1))
    pixels, nearness = _paint(bodies, camera)
    if ghosts:
        pale, ghost_nearness = _paint(ghosts, camera)
        in_front = 0.9999 * ghost_nearness > nearness
        pixels[in_front] = _GHOST_OPACITY * pale[in_front] + (1 - _GHOST_OPACITY) * pixels[in_front]

    marks = []
    for curve in data["curves"]:
        drawn = curve["points"][data["t"] <= time] if curve["trail"] else curve["points"]
        x, y = _unhidden(drawn, camera, nearness)
        marks.append({**curve, "kind": "path", "x": x, "y": y})
    for ends, style in [*axes, *zip(arrows, data["arrows"], strict=True)]:
        tail, tip = camera.project(ends)[:, :2]
        arrow = {"color": style["color"], "at": list(tail), "shift": list(tip - tail)}
        kinds = ["arrow", "text"] if np.hypot(*tip - tail) > 1 else ["text"]
        marks += [{"kind": kind, "text": style["label"], **arrow} for kind in kinds]
    marks += [_label(body, camera) for body in bodies if body.shape["label"]]
    return pixels, marks


def _pose(shape: dict[str, Any], t: np.ndarray, time: float) -> _Body:
    def now(name: str) -> np.ndarray:
        rows = np.asarray(shape[name])
        return rows if rows.ndim == 1 else interpolate(t, rows, np.array([time]))[0]

    mesh, size, position = shape["mesh"].arrays, now("size"), now("position")
    local = mesh["vertices"] * size[:3] + mesh.get("spine", 0) * size[3:]
    axes = Rotation.from_quat(now("rotation")).as_matrix().T
    vertices = position + (shape["offset"] + local @ np.reshape(shape["frame"], (3, 3))) @ axes
    return _Body(shape, vertices, mesh["triangles"], position, axes)


def tracks_at(t: np.ndarray, time: float, tracks: Any) -> Any:
    """Return the value of a track at one time, or an array of those of a list of tracks."""
    if isinstance(tracks, list):
        return np.array([tracks_at(t, time, track) for track in tracks])
    return np.interp(time, t, tracks) if np.ndim(tracks) else tracks


def _axes(bodies: list[_Body], camera: _Camera) -> Iterator[tuple[np.ndarray, dict[str, str]]]:
    """Yield the ends and style of the world's axes, if near, and of those that bodies show."""
    if np.linalg.norm(camera.target) < 2.5 * camera.radius:
        for tip, name in zip(_AXIS_LENGTH * camera.radius * np.eye(3), "xyz", strict=True):
            yield np.array([0 * tip, tip]), {"color": "grey", "label": name}
    for body in (body for body in bodies if body.shape["axes"]):
        for axis, name, color in zip(body.axes, "xyz", ("red", "green", "blue"), strict=True):
            tip = body.position + _BODY_AXIS_LENGTH * camera.radius * axis
            yield np.array([body.position, tip]), {"color": color, "label": f"{name}′"}


def _paint(bodies: list[_Body], camera: _Camera) -> tuple[np.ndarray, np.ndarray]:
    """Return the RGB picture of some bodies on white, and the nearness of each pixel."""
    corners, colors = [np.zeros((0, 3, 3))], []
    for body in (body for body in bodies if np.isfinite(body.vertices).all()):
        first, second, third = (body.vertices @ camera.axes)[body.triangles.T]
        normals = np.cross(second - first, third - first)
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
        # Light whichever side faces the eye, as CAD files wind their faces either way.
        normals *= np.where(normals[:, 2:] > 0, -1, 1)
        tone = 0.46 - 0.24 * normals[:, 2] + 0.42 * np.maximum(normals @ _KEY_LAMP, 0)
        if (stripe := body.shape["mesh"].arrays.get("stripe")) is not None:
            tone[stripe > 0] /= 4
        colors.append(np.minimum(np.outer(tone, body.shape["color"]), 255))
        corners.append(camera.project(body.vertices)[body.triangles])
    shown, nearness = rasterise(np.concatenate(corners), camera.rows, camera.columns)
    white_last = np.vstack([*colors, [255, 255, 255]]).astype(np.uint8)
    return white_last.take(shown, axis=0), nearness


def _unhidden(points: np.ndarray, camera: _Camera, nearness: np.ndarray) -> np.ndarray:
    """Return the columns and rows of a curve, with NaN wherever it passes behind a solid."""
    if len(points) < 2:
        return np.zeros((2, 0))
    pieces = -(-_LEAST_CURVE_POINTS // len(points))
    places = np.arange((len(points) - 1) * pieces + 1) / pieces
    dense = [np.interp(places, np.arange(len(points)), part) for part in points.T]
    seen = camera.project(np.column_stack(dense))
    last_pixel = [camera.columns - 1, camera.rows - 1]
    column, row = np.nan_to_num(seen[:, :2]).clip(0, last_pixel).astype(int).T
    seen[1.003 * seen[:, 2] < nearness[row, column]] = np.nan  # A line on a surface shows.
    return seen[:, :2].T


def _label(body: _Body, camera: _Camera) -> Mark:
    column, row, _ = camera.project(body.vertices).T
    above = {"at": [(column.min() + column.max()) / 2, row.min()], "shift": [0, -1]}
    return {"kind": "text", "color": "ink", "text": body.shape["label"], **above}
