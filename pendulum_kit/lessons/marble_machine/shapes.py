"""The marble machine in 3D. It moves in one plane; only the drawing has depth."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from pendulum_kit import Shape
from pendulum_kit.lessons.common.rotations import about_z
from pendulum_kit.lessons.marble_machine.rail import RADIUS, Rail
from pendulum_kit.lessons.marble_machine.run import Run
from pendulum_kit.lessons.marble_machine.stages import THICKNESS, Bell, Pendulum, Plate

_BLUE, _ORANGE, _GREEN = "#0072b2", "#d98a00", "#009e73"
_STEEL, _WOOD, _SAND, _GOLD = "#8d96a0", "#a9743f", "#e9dab8", "#e8b414"
_WIRE = 0.012  # m across
_GAUGE = 0.013  # m from the middle of the rail to each wire
_BELOW = float(np.sqrt((RADIUS + _WIRE / 2) ** 2 - _GAUGE**2))  # from the centre to the wires
_SIDESTEP = 0.085  # m, by which a loop is drawn to pass itself
_ASIDE = 0.065  # m from the plane of motion to the rods and posts, which nothing can then hit
_ARM = 0.2  # m from a pivot to its post, along x
_OUT = (0, 0, 1)
_cached_shape = lru_cache(maxsize=256)(Shape)


def depth(rail: Rail, s: Any) -> Any:
    """Return the z at which to draw a point of the rail, which ends at z = 0."""
    steps = [_SIDESTEP * piece.is_loop for piece in rail.pieces]
    return np.interp(s, rail.joints, np.append(0, np.cumsum(steps)) - sum(steps))


def marble_path(run: Run) -> tuple[np.ndarray, ...]:
    frames = run.frames
    on_rail = ~np.isnan(frames.s)
    z = np.interp(frames.t, frames.t[on_rail], depth(run.rail, frames.s[on_rail]))
    return frames.x, frames.y, z


def stage_depth(run: Run, stage: Plate | Pendulum) -> float:
    """Return the z at which to draw a stage: the marble's, where it first meets or nears it."""
    x, y, z = marble_path(run)
    hits = [event.t for event in run.events if event.stage is stage and not event.by]
    nearest = np.hypot(x - stage.x, y - stage.y).argmin()
    return float(np.interp(hits[0], run.frames.t, z) if hits else z[nearest])


def moving_parts(run: Run) -> Iterator[Shape]:
    """Yield the marble and the pendulums."""
    t, turn = run.frames.t, about_z(-run.frames.turn * (run.k > 0))
    marble = {"t": t, "r": marble_path(run)}
    yield _ball(RADIUS, (0, 0, 0), color=_BLUE, **marble)
    yield _rod((-0.005, 0, 0), (0.005, 0, 0), 2.03 * RADIUS, color="white", R=turn, **marble)
    for bob, angle in run.frames.angle.items():
        z = stage_depth(run, bob)
        swing = {"t": t, "r": (bob.x, bob.y + bob.L, z), "R": about_z(angle)}
        centre, size = np.array([0, -bob.L, 0]), bob.radius
        look = {"label": run.labels[bob], **swing}
        if isinstance(bob, Bell):
            yield _ball(0.85 * size, (0, 0.15 * size - bob.L, 0), color=_GOLD, **look)
            yield Shape(
                "cone", length=size, width=2.3 * size, tip_ratio=0.73, color=_GOLD,
                length_direction=(0, 1, 0), width_direction=_OUT,
                r_shape=centre - (0, 0.8 * size, 0), **swing,
            )  # fmt: skip
        else:
            yield _ball(size, centre, color=_ORANGE, **look)
        elbow = np.array([0, -bob.L, _side(bob) * _ASIDE])
        yield _rod(elbow * _OUT, elbow, 0.007, color=_STEEL, **swing)
        yield _rod(elbow, centre, 0.007, color=_STEEL, **swing)


