"""A double pendulum in closed form: point masses on massless rigid rods, with no friction.

Both angles are absolute, measured from the downward vertical, and are never wrapped.
A positive tension pulls. Potential energy is zero at the height of the pivot.
"""

import math
from dataclasses import dataclass
from functools import cache

import sympy as sp

from pendulum_kit import checks

from ..motion import Motion
from ..solve.limits import WORK_LIMIT
from ..system import System


@dataclass(frozen=True, kw_only=True)
class DoublePendulum:
    """Bob 1 hangs from a fixed pivot on rod 1, and bob 2 hangs from bob 1 on rod 2."""

    m1: float = 2.0  # kg
    m2: float = 1.0  # kg
    L1: float = 1.0  # m
    L2: float = 1.5  # m
    g: float = 9.8  # m/s²

    def __post_init__(self) -> None:
        checks.store(self, "m1 m2", checks.positive, "mass in kilograms")
        checks.store(self, "L1 L2", checks.positive, "length in metres")
        checks.store(self, "g", checks.not_negative, "acceleration in m/s²")

    def simulate(
        self,
        *,
        theta1: float = math.pi / 6,
        theta2: float = math.pi / 4,
        omega1: float = 0,
        omega2: float = 0,
        duration: float = 10,
        tolerance: float = 1e-10,
        work_limit: float = WORK_LIMIT,
    ) -> Motion:
        """Swing for `duration` seconds from these angles (rad) and rates (rad/s).

        The motion has `t`, both angles, both rates, the tensions `T1` and `T2` in newtons, and
        `energy` in joules. `tolerance` and `work_limit` are as for `System.simulate`.
        """
        start = {"theta1": theta1, "omega1": omega1, "theta2": theta2, "omega2": omega2}
        limits = {"duration": duration, "tolerance": tolerance, "work_limit": work_limit}
        return _system().simulate(**vars(self), **start, **limits)


@cache
def _system() -> System:
    t, m1, m2, L1, L2, g = sp.symbols("t m1 m2 L1 L2 g")
    theta1, theta2 = sp.Function("theta1")(t), sp.Function("theta2")(t)
    omega1, omega2 = theta1.diff(t), theta2.diff(t)
    sin, cos = sp.sin(theta1 - theta2), sp.cos(theta1 - theta2)
    along, across = L1 * omega1**2 + g * sp.cos(theta1), g * sp.sin(theta1)
    pull = m2 * (L2 * omega2**2 + along * cos) / (m1 + m2 * sin**2)  # T2 / m1
    v1, v2, y1 = L1 * omega1, L2 * omega2, -L1 * sp.cos(theta1)
    upper = m1 * (v1**2 / 2 + g * y1)
    lower = m2 * ((v1**2 + v2**2) / 2 + v1 * v2 * cos + g * (y1 - L2 * sp.cos(theta2)))
    # Across rod 1, bob 1 feels its weight and rod 2. Rod 2 turns only through T1.
    return System(
        [
            omega1.diff(t) + (across + pull * sin) / L1,
            omega2.diff(t) - (along + pull * cos) * sin / L2,
        ],
        rates=["omega1", "omega2"],
        outputs={"T1": m1 * (along + pull * cos), "T2": m1 * pull, "energy": upper + lower},
    )
