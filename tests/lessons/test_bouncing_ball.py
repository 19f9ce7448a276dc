"""Lesson 02: its contact law, its sliders, and every number and claim in its prose."""

import json
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import trapezoid

import pendulum_kit as pk
from pendulum_kit.display.packing import pack_scene
from pendulum_kit.lessons import bouncing_ball as kit
from pendulum_kit.lessons.bouncing_ball import practice
from tests.lessons.reading import notes, positions
from tests.lessons.running import Lesson, lesson

CASES = json.loads((Path(__file__).parents[1] / "data/cases.json").read_text(encoding="utf-8"))
CLOSE_UP, SIDE, OBLIQUE, SOLVER = range(4)
DEFAULTS = {name: slider.value for name, slider in kit.sliders.items()}


@pytest.fixture(scope="module")
def names():
    return lesson("02").names


def scene(which, run=None, **changes):
    explorer = (run or lesson("02")).explorers[which]
    return explorer._solve(explorer._start | changes)


def curves(picture, title):
    plot = next(plot for plot in picture._encode()["plots"] if plot["title"] == title)
    return {"x": plot["x"], **{series["name"]: series["y"] for series in plot["series"]}}


def throw(**changes):
    return lesson("02").names["throw"](**DEFAULTS | changes)


def landing(speed=4.2, **changes):
    return throw(gap=0, speed=speed, angle=-np.pi / 2, **changes)[1].contacts[0]


def share_lost(picture, speed):
    power = curves(picture, "Lost power")
    return trapezoid(power["Lost power"], power["x"]) / (speed**2 / 2)


@pytest.mark.parametrize("case", CASES["ball"], ids=lambda case: case["name"])
def test_derived_law_meets_the_reference_values(names, case):
    inputs = case["inputs"]
    floor = kit.Floor(names["law"], **{key: inputs[key] for key in "cdn"})
    ball = pk.BouncingBall(m=inputs["m"], radius=inputs["radius"], g=inputs["g"], floor=floor)
    run = ball.simulate(height=inputs["h0"], velocity=inputs["v0"], duration=case["times"][-1])
    assert run.at(case["times"]).height == approx(case["height"], abs=1e-5)
    assert run.contacts[0].peak_force == approx(case["peak_force"], rel=1e-3)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.floats(-0.1, 0.1), st.floats(-20, 20), st.floats(0, 1000), st.floats(1, 2))
def test_derived_floor_is_the_kits_and_never_pulls_or_adds_energy(names, p, rate, d, n):
    floor = kit.Floor(names["law"], c=1e5, d=d, n=n)
    push, spring = floor.force(p, rate), floor.force(p, 0)
    assert push == approx(pk.ElastoGap(c=1e5, d=d, n=n).force(p, rate))
    assert 0 <= push <= 2 * spring and (push - spring) * rate >= 0


def test_closing_checks_agree(names):
    assert names["difference"] < 1e-8
    assert names["undamped"].contacts[0].duration == approx(names["exact"], abs=1e-9)
    published = names["published"]
    assert names["rattle"].at(list(published)).s == approx(list(published.values()), abs=1e-4)


def test_flight_formulas_are_the_solvers_flight(names):
    _, run, x = throw(speed=3, angle=0.6)
    values = {names[k]: v for k, v in {"y0": 1, "v0": 3, "alpha": 0.6, "g": 9.8, "t": 0.4}.items()}
    assert run.at(0.4).height == approx(float(names["y_flight"].subs(values)))
    assert x == approx(3 * np.cos(0.6) * run.t)


def test_shaking_hand_would_have_to_pull_once_it_outruns_gravity(names):
    m, g, A, omega, t = (names[key] for key in ("m", "g", "A", "omega", "t"))
    (force,) = sp.solve(names["shaken"], names["F"])
    assert sp.expand(force.subs(t, sp.pi / 2 / omega) - m * (g - A * omega**2)) == 0


def test_spring_pushes_with_44_weights_for_32_ms_and_loses_nothing(names):
    run = names["springy"].simulate(height=1, duration=1)
    contact = run.contacts[0]
    assert run.at(contact.start).velocity == approx(-4.2)
    assert (round(contact.peak_force / 9.8), round(1000 * contact.duration)) == (44, 32)
    assert "loses 0%" in notes(kit.slow_motion(names["springy"], 4.2))


def test_plain_damper_jumps_by_210_newtons_and_pulls_at_lift_off(names):
    force = curves(kit.slow_motion(names["sticky"], 4.2), "Force")["F"]
    touching = force[force != 0]
    assert touching[0] == approx(210, rel=0.01) and touching[-1] < -50


