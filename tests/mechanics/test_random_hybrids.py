"""Random blocks with springs, walls and friction, against a plain solver written for them alone.

Set PENDULUM_KIT_TRIALS to make more trials than the few that every run of the tests makes.
"""

import os
from functools import cache

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp
from scipy.optimize import lsq_linear

import pendulum_kit as pk
from tests.mechanics.symbols import e, k, t, x, y

pytestmark = pytest.mark.usefixtures("silence")
TRIALS = int(os.environ.get("PENDULUM_KIT_TRIALS", "16"))
link, push, static, kinetic = sp.symbols("link push static kinetic")
END = 4


@cache
def blocks(equalities, backwards):
    """Two blocks on springs, joined by a third, each pushed towards a wall of its own at 0."""
    equations, events = [], []
    for own, other in ((x, y), (y, x)):
        v = own.diff(t)
        friction = sp.Piecewise((static, sp.Eq(v, 0)), (kinetic, True)) * sp.sign(v)
        equations.append(v.diff(t) + k * own + link * (own - other) + push + friction)
        events.append(pk.Event(when=sp.Eq(own, 0) if equalities else own < 0, then={v: -e * v}))
    return pk.System(equations, events=events[::-1] if backwards else events)


def plain_solution(p, start):
    """Return both positions at the end. Each block slides one way, or is still."""
    now, q, v = 0.0, np.array(start[::2]), np.array(start[1::2])

    def forces(q):
        q = np.asarray(q)
        return -p["k"] * q - p["link"] * (q - q[::-1]) - p["push"]

    def way_from_rest(i):
        force = forces(q)[i]
        return 0 if abs(force) <= p["static"] or (q[i] == 0 and force < 0) else np.sign(force)

    def guards(i):
        if ways[i]:
            return [lambda _, s: s[i] + 1e-14, lambda _, s: ways[i] * s[2 + i] + 1e-14]
        limit, is_free = p["static"] + 1e-11, q[i] > 0
        return [
            lambda _, s: limit - forces(s[:2])[i],
            lambda _, s: limit + forces(s[:2])[i] if is_free else 1,
        ]

    while now < END:
        for i in (0, 1):
            if q[i] < 1e-11 and v[i] <= 0:
                q[i], v[i] = 0, -p["e"] * v[i] * (v[i] < -1e-5)
            v[i] *= abs(v[i]) > 1e-11
        ways = np.array([np.sign(v[i]) or way_from_rest(i) for i in (0, 1)])
        events = guards(0) + guards(1)
        for event in events:
            event.terminal, event.direction = True, -1
        found = solve_ivp(
            lambda _, s, ways=ways: [*s[2:], *(abs(ways) * forces(s[:2]) - p["kinetic"] * ways)],
            (now, END), [*q, *v], "DOP853", events=events, rtol=1e-11, atol=1e-13, max_step=0.05,
        )  # fmt: skip
        now, q, v = found.t[-1], found.y[:2, -1].copy(), found.y[2:, -1].copy()
    return q


# The last seeds are hard: two holds on one speed, impacts parted by rounding, extreme scales.
@pytest.mark.parametrize("seed", [*range(TRIALS), 163, 174, 341, 393, 767, 835, 1206])
def test_any_units_order_and_spelling_give_the_plain_solvers_motion(seed):
    random = np.random.default_rng(seed)
    p = dict(zip(["k", "link", "push", "kinetic"], random.uniform(0, [4, 4, 3, 0.6]), strict=True))
    p |= {"static": p["kinetic"] * random.choice([1, 1.5]), "e": random.choice([0, 0.3, 0.6, 0.9])}
    start = random.uniform([0.1, -2, 0.1, -2], 2)
    kind = random.integers(4)
    if kind == 0:  # Every event of one block comes at the same instant as the other's.
        start[2:] = start[:2]
    elif kind == 1:
        start[1::2] = 0
    metre, second = 10.0 ** random.integers(-12, 13, 2) if seed % 4 else (1, 1)

    scaled = {name: p[name] * metre / second**2 for name in ("push", "static", "kinetic")}
    scaled |= {"k": p["k"] / second**2, "link": p["link"] / second**2, "e": p["e"]}
    system = blocks(*map(bool, random.integers(2, size=2)))
    scaled |= zip(system.state, start * metre / [1, second, 1, second], strict=True)
    run = system.simulate(**scaled, duration=END * second)
    assert_allclose([run.x[-1] / metre, run.y[-1] / metre], plain_solution(p, start), atol=2e-4)
    assert min(run.x.min(), run.y.min()) > -1e-7 * metre


# Each row gives the sliding speed at one contact: three blocks rub on a floor and on each other.
CONTACTS = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, -1, 0], [0, 1, -1]])
MASSES = np.array([0.7, 1.9, 1.3])


@cache
def rubbing_blocks():
    speeds = sp.Matrix([sp.Function(f"v{i}")(t) for i in range(3)])
    limits, drives = sp.symbols("limit:5"), sp.Matrix(sp.symbols("drive:3"))
    slips = sp.Matrix(CONTACTS) * speeds
    friction = sp.Matrix([limit * sp.sign(slip) for limit, slip in zip(limits, slips, strict=True)])
    forces = drives * sp.sin(2 * t) - sp.Matrix(CONTACTS).T * friction
    return pk.System(sp.diag(*MASSES.tolist()) * speeds.diff(t) - forces)


@pytest.mark.parametrize("seed", range(TRIALS // 3))
def test_contacts_that_share_loads_agree_with_small_steps_of_greatest_dissipation(seed):
    random = np.random.default_rng(seed)
    limits, drives = random.uniform(0.2, 2, 5), random.uniform(-5, 5, 3)
    speeds = random.uniform(-1, 1, 3) * random.integers(2)
    values = {f"limit{i}": limit for i, limit in enumerate(limits)}
    for i in range(3):
        values |= {f"drive{i}": drives[i], f"v{i}": speeds[i]}
    run = rubbing_blocks().simulate(**values, duration=3, work_limit=30_000)

    # Moreau's method: in each step, the impulses within their limits leave the least energy.
    step = 0.005
    for now in np.arange(step / 2, 3, step):
        speeds = speeds + step * drives * np.sin(2 * now) / MASSES
        roots = np.sqrt(MASSES)
        found = lsq_linear((CONTACTS / roots).T, roots * speeds / step, (-limits, limits), "bvls")
        speeds = speeds - step * CONTACTS.T @ found.x / MASSES
        if round(now / step - 0.5) % 100 == 99:
            there = run.at(min(now + step / 2, 3))
            assert_allclose([there.v0, there.v1, there.v2], speeds, atol=0.02)
