"""The top of a smooth curve that is known only at samples. A run has its own `peak` instead."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline


def peak(t: ArrayLike, values: ArrayLike) -> float:
    """Return the greatest value of a smooth curve, which may lie between two of its samples."""
    curve = CubicSpline(t, values)
    turning_points = curve.derivative().roots(extrapolate=False)
    return float(np.nanmax(np.append(values, curve(turning_points))))
