"""Measured fields as a fit needs them: in order of time, and cut into pieces."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial

from pendulum_kit.mechanics.motion import Array
from pendulum_kit.mechanics.solve.integrator import LONGEST_RUN


class Recording:
    """The times `t` at which anything was measured, and a row of `values` for each of `names`.

    `kept` gives the place of each of those times among the ones that the user gave.
    """

    def __init__(self, t: Any, measured: Any) -> None:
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
        if self.t[0] == self.t[-1]:
            raise ValueError(f"Every time in t is {self.t[0]:g}. A fit needs a stretch of time.")
        if not 0 <= self.t[0] < self.t[-1] <= LONGEST_RUN:
            raise ValueError(
                f"The times must be seconds from 0 to {LONGEST_RUN:,}, but they run from "
                f"{self.t[0]:g} to {self.t[-1]:g}. Subtract the first from them all."
            )
        self.spread = np.nanstd(self.values, axis=1)
        self.swing = min(self._first_swing(row) for row in range(len(self.names)))

    def pieces(self, seconds: float, fewest: int) -> list[slice]:
        """Cut the samples into pieces of about this length, each with at least `fewest`."""
        starts = [0]
        while True:
            start = max(
                int(np.searchsorted(self.t, self.t[starts[-1]] + seconds)), starts[-1] + fewest
            )
            if start > len(self.t) - fewest or self.t[-1] - self.t[start] < seconds / 2:
                return [slice(a, b) for a, b in pairwise([*starts, len(self.t)])]
            starts.append(start)

    def value_and_slope(self, name: str, first: int) -> tuple[float, float]:
        """Estimate a field and its rate at sample `first`, from a parabola through what follows."""
        values, since = self.values[self.names.index(name)], self.t - self.t[first]
        known = np.flatnonzero(np.isfinite(values))
        distance = np.where(since[known] < 0, self.swing - since[known], since[known])
        near = known[np.argsort(distance)[: max(4, np.count_nonzero(distance < self.swing / 8))]]
        curve = Polynomial.fit(since[near], values[near], min(2, len(set(since[near])) - 1))
        return float(curve(0)), float(curve.deriv()(0))

    def _first_swing(self, row: int) -> float:
        """Return how long a field takes to cross its mean twice, or else the whole duration."""
        offset = self.values[row] - np.nanmean(self.values[row])
        clear = np.flatnonzero(np.abs(offset) > self.spread[row] / 2)  # Noise is no crossing.
        crossings = clear[1:][np.diff(np.sign(offset[clear])) != 0]
        end = self.t[crossings[1]] if len(crossings) > 1 else self.t[-1]
        return float(end - self.t[0]) or float(self.t[-1] - self.t[0])


def _column(name: str, values: Any) -> Array:
    try:
        column: Array = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
    except (TypeError, ValueError):
        column = np.empty(())
    if column.ndim != 1:
        raise ValueError(f"{name} must be one list or array of numbers, got {values!r:.60}")
    return np.where(np.isfinite(column), column, np.nan)
