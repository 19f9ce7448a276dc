"""Turns that several lessons' 3D scenes need."""

from collections.abc import Callable

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from pendulum_kit import Formulas


def about_z(angle: ArrayLike) -> Rotation:
    """Return the turn about z by one angle, or by each of an array of them."""
    return Rotation.from_rotvec(np.multiply.outer(angle, (0, 0, 1)))


def numerical(matrix: Callable[[sp.Symbol], sp.Matrix]) -> Callable[[ArrayLike], np.ndarray]:
    """Return a NumPy version of a function that takes an angle to a SymPy matrix.

    Given an array of angles it returns a stack of matrices, which `@` multiplies one by one.
    """
    formulas = Formulas(R=matrix(sp.Symbol("angle")))
    return lambda angle: np.moveaxis(formulas(angle=angle).R, (0, 1), (-2, -1))
