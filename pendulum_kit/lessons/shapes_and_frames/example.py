"""Modelica's double pendulum of solid bars, written apart from the notebook's derivation."""

from typing import Any

import sympy as sp

from pendulum_kit import Motion, Shape, System
from pendulum_kit.lessons.common.rotations import about_z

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
INERTIA = EXAMPLE["m1"] * (EXAMPLE["L1"] ** 2 + EXAMPLE["w"] ** 2) / 12


def example_system(moments: Any = (0, 0)) -> System:
    """Return the example as a mass matrix and forcing, with further moments on the two bars."""
    t = sp.symbols("t")
    theta1, theta2 = sp.Function("theta1")(t), sp.Function("theta2")(t)
    m, L, d, g = (EXAMPLE[name] for name in ("m1", "L1", "d", "g"))
    angles = sp.Matrix([theta1, theta1 + theta2])
    rates, link = angles.diff(t), m * L**2 / 2
    mass = sp.diag(INERTIA + 5 * m * L**2 / 4, INERTIA + m * L**2 / 4)
    mass[0, 1] = mass[1, 0] = link * sp.cos(theta2)
    levers = sp.diag(3, 1) * m * g * L / 2
    forcing = link * sp.sin(theta2) * sp.Matrix([rates[1] ** 2, -(rates[0] ** 2)])
    forcing += sp.Matrix(moments) - levers * angles.applyfunc(sp.cos) - sp.Matrix([d * rates[0], 0])
    energy = rates.dot(mass * rates) / 2 + sum(levers * angles.applyfunc(sp.sin))
    return System(
        equations=mass * rates.diff(t) - forcing,
        coordinates=[theta1, theta2],
        outputs={"energy": energy},
    )


def example_bars(motion: Motion) -> list[Shape]:
    """Return the example's two bars, moving as in ``motion``."""
    L, w = EXAMPLE["L1"], EXAMPLE["w"]
    R1, R2 = about_z(motion.theta1), about_z(motion.theta1 + motion.theta2)
    bar: dict[str, Any] = {"length": L, "width": w, "t": motion.t}
    return [
        Shape("box", R=R1, **bar),
        Shape("box", r=R1.apply((L, 0, 0)), R=R2, r_shape=(0, 0, w), color="orange", **bar),
    ]
