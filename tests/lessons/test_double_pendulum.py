import json
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import trapezoid
from scipy.signal import argrelmin

import pendulum_kit as pk
from pendulum_kit.display.packing import pack_scene
from tests.lessons.editing import marks
from tests.lessons.pendulums import by_momenta, random_bodies, trust_of
from tests.lessons.pictures import ghost_curves, picture_under
from tests.lessons.running import Lesson, lesson

CASES = json.loads((Path(__file__).parents[1] / "data/cases.json").read_text(encoding="utf-8"))
DEFAULTS = {
    "m1": 2,
    "m2": 1,
    "L1": 1,
    "L2": 1.5,
    "g": 9.8,
    "theta1": np.pi / 6,
    "theta2": np.pi / 4,
}
ENERGY = "Energy change, E − E(0)"


@pytest.fixture(scope="module")
def names():
    return lesson("01").names


@pytest.mark.parametrize("case", CASES["pendulum"], ids=lambda case: case["name"])
def test_derived_equations_give_the_reference_motion(names, case):
    motion = names["system"].simulate(duration=case["times"][-1], **case["inputs"])
    at = motion.at(case["times"])
    for field in ("theta1", "theta2"):
        assert getattr(at, field) == pytest.approx(case[field], abs=1e-6)
    for field in ("T1", "T2", "energy"):
        assert getattr(at, field) == pytest.approx(case[field], rel=1e-3)


def test_rods_line_up_seven_times(names):
    motion = names["motion"]
    assert np.count_nonzero(np.diff(np.sign(motion.theta1 - motion.theta2))) == 7


def test_clearing_the_denominator_of_both_rows_is_not_enough(names):
    theta1, theta2, t = names["theta1"], names["theta2"], names["t"]
    accelerations = [theta1.diff(t, 2), theta2.diff(t, 2)]
    in_line = names["multiplied"].jacobian(accelerations).subs(theta2, theta1)
    assert in_line[:, 1] == sp.zeros(2, 1)


def test_components_across_and_along_the_rod_fix_both_accelerations_everywhere(names):
    m1, m2, L1, L2, theta1, theta2, t = map(
        names.get, ["m1", "m2", "L1", "L2", "theta1", "theta2", "t"]
    )
    rows = sp.Matrix([names["equation_across"].lhs, names["equation_along"].lhs])
    determinant = rows.jacobian([theta1.diff(t, 2), theta2.diff(t, 2)]).det()
    assert pk.equivalent(determinant, m2 * L1 * L2 * (m1 + m2 * sp.sin(theta1 - theta2) ** 2))


def test_both_rates_start_to_fall(names):
    rates = names["system"].derivative([np.pi / 6, 0, np.pi / 4, 0], **names["values"])
    assert rates[0] == rates[2] == 0 and rates[1] < 0 and rates[3] < 0


def test_tension_exceeds_weight_at_every_lowest_point(names):
    motion = names["motion"]
    (lowest,) = argrelmin(-np.cos(motion.theta1) - 1.5 * np.cos(motion.theta2))
    assert len(lowest) >= 6 and (motion.T2[lowest] > 9.8).all()


def test_rod_above_the_pivot_pushes(names):
    assert names["high"].T2[0] == pytest.approx(9.8 * np.cos(np.radians(150)))


def test_closing_checks_are_under_a_millionth(names):
    assert names["drift"] < 1e-7 and names["difference"] < 1e-7


def test_exercise_formulas_agree_with_the_derivation(names):
    at_bottom = lesson("01").answer(
        "vertical", "T1_at_bottom = m1 * (g + L1 * w1**2) + m2 * (g + L1 * w1**2 + L2 * w2**2)"
    )
    values = names["values"]
    run = names["system"].simulate(omega1=2, omega2=-3, duration=1, **values)
    numbers = {names[name]: value for name, value in {**values, "w1": 2, "w2": -3}.items()}
    assert run.T1[0] == pytest.approx(float(at_bottom.subs(numbers)))
    newton = names["bob1_x"].rhs * sp.cos(names["theta1"]) + names["bob1_y"].rhs * sp.sin(
        names["theta1"]
    )
    assert names["practice"].across.check(newton)


def energy_change(scene):
    return scene.plots[ENERGY].series[ENERGY]


def dragged(names, b):
    return names["my_swing"](b=b, theta1=np.pi / 6, theta2=np.pi / 4)


@pytest.fixture(scope="module")
def edited():
    """The lesson with its pivot moved, an arrow added, bob 2's weight doubled and a wind."""
    arrow = '    scene.vector((x2, y2), (vx2, vy2), unit="m/s", color="green")\n'
    edits = {
        "x1, y1 = L1 * sp.sin": "x1, y1 = 2 + L1 * sp.sin",
        "    return scene": f"{arrow}    return scene",
        "cos(theta2) - m2 * g)": "cos(theta2) - 2 * m2 * g)",
        "-b * vx2,": "-b * (vx2 - 5),",
    }
    return Lesson("01", edits)


def test_an_edited_position_moves_the_bob_and_an_added_arrow_follows_its_trail(edited):
    scene = edited.explorers[1].scene
    angle = np.radians(scene.plots["Angle"].series["θ₁"])
    assert marks(scene, "disc")[1]["at"][0] == pytest.approx(2 + np.sin(angle))
    velocity = marks(scene, "arrow")[-1]
    moved, shift = np.gradient(velocity["at"], scene.t, axis=1), np.array(velocity["shift"])
    assert np.corrcoef(moved.ravel(), shift.ravel())[0, 1] > 0.999


