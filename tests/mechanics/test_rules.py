"""One kind of case for each of the rules in docs/models.md. Each right value is a closed form."""

import random

import numpy as np
import pytest
import sympy as sp
from pytest import approx

import pendulum_kit as pk
from tests.mechanics.symbols import L, a, ay, e, k, single, t, v, vy, x, y

z, F = sp.Function("z")(t), sp.Function("F")
pull = t + k  # on a block that static friction holds up to 5 N, and kinetic friction drags by 3 N
STATIC_LAWS = {
    "three cases": sp.Piecewise((-3, v > 0), (3, v < 0), (-sp.Max(-5, sp.Min(pull, 5)), True)),
    "two coefficients": -sp.Piecewise((5, sp.Eq(v, 0)), (3, True)) * sp.sign(v),
    "a test of the limit": sp.Piecewise(
        (-3 * sp.sign(v), sp.Ne(v, 0)), (-pull, abs(pull) <= 5), (-3 * sp.sign(pull), True)
    ),
}
KINETIC_LAWS = [
    -5 * sp.sign(v),
    -5 * v / abs(v),
    5 - 10 * sp.Heaviside(v),
    sp.Piecewise((-5, v > 0), (5, True)),
    sp.Piecewise((-5, v > 0), (5, v < 0), (0, True)),
]


def bounce(when, rate=v, restitution=0.7):
    return pk.Event(when=when, then={rate: -restitution * rate})


def test_all_events_of_one_instant_fire():
    box = pk.System([a, ay], events=[bounce(sp.Eq(x, 1), v, 1), bounce(sp.Eq(y, 1), vy, 1)])
    end = box.simulate(x_dot=1, y_dot=1, duration=2).at(2)
    assert (end.x, end.y) == approx((0, 0), abs=1e-9)


@pytest.mark.parametrize("meet", [sp.Eq, sp.Gt, sp.Ge])
def test_newtons_cradle_hands_the_swing_to_its_last_ball(meet):
    swaps = [
        pk.Event(when=meet(p, q), then={p.diff(t): q.diff(t), q.diff(t): p.diff(t)})
        for p, q in ((y, z), (x, y))
    ]
    cradle = pk.System([q.diff(t, 2) + q for q in (x, y, z)], events=swaps)
    run = cradle.simulate(x=-1, duration=7).at([3, 6])
    assert [*run.x, *run.y, *run.z] == approx([0, -np.cos(6), 0, 0, -np.cos(3), 0], abs=1e-8)


def test_an_equality_that_is_only_touched_fires_once_each_time():
    run = single(0, events=pk.Event(when=sp.Eq(sp.cos(x), -1))).simulate(x_dot=np.pi, duration=6)
    assert [event.t for event in run.events] == approx([1, 3, 5], abs=1e-6)


def test_a_molecule_and_a_planet_have_their_crossings():
    bond = pk.System(1.6e-27 * a + 500 * x, events=pk.Event(when=sp.Eq(x, 0)))
    assert len(bond.simulate(x=1e-11, duration=1.146e-13).events) == 20
    gravity, r = 1.327e20 / (x**2 + y**2) ** 1.5, 1.496e11
    earth = pk.System([a + gravity * x, ay + gravity * y], events=pk.Event(when=y < 0))
    year = earth.simulate(x=r, y_dot=(1.327e20 / r) ** 0.5, duration=3.2e7, work_limit=3000)
    assert year.events[0].t == approx(np.pi * (r**3 / 1.327e20) ** 0.5) and len(year.t) < 2000


@pytest.mark.parametrize(("start", "heater"), [(15, 0), (25, 1)])
def test_a_thermostat_acts_on_a_start_outside_its_band(start, heater):
    events = [pk.Event(when=x > 21, then={y: 0}), pk.Event(when=x < 19, then={y: 1})]
    room = pk.System([v - 3 * y + x / 10, vy], events=events).simulate(x=start, y=heater)
    assert room.events[0].t == 0 and room.x[-1] == approx(20, abs=1.001)


def test_a_sampled_controller_acts_at_every_tick_from_the_first():
    tick = pk.Event(when=sp.Eq(sp.Mod(t, L), 0), then={y: -x})
    run = pk.System([v - sp.Max(y, -1), vy], events=tick).simulate(x=1.5, L=0.1, duration=2.05)
    assert [event.t for event in run.events] == approx(np.arange(21) / 10)
    assert run.at(2).x == approx(0.9**15) and run.trusted_until == 2.05


