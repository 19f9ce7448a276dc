"""The marble machine in 3D. It moves in one plane; only the drawing has depth."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np

from pendulum_kit import Shape
from pendulum_kit.lessons.common.rotations import about_z

from .rail import RADIUS, Piece, Rail
from .run import Run
from .stages import THICKNESS, Bell, Pendulum, Plate

_BLUE, _ORANGE, _GREEN = "#0072b2", "#d98a00", "#009e73"
_STEEL, _WOOD, _SAND, _GOLD = "#8d96a0", "#a9743f", "#e9dab8", "#e8b414"
_WIRE = 0.012  # m across
_GAUGE = 0.013  # m from the middle of the rail to each wire
_BELOW = float(np.sqrt((RADIUS + _WIRE / 2) ** 2 - _GAUGE**2))  # from the centre to the wires
_SIDESTEP = 0.085  # m, by which a loop is drawn to pass itself
_ASIDE = 0.065  # m from the plane of motion to the rods and posts, which nothing can then hit
_ARM = 0.2  # m from a pivot to its post, along x


def depth(rail: Rail, s: Any) -> Any:
    """Return the z at which to draw a point of the rail, which ends at z = 0."""
    steps = [_SIDESTEP * piece.is_loop for piece in rail.pieces]
    return np.interp(s, rail.joints, np.append(0, np.cumsum(steps)) - sum(steps))


class Solids:
    """A run's shapes. `path` is the marble's x, y and z in each of its frames."""

    def __init__(self, run: Run) -> None:
        self.run, frames = run, run.frames
        on_rail = ~np.isnan(frames.s)
        z = np.interp(frames.t, frames.t[on_rail], depth(run.rail, frames.s[on_rail]))
        self.path = frames.x, frames.y, z

    def shapes(self) -> Iterator[Shape]:
        """Yield the marble, the stages, the sand, the rail, and all that holds them up."""
        run, t, (x, y, z) = self.run, self.run.frames.t, self.path
        stripe = {"t": t, "r": self.path, "R": about_z(-run.frames.turn * (run.k > 0))}
        yield _ball(RADIUS, 0, color=_BLUE, t=t, r=self.path)
        yield _rod(
            "cylinder", (-0.005, 0, 0), (0.005, 0, 0), 2.03 * RADIUS, color="white", **stripe
        )
        for stage in run.stages:
            if isinstance(stage, Plate | Pendulum):
                # It is drawn at the z that the marble has when it first meets it, or is nearest.
                hits = [event.t for event in run.events if event.stage is stage and not event.by]
                when = hits[0] if hits else t[np.hypot(x - stage.x, y - stage.y).argmin()]
                label = run.names[stage] * (run.names[stage] != stage.name)  # if it is numbered
                draw: Any = _plate if isinstance(stage, Plate) else self._pendulum
                yield from draw(stage, np.interp(when, t, z), label)
            else:
                yield from stage.shapes
        reach = [*run.rail.point(run.rail.joints).real, x[-1]]
        reach += [p.x for p in run.plates.values()] + [bob.x for bob in run.bobs.values()]
        left, right = min(reach) - _ARM - 0.04, max(reach) + _ARM + 0.04
        sand = {"length": right - left, "width": 0.025, "height": 0.44, "specular": 0}
        yield Shape("box", r=(left, -0.0125, -0.03), color=_SAND, **sand)
        yield from _rail(run.rail)

    def _pendulum(self, bob: Pendulum, z: float, label: str) -> Iterator[Shape]:
        t, angle = self.run.frames.t, self.run.frames.angle[bob]
        swing = {"t": t, "r": (bob.x, bob.y + bob.L, z), "R": about_z(angle)}
        size, side = bob.radius, -1
        if isinstance(bob, Bell):
            side = 1  # It hangs from the front, so that its rod cannot cross a pendulum's.
            mouth, top = ((0, height * size - bob.L, 0) for height in (-0.8, 0.2))
            yield _ball(0.85 * size, 0.15 * size - bob.L, color=_GOLD, label=label, **swing)
            yield _rod("cone", mouth, top, 2.3 * size, tip_ratio=0.73, color=_GOLD, **swing)
        else:
            yield _ball(size, -bob.L, color=_ORANGE, label=label, **swing)
        aside = side * _ASIDE
        for end in (0, 0, aside), (0, -bob.L, 0):
            yield _rod("box", (0, -bob.L, aside), end, 0.006, color=_STEEL, **swing)
        # The post stands off to one side, so that it cannot be taken for the rod.
        yield from _bracket(bob.x, bob.y + bob.L, z + aside, side * _ARM, aside)


def _plate(plate: Plate, z: float, label: str) -> Iterator[Shape]:
    yield Shape(
        "box", length=plate.length, width=THICKNESS, height=0.16, color=_GREEN, label=label,
        r=(plate.x, plate.y, z), R=about_z(plate.tilt), r_shape=(-plate.length / 2, 0, 0),
    )  # fmt: skip
    yield from _bracket(plate.x, plate.y - 1.5 * THICKNESS, z, 0, -_ASIDE)


def _rail(rail: Rail) -> Iterator[Shape]:
    phi, centres = rail.slope(rail.joints), rail.point(rail.joints)
    ends = centres - 1j * _BELOW * np.exp(1j * phi)
    # Rounded, so that a piece which a slider leaves alone is found in the cache.
    joints = np.column_stack([ends.real, ends.imag, depth(rail, rail.joints), phi]).round(12)
    for piece, joint in zip(rail.pieces, joints, strict=False):
        yield from _wires(piece, *joint)
    previous = np.inf
    for x, y, z, slope in joints[::-1]:
        if previous - x > 0.15 and np.cos(slope) > 0:
            previous = x
            yield from _bracket(x, y - _WIRE, z + _GAUGE, 0, -_ASIDE)


@lru_cache(maxsize=64)
def _wires(piece: Piece, x: float, y: float, z: float, phi: float) -> list[Shape]:
    """Return the two wires of a piece of rail, from the place and the slope at its start."""
    (length, kappa), sign = piece, np.sign(piece.kappa)
    tangent, normal = np.array([[np.cos(phi), np.sin(phi), 0], [-np.sin(phi), np.cos(phi), 0]])
    starts = np.array([(x, y, z - _GAUGE), (x, y, z + _GAUGE)])
    if not kappa:
        return [_rod("cylinder", r, r + length * tangent, _WIRE, color=_STEEL) for r in starts]
    # Part of one turn of a spring is an arc, and a whole turn is a loop.
    radius, turns = 1 / kappa + _BELOW, round(length * abs(kappa) / (2 * np.pi), 3) or 0.001
    coil = partial(
        Shape, "spring", turns=turns, length=_SIDESTEP * piece.is_loop + _WIRE, height=2 * _WIRE,
        width=2 * abs(radius), length_direction=(0, 0, sign), width_direction=-sign * normal,
    )  # fmt: skip
    return [coil(r=r + radius * normal - (0, 0, sign * _WIRE / 2), color=_STEEL) for r in starts]


def _ball(radius: float, y: float, **look: Any) -> Shape:
    return Shape("sphere", length=2 * radius, r_shape=(-radius, y, 0), **look)


def _rod(kind: str, start: Any, end: Any, width: float, **look: Any) -> Shape:
    step = np.subtract(end, start)
    return Shape(
        kind, length=float(np.sqrt(step @ step)), width=width, r_shape=start,
        length_direction=step, width_direction=np.eye(3)[abs(step).argmin()], **look,
    )  # fmt: skip


@lru_cache(maxsize=64)
def _bracket(x: float, y: float, z: float, dx: float, dz: float) -> tuple[Shape, Shape]:
    """Return a post that is `dx` and `dz` away from a point, and a level arm that holds it."""
    top = (x + dx, max(y + 0.012, 0.001), z + dz)
    post = _rod("box", (x + dx, 0, z + dz), top, 0.016, color=_WOOD)
    return post, _rod("box", (x, y, z), (x + dx, y, z + dz), 0.01, color=_WOOD)
