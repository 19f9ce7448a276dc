"""A scene of formulas against the same scene of arrays: python -m benchmarks.scenes"""

import sys
import time
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

import numpy as np
import sympy as sp

import pendulum_kit as pk
from benchmarks.report import Row, print_table
from pendulum_kit.display.packing import pack_scene

REPEATS = 200
t, L1, L2, m2, g = sp.symbols("t L1 L2 m2 g")
theta1, theta2 = (sp.Function(name)(t) for name in ("theta1", "theta2"))
BOB1 = L1 * sp.Matrix([sp.sin(theta1), -sp.cos(theta1)])
BOB2 = BOB1 + L2 * sp.Matrix([sp.sin(theta2), -sp.cos(theta2)])
FORMULAS = BOB1, BOB2, BOB2.diff(t), sp.deg(theta1), sp.deg(theta2), m2 * g * BOB2[1]


def as_arrays(run: Any) -> tuple[Any, ...]:
    """Return the same quantities as FORMULAS, for rods of 1 m and 1.5 m and a bob of 1 kg."""
    rod1 = np.array([np.sin(run.theta1), -np.cos(run.theta1)])
    rod2 = 1.5 * np.array([np.sin(run.theta2), -np.cos(run.theta2)])
    across, up = rod1 * run.omega1 + rod2 * run.omega2
    angles = np.degrees(run.theta1), np.degrees(run.theta2)
    return rod1, rod1 + rod2, (-up, across), *angles, 9.81 * (rod1 + rod2)[1]


def milliseconds(run: Any, quantities: Callable[[Any], tuple[Any, ...]]) -> float:
    """Return the processor time to draw a double pendulum, as lesson 01 does, and pack it."""
    start = time.process_time()
    bob1, bob2, velocity, angle1, angle2, energy = quantities(run)
    scene = pk.Scene(run)
    scene.line((0, 0), bob1, bob2)
    scene.trail(bob2)
    scene.ball(bob1, label="m₁")
    scene.ball(bob2, label="m₂")
    scene.vector(bob2, velocity, unit="m/s", label="v")
    scene.plot("Angles", {"θ₁": angle1, "θ₂": angle2}, unit="°")
    scene.plot("Potential energy", energy, unit="J")
    pack_scene(scene.encode())
    return 1000 * (time.process_time() - start)


def measure() -> Iterator[Row]:
    pendulum = pk.DoublePendulum(L1=1, L2=1.5, m2=1, g=9.81)
    formulas, arrays = [], []
    for angle in np.linspace(0.1, 1, REPEATS):
        run = pendulum.simulate(theta1=angle, theta2=0.8)
        formulas.append(milliseconds(run, lambda _: FORMULAS))
        arrays.append(milliseconds(run, as_arrays))
    extra = median(formulas) - median(arrays)
    measured = f"{extra:.2f} ms more ({median(formulas):.2f} against {median(arrays):.2f} ms)"
    yield Row("A scene of formulas, against arrays", measured, "at most 1 ms more", extra <= 1)


if __name__ == "__main__":
    sys.exit(print_table(measure()))