def test_the_arrows_on_each_bob_add_up_to_its_mass_times_its_acceleration(names):
    scene = lesson("01").explorers[1].scene
    weight1, weight2, rod1, pull, rod2 = (
        np.array(np.broadcast_arrays(*mark["shift"], scene.t)[:2]) for mark in marks(scene, "arrow")
    )
    newtons = -9.8 / weight2[1]
    for n, forces in [(1, weight1 + rod1 + pull), (2, weight2 + rod2)]:
        formula = names[f"m{n}"] * sp.Matrix([names[f"ax{n}"], names[f"ay{n}"]])
        assert newtons * forces == pytest.approx(names["motion"].evaluate(formula), abs=1e-6)


def test_second_pendulum_loses_energy_at_the_rate_of_the_exercise(names):
    run = names["my_system"].simulate(b=0.3, **DEFAULTS)
    v1, v2 = run.theta1_dot, 1.5 * run.theta2_dot
    speed_squared = v1**2 + v2**2 + 2 * v1 * v2 * np.cos(run.theta1 - run.theta2)
    lost = trapezoid(-0.3 * speed_squared, run.t)
    assert energy_change(dragged(names, 0.3))[-1] == pytest.approx(lost, rel=1e-3)


def test_second_pendulum_without_drag_is_the_first_with_the_same_tensions(names):
    run, first = names["my_system"].simulate(b=1e-12, **DEFAULTS).at(7), names["motion"].at(7)
    assert [run.theta2, run.T1, run.T2] == pytest.approx([first.theta2, first.T1, first.T2])


def test_most_drag_does_not_remove_most_energy(names):
    light, medium, heavy = (energy_change(dragged(names, b))[-1] for b in (0.3, 3, 100))
    assert medium < min(light, heavy)


def test_wind_can_add_energy_and_an_edited_force_reaches_the_sliders(edited):
    before, after = (page.explorers[1].scene.plots["Tension"] for page in (lesson("01"), edited))
    assert after.series["T₂"].mean() > 1.8 * before.series["T₂"].mean()
    drift = edited.names["my_system"].simulate(b=3, **DEFAULTS | {"theta1": 0, "theta2": 0})
    assert drift.energy[-1] > drift.energy[0] + 1


def test_greatest_tension_is_the_peak_between_the_samples(names):
    finely = names["motion"].at(np.linspace(0, 10, 100_001)).T1.max()
    assert names["motion"].peak("T1").value == pytest.approx(finely, rel=1e-6)
    assert finely > names["motion"].T1.max() and names["practice"].greatest.check(finely)


def test_tame_run_is_trusted_to_its_end_and_short_rods_for_under_half_of_it(names):
    wild = DEFAULTS | {"L1": 0.1, "L2": 0.1, "theta1": np.radians(150), "theta2": np.radians(150)}
    assert trust_of(names["swing"](**DEFAULTS)) == 10
    scene = names["swing"](**wild)
    assert 1 < trust_of(scene) < 5 and np.abs(energy_change(scene)).max() < 1e-5


@pytest.mark.parametrize("theta2", [np.pi, 0])
def test_upright_start_is_not_trusted_once_rounding_has_toppled_it(names, theta2):
    scene = names["swing"](**DEFAULTS | {"theta1": np.pi, "theta2": theta2})
    angle = scene.plots["Angle"]
    assert trust_of(scene) < 10
    assert angle.series["θ₁"][angle.x <= trust_of(scene)] == pytest.approx(
        180, abs=np.degrees(0.05)
    )


@pytest.mark.parametrize("seed", range(3))
def test_angles_are_right_for_as_long_as_the_player_says(names, seed):
    random = np.random.default_rng(seed)
    values, start = random_bodies(random) | {"g": 25}, random.uniform(2, np.pi, 2)
    scene = names["swing"](theta1=start[0], theta2=start[1], **values)
    angle, until = scene.plots["Angle"], trust_of(scene)
    shown = np.radians([angle.series["θ₁"], angle.series["θ₂"]])[:, angle.x <= until]
    truth = by_momenta(*start, until, values).sol(angle.x[angle.x <= until])[:2]
    assert until > 1 and np.abs(shown - truth).max() < 0.05


def test_opening_says_how_long_it_is_trusted(names):
    assert 5 < trust_of(lesson("01").explorers[0].scene) <= 10


def test_wrong_model_is_shown_gaining_or_losing_energy():
    scene = picture_under(lesson("01").check("across", "force_across = -m1 * g * sp.sin(theta1)"))
    assert np.ptp(energy_change(scene)) < 1e-6 and np.ptp(ghost_curves(scene)[ENERGY]) > 1


def test_model_that_blows_up_is_shown_until_then():
    code = "force_across = m1 * L1 * (1 + theta1.diff(t) ** 2)"
    scene = picture_under(lesson("01").check("across", code))
    assert scene.encode()["ghosts"][0]["t"][-1] == pytest.approx(np.pi / 2, abs=0.05)
    assert "Your motion ends" in scene.notes[0]


def test_the_right_rate_integrates_to_the_energy_that_the_second_pendulum_loses(names):
    scene = picture_under(lesson("01").check("drag", "energy_rate = -b * (vx2**2 + vy2**2)"))
    *_, integral = ghost_curves(scene).values()
    assert integral[-1] == pytest.approx(energy_change(dragged(names, 0.3))[-1])


def test_one_slider_change_is_a_small_message():
    assert len(pack_scene(lesson("01").explorers[1].scene.encode())[0]) < 100_000
