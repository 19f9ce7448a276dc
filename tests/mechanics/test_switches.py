"""No kick, wall or pulse is stepped over, and dry friction sticks."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from pytest import approx

import pendulum_kit as pk
from tests.mechanics.symbols import a, ay, k, single, t, v, vy, x, y

pytestmark = pytest.mark.usefixtures("silence")
c, w = sp.symbols("c w")  # a pulse's centre and width


def pulses(s):
    """Shapes of area 1 in `s`."""
    u = (s - c) / w
    return {
        "box": sp.Piecewise((1 / w, (s > c - w / 2) & (s < c + w / 2)), (0, True)),
        "steps": (sp.Heaviside(u + 0.5) - sp.Heaviside(u - 0.5)) / w,
        "signs": (sp.sign(u + 0.5) - sp.sign(u - 0.5)) / (2 * w),
        "window": sp.Piecewise((1 / w, sp.Abs(u) < 0.5), (0, True)),
        "squared window": sp.Piecewise((1 / w, u**2 < 0.25), (0, True)),
        "triangle": sp.Max(0, 1 - sp.Abs(u)) / w,
        "parabola": -sp.Min(0, u**2 - 1) * 0.75 / w,
        "bell": sp.exp(-(u**2)) / (w * sp.sqrt(sp.pi)),
        "power of 2": 2 ** -(u**2) / (w * sp.sqrt(sp.pi / sp.log(2))),
        "logistic": (1 / (1 + sp.exp(-2 * u))).diff(s),
        "sech": sp.sech(u) ** 2 / (2 * w),
        "slope of tanh": sp.tanh(u).diff(s) / 2,
        "two tanh": (sp.tanh(4 * u + 2) - sp.tanh(4 * u - 2)) / (2 * w),
        "flat top": 6 * np.sin(np.pi / 12) / np.pi / (1 + u**12) / w,
        "brackets": sp.SingularityFunction(s, c - w / 2, 0) / w
        - sp.SingularityFunction(s, c + w / 2, 0) / w,
    }


@pytest.mark.parametrize("shape", pulses(t))
def test_a_pulse_of_any_width_at_any_time_gives_its_impulse(shape):
    system = single(pulses(t)[shape], parameters=[c, w])

    @settings(max_examples=3)
    @given(st.floats(0.5, 2.5), st.floats(-6, -1.5))
    def check(centre, exponent):
        run = system.simulate(c=centre, w=10**exponent, duration=3)
        assert (run.x_dot[-1], run.x[-1]) == approx((1, 3 - centre), rel=1e-6)
        assert run.at(centre).x_dot == approx(0.5, rel=1e-4)
        assert (np.diff(run.t) > 0).all() and np.diff(run.t).max() < 1 / 59

    check()


@pytest.mark.parametrize("shape", pulses(x))
def test_a_thin_wall_takes_its_energy_or_throws_the_body_back(shape):
    system = single(-k * pulses(x)[shape], parameters=[c, w, k])

    @settings(max_examples=2)
    @given(st.floats(0.5, 2.5), st.floats(-4, -1.5))
    def check(centre, exponent):
        for barrier, speed in ((14, 6), (50, -8)):
            run = system.simulate(c=centre, w=10**exponent, k=barrier, x_dot=8, duration=1)
            assert run.x_dot[-1] == approx(speed, rel=1e-5)

    check()


@pytest.mark.parametrize("barrier", [(w / (1 - x)) ** 12, (w / (1 - x)) ** k, w**k * (1 - x) ** -k])
def test_a_steep_repulsion_throws_the_body_back(barrier):
    run = single(-barrier.diff(x), parameters=[w, k]).simulate(w=1e-3, k=12, x_dot=8, duration=1)
    assert run.x_dot[-1] == approx(-8)
    assert run.peak("x").value == approx(1 - 1e-3 / 32 ** (1 / 12))


def test_an_exponential_wall_throws_the_body_back():
    run = single(-sp.exp(1e4 * (x - 1))).simulate(x_dot=8, duration=1)
    assert run.x_dot[-1] == approx(-8)


def test_a_sum_of_blows_is_a_force():
    n = sp.Symbol("n", integer=True)
    run = single(sp.Sum(n * sp.DiracDelta(t - n), (n, 1, 3))).simulate(duration=4)
    assert run.x_dot[-1] == approx(6)


@pytest.mark.parametrize("shape", ["box", "signs", "triangle", "bell", "two tanh"])
def test_a_pulse_in_an_output_alone_is_sampled_and_has_its_peak(shape):
    system = single(0, parameters=[c, w], outputs={"pulse": pulses(x)[shape]})
    run = system.simulate(c=1.0041, w=1e-5, x_dot=1, duration=2)
    top = float(pulses(x)[shape].subs({x: 0, c: 0, w: 1e-5}))
    assert run.peak("pulse").value == approx(top, rel=1e-5)
    assert run.pulse.max() > top / 2


@pytest.mark.parametrize(
    ("when", "times"),
    [
        (sp.tan(t) > 1000, np.arctan(1000) + np.array([0, np.pi])),
        (1 / (2 - t) > 1000, [1.999]),
        ((t - 1.001) * (t - 1.002) * (t - 1.003) > 0, [1.001, 1.003]),
        (sp.atan2(y, x) > 3.141, [3.141]),
        (sp.Eq(sp.atan2(y, x), 1), [1]),  # and not where it jumps from π to -π
        (sp.Eq(sp.Mod(t, 2.5), 0), [2.5, 5]),
        (sp.Eq(sp.Mod(1 - t, 2), 0), [1, 3, 5]),
        (sp.Eq(x**2, 0), [np.pi / 2, 3 * np.pi / 2]),
        (sp.Abs(x) <= 0, [np.pi / 2, 3 * np.pi / 2]),
        (sp.Eq(sp.tan(t), 1), [np.pi / 4, 5 * np.pi / 4]),  # nor at a pole
    ],
)
def test_a_condition_is_met_however_briefly_and_never_by_a_mere_jump(when, times):
    circle = pk.System(equations=[a + x, ay + y], coordinates=[x, y], events=pk.Event(when=when))
    run = circle.simulate(x=1, y_dot=1, duration=6)
    assert [event.t for event in run.events] == approx(times)


@pytest.mark.parametrize(
    ("on", "share"),
    [
        (sp.Mod(t, 0.25) < 0.001, 0.004),
        (sp.frac(200 * t) > 0.9, 0.1),
        (sp.Eq(sp.Mod(sp.floor(50 * t), 2), 0), 0.5),
        (sp.sin(2 * sp.pi * 120 * t) > sp.cos(sp.pi / 50), 0.02),
    ],
)
def test_every_pulse_of_a_train_counts(on, share):
    run = single(sp.Piecewise((1, on), (0, True))).simulate(duration=1)
    assert run.x_dot[-1] == approx(share, rel=1e-6)


def test_a_sudden_decay_late_in_a_run_does_not_overflow():
    tail = sp.exp(-(t - 2) / 1e-4) / 1e-4 * sp.Heaviside(t - 2)
    assert single(tail).simulate(duration=3).x_dot[-1] == approx(1)


def test_between_the_samples_a_run_is_as_right_as_at_them():
    wall = sp.Piecewise((-1e6 * (x - 1), (x > 1) & (x < 1.05)), (0, True))
    run = single(wall, outputs={"force": wall}).simulate(x_dot=8, duration=1)
    assert_allclose(run.at(run.t).x_dot, run.x_dot, atol=1e-12)
    times = np.linspace(0.12, 0.135, 301)
    phase = np.clip(1000 * (times - 0.125), 0, np.pi)
    assert_allclose(run.at(times).x_dot, 8 * np.cos(phase), atol=1e-6)
    assert run.peak(lambda r: -r.force) == approx((0.125 + np.pi / 2000, 8000), rel=1e-5)
    assert run.force.min() < -7800  # The samples alone show the contact.


def test_the_derivative_of_a_potential_with_a_corner_is_a_force():
    well = 9.8 * x + 500 * x**2 * sp.Heaviside(-x)
    run = single(-well.diff(x)).simulate(x=1, duration=2)
    assert run.peak(lambda r: -r.x).value == approx((9.8 + np.sqrt(9.8**2 + 19600)) / 1000)


@pytest.mark.parametrize(
    "acceleration",
    [
        (x + sp.Max(0, t - 1)).diff(t, 2),
        (x + (t - 1) * sp.Heaviside(t - 1)).diff(t, 2),
        sp.Derivative(x + sp.Piecewise((0, t < 1), (t - 1, True)), t, 2),
        sp.Derivative(x + sp.Abs(t - 1) / 2, t, 2),
    ],
)
def test_a_jerked_support_leaves_a_free_mass_behind(acceleration):
    run = pk.System(equations=[acceleration], coordinates=[x]).simulate(duration=2)
    assert run.x[-1] == approx(-1)


@pytest.mark.parametrize("when", [0, 0.3])
def test_a_hammer_blow_starts_the_impulse_response_and_does_its_work(when):
    blow = 6 * sp.DiracDelta(2 * (t - when))
    run = single(blow - 4 * x, integrals={"work": blow * v}).simulate(duration=2)
    assert_allclose(run.x, 1.5 * np.sin(2 * (run.t - when).clip(0)), atol=1e-8)
    assert run.work[-1] == approx(4.5)


def test_dry_friction_takes_the_same_from_each_swing_and_then_holds_for_ever():
    friction = -2 * sp.sign(v)
    system = single(
        friction - 100 * x,
        outputs={"friction": friction, "a": a},
        integrals={"heat": -friction * v},
    )
    run = system.simulate(x=0.21, duration=60)
    assert run.at(np.arange(6) * np.pi / 10).x == approx([0.21, -0.17, 0.13, -0.09, 0.05, -0.01])
    stuck = run.t > np.pi / 2 + 1e-6
    assert np.ptp(run.x[stuck]) == 0 and not run.x_dot[stuck].any()
    assert_allclose(run.friction[stuck], -1, rtol=1e-6)
    assert_allclose(run.a[stuck], 0, atol=1e-12)
    assert_allclose(run.heat + 50 * run.x**2 + run.x_dot**2 / 2, 50 * 0.21**2, rtol=1e-8)
    assert run.trusted_until == 60


def test_a_growing_pull_frees_a_block_at_the_limit_of_friction():
    run = single(t - 2 * sp.sign(v)).simulate(duration=3)
    assert_allclose(run.x, (run.t - 2).clip(0) ** 3 / 6, atol=1e-9)


@pytest.mark.parametrize("slope", [0.2, 0.45, 0.5, 0.55, 1])
def test_one_law_can_hold_both_static_and_kinetic_friction(slope):
    pull, normal = 9.8 * np.sin(np.arctan(slope)), 9.8 * np.cos(np.arctan(slope))
    holds = sp.Eq(v, 0) & (sp.Abs(k) <= 0.5 * normal * (1 + 1e-12))
    friction = sp.Piecewise((-k, holds), (-0.3 * normal * sp.sign(v), True))
    run = single(k + friction, parameters=[k]).simulate(k=pull, duration=2)
    assert run.x[-1] == approx(2 * (pull - 0.3 * normal) if slope > 0.5 else 0, abs=1e-7)


def test_stacked_blocks_stick_to_each_other_and_then_to_the_floor():
    between = 1 * sp.sign(vy - v)
    system = pk.System(equations=[a - between + 0.4 * sp.sign(v), ay + between], coordinates=[x, y])
    run = system.simulate(y_dot=1.6, duration=6)
    assert (run.at(1).x_dot, run.at(1).y_dot, run.at(2).y_dot) == approx((0.6, 0.6, 0.4))
    assert (run.x[-1], run.y[-1]) == approx((1.2, 2))
    assert np.ptp(run.x[run.t > 4.001]) < 1e-12


def test_friction_may_depend_on_an_unknown_normal_force():
    N = sp.Symbol("N")
    system = pk.System(
        equations=[a + 0.5 * sp.Abs(N) * sp.sign(v), ay - N + 4 * (1 - t)],
        coordinates=[x, y],
        unknowns=[N],
        constraints=[y],
    )
    run = system.simulate(x_dot=2, duration=3)
    assert run.at([1, 1.5, 2, 3]).x_dot == approx([1, 0.75, 0, 0], abs=1e-8)


def test_a_body_comes_to_rest_against_a_preloaded_stop():
    stop = sp.Piecewise((30 - 10 * v, x < 0), (0, True))
    run = single(stop - 10 - 5 * v).simulate(x=0.01, duration=20, tolerance=1e-6)
    assert abs(run.x[-1]) < 1e-6 and abs(run.x_dot[-1]) < 1e-9


def test_a_power_law_contact_returns_all_its_energy():
    run = single(1e7 * sp.Max(-x, 0) ** 1.5 - 9.8, outputs={"a": a}).simulate(x=1, duration=5)
    assert run.peak("x", start=4).value == approx(1, rel=1e-7)
    assert np.isfinite(run.a).all()


def test_a_floor_written_as_a_formula_bounces_a_ball_as_the_kits_own_does():
    d, n = sp.symbols("d n")
    spring = c * (-x) ** n  # which has no value in flight
    push = sp.Piecewise((spring + sp.Min(sp.Max(-d * v, -spring), spring), x < 0), (0, True))
    system = single(push / k - 9.8, parameters=[c, d, n, k])
    random = np.random.default_rng(1)
    for _ in range(5):
        mass, stiffness, damping = 10 ** random.uniform([-2, 3, -1], [1, 9, 3])
        floor = {"c": stiffness, "d": damping, "n": random.choice([1, 1.05, 1.5, 2])}
        own = pk.BouncingBall(m=mass, floor=pk.ElastoGap(**floor)).simulate(height=3.1, duration=2)
        run = system.simulate(x=3, k=mass, duration=2, **floor)
        assert_allclose(run.x + 0.1, own.at(run.t).height, atol=1e-5, err_msg=f"{mass} {floor}")


F = sp.Function("F")


def test_a_python_function_can_be_a_force():
    system = single(F(t) - x, functions={F: lambda time: 500 * (1 < time < 1.002)})
    assert system.simulate(duration=2).x[-1] == approx(np.sin(0.999), rel=1e-4)
    assert "F(t)" in str(system.first_order)


def test_a_condition_on_a_python_function_finds_a_small_obstacle_in_few_steps():
    hit = pk.Event(when=F(x) < 0, stop=True)
    system = single(0, events=hit, functions={F: lambda place: abs(place - 7) - 1e-4})
    assert system.simulate(x_dot=1, work_limit=3000).t[-1] == approx(7 - 1e-4)


def test_a_python_force_that_an_event_watches_is_found_in_few_steps():
    def wall(place):
        return -1e8 * (place - 7) * (7 < place < 7.001)

    wall.is_watched = True
    system = single(F(x), events=pk.Event(when=x > 7), functions={F: wall})
    assert system.simulate(x_dot=1, work_limit=5000).x[-1] == approx(4 + np.pi * 1e-4)


def test_a_measured_table_can_be_a_force_and_has_a_slope():
    times = np.linspace(0, 3, 301)
    table = {F: (times, np.where(times == times[7], np.nan, times**2))}
    run = single(F(t).diff(t), functions=table, outputs={"F": F(t)}).simulate(duration=3)
    assert (run.x[-1], run.at(1.005).F) == approx((9, 1.005**2), rel=1e-5)
    with pytest.raises(pk.SolverError, match="table for F covers only 0 to 3"):
        single(F(t), functions=table).simulate(duration=4)


@pytest.mark.parametrize("along", [t, x])
def test_a_spike_in_a_table_is_not_stepped_over(along):
    spike = {F: ([0, 1, 1.002, 1.004, 3], [0, 0, 1, 0, 0])}
    run = single(0, functions=spike, integrals={"area": F(along)}).simulate(x_dot=1, duration=2)
    assert run.area[-1] == approx(0.002, rel=1e-4)


@pytest.mark.parametrize("is_force", [0, 1])
def test_a_spike_in_a_table_is_the_peak_of_an_output(is_force):
    times = np.linspace(0, 2, 2001)
    table = {F: (times, 1.0 * (times == times[503]))}
    system = single(is_force * F(t) - x, functions=table, outputs={"push": F(t)})
    assert system.simulate(x=1, duration=1).peak("push") == approx((0.503, 1), abs=1e-5)


@pytest.mark.parametrize("shape", ["bell", "two tanh"])
def test_a_narrow_hill_in_a_condition_is_hit(shape):
    hit = pk.Event(when=pulses(x)[shape] * w > 0.3, stop=True)
    run = single(0, parameters=[c, w], events=hit).simulate(c=5.003, w=1e-3, x_dot=10, duration=1)
    assert run.x[-1] == approx(5.003, abs=2e-3)


@pytest.mark.parametrize("speed", [0.7, 1, 2.3, 5])
@pytest.mark.parametrize("law", [x**3, v**3, v**5])
def test_a_run_that_blows_up_can_be_read_to_its_last_instant(law, speed):
    with pytest.raises(pk.SolverError) as caught:
        single(law + sp.Piecewise((1, t > 0.001), (0, True))).simulate(
            x=0.5, x_dot=speed, duration=5
        )
    run = caught.value.partial
    closing_in = run.at(run.t[-1] * (1 - np.geomspace(1, 1e-15, 200)))
    assert (np.diff(closing_in.x_dot) >= 0).all()
    assert run.peak("x_dot").value == approx(run.x_dot[-1], rel=1e-3)
