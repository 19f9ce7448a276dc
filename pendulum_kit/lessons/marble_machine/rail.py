"""The marble machine's rail: the path of the marble's centre, made of straight lines and arcs.

s is the distance along it, phi its slope, anticlockwise from +x, and kappa = dphi/ds its
curvature. The marble rides on the left-hand side, which on a level part is the top. Places are
complex numbers, x + iy.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pendulum_kit import checks

RADIUS = 0.03  # m, of the marble
FOOT = (0.55, 0.25)  # m, where the ramp levels out; release heights are measured from here
_BEND = 0.12  # m, the radius of the curve at the foot of the ramp
_SPARE = 0.04  # m of ramp behind the marble's start
_SLACK = 1e-6  # m that the marble must sink into the rail, so that it cannot land as it takes off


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
        with_tip = [*self.pieces, arc(RADIUS, -math.pi)]  # A slow marble rolls over the very end.
        lengths, self._kappa = np.array(with_tip).T
        self._is_loop = np.array([piece.is_loop for piece in with_tip])
        self._joints = np.append(0, lengths.cumsum())
        self.joints = self._joints[:-1]
        self.release, self.length = _SPARE, float(self.joints[-1])
        self._phi = np.append(0, (lengths * self._kappa).cumsum()) - alpha
        corners = np.append(0, _chord(self._phi[:-1], self._kappa, lengths).cumsum())
        self._corners = corners - corners[2] + complex(*FOOT)
        self.every_2_mm = np.linspace(0, self.length, 2 + min(int(self.length / 0.002), 10_000))
        path = self.point(self.every_2_mm[::5])
        if path.imag.min() < 0.05:
            raise ValueError("The rail runs into the sand. Shorten a piece, or turn it upwards.")
        if self._crosses_itself():
            raise ValueError("The rail runs into itself. Write a loop as one arc of 2 * np.pi.")
        self._right = path.real.max() + 3 * RADIUS  # Beyond this, a marble is clear of the rail.
        self._ends = self.joints[1:].tolist()
        self._starts = np.column_stack([self.joints, self._phi[:-1], self._kappa]).tolist()

    def shape_at(self, s: float) -> tuple[float, float]:
        """Return the slope and the curvature at one place, quickly enough for the solver."""
        start, phi, kappa = self._starts[bisect_left(self._ends, s)]
        return phi + kappa * (s - start), kappa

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

    def is_hit(self, places: np.ndarray, s_left: float) -> np.ndarray:
        """Say at which of these places a marble that left the rail at `s_left` overlaps it."""
        if (hits := places.real < self._right).any():
            hits[hits] = (self._gaps(places[hits], s_left)[0] < 0).any(axis=0)
        return hits

    def nearest(self, place: complex, s_left: float) -> tuple[str, float]:
        """Return the name of the part that is nearest to such a marble, and s there."""
        gaps, heights, s, is_own = self._gaps(np.array([place]), s_left)
        if (i := gaps.argmin()) >= len(s):
            return "end of the rail", math.nan
        if self._is_loop[i] and not is_own:
            return "side of the loop", math.nan
        return "top" if heights[i, 0] > -RADIUS else "underside of the rail", s[i, 0]

    def _gaps(self, places: np.ndarray, s_left: float) -> tuple[Any, Any, Any, bool]:
        """Return, in a row for each piece, the marble's gap, its height above the path, and s.

        The gaps to the two ends follow in two more rows. Last, say if it is falling in a loop.
        """
        half, is_loop = np.diff(self._joints)[:, None] / 2, self._is_loop[:, None]
        middle, kappa = self.joints[:, None] + half, self._kappa[:, None] + 1e-100  # never 0
        local = (places - self.point(middle)) * np.exp(-1j * self.slope(middle))
        radial = 1 + 1j * kappa * local  # from the centre of the arc, in radii
        along = np.angle(radial) / kappa
        height = (2 * local.imag - kappa * abs(local) ** 2) / (1 + abs(radial))
        gaps = abs(height + RADIUS) - RADIUS + _SLACK
        # A loop encloses a marble that falls in it. The rest of the rail passes to one side.
        if (own := is_loop & (abs(s_left - middle) < half)).any():
            return np.where(own, gaps, np.inf), height, middle + along, True
        # Any other marble passes a loop's foot, going in and out.
        at_foot = np.where(is_loop, np.sign(kappa) * (local.imag - 2 / kappa) + RADIUS, -np.inf)
        gaps = np.where(is_loop | (abs(along) <= half), np.maximum(gaps, at_foot), np.inf)
        ends = abs(places - self.surface(self.joints[[0, -1], None])) - RADIUS + 2 * _SLACK
        return np.vstack([gaps, ends]), height, middle + along, False

    def _crosses_itself(self) -> bool:
        """Say whether the marble would run into another piece. A whole loop passes beside it."""
        s = self.every_2_mm[:-1:3]
        s = s[~self._is_loop[self._piece_at(s)]]
        if np.cos(self.slope(s)).min() > 0:
            return False
        return bool(abs(np.subtract.outer(self.point(s), self.surface(s))).min() < 0.9 * RADIUS)

    def _piece_at(self, s: Any) -> Any:
        return np.searchsorted(self.joints[1:], s)


def _chord(phi: Any, kappa: Any, length: Any) -> Any:
    """Return the step from one end of an arc or a line to the other."""
    turn = kappa * length
    return length * np.sinc(turn / (2 * np.pi)) * np.exp(1j * (phi + turn / 2))
