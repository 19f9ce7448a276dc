"""Modelica's double pendulum of solid bars, by Lagrange's method and not by the page's."""

from functools import lru_cache
from typing import Any

import sympy as sp

from pendulum_kit import Shape, System

# The example MultiBody.Examples.Elementary.DoublePendulum of the Modelica Standard Library 4.0.0,
# and rows of t, θ1 and θ2 from the Modelica Association's reference results for it.
EXAMPLE = {"m1": 13.86, "m2": 13.86, "L1": 0.5, "L2": 0.5, "w": 0.06, "d": 0.1, "g": 9.80665}
MODELICA = [
    (0.5, -1.51169, -0.55282),
    (1.0, -2.91566, -0.51522),
    (1.5, -1.48885, 1.36458),
    (2.0, -0.03597, -0.90409),
    (2.5, -2.20479, -0.98536),
    (3.0, -2.31793, -1.73649),
]

t = sp.Symbol("t")
m1, m2, L1, L2, I1, w, g = sp.symbols("m1 m2 L1 L2 I1 w g", positive=True)
d, b = sp.symbols("d b", nonnegative=True)
theta1, theta2 = sp.Function("theta1")(t), sp.Function("theta2")(t)
R1, R2 = sp.rot_ccw_axis3(theta1), sp.rot_ccw_axis3(theta1 + theta2)
PIN, TIP = L1 * R1[:, 0], L1 * R1[:, 0] + L2 * R2[:, 0]
BARS = [
    Shape("box", length=L1, width=0.06, R=R1),
    Shape("box", length=L2, width=0.06, r=PIN, R=R2, r_shape=(0, 0, 0.06), color="orange"),
]


@lru_cache(maxsize=8)
def example_system(*moments: Any) -> System:
    """Return the pendulum, with any two further moments on its bars from a damper b in pin 2."""
    rates, link = sp.Matrix([theta1, theta1 + theta2]).diff(t), m2 * L1 * L2 / 2
    mass = sp.diag(m1 * (4 * L1**2 + w**2) / 12 + m2 * L1**2, m2 * (4 * L2**2 + w**2) / 12)
    mass[0, 1] = mass[1, 0] = link * sp.cos(theta2)
    weights = g * sp.diag((m1 / 2 + m2) * L1, m2 * L2 / 2) * sp.Matrix([R1[:2, 0].T, R2[:2, 0].T])
    forcing = link * sp.sin(theta2) * sp.Matrix([rates[1] ** 2, -(rates[0] ** 2)]) - weights[:, 0]
    forcing += sp.Matrix(moments or (0, 0)) - sp.Matrix([d * rates[0], 0])
    energy = rates.dot(mass * rates) / 2 + sum(weights[:, 1])
    return System(
        mass * rates.diff(t) - forcing,
        parameters=[m1, m2, L1, L2, w, g, d, b],
        outputs={"energy": energy, "F2y": m2 * ((PIN + TIP)[1].diff(t, 2) / 2 + g)},
        integrals={"lost": d * rates[0] ** 2 + b * theta2.diff(t) ** 2},
    )
