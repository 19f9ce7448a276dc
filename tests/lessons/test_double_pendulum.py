import json
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from scipy.integrate import cumulative_trapezoid
from scipy.signal import argrelmin

from pendulum_kit.display.packing import pack_scene
from tests.lessons.running import Lesson, lesson

CASES = json.loads((Path(__file__).parents[1] / "data/cases.json").read_text(encoding="utf-8"))
DRAG = {
    "-T2 * sp.sin(theta2))\nbob2_y": "-T2 * sp.sin(theta2) - 0.3 * vx2)\nbob2_y",
    "T2 * sp.cos(theta2) - m2 * g)": "T2 * sp.cos(theta2) - m2 * g - 0.3 * vy2)",
}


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
    cleared = (names["remaining"] * sp.sin(theta1 - theta2)).expand()
    mass = cleared.jacobian([theta1.diff(t, 2), theta2.diff(t, 2)])
    assert mass.subs(theta2, theta1).det().simplify() == 0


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


def test_drag_added_to_the_free_body_equations_slows_the_pendulum_under_the_sliders():
    edited = Lesson("01", DRAG)
    lost = [run.explorers[0].scene._plots[2]._series[0]["y"][-1] for run in (lesson("01"), edited)]
    assert abs(lost[0]) < 1e-7 and lost[1] < -5

    motion = edited.names["motion"]
    v1, v2 = motion.omega1, 1.5 * motion.omega2
    speed_squared = v1**2 + v2**2 + 2 * v1 * v2 * np.cos(motion.theta1 - motion.theta2)
    assert lost[1] == pytest.approx(cumulative_trapezoid(-0.3 * speed_squared, motion.t)[-1], 1e-3)


def test_wrong_model_is_shown_gaining_or_losing_energy():
    feedback = lesson("01").check("across", "force_across = -m1 * g * sp.sin(theta1)")
    scene = feedback._ghost()
    real, yours = (each._plots[1]._series[0]["y"] for each in (scene, scene._ghosts[0][0]))
    assert np.ptp(real) < 1e-6 and np.ptp(yours) > 1


def test_model_that_blows_up_is_shown_until_then():
    scene = (
        lesson("01").check("across", "force_across = m1 * L1 * (1 + theta1.diff(t) ** 2)")._ghost()
    )
    assert scene._ghosts[0][0]._t[-1] == pytest.approx(np.pi / 2, abs=0.05)
    assert "was stopped" in scene._notes[0]


def test_one_slider_change_is_a_small_message():
    assert len(pack_scene(lesson("01").explorers[0].scene._encode())[0]) < 100_000
