"""What lesson 01's answers look like in motion, each beside the right one."""

from functools import cache
from typing import Any

import sympy as sp
from sympy import cos, sin

from pendulum_kit import DoublePendulum, Motion, Scene
from pendulum_kit.lessons.common.pendulum_drawing import (
    EXAMPLE,
    START,
    compare_with_example,
    draw_pendulum,
    example_scene,
)
from pendulum_kit.lessons.common.pendulum_formulas import (
    ENERGY,
    L1,
    L2,
    ROW1,
    ROW2,
    alpha1,
    delta,
    g,
    m1,
    m2,
    omega1,
    omega2,
    pendulum,
    t,
    theta1,
    theta2,
)  # fmt: skip

T1, T2 = sp.symbols("T1 T2")
b = sp.symbols("b", positive=True)

START_VECTOR = [-sp.pi / 9, 1.5, sp.pi / 3, 0]
_DRAG = 0.3  # N s/m


@cache
def example() -> Motion:
    """Return the run of step 4."""
    return DoublePendulum(**EXAMPLE).simulate(**START, duration=10)


def fly(answer: Any) -> Scene:
    x = L1 * sin(theta1) + L2 * sin(theta2) / 2
    y = -L1 * cos(theta1) - L2 * cos(theta2) / 2
    outputs = {"x": x, "y": y, "vx": x.diff(t), "vy": y.diff(t), "yours": answer}
    motion = pendulum(outputs=outputs).simulate(duration=6, **EXAMPLE, **START)
    scene = Scene(t=motion.t, speed=0.5, description="The fly's true velocity arrow, and yours.")
    yours = Scene(t=motion.t)
    draw_pendulum(scene, motion, EXAMPLE)
    scene.path(motion.x, motion.y, width=1)
    for drawing, vx in [(scene, motion.vx), (yours, motion.yours)]:
        drawing.arrow((motion.x, motion.y), (vx, motion.vy), scale=0.3, color="green", label="v")
        drawing.plot("Horizontal velocity", vx, unit="m/s", colors=["green"])
    scene.dot((motion.x, motion.y))
    scene.ghost(yours, label="yours")
    return scene


def force_across(answer: Any) -> Scene:
    carried = L1 * (alpha1 * sin(delta) + omega1**2 * cos(delta))
    pull2 = m2 * (carried + L2 * omega2**2 + g * cos(theta2))
    pull1 = m1 * (L1 * omega1**2 + g * cos(theta1)) + pull2 * cos(delta)
    force = sp.sympify(answer).subs({T1: pull1, T2: pull2})
    yours = pendulum(m1 * L1 * alpha1 - force, outputs={"energy": ENERGY})
    return compare_with_example(example(), yours, **START)


def start_vector(answer: Any) -> Scene:
    def by_name(vector: Any) -> dict[str, Any]:
        names = ["theta2", "theta2_dot", "theta1", "theta1_dot"]
        return dict(zip(names, map(float, vector), strict=True))

    system = pendulum()
    right = system.simulate(duration=5, **EXAMPLE, **by_name(START_VECTOR))
    return compare_with_example(right, system, **by_name(answer))


def energy_rate(answer: Any) -> Scene:
    # The drag's torque about each rod's top, from bob 2's velocity across that rod.
    torque1 = -_DRAG * L1 * (L1 * omega1 + L2 * omega2 * cos(delta))
    torque2 = -_DRAG * L2 * (L1 * omega1 * cos(delta) + L2 * omega2)
    system = pendulum(
        ROW1 - torque1,
        ROW2 - torque2,
        outputs={"energy": ENERGY},
        integrals={"change": answer.subs(b, _DRAG)},
    )
    motion = system.simulate(duration=10, **EXAMPLE, **START)
    scene, yours = example_scene(motion), Scene(t=motion.t)
    yours.plot("Energy", motion.energy[0] + motion.change, unit="J", colors=["ink"])
    scene.ghost(yours, label="your dE/dt, integrated")
    return scene
