"""The pictures of lesson 01's exercises. Each draws one answer."""

from functools import lru_cache
from typing import Any

import sympy as sp
from sympy import cos, sin

from pendulum_kit import Scene, System
from pendulum_kit.lessons.common import pendulum_formulas as model
from pendulum_kit.lessons.common.pendulum_drawing import EXAMPLE, START
from pendulum_kit.lessons.common.pendulum_formulas import BOB1, BOB2, L1, L2, delta, g, m1, m2, t
from pendulum_kit.lessons.double_pendulum.scenes import SYSTEM, T1, T2, animation, swinging

b = sp.symbols("b", positive=True)


def fly(vx: Any) -> Scene:
    scene = swinging(SYSTEM.simulate(duration=6, **EXAMPLE, **START), speed=0.5)
    x, y = (BOB1 + BOB2) / 2
    scene.path(x, y, width=1)
    scene.vector((x, y), (vx, y.diff(t)), color="green", label="v")
    scene.dot((x, y))
    scene.plot("Horizontal velocity", vx, unit="m/s", colors=["green"])
    return scene


@lru_cache(maxsize=2)
def _driven_by(force: Any) -> System:
    carried = L1 * (model.alpha1 * sin(delta) + model.omega1**2 * cos(delta))
    pull2 = m2 * (carried + L2 * model.omega2**2 + g * cos(model.theta2))
    pull1 = m1 * (L1 * model.omega1**2 + g * cos(model.theta1)) + pull2 * cos(delta)
    row1 = m1 * L1 * model.alpha1 - force.subs({T1: pull1, T2: pull2})
    return model.pendulum(row1, outputs={"T1": pull1, "T2": pull2, "energy": model.ENERGY})


def force_across(force: Any) -> Scene:
    scene = animation(_driven_by(sp.sympify(force)).simulate(**EXAMPLE, **START), EXAMPLE)
    for joules in (-5, 5):  # The right energy is constant, which leaves no room for a wrong one.
        scene.plots["Energy change, E − E(0)"].dot((0, joules), size=0)
    return scene


def start_vector(vector: Any) -> Scene:
    start = zip(["theta2", "theta2_dot", "theta1", "theta1_dot"], map(float, vector), strict=True)
    return swinging(SYSTEM.simulate(duration=5, **EXAMPLE, **dict(start)))


def energy_rate(rate: Any) -> Scene:
    # The torque of a drag of 0.3 N s/m on each angle.
    torques = -0.3 * BOB2.jacobian([model.theta1, model.theta2]).T * BOB2.diff(t)
    change = {"change": sp.sympify(rate).subs(b, 0.3)}
    system = model.pendulum(model.ROW1 - torques[0], model.ROW2 - torques[1], integrals=change)
    run = system.simulate(**EXAMPLE, **START)
    scene = swinging(run)
    scene.plot("Energy change, the integral of dE/dt", run.change, unit="J", colors=["ink"])
    return scene
