"""Turns that several lessons' 3D scenes need."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation


def about_z(angle: ArrayLike) -> Rotation:
    """Return the turn about z by one angle, or by each of an array of them."""
    return Rotation.from_rotvec(np.multiply.outer(angle, (0, 0, 1)))
