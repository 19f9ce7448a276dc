"""Two examples of the Modelica Standard Library 4.0.0, rebuilt from their equations.

The figures are read from the Modelica Association's reference results, computed with Dymola.
"""

import sympy as sp
from numpy.testing import assert_allclose

from pendulum_kit.mechanics.models.floors import ElastoGap
from pendulum_kit.mechanics.system import System

t = sp.Symbol("t")


def test_a_mass_between_two_gaps_matches_translational_examples_elastogap():
    def push(penetration):
        spring, damper = 10 * sp.Max(penetration, 0), 1.5 * penetration.diff(t)
        return spring + sp.Min(sp.Max(damper, -spring), spring)

    s = sp.Function("s")(t)
    right, left = push(s - 0.5), push(-s - 0.5)
    system = System(
        equations=[sp.Eq(s.diff(t, 2), left - right)], coordinates=[s], outputs={"right": right}
    )
    motion = system.simulate(s=2, duration=5)
    expected = [0.78573, -0.90595, -0.29562, 0.93893, -0.15037, -0.70789]
    assert_allclose(motion.at([0.5, 1, 2, 3, 4, 5]).s, expected, rtol=0, atol=1e-4)

    law = ElastoGap(c=10, d=1.5, n=1).force
    assert_allclose(list(map(law, motion.s - 0.5, motion.s_dot)), motion.right, atol=1e-12)


def test_two_solid_bars_match_multibody_examples_elementary_doublependulum():
    m, length, inertia, damping, g = 13.86, 0.5, 0.292908, 0.1, 9.80665
    phi1, phi2 = sp.Function("phi1")(t), sp.Function("phi2")(t)
    lagrangian, joint = 0, sp.zeros(2, 1)
    for angle in (phi1, phi1 + phi2):
        bar = length * sp.Matrix([sp.cos(angle), sp.sin(angle)])
        centre, joint = joint + bar / 2, joint + bar
        kinetic = m * centre.diff(t).dot(centre.diff(t)) / 2 + inertia * angle.diff(t) ** 2 / 2
        lagrangian += kinetic - m * g * centre[1]
    equations = [
        sp.Eq(lagrangian.diff(q.diff(t)).diff(t) - lagrangian.diff(q), torque)
        for q, torque in ((phi1, -damping * phi1.diff(t)), (phi2, 0))
    ]
    motion = System(equations=equations, coordinates=[phi1, phi2]).simulate(duration=3)
    found = motion.at([0.5, 1, 1.5, 2, 2.5, 3])
    expected = [
        [-1.51169, -2.91566, -1.48885, -0.03597, -2.20479, -2.31793],
        [-0.55282, -0.51522, 1.36458, -0.90409, -0.98536, -1.73649],
    ]
    assert_allclose([found.phi1, found.phi2], expected, rtol=0, atol=1e-4)
