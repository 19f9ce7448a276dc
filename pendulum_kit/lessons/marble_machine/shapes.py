"""The marble machine in 3D. It moves in the plane z = 0; only the drawing has depth."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pendulum_kit import Shape
from pendulum_kit.lessons.common.rotations import about_z
from pendulum_kit.lessons.marble_machine.rail import RADIUS, Rail
from pendulum_kit.lessons.marble_machine.run import Run
from pendulum_kit.lessons.marble_machine.stages import THICKNESS, Bell, Pendulum, Plate

_BLUE, _ORANGE, _GREEN, _RED = "#0072b2", "#d98a00", "#009e73", "#d55e00"
_STEEL, _WOOD, _SAND, _GOLD = "#8d96a0", "#a9743f", "#e9dab8", "#e8b414"
_WIRE = 0.012  # m across
_GAUGE = 0.013  # m from the middle of the rail to each wire
_BELOW = float(np.sqrt((RADIUS + _WIRE / 2) ** 2 - _GAUGE**2))  # from the centre to the wires
_SIDESTEP = 0.085  # m, by which a loop is drawn to pass itself
_ASIDE = 0.065  # m from the plane of motion to the rods and posts, which nothing can then hit
_OUT = (0, 0, 1)


def depth(rail: Rail, s: Any) -> Any:
    """Return the z at which to draw a point of the rail, which ends at z = 0."""
    steps = [_SIDESTEP * piece.is_loop for piece in rail.pieces]
    return np.interp(s, rail.joints, np.append(0, np.cumsum(steps)) - sum(steps))


def marble_path(run: Run) -> tuple[np.ndarray, ...]:
    frames = run.frames
    on_rail = ~np.isnan(frames.s)
    z = np.interp(frames.t, frames.t[on_rail], depth(run.rail, frames.s[on_rail]))
    return frames.x, frames.y, z


def moving_parts(run: Run) -> Iterator[Shape]:
    """Yield the marble and the pendulums."""
    t = run.frames.t
    turn = about_z(-run.frames.turn * (run.k > 0))
    marble = {"t": t, "r": marble_path(run)}
    yield _ball(RADIUS, (0, 0, 0), color=_BLUE, **marble)
    yield _rod((-0.005, 0, 0), (0.005, 0, 0), 2.03 * RADIUS, color="white", R=turn, **marble)
    for bob, angle in run.frames.angle.items():
        swing = {"t": t, "r": (bob.x, bob.y + bob.L, 0), "R": about_z(angle)}
        centre, size = np.array([0, -bob.L, 0]), bob.radius
        if isinstance(bob, Bell):
            yield _ball(0.85 * size, (0, 0.15 * size - bob.L, 0), color=_GOLD, **swing)
            yield Shape(
                "cone", length=size, width=2.3 * size, tip_ratio=0.73, color=_GOLD,
                length_direction=(0, 1, 0), width_direction=_OUT,
                r_shape=centre - (0, 0.8 * size, 0), **swing,
            )  # fmt: skip
            yield from _chime(run, bob, t)
        else:
            yield _ball(size, centre, color=_ORANGE, **swing)
        elbow = np.array([0, -bob.L, _side(bob) * _ASIDE])
        yield _rod(elbow * _OUT, elbow, 0.007, color=_STEEL, **swing)
        yield _rod(elbow, centre, 0.007, color=_STEEL, **swing)


def normal_arrow(run: Run) -> Iterator[Shape]:
    """Yield an arrow whose length outside the marble is in proportion to the rail's push."""
    t, push = run.frames.t, run.frames.normal.clip(0)
    phi = np.nan_to_num(run.rail.slope(run.frames.s))
    outside = 0.25 * push / (push.max() or 1)
    head = np.minimum(outside, 0.04)
    shaft = np.where(outside > 0, RADIUS + outside - head, 0)
    centre = np.array(marble_path(run))
    neck = centre + shaft * np.array([-np.sin(phi), np.cos(phi), 0 * phi])
    look: dict[str, Any] = {"t": t, "R": about_z(phi + np.pi / 2), "color": _RED}
    yield Shape("cylinder", length=shaft, width=0.012, r=tuple(centre), **look)
    yield Shape("cone", length=head, width=0.034, r=tuple(neck), **look)


