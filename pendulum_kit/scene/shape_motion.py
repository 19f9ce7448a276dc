"""A shape's position, orientation and length in time.

Each may be a constant, a function of one float, or samples at the times ``t``. `track` turns all
three into one thing: a function from an array of times to rows of values, with a single row for
a constant. Orientations are unit quaternions (x, y, z, w).
"""

import reprlib
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from pendulum_kit.scene.meshes import Floats, unit

Track = Callable[[Floats], Floats]


def numbers(name: str, value: Any, meaning: str, shape: tuple[int, ...] | None = None) -> Floats:
    """Return a finite float copy of `value`, or say that `name` must be `meaning`."""
    with suppress(TypeError, ValueError):
        array = np.array(value, dtype=float)
        if shape == (3,):
            array = array.squeeze()  # SymPy's vectors are columns
        if np.isfinite(array).all() and shape in (None, array.shape):
            return array
    raise ValueError(f"{name} must be {meaning}, got {reprlib.repr(value)}")


def side_by_side(*columns: Any) -> Floats:
    """Return a table of these columns. One that is a single number is repeated."""
    rows = np.empty((np.broadcast(*columns, 0).size, len(columns)))
    for place, column in enumerate(columns):
        rows[:, place] = column
    return rows


def sample_times(t: Any) -> Floats:
    """Return `t` as a checked array."""
    times = numbers("t", t, "an array of times in seconds")
    if times.ndim != 1 or not times.size or (np.diff(times) < 0).any():
        raise ValueError(f"t must be an array of times in rising order, got {reprlib.repr(t)}")
    return times


def positions(value: Any) -> Floats:
    """Read one point, an (n, 3) array, or (x, y, z) of which some are arrays."""
    meaning = "a position (x, y, z) of finite numbers, or of arrays of one length"
    if isinstance(value, tuple | list) and len(value) == 3:
        if all(isinstance(part, int | float) for part in value):
            return numbers("r", [value], meaning)
        columns = [numbers("r", part, meaning) for part in value]
        if max(c.ndim for c in columns) <= 1 and len({c.size for c in columns} - {1}) <= 1:
            return side_by_side(*columns)
    else:
        rows = np.atleast_2d(numbers("r", value, meaning))
        if rows.ndim == 2 and 3 in rows.shape:
            return rows if rows.shape[1] == 3 else rows.T
    raise ValueError(f"r must be {meaning}, got {reprlib.repr(value)}")


def orientations(value: Any) -> Floats:
    """Read a SciPy rotation or a 3 × 3 matrix, or a stack of either."""
    if value is None:
        return np.array([[0.0, 0.0, 0.0, 1.0]])
    meaning = 'a rotation, such as Rotation.from_euler("z", angle) or its 3 × 3 matrix'
    if isinstance(value, list | tuple) and value and all(isinstance(v, Rotation) for v in value):
        value = Rotation.from_quat(np.vstack([rotation.as_quat() for rotation in value]))
    if isinstance(value, Rotation):
        return numbers("R", value.as_quat(), "a rotation by a finite angle").reshape(-1, 4)
    matrices = numbers("R", value, meaning)
    if matrices.shape[-2:] != (3, 3):
        raise ValueError(f"R must be {meaning}, got {reprlib.repr(value)}")
    matrices = matrices.reshape(-1, 3, 3)
    # Loose enough for entries typed to three decimals.
    if np.abs(matrices @ matrices.transpose(0, 2, 1) - np.eye(3)).max() > 2e-3:
        raise ValueError("R is not a rotation: its columns must be perpendicular and of length 1")
    if (np.linalg.det(matrices) < 0).any():
        raise ValueError("R is not a rotation but a mirror image: its determinant is -1, not +1")
    return Rotation.from_matrix(matrices).as_quat()


def lengths(value: Any) -> Floats:
    """Read a length, or an array of them."""
    rows = numbers("length", value, "a positive length in metres").reshape(-1, 1)
    if (rows < 0).any():
        raise ValueError(f"length must be a positive length in metres, got {rows.min():g}")
    return rows


def track(name: str, value: Any, read: Callable[[Any], Floats], t: Floats | None) -> Track:
    """Return the function of many times that `value` describes; `read` checks and converts it."""
    if callable(value):
        return lambda times: _follow(name, value, read, times.tolist())
    rows = read(value)
    if len(rows) == 1:
        return lambda times: rows
    if t is None:
        raise ValueError(f"{name} holds {len(rows)} samples, so give their times too: t=motion.t")
    if len(rows) != len(t):
        raise ValueError(f"{name} holds {len(rows)} samples but t holds {len(t)}; they must match")
    return lambda times: rows if np.array_equal(times, t) else interpolate(t, rows, times)


def _follow(name: str, function: Any, read: Callable[[Any], Floats], times: list[float]) -> Floats:
    """Check a function's values together, which is far quicker, and singly only to find a fault."""
    # Copied, because a function may refill one array at every call.
    values = [v if isinstance(v, Rotation) else copy(v) for v in map(function, times)]
    with suppress(TypeError, ValueError):
        rows = read(values if isinstance(values[0], Rotation) else np.array(values, float))
        if len(rows) == len(times):
            return rows
    for time, value in zip(times, values, strict=True):
        try:
            if value is None:
                raise ValueError(f"the function for {name} gave None; does it lack a return?")
            if (count := len(read(value))) != 1:
                raise ValueError(f"the function for {name} must give one value, not {count}")
        except ValueError as error:
            raise ValueError(f"{error} (at t = {time:g} s)") from None
    return np.vstack([read(value) for value in values])


def interpolate(t: Floats, rows: Floats, times: Floats) -> Floats:
    """Interpolate, along the short arc for quaternions. The ends hold outside the samples."""
    place = np.interp(times, t, np.arange(len(t)))
    before = np.minimum(place.astype(int), len(t) - 2)
    part = (place - before)[:, None]
    start, end = rows[before], rows[before + 1]
    if rows.shape[1] != 4:
        return (1 - part) * start + part * end
    cosine = (start * end).sum(axis=1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-9)
    nearer = np.where(cosine < 0, -end, end)  # q and -q are one orientation.
    return unit(np.sin((1 - part) * angle) * start + np.sin(part * angle) * nearer)
