"""Bodies that rest or stick: on curves, steps and corners, and what is read off them meanwhile."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx
from scipy.optimize import nnls
from scipy.special import ellipk

import pendulum_kit as pk
from tests.mechanics.symbols import a, ay, e, single, t, v, vy, x, y

pytestmark = pytest.mark.usefixtures("silence")
left, right, F = sp.symbols("left right F")
floor = pk.Event(when=x < 0, then={v: -v / 2})


def wall(gap, normal=None, when=None):
    normal = sp.Matrix(normal or [gap.diff(x), gap.diff(y)])
    velocity = sp.Matrix([v, vy])
    after = velocity - (1 + e) * velocity.dot(normal) / normal.dot(normal) * normal
    return pk.Event(when=gap < 0 if when is None else when, then={v: after[0], vy: after[1]})


def ball(gap, events, parameters=()):
    return pk.System(
        equations=[a, ay + 9.8],
        coordinates=[x, y],
        parameters=[e, *parameters],
        events=events,
        outputs={"gap": gap, "energy": (v**2 + vy**2) / 2 + 9.8 * y},
    )


@pytest.mark.parametrize("radius", [1e-2, 1, 100])
def test_a_ball_that_has_stopped_bouncing_in_a_bowl_swings_as_a_pendulum(radius):
    gap = radius**2 - x**2 - y**2
    run = ball(gap, [wall(gap)]).simulate(e=0.5, x=radius / 2, duration=5 * radius**0.5)
    rested = run.events[-1].after
    highest = np.arccos(-rested.energy / (9.8 * radius))
    period = 4 * np.sqrt(radius / 9.8) * ellipk(np.sin(highest / 2) ** 2)
    later = run.at(rested.t + period)
    assert (later.x, later.y) == approx((rested.x, rested.y), abs=1e-6 * radius)
    assert_allclose(np.hypot(run.x, run.y)[run.t > rested.t], radius, rtol=1e-8)


def test_a_ball_leaves_a_dome_at_two_thirds_of_its_height():
    gap = x**2 + y**2 - 1
    run = ball(gap, [wall(gap)]).simulate(e=0.4, y=1, x_dot=1e-3, duration=4)
    assert run.y[run.gap < 1e-9].min() == approx(2 / 3)


def test_a_ball_comes_to_rest_in_any_wedge():
    gaps = y + left * x, y - right * x
    system = ball(sp.Min(*gaps), [wall(gap) for gap in gaps], [left, right])

    @settings(max_examples=4)
    @given(st.floats(0.5, 4), st.floats(0.5, 4), st.floats(0, 0.6))
    def check(one, other, restitution):
        run = system.simulate(left=one, right=other, e=restitution, x=0.1, y=1, duration=8)
        assert run.gap.min() > -1e-9
        assert (run.x[-1], run.y[-1]) == approx((0, 0), abs=1e-9)

    check()


@pytest.mark.parametrize("slope", [1, 3])
@pytest.mark.parametrize("restitution", [0, 0.4])
@pytest.mark.parametrize("as_two", [False, True])
def test_one_event_for_both_walls_of_a_wedge_stops_in_its_corner(slope, restitution, as_two):
    gap = y - slope * abs(x)
    when = (y < slope * x) | (y < -slope * x) if as_two else None
    advice = "an event of its own" + "|no limit" * as_two
    with pytest.raises(pk.SolverError, match=advice) as caught:
        ball(gap, [wall(gap, [-slope * sp.sign(x), 1], when)]).simulate(e=restitution, x=0.1, y=1)
    run = caught.value.partial
    assert run.gap.min() > -1e-8 and run.y[-1] == approx(0, abs=1e-8)


def test_a_sliding_ball_hits_the_floor_at_the_foot_of_its_ramp():
    gap, normal = y - sp.Max(-x / 2, 0), [sp.Piecewise((0.5, x < 0), (0, True)), 1]
    run = ball(gap, [wall(gap, normal)]).simulate(e=0.4, x=-2, y=1, duration=4)
    assert run.gap.min() > -1e-9
    assert run.x_dot[-1] == approx(np.sqrt(2 * 9.8 * 0.8))


def test_a_sliding_ball_flies_off_a_ridge():
    gap = y + abs(x)
    system = ball(gap, [wall(gap, [sp.sign(x), 1])])
    run = system.simulate(e=0.4, x=-0.1, y=-0.1, x_dot=2, y_dot=2, duration=1)
    assert run.peak("y").value == approx((2**2 - 0.98) / (2 * 9.8))


def test_a_sliding_ball_falls_freely_down_the_smallest_step():
    gap = y + 1e-3 * sp.Heaviside(x - 1)
    run = ball(gap, [wall(gap, [0, 1])]).simulate(e=0.5, x_dot=1, duration=2)
    assert (run.at(1.01).y, run.y[-1]) == approx((-4.9e-4, -1e-3))


@pytest.mark.parametrize("jolt", [1e-3, -1e-3, 1])
def test_a_block_slips_on_a_belt_that_changes_speed(jolt):
    belt = 1 + jolt * sp.Heaviside(t - 1)
    run = single(-2 * sp.sign(v - belt)).simulate(x_dot=1, duration=2)
    assert run.at(1 + abs(jolt) / 4).x_dot - 1 == approx(jolt / 2)
    assert run.x_dot[-1] == approx(1 + jolt)


def test_a_wheel_that_rattles_between_two_spokes_is_stopped_with_advice():
    steps = [
        pk.Event(when=way * x > 0.3, then={x: -way * 0.3, v: v * sp.cos(0.6)}) for way in (1, -1)
    ]
    with pytest.raises(pk.SolverError, match="switching to and fro") as caught:
        single(9.8 * sp.sin(x), events=steps).simulate(x_dot=1)
    assert abs(caught.value.partial.x[-1]) == approx(0.3)


@pytest.mark.parametrize("hertz", [30, 60, 500])
@pytest.mark.parametrize(("holding", "events"), [(sp.sign(v), []), (1, [floor])])
def test_a_quick_shake_frees_a_body_in_the_first_cycle_that_can(hertz, holding, events):
    shake = 1.05 * sp.sin(2 * np.pi * hertz * t) * sp.Heaviside(t - 0.1)
    run = single(shake - holding, events=events).simulate(duration=0.1 + 0.35 / hertz)
    lead = np.arccos(1 / 1.05)
    assert run.peak("x_dot").value == approx((1.05 * np.sin(lead) - lead) / (np.pi * hertz))


def test_events_and_laws_see_the_friction_that_holds_a_block():
    system = pk.System(
        equations=[a - t - F, F + 2 * sp.sign(v), ay - abs(F)],
        coordinates=[x, y],
        unknowns=[F],
        events=pk.Event(when=F < -1, stop=True),
    )
    run = system.simulate(duration=3)
    assert (run.t[-1], run.x[-1], run.y_dot[-1]) == approx((1, 0, 0.5))


def test_any_formula_in_the_force_that_holds_a_block_is_right():
    system = pk.System(
        equations=[a - t - F, F + 2 * sp.sign(v)],
        coordinates=[x],
        unknowns=[F],
        outputs={"size": abs(F), "square": a**2},
        integrals={"effort": F**2},
    )
    held = system.simulate(duration=3).at(1.5)
    assert (held.size, held.square, held.effort) == approx((1.5, 0, 1.5**3 / 3))


def test_a_floor_gives_a_resting_ball_the_impulse_of_its_weight():
    run = single(-9.8, events=floor, integrals={"impulse": a + 9.8}).simulate(duration=2)
    assert run.impulse[-1] == approx(19.6)


def test_a_resting_ball_is_on_the_ground_for_a_law_that_asks():
    friction = sp.Piecewise((2 * sp.sign(vy), x <= 0), (0, True))
    system = pk.System(equations=[a + 9.8, ay + friction], coordinates=[x, y], events=floor)
    assert system.simulate(y_dot=2, duration=3).y[-1] == approx(1)


def test_the_peak_of_a_quick_force_on_a_stuck_block_is_found():
    shake = t * sp.sin(2 * np.pi * 120 * t)
    system = pk.System(equations=[a - shake - F, F + sp.sign(v)], coordinates=[x], unknowns=[F])
    assert system.simulate(duration=0.5).peak("F").value == approx(0.5 - 1 / 480, rel=1e-4)


def test_a_ball_that_starts_a_rounding_error_below_the_floor_rests_on_it():
    assert single(-9.8, events=floor).simulate(x=0.3 - 0.1 - 0.2).x[-1] == approx(0)


@pytest.mark.parametrize("when", [x > 1, (x > 1) & (v > 0), sp.Eq(x, 1)])
def test_a_ball_that_does_not_bounce_falls_from_the_ceiling(when):
    run = single(-10, events=pk.Event(when=when, then={v: 0})).simulate(x_dot=6, duration=1.2)
    assert run.x[-1] == approx(1 - 5 * 1**2)


def test_a_ball_that_does_not_bounce_glances_off_a_post():
    gap = x**2 + y**2 - 1
    run = ball(gap, [wall(gap)]).simulate(e=0, x=-2, y=0.8, x_dot=100, duration=0.1)
    after = run.events[0].after
    assert len(run.events) == 1 and run.x_dot[-1] == approx(after.x_dot)


def test_walls_only_push_and_are_never_passed_in_a_shaken_room():
    """A round room with a ceiling, a sloping floor and a post, whose corners trap the ball."""
    shake, post, tilt = sp.symbols("shake post tilt")
    force = sp.Matrix([shake * sp.sin(5 * t), shake * sp.cos(2 * t) - 9.8])
    gaps = [1 - x**2 - y**2, (x - post) ** 2 + (y + 0.7) ** 2 - 0.04, y + 0.7 - tilt * x, 0.6 - y]
    push = sp.Matrix([a, ay]) - force
    system = pk.System(
        equations=push,
        coordinates=[x, y],
        parameters=[shake, post, tilt, e],
        events=[wall(gap) for gap in gaps],
        outputs={"gap": sp.Min(*gaps), "px": push[0], "py": push[1], "K": (v**2 + vy**2) / 2},
        integrals={"work": force.dot([v, vy])},
    )
    slopes = pk.Formulas(gaps=gaps, normals=sp.Matrix(gaps).jacobian([x, y]))
    random = np.random.default_rng(0)
    for _ in range(5):
        room = {"post": random.uniform(-0.4, 0.4), "tilt": random.uniform(-0.3, 0.3)}
        start = dict(zip(["x_dot", "y_dot"], random.uniform(-6, 6, 2), strict=True))
        rest = {"shake": random.choice([0, 3, 12]), "e": random.choice([0, 0.2, 0.6])}
        run = system.simulate(**room, **start, **rest, duration=3)
        assert run.gap.min() > -1e-8
        assert np.diff(run.K - run.work).max() < 1e-7
        walls = slopes(**room, x=run.x, y=run.y)
        for i in range(0, len(run.t), 5):
            touching = walls.normals[..., i].T * (walls.gaps[:, i] < 1e-8)
            assert nnls(touching, [run.px[i], run.py[i]])[1] < 1e-5
