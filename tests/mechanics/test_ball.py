from math import inf, nan, pi, sqrt
from types import SimpleNamespace

import numpy as np
import pytest
import sympy as sp
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx
from scipy.optimize import brentq

from pendulum_kit.mechanics.models.ball import BouncingBall
from pendulum_kit.mechanics.models.floors import ElastoGap, Restitution
from pendulum_kit.mechanics.motion import SolverError


def ball_of(case):
    given = case["inputs"]
    floor = ElastoGap(c=given["c"], d=given["d"], n=given["n"])
    return BouncingBall(m=given["m"], radius=given["radius"], floor=floor, g=given["g"])


def bounce_of(case):
    return ball_of(case).simulate(height=case["inputs"]["h0"], velocity=case["inputs"]["v0"])


def plain_floor(c, d, n=1):
    return SimpleNamespace(force=lambda penetration, rate: c * penetration**n + d * rate)


def test_ball_follows_the_reference(ball_case):
    found = bounce_of(ball_case).at(ball_case["times"])
    assert_allclose(found.height, ball_case["height"], rtol=0, atol=1e-6)
    assert_allclose(found.velocity, ball_case["velocity"], rtol=0, atol=1e-6)


def test_first_contact_matches_the_reference(ball_case):
    bounce = bounce_of(ball_case)
    first, speed = bounce.contacts[0], ball_case["impact_speed"]
    assert first.start == approx(ball_case["first_impact_time"])
    assert bounce.at(first.start).velocity == approx(-speed)
    assert first.duration == approx(ball_case["contact_duration"])
    assert first.max_penetration == approx(ball_case["max_penetration"], rel=1e-4)
    assert first.peak_force == approx(ball_case["peak_force"], rel=1e-4)
    assert bounce.force.max() == approx(ball_case["peak_force"], rel=1e-4)
    if first.duration is not None:
        end = first.start + first.duration
        assert bounce.at(end).velocity / speed == approx(ball_case["restitution"])
        assert np.abs(bounce.t - end).min() < 1e-12
        slow = bounce.at(np.linspace(first.start, end, 5001))
        pushing = slow.t[slow.force > 0][-1] - first.start
        assert pushing == approx(ball_case["force_duration"], rel=1e-3)


def test_apexes_match_the_reference(ball_case):
    bounce = bounce_of(ball_case)
    turns = np.flatnonzero((bounce.velocity[:-1] > 1e-9) & (bounce.velocity[1:] <= 1e-9))[:3]
    times = [
        brentq(lambda t: bounce.at(t).velocity, bounce.t[i], bounce.t[i + 1] + 1e-6)
        for i in turns
        if bounce.t[i] < 3 and bounce.velocity[i] > 1e-3
    ]
    assert times == approx(ball_case["apex_times"])
    assert_allclose(bounce.at(times).height, ball_case["apex_heights"], rtol=0, atol=1e-6)


def test_a_ball_may_start_at_its_resting_depth_but_no_deeper(ball_case):
    ball = ball_of(ball_case)
    height = ball.radius - ball_case["rest_penetration"]
    bounce = ball.simulate(height=height)
    assert_allclose(bounce.height, height, rtol=0, atol=1e-12)
    assert_allclose(bounce.force, ball.m * ball.g)
    assert [(c.start, c.duration) for c in bounce.contacts] == [(0, None)]
    with pytest.raises(ValueError, match=r"^height .* deeper .* give at least"):
        ball.simulate(height=height - 1e-9)


def decades(low, high):
    return st.floats(low, high).map(lambda power: 10**power)