def fixed_parts(run: Run) -> Iterator[Shape]:
    """Yield the sand, the rail, the plates and all that holds them up."""
    reach = np.array([*run.rail.point(run.rail.joints)[0], *run.frames.x[[-1]]])
    reach = np.append(reach, [getattr(stage, "x", reach[0]) for stage in run.stages])
    left, right = reach.min() - 0.08, reach.max() + 0.24
    sand = {"length": right - left, "width": 0.025, "height": 0.44, "specular": 0}
    yield Shape("box", r=(left, -0.0125, -0.03), color=_SAND, **sand)
    yield from _rail(run.rail)
    for stage in run.stages:
        if isinstance(stage, Plate):
            yield Shape(
                "box", length=stage.length, width=THICKNESS, height=0.16, color=_GREEN,
                r=(stage.x, stage.y, 0), r_shape=(-stage.length / 2, 0, 0), R=about_z(stage.tilt),
            )  # fmt: skip
            yield _post(stage.x, stage.y - THICKNESS / 2, -_ASIDE)
        elif isinstance(stage, Pendulum):
            yield from _bracket(stage.x, stage.y + stage.L, _side(stage) * _ASIDE, _side(stage))
        else:
            yield from stage.shapes


def _rail(rail: Rail) -> Iterator[Shape]:
    phi, z = rail.slope(rail.joints), depth(rail, rail.joints)
    normals = np.column_stack([-np.sin(phi), np.cos(phi), 0 * phi])
    centres = np.column_stack([*rail.point(rail.joints), z])
    ends = centres - _BELOW * normals
    for i, (length, kappa) in enumerate(rail.pieces):
        for side in np.outer((-_GAUGE, _GAUGE), _OUT):
            if not kappa:
                yield _rod(ends[i] + side, ends[i + 1] + side, _WIRE, color=_STEEL)
                continue
            # Part of one turn of a spring is an arc, and a whole turn is a loop.
            sign = np.sign(kappa)
            yield Shape(
                "spring", turns=round(length * abs(kappa) / (2 * np.pi), 3) or 0.001,
                length=z[i + 1] - z[i] + _WIRE, width=2 * abs(1 / kappa + _BELOW), height=2 * _WIRE,
                length_direction=(0, 0, sign), width_direction=-sign * normals[i], color=_STEEL,
                r=centres[i] + normals[i] / kappa + side, r_shape=(0, 0, -sign * _WIRE / 2),
            )  # fmt: skip
    previous = np.inf
    for end, normal in zip(ends[::-1], normals[::-1], strict=True):
        if previous - end[0] > 0.15 and normal[1] > 0:
            previous = end[0]
            yield from _bracket(end[0], end[1] - _WIRE, end[2] + _GAUGE, -1)


def _chime(run: Run, bell: Bell, t: np.ndarray) -> Iterator[Shape]:
    """Yield a ring of sparks that stands for the sound."""
    if not (blows := [event.t for event in run.events if bell in (event.stage, event.by)]):
        return
    since = np.maximum(t - blows[0], 0)
    size = 0.03 * np.minimum(since / 0.03, 1) * np.exp(-since)
    for angle in np.radians(np.arange(-60, 241, 37.5)):
        place = (bell.x + 0.13 * np.cos(angle), bell.y + 0.13 * np.sin(angle), 0)
        yield Shape("sphere", t=t, length=size, r=place, color="#ff5a3c")


def _ball(radius: float, centre: Any, **look: Any) -> Shape:
    return Shape("sphere", length=2 * radius, r_shape=np.subtract(centre, (radius, 0, 0)), **look)


def _rod(start: Any, end: Any, width: float, **look: Any) -> Shape:
    step = np.subtract(end, start)
    across = np.eye(3)[np.abs(step).argmin()]
    return Shape(
        "cylinder", length=float(np.linalg.norm(step)), width=width,
        length_direction=step, width_direction=across, r_shape=start, **look,
    )  # fmt: skip


def _post(x: float, top: float, z: float) -> Shape:
    return _rod((x, 0, z), (x, max(top, 0.001), z), 0.02, color=_WOOD, specular=0.2)


def _bracket(x: float, y: float, z: float, side: int) -> Iterator[Shape]:
    """Yield an arm that holds a point, from a post behind it (-1) or in front (+1)."""
    post_x, post_z = x + 0.2 * (side > 0), z + side * _ASIDE  # One in front must hide nothing.
    yield _post(post_x, y + 0.012, post_z)
    yield _rod((x, y, z), (post_x, y, post_z), 0.012, color=_WOOD)


def _side(bob: Pendulum) -> int:
    """A bell hangs from the front and a pendulum from behind, so that their rods cannot cross."""
    return 1 if isinstance(bob, Bell) else -1
