"""Pictures of one answer to each of lesson 05's exercises."""

from typing import Any

import numpy as np
import sympy as sp

from pendulum_kit import Formulas, Scene
from pendulum_kit.lessons.chaos.scenes import animation
from pendulum_kit.lessons.common import pendulum_formulas as model
from pendulum_kit.lessons.common.pendulum_drawing import EXAMPLE, START
from pendulum_kit.lessons.common.pendulum_formulas import L1, L2, delta, m1, m2, t

k, A, Omega1, Omega2 = sp.symbols("k A Omega1 Omega2", positive=True)
SLOW, FAST = sp.cos(Omega1 * t), sp.cos(Omega2 * t)
_STIFFNESS = 10  # N m/rad


def spring_term(term: Any) -> Scene:
    rows = model.ROW1 + _STIFFNESS * delta, (model.ROW2 + term).subs(k, _STIFFNESS)
    scene = animation(model.pendulum(*rows).simulate(duration=8, **EXAMPLE, **START), EXAMPLE)
    scene.plot("Energy", model.ENERGY + _STIFFNESS * delta**2 / 2, unit="J", colors=["ink"])
    return scene


def mixture(theta2: Any) -> Scene:
    full = model.pendulum().simulate(duration=6, theta1=0.1, **EXAMPLE)
    modes = Formulas(theta1=A * (SLOW + 2 * FAST) / 3, theta2=theta2)
    theory = modes(t=full.t, A=0.1, Omega1=4.9**0.5, Omega2=19.6**0.5, **EXAMPLE)
    scene = animation(theory, EXAMPLE)
    both = {"two modes": np.degrees(theory.theta2), "full equations": np.degrees(full.theta2)}
    scene.plot("θ₂", both, unit="°", colors=["orange", "ink"])
    return scene


def stiffness_matrix(K: Any) -> Scene:
    M = sp.Matrix([[(m1 + m2) * L1**2, m2 * L1 * L2], [m2 * L1 * L2, m2 * L2**2]])
    q = sp.Matrix([model.theta1, model.theta2])
    linear = model.pendulum(*(M * q.diff(t, 2) + K.subs(k, _STIFFNESS) * q))
    return animation(linear.simulate(duration=8, theta1=0.1, **EXAMPLE), EXAMPLE)
