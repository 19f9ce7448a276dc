import json
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import trapezoid
from scipy.signal import argrelmin

import pendulum_kit as pk
from pendulum_kit.display.packing import pack_scene
from tests.lessons.pendulums import by_momenta, random_bodies, trust_of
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


def test_edit_to_a_free_body_equation_changes_the_pendulum_under_the_sliders():
    edited = Lesson("01", {"T2 * sp.cos(theta2) - m2 * g)": "T2 * sp.cos(theta2) - 2 * m2 * g)"})
    before, after = (page.explorers[0].scene.plots["Tension"] for page in (lesson("01"), edited))
    assert after.series["T₂"].mean() > 1.8 * before.series["T₂"].mean()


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


def test_wind_can_add_energy_and_leaves_the_rest_of_the_page_alone():
    windy = Lesson("01", {"-b * vx2,": "-b * (vx2 - 5),"})
    assert np.diff(energy_change(windy.explorers[1].scene)).max() > 0.01
    assert windy.printed == lesson("01").printed
    assert windy.check("greatest", 'greatest_tension = motion.peak("T1").value')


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


@pytest.mark.parametrize("seed", range(6))
def test_angles_are_right_for_as_long_as_the_player_says(names, seed):
    random = np.random.default_rng(seed)
    values, start = random_bodies(random) | {"g": 25}, random.uniform(2, np.pi, 2)
    scene = names["swing"](theta1=start[0], theta2=start[1], **values)
    angle, until = scene.plots["Angle"], trust_of(scene)
    shown = np.radians([angle.series["θ₁"], angle.series["θ₂"]])[:, angle.x <= until]
    truth = by_momenta(*start, until, values).sol(angle.x[angle.x <= until])[:2]
    assert until > 1 and np.abs(shown - truth).max() < 0.05


def test_opening_and_ghosts_say_how_long_they_are_trusted(names):
    assert 5 < trust_of(names["lesson"].opening()) <= 15
    assert trust_of(names["practice"].start.check([-20, 1.5, 60, 0])._ghost()) <= 5


def test_wrong_model_is_shown_gaining_or_losing_energy():
    feedback = lesson("01").check("across", "force_across = -m1 * g * sp.sin(theta1)")
    scene = feedback._ghost()
    real, yours = (each.plots["Energy"].series["Energy"] for each in (scene, scene._ghosts[0][0]))
    assert np.ptp(real) < 1e-6 and np.ptp(yours) > 1


def test_model_that_blows_up_is_shown_until_then():
    scene = (
        lesson("01").check("across", "force_across = m1 * L1 * (1 + theta1.diff(t) ** 2)")._ghost()
    )
    assert scene._ghosts[0][0].t[-1] == pytest.approx(np.pi / 2, abs=0.05)
    assert "was stopped" in scene.notes[0]


def test_one_slider_change_is_a_small_message():
    assert len(pack_scene(lesson("01").explorers[0].scene.encode())[0]) < 100_000
