"""Lesson 02: its contact law, its sliders, and every number and claim in its prose."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import trapezoid

import pendulum_kit as pk
from pendulum_kit.display.packing import pack_scene
from pendulum_kit.lessons import bouncing_ball as kit
from pendulum_kit.lessons.bouncing_ball import practice
from tests.lessons.editing import marks
from tests.lessons.pictures import picture_under
from tests.lessons.reading import notes, positions, scene_of
from tests.lessons.running import Lesson, lesson

CASES = json.loads((Path(__file__).parents[1] / "data/cases.json").read_text(encoding="utf-8"))
OPENING, CLOSE_UP, SIDE, OBLIQUE, SOLVER, MINE = range(6)
DEFAULTS = {name: slider.value for name, slider in kit.sliders.items()}


@pytest.fixture(scope="module")
def names():
    return lesson("02").names


def scene(which, run=None, **changes):
    return scene_of((run or lesson("02")).explorers[which], **changes)


def curves(picture, title):
    return {"x": picture.plots[title].x, **picture.plots[title].series}


def throw(sideways=0, upwards=0, **changes):
    """Return the page's ball and its run, with a further force along each axis."""
    names = lesson("02").names
    pairs = [(names["sideways"], sideways), (names["newton"], upwards)]
    equations = [sp.Eq(equation.lhs, equation.rhs + force) for equation, force in pairs]
    return names["throw"](equations, names["law"], **DEFAULTS | changes)


def figure(picture, words):
    """Return the number that follows these words in a picture's notes."""
    return float(re.search(rf"{words} ([\d.]+)", notes(picture))[1])


def landing(speed=4.2, **changes):
    return throw(gap=0, speed=speed, angle=-np.pi / 2, **changes)[1].contacts[0]


def share_lost(picture, speed):
    power = curves(picture, "Lost power")
    return trapezoid(power["Lost power"], power["x"]) / (speed**2 / 2)


@pytest.mark.parametrize("case", CASES["ball"], ids=lambda case: case["name"])
@pytest.mark.parametrize("wind", [0, 1], ids=["parabola", "system"])
def test_derived_law_meets_the_reference_values(names, case, wind):
    inputs = case["inputs"]
    floor = kit.Floor(names["law"], **{key: inputs[key] for key in "cdn"})
    equations = [sp.Eq(names["sideways"].lhs, wind), names["newton"]]
    ball = kit.Ball(equations, floor=floor, **{key: inputs[key] for key in ("m", "radius", "g")})
    run = ball.simulate(height=inputs["h0"], velocity=inputs["v0"], duration=case["times"][-1])
    assert run.at(case["times"]).height == approx(case["height"], abs=1e-5)
    first = run.contacts[0]
    hardest = run.peak("force", start=first.start, end=first.start + (first.duration or 0.1))
    assert hardest.value == approx(case["peak_force"], rel=1e-3)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.floats(-0.1, 0.1), st.floats(-20, 20), st.floats(0, 1000), st.floats(1, 2))
def test_derived_floor_is_the_kits_and_never_pulls_or_adds_energy(names, p, rate, d, n):
    floor = kit.Floor(names["law"], c=1e5, d=d, n=n)
    push, spring = floor.force(p, rate), floor.force(p, 0)
    assert push == approx(pk.ElastoGap(c=1e5, d=d, n=n).force(p, rate))
    assert 0 <= push <= 2 * spring and (push - spring) * rate >= 0


def test_closing_checks_agree(names):
    assert names["direct"].y[-1] == approx(names["drop"].at(2).height, abs=1e-7)
    assert names["undamped"].contacts[0].duration == approx(names["exact"], abs=1e-9)
    published = names["published"]
    assert names["rattle"].at(list(published)).s == approx(list(published.values()), abs=1e-4)


def test_flight_formulas_are_the_solvers_flight(names):
    _, run = throw(speed=3, angle=0.6)
    values = {names[k]: v for k, v in {"y0": 1, "v0": 3, "alpha": 0.6, "g": 9.8, "t": 0.4}.items()}
    assert run.at(0.4).height == approx(float(names["y_flight"].subs(values)))
    assert run.x == approx(3 * np.cos(0.6) * run.t)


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