@settings(max_examples=15)
@given(
    m=decades(-2, 1),
    radius=st.floats(0.01, 0.5),
    gap=st.integers(0, 500).map(lambda cm: cm / 100),
    velocity=st.floats(-10, 10),
    c=decades(3, 9),
    d=st.just(0) | decades(-2, 3),
    n=st.floats(1, 2),
    g=st.floats(1.6, 25),
    clipped=st.booleans(),
)
@example(m=0.01, radius=0.01, gap=0, velocity=-0.9, c=1e9, d=0, n=1.26, g=25, clipped=True)
@example(m=0.01, radius=0.01, gap=0.01, velocity=0, c=1e9, d=0, n=1, g=25, clipped=True)
@example(m=0.01, radius=0.01, gap=5, velocity=-10, c=1e3, d=1000, n=2, g=25, clipped=True)
@example(m=0.01, radius=0.01, gap=5, velocity=-10, c=1e9, d=1000, n=1, g=1.6, clipped=True)
@example(m=10, radius=0.01, gap=0, velocity=0, c=1e3, d=0, n=2, g=25, clipped=True)
@example(m=10, radius=0.5, gap=0.01, velocity=0, c=1e9, d=1000, n=1, g=25, clipped=True)
@example(m=0.01, radius=0.5, gap=5, velocity=0, c=1e3, d=1000, n=1.9, g=1.6, clipped=False)
def test_the_energies_balance_all_over_the_sliders(m, radius, gap, velocity, c, d, n, g, clipped):
    floor = ElastoGap(c=c, d=d, n=n) if clipped else plain_floor(c, d, n)
    ball = BouncingBall(m=m, radius=radius, floor=floor, g=g)
    try:
        bounce = ball.simulate(height=radius + gap, velocity=velocity, work_limit=60_000)
    except SolverError as error:
        assert "limit of work" in str(error)
        bounce = error.partial
    scale = m * velocity**2 / 2 + m * g * (radius + gap)
    assert_allclose(bounce.energy + bounce.dissipated, scale, rtol=1e-6)
    assert (bounce.energy - np.minimum.accumulate(bounce.energy)).max() < 1e-6 * scale
    assert_allclose(bounce.elastic, c * bounce.penetration ** (n + 1) / (n + 1), atol=1e-8 * scale)
    assert bounce.force.min() >= 0 or not clipped
    assert bounce.force.max() == approx(max([0, *(c.peak_force for c in bounce.contacts)]))
    assert 0 < np.diff(bounce.t).min() <= np.diff(bounce.t).max() < 1.001 / 60


def test_a_damped_ball_comes_to_rest_bearing_on_the_floor():
    bounce = BouncingBall().simulate(duration=50)
    assert (bounce.t[-1], bounce.velocity[-1], bounce.force[-1]) == (50, 0, 9.8)
    assert bounce.penetration[-1] == approx(9.8 / 1e4)
    assert bounce.contacts[-1].duration is None
    assert_allclose(bounce.kinetic + bounce.gravitational + bounce.elastic, bounce.energy)


def test_a_run_that_ends_in_mid_contact_gives_it_no_duration():
    (contact,) = BouncingBall().simulate(duration=0.44).contacts
    assert contact.duration is None


def test_a_stiff_undamped_ball_laid_on_the_floor_is_held_without_work():
    bounce = BouncingBall(floor=ElastoGap(c=1e9, d=0)).simulate(height=0.1, work_limit=1)
    assert (bounce.height[0], bounce.dissipated[0]) == (0.1, 0)
    assert_allclose(bounce.height, 0.1, atol=1e-6)


def test_a_weight_let_go_on_a_spring_sinks_twice_its_resting_depth():
    bounce = BouncingBall(floor=ElastoGap(c=1e3, d=0)).simulate(height=0.1)
    expected = 9.8 / 1e3 * (1 - np.cos(sqrt(1e3) * bounce.t))
    assert_allclose(bounce.penetration, expected, atol=1e-8)
    assert [contact.duration for contact in bounce.contacts] == [None]


def test_without_gravity_a_contact_is_half_a_cycle_of_the_spring():
    ball = BouncingBall(floor=ElastoGap(c=1e4, d=0), g=0)
    bounce = ball.simulate(velocity=-2)
    (contact,) = bounce.contacts
    assert (contact.start, contact.duration) == approx((0.45, pi / 100))
    assert bounce.velocity[-1] == approx(2)
    assert_allclose(ball.simulate(height=0.1).height, 0.1)
    assert ball.simulate(velocity=1).contacts == []


def test_a_plain_spring_damper_jumps_at_touchdown_and_pulls_at_lift_off():
    bounce = BouncingBall(floor=plain_floor(1e4, 20), g=0).simulate(velocity=-2)
    (contact,) = bounce.contacts
    omega = sqrt(1e4 - 10**2)
    leaving = 2 * np.exp(-10 * pi / omega)
    assert contact.duration == approx(pi / omega)
    assert bounce.velocity[-1] == approx(leaving)
    assert bounce.force[bounce.force > 0][0] == approx(20 * 2)
    assert bounce.force.min() == approx(-20 * leaving, rel=0.05)


