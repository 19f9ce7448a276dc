import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx

import pendulum_kit as pk
from tests.mechanics.symbols import L, T, a, ay, e, g, k, single, t, theta, v, vy, x, y

pytestmark = pytest.mark.usefixtures("silence")
omega = theta.diff(t)


def ball(when=y < 0, pull=-g, **more):
    return pk.System(
        equations=[a, ay - pull],
        coordinates=[x, y],
        parameters=[g, e],
        events=[pk.Event(name="bounce", when=when, then={vy: -e * vy})],
        **more,
    )


def times_of(run, name=None):
    return [event.t for event in run.events if name in (None, event.name)]


@pytest.mark.parametrize("when", [y < 0, y <= 0, (y < 0) & (vy < 0), sp.Eq(y, 0)])
def test_endless_bounces_come_to_rest_when_their_series_ends(when):
    run = ball(when, outputs={"ay": ay}).simulate(g=9.81, e=0.5, y=1, x_dot=2, duration=5)
    fall = np.sqrt(2 / 9.81)
    assert times_of(run)[:3] == approx([fall, 2 * fall, 2.5 * fall])
    assert run.events[-1].t == approx(1.35457, abs=5e-5)
    assert run.y.min() > -1e-10 and np.abs(run.y[run.t > 1.355]).max() < 1e-10
    assert (run.t[-1], run.x[-1], run.y_dot[-1], run.ay[-1]) == approx((5, 10, 0, 0))
    first = run.events[0]
    assert (first.before.y_dot, first.after.y_dot) == approx(9.81 * fall * np.array([-1, 0.5]))
    assert run.trusted_until == 5


def test_no_ball_hangs_or_falls_through():
    system = ball(y < 0.3)

    @settings(max_examples=10)
    @given(st.floats(0, 0.9), st.floats(0, 2), st.floats(-5, 5), st.floats(5, 25))
    def check(restitution, gap, speed, gravity):
        arrival = np.sqrt(speed**2 + 2 * gravity * gap)
        end = (speed + arrival) / gravity + 2 * restitution * arrival / gravity / (1 - restitution)
        run = system.simulate(g=gravity, e=restitution, y=0.3 + gap, y_dot=speed, duration=end + 1)
        assert run.y.min() > 0.3 - 1e-9
        assert (run.y[-1], run.y_dot[-1]) == approx((0.3, 0), abs=1e-9)
        assert run.events[-1].t == approx(end, abs=1e-3)

    check()


def test_a_resting_ball_lifts_off_when_it_is_pulled_up():
    run = ball(pull=g * (t - 2)).simulate(g=6, e=0.3, y=0.01, duration=3)
    assert run.at([1.9, 2.5, 3]).y == approx([0, 0.125, 1], abs=1e-8)


def test_a_resting_ball_falls_off_the_end_of_a_table():
    run = ball((y < 0) & (x < 2)).simulate(g=10, e=0.3, y=0.1, x_dot=1, duration=3)
    assert run.y[-1] == approx(-5)


def test_a_ball_that_has_stopped_bouncing_slides_down_a_slope():
    normal, velocity = sp.Matrix([0.6, 0.8]), sp.Matrix([v, vy])
    after = velocity - 1.4 * velocity.dot(normal) * normal
    hit = pk.Event(when=0.6 * x + 0.8 * y < 0, then={v: after[0], vy: after[1]})
    run = pk.System(equations=[a, ay + 10], coordinates=[x, y], events=hit).simulate(
        y=1, duration=3
    )
    assert (run.x_dot[-1], run.y_dot[-1]) == approx((18 * 0.8, -18 * 0.6))


def test_a_ball_leaves_a_shaken_table_once_it_falls_faster_than_gravity():
    table = 0.2 * (1 - sp.cos(10 * t))
    rate = table.diff(t)
    hit = pk.Event(when=x < table, then={v: rate - (v - rate) / 2})
    run = single(-10, events=[hit], outputs={"gap": x - table}).simulate(duration=2)
    leaves = np.arccos(-0.5) / 10
    assert run.at(leaves - 1e-3).gap == approx(0, abs=1e-9)
    assert run.at(leaves + 0.1).x == approx(0.3 + np.sqrt(3) / 10 - 0.05)
    assert run.gap.min() > -1e-9