@pytest.mark.parametrize("when", [sp.Eq(x, 0), x <= 0, (x <= 0) & (v <= 0)])
def test_a_body_that_rests_on_its_floor_stays_there(when):
    run = single(-9.8, events=bounce(when), outputs={"a": a}).simulate()
    assert not run.x.any() and not run.a.any()


@pytest.mark.parametrize("when", [x < 0.1, (x < 0.1) & (v < 0)])
def test_a_start_beyond_the_floor_is_refused_by_name_and_value(when):
    with pytest.raises(pk.SolverError, match=r"beyond the wall .* with x = 0\.") as caught:
        single(-9.8, events=bounce(when)).simulate()
    assert caught.value.reason == "start"


def test_a_start_that_could_be_leaving_a_wall_or_hitting_it_is_pointed_out():
    with pytest.warns(UserWarning, match="Write an inequality"):
        single(-9.8, events=bounce(sp.Eq(x, 0))).simulate(x_dot=-1)


@pytest.mark.parametrize("law", STATIC_LAWS)
def test_static_friction_sticks_holds_and_breaks_away(law):
    system = single(pull + STATIC_LAWS[law], outputs={"friction": STATIC_LAWS[law]})
    run = system.simulate(k=0, x_dot=2.5, duration=6)  # It stops at 1 s.
    held = run.at([1.1, 4, 4.9])
    assert not held.x_dot.any() and held.friction == approx(-held.t)
    assert (run.x_dot[-1], run.friction[-1]) == approx((2.5, -3))
    assert system.simulate(k=-7, duration=1).x_dot[-1] == approx(-3.5)


@pytest.mark.parametrize("friction", KINETIC_LAWS)
def test_every_formula_sees_a_stuck_block_as_stuck(friction):
    system = single(
        t + friction,
        outputs={"size": abs(friction), "still": sp.Piecewise((1, sp.Eq(v, 0)), (0, True))},
        integrals={
            "moving": sp.Piecewise((1, v > 0), (0, True)),
            "effort": (friction + t + 1) ** 2,
        },
        events=[pk.Event(when=-friction > 3), pk.Event(when=a > 0)],
    )
    run = system.simulate(duration=6)
    held = run.at(2)
    assert (held.size, held.still, held.effort, run.moving[-1]) == approx((2, 1, 2, 1))
    assert [event.t for event in run.events] == approx([3, 5])


def test_samples_peaks_and_integrals_follow_a_weak_hum():
    hum = 1e-7 * sp.sin(120 * sp.pi * t)
    run = single(-x, outputs={"hum": x * hum}, integrals={"heat": hum**2}).simulate(x=1, duration=1)
    assert run.hum.max() == approx(1e-7, rel=0.02, abs=0)
    assert run.peak("hum").value == approx(1e-7, rel=1e-4, abs=0)
    assert run.heat[-1] == approx(5e-15, rel=1e-4, abs=0)


def test_the_samples_show_2_khz_or_say_that_they_cannot():
    run = single(-((4000 * np.pi) ** 2) * x).simulate(x=1, duration=0.2, tolerance=1e-6)
    assert np.count_nonzero(np.diff(np.sign(run.x))) == 800
    with pytest.warns(UserWarning, match="too fast"):
        single(0, outputs={"radio": sp.sin(1e7 * t)}).simulate()


def test_a_python_function_with_a_memory_or_noise_is_refused():
    seen = []
    for function in (lambda place: seen.append(place) or sum(seen), lambda _: random.random()):
        with pytest.raises(ValueError, match=r"F gave .* memory or noise"):
            single(1 - F(x), functions={F: function}).simulate(duration=0.1, work_limit=500)


@pytest.mark.parametrize(
    ("force", "advice"), [(sp.Integral(x, (t, 0, t)), "add a state"), (x.subs(t, t - 1), "delay")]
)
def test_a_force_that_needs_the_past_is_refused(force, advice):
    with pytest.raises(ValueError, match=advice):
        single(-force)


