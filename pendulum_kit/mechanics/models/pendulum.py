"""A double pendulum in closed form: point masses on massless rigid rods, with no friction.

Both angles are absolute, measured from the downward vertical, and are never wrapped.
A positive tension pulls. Potential energy is zero at the height of the pivot.
"""

import math
from dataclasses import dataclass

import numpy as np

from pendulum_kit import checks

from ..motion import Array, Motion, state_fields
from ..solve import integrator, smooth
from ..solve.accuracy import Row
from ..trial import may_be_on_trial


@dataclass(frozen=True, kw_only=True)
class DoublePendulum:
    """Bob 1 hangs from a fixed pivot on rod 1, and bob 2 hangs from bob 1 on rod 2."""

    m1: float = 2.0  # kg
    m2: float = 1.0  # kg
    L1: float = 1.0  # m
    L2: float = 1.5  # m
    g: float = 9.8  # m/s²

    def __post_init__(self) -> None:
        checks.store(
            self,
            m1=checks.positive("m1", self.m1, "mass in kilograms"),
            m2=checks.positive("m2", self.m2, "mass in kilograms"),
            L1=checks.positive("L1", self.L1, "length in metres"),
            L2=checks.positive("L2", self.L2, "length in metres"),
            g=checks.at_least(0, "g", self.g, "acceleration in m/s²"),
        )

    @may_be_on_trial
    def simulate(
        self,
        *,
        theta1: float = math.pi / 6,
        theta2: float = math.pi / 4,
        omega1: float = 0,
        omega2: float = 0,
        duration: float = 10,
        tolerance: float = 1e-10,
        work_limit: float = integrator.WORK_LIMIT,
    ) -> Motion:
        """Swing for `duration` seconds from these angles (rad) and rates (rad/s).

        The motion has `t`, both angles, both rates, the tensions `T1` and `T2` in newtons, and
        `energy` in joules. `tolerance` and `work_limit` are as for `System.simulate`.
        """
        start = {"theta1": theta1, "omega1": omega1, "theta2": theta2, "omega2": omega2}
        fields = state_fields(list(start))
        fields["T1"] = lambda _, states: self._tensions(states)[0]
        fields["T2"] = lambda _, states: self._tensions(states)[1]
        fields["energy"] = lambda _, states: self._energy(states)
        equations = smooth.Smooth(self._derivative, np.array([Row.POSITION, Row.RATE] * 2))
        values = [checks.number(name, value) for name, value in start.items()]
        limits = integrator.Limits.checked(duration, tolerance, work_limit)
        return smooth.run(smooth.Case(equations, values, fields), limits)

    def _derivative(self, t: float, state: list[float]) -> list[float]:
        theta1, omega1, theta2, omega2 = state
        m1, m2, L1, L2, g = self.m1, self.m2, self.L1, self.L2, self.g
        sin, cos = math.sin(theta1 - theta2), math.cos(theta1 - theta2)
        along, across = L1 * omega1 * omega1 + g * math.cos(theta1), g * math.sin(theta1)
        pull = m2 * (L2 * omega2 * omega2 + along * cos) / (m1 + m2 * sin * sin)  # T2 / m1
        # Across rod 1, bob 1 feels its weight and rod 2. Rod 2 turns only through T1.
        return [omega1, -(across + pull * sin) / L1, omega2, (along + pull * cos) * sin / L2]

    def _tensions(self, states: Array) -> tuple[Array, Array]:
        theta1, omega1, theta2, omega2 = states
        m1, m2 = self.m1, self.m2
        sin, cos = np.sin(theta1 - theta2), np.cos(theta1 - theta2)
        along = self.L1 * omega1**2 + self.g * np.cos(theta1)
        T2 = m1 * m2 * (self.L2 * omega2**2 + along * cos) / (m1 + m2 * sin**2)
        return m1 * along + T2 * cos, T2

    def _energy(self, states: Array) -> Array:
        theta1, omega1, theta2, omega2 = states
        v1, v2 = self.L1 * omega1, self.L2 * omega2
        y1 = -self.L1 * np.cos(theta1)
        y2 = y1 - self.L2 * np.cos(theta2)
        speed2_squared = v1**2 + v2**2 + 2 * v1 * v2 * np.cos(theta1 - theta2)
        return self.m1 * (v1**2 / 2 + self.g * y1) + self.m2 * (speed2_squared / 2 + self.g * y2)
