"""The marble machine's rail: the path of the marble's centre, made of straight lines and arcs.

s is the distance along it, phi its slope, anticlockwise from +x, and kappa = dphi/ds its
curvature. The marble rides on the left-hand side, which on a level stretch is the top.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pendulum_kit import checks

RADIUS = 0.03  # m, of the marble
FOOT = (0.55, 0.25)  # m, where the ramp levels out; release heights are measured from here
_BEND = 0.12  # m, the radius of the curve at the foot of the ramp
_SPARE = 0.04  # m of ramp behind the marble's start


class Piece(NamedTuple):
    length: float
    kappa: float

    @property
    def is_loop(self) -> bool:
        return self.length * abs(self.kappa) > 1.99 * math.pi


_TIP = Piece(math.pi * RADIUS, -1 / RADIUS)  # A slow marble rolls over the rail's very end.


class PlacedPiece(NamedTuple):
    """A piece, described from its middle: s there, its place and its direction as x + iy."""

    middle: float
    centre: complex
    tangent: complex
    half: float
    kappa: float
    is_loop: bool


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
        lengths, self._kappa = np.array([*self.pieces, _TIP]).T
        self._joints = np.append(0, lengths.cumsum())
        self.joints = self._joints[:-1]
        self.release, self.length = _SPARE, float(self.joints[-1])
        self._phi = np.append(0, (lengths * self._kappa).cumsum()) - alpha
        steps = _chord(self._phi[:-1], self._kappa, lengths)
        corners = np.append(0, steps.cumsum())
        self._corners = corners - corners[2] + complex(*FOOT)
        self.every_2_mm = np.linspace(0, self.length, 2 + min(int(self.length / 0.002), 10_000))
        x, y = self.point(self.every_2_mm[::5])
        # Padded with empty pieces, so that most rails can share their equations.
        padded = self.pieces[2:] + [Piece(0.0, 0.0)] * (8 - len(self.pieces))
        self.numbers = (h, alpha, *(size for piece in padded for size in piece))
        self.right, self.ends = float(x.max()), self.surface(self.joints[[0, -1]]).tolist()
        if y.min() < 0.05:
            raise ValueError("The rail runs into the sand. Shorten a piece, or turn it upwards.")
        if self._crosses_itself():
            raise ValueError("The rail runs into itself. Write a loop as one arc of 2 * np.pi.")

    @cached_property
    def placed(self) -> list[PlacedPiece]:
        middles = (self._joints[:-1] + self._joints[1:]) / 2
        (x, y), tangents = self.point(middles), np.exp(1j * self.slope(middles))
        rows = zip(middles.tolist(), (x + 1j * y).tolist(), tangents.tolist(), strict=True)
        return [
            PlacedPiece(*row, piece.length / 2, piece.kappa, piece.is_loop)
            for row, piece in zip(rows, [*self.pieces, _TIP], strict=True)
        ]

    def slope(self, s: Any) -> Any:
        return np.interp(s, self._joints, self._phi)

    def curvature(self, s: Any) -> Any:
        return self._kappa[self._piece_at(s)]

    def point(self, s: Any) -> tuple[Any, Any]:
        i = self._piece_at(s)
        place = self._corners[i] + _chord(self._phi[i], self._kappa[i], s - self.joints[i])
        return place.real, place.imag

    def surface(self, s: Any) -> Any:
        """Return the point of the rail itself that the marble touches, as x + iy."""
        x, y = self.point(s)
        return x + 1j * y - 1j * RADIUS * np.exp(1j * self.slope(s))

    def _crosses_itself(self) -> bool:
        """Say whether the marble would run into another piece. A whole loop steps aside."""
        is_loop = np.array([piece.is_loop for piece in self.pieces])
        s = self.every_2_mm[:-1:3]
        s = s[~is_loop[self._piece_at(s)]]
        if np.cos(self.slope(s)).min() > 0:
            return False
        x, y = self.point(s)
        return bool(abs(np.subtract.outer(x + 1j * y, self.surface(s))).min() < 0.9 * RADIUS)

    def _piece_at(self, s: Any) -> Any:
        return np.searchsorted(self.joints[1:], s)


def _chord(phi: Any, kappa: Any, length: Any) -> Any:
    """Return the step from one end of an arc or a line to the other, as x + iy."""
    turn = kappa * length
    return length * np.sinc(turn / (2 * np.pi)) * np.exp(1j * (phi + turn / 2))
