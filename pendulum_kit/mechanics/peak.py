"""The true maximum of something that is known at samples, and can be asked for in between."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .equations.compiling import Array

_RIVALS = 12  # local maxima that are looked at closely
_GRID = np.linspace(0, 1, 129)


class Peak(NamedTuple):
    """The largest value, and a time in seconds at which it is reached."""

    t: float
    value: float


def find_peak(times: Array, values: Array, values_at: Callable[[Array], Array]) -> Peak:
    """Zoom in on each local maximum of the samples that might hide the highest one."""
    if np.isnan(values).all():
        return Peak(np.nan, np.nan)
    best = Peak(float(times[np.nanargmax(values)]), float(np.nanmax(values)))
    # A sharp maximum may be only the foot of a spike, so it is always looked at. One that the
    # samples resolve rises above the best of them by half a drop at most.
    doubts = np.where(_is_resolved(times, values), 0.5, 1e6)
    windows = [window for window in _windows(times, values, doubts) if window[2] > best.value]
    for _ in range(8):
        windows = [(low, high, top) for low, high, top in windows if high - low > 1e-11 * high]
        if not windows:
            break
        grids = np.array([low + (high - low) * _GRID for low, high, _ in windows])
        found = values_at(grids)
        if np.nanmax(found, initial=-np.inf) > best.value:
            best = Peak(float(grids.flat[np.nanargmax(found)]), float(np.nanmax(found)))
        gaps = np.full((len(grids), 1), np.nan)  # which keep the rows apart in one list
        all_times = np.hstack([grids[:, :1], grids, grids[:, -1:]]).ravel()
        closer = _windows(all_times, np.hstack([gaps, found, gaps]).ravel(), 0.5)
        windows = [w for w in closer if w[2] > best.value + 1e-7 * abs(best.value)]
    return best


def _is_resolved(times: Array, values: Array) -> np.ndarray:
    """Say where five samples in a row lie near one parabola, as those at a spike's foot do not."""
    resolved = np.zeros(len(times), bool)
    with np.errstate(all="ignore"):
        bends = np.diff(np.diff(values) / np.diff(times)) / (times[2:] - times[:-2])
        change = np.maximum(np.abs(bends[:-2] - bends[1:-1]), np.abs(bends[2:] - bends[1:-1]))
        resolved[2:-2] = change < 0.7 * np.abs(bends[1:-1])
    return resolved


def _windows(times: Array, values: Array, doubt: Array | float) -> list[tuple[float, float, float]]:
    """Return the span around each local maximum and how high it might go, highest first."""
    left, right = np.append(np.nan, values[:-1]), np.append(values[1:], np.nan)
    places = np.flatnonzero(~((values < left) | (values < right) | np.isnan(values)))
    drops = np.nan_to_num(values - np.fmin(left, right))
    tops, drops = (values + doubt * drops)[places], drops[places]
    lows, highs = times[(places - 1).clip(min=0)], times[(places + 1).clip(max=len(times) - 1)]
    order = [place for place in np.argsort(-values[places] - drops)[:_RIVALS] if drops[place] > 0]
    return [(float(lows[place]), float(highs[place]), float(tops[place])) for place in order]