@pytest.mark.parametrize(
    ("equations", "events", "reason"),
    [
        ([a - x**3 - 9], [], "blow-up"),
        ([a - sp.sqrt(1 - t)], [], "no-value"),
        ([a + 1e8 * x], [], "work-limit"),
        ([a * x + 1], [], "singular"),
        ([a, ay + 9], [pk.Event(when=y < -1, then={vy: -vy / 2, v: 0.95 * v})], "switching"),
        ([a + sp.sign(v) * (1 + 9 * sp.DiracDelta(t - 1))], [], "switching"),
    ],
)
def test_a_run_that_cannot_be_finished_gives_its_reason(equations, events, reason):
    with pytest.raises(pk.SolverError) as caught:
        pk.System(equations, events=events).simulate(x_dot=2, work_limit=20_000)
    assert caught.value.reason == reason


def test_runs_that_would_not_fit_in_memory_are_refused_at_once():
    with pytest.raises(ValueError, match="GB of memory"):
        single(-e * x).simulate_many(e=np.ones(10_000), duration=120)


def static_if(condition):
    return sp.Piecewise((5, condition), (3, True))


@pytest.mark.parametrize(
    "friction",
    [
        static_if(sp.Eq(vy, v / 0.1)) * sp.sign(v - 0.1 * vy),
        static_if(sp.Eq(vy, 0)) * sp.sign(v),
        static_if(sp.Eq(v, 0)) * (2 * sp.Heaviside(v) - 1),
        static_if(sp.Eq(v, 0)) * sp.Piecewise((1, v > 0), (-1, v < 0), (0, True)),
        static_if(sp.Eq(v, 0)) * sp.Piecewise((1, v > 0), (-1, True)),
    ],
)
def test_a_static_limit_holds_however_its_surface_and_direction_are_spelt(friction):
    system = pk.System([a - t - k + friction, ay - a], outputs={"friction": friction})
    for start in (0, 0.5):  # The second stops at about 0.2 s.
        run = system.simulate(k=0.5, x_dot=start, y_dot=start, duration=5.5)
        assert run.at(4.4).friction == approx(4.9) and run.x_dot[-1] == approx(2.5)
    assert abs(system.simulate(k=4, duration=0.9).x[-1]) < 1e-12


@pytest.mark.parametrize(("start", "threshold"), [(6e23, 1), (1, 1e-12)])
def test_a_threshold_far_below_the_motion_is_found(start, threshold):
    decay = pk.System(v + x, events=pk.Event(when=x < threshold, stop=True))
    assert decay.simulate(x=start, duration=80).t[-1] == approx(np.log(start / threshold))


def test_a_tiny_coordinate_beside_a_large_one_keeps_its_accuracy():
    run = pk.System([a + x, ay + 1e4 * y]).simulate(x=1e3, y=1e-12, duration=1)
    assert run.y[-1] * 1e12 == approx(np.cos(100), rel=1e-4)


@pytest.mark.parametrize("back", [0, -x])
def test_a_floor_that_resets_only_the_position_is_refused(back):
    with pytest.raises(pk.SolverError, match="Set the velocity too"):
        single(-9.8, events=pk.Event(when=x < 0, then={x: back})).simulate(x=1)


@pytest.mark.parametrize("time", [0, t - 0.5])
def test_a_value_at_another_time_is_not_taken_for_the_present_one(time):
    for run in (single(-x).simulate(duration=1), pk.Formulas(y=x)(x=3, t=0)):
        with pytest.raises(ValueError, match="present"):
            run.evaluate(x - x.subs(t, time))


@pytest.mark.parametrize("power", [2, 3, 4])
def test_a_power_of_friction_along_the_velocity_is_that_of_the_holding_force(power):
    friction = -5 * v / abs(v)
    run = single(2 + friction, outputs={"raised": friction**power}).simulate(duration=1)
    assert run.raised[-1] == approx((-2) ** power)


@pytest.mark.parametrize("tolerance", [1e-10, 1e-6, 1e-4])
@pytest.mark.parametrize("width", [1e-5, 1e-8])
def test_a_brief_pulse_is_found_at_any_tolerance(width, tolerance):
    pulse = sp.exp(-(((t - 3.3337) / k) ** 2)) / (k * sp.sqrt(sp.pi))
    assert single(pulse).simulate(k=width, tolerance=tolerance).x_dot[-1] == approx(1, rel=1e-2)


@pytest.mark.parametrize("when", [t - 1, 0])
def test_a_velocity_at_another_time_is_refused_with_the_way_out(when):
    earlier = v.subs(t, when)
    with pytest.raises(ValueError, match=r"present time.*store the value"):
        single(-x - earlier)
    with pytest.raises(ValueError, match="present time"):
        single(-x).simulate(x=1).evaluate(earlier)
    with pytest.raises(ValueError, match="present values"):
        pk.Formulas(force=earlier)