def test_a_law_derived_in_sympy_bounces_like_the_built_in_one():
    p, rate = sp.symbols("penetration rate", real=True)
    spring = 1e6 * p**1.5
    law = sp.Piecewise((spring + sp.Min(sp.Max(10 * rate, -spring), spring), p > 0), (0, True))
    derived = SimpleNamespace(force=sp.lambdify([p, rate], law))
    ours, theirs = (
        BouncingBall(floor=floor).simulate(duration=1).at([0.435, 1])
        for floor in (ElastoGap(c=1e6, d=10, n=1.5), derived)
    )
    assert_allclose(theirs.energy, ours.energy)
    assert_allclose(theirs.force, ours.force)


def test_a_floor_with_the_wrong_sign_is_shown_until_it_blows_up(silence):
    with pytest.raises(SolverError, match="blew up") as caught:
        BouncingBall(floor=plain_floor(-1e4, 0)).simulate()
    partial = caught.value.partial
    assert partial.at(0.25).height == approx(0.69375)
    assert partial.height[-1] < -1
    assert np.isfinite(partial.energy).all()


@pytest.mark.parametrize(
    ("floor", "gap"), [(ElastoGap(c=1e9, d=0, n=2), 0), (Restitution(e=1), 1e-10)]
)
def test_endless_vibration_reaches_the_limit_of_work(floor, gap, silence):
    with pytest.raises(SolverError, match=r"limit of work.*more damping") as caught:
        BouncingBall(m=0.01, floor=floor, g=25).simulate(height=0.1 + gap, duration=50)
    assert 0 < caught.value.partial.t[-1] < 50


def test_ideal_bounces_end_in_a_finite_time():
    bounce = BouncingBall(floor=Restitution(e=0.5), g=9.81).simulate(height=1.1)
    *impacts, rest = bounce.contacts
    assert {(c.duration, c.max_penetration, c.peak_force) for c in impacts} == {(0, 0, inf)}
    assert (rest.start, rest.duration) == (approx(1.35457, abs=5e-6), None)
    assert bounce.at((impacts[0].start + impacts[1].start) / 2).height == approx(0.1 + 0.25)
    assert bounce.at(1.354).height > 0.1
    assert (bounce.at(1.35458).velocity, bounce.at(1.35458).force) == (0, 9.81)


@given(st.floats(0, 1), st.integers(0, 500), st.integers(-10, 10), st.sampled_from([0, 1.6, 25]))
def test_an_ideal_floor_is_never_entered_and_balances_the_energies(e, gap, velocity, g):
    ball = BouncingBall(floor=Restitution(e=e), g=g)
    bounce = ball.simulate(height=0.1 + gap / 100, velocity=velocity)
    assert bounce.height.min() >= 0.1 - 1e-15
    assert_allclose(bounce.energy + bounce.dissipated, velocity**2 / 2 + g * (0.1 + gap / 100))


@given(st.floats(-1, 1), st.floats(-100, 100), st.floats(0, 1000), st.floats(1, 2))
def test_the_clipped_floor_never_pulls_and_never_gives_energy(p, rate, d, n):
    floor = ElastoGap(c=1e4, d=d, n=n)
    spring = 1e4 * max(p, 0) ** n
    push = floor.force(penetration=p, rate=rate)
    assert push == approx(spring + np.clip(d * rate, -spring, spring))
    assert push >= 0
    assert (push - spring) * rate >= 0


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [
        *((BouncingBall, n, v) for n in ("m", "radius", "g") for v in (-1, nan, inf)),
        *((ElastoGap, n, v) for n in ("c", "d", "n") for v in (-1, nan, inf)),
        *((BouncingBall, "floor", v) for v in (None, 1e4, ElastoGap, lambda p, rate: p)),
        *((Restitution, "e", v) for v in (-0.1, 1.1, nan)),
        *((BouncingBall().simulate, n, nan) for n in ("height", "velocity", "duration")),
        (ElastoGap, "n", 0.5),
    ],
)
def test_an_impossible_value_is_named(make, name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        make(**{name: value})


def test_a_floor_that_returns_no_number_is_refused():
    with pytest.raises(ValueError, match=r"floor's force must be .* got None"):
        BouncingBall(floor=SimpleNamespace(force=lambda penetration, rate: None))
