"""Lesson 03: its derivation, its numbers, and what it asks students to try."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import pendulum_kit as pk
from pendulum_kit.display.packing import pack_scene
from tests.lessons.editing import marks
from tests.lessons.pictures import ghost_curves, picture_under
from tests.lessons.reading import curves, notes, positions, scene_of
from tests.lessons.running import Lesson, lesson

CASES = json.loads((Path(__file__).parents[1] / "data/cases.json").read_text(encoding="utf-8"))
OPENING, TURN, ELLIPSE, CARRY = range(4)


def handle(scene):
    return np.array(marks(scene, "handle")[0]["at"])


def shown(player, **values):
    return scene_of(lesson("03").explorers[player], **values)


def derived(**values):
    rest = {"m1": 2, "m2": 1, "g": 9.8, "L1": 1, "L2": 0.8, "omega1": 0, "omega2": 0}
    return lesson("03").names["loaded"](**rest | values)


@pytest.mark.parametrize("case", CASES["arm"], ids=lambda case: case["name"])
def test_derivation_gives_the_reference_values(case):
    pose = derived(**case["inputs"])
    assert pose.tip == approx(np.array(case["tip"]), abs=1e-12)
    assert np.allclose(pose.J, case["J"], rtol=0, atol=1e-12)
    assert pose.determinant == approx(case["det"], abs=1e-12)


def test_the_checks_on_the_page_come_out_as_the_prose_says():
    names, printed = lesson("03").names, lesson("03").printed
    angles = [names["theta1"], names["theta2"]]
    assert names["J"] == names["tip"].jacobian(angles)
    assert sp.expand(names["holding"] - sp.Matrix([names["V"]]).jacobian(angles).T).is_zero_matrix
    assert names["determinant"] == names["L1"] * names["L2"] * sp.sin(names["theta2"])
    errors = np.array(re.findall(r"within (\S+) m", printed), float)
    assert errors[:-1] / errors[1:] == approx([10, 10], rel=0.03)
    assert printed.count("True") == 2


def test_the_sliders_draw_what_the_cells_derived():
    arrow = 'scene.vector(elbow, omega1 * elbow.diff(theta1), unit="m/s")'
    edits = {"tip = elbow + L2 *": "tip = elbow + 2 * L2 *", "[0, m1 * g]": "[0, 9 * m1 * g]"}
    edited = Lesson("03", edits | {"    return scene": f"    {arrow}\n    return scene"})
    for player in (TURN, ELLIPSE, CARRY):
        _, elbow, tip = marks(edited.explorers[player].scene, "line")[-1]["points"]
        assert np.hypot(*np.subtract(tip, np.reshape(elbow, (2, -1)).squeeze())) == approx(1.6)
    assert curves(edited.explorers[CARRY].scene)["τ₁"].max() > 150
    *_, tip, elbow = marks(scene_of(edited.explorers[TURN], omega2=-30), "arrow")
    assert np.array(elbow["shift"]) == approx(np.array(tip["shift"]))


def test_a_wrong_entry_fails_the_finite_difference_test():
    printed = Lesson("03", {"dy_dtheta2 = y.diff(theta2)": "dy_dtheta2 = 0"}).printed
    assert float(re.findall(r"within (\S+) m", printed)[-1]) > 0.1
    assert "J agrees: False" in printed


@pytest.mark.parametrize("player", [OPENING, TURN])
def test_the_columns_times_the_rates_add_up_to_the_motion_of_the_tip(player):
    scene = shown(player)
    shoulder, elbow, total = marks(scene, "arrow")
    assert np.add(shoulder["shift"], elbow["shift"]) == approx(np.array(total["shift"]))
    velocity = np.gradient(total["at"], scene.t, axis=1, edge_order=2)
    scale = np.hypot(*total["shift"]).max() / curves(scene)["Tip speed"].max()
    assert np.array(total["shift"]) / scale == approx(velocity, abs=4e-3)


def test_each_column_is_drawn_as_long_as_the_radius_of_its_circle():
    pose = derived(theta1=0.2, theta2=1.4)
    arrows = marks(lesson("03").names["lesson"].columns(pose), "arrow")
    assert [np.hypot(*mark["shift"]) for mark in arrows] == approx([np.hypot(*pose.tip), 0.8])


def test_steady_rates_give_a_tip_that_is_slowest_folded_and_fastest_straight():
    scene = shown(TURN)
    (path,) = marks(scene, "path")
    speed, distance = curves(scene)["Tip speed"], np.hypot(path["x"], path["y"])
    assert (speed.min(), speed.max()) == approx((0.73, 1.78), abs=0.005)
    assert distance[[speed.argmin(), speed.argmax()]] == approx([0.2, 1.8])


@pytest.mark.parametrize("omega2", [0, -30])
def test_two_elbow_rates_keep_the_speed_constant_while_J_changes(omega2):
    plotted = curves(shown(TURN, omega2=omega2))
    assert np.ptp(plotted["Tip speed"]) < 1e-12
    assert np.ptp(plotted["∂x/∂θ₁"]) > 1


def test_an_elbow_twice_as_fast_backwards_draws_an_ellipse():
    (path,) = marks(shown(TURN, omega2=-60), "path")
    along, across = np.linalg.svd(np.array([path["x"], path["y"]])[:, :-1])[0].T
    points = np.array([path["x"], path["y"]])
    assert np.hypot(along @ points / 1.8, across @ points / 0.2) == approx(1)


@pytest.mark.parametrize("theta2", [0, 180, -180])
def test_straight_and_folded_arms_cannot_move_along_themselves(theta2):
    assert "singular" in shown(ELLIPSE, theta2=theta2).notes[0]
    assert derived(theta1=0, theta2=np.radians(theta2)).J[0] == approx([0, 0])


def test_the_ellipse_has_area_pi_det_J_and_ignores_the_shoulder():
    speed = curves(shown(ELLIPSE, theta2=50))["Tip speed"]
    assert speed.max() * speed.min() == approx(0.8 * np.sin(np.radians(50)), rel=2e-3)
    assert curves(shown(ELLIPSE, theta2=50, theta1=-120))["Tip speed"] == approx(speed)


def test_one_arm_moves_equally_well_in_every_direction():
    speed = curves(shown(ELLIPSE, L2=0.71, theta2=135))["Tip speed"]
    assert speed.min() / speed.max() > 0.99


def test_a_straight_arm_reaches_the_top_speed_of_the_exercise():
    names = lesson("03").names
    top = float(names["practice"].fastest.expected.subs({names["L1"]: 1, names["L2"]: 0.8}))
    assert top == approx(1.97, abs=0.005)
    assert curves(shown(ELLIPSE, theta2=0))["Tip speed"].max() == approx(top, rel=1e-3)


def test_the_mass_at_the_elbow_loads_only_the_shoulder():
    light, heavy = curves(shown(CARRY)), curves(shown(CARRY, m1=4))
    assert len(light) == 4
    assert [name for name in light if not np.allclose(light[name], heavy[name])] == ["τ₁"]


def test_a_level_arm_is_hardest_to_hold_and_a_vertical_link_needs_no_torque():
    theta1, theta2 = np.radians(np.mgrid[-180:180:5, -180:180:5]).reshape(2, -1)
    shoulder, elbow = derived(theta1=theta1, theta2=theta2).holding
    assert shoulder.max() == derived(theta1=0, theta2=0).holding[0] == approx(37.2, abs=0.05)
    assert np.array_equal(np.abs(elbow) < 1e-9, np.abs(np.cos(theta1 + theta2)) < 1e-9)
    assert derived(theta1=np.pi / 2, theta2=0).holding == approx([0, 0], abs=1e-12)


def test_the_right_torques_hold_the_bar_still_and_too_little_lets_it_sag():
    bar = lesson("03").names["practice"].bar

    def height(answer):
        (ghost,) = picture_under(bar.check(answer)).encode()["ghosts"]
        return ghost["marks"][0]["points"][-1][1]

    assert np.ptp(height(bar.expected)) < 1e-6
    sagging = height(bar.expected / 2)
    assert sagging[-1] < sagging[0] - 0.1


@pytest.mark.parametrize("name", ["telescope", "belt", "wrist"])
def test_a_right_answers_arrow_lies_on_the_true_one(name):
    exercise = getattr(lesson("03").names["practice"], name)
    scene = picture_under(exercise.check(exercise.expected))
    (path,), drawn = marks(scene, "path"), ghost_curves(scene)
    for axis in "xy":
        assert drawn[f"v{axis}"] == approx(np.gradient(path[axis], scene.t, edge_order=2), abs=1e-3)


def agrees_with_the_kit(values):
    scene = shown(CARRY, **values)
    arm = pk.TwoLinkArm(**{name: values[name] for name in ("m1", "m2", "L1", "L2")})
    angles = [np.radians(values[f"theta{n}"] + values[f"omega{n}"] * scene.t) for n in (1, 2)]
    velocity = arm.jacobian(*angles) @ np.radians([values["omega1"], values["omega2"]])
    plotted = curves(scene)
    assert np.allclose(plotted["Tip speed"], np.hypot(*velocity.T))
    assert np.allclose([plotted["τ₁"], plotted["τ₂"]], arm.holding_torques(*angles))
    assert np.isfinite(scene.encode()["bounds"]).all()
    return scene, arm


@settings(max_examples=15)
@given(st.data())
def test_any_setting_agrees_with_the_kit_and_notes_the_true_greatest_torques(data):
    sliders = lesson("03").names["lesson"].sliders
    values = data.draw(positions(sliders))
    scene, arm = agrees_with_the_kit(values)
    t = np.linspace(0, 12, 50_000)
    angles = [np.radians(values[f"theta{n}"] + values[f"omega{n}"] * t) for n in (1, 2)]
    noted = np.array(re.findall(r"([\d.]+) N m", notes(scene)), float)
    assert noted == approx(np.abs(arm.holding_torques(*angles)).max(axis=1), abs=0.055)


@settings(max_examples=25)
@given(st.floats(-3, 3), st.floats(-3, 3), st.sampled_from([-60, 60]), st.sampled_from([0.8, 1]))
def test_a_dragged_tip_goes_as_near_as_it_can_and_keeps_its_elbow(x, y, theta2, L2):
    _, convert = shown(ELLIPSE, theta2=theta2, L2=L2).handles[0]
    first, second = convert(x, y)
    tip = handle(shown(ELLIPSE, theta1=first, theta2=second, L2=L2))
    distance = np.hypot(x, y)
    shortfall = max(distance - 1 - L2, 1 - L2 - distance, 0)
    assert np.hypot(*tip - [x, y]) == approx(shortfall, abs=2e-3)
    assert second * theta2 > 0


@pytest.mark.parametrize("theta2", [-60, 60])
@pytest.mark.parametrize("x", [0.05, 2.5])
def test_an_elbow_dragged_to_an_edge_comes_back_on_its_own_side(theta2, x):
    _, convert = shown(ELLIPSE, theta2=theta2).handles[0]
    at_edge = shown(ELLIPSE, theta2=round(convert(x, 0)[1], 1) + 0)
    assert "singular" in notes(at_edge)
    assert at_edge.handles[0][1](1, 0)[1] * theta2 > 0


def test_a_slider_move_sends_under_100_kB():
    for explorer in lesson("03").explorers:
        assert len(pack_scene(explorer.scene.encode())[0]) < 100_000


def test_a_formula_with_a_stray_symbol_names_it():
    with pytest.raises(ValueError, match="No value was given for b"):
        pk.Formulas(total=sum(sp.symbols("a b")))(a=1)
