"""The marble machine's rail: the path of the marble's centre, made of straight lines and arcs.

s is the distance along it, phi its slope, anticlockwise from +x, and kappa = dphi/ds its
curvature. The marble rides on the left-hand side, which on a level stretch is the top.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pendulum_kit import checks
from pendulum_kit.mechanics.motion import Array

FOOT = (0.55, 0.25)  # m, where the ramp levels out; release heights are measured from here
_BEND = 0.12  # m, the radius of the curve at the foot of the ramp
_SPARE = 0.04  # m of ramp behind the marble's start


class Piece(NamedTuple):
    length: float
    kappa: float

    @property
    def is_loop(self) -> bool:
        return self.length * abs(self.kappa) > 1.99 * math.pi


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
        lengths, self._kappa = np.array(self.pieces).T
        self.joints = np.append(0, lengths.cumsum())
        self.release, self.length = _SPARE, float(self.joints[-1])
        self._phi = np.append(0, (lengths * self._kappa).cumsum()) - alpha
        steps = _chord(self._phi[:-1], self._kappa, lengths)
        corners = np.append(0, steps.cumsum())
        self._corners = corners - corners[2] + complex(*FOOT)
        if self.point(np.linspace(0, self.length, 200))[1].min() < 0.05:
            raise ValueError("The rail runs into the sand. Shorten a piece, or turn it upwards.")

    def slope(self, s: Any) -> Any:
        return np.interp(s, self.joints, self._phi)

    def curvature(self, s: Any) -> Any:
        return self._kappa[self._piece_at(s)]

    def point(self, s: Any) -> tuple[Any, Any]:
        i = self._piece_at(s)
        place = self._corners[i] + _chord(self._phi[i], self._kappa[i], s - self.joints[i])
        return place.real, place.imag

    def locate(self, i: int, x: Array, y: Array) -> tuple[Array, Array]:
        """Return how far along piece `i` each point is, and how high above it."""
        local = (x + 1j * y - self._corners[i]) * np.exp(-1j * self._phi[i])
        kappa = self._kappa[i]
        if not kappa:
            return local.real, local.imag
        from_centre = 1 + 1j * kappa * local  # in radii, and 1 at the start of the piece
        turned = np.angle(from_centre) * np.sign(kappa) % (2 * np.pi)
        return turned / abs(kappa), (1 - abs(from_centre)) / kappa

    def landings(self, s: float) -> list[int]:
        """Return the pieces on which a marble that takes off at `s` could come down."""
        i = int(self._piece_at(s))
        # A loop closes round the marble. Whatever seems to cross it passes to one side.
        return [i] if self.pieces[i].is_loop else list(range(len(self.pieces)))

    def _piece_at(self, s: Any) -> Any:
        return np.searchsorted(self.joints[1:-1], s, side="right")


def _chord(phi: Any, kappa: Any, length: Any) -> Any:
    """Return the step from one end of an arc or a line to the other, as x + iy."""
    turn = kappa * length
    return length * np.sinc(turn / (2 * np.pi)) * np.exp(1j * (phi + turn / 2))