def test_a_bob_comes_to_rest_against_a_wall_with_its_rod_unstretched():
    hit = pk.Event(when=x < 0.3, then={v: -v / 2, vy: -vy / 2})
    system = pk.System(
        equations=[a + T * x, ay + T * y + 9.8],
        coordinates=[x, y],
        unknowns=[T],
        constraints=[x**2 + y**2 - 1],
        events=hit,
    )
    run = system.simulate(x=1, duration=4)
    assert (run.x[-1], run.y_dot[-1]) == approx((0.3, 0), abs=1e-9)
    assert_allclose(np.hypot(run.x, run.y), 1, rtol=1e-8)


def test_one_ball_comes_to_rest_on_another():
    mean, parting = (v + vy) / 2, (v - vy) / 4
    floor = pk.Event(when=x < 0, then={v: -v / 2})
    pair = pk.Event(when=y < x + 0.1, then={v: mean - parting, vy: mean + parting})
    system = pk.System(equations=[a + 9.8, ay + 9.8], coordinates=[x, y], events=[floor, pair])
    run = system.simulate(x=1, y=1.5, duration=5)
    assert (run.x[-1], run.y[-1]) == approx((0, 0.1), abs=1e-9)
    assert run.x.min() > -1e-8 and (run.y - run.x).min() > 0.1 - 1e-8


def test_first_order_equations_bounce_and_rest_too():
    u = sp.Function("u")(t)
    hit = pk.Event(when=y < 0, then={u: -u / 2})
    run = pk.System(equations=[vy - u, u.diff(t) + 9.81], states=[y, u], events=hit).simulate(y=1)
    assert run.events[-1].t == approx(1.35457, abs=5e-5) and abs(run.y[-1]) < 1e-10


def test_an_event_fires_each_time_that_its_condition_becomes_true():
    events = [pk.Event(name="up", when=x > 0), pk.Event(name="through", when=sp.Eq(x, 0))]
    run = single(-x, events=events).simulate(x=1, duration=12)
    assert times_of(run, "up") == approx([1.5 * np.pi, 3.5 * np.pi])
    assert times_of(run, "through") == approx(np.pi * (np.arange(4) + 0.5))
    assert_allclose(run.x, np.cos(run.t), atol=1e-8)


def test_a_graze_between_two_steps_is_found():
    run = single(-10, events=pk.Event(when=x > 5 - 1e-8)).simulate(x_dot=10, duration=2)
    assert times_of(run) == approx([1 - np.sqrt(2e-9)], abs=1e-6)


def test_a_stopping_event_ends_the_run_there():
    run = single(-10, events=pk.Event(name="landed", when=x < 0, stop=True)).simulate(x=5)
    assert run.t[-1] == run.events[0].t == run.trusted_until == approx(1)
    assert run.x_dot[-1] == run.at(run.t[-1]).x_dot == approx(-10)
    with pytest.raises(ValueError, match="outside the run"):
        run.at(1.1)


def test_a_run_does_not_go_on_from_a_start_that_should_stop_it():
    run = single(-10, events=pk.Event(when=x < 0, stop=True)).simulate(x=-1)
    assert run.t.tolist() == times_of(run) == [0] and run.at(0).x == -1


def test_an_event_can_stop_a_run_where_its_equations_end():
    empty = pk.Event(when=x < 0, stop=True)
    run = pk.System(equations=[v + sp.sqrt(x)], states=[x], events=empty).simulate(x=1)
    assert run.t[-1] == approx(2, abs=1e-4)


def test_a_state_with_no_rate_is_a_thermostats_memory():
    on = sp.Function("on")(t)
    events = [pk.Event(when=x < 1, then={on: 1}), pk.Event(when=x > 2, then={on: 0})]
    system = pk.System(equations=[v + x - 3 * on, on.diff(t)], states=[x, on], events=events)
    run = system.simulate(x=2, duration=3)
    assert times_of(run) == approx(np.log(2) * np.arange(1, 5)) and run.trusted_until == 3