def fixed_parts(run: Run) -> Iterator[Shape]:
    """Yield the sand, the rail, the plates and all that holds them up."""
    reach = [*run.rail.point(run.rail.joints).real, run.frames.x[-1]]
    reach += [p.x for p in run.plates.values()] + [bob.x for bob in run.bobs.values()]
    left, right = min(reach) - _ARM - 0.04, max(reach) + _ARM + 0.04
    sand = {"length": right - left, "width": 0.025, "height": 0.44, "specular": 0}
    yield _shape("box", r=(left, -0.0125, -0.03), color=_SAND, **sand)
    yield from _rail(run.rail)
    for stage in run.stages:
        if isinstance(stage, Plate):
            z, along = stage_depth(run, stage), (np.cos(stage.tilt), np.sin(stage.tilt), 0)
            yield _shape(
                "box", length=stage.length, width=THICKNESS, height=0.16, color=_GREEN,
                length_direction=along, width_direction=(-along[1], along[0], 0),
                r=(stage.x, stage.y, z), r_shape=np.multiply(along, -stage.length / 2),
                label=run.labels[stage],
            )  # fmt: skip
            yield from _bracket(stage.x, stage.y - 1.5 * THICKNESS, z, 0, -_ASIDE)
        elif isinstance(stage, Pendulum):
            # The post stands off to one side, so that it cannot be taken for the rod.
            side = _side(stage)
            z = stage_depth(run, stage) + side * _ASIDE
            yield from _bracket(stage.x, stage.y + stage.L, z, _ARM * side, side * _ASIDE)
        else:
            yield from stage.shapes


def _rail(rail: Rail) -> Iterator[Shape]:
    phi, z = rail.slope(rail.joints), depth(rail, rail.joints)
    normals = np.column_stack([-np.sin(phi), np.cos(phi), 0 * phi])
    joints = rail.point(rail.joints)
    centres = np.column_stack([joints.real, joints.imag, z])
    ends = centres - _BELOW * normals
    for i, (length, kappa) in enumerate(rail.pieces):
        for side in np.outer((-_GAUGE, _GAUGE), _OUT):
            if not kappa:
                yield _rod(ends[i] + side, ends[i + 1] + side, _WIRE, color=_STEEL)
                continue
            # Part of one turn of a spring is an arc, and a whole turn is a loop.
            sign = np.sign(kappa)
            yield _shape(
                "spring", turns=round(length * abs(kappa) / (2 * np.pi), 3) or 0.001,
                length=z[i + 1] - z[i] + _WIRE, width=2 * abs(1 / kappa + _BELOW), height=2 * _WIRE,
                length_direction=(0, 0, sign), width_direction=-sign * normals[i], color=_STEEL,
                r=centres[i] + normals[i] / kappa + side, r_shape=(0, 0, -sign * _WIRE / 2),
            )  # fmt: skip
    previous = np.inf
    for end, normal in zip(ends[::-1], normals[::-1], strict=True):
        if previous - end[0] > 0.15 and normal[1] > 0:
            previous = end[0]
            yield from _bracket(end[0], end[1] - _WIRE, end[2] + _GAUGE, 0, -_ASIDE)


def _shape(kind: str, **look: Any) -> Shape:
    """Return a shape. One that stands still is kept, as a slider leaves most of them alone."""
    if "t" in look:
        return Shape(kind, **look)
    return _cached_shape(kind, **{name: _rounded(value) for name, value in look.items()})


def _rounded(value: Any) -> Any:
    if isinstance(value, np.ndarray | tuple):
        return tuple(np.asarray(value, float).round(12).tolist())
    return round(float(value), 12) if isinstance(value, float) else value


def _ball(radius: float, centre: Any, **look: Any) -> Shape:
    return Shape("sphere", length=2 * radius, r_shape=np.subtract(centre, (radius, 0, 0)), **look)


def _rod(start: Any, end: Any, width: float, **look: Any) -> Shape:
    step = np.subtract(end, start)
    across = np.eye(3)[np.abs(step).argmin()]
    return _shape(
        "cylinder", length=float(np.linalg.norm(step)), width=width,
        length_direction=step, width_direction=across, r_shape=start, **look,
    )  # fmt: skip


def _bracket(x: float, y: float, z: float, dx: float, dz: float) -> Iterator[Shape]:
    """Yield a level arm that holds a point, from a post that is `dx` and `dz` away."""
    yield _rod((x + dx, 0, z + dz), (x + dx, max(y + 0.012, 0.001), z + dz), 0.02, color=_WOOD)
    yield _rod((x, y, z), (x + dx, y, z + dz), 0.012, color=_WOOD)


def _side(bob: Pendulum) -> int:
    """A bell hangs from the front and a pendulum from behind, so that their rods cannot cross."""
    return 1 if isinstance(bob, Bell) else -1
