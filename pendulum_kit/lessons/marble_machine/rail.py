"""The marble machine's rail: the path of the marble's centre, made of straight lines and arcs.

s is the distance along it, phi its slope, anticlockwise from +x, and kappa = dphi/ds its
curvature. The marble rides on the left-hand side, which on a level part is the top. Places are
complex numbers, x + iy.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from pendulum_kit import checks

RADIUS = 0.03  # m, of the marble
FOOT = (0.55, 0.25)  # m, where the ramp levels out; release heights are measured from here
_BEND = 0.12  # m, the radius of the curve at the foot of the ramp
_SPARE = 0.04  # m of ramp behind the marble's start
_SLACK = 1e-6  # m that the marble must sink into the rail, so that it cannot land as it takes off
_FAR = 0.1  # m from the rail, beyond which the size of a gap does not matter


class Piece(NamedTuple):
    length: float
    kappa: float

    @property
    def is_loop(self) -> bool:
        return self.length * abs(self.kappa) > 1.99 * math.pi


class Nearest(NamedTuple):
    """The gap to a part of the rail, its name, and s there, if the marble can land on it."""

    gap: float
    part: str
    s: float = math.nan


_FAR_AWAY = Nearest(1.0, "end of the rail")


def straight(length: float) -> Piece:
    """Return a straight piece of rail, `length` metres long."""
    return Piece(checks.at_least(0, "length", length, "length in metres"), 0.0)


def arc(radius: float, angle: float) -> Piece:
    """Return a piece that turns through `angle` radians: upwards, or downwards if negative."""
    radius = checks.positive("radius", radius, "length in metres")
    angle = checks.between(-2 * math.pi, 2 * math.pi, "an arc's angle in radians", angle)
    return Piece(radius * abs(angle), math.copysign(1 / radius, angle))


class Rail:
    """A ramp of slope `alpha` from the height `h`, a curve that levels it, and then `pieces`."""

    def __init__(self, *, h: float, alpha: float, pieces: Sequence[Piece] = ()) -> None:
        alpha = checks.between(0.01, math.pi / 2, "alpha, in radians,", alpha)
        bend_rise = _BEND * (1 - math.cos(alpha))
        h = checks.at_least(bend_rise, "h", h, "height in metres")
        if not all(isinstance(piece, Piece) for piece in pieces):
            raise ValueError("pieces must be a list such as [straight(0.2), arc(0.1, np.pi)]")
        ramp = (h - bend_rise) / math.sin(alpha) + _SPARE
        self.pieces = [p for p in (straight(ramp), arc(_BEND, alpha), *pieces) if p.length]
        with_tip = [*self.pieces, arc(RADIUS, -math.pi)]  # A slow marble rolls over the very end.
        lengths, self._kappa = np.array(with_tip).T
        self._joints = np.append(0, lengths.cumsum())
        self.joints = self._joints[:-1]
        self.release, self.length = _SPARE, float(self.joints[-1])
        self._phi = np.append(0, (lengths * self._kappa).cumsum()) - alpha
        corners = np.append(0, _chord(self._phi[:-1], self._kappa, lengths).cumsum())
        self._corners = corners - corners[2] + complex(*FOOT)
        self.every_2_mm = np.linspace(0, self.length, 2 + min(int(self.length / 0.002), 10_000))
        path, s = self.point(self.every_2_mm[::5]), self.joints + lengths / 2
        if path.imag.min() < 0.05:
            raise ValueError("The rail runs into the sand. Shorten a piece, or turn it upwards.")
        if self._crosses_itself():
            raise ValueError("The rail runs into itself. Write a loop as one arc of 2 * np.pi.")
        # `nearest` runs at every step of a flight, so it gets plain Python numbers.
        middles = s.tolist(), self.point(s).tolist(), np.exp(1j * self.slope(s)).tolist()
        self._middles = list(zip(with_tip, *middles, strict=True))
        self._right = float(path.real.max())
        self._ends = self.surface(self.joints[[0, -1]]).tolist()

    def slope(self, s: Any) -> Any:
        return np.interp(s, self._joints, self._phi)

    def curvature(self, s: Any) -> Any:
        return self._kappa[self._piece_at(s)]

    def point(self, s: Any) -> Any:
        i = self._piece_at(s)
        return self._corners[i] + _chord(self._phi[i], self._kappa[i], s - self.joints[i])

    def surface(self, s: Any) -> Any:
        """Return the point of the rail itself that the marble touches."""
        return self.point(s) - 1j * RADIUS * np.exp(1j * self.slope(s))

    def nearest(self, place: complex, s_left: float) -> Nearest:
        """Return the nearest part of the rail to a marble that left it at `s_left`."""
        return _FAR_AWAY if place.real - self._right > _FAR else min(self._gaps(place, s_left))

    def _gaps(self, place: complex, s_left: float) -> Iterator[Nearest]:
        # A loop encloses a marble that falls in it. The rest of the rail passes to one side.
        own = [m for m in self._middles if abs(s_left - m[1]) < m[0].length / 2 and m[0].is_loop]
        for piece, s, middle, tangent in own or self._middles:
            local, kappa = (place - middle) / tangent, piece.kappa
            along, height = local.real, local.imag
            if kappa:
                radial = 1 + 1j * kappa * local  # from the centre of the arc, in radii
                along, height = cmath.phase(radial) / kappa, (1 - abs(radial)) / kappa
            gap = abs(height + RADIUS) - RADIUS + _SLACK
            if piece.is_loop and not own:  # The marble passes a loop's foot, going in and out.
                at_foot = math.copysign(1, kappa) * (local.imag - 2 / kappa) + RADIUS
                yield Nearest(max(gap, at_foot), "side of the loop")
            elif own or abs(along) <= piece.length / 2 + _SLACK:
                part = ("top", s + along) if height > -RADIUS else ("underside of the rail",)
                yield Nearest(gap, *part)
        for end in [] if own else self._ends:
            yield Nearest(abs(place - end) - RADIUS + 2 * _SLACK, "end of the rail")

    def _crosses_itself(self) -> bool:
        """Say whether the marble would run into another piece. A whole loop passes beside it."""
        is_loop = np.array([piece.is_loop for piece in self.pieces])
        s = self.every_2_mm[:-1:3]
        s = s[~is_loop[self._piece_at(s)]]
        if np.cos(self.slope(s)).min() > 0:
            return False
        return bool(abs(np.subtract.outer(self.point(s), self.surface(s))).min() < 0.9 * RADIUS)

    def _piece_at(self, s: Any) -> Any:
        return np.searchsorted(self.joints[1:], s)


def _chord(phi: Any, kappa: Any, length: Any) -> Any:
    """Return the step from one end of an arc or a line to the other."""
    turn = kappa * length
    return length * np.sinc(turn / (2 * np.pi)) * np.exp(1j * (phi + turn / 2))
