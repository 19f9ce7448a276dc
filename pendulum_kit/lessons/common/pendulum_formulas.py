"""The double pendulum in symbols, from which its exercises' answers and ghosts are built."""

from typing import Any

import sympy as sp
from sympy import cos, sin

from pendulum_kit import System

t = sp.symbols("t")
m1, m2, L1, L2, g = sp.symbols("m1 m2 L1 L2 g", positive=True)
theta1, theta2 = sp.Function("theta1")(t), sp.Function("theta2")(t)
omega1, omega2, delta = theta1.diff(t), theta2.diff(t), theta1 - theta2
alpha1, alpha2 = omega1.diff(t), omega2.diff(t)

ROD1, ROD2 = (sp.Matrix([sin(angle), -cos(angle)]) for angle in (theta1, theta2))  # unit vectors
BOB1, BOB2 = L1 * ROD1, L1 * ROD1 + L2 * ROD2

UNITS = {m1: "kg", m2: "kg", L1: "m", L2: "m", g: "m/s^2", theta1: "rad", theta2: "rad"}

SPEED2_SQUARED = (
    (L1 * omega1) ** 2 + (L2 * omega2) ** 2 + 2 * L1 * L2 * omega1 * omega2 * cos(delta)
)
_KINETIC = (m1 * (L1 * omega1) ** 2 + m2 * SPEED2_SQUARED) / 2
ENERGY = _KINETIC + g * (m1 * BOB1[1] + m2 * BOB2[1])

# Lagrange's two equations, each as a torque that equals zero.
ROW1 = L1 * (
    (m1 + m2) * (L1 * alpha1 + g * sin(theta1))
    + m2 * L2 * (alpha2 * cos(delta) + omega2**2 * sin(delta))
)
ROW2 = (
    m2 * L2 * (L2 * alpha2 + g * sin(theta2) + L1 * (alpha1 * cos(delta) - omega1**2 * sin(delta)))
)


def pendulum(row1: Any = ROW1, row2: Any = ROW2, **options: Any) -> System:
    """Return the system that obeys these two equations. `options` are those of `System`."""
    parameters = [m1, m2, L1, L2, g]
    return System([row1, row2], coordinates=[theta1, theta2], parameters=parameters, **options)