def test_a_tank_that_runs_dry_names_the_form_that_works():
    with pytest.raises(pk.SolverError, match=r"sp\.Max\(h, 0\)"):
        pk.System(sp.Eq(v, -sp.sqrt(x))).simulate(x=1, duration=3)
    run = pk.System(sp.Eq(v, -sp.sqrt(sp.Max(x, 0)))).simulate(x=1, duration=3)
    assert run.x == approx((1 - run.t / 2).clip(0) ** 2, abs=1e-7)


def grip(speed, static=5, kinetic=3):
    return sp.Piecewise((static, sp.Eq(speed, 0)), (kinetic, True)) * sp.sign(speed)


ROPE = sp.Function("rope")(t)
SHARED_LOADS = {  # a pull of 4 t on x, with the limit and the drag of all the contacts together
    "a rope": ([a - 4 * t + ROPE + grip(v), ay - ROPE + grip(vy, 3, 1), y - x], [], 8, 4),
    "one coefficient": (
        [a - 4 * t + ROPE + sp.sign(v), ay - ROPE + 7 * sp.sign(vy), y - x], [], 8, 8
    ),
    "unequal masses": (
        [0.6 * a - 4 * t + ROPE + grip(v, 7.3, 2), 1.4 * ay - ROPE + 0.7 * sp.sign(vy), y - x],
        [], 8, 2.7,
    ),
    "touching boxes": (
        [a - 4 * t + grip(v), ay + grip(vy, 3, 1)],
        [pk.Event(when=x > y, then={v: (v + vy) / 2, vy: (v + vy) / 2})], 8, 4,
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", SHARED_LOADS)
def test_contacts_that_share_a_load_hold_up_to_the_sum_of_their_limits(name):
    equations, events, limit, drag = SHARED_LOADS[name]
    run = pk.System(equations, events=events).simulate(duration=3, work_limit=9000)
    assert run.at(1.999).x == approx(0, abs=1e-9)
    assert run.y_dot[-1] == approx((2 * (3**2 - (limit / 4) ** 2) - drag * (3 - limit / 4)) / 2)


@pytest.mark.parametrize("seed", range(6))
def test_a_loop_of_three_contacts_holds_exactly_when_forces_within_its_limits_exist(seed):
    left, between, right, push = np.random.default_rng(seed).uniform(1, [5, 5, 5, 12])
    link = grip(vy - v, between, between / 2)
    equations = [a - link + grip(v, left, left / 2), ay - push + link + grip(vy, right, right / 2)]
    run = pk.System(equations).simulate(duration=1)
    assert (run.y[-1] == 0) == (push <= right + min(left, between))


def test_a_tank_that_has_run_dry_can_be_filled_again():
    tank = pk.System(sp.Eq(v, sp.Heaviside(t - 3) - sp.sqrt(sp.Max(x, 0))))
    assert tank.simulate(x=1, duration=60).x[-1] == approx(1)


@pytest.mark.parametrize("width", [1e-3, 1e-7])
def test_crowded_rows_of_a_table_are_resolved_without_slowing_the_rest(width):
    table = [0, 1, 1 + width, 1 + 2 * width, 10], [0, 0, 1 / width, 0, 0]
    run = single(F(t), functions={F: table}, outputs={"force": F(t)}).simulate(work_limit=9000)
    assert (run.x_dot[-1], run.peak("force").value * width) == approx((1, 1), rel=1e-4)


@pytest.mark.parametrize("duration", [10, 1e6])
def test_a_low_peak_is_found_beside_a_long_fall(duration):
    assert single(-10).simulate(x_dot=10, duration=duration).peak("x").value == approx(5)


def test_a_python_function_that_returns_nothing_is_reported():
    with pytest.raises(pk.SolverError, match="Python function returns nothing"):
        single(F(t), functions={F: lambda now: 1 if now < 1 else None}).simulate()


def test_a_contact_gives_way_when_its_helper_slips_and_loses_its_grip():
    # The top block's 5 N of static friction would balance the 7 N on the lower one, with the
    # floor's 3 N. But the top block is pulled free, and its 1 N of kinetic friction is too little.
    link = grip(vy - v, 5, 1)
    run = pk.System([a + 7 - link + grip(v, 3, 2), ay - 9 + link]).simulate(duration=1)
    assert (run.x_dot[-1], run.y_dot[-1]) == approx((-4, 8))
