"""Measured fields as a fit needs them: in order of time, and cut into pieces."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy
from numpy.polynomial import Polynomial

from pendulum_kit.mechanics.motion import Array

_LATEST_START = 1e6  # s; a clock that reads more has too few digits left for the solver


class Recording:
    """The times `t` at which anything was measured, and a row of `values` for each of `names`.

    `kept` gives the place of each of those times among the `given_times`. `outliers` marks the
    values that a fit leaves out. `swing` is roughly the period, if the recording `oscillates`, and
    otherwise its duration. Each sample is in a `piece`, and the pieces begin at samples `firsts`.
    """

    def __init__(self, t: Any, measured: Any, piece_seconds: float, fewest_in_piece: int) -> None:
        if not isinstance(measured, Mapping) or not measured:
            raise ValueError('measured must name each field, as in {"theta": angles}.')
        self.names = list(measured)
        self.given_times = times = _column("t", t)
        columns = [_column(f"measured[{name!r}]", measured[name]) for name in self.names]
        for name, column in zip(self.names, columns, strict=True):
            if len(column) != len(times):
                raise ValueError(
                    f"There are {len(times)} times but {len(column)} values of {name}. "
                    "Trim both in the same way."
                )
            known = column[np.isfinite(column + times)]
            if len(known) < 3 or np.ptp(known) == 0:
                raise ValueError(f"The measured {name} needs at least 3 numbers, not all equal.")
        values = np.array(columns)
        usable = np.flatnonzero(np.isfinite(times) & np.isfinite(values).any(axis=0))
        self.kept = usable[np.argsort(times[usable], kind="stable")]
        self.t, self.values = times[self.kept], values[:, self.kept]
        if not 0 <= self.t[0] < min(self.t[-1], _LATEST_START):
            raise ValueError(
                f"The times must be seconds that cover a stretch from about 0, but they run from "
                f"{self.t[0]:g} to {self.t[-1]:g}. Subtract the first from them all."
            )
        self.outliers = np.array([_jumps(row) for row in self.values])
        sound = np.where(self.outliers, np.nan, self.values)
        self.middle, self.spread = np.nanmean(sound, axis=1), np.nanstd(sound, axis=1)
        steps = np.diff(self.t, prepend=self.t[0])
        clock = np.cumsum(steps.clip(max=10 * np.median(steps[steps > 0])))  # It skips the gaps.
        swing = min(_first_swing(clock, row) for row in sound)
        self.oscillates = 0 < swing < np.inf
        self.swing = swing if self.oscillates else float(np.ptp(self.t))
        self.is_slow = self.oscillates and swing > 60  # Its times may well be in milliseconds.
        self.firsts = self._cut(piece_seconds, fewest_in_piece)
        self.piece = np.searchsorted(self.firsts, np.arange(len(self.t)), side="right") - 1
        self.outliers &= np.bincount(self.piece)[self.piece] > 2  # Not a jump across a gap.

    def within(self, seconds: float, fewest: int) -> np.ndarray:
        """Mark the samples in the first seconds of each piece, and at least its first `fewest`."""
        first = self.firsts[self.piece]
        return (self.t <= self.t[first] + seconds) | (np.arange(len(first)) < first + fewest)

    def review_outliers(self, residuals: Array) -> bool:
        """Mark the values that lie far from a fit, and return whether any mark has changed."""
        before = self.outliers.copy()
        for row, marks, spread in zip(residuals, self.outliers, self.spread, strict=True):
            known = row[np.isfinite(row)]
            noise = max(1.48 * np.median(np.abs(known)), 1e-4 * spread)  # as a standard deviation
            is_far = np.minimum(_spikes(known, 11), np.abs(known)) > 6 * noise
            marks[np.isfinite(row)] = is_far & (len(known) >= 20)
        return bool((self.outliers != before).any())

    def _cut(self, seconds: float, fewest: int) -> np.ndarray:
        """Return the first sample of each piece of about this length, with at least `fewest`.

        A piece also ends at a gap so long that the swings in it could be miscounted.
        """
        t, starts = self.t.tolist(), [0]
        for row in range(1, len(t)):
            first = starts[-1]
            is_full = row - first >= fewest and t[row] - t[first] >= seconds
            has_room = len(t) - row >= fewest and t[-1] - t[row] >= seconds / 2
            is_lost = t[row] - t[row - 1] > max(3 * (t[row - 1] - t[first]), self.swing)
            if (is_full and has_room) or is_lost:
                starts.append(row)
        return np.array(starts)

    def value_and_slope(self, name: str, first: int) -> tuple[float, float]:
        """Estimate a field and its rate at sample `first`, from a parabola through what follows."""
        row = self.names.index(name)
        values, since = self.values[row], self.t - self.t[first]
        known = np.flatnonzero(np.isfinite(values) & ~self.outliers[row])
        distance = np.where(since[known] < 0, self.swing - since[known], since[known])
        near = known[np.argsort(distance)[: max(4, np.count_nonzero(distance < self.swing / 8))]]
        curve = Polynomial.fit(since[near], values[near], min(2, len(set(since[near])) - 1))
        return float(curve(0)), float(curve.deriv()(0))


def _first_swing(clock: Array, values: Array) -> float:
    """Return how long some values take to cross their mean twice, if they ever do."""
    offset = values - np.nanmean(values)
    clear = np.flatnonzero(np.abs(offset) > np.nanstd(values) / 2)  # Noise is no crossing.
    crossings = clear[1:][np.diff(np.sign(offset[clear])) != 0]
    return float(clock[crossings[1]]) if len(crossings) > 1 else np.inf


def _jumps(values: Array) -> np.ndarray:
    """Mark the few values that are so far from their neighbours as to mislead a search."""
    known, marks = values[np.isfinite(values)], np.zeros(len(values), bool)
    jumps = _spikes(known, 5) > 3 * np.percentile(np.abs(np.diff(known)), 90)
    marks[np.isfinite(values)] = jumps & (jumps.mean() < 0.03) & (len(set(known[~jumps])) > 1)
    return marks


def _spikes(values: Array, width: int) -> Array:
    """Return how far each value is from the median of the `width` values around it."""
    return np.abs(values - scipy.ndimage.median_filter(values, width, mode="mirror"))


def _column(name: str, values: Any) -> Array:
    try:
        column: Array = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
    except (TypeError, ValueError):
        column = np.empty(())
    if column.ndim != 1:
        raise ValueError(f"{name} must be one list or array of numbers, got {values!r:.60}")
    return np.where(np.isfinite(column), column, np.nan)
