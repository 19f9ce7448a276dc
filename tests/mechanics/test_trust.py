import numpy as np
import pytest
import sympy as sp
from pytest import approx
from scipy.integrate import solve_ivp

import pendulum_kit as pk
from tests.mechanics.symbols import a as ax
from tests.mechanics.symbols import ay, single, t, v, vy, x, y


def by_another_method(pendulum, start, times):
    """Lagrange's form of the equations, by a Runge-Kutta method at the limit of its accuracy."""
    m1, m2, L1, L2, g = (getattr(pendulum, name) for name in ("m1", "m2", "L1", "L2", "g"))

    def rates(_, state):
        a, b, wa, wb = state.tolist()
        sin, cos = np.sin(a - b), np.cos(a - b)
        first = -m2 * L2 * wb**2 * sin - (m1 + m2) * g * np.sin(a)
        second = L1 * wa**2 * sin - g * np.sin(b)
        below = m1 + m2 * sin**2
        upper, lower = first - m2 * cos * second, (m1 + m2) * second - cos * first
        return wa, wb, upper / below / L1, lower / below / L2

    found = solve_ivp(
        rates, (0, times[-1]), [*start, 0, 0], "DOP853", times, rtol=3e-14, atol=1e-15
    )
    return found.y[:2]


@pytest.mark.parametrize("seed", range(1, 3))
def test_angles_are_right_for_as_long_as_they_are_trusted(seed):
    random = np.random.default_rng(seed)
    lengths, start = random.uniform(0.1, 0.25, 2), random.uniform(2, 3, 2)
    pendulum = pk.DoublePendulum(L1=lengths[0], L2=lengths[1])
    run = pendulum.simulate(theta1=start[0], theta2=start[1])
    assert 2 < run.trusted_until < 10 and run.at([1, 2]).trusted_until == run.trusted_until
    trusted = run.at(run.t[run.t <= run.trusted_until])
    error = by_another_method(pendulum, start, trusted.t) - [trusted.theta1, trusted.theta2]
    assert 1e-4 < np.abs(error).max() < 0.05


@pytest.mark.parametrize("tolerance", [1e-6, 1e-10, 1e-14])
@pytest.mark.parametrize("angle", [0, 1e-9, 0.5])
def test_a_tame_run_is_trusted_to_its_end(angle, tolerance):
    run = pk.DoublePendulum().simulate(theta1=angle, theta2=angle, duration=30, tolerance=tolerance)
    assert run.trusted_until == 30


@pytest.mark.parametrize("length", [0.1, 1, 3])
def test_an_upright_start_is_trusted_only_while_it_stands(length):
    run = pk.DoublePendulum(L1=length, L2=length).simulate(theta1=np.pi, theta2=np.pi, duration=20)
    assert 0 < run.trusted_until < 20
    assert run.at(run.trusted_until).theta2 == approx(np.pi, abs=0.05)


def test_chaos_made_by_collisions_is_found_out_too():
    position, velocity = sp.Matrix([x, y]), sp.Matrix([v, vy])
    after = velocity - 2 * velocity.dot(position) * position
    rim = pk.Event(when=x**2 + y**2 > 1, then={v: after[0], vy: after[1]})
    bowl = pk.System(equations=[ax, ay + 9.8], coordinates=[x, y], events=rim)
    assert 5 < bowl.simulate(x=0.7, y=0.3, duration=40).trusted_until < 40


def test_a_peak_far_narrower_than_the_samples_is_found():
    spike = 1 / (1e-8 + (t - 1.2345) ** 2) + 3000 * sp.sin(t)
    assert single(0, outputs={"spike": spike}).simulate().peak("spike") == approx(
        (1.2345, 1e8), rel=1e-4
    )


def test_a_peak_is_sought_only_within_the_times_asked_for():
    run = single(-x - 0.2 * v).simulate(x=1, duration=20)
    period = 2 * np.pi / np.sqrt(0.99)
    assert run.peak("x") == (0, 1)
    assert run.peak("x", start=1, end=2) == approx((1, run.at(1).x))
    assert run.peak("x", start=3).value == approx(np.exp(-0.1 * period), rel=1e-6)


def test_a_balls_peak_force_is_that_of_its_contact():
    run = pk.BouncingBall(floor=pk.ElastoGap(c=1e8, d=100)).simulate()
    assert run.peak("force").value == approx(run.contacts[0].peak_force, rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_a_spike_on_a_smooth_crest_is_found_among_higher_crests(seed):
    when = np.pi / 2 + np.random.default_rng(seed).uniform(-0.008, 0.008)
    crests = (1 + t / 10) * sp.sin(t) + 1e-7 / (1e-8 + (t - when - 0.085) ** 2)
    peak = single(0, outputs={"crests": crests}).simulate().peak("crests")
    assert peak.t == approx(when + 0.085, abs=1e-5) and peak.value == approx(11.16, abs=0.01)