def test_clipped_force_is_continuous_and_ends_before_the_overlap():
    force = curves(scene(CLOSE_UP, d=50), "Force")
    push, spring = force["F"], force["spring alone"]
    assert np.abs(np.diff(push)).max() < 15 and push.min() == 0
    assert push[spring > 0][1] == approx(2 * spring[spring > 0][1])
    assert not push[spring > 0][-20:].any()


def test_loop_area_and_lost_power_both_give_the_energy_lost(names):
    picture, lost = scene(CLOSE_UP), 1 - names["ratio"] ** 2
    loop = curves(picture, "F against p")
    assert trapezoid(loop["F against p"], loop["x"] / 1000) / 8.82 == approx(lost, rel=1e-3)
    assert share_lost(picture, 4.2) == approx(lost, rel=1e-3)
    assert f"loses {100 * lost:.0f}%" in notes(picture)


def test_hundred_times_stiffer_is_ten_times_shorter_and_harder():
    soft, stiff = landing(), landing(c=1e6)
    assert soft.duration / stiff.duration == approx(10, rel=0.1)
    assert stiff.peak_force / soft.peak_force == approx(10, rel=0.1)


@pytest.mark.parametrize(("n", "percent"), [(1, 1), (1.5, 14)])
def test_faster_ball_has_a_shorter_contact_only_on_a_stiffening_floor(n, percent):
    ratio = landing(8.4, d=0, n=n).duration / landing(d=0, n=n).duration
    assert round(100 * (1 - ratio)) == percent


def test_acceleration_at_the_top_of_a_bounce_is_gravity():
    picture = scene(SIDE)
    v, a = (readout["value"] for readout in picture._readouts)
    top = np.where((picture._t > 0.5) & (picture._t < 1), np.abs(v), np.inf).argmin()
    assert (v[top], a[top]) == approx((0, -9.8))


def test_only_the_upward_part_of_a_throw_delays_the_landing():
    level, faster = throw()[1], throw(speed=1.4)[1]
    raised = throw(speed=1.4, angle=np.pi / 3)[1]
    assert level.contacts[0].start == faster.contacts[0].start < raised.contacts[0].start


def test_heavier_ball_bounces_higher():
    assert "gap of 0.507 m" in notes(scene(SIDE)) and "gap of 0.728 m" in notes(scene(SIDE, m=10))


@pytest.mark.parametrize("which", [CLOSE_UP, SIDE, OBLIQUE])
def test_student_is_told_when_the_centre_passes_below_the_floor(which):
    assert "36 cm below the surface" in notes(scene(which, m=10, c=1000))
    assert "below the surface" not in notes(scene(which))


def test_floor_carries_the_weight_of_a_ball_at_rest():
    assert throw(d=100)[1].force[-1] == approx(9.8)


def test_sphere_in_3d_follows_the_run_over_a_plane_at_zero():
    (_, run, x), (plane, sphere) = throw(), scene(OBLIQUE)._shapes
    corners = sphere.vertices(run.t[100])
    centre = (corners.min(axis=0) + corners.max(axis=0)) / 2
    assert centre == approx([x[100], run.height[100], 0], abs=1e-3)
    low, high = plane.vertices().min(axis=0), plane.vertices().max(axis=0)
    assert high[1] == approx(0) and low[0] < x.min() and high[0] > x.max()


def test_our_ball_lands_11_times_and_the_ideal_one_stops_at_3_005_s(names):
    drop, ideal = names["drop"], names["ideal"]
    assert len(drop.contacts) == 11 and drop.penetration[-1] == approx(9.8 / 1e4)
    assert round(ideal.contacts[-1].start, 3) == 3.005 and len(ideal.contacts) > 30
    assert drop.height[drop.t > 0.5].max() == approx(ideal.height[ideal.t > 0.5].max())
    assert drop.contacts[1].start - ideal.contacts[1].start == approx(drop.contacts[0].duration)
    stop = lesson("02").answer("stop", "stopping_time = practice.stop.expected")
    values = {"e": names["ratio"], "h": 0.9, "g": 9.8}
    formula = stop.subs({symbol: values[symbol.name] for symbol in stop.free_symbols})
    assert float(formula) == approx(ideal.contacts[-1].start)


def test_default_solver_gains_height_where_the_careful_one_returns_to_a_metre():
    heights = curves(scene(SOLVER), "Height y")
    assert heights["solve_ivp"].max() > 1.02
    assert heights["careful"][heights["x"] > 3].max() == approx(1, abs=1e-7)
    assert round(1000 * landing(c=1e8, d=0).duration, 1) == 0.3


