"""Choose a run's samples: one in each frame, and more wherever anything moves fast.

"Anything" is the state, the integrals, and the features of the forces and the outputs. A *move* is
the largest change in them between two knots, as a share of what is wanted between two samples.
"""

import warnings
from collections.abc import Sequence

import numpy as np

from ..equations.compiling import Array
from ..equations.model import Kind
from .limits import MOST_SAMPLES
from .record import Record

_LARGEST_TURN = 0.13  # rad between samples
_PER_FRAME = 32  # Beyond this many samples, moves may be `_COARSE` times as large.
_COARSE = 4
_LEEWAY = 1.5


def choose(records: Sequence[Record], sizes: Array) -> np.ndarray:
    """Add knots where runs with the same times need them, and return those worth showing."""
    first = records[0]
    for rounds_left in range(6, -1, -1):
        with np.errstate(all="ignore"):
            moves = np.max([*map(_moves, records, sizes)], axis=0)
        times, gaps = first.times, np.diff(first.times)
        if (excess := moves.clip(max=1e4).sum() / MOST_SAMPLES) > 1:
            warnings.warn(
                f"The motion is too fast for {MOST_SAMPLES:,} samples, so plots will mislead. "
                "Shorten the duration, or read a short part of the run with run.at(times).",
                stacklevel=5,
            )
            moves /= excess
            break
        is_coarse = (moves > _LEEWAY) & (gaps > 1e-10 * times[1:])
        if not is_coarse.any() or not rounds_left:
            break
        places = np.append(0, np.where(is_coarse, np.ceil(moves).clip(max=16), 1).cumsum())
        finer = np.interp(np.arange(places[-1] + 1), places, times)
        for record in records:
            record.times, record.states = finer, record.states_at(finer)
    return _thinned(first, moves)


def _moves(record: Record, sizes: Array) -> Array:
    limits, states, kinds = record.limits, record.states[1:], record.layout.kinds
    high, low = np.fmax.reduce(states, axis=1), np.fmin.reduce(states, axis=1)
    # A small, fast vibration matters as much as a large swing, but the solver's noise does not.
    noise = min(max(10 * limits.tolerance, 1e-7), 1e-3) * sizes + 1e-11 * np.abs(high)
    changes = np.abs(np.diff(states))
    moves = np.fmax.reduce(changes / np.fmax((high - low) / 8, noise)[:, None], initial=0)
    for part in ("phases", "forcing"):
        for places, values in record.features(part):
            table = np.full((len(values), len(record.times)), np.nan)
            table[:, places] = values
            if part == "forcing":
                table *= 8 / np.ptp(values, axis=1, keepdims=True)
            found = np.fmax.reduce(np.abs(np.diff(table)), initial=0)
            found[found == np.inf] = 0
            # A pulse that lies midway between two knots shows only in the moves on either side.
            found[1:-1] = np.maximum(found[1:-1], np.minimum(found[:-2], found[2:]))
            moves = np.maximum(moves, found)

    # Any coordinate may be an angle that a picture shows, unless it is far too large to be one.
    may_turn = (kinds <= Kind.STATE) & (high - low < 4 * _PER_FRAME * _LARGEST_TURN * limits.frames)
    turns = np.fmax.reduce(changes[may_turn], initial=0) / _LARGEST_TURN
    owners, gaps = record.states[0].astype(int), np.diff(record.times)
    is_inside = owners[1:] == owners[:-1]
    lengths = np.bincount(owners[1:], gaps * is_inside)[owners[1:]]
    most = gaps * _PER_FRAME / np.minimum(lengths, limits.frame)
    return np.where(
        is_inside, np.maximum(np.minimum(np.maximum(moves, turns), most), moves / _COARSE), 0
    )


def _thinned(record: Record, moves: Array) -> np.ndarray:
    """Return both ends of each segment, the first knot of each frame, and one for each move."""
    clock = (record.times - record.limits.start) / record.limits.frame
    is_kept = np.diff(np.floor(clock + 1e-6), prepend=-1) > 0
    edges = np.flatnonzero(np.diff(record.states[0], append=-1))
    is_kept[edges] = is_kept[(edges + 1) % len(clock)] = True
    travel = np.append(0, moves.cumsum())
    since = travel - np.maximum.accumulate(travel * is_kept)
    is_kept[1:] |= np.floor(since[1:]) > np.floor(since[:-1])
    for distance, widest in ((clock, 1 + 1e-6), (travel, _LEEWAY)):
        kept = np.flatnonzero(is_kept)
        is_kept[kept[1:][np.diff(distance[kept]) > widest] - 1] = True
    return np.flatnonzero(is_kept)