def test_a_count_that_reaches_its_limit_stops_the_run():
    count = sp.Function("count")(t)
    events = [pk.Event(when=x < 0, then={count: count + 1}), pk.Event(when=count >= 3, stop=True)]
    system = pk.System(equations=[a + x, count.diff(t)], coordinates=x, states=count, events=events)
    assert system.simulate(x=1, duration=30).t[-1] == approx(4.5 * np.pi)


@pytest.mark.parametrize("when", [x < 0, x <= 0, sp.Eq(x, 0)])
def test_a_throw_from_the_ground_is_not_stopped_before_it_has_flown(when):
    run = single(-10, events=pk.Event(when=when, stop=True)).simulate(x_dot=5)
    assert times_of(run) == approx([1])


@pytest.mark.parametrize("when", [y < 0, y <= 0, (y < 0) & (vy < 0)])
@pytest.mark.parametrize("pull", [-g, -g * (t - 1) * sp.Heaviside(t - 1)])
def test_a_ball_that_is_put_on_the_floor_stays_on_it(when, pull):
    assert np.abs(ball(when, pull).simulate(g=9.8, e=0.8, duration=2).y).max() < 1e-10


@pytest.fixture(scope="module")
def string():
    position = sp.Matrix([L * sp.sin(theta), -L * sp.cos(theta)])
    taut = pk.System(
        equations=position.diff(t, 2) + T * position / L + sp.Matrix([0, g]),
        coordinates=[theta],
        unknowns=[T],
        parameters=[g, L],
        outputs={"x": position[0], "y": position[1]},
        integrals={"time_taut": 1},
        events=pk.Event(name="slack", when=T < 0, go_to="flying"),
    )
    caught = {theta: sp.atan2(x, -y), omega: (x * vy - y * v) / L**2}
    flying = pk.System(
        equations=[a, ay + g],
        coordinates=[x, y],
        parameters=[g, L],
        events=pk.Event(name="jerk", when=x**2 + y**2 > L**2, then=caught, go_to="taut"),
    )
    return pk.Phases(taut=taut, flying=flying)


def test_a_string_goes_slack_at_120_degrees_and_catches_its_bob_at_the_bottom(string):
    run = string.simulate(g=9.8, L=2, theta_dot=np.sqrt(3.5 * 9.8 / 2), duration=4)
    slack, jerk = run.events
    assert np.degrees(slack.before.theta) == approx(120)
    assert (jerk.before.x, jerk.before.y) == approx((0, -2), abs=1e-6)
    flying = run.during("flying")
    assert (flying == ((run.t >= slack.t) & (run.t < jerk.t))).all()
    assert np.isnan(run.T[flying]).all() and run.T[~flying].min() > -1e-8
    assert np.hypot(np.diff(run.x), np.diff(run.y)).max() < 0.4
    assert run.time_taut[-1] == approx(4 - (jerk.t - slack.t))
    assert_allclose(run.time_taut[flying], slack.t)
    assert run.peak("T").value == approx(4.5 * 9.8) and run.trusted_until == 4


def test_a_phase_that_cannot_hold_at_the_start_is_left_at_once(string):
    run = string.simulate(g=10, L=1, theta=2.5, duration=0.3)
    assert times_of(run) == [0] and run.y[-1] == approx(-np.cos(2.5) - 0.45)


@pytest.fixture(scope="module")
def belt():
    """A block on a spring, on a belt that moves at speed e."""
    static, kinetic = sp.symbols("static kinetic")
    shared = {"coordinates": [x], "parameters": [k, e, static, kinetic]}
    sliding = pk.System(
        equations=[a + k * x + kinetic * sp.sign(v - e)],
        events=pk.Event(name="grip", when=sp.Eq(v, e), go_to="stuck"),
        **shared,
    )
    stuck = pk.System(
        equations=[a + k * x - T],
        unknowns=[T],
        constraints=[v - e],
        events=pk.Event(name="slip", when=sp.Abs(T) > static, go_to="sliding"),
        **shared,
    )
    return pk.Phases(sliding=sliding, stuck=stuck)


def test_stick_slip_has_the_period_of_its_closed_form(belt):
    run = belt.simulate(k=100, e=0.1, static=3, kinetic=2, x_dot=0.1, duration=3)
    period = 0.2 + (2 * np.pi - 2 * np.arctan(1)) / 10
    assert times_of(run, "slip") == approx(0.3 + period * np.arange(5))