@pytest.mark.parametrize("c", [1e3, 1e5, 1e8, 1e9])
def test_tolerance_cures_the_solver_and_a_soft_floor_does_not(c):
    def error(tolerance):
        plot = curves(scene(SOLVER, c=c, tolerance=tolerance), "Error in height")
        return np.abs(plot["Error in height"]).max()

    assert error(1e-3) > 10 and error(1e-7) < 1 and error(1e-10) < 0.01


def value(exercise, **values):
    formula = exercise.expected
    return float(formula.subs({symbol: values[symbol.name] for symbol in formula.free_symbols}))


def test_exercise_formulas_agree_with_simulated_balls():
    ball = pk.BouncingBall(m=2, floor=pk.ElastoGap(c=500, d=0))
    for gap in (0, 0.7):
        depth = ball.simulate(height=0.1 + gap, duration=1).penetration.max()
        assert value(practice.deepest, m=2, g=9.8, c=500, h=gap) == approx(depth, rel=1e-3)
    run = throw(n=1.5)[1]
    energy = value(practice.stored, c=1e4, n=1.5, p=run.penetration.max())
    assert energy == approx(run.elastic.max())
    assert (value(practice.catch, m=2, g=9.8, u=3, D=0.5) - 2 * 9.8) * 0.5 == approx(2 * 3**2 / 2)
    assert "gap of 0.45 m" in notes(scene(SIDE, d=practice.half.expected))


@pytest.fixture(scope="module")
def edited():
    changes = {"clip(d * pdot, -S, S)": "sp.Max(S * d / 200 * pdot, -S)"}
    return Lesson("02", changes | {"position(0, 0,": "position(-0.2, 0,"})


@pytest.mark.parametrize(
    ("which", "plot", "name"),
    [(CLOSE_UP, "Force", "F"), (SIDE, "Height y", "Height y"), (OBLIQUE, "Height y", "Height y")],
)
def test_sliders_run_the_law_in_the_cells(edited, which, plot, name):
    before, after = curves(scene(which), plot), curves(scene(which, edited), plot)
    change = np.interp(before["x"], after["x"], after[name]) - before[name]
    assert np.abs(change).max() > 0.01 * before[name].max()


def test_sliders_run_the_horizontal_motion_in_the_cells(edited):
    assert scene(OBLIQUE, edited)._curves[0]["points"][-1, 0] == approx(0.7 * 3 - 0.2 * 3**2 / 2)


def test_only_the_rival_floor_takes_a_larger_share_from_a_faster_ball(edited):
    def shares(run):
        return [share_lost(scene(CLOSE_UP, run, speed=speed), speed) for speed in (4, 8)]

    ours, theirs = shares(None), shares(edited)
    assert ours[1] == approx(ours[0], abs=0.01) and theirs[1] > theirs[0] + 0.1


def test_formula_with_a_stray_symbol_says_how_to_give_it_a_value(names):
    with pytest.raises(ValueError, match=r"holds k, with no value.*k=1"):
        kit.Floor(sp.Symbol("k") * names["p"], c=1)


@pytest.mark.parametrize(
    ("exercise", "code"),
    [
        ("catch", "catching_force = 0"),
        ("catch", "catching_force = F * t"),
        ("deepest", "greatest_depth = sp.sqrt(-h)"),
        ("stored", "stored_energy = 3"),
        ("stored", "stored_energy = c * p * pdot"),
        ("half", "half_damping = -5"),
        ("stop", "stopping_time = -h / (4 * e - 3)"),
        ("rival", "def hunt_crossley(p, pdot, c, k): return -c * p"),
        ("rival", "def hunt_crossley(p, pdot, c, k): return c * p - 1e3 * pdot**3"),
    ],
)
def test_wild_answer_is_refused_and_its_picture_still_draws(exercise, code):
    feedback = lesson("02").check(exercise, code)
    assert feedback.status == "wrong"
    assert pack_scene(feedback._ghost()._encode())[0]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(positions(kit.sliders))
def test_any_throw_keeps_its_ledger_or_reaches_the_limit_of_work(setting):
    try:
        ball, run, x = throw(**setting | {"angle": np.radians(setting["angle"])})
    except pk.SolverError as error:
        assert "bounces or shivers too often" in str(error)
        return
    total = curves(kit.animation(ball, run, x), "Vertical energy")["sum"]
    assert np.ptp(total) <= 1e-6 * total[0]
    assert pack_scene(kit.animation_3d(ball, run, x)._encode())[0]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(positions(kit.contact_sliders))
def test_any_close_up_starts_in_flight_and_shows_its_contact(setting):
    picture = scene(CLOSE_UP, **setting)
    force = curves(picture, "Force")
    assert force["F"][0] == 0 and np.count_nonzero(force["F"]) > 15
    assert curves(picture, "Lost power")["Lost power"].min() >= 0
    assert setting["d"] > 0 or "loses 0%" in notes(picture)