@pytest.mark.parametrize(("ball", "force"), [("springy", 0), ("sticky", 210)])
def test_a_close_up_reads_the_force_at_the_instant_of_landing(names, ball, force):
    scene = kit.slow_motion(names[ball], 4.2)
    assert [np.interp(0, scene.t, scene.readouts[name]) for name in "pF"] == [0, force]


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
    t, v, a = picture.plots["Height y"].x, picture.readouts["v"], picture.readouts["a"]
    top = np.where((t > 0.5) & (t < 1), np.abs(v), np.inf).argmin()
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
    (_, run), (plane, sphere) = throw(), scene(OBLIQUE).encode()["shapes"]
    assert sphere["position"] == approx(np.column_stack([run.x, run.height, 0 * run.t]))
    assert [*sphere["size"][0, :3], sphere["offset"][0]] == approx([0.2, 0.2, 0.2, -0.1])
    (left, middle, _), (length, thickness, *_) = plane["position"], plane["size"]
    assert middle + thickness / 2 == 0 and left < run.x.min() and left + length > run.x.max()


def test_the_opening_is_the_ball_that_the_page_derives():
    opening, derived = (curves(scene(which), "Height y") for which in (OPENING, SIDE))
    assert opening["Height y"] == approx(derived["Height y"])


def test_an_edited_position_moves_the_ball_and_a_bounce_leaves_its_forward_velocity(names):
    arrow = 'scene.vector((x, y), (x.diff(t), y.diff(t)), unit="m/s", color="green")'
    picture = scene(SIDE, Lesson("02", {"scene.ball((x, y),": f"{arrow}; scene.ball((x, 2 * y),"}))
    assert marks(picture, "disc")[0]["at"][1] == approx(2 * throw()[1].height)
    forward, upward = marks(picture, "arrow")[0]["shift"]
    assert np.ptp(forward) == 0 and upward / forward == approx(picture.readouts["v"] / 0.7)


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
    """The lesson on the Moon, in a head wind and with drag, and with a rival floor as a copy."""
    newton = "\nnewton = sp.Eq(m * y.diff(t, 2), F - m * g"
    sideways = "\nsideways = sp.Eq(m * x.diff(t, 2), "
    changes = {
        newton: newton + " / 6 - 0.5 * y.diff(t)",
        sideways + "0": sideways + "-0.5 * (x.diff(t) + 2)",
        "my_law = law": "my_law = sp.Max(c * p * (1 + 0.1 * pdot), 0)",
    }
    return Lesson("02", changes)


def test_an_edit_to_newton_changes_the_flight_in_both_views(edited):
    for which in (SIDE, OBLIQUE):
        plot = curves(scene(which, edited), "Height y")
        t, height = plot["x"][plot["x"] < 1], plot["Height y"][plot["x"] < 1]
        assert height == approx(1 - 9.8 / 3 * (t - 2 * (1 - np.exp(-t / 2))), abs=1e-7)
    x = scene(OBLIQUE, edited).encode()["curves"][0]["points"][-1, 0]
    assert x == approx(2.7 * 2 * (1 - np.exp(-1.5)) - 2 * 3) and round(x, 1) == -1.8


def test_the_energies_the_readouts_and_the_notes_follow_an_edit_to_newton(edited):
    picture = scene(SIDE, edited)
    energies, height = curves(picture, "Vertical energy"), curves(picture, "Height y")["Height y"]
    assert energies["gravity"] == approx(9.8 / 6 * height)
    assert np.ptp(energies["sum"]) < 1e-7 and energies["other forces"][-1] > 0.5
    flying = height > 0.1001
    assert picture.readouts["a"][flying] == approx(-9.8 / 6 - 0.5 * picture.readouts["v"][flying])
    assert figure(picture, "gap of") == approx(height[energies["x"] > 1.3].max() - 0.1, rel=5e-3)
    close_up = scene(CLOSE_UP, edited)
    assert figure(close_up, "N,") == approx(figure(close_up, "peaks at") / (9.8 / 6), rel=5e-3)