def test_equal_static_and_kinetic_friction_slip_once_and_for_all(belt):
    run = belt.simulate(k=100, e=0.1, static=2, kinetic=2, x_dot=0.1, duration=3)
    assert run.at(2.9).x == approx(0.02 + 0.01 * np.sin(27), abs=1e-7)


@pytest.mark.parametrize(
    ("start", "end"), [(0.029, 0.029), (0.031, 0.009), (0.21, -0.01), (0.23, -0.01)]
)
def test_a_block_stays_where_static_friction_can_hold_it(belt, start, end):
    run = belt.simulate(k=100, e=0, static=2.95, kinetic=2, x=start, duration=5)
    assert run.x[-1] == approx(end) and np.ptp(run.x[run.t > 2]) == 0 and run.at(5).during("stuck")


def test_a_phase_is_not_entered_with_its_constraint_broken():
    falling = single(-10, events=pk.Event(name="land", when=x < 0, go_to="lying"))
    lying = single(T - 10, unknowns=[T], constraints=[x])
    with pytest.raises(pk.SolverError, match=r"t = 1 s.*'land'.*changing at -10") as caught:
        pk.Phases(falling=falling, lying=lying).simulate(x=5)
    assert caught.value.partial.at(0.5).x == approx(3.75)


def test_events_that_never_let_time_pass_are_stopped():
    events = [pk.Event(when=x > 1, then={x: -2}), pk.Event(when=x < -1, then={x: 2})]
    with pytest.raises(pk.SolverError, match="setting each other off"):
        single(0, events=events).simulate(x_dot=1)


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({"when": x}, "must be a condition"),
        ({"when": x == 0}, "must be a condition.*got False"),
        ({"when": x < 0, "then": {a: 0}}, "only x, x_dot can be set"),
        ({"when": x < 0, "then": {k: 0}}, "must be a state"),
        ({"when": x < 0, "then": [v]}, "then must say what changes"),
        ({"when": x < 0, "go_to": "air"}, "no such phase"),
        ({"when": x < 0, "go_to": "air", "stop": True}, "does not stop"),
    ],
)
def test_a_faulty_event_is_told_its_fault(event, message):
    with pytest.raises(ValueError, match=message):
        single(-x, events=[pk.Event(**event)]).simulate()


def test_a_phase_must_be_given_all_of_its_state():
    other = pk.System(equations=[ay], coordinates=[y])
    with pytest.raises(ValueError, match=r"needs y\. Give it a value under then"):
        pk.Phases(a=single(-x, events=pk.Event(when=x < 0, go_to="b")), b=other)


def test_a_ratchet_holds_until_it_is_pushed_forwards_again():
    run = single(sp.cos(t), events=pk.Event(when=v < 0, then={v: 0})).simulate(duration=7)
    assert run.at([1, 4, 7]).x_dot == approx([np.sin(1), 0, 1 + np.sin(7)], abs=1e-8)
    assert run.at([3.2, 4.7]).x == approx([2, 2], abs=1e-8)


def test_a_state_that_an_event_caps_stays_capped_until_it_falls():
    cap = pk.Event(when=x > 0.5, then={x: 0.5})
    run = pk.System(equations=[v - sp.cos(t)], states=[x], events=cap).simulate(duration=4)
    assert run.at([1, 1.5, 4]).x == approx([0.5, 0.5, np.sin(4) - 0.5])


def test_a_body_passes_an_event_that_only_slows_it():
    brake = pk.Event(when=x > 1, then={x: 1, v: v / 2})
    assert single(0, events=brake).simulate(x_dot=1, duration=3).x[-1] == approx(2)


def test_a_puck_slides_straight_to_rest_under_friction_in_a_plane():
    speed = sp.sqrt(v**2 + vy**2)
    puck = pk.System(
        equations=[a + 2 * v / speed, ay + 2 * vy / speed],
        coordinates=[x, y],
        events=pk.Event(when=speed < 1e-6, stop=True),
    )
    run = puck.simulate(x_dot=3, y_dot=4)
    assert (run.t[-1], run.x[-1], run.y[-1]) == approx((2.5, 3.75, 5))
