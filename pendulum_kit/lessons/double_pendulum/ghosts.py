"""The pictures of lesson 01's exercises. Each draws one answer."""

from typing import Any

import sympy as sp

from pendulum_kit import Scene
from pendulum_kit.lessons.common import pendulum_formulas as model
from pendulum_kit.lessons.common.pendulum_drawing import EXAMPLE, START
from pendulum_kit.lessons.common.pendulum_formulas import BOB1, BOB2, L1, ROD1, ROD2, g, m1, m2, t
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


def force_across(force: Any) -> Scene:
    # Each tension follows from Newton's law along its rod.
    gravity = sp.Matrix([0, -g])
    pull2 = m2 * ROD2.dot(gravity - BOB2.diff(t, 2))
    pull1 = ROD1.dot(m1 * (gravity - BOB1.diff(t, 2)) + pull2 * ROD2)
    row1 = m1 * L1 * model.alpha1 - sp.sympify(force).subs({T1: pull1, T2: pull2})
    system = model.pendulum(row1, outputs={"T1": pull1, "T2": pull2, "energy": model.ENERGY})
    scene = animation(system.simulate(**EXAMPLE, **START), EXAMPLE)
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
