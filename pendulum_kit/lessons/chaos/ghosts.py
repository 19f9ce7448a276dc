"""What lesson 05's answers look like in motion, each beside the right one."""

from functools import cache
from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Formulas, Motion, Scene, System
from pendulum_kit.lessons.common import pendulum_formulas as model
from pendulum_kit.lessons.common.pendulum_drawing import (
    EXAMPLE,
    START,
    compare_with_example,
    example_scene,
)
from pendulum_kit.lessons.common.pendulum_formulas import L1, L2, delta, g, m1, m2, t

k, A, Omega1, Omega2 = sp.symbols("k A Omega1 Omega2", positive=True)

SLOW, FAST = sp.cos(Omega1 * t), sp.cos(Omega2 * t)
K_GRAVITY = sp.diag((m1 + m2) * g * L1, m2 * g * L2)
K_SPRING = sp.Matrix([[k, -k], [-k, k]])

_STIFFNESS = 10  # N m/rad
_SMALL_START = {"theta1": 0.1, "theta2": 0.0}


def _compare(right: System, yours: System, start: dict[str, Any]) -> Scene:
    return compare_with_example(right.simulate(duration=8, **EXAMPLE, **start), yours, **start)


def spring_term(answer: Any) -> Scene:
    def with_term(term: Any) -> System:
        return model.pendulum(
            model.ROW1 + _STIFFNESS * delta,
            (model.ROW2 + term).subs(k, _STIFFNESS),
            outputs={"energy": model.ENERGY + _STIFFNESS * delta**2 / 2},
        )

    return _compare(with_term(-k * delta), with_term(answer), START)


@cache
def _small_swing() -> Motion:
    return model.pendulum().simulate(duration=6, **EXAMPLE, **_SMALL_START)


def mixture(answer: Any) -> Scene:
    motion, slow = _small_swing(), np.sqrt(4.9)
    theory: Any = Formulas(theta1=A * (SLOW + 2 * FAST) / 3, theta2=answer)(
        t=motion.t, A=_SMALL_START["theta1"], Omega1=slow, Omega2=2 * slow
    )
    scene = example_scene(motion)
    scene.ghost(example_scene(theory), label="yours")
    return scene


def stiffness_matrix(answer: Any) -> Scene:
    def linear(stiffness: Any) -> System:
        mass = sp.Matrix([[(m1 + m2) * L1**2, m2 * L1 * L2], [m2 * L1 * L2, m2 * L2**2]])
        q = sp.Matrix([model.theta1, model.theta2])
        return model.pendulum(*(mass * q.diff(t, 2) + stiffness.subs(k, _STIFFNESS) * q))

    return _compare(linear(K_GRAVITY + K_SPRING), linear(answer), _SMALL_START)