def test_a_lighter_weight_is_a_weaker_gravity(names):
    ball, run = throw(upwards=names["m"] * names["g"] / 2)
    assert ball.weight == approx(4.9)
    assert kit.animation(ball, run, run.x).notes == scene(SIDE, g=4.9).notes


def test_newtons_law_may_be_arranged_in_any_way(names):
    newton, m = names["newton"], names["m"]
    for equation in (newton.reversed, sp.Eq(newton.lhs / m, newton.rhs / m)):
        ball, run = names["throw"](
            [names["sideways"], equation], names["law"], **DEFAULTS | {"m": 2}
        )
        assert kit.animation(ball, run, run.x).notes == scene(SIDE, m=2).notes


@pytest.mark.parametrize("lift", [9.8, 20])
def test_a_ball_that_is_held_up_is_said_to_be_in_the_air(lift):
    ball, run = throw(upwards=lift)
    assert "still in the air" in notes(kit.animation(ball, run, run.x))
    assert ball.weight == 9.8


def test_a_symbol_with_no_value_in_newton_is_named(names):
    with pytest.raises(ValueError, match="No value was given for k"):
        throw(upwards=-sp.Symbol("k") * names["y"].diff(names["t"]))


def test_an_edit_to_the_law_changes_every_slider_of_ours():
    softer = Lesson("02", {"S = c * p**n": "S = c * p**n / 4"})
    for which in (CLOSE_UP, SIDE, OBLIQUE):
        assert figure(scene(which, softer), "lasts") > 1.9 * figure(scene(which), "lasts")


def test_the_rival_floor_takes_a_larger_share_from_a_higher_drop_and_ours_does_not(edited):
    def shares(run):
        return [figure(scene(MINE, run, gap=gap), "gap of") / gap for gap in (1, 4)]

    ours, theirs = shares(None), shares(edited)
    assert ours[1] == approx(ours[0], abs=0.01) and theirs[1] < theirs[0] - 0.1
    assert edited.names["law"] == lesson("02").names["law"]


def test_formula_with_a_stray_symbol_says_how_to_give_it_a_value(names):
    with pytest.raises(ValueError, match=r"No value was given for k.*k=1"):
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
    assert pack_scene(picture_under(feedback).encode())[0]


def holds_its_energy_and_its_notes(setting, **forces):
    try:
        ball, run = throw(**forces, **setting | {"angle": np.radians(setting["angle"])})
    except pk.SolverError as error:
        assert "bounces or vibrates too often" in str(error) and "duration" not in str(error)
        return
    picture = kit.animation(ball, run, run.x)
    total = curves(picture, "Vertical energy")["sum"]
    assert np.ptp(total) <= 1e-6 * total[0]
    assert pack_scene(kit.animation_3d(ball, run, run.x).encode())[0]
    assert ("below the surface" in notes(picture)) == (run.height.min() < 0)
    if "gap of" in notes(picture):
        first = run.contacts[0]
        speed = run.at(first.start + first.duration).velocity
        assert figure(picture, "gap of") == approx(speed**2 / (2 * ball.g), rel=6e-3, abs=1e-9)
    return run


@settings(max_examples=20)
@given(positions(kit.sliders))
def test_any_throw_keeps_its_energy_and_true_notes_or_reaches_the_limit_of_work(setting):
    holds_its_energy_and_its_notes(setting)


@settings(max_examples=4, phases=[Phase.generate])
@given(positions(kit.sliders))
def test_a_side_wind_leaves_the_bounces_of_any_throw_alone(setting):
    windy, calm = (holds_its_energy_and_its_notes(setting, sideways=wind) for wind in (1, 0))
    if windy and calm:
        assert windy.height == approx(calm.at(windy.t).height, abs=1e-5)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(positions(kit.contact_sliders))
def test_any_close_up_starts_in_flight_and_shows_its_contact(setting):
    picture = scene(CLOSE_UP, **setting)
    force = curves(picture, "Force")
    assert force["F"][0] == 0 and np.count_nonzero(force["F"]) > 15
    assert curves(picture, "Lost power")["Lost power"].min() >= 0
    assert setting["d"] > 0 or "loses 0%" in notes(picture)
    assert figure(picture, "peaks at") == approx(force["F"].max(), rel=5e-3)
